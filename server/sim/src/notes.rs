//! [`Notes`]: the parts of a game's own state that it declares for somebody to know.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Custom, codec};
use serde::{Deserialize, Serialize};
use xxhash_rust::xxh3::xxh3_64;

use crate::{Audience, World};

/// The notes of one player or side, by name, with a checksum.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Notes {
    pub list: Vec<Custom<Handle>>,
    pub checksum: u64,
}

impl Notes {
    fn set(&mut self, name: &str, note: Option<Custom<Handle>>) {
        if set_in(&mut self.list, name, note) {
            let mut bytes = Vec::new();
            codec::encode(&self.list, &mut bytes);
            self.checksum = xxh3_64(&bytes);
        }
    }
}

/// Keeps the list in the order of names. Returns whether it changed.
fn set_in(list: &mut Vec<Custom<Handle>>, name: &str, note: Option<Custom<Handle>>) -> bool {
    match (list.binary_search_by(|held| held.name.as_str().cmp(name)), note) {
        (Ok(index), Some(note)) if list[index] != note => list[index] = note,
        (Ok(index), None) => drop(list.remove(index)),
        (Err(index), Some(note)) => list.insert(index, note),
        _ => return false,
    }
    true
}

impl World {
    /// Makes a piece of the game's state known, in place of any with the same name.
    ///
    /// A note for a player, a side or everyone arrives as a fact, and actors named in it count
    /// as remembered. A note for an actor's witnesses arrives in that actor's details. Where
    /// names clash, a player's note covers their side's, and that covers everyone's. A note
    /// with a number that is not finite is dropped.
    pub fn declare(&mut self, audience: Audience, note: Custom<Handle>) {
        self.set_note(audience, &note.name.clone(), Some(note).filter(Custom::is_finite));
    }

    /// Takes back what [`declare`](Self::declare) made known.
    pub fn retract(&mut self, audience: Audience, name: &str) {
        self.set_note(audience, name, None);
    }

    fn set_note(&mut self, audience: Audience, name: &str, note: Option<Custom<Handle>>) {
        let notes = match audience {
            Audience::Witnesses(actor) => {
                if self.body(actor).is_some() && set_in(&mut self.rest_mut(actor).notes, name, note)
                {
                    self.edit_details(actor);
                }
                return;
            }
            Audience::Side(side) => self.state.sides.get_mut(&side).map(|side| &mut side.notes),
            Audience::Player(player) => {
                self.state.players.get_mut(&player).map(|player| &mut player.notes)
            }
            Audience::Everyone => Some(&mut self.state.notes),
        };
        if let Some(notes) = notes {
            notes.set(name, note);
        }
    }
}
