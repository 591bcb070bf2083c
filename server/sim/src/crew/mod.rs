//! Crews, and the rooms, doors and things that they track.
//!
//! The truth about doors and containers is kept here beside each [`Crew`]'s beliefs. Only
//! `awareness` and a member's own acts carry anything from the first to the second.

mod awareness;
mod doors;
mod roster;
mod rules;
mod sketch;
mod things;
mod travel;
mod words;

use std::collections::BTreeMap;

use hearsay_knowledge::{Handle, rooms::CrewKnowledge};
use hearsay_protocol::{Done, Fact, Reason, Refusal, Tick, rooms::CrewOrder};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub(crate) use self::{
    awareness::actor_died,
    roster::{actor_taken, side_ended},
    sketch::{Commitments, commitments, sketch},
    travel::{go_to, try_doors_ahead},
    words::words,
};
use crate::{Rules, SideId, World};
pub use rules::{ContainerFile, CrewRules, CrewsFile, ItemFile, LootFile, RosterFile, StationFile};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct Crews {
    by_side: BTreeMap<SideId, Crew>,
    /// The side of each crew on the roster that has a living member.
    rostered: BTreeMap<String, SideId>,
    doors: doors::Doors,
    /// Containers that have been turned out, and when each is full again.
    emptied: BTreeMap<Handle, Tick>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
struct Crew {
    knows: CrewKnowledge,
    journeys: BTreeMap<Handle, travel::Journey>,
    /// When each member can next use an item or a station.
    ready: BTreeMap<Handle, Tick>,
}

/// What crews have done, for tuning a world.
#[derive(Default, Serialize)]
pub(crate) struct CrewTally {
    locks_found: u64,
    doors_unlocked: u64,
    searches: u64,
    items_taken: u64,
    items_used: u64,
    station_uses: u64,
    things_missed: u64,
}

impl World {
    /// What an actor's crew believes, if it is in one.
    pub fn crew_knowledge(&self, member: Handle) -> Option<&CrewKnowledge> {
        self.crew(member).map(|crew| &crew.knows)
    }

    fn crew(&self, member: Handle) -> Option<&Crew> {
        self.state.crews.by_side.get(&self.body(member)?.side?)
    }

    fn crew_mut(&mut self, member: Handle) -> Option<&mut Crew> {
        let side = self.body(member)?.side?;
        self.state.crews.by_side.get_mut(&side)
    }

    fn learn(&mut self, member: Handle, lesson: impl FnOnce(&mut CrewKnowledge)) {
        if let Some(crew) = self.crew_mut(member) {
            lesson(&mut crew.knows);
        }
    }
}

/// A player's order and a mind's deed both come here.
pub(crate) fn obey(
    world: &mut World,
    actor: Handle,
    order: &CrewOrder<Handle>,
) -> Result<Done<Handle>, Refusal> {
    if world.crew(actor).is_none() {
        return Err(Reason::NotAllowed.because("only a member of a crew can do that"));
    }
    match *order {
        CrewOrder::Open(door) => doors::open(world, actor, door)?,
        CrewOrder::Shut(door) => doors::shut(world, actor, door)?,
        CrewOrder::Take(item) => things::take(world, actor, item)?,
        CrewOrder::Drop(item) => things::drop(world, actor, item)?,
        CrewOrder::Use(thing) => things::use_thing(world, actor, thing)?,
        CrewOrder::Search(container) => {
            return Ok(Done { uses: 0, actors: things::search(world, actor, container)? });
        }
    }
    Ok(Done::default())
}

/// Called once, after a new world's first spawns.
pub(crate) fn begin(world: &mut World) {
    doors::hang(world);
    things::place(world);
    roster::muster(world, &[]);
}

/// Called every tick, after actors have moved and acted and before they think.
pub(crate) fn tick(world: &mut World) {
    doors::swing_shut(world);
    things::tidy(world);
    roster::replace_losses(world);
    travel::try_doors_ahead(world);
    awareness::look_around(world);
}

/// Rooms and doors are known by number, so when the layout changes all start afresh.
pub(crate) fn reloaded(world: &mut World, old: &Rules) {
    if world.rules.setting.map.layout != old.setting.map.layout {
        for door in old.setting.map.layout.doors.iter().filter(|door| door.shuts) {
            world.set_barred(door.at, false);
        }
        doors::hang(world);
        world.state.crews.by_side.values_mut().for_each(|crew| *crew = Crew::default());
    }
    roster::muster(world, &old.crews.roster);
}

/// Stays the same for as long as [`facts`] does.
pub(crate) fn checksum(world: &World, side: SideId) -> u64 {
    world.state.crews.by_side.get(&side).map_or(0, |crew| crew.knows.checksum())
}

pub(crate) fn facts(world: &World, side: SideId, facts: &mut Vec<Fact<Handle>>) {
    if let Some(crew) = world.state.crews.by_side.get(&side) {
        facts.extend(crew.knows.facts().map(Fact::Crew));
    }
}

pub(crate) fn stats(world: &World, stats: &mut Map<String, Value>) {
    if !world.rules.crews.roster.is_empty() {
        stats.insert("crews".into(), serde_json::json!(world.tally.crews));
    }
}
