//! Finds the differences between a mirror and a view.

use hearsay_knowledge::{Handle, Slot, Touched, View, prefetch};
use hearsay_protocol::{Actor, Details, Difference, Label, Relabel};

use super::{Held, Newcomer, Pending, SightMirror, SightWork};
use crate::labels::Labels;

impl SightWork {
    /// Finds the differences, and labels the newly seen. `has_moved` says that the view's
    /// standpoint is another than last time.
    #[inline]
    pub fn compare(
        &mut self,
        mirror: &mut SightMirror,
        labels: &mut Labels,
        view: &impl View,
        has_moved: bool,
    ) {
        let follows_on =
            std::mem::replace(&mut mirror.compared, view.tick()).after(1) == view.tick();
        let doubts_all = has_moved || !follows_on;
        let was_behind = std::mem::take(&mut mirror.is_behind);
        self.stamp_seen(view);
        self.find_suspects(mirror, view);
        if doubts_all {
            self.suspect_also(mirror, |_| true);
        }
        self.find_leavers(mirror, labels, view);
        let has_newcomers = mirror.held.len() - self.left.len() < view.seen().len();
        let cast_changed = has_newcomers || !self.left.is_empty() || !mirror.waiting.is_empty();
        if cast_changed {
            self.find_newcomers(mirror, labels, view);
        }
        let is_owed =
            |held: &Held| held.deferred_since.is_some() || cast_changed && held.has_references;
        if was_behind || cast_changed && mirror.has_references {
            self.suspect_also(mirror, is_owed);
            mirror.has_references = mirror.held.iter().any(|held| held.has_references);
        }
        self.changes.clear();
        for index in self.suspects.iter().map(|&index| index as usize) {
            let (slot, held) = (mirror.slots[index], &mirror.held[index]);
            let reads_details =
                doubts_all || is_owed(held) || view.touched()[slot as usize] == Touched::Details;
            let change = pending(index, &held.actor, slot, labels, view, reads_details);
            if change.difference.is_empty() {
                mirror.settle(index, change.has_references);
            } else {
                self.changes.push(change);
            }
        }
        self.entries.clear();
        self.entries.extend(mirror.waiting.iter().enumerate().map(|(index, newcomer)| {
            pending(index, &Actor::default(), newcomer.handle.slot() as Slot, labels, view, true)
        }));
    }

    #[inline]
    fn stamp_seen(&mut self, view: &impl View) {
        // Each player takes two stamps: one for "seen", and the next for "seen and known".
        if self.stamp >= u16::MAX - 3 || self.stamps.len() != view.touched().len() {
            self.stamps.clear();
            self.stamps.resize(view.touched().len(), 0);
            self.stamp = 0;
        }
        self.stamp += 2;
        let (stamps, stamp) = (self.stamps.as_mut_slice(), self.stamp);
        view.seen().iter().for_each(|&slot| stamps[slot as usize] = stamp);
    }

    #[inline]
    fn is_seen(&self, slot: usize) -> bool {
        self.stamps.get(slot) == Some(&self.stamp)
    }

    /// Written without a branch on the outcome, which no processor could predict.
    #[inline]
    fn find_suspects(&mut self, mirror: &SightMirror, view: &impl View) {
        self.left.clear();
        self.suspects.resize(mirror.slots.len(), 0);
        let (suspects, stamp, mut count) = (self.suspects.as_mut_slice(), self.stamp, 0);
        let (stamps, touched) = (self.stamps.as_slice(), &view.touched()[..self.stamps.len()]);
        for (index, slot) in (0..).zip(mirror.slots.iter().map(|&slot| slot as usize)) {
            let is_quiet =
                slot < stamps.len() && (stamps[slot] == stamp) & (touched[slot] == Touched::No);
            suspects[count] = index;
            count += usize::from(!is_quiet);
        }
        self.suspects.truncate(count);
        self.suspects.iter().for_each(|&index| prefetch(&mirror.held[index as usize]));
    }

    /// Adds to the suspects those that have not left and for which `is_suspect` holds.
    fn suspect_also(&mut self, mirror: &SightMirror, is_suspect: impl Fn(&Held) -> bool) {
        let staying = (0..).zip(&mirror.held).filter(|(index, held)| {
            is_suspect(held) && self.left.binary_search(&(*index as usize)).is_err()
        });
        self.suspects.extend(staying.map(|(index, _)| index));
        self.suspects.sort();
        self.suspects.dedup();
    }

    /// Moves from the suspects to `left` those out of sight, or whose slot has a new tenant.
    #[inline]
    fn find_leavers(&mut self, mirror: &SightMirror, labels: &mut Labels, view: &impl View) {
        let mut suspects = std::mem::take(&mut self.suspects);
        suspects.retain(|&index| {
            let (slot, handle) = (mirror.slots[index as usize], mirror.held[index as usize].handle);
            let stays = self.is_seen(slot as usize) && view.handle(slot) == handle;
            if !stays {
                self.left.push(index as usize);
                labels.lose_sight(handle);
            }
            stays
        });
        self.suspects = suspects;
    }

    #[inline]
    fn is_still_seen(&self, handle: Handle, view: &impl View) -> bool {
        self.is_seen(handle.slot()) && view.handle(handle.slot() as Slot) == handle
    }

    fn find_newcomers(&mut self, mirror: &mut SightMirror, labels: &mut Labels, view: &impl View) {
        for gone in
            mirror.waiting.extract_if(.., |newcomer| !self.is_still_seen(newcomer.handle, view))
        {
            labels.lose_sight(gone.handle);
        }
        let mut left = self.left.iter().peekable();
        let staying =
            mirror.slots.iter().enumerate().filter(|(index, _)| left.next_if_eq(&index).is_none());
        let waiting = mirror.waiting.iter().map(|newcomer| newcomer.handle.slot());
        for slot in staying.map(|(_, &slot)| slot as usize).chain(waiting) {
            self.stamps[slot] = self.stamp + 1;
        }
        let known = mirror.waiting.len();
        let fresh = view.seen().iter().filter(|&&slot| self.is_seen(slot as usize));
        mirror.waiting.extend(fresh.map(|&slot| Newcomer {
            handle: view.handle(slot),
            label: Label::UNSEEN,
            since: view.tick(),
        }));
        // Labels follow how actors look. Only those that look the same fall back on lineage.
        let fresh = &mut mirror.waiting[known..];
        fresh.sort_by_cached_key(|newcomer| {
            (view.look(newcomer.handle.slot() as Slot), newcomer.handle)
        });
        for newcomer in fresh {
            newcomer.label = labels.see(newcomer.handle);
        }
    }
}

#[inline]
fn pending(
    index: usize,
    held: &Actor,
    slot: Slot,
    labels: &Labels,
    view: &impl View,
    read_details: bool,
) -> Pending {
    let (details, has_references) =
        read_details.then(|| labelled_details(slot, labels, view)).unzip();
    let difference = Difference::between(held, view.look(slot), details, view.tick());
    Pending { index, difference, is_deferred: false, has_references }
}

/// A seen actor's details, and whether they name any actor.
fn labelled_details(slot: Slot, labels: &Labels, view: &impl View) -> (Option<Box<Details>>, bool) {
    let mut has_references = false;
    let details = view.details(slot).map(|details| {
        Box::new(details.relabel(&mut |actor| {
            has_references = true;
            labels.if_seen(actor)
        }))
    });
    (details, has_references)
}
