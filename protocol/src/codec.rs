//! Messages as bytes: bincode, and the length prefix that separates messages on a stream.
//!
//! This is the only module that calls bincode.

use bincode::config::standard;
use serde::{Serialize, de::DeserializeOwned};

use crate::{MAX_FRAME_BYTES, MAX_MESSAGE_BYTES};

/// Why bytes could not be read as a message or a frame.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum DecodeError {
    /// The length prefix is over the limit.
    #[error("a message is longer than the limit of {limit} bytes")]
    TooLong {
        /// The limit in bytes.
        limit: usize,
    },
    /// The bytes are not what the protocol allows.
    #[error("malformed message: {0}")]
    Malformed(String),
}

impl DecodeError {
    #[cold]
    pub(crate) fn malformed(cause: impl ToString) -> Self {
        DecodeError::Malformed(cause.to_string())
    }
}

/// Appends a value's bytes, with no length prefix.
pub fn encode<T: Serialize + ?Sized>(value: &T, out: &mut impl std::io::Write) {
    bincode::serde::encode_into_std_write(value, out, standard())
        .expect("plain data always encodes into memory");
}

/// How many bytes [`encode`] would write.
pub fn encoded_len<T: Serialize>(value: &T) -> usize {
    let mut counter = bincode::enc::write::SizeWriter::default();
    bincode::serde::encode_into_writer(value, &mut counter, standard())
        .expect("plain data always encodes");
    counter.bytes_written
}

/// Reads a value that fills `bytes` exactly. Whatever lengths the bytes claim, no allocation
/// is much larger than `LIMIT`.
pub fn decode<T: DeserializeOwned, const LIMIT: usize>(bytes: &[u8]) -> Result<T, DecodeError> {
    let (value, used) = bincode::serde::decode_from_slice(bytes, standard().with_limit::<LIMIT>())
        .map_err(DecodeError::malformed)?;
    if used < bytes.len() {
        return Err(DecodeError::malformed(format!("{} bytes follow its end", bytes.len() - used)));
    }
    Ok(value)
}

/// bincode charges each number at its full width, up to eight times what it takes on the wire.
const WIDENING: usize = 8;

/// Reads the body of one message from a client, or of the server's greeting.
pub fn decode_message<T: DeserializeOwned>(body: &[u8]) -> Result<T, DecodeError> {
    decode::<T, { MAX_MESSAGE_BYTES * WIDENING }>(body)
}

/// Reads a bincode part of a frame.
pub(crate) fn decode_in_frame<T: DeserializeOwned>(bytes: &[u8]) -> Result<T, DecodeError> {
    decode::<T, { MAX_FRAME_BYTES * 2 }>(bytes)
}

/// Appends a value as one message for a stream: its length, then its bytes.
pub fn write_message<T: Serialize>(value: &T, out: &mut Vec<u8>) {
    let mut body = Vec::new();
    encode(value, &mut body);
    write_prefixed(&body, out);
}

/// Appends `body` after its length, which takes seven bits a byte, lowest first.
pub fn write_prefixed(body: &[u8], out: &mut Vec<u8>) {
    let mut length = body.len();
    while length >= 0x80 {
        out.push(length as u8 | 0x80);
        length >>= 7;
    }
    out.push(length as u8);
    out.extend_from_slice(body);
}

/// Takes the first whole message off the front of `stream` and returns its body, or `None` if
/// more bytes are needed. A length over `limit` is refused before its body arrives.
pub fn take_prefixed<'a>(
    stream: &mut &'a [u8],
    limit: usize,
) -> Result<Option<&'a [u8]>, DecodeError> {
    const MAX_PREFIX_BYTES: usize = 4;
    let mut length = 0;
    for (index, &byte) in stream.iter().enumerate() {
        length |= usize::from(byte & 0x7f) << (7 * index);
        let is_last = byte < 0x80;
        if length > limit || (!is_last && index + 1 == MAX_PREFIX_BYTES) {
            return Err(DecodeError::TooLong { limit });
        }
        if is_last {
            let Some((body, rest)) = stream[index + 1..].split_at_checked(length) else { break };
            *stream = rest;
            return Ok(Some(body));
        }
    }
    Ok(None)
}
