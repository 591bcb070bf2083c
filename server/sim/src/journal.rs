//! The [`Journal`]: what happened in the latest tick, and who may know.

use hearsay_knowledge::{Handle, Slot};
use hearsay_protocol::{Custom, Event, What};

use crate::{PlayerId, SideId, World};

/// Who may know of an event or a note.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Audience {
    /// Every side that sees this actor.
    Witnesses(Handle),
    /// The players of one side.
    Side(SideId),
    /// One player.
    Player(PlayerId),
    /// Every player.
    Everyone,
}

#[derive(Debug, Default)]
pub(crate) struct Journal {
    events: Vec<(Audience, Event<Handle>)>,
    /// For each slot, one more than the index of the latest event whose subject is there, or 0.
    latest_by_slot: Vec<u32>,
    /// For each event, the same for the one before it with that subject.
    earlier: Vec<u32>,
    /// Indices of the events that are not for witnesses.
    addressed: Vec<u32>,
}

impl Journal {
    pub fn clear(&mut self) {
        for (audience, _) in self.events.drain(..) {
            if let Audience::Witnesses(subject) = audience {
                self.latest_by_slot[subject.slot()] = 0;
            }
        }
        self.earlier.clear();
        self.addressed.clear();
    }

    fn push(&mut self, audience: Audience, event: Event<Handle>) {
        let index = self.events.len() as u32;
        self.events.push((audience, event));
        if let Audience::Witnesses(subject) = audience {
            self.latest_by_slot.resize(self.latest_by_slot.len().max(subject.slot() + 1), 0);
            self.earlier
                .push(std::mem::replace(&mut self.latest_by_slot[subject.slot()], index + 1));
        } else {
            self.earlier.push(0);
            self.addressed.push(index);
        }
    }

    /// The events about the `seen` slots, and the others that `is_for` the viewer, in the order
    /// that they happened.
    #[inline]
    pub fn witnessed(
        &self,
        seen: &[Slot],
        is_for: impl Fn(Audience) -> bool,
        mut witness: impl FnMut(Event<Handle>),
    ) {
        if self.events.is_empty() {
            return;
        }
        let mut indices = self.addressed.clone();
        for &slot in seen {
            let mut link = self.latest_by_slot.get(slot as usize).copied().unwrap_or(0);
            while let Some(index) = link.checked_sub(1) {
                indices.push(index);
                link = self.earlier[index as usize];
            }
        }
        indices.sort_unstable();
        let events = indices.into_iter().map(|index| &self.events[index as usize]);
        events
            .filter(|(audience, _)| is_for(*audience))
            .for_each(|(_, event)| witness(event.clone()));
    }
}

impl World {
    /// Every event of the latest tick, unfiltered, in order.
    pub fn events(&self) -> impl Iterator<Item = (Audience, &Event<Handle>)> {
        self.journal.events.iter().map(|(audience, event)| (*audience, event))
    }

    /// Adds one of the game's own events to the journals of its audience. Actors named in it
    /// stay anonymous to a player who does not see them.
    pub fn emit(&mut self, audience: Audience, event: Custom<Handle>) {
        match audience {
            Audience::Witnesses(subject) => self.record(subject, None, What::Custom(event)),
            _ => self.address(audience, What::Custom(event)),
        }
    }

    /// Records an event for whoever sees its subject.
    pub(crate) fn record(&mut self, subject: Handle, other: Option<Handle>, what: What<Handle>) {
        if self.body(subject).is_some() {
            self.journal
                .push(Audience::Witnesses(subject), Event { subject: Some(subject), other, what });
        }
    }

    /// Records an event that has no subject.
    pub(crate) fn address(&mut self, audience: Audience, what: What<Handle>) {
        self.journal.push(audience, Event { subject: None, other: None, what });
    }
}
