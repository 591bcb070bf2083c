//! Writes the differences that fit in the budget, and brings the mirror up to date.

use hearsay_knowledge::{Handle, Slot, View};
use hearsay_protocol::FrameWriter;

use super::{Held, Newcomer, SightMirror, SightWork};
use crate::budget::{self, Bid};

impl SightWork {
    /// Writes as much of what [`compare`](Self::compare) found as fits, and updates the mirror.
    #[inline]
    pub fn write(
        &mut self,
        mirror: &mut SightMirror,
        view: &impl View,
        writer: &mut FrameWriter,
        room_bytes: usize,
    ) {
        self.defer_excess(mirror, view, writer, room_bytes.saturating_mul(8));
        self.write_changes(mirror, view, writer);
        if !self.entries.is_empty() {
            self.write_entries(mirror, writer);
        }
    }

    #[inline]
    fn defer_excess(
        &mut self,
        mirror: &SightMirror,
        view: &impl View,
        writer: &mut FrameWriter,
        room_bits: usize,
    ) {
        let (held, left, changes) = (mirror.held.len(), self.left.len(), self.changes.len());
        let labels = || {
            mirror.waiting.iter().map(|newcomer| newcomer.label.0).chain([mirror.last_entered.0])
        };
        let spread = labels().max().unwrap_or(0) - labels().min().unwrap_or(0);
        let cost = |writer: &mut FrameWriter, index: usize| match self.changes.get(index) {
            Some(change) => {
                writer.change_bits(&mirror.held[change.index].actor, &change.difference)
            }
            None => writer.entry_bits(spread, &self.entries[index - changes].difference),
        };
        let all = 0..changes + self.entries.len();
        let total: usize = all.clone().map(|index| cost(writer, index)).sum();
        if total + writer.overhead_bits(held, changes, left) <= room_bits {
            return;
        }
        let own = view.seat().map_or(Handle::NOBODY, |seat| seat.actor);
        let centre = view.look(own.slot() as Slot).position;
        self.bids.extend(all.zip(self.changes.iter().chain(&self.entries)).map(
            |(index, pending)| {
                let (handle, since) = if index < changes {
                    (mirror.held[pending.index].handle, mirror.held[pending.index].deferred_since)
                } else {
                    (
                        mirror.waiting[pending.index].handle,
                        Some(mirror.waiting[pending.index].since),
                    )
                };
                Bid {
                    index,
                    bits: cost(writer, index),
                    is_own: handle == own,
                    waited_ticks: since.map_or(0, |since| view.tick().since(since)),
                    distance_squared: centre.distance_squared(pending.difference.look().position),
                }
            },
        ));
        let overhead = |count: usize| writer.overhead_bits(held, count.min(changes), left);
        budget::keep_losers(&mut self.bids, room_bits, view.setting().tick_rate, overhead);
        for Bid { index, .. } in self.bids.drain(..) {
            let loser = if index < changes {
                &mut self.changes[index]
            } else {
                &mut self.entries[index - changes]
            };
            loser.is_deferred = true;
        }
    }

    #[inline]
    fn write_changes(
        &mut self,
        mirror: &mut SightMirror,
        view: &impl View,
        writer: &mut FrameWriter,
    ) {
        let mut left = self.left.iter().copied().peekable();
        for change in self.changes.drain(..) {
            while let Some(index) = left.next_if(|&index| index < change.index) {
                writer.leave(index);
            }
            if change.is_deferred {
                mirror.held[change.index].deferred_since.get_or_insert(view.tick());
                mirror.is_behind = true;
            } else {
                writer.change(
                    change.index,
                    &mut mirror.held[change.index].actor,
                    change.difference,
                );
                mirror.settle(change.index, change.has_references);
            }
        }
        left.for_each(|index| writer.leave(index));
        writer.end_changes();
        if !self.left.is_empty() {
            remove_all(&mut mirror.slots, &self.left);
            remove_all(&mut mirror.held, &self.left);
        }
    }

    fn write_entries(&mut self, mirror: &mut SightMirror, writer: &mut FrameWriter) {
        let mut still_waiting = 0;
        // Growing by doubling would leave a thousand mirrors half empty.
        mirror.held.reserve_exact(self.entries.len());
        for entry in self.entries.drain(..) {
            let newcomer @ Newcomer { handle, label, .. } = mirror.waiting[entry.index];
            if entry.is_deferred {
                mirror.waiting[still_waiting] = newcomer;
                still_waiting += 1;
                continue;
            }
            let actor = writer.enter(
                std::mem::replace(&mut mirror.last_entered, label),
                label,
                entry.difference,
            );
            mirror.slots.push(handle.slot() as Slot);
            mirror.held.push(Held { actor, handle, has_references: false, deferred_since: None });
            mirror.settle(mirror.held.len() - 1, entry.has_references);
        }
        mirror.waiting.truncate(still_waiting);
    }
}

/// Removes the items at these rising indices, and keeps the order of the rest.
fn remove_all<T>(items: &mut Vec<T>, indices: &[usize]) {
    if let [index] = indices {
        items.remove(*index);
        return;
    }
    let (mut indices, mut all) = (indices.iter().copied().peekable(), 0..);
    items.retain(|_| indices.next_if_eq(&all.next().unwrap_or_default()).is_none());
}
