//! One connection's [`Labels`]: its own names for the actors that it sees or remembers.

use std::collections::BTreeMap;

use hearsay_knowledge::Handle;
use hearsay_protocol::Label;

#[derive(Debug)]
pub struct Labels {
    uses: BTreeMap<Handle, Use>,
    latest: Label,
    /// Actors that may have lost their last reason for a label during this frame.
    doubtful: Vec<Handle>,
}

#[derive(Debug)]
struct Use {
    label: Label,
    is_seen: bool,
    is_remembered: bool,
}

impl Labels {
    pub fn after(latest: Label) -> Labels {
        Labels { uses: BTreeMap::new(), latest, doubtful: Vec::new() }
    }

    pub fn latest(&self) -> Label {
        self.latest
    }

    pub fn of(&self, actor: Handle) -> Option<Label> {
        self.uses.get(&actor).map(|used| used.label)
    }

    /// Being remembered is not enough: an unseen doer stays anonymous, however well known.
    pub fn if_seen(&self, actor: Handle) -> Label {
        self.uses.get(&actor).filter(|used| used.is_seen).map_or(Label::UNSEEN, |used| used.label)
    }

    pub fn handle(&self, label: Label) -> Handle {
        self.uses
            .iter()
            .find(|(_, used)| used.label == label)
            .map_or(Handle::NOBODY, |(actor, _)| *actor)
    }

    pub fn see(&mut self, actor: Handle) -> Label {
        let used = self.entry(actor);
        used.is_seen = true;
        used.label
    }

    pub fn lose_sight(&mut self, actor: Handle) {
        self.entry(actor).is_seen = false;
        self.doubtful.push(actor);
    }

    pub fn remember(&mut self, actor: Handle) -> Label {
        if actor == Handle::NOBODY {
            return Label::UNSEEN;
        }
        let used = self.entry(actor);
        used.is_remembered = true;
        used.label
    }

    pub fn forget(&mut self, actor: Handle) {
        if let Some(used) = self.uses.get_mut(&actor) {
            used.is_remembered = false;
            self.doubtful.push(actor);
        }
    }

    /// Ends labels only once the frame's sight and knowledge are both known, so that an actor
    /// which passes from one to the other keeps its label.
    #[inline]
    pub fn end_unused(&mut self) {
        while let Some(actor) = self.doubtful.pop() {
            if self.uses.get(&actor).is_some_and(|used| !used.is_seen && !used.is_remembered) {
                self.uses.remove(&actor);
            }
        }
    }

    fn entry(&mut self, actor: Handle) -> &mut Use {
        self.uses.entry(actor).or_insert_with(|| {
            self.latest.0 += 1;
            Use { label: self.latest, is_seen: false, is_remembered: false }
        })
    }
}
