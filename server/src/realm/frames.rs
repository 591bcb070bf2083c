//! The [`Frames`] of one tick, in one buffer.

use super::ConnectionId;

/// At most one frame for each connection, each with its length prefix and ready for the stream.
#[derive(Debug, Default)]
pub struct Frames {
    bytes: Vec<u8>,
    /// Whose each frame is, and where it ends.
    ends: Vec<(ConnectionId, usize)>,
}

impl Frames {
    pub(super) fn for_players(count: usize) -> Frames {
        const USUAL_FRAME_BYTES: usize = 32;
        Frames {
            bytes: Vec::with_capacity(count * USUAL_FRAME_BYTES),
            ends: Vec::with_capacity(count),
        }
    }

    /// Lets `write` append a frame. It returns whether it did, and so does this.
    #[inline]
    pub(super) fn add(
        &mut self,
        connection: ConnectionId,
        write: impl FnOnce(&mut Vec<u8>) -> bool,
    ) -> bool {
        let is_written = write(&mut self.bytes);
        if is_written {
            self.ends.push((connection, self.bytes.len()));
        }
        is_written
    }

    /// Each frame and whom it is for.
    pub fn iter(&self) -> impl Iterator<Item = (ConnectionId, &[u8])> {
        self.ends.iter().scan(0, |start, &(connection, end)| {
            Some((connection, &self.bytes[std::mem::replace(start, end)..end]))
        })
    }

    /// The bytes of all the frames.
    pub fn total_bytes(&self) -> usize {
        self.bytes.len()
    }
}
