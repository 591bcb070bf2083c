//! How a connection begins and ends: the client's [`Hello`], the server's [`Greeting`], and the
//! [`Close`] that says why it is over.

use std::{fmt, time::Duration};

use serde::{Deserialize, Serialize};

use crate::{Answer, DecodeError, codec};

/// Rises whenever any message changes. It is the first byte of a [`Hello`] in every version.
pub const PROTOCOL_VERSION: u8 = 1;

/// What a native client asks for in the TLS handshake. Browsers ask for `h3`.
pub const ALPN: &[u8] = b"hearsay";

/// The most bytes in a player's name.
pub const MAX_NAME_BYTES: usize = 64;

/// How late either end may run its QUIC timers on a path that is losing nothing. Acknowledgements
/// then ride on the next frame or order and need no packet of their own.
pub const TIMER_SLACK: Duration = Duration::from_millis(200);

/// The first message from a client.
#[derive(Clone, PartialEq, Serialize, Deserialize)]
pub struct Hello {
    /// [`PROTOCOL_VERSION`].
    pub version: u8,
    /// The player to return as, or the name that a new guest would like.
    pub name: Option<String>,
    /// A signed join token. A new player without one is a guest.
    pub token: Option<String>,
    /// Lets this client return as the same player. The client makes it, so that it is not lost
    /// with a greeting that never arrives.
    pub secret: Secret,
    /// Whether the secret has been accepted before. If another has replaced it since, the client
    /// is refused even though its token may still be good.
    pub returning: bool,
}

/// 32 random bytes that prove a player to be who they were. The server keeps only a hash.
#[derive(Clone, Copy, PartialEq, Eq, Serialize, Deserialize)]
pub struct Secret(pub [u8; 32]);

impl fmt::Debug for Secret {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        formatter.write_str("Secret(..)")
    }
}

impl Hello {
    /// Reads the body of a hello, or gives the refusal for it.
    pub fn decode(body: &[u8]) -> Result<Hello, Close> {
        match body.first() {
            Some(&version) if version != PROTOCOL_VERSION => Err(CloseCode::Version.because(format!(
                "the client speaks protocol version {version} and the server version {PROTOCOL_VERSION}"
            ))),
            _ => Ok(codec::decode_message(body)?),
        }
    }
}

/// The first message from the server. Frames follow it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Greeting {
    /// The player's name, to return with.
    pub name: String,
    /// The highest order number that the world has taken from this player. No order with a higher
    /// number from an earlier connection has been applied, or ever will be.
    pub last_order: u64,
    /// The player's latest answers, with every actor [`Label::UNSEEN`](crate::Label::UNSEEN).
    pub answers: Vec<Answer>,
}

impl Greeting {
    /// Reads the body of a greeting.
    pub fn decode(body: &[u8]) -> Result<Greeting, DecodeError> {
        codec::decode_in_frame(body)
    }
}

/// Why a connection ended.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error, Serialize)]
#[error("{text}")]
pub struct Close {
    /// The cause, for programs.
    pub code: CloseCode,
    /// The cause, for people.
    pub text: String,
}

/// The causes of a [`Close`]. Each number is the QUIC or WebTransport error code.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub enum CloseCode {
    /// The player left.
    Left = 0,
    /// The network failed, or the other end stopped answering.
    Lost = 1,
    /// The server is stopping.
    Stopping = 2,
    /// The server has no room just now.
    Full = 3,
    /// The client said nothing, or stopped reading, for too long.
    Stalled = 4,
    /// The two ends speak different versions of the protocol.
    Version = 5,
    /// The token, name or secret was not accepted, or the player is banned.
    Denied = 6,
    /// The same player joined on another connection.
    Replaced = 7,
    /// An operator removed the player.
    Kicked = 8,
    /// A message broke the protocol or its size limit.
    Malformed = 9,
    /// The client sent too much too quickly.
    TooFast = 10,
    /// The server's certificate failed verification.
    Untrusted = 11,
}

impl CloseCode {
    /// Every code, in the order of their numbers.
    pub const ALL: [CloseCode; 12] = {
        use CloseCode::*;
        [
            Left, Lost, Stopping, Full, Stalled, Version, Denied, Replaced, Kicked, Malformed,
            TooFast, Untrusted,
        ]
    };

    /// The code with this number. One that this version does not know counts as [`Self::Lost`].
    pub fn from_number(number: u64) -> CloseCode {
        Self::ALL.into_iter().find(|&code| code as u64 == number).unwrap_or(CloseCode::Lost)
    }

    /// Whether a client should try again by itself.
    pub fn is_passing(self) -> bool {
        matches!(self, Self::Lost | Self::Stopping | Self::Full | Self::Stalled)
    }

    /// A close for this cause, in these words.
    pub fn because(self, text: impl ToString) -> Close {
        Close { code: self, text: text.to_string() }
    }
}

impl From<DecodeError> for Close {
    fn from(error: DecodeError) -> Close {
        CloseCode::Malformed.because(error)
    }
}
