//! Guilds, their boards and their parties.
//!
//! A party is a side whose members are adventurers. Each tick, every party in touch with its
//! board reads it, and the guild's clerk answers what the party posted.

mod access;
mod amendment;
mod charter;
mod clerk;
mod orders;
mod party;
mod patron;
mod reading;
mod rules;
mod sighting;
mod tally;
mod task;
mod waystones;
mod words;

use std::collections::BTreeMap;

pub(crate) use access::{checksum, facts};
pub(crate) use amendment::reloaded;
pub use charter::{CharterFile, ClerkRuleFile, Occasion, QuestFile};
use hearsay_knowledge::{Handle, board::Board};
use hearsay_protocol::{Landmark, Tick};
pub(crate) use orders::obey;
pub(crate) use party::side_ended;
use party::{Adventurer, Party};
pub use rules::{GuildRules, GuildsFile, PartyFile};
use serde::{Deserialize, Serialize};
pub(crate) use sighting::{actor_died, notice};
pub(crate) use tally::{GuildTally, stats};
pub(crate) use words::{go_to, words};

use crate::{PlayerId, SideId, World};

/// The name of the board that holds the parties of no guild. Nobody is ever in touch with it.
const NO_GUILD: &str = "";

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Guilds {
    guilds: BTreeMap<String, Guild>,
    parties: BTreeMap<SideId, Party>,
    adventurers: BTreeMap<Handle, Adventurer>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Guild {
    board: Board,
    /// Where parties join it.
    hall: Option<Landmark>,
    /// Who paid for each open quest that a player posted, and when.
    patrons: BTreeMap<String, (Handle, Tick)>,
}

impl World {
    /// Opens a guild unless it is open. One with a charter posts its first quests.
    fn open_guild(&mut self, name: &str) {
        if !self.state.guilds.guilds.contains_key(name) {
            let board = Board::new(name, self.rules.guilds.retention);
            let guild = Guild { board, hall: None, patrons: BTreeMap::new() };
            self.state.guilds.guilds.insert(name.into(), guild);
            self.post_first_quests(name);
        }
    }

    /// A guild that is known to exist, as any party's does.
    fn guild(&self, name: &str) -> &Guild {
        &self.state.guilds.guilds[name]
    }

    fn guild_mut(&mut self, name: &str) -> &mut Guild {
        self.state.guilds.guilds.get_mut(name).expect("a guild outlasts its parties")
    }

    /// Once a second: follows the rules, which a reload may have changed, and lets go of the gone.
    fn keep_house(&mut self) {
        let rules = self.rules.clone();
        for (name, (hall, _)) in &rules.guilds.chartered {
            self.open_guild(name);
            self.guild_mut(name).hall = Some(hall.clone());
        }
        for name in self.state.guilds.guilds.keys().cloned().collect::<Vec<_>>() {
            self.guild_mut(&name).board.retention = rules.guilds.retention;
            self.renew_standing_quests(&name);
            let is_deserted = !self.guild(&name).board.has_parties()
                && !rules.guilds.chartered.contains_key(&name);
            self.return_unearned_bounties(&name, is_deserted);
            if is_deserted {
                self.state.guilds.guilds.remove(&name);
            }
        }
        let actors = &self.state.actors;
        self.state.guilds.adventurers.retain(|actor, _| actors.get(*actor).is_some());
    }
}

/// Called once, after a new world's first spawns.
pub(crate) fn begin(world: &mut World) {
    world.keep_house();
    let bodies = world.bodies().filter(|body| world.rules.guilds.is_adventurer(body.kind));
    let mut adventurers: Vec<_> = bodies.map(|body| body.handle).collect();
    adventurers.sort_unstable();
    adventurers.into_iter().for_each(|actor| _ = world.enrol(actor));
}

/// Called every tick, after actors have moved and acted and before they think.
pub(crate) fn tick(world: &mut World) {
    let now = world.tick();
    if now.0.is_multiple_of(world.rules.tick_rate.into()) {
        world.keep_house();
    }
    for side in world.state.guilds.parties.keys().copied().collect::<Vec<_>>() {
        world.keep_in_touch(side);
        world.count_staleness(side);
    }
    world.state.guilds.guilds.values_mut().for_each(|guild| guild.board.tidy(now));
}

pub(crate) fn actor_taken(world: &mut World, _player: PlayerId, actor: Handle) {
    world.enrol(actor);
}
