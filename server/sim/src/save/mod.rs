//! Copies of a world: a [`Snapshot`] to roll back to, its text for storing, and hashes to compare.

mod hash;
mod soundness;
mod text;

use std::sync::Arc;

use hearsay_protocol::Tick;
pub use text::{RestoreError, Save};

use crate::{GameBox, Rules, World, world::State};

/// A world at the end of a tick, in memory. It shares the rules, and can go to another thread.
#[derive(Clone)]
pub struct Snapshot {
    rules: Arc<Rules>,
    state: State,
    game: GameBox,
}

impl Snapshot {
    /// The tick that it was taken after.
    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    /// A world of its own that carries on from here.
    pub fn into_world(self) -> World {
        World::assemble(self.rules, self.state, self.game)
    }
}

impl World {
    /// A copy of the world as it is now.
    pub fn snapshot(&self) -> Snapshot {
        Snapshot { rules: self.rules.clone(), state: self.state.clone(), game: self.game.clone() }
    }

    /// Overwrites an earlier snapshot, reusing its memory.
    pub fn snapshot_into(&self, snapshot: &mut Snapshot) {
        (snapshot.rules, snapshot.game) = (self.rules.clone(), self.game.clone());
        copy_state(&self.state, &mut snapshot.state);
    }

    /// Goes back to a snapshot, in place.
    pub fn roll_back(&mut self, snapshot: &Snapshot) {
        (self.rules, self.game) = (snapshot.rules.clone(), snapshot.game.clone());
        copy_state(&snapshot.state, &mut self.state);
        self.journal.clear();
        self.reset_scene();
    }
}

fn copy_state(from: &State, to: &mut State) {
    let mut actors = std::mem::take(&mut to.actors);
    actors.clone_from(&from.actors);
    *to = State {
        actors,
        dead: from.dead.clone(),
        bans: from.bans.clone(),
        sides: from.sides.clone(),
        players: from.players.clone(),
        barred: from.barred.clone(),
        notes: from.notes.clone(),
        choices: from.choices.clone(),
        guilds: from.guilds.clone(),
        crews: from.crews.clone(),
        ..*from
    };
}
