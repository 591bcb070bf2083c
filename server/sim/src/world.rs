//! The [`World`]: rules, the state that is saved and hashed, and caches that can be rebuilt.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
};

use hearsay_knowledge::{
    Handle,
    mind::{Property, Stored},
};
use hearsay_protocol::{Position, Terrain, Tick};
use serde::{Deserialize, Serialize};

use crate::{
    Actor, Body, Faults, GameBox, Player, PlayerId, Reload, Rules, Side, SideId, WorldFile,
    actor::Actors,
    chance::{Dice, Purpose},
    choice::Pending,
    crew, guild,
    journal::Journal,
    notes::Notes,
    route::RouteFinder,
    rules::Names,
    scene::Scene,
    stats::Tally,
    terrain::{Tile, TrueTerrain},
    tick::Agenda,
};

/// The true world.
///
/// Methods that take a [`Handle`] do nothing, or return `None`, if its actor is gone.
pub struct World {
    pub(crate) rules: Arc<Rules>,
    pub(crate) state: State,
    pub(crate) game: GameBox,
    pub(crate) scene: Scene,
    pub(crate) journal: Journal,
    pub(crate) tally: Tally,
    pub(crate) agenda: Agenda,
    pub(crate) routes: RouteFinder,
    /// Rules compiled ahead of the input that brings them.
    pub(crate) prepared: Option<Reload>,
}

/// Everything that changes as the world runs, apart from a game's own state.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(crate) struct State {
    pub seed: u64,
    pub tick: Tick,
    pub actors: Actors,
    /// Those who died in the latest tick, to be removed in the next.
    pub dead: Vec<Handle>,
    pub sides: BTreeMap<SideId, Side>,
    pub players: BTreeMap<PlayerId, Player>,
    /// The reason for each banned name.
    pub bans: BTreeMap<String, String>,
    pub barred: BTreeSet<Tile>,
    pub notes: Notes,
    pub choices: BTreeMap<Handle, Vec<Pending>>,
    pub guilds: guild::Guilds,
    pub crews: crew::Crews,
}

impl World {
    /// A new world at tick 0. `game` is `GameBox::default()` for one that has no Rust rules.
    pub fn new(file: WorldFile, seed: u64, game: GameBox) -> Result<World, Faults> {
        let rules = Rules::compile(file, &Names::default(), &game.vocabulary())?;
        Ok(World::from_rules(Arc::new(rules), seed, game))
    }

    /// A new world on rules that are already compiled for this game.
    pub fn from_rules(rules: Arc<Rules>, seed: u64, game: GameBox) -> World {
        let mut world = World::assemble(rules, State { seed, ..State::default() }, game);
        world.run_first_spawns();
        guild::begin(&mut world);
        crew::begin(&mut world);
        world.with_game(|game, world| game.begin(world));
        world.index();
        world.journal.clear();
        world
    }

    pub(crate) fn assemble(rules: Arc<Rules>, state: State, game: GameBox) -> World {
        let mut world = World {
            rules,
            state,
            game,
            scene: Scene::default(),
            journal: Journal::default(),
            tally: Tally::default(),
            agenda: Agenda::default(),
            routes: RouteFinder::default(),
            prepared: None,
        };
        world.reset_scene();
        world
    }

    /// The rules in force.
    #[inline]
    pub fn rules(&self) -> &Arc<Rules> {
        &self.rules
    }

    /// The tick that is running, or between ticks the one that ran last.
    #[inline]
    pub fn tick(&self) -> Tick {
        self.state.tick
    }

    /// The seed that the world began with. Players must never learn it.
    pub fn seed(&self) -> u64 {
        self.state.seed
    }

    /// How many actors there are.
    pub fn actor_count(&self) -> usize {
        self.state.actors.count()
    }

    /// Every actor's body. The order depends on births and deaths everywhere, so a rule that
    /// lets order matter must sort by handle first.
    pub fn bodies(&self) -> impl Iterator<Item = &Body> {
        self.state.actors.bodies.iter().filter(|body| body.handle != Handle::NOBODY)
    }

    /// An actor's body.
    #[inline]
    pub fn body(&self, actor: Handle) -> Option<&Body> {
        self.state.actors.get(actor)
    }

    /// The rest of an actor.
    #[inline]
    pub fn actor(&self, actor: Handle) -> Option<&Actor> {
        self.body(actor).map(|_| &self.state.actors.rest[actor.slot()])
    }

    /// What to call an actor: its own name, or else its kind's.
    pub fn name_of(&self, actor: Handle) -> &str {
        let kind =
            || self.body(actor).map_or("somebody", |body| &self.rules.kind(body.kind).info.name);
        self.actor(actor).and_then(|actor| actor.name.as_deref()).unwrap_or_else(kind)
    }

    /// Gives an actor a name, which whoever sees it is told.
    pub fn rename(&mut self, actor: Handle, name: &str) {
        if self.body(actor).is_some() {
            self.edit_details(actor).name = Some(name.into());
        }
    }

    /// A property on an actor's blackboard.
    #[inline]
    pub fn property<T: Stored>(&self, actor: Handle, property: Property<T>) -> T {
        let blackboard = self.actor(actor).and_then(|actor| actor.blackboard.as_ref());
        blackboard.map(|blackboard| blackboard.get(property)).unwrap_or_default()
    }

    /// Writes a property on an actor's blackboard.
    pub fn set_property<T: Stored>(&mut self, actor: Handle, property: Property<T>, value: T) {
        if self.body(actor).is_some() {
            self.rest_mut(actor).blackboard.get_or_insert_default().set(property, value);
        }
    }

    /// An actor's own draws in this tick. Asking twice for one purpose gives the same draws.
    #[inline]
    pub fn dice(&self, actor: Handle, purpose: Purpose) -> Dice {
        Dice::new(
            self.body(actor).map_or(self.state.seed, |body| body.lineage),
            self.state.tick,
            purpose,
        )
    }

    /// Bars or frees the tile under a point. It counts only on ground marked `doorway`, where it
    /// blocks walking and sight. Routes know nothing of it.
    pub fn set_barred(&mut self, at: Position, is_barred: bool) {
        match self.rules.tiles.tile_at(at) {
            Some(tile) if is_barred => self.state.barred.insert(tile),
            Some(tile) => self.state.barred.remove(&tile),
            None => false,
        };
    }

    /// Whether an actor could stand at a point now.
    pub fn is_walkable(&self, at: Position) -> bool {
        self.terrain().speed_percent(at) > 0
    }

    #[inline]
    pub(crate) fn terrain(&self) -> TrueTerrain<'_> {
        TrueTerrain { tiles: &self.rules.tiles, barred: &self.state.barred }
    }

    /// The body of an actor that is known to exist.
    #[inline]
    pub(crate) fn body_of(&self, actor: Handle) -> &Body {
        &self.state.actors.bodies[actor.slot()]
    }

    #[inline]
    pub(crate) fn rest_of(&self, actor: Handle) -> &Actor {
        &self.state.actors.rest[actor.slot()]
    }

    /// For changing what nobody sees. Otherwise use [`Self::edit_look`].
    #[inline]
    pub(crate) fn body_mut(&mut self, actor: Handle) -> &mut Body {
        &mut self.state.actors.bodies[actor.slot()]
    }

    /// For changing what nobody sees. Otherwise use [`Self::edit_details`].
    #[inline]
    pub(crate) fn rest_mut(&mut self, actor: Handle) -> &mut Actor {
        &mut self.state.actors.rest[actor.slot()]
    }
}
