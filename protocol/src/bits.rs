//! Bit packing for the sight section. Bits fill each byte from its lowest.

use crate::DecodeError;

/// Packs bits into bytes.
#[derive(Debug, Default)]
pub(crate) struct BitWriter {
    bytes: Vec<u8>,
    pending: u64,
    pending_bits: u32,
}

impl BitWriter {
    pub fn clear(&mut self) {
        self.bytes.clear();
        (self.pending, self.pending_bits) = (0, 0);
    }

    pub fn len_bits(&self) -> usize {
        self.bytes.len() * 8 + self.pending_bits as usize
    }

    /// Writes a value that fits in `width` bits, at most 32.
    #[inline]
    pub fn bits(&mut self, value: u32, width: u32) {
        self.pending |= u64::from(value) << self.pending_bits;
        self.pending_bits += width;
        if self.pending_bits >= 32 {
            self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
            self.pending >>= 32;
            self.pending_bits -= 32;
        }
    }

    /// Writes an exponential Golomb code: values under `2^order` take `order + 1` bits, and each
    /// doubling takes two more.
    #[inline]
    pub fn number(&mut self, value: u64, order: u32) {
        let shifted = value + (1 << order);
        let width = shifted.ilog2();
        let (zeros, rest) = (width - order, shifted ^ (1 << width));
        if zeros + 1 + width <= 32 {
            self.bits(((rest << 1 | 1) << zeros) as u32, zeros + 1 + width);
        } else {
            self.wide(1 << zeros, zeros + 1);
            self.wide(rest, width);
        }
    }

    /// Writes a number of either sign: 0, -1, 1, -2 and so on.
    #[inline]
    pub fn signed(&mut self, value: i64, order: u32) {
        self.number(((value << 1) ^ (value >> 63)) as u64, order);
    }

    fn wide(&mut self, value: u64, width: u32) {
        self.bits(value as u32, width.min(32));
        self.bits((value >> 32) as u32, width.saturating_sub(32));
    }

    /// Pads with zeros to a whole byte and gives the bytes so far, to read or to add to.
    #[inline]
    pub fn aligned(&mut self) -> &mut Vec<u8> {
        let whole = self.bytes.len() + self.pending_bits.div_ceil(8) as usize;
        self.bytes.extend_from_slice(&(self.pending as u32).to_le_bytes());
        self.bytes.truncate(whole);
        (self.pending, self.pending_bits) = (0, 0);
        &mut self.bytes
    }
}

/// Reads what a [`BitWriter`] wrote.
pub(crate) struct BitReader<'a> {
    bytes: &'a [u8],
    read_bits: usize,
}

impl<'a> BitReader<'a> {
    pub fn new(bytes: &'a [u8]) -> Self {
        BitReader { bytes, read_bits: 0 }
    }

    /// Reads `width` bits, at most 56.
    #[inline]
    pub fn bits(&mut self, width: u32) -> Result<u64, DecodeError> {
        let value = self.peek() & ((1 << width) - 1);
        self.read_bits += width as usize;
        if self.read_bits > self.bytes.len() * 8 {
            return Err(DecodeError::malformed("the frame ends early"));
        }
        Ok(value)
    }

    #[inline]
    pub fn flag(&mut self) -> Result<bool, DecodeError> {
        Ok(self.bits(1)? == 1)
    }

    #[inline]
    pub fn number(&mut self, order: u32) -> Result<u64, DecodeError> {
        let zeros = self.peek().trailing_zeros();
        let width = zeros + order;
        if width > 55 {
            return Err(DecodeError::malformed("a number in the frame is too long"));
        }
        self.bits(zeros + 1)?;
        Ok((self.bits(width)? | 1 << width) - (1 << order))
    }

    #[inline]
    pub fn signed(&mut self, order: u32) -> Result<i64, DecodeError> {
        let folded = self.number(order)?;
        Ok((folded >> 1) as i64 ^ -((folded & 1) as i64))
    }

    /// Skips to a whole byte and gives the bytes from there on.
    pub fn aligned(&self) -> &'a [u8] {
        &self.bytes[self.read_bits.div_ceil(8)..]
    }

    /// Carries on at `rest`, the unread end of what [`Self::aligned`] gave.
    pub fn resume(&mut self, rest: &[u8]) {
        self.read_bits = (self.bytes.len() - rest.len()) * 8;
    }

    /// The next 57 bits or more, with zeros past the end.
    #[inline]
    fn peek(&self) -> u64 {
        let rest = &self.bytes[(self.read_bits / 8).min(self.bytes.len())..];
        let word = rest.first_chunk().copied().unwrap_or_else(|| {
            let mut word = [0; 8];
            word[..rest.len()].copy_from_slice(rest);
            word
        });
        u64::from_le_bytes(word) >> (self.read_bits % 8)
    }
}
