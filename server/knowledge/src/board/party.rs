//! A [`PartyBoard`]: all that one party holds of its guild's board.

use std::sync::Arc;

use hearsay_protocol::{Tick, codec};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::{Entry, Notebook, Record, Version};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct PartyBoard {
    /// Tells this party from every other, in any guild.
    pub identity: u64,
    pub watermark: Version,
    /// What it has learnt since its last reading. Each entry is later than the one that it read.
    pub own: Notebook,
    /// Its picture at the watermark in the order of keys, once the log no longer waits for it.
    pub snapshot: Option<Arc<[Record]>>,
    /// A hash of the identity and watermark, plus one of each own entry.
    pub checksum: u64,
    pub cuts: Cuts,
}

/// Counts the times that the party learnt something that lapses sooner than what it replaced, as
/// a withdrawal does. A client that misses such an entry would keep the old one too long.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct Cuts {
    pub count: u64,
    /// When the first entry of the latest cut lapses.
    pub lapses: Tick,
}

impl PartyBoard {
    pub fn new(identity: u64) -> PartyBoard {
        let mut party = PartyBoard {
            identity,
            watermark: Version(0),
            own: Notebook::default(),
            snapshot: None,
            checksum: 0,
            cuts: Cuts::default(),
        };
        party.catch_up(Version(0));
        party
    }

    /// Moves the watermark, and drops all that the log now answers for.
    pub fn catch_up(&mut self, head: Version) {
        (self.watermark, self.own, self.snapshot) = (head, Notebook::default(), None);
        self.checksum = xxh3_64_with_seed(&head.0.to_le_bytes(), self.identity);
    }

    pub fn write(&mut self, entry: Arc<Entry>) {
        let added = hash(&entry);
        let removed = self.own.replace(entry).map_or(0, |old| hash(&old));
        self.checksum = self.checksum.wrapping_add(added).wrapping_sub(removed);
    }

    pub fn erase(&mut self, gone: &Entry) {
        self.own.retain(|entry| entry.key != gone.key);
        self.checksum = self.checksum.wrapping_sub(hash(gone));
    }

    pub fn record_cut(&mut self, lapses: Option<Tick>) {
        if let Some(lapses) = lapses {
            self.cuts = Cuts { count: self.cuts.count + 1, lapses };
        }
    }
}

/// When a key lapses, if replacing `old` by `new` makes that sooner.
pub(super) fn cut(old: &Entry, new: Option<&Entry>, now: Tick) -> Option<Tick> {
    let lapses = new.map_or(Some(now), |new| new.expires)?.max(now);
    (!old.is_expired(lapses)).then_some(lapses)
}

fn hash(entry: &Entry) -> u64 {
    let mut bytes = Vec::with_capacity(128);
    codec::encode(entry, &mut bytes);
    xxh3_64(&bytes)
}
