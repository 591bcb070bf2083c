//! The [`KnowledgeMirror`]: the facts that a client holds, with their checksum and version.

use hearsay_knowledge::{
    Handle, View,
    board::{BoardChanges, BoardMirror, Known},
};
use hearsay_protocol::{CopyHash, Fact, FactKey, Part, Relabel};

use crate::labels::Labels;

#[derive(Debug, Default)]
pub struct KnowledgeMirror {
    checksum: Option<u64>,
    version: u64,
    /// In the order of their keys.
    facts: Vec<Fact>,
    /// The actors that those facts name.
    remembered: Vec<Handle>,
    board: BoardMirror,
}

impl KnowledgeMirror {
    pub fn version(&self) -> u64 {
        self.version
    }

    /// A mirror that holds nothing, and whose versions follow this one's.
    pub fn emptied(&self) -> KnowledgeMirror {
        KnowledgeMirror { version: self.version, ..KnowledgeMirror::default() }
    }

    /// The part that brings the client up to date, if anything that it may know has changed.
    #[inline]
    pub fn catch_up(
        &mut self,
        view: &impl View,
        labels: &mut Labels,
        has_moved: bool,
    ) -> Option<Part> {
        let was_cleared = has_moved && self.board.update(None).is_some();
        let board = self.board.update(view.board());
        let checksum = Some(view.knowledge_checksum());
        let has_changed = std::mem::replace(&mut self.checksum, checksum) != checksum || has_moved;
        if !has_changed && board.is_none() {
            return None;
        }
        let mut changes = Vec::new();
        if has_changed {
            let facts = self.labelled_facts(view, labels);
            changes = differences(&self.facts, &facts);
            self.facts = facts;
        }
        let BoardChanges { clear, entries } = board.unwrap_or_default();
        changes.extend(entries.into_iter().map(Fact::Board).map(|fact| (fact.key(), Some(fact))));
        let clear_board = clear || was_cleared;
        if changes.is_empty() && !clear_board {
            return None;
        }
        self.version += 1;
        Some(Part::Knowledge { version: self.version, clear_board, changes })
    }

    pub fn add_to(&self, hash: &mut CopyHash, view: &impl View) {
        self.facts.iter().for_each(|fact| hash.add_fact(fact));
        // The board's mirror was brought up to this picture in the same frame.
        let entries = view.board().into_iter().flat_map(|picture| picture.entries(""));
        entries.for_each(|entry| hash.add_entry(entry));
    }

    fn labelled_facts(&mut self, view: &impl View, labels: &mut Labels) -> Vec<Fact> {
        let mut facts = Vec::with_capacity(self.facts.len() + 1);
        view.facts(&mut facts);
        self.remembered.drain(..).for_each(|actor| labels.forget(actor));
        let mut facts = facts.relabel(&mut |actor| {
            self.remembered.push(actor);
            labels.remember(actor)
        });
        // The order of a memory's slots would betray the pieces that the player is not sent.
        facts.sort_by_cached_key(Fact::key);
        facts
    }
}

/// Both lists are in the order of their keys, and so is the result.
fn differences(old: &[Fact], new: &[Fact]) -> Vec<(FactKey, Option<Fact>)> {
    let mut changes = Vec::new();
    let mut old = old.iter().peekable();
    for fact in new {
        if old.next_if_eq(&fact).is_some() {
            continue;
        }
        let key = fact.key();
        while let Some(gone) = old.next_if(|held| held.key() < key) {
            changes.push((gone.key(), None));
        }
        if old.next_if(|held| held.key() == key) != Some(fact) {
            changes.push((key, Some(fact.clone())));
        }
    }
    changes.extend(old.map(|gone| (gone.key(), None)));
    changes
}
