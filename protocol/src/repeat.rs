//! Repeats of recent frames in datagrams, so that a lost packet costs a tick and not a round trip.
//!
//! A repeat is the number of its first frame in eight bytes, lowest first, and then consecutive
//! frames as they stand on the stream. A connection's frames are numbered from 0. The server
//! makes repeats with a [`Repeater`], and a client merges them with the stream in a [`Sequencer`].

use std::collections::VecDeque;

use crate::{DecodeError, MAX_FRAME_BYTES, codec};

/// The most bytes in a repeat, which is about what browsers can take.
pub const MAX_REPEAT_BYTES: usize = 1000;

/// How many ticks' repeats carry each frame. The first is the frame's own tick, because a frame
/// that arrives on the stream behind a hole cannot be read.
const REPEAT_TICKS: u8 = 3;

const NUMBER_BYTES: usize = size_of::<u64>();

/// Keeps the frames that are still worth repeating to one client.
#[derive(Debug, Default)]
pub struct Repeater {
    first_number: u64,
    frames: Vec<u8>,
    kept: VecDeque<Kept>,
}

#[derive(Debug)]
struct Kept {
    len_bytes: usize,
    ticks_left: u8,
}

impl Repeater {
    /// Keeps a length-prefixed frame, and as many of those just before it as there is room for.
    pub fn keep(&mut self, number: u64, frame: &[u8]) {
        let fits = |len_bytes| NUMBER_BYTES + len_bytes <= MAX_REPEAT_BYTES;
        let follows = number == self.first_number + self.kept.len() as u64;
        while !(self.kept.is_empty() || follows && fits(self.frames.len() + frame.len())) {
            self.drop_oldest();
        }
        if fits(frame.len()) {
            self.first_number = number - self.kept.len() as u64;
            self.frames.extend_from_slice(frame);
            self.kept.push_back(Kept { len_bytes: frame.len(), ticks_left: REPEAT_TICKS });
        }
    }

    /// This tick's repeat, after `header`, if there is anything to repeat. Call it once a tick.
    pub fn repeat(&mut self, header: &[u8]) -> Option<Vec<u8>> {
        self.kept.front()?;
        let datagram = [header, &self.first_number.to_le_bytes(), &self.frames].concat();
        self.kept.iter_mut().for_each(|kept| kept.ticks_left -= 1);
        while self.kept.front().is_some_and(|kept| kept.ticks_left == 0) {
            self.drop_oldest();
        }
        Some(datagram)
    }

    fn drop_oldest(&mut self) {
        if let Some(oldest) = self.kept.pop_front() {
            self.frames.drain(..oldest.len_bytes);
            self.first_number += 1;
        }
    }
}

/// Picks each frame once and in order, from whichever of the stream and the repeats has it first.
#[derive(Debug, Default)]
pub struct Sequencer {
    streamed: u64,
    taken: u64,
}

impl Sequencer {
    /// How many frames have been given out.
    pub fn taken(&self) -> u64 {
        self.taken
    }

    /// Counts a frame that arrived on the stream, and says whether it is the next to apply.
    pub fn is_new_on_stream(&mut self) -> bool {
        self.streamed += 1;
        let is_new = self.streamed > self.taken;
        self.taken = self.taken.max(self.streamed);
        is_new
    }

    /// The body of the next frame to apply, if this repeat has it. Call it until there is none.
    pub fn next_in<'a>(&mut self, repeat: &'a [u8]) -> Result<Option<&'a [u8]>, DecodeError> {
        let (first, mut frames) =
            repeat.split_first_chunk().ok_or_else(|| DecodeError::malformed("a short repeat"))?;
        let mut number = u64::from_le_bytes(*first);
        while number <= self.taken
            && let Some(frame) = codec::take_prefixed(&mut frames, MAX_FRAME_BYTES)?
        {
            if number == self.taken {
                self.taken += 1;
                return Ok(Some(frame));
            }
            number += 1;
        }
        Ok(None)
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;

    fn prefixed(body: &[u8]) -> Vec<u8> {
        let mut frame = Vec::new();
        codec::write_prefixed(body, &mut frame);
        frame
    }

    #[test]
    fn the_third_repeat_makes_up_for_two_lost_ones() {
        let (mut repeater, mut sequencer) = (Repeater::default(), Sequencer::default());
        repeater.keep(0, &prefixed(b"only"));
        let repeats: Vec<_> = std::iter::from_fn(|| repeater.repeat(&[])).collect();
        assert_eq!(repeats.len(), 3);
        assert_eq!(sequencer.next_in(&repeats[2]), Ok(Some(&b"only"[..])));
        assert!(!sequencer.is_new_on_stream());
    }

    proptest! {
        #[test]
        fn every_frame_is_taken_once_and_in_order(
            ticks in prop::collection::vec((0..1200usize, any::<bool>(), any::<bool>()), 0..60),
        ) {
            let (mut repeater, mut sequencer) = (Repeater::default(), Sequencer::default());
            let (mut sent, mut held_up, mut taken) = (Vec::new(), Vec::new(), Vec::new());
            for (len, repeat_arrives, stream_flows) in ticks.into_iter().chain([(1, false, true)]) {
                let body = vec![sent.len() as u8; len * len / 1200];
                // The server keeps frames only while the path is lossy.
                if len % 5 > 0 {
                    repeater.keep(sent.len() as u64, &prefixed(&body));
                }
                held_up.push(body.clone());
                sent.push(body);
                if let Some(repeat) = repeater.repeat(&[]).filter(|_| repeat_arrives) {
                    prop_assert!(repeat.len() <= MAX_REPEAT_BYTES);
                    while let Some(frame) = sequencer.next_in(&repeat).unwrap() {
                        taken.push(frame.to_vec());
                    }
                }
                if stream_flows {
                    taken.extend(held_up.drain(..).filter(|_| sequencer.is_new_on_stream()));
                }
            }
            prop_assert_eq!(taken, sent);
        }
    }
}
