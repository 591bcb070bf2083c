//! The sight half of a frame: who entered, changed and left since the [`SightMirror`].
//!
//! `compare` finds the differences, and `write` sends as many as fit.

mod compare;
mod write;

use hearsay_knowledge::{Handle, Slot, prefetch};
use hearsay_protocol::{Actor, CopyHash, Difference, Label, Tick};

use crate::budget::Bid;

/// The actors that a client holds, in its order.
#[derive(Debug, Default)]
pub struct SightMirror {
    /// All that a quiet actor costs each tick, kept apart so that it fills few cache lines.
    slots: Vec<Slot>,
    held: Vec<Held>,
    /// Seen and labelled, but not sent yet for want of room. In the order that they were seen.
    waiting: Vec<Newcomer>,
    last_entered: Label,
    compared: Tick,
    /// Whether any held actor has a deferred change.
    is_behind: bool,
    /// Whether the details of any held actor name another.
    has_references: bool,
}

#[derive(Debug)]
struct Held {
    actor: Actor,
    handle: Handle,
    /// Its details name other actors, and so change as those come and go.
    has_references: bool,
    deferred_since: Option<Tick>,
}

#[derive(Clone, Copy, Debug)]
struct Newcomer {
    handle: Handle,
    label: Label,
    since: Tick,
}

impl SightMirror {
    pub fn deferred_since(&self) -> Option<Tick> {
        let changes = self.held.iter().filter_map(|held| held.deferred_since);
        changes.chain(self.waiting.iter().map(|newcomer| newcomer.since)).min()
    }

    #[inline]
    pub fn prefetch(&self) {
        prefetch(self.slots.as_slice());
    }

    pub fn add_to(&self, hash: &mut CopyHash, tick: Tick) {
        self.held.iter().for_each(|held| hash.add_actor(&held.actor, tick));
    }

    /// Notes that the client holds an actor as it is now.
    #[inline]
    fn settle(&mut self, index: usize, has_references: Option<bool>) {
        let held = &mut self.held[index];
        held.deferred_since = None;
        held.has_references = has_references.unwrap_or(held.has_references);
        self.has_references |= held.has_references;
    }
}

/// A change to a held actor, or the entry of a waiting one, that the frame should carry.
#[derive(Debug)]
struct Pending {
    /// Into the held actors for a change, and into the waiting ones for an entry.
    index: usize,
    difference: Difference,
    is_deferred: bool,
    /// Set if the details were read anew.
    has_references: Option<bool>,
}

/// The working memory for one frame's sight.
#[derive(Debug, Default)]
pub struct SightWork {
    /// For each slot, `stamp` if the present player sees it.
    stamps: Vec<u16>,
    stamp: u16,
    /// Indices of held actors that left or may have changed.
    suspects: Vec<u32>,
    left: Vec<usize>,
    changes: Vec<Pending>,
    entries: Vec<Pending>,
    bids: Vec<Bid>,
}

impl SightWork {
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.left.is_empty() && self.changes.is_empty() && self.entries.is_empty()
    }
}
