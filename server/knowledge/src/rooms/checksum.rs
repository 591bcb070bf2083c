//! The running [`Checksum`] of a crew's facts.

use hearsay_protocol::{
    Tick,
    rooms::{CrewFact, Explored},
};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::Handle;

/// The exclusive or of each fact's hash, so that adding and removing one are the same step.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Checksum(pub u64);

impl Checksum {
    /// Accounts for a fact that came, went or changed.
    pub fn replace(&mut self, old: Option<CrewFact<Handle>>, new: Option<CrewFact<Handle>>) {
        if old != new {
            self.0 ^= old.map_or(0, hash) ^ new.map_or(0, hash);
        }
    }
}

/// Spelt out in little-endian words, because the sum is saved and must match on any machine.
fn hash(fact: CrewFact<Handle>) -> u64 {
    let pair = |high: u32, low: u32| u64::from(high) << 32 | u64::from(low);
    let time = |tick: Option<Tick>| tick.map_or(u64::MAX, |tick| tick.0);
    let words = match fact {
        CrewFact::Tracker(thing, tracker) => [
            pair(tracker.sort as u32, tracker.kind.0.into()),
            pair(thing.tag(), thing.slot() as u32),
            pair(tracker.room.0, tracker.count),
            pair(tracker.at.x as u32, tracker.at.y as u32),
            time(tracker.last_seen),
            time(tracker.searched),
        ],
        CrewFact::Room(room, news) => {
            let (stage, until) = match news.explored {
                Explored::Never => (0, None),
                Explored::Until(tick) => (1, Some(tick)),
                Explored::Now => (2, None),
            };
            [u64::MAX, pair(room.0, news.enemies), stage, time(until), 0, 0]
        }
        CrewFact::Door(door, state) => [u64::MAX - 1, pair(door.0, state as u32), 0, 0, 0, 0],
    };
    xxh3_64(words.map(u64::to_le_bytes).as_flattened())
}
