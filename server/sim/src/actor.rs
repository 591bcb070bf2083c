//! Actors as plain data: a [`Body`] that every tick reads, and the rest of the [`Actor`] beside it.

use hearsay_knowledge::{
    Handle,
    memory::Memory,
    mind::{Blackboard, Choice},
};
use hearsay_protocol::{
    AbilityId, ActionId, Custom, EffectId, KindId, MAX_POOLS, Motion, Position, Tick,
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use crate::{Aim, PlayerId, SideId, movement::Steering, route::Route};

/// The part of an actor that movement and sight need.
#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
pub struct Body {
    /// Its handle, or [`Handle::NOBODY`] in a vacant slot.
    pub handle: Handle,
    /// What it is.
    pub kind: KindId,
    /// Where it is.
    pub position: Position,
    /// Its latest step.
    pub motion: Motion,
    /// What it is seen doing.
    pub action: ActionId,
    /// The side that it shares with others. Without one it is a side of its own.
    pub side: Option<SideId>,
    /// Whether it takes part in the world.
    pub presence: Presence,
    /// Whether other sides cannot see it.
    pub is_hidden: bool,
    /// Amounts in the order of its kind's pools.
    pub pools: [i32; MAX_POOLS],
    /// Its top speed under its present effects, in units a tick.
    pub pace: u16,
    /// The key of its chance, which descends from its parent's and at last from the seed.
    pub(crate) lineage: u64,
    pub(crate) steering: Steering,
    pub(crate) effort_percent: u8,
    /// Whether a player steers it instead of its mind.
    pub(crate) is_steered: bool,
    pub(crate) has_effects: bool,
    /// The tick of each second in which its pools drain and refill.
    pub(crate) beat: u8,
    /// Ticks until it next looks around, or 0 for never.
    pub(crate) think_in: u16,
    /// Ticks until it next tries its errand, or 0 if it has none.
    pub(crate) errand_in: u16,
}

/// Whether an actor takes part in the world.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Presence {
    /// It moves, thinks and can be seen.
    Active,
    /// Its player is away. It can be seen and hurt, and does nothing.
    Asleep,
    /// Another actor holds it, and only that one's side sees it.
    Carried,
    /// It died in this tick. It can still be seen, and is gone in the next.
    Dead,
    /// It has left the map with its player, or its slot is vacant.
    #[default]
    Away,
}

impl Body {
    /// Whether it is alive and on the map, so that it can be a target.
    #[inline]
    pub fn is_standing(&self) -> bool {
        matches!(self.presence, Presence::Active | Presence::Asleep)
    }

    /// Whether both are on one side. Every actor is its own ally.
    #[inline]
    pub fn is_ally_of(&self, other: &Body) -> bool {
        self.handle == other.handle || (self.side.is_some() && self.side == other.side)
    }
}

/// The part of an actor that is read only when it thinks, acts or is looked at closely.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Actor {
    /// Its own name, if it has one.
    pub name: Option<Box<str>>,
    /// When it was made.
    pub born: Tick,
    /// How old it already was then.
    pub prior_age_ticks: u32,
    /// What it remembers.
    pub memory: Memory,
    /// What its mind has noted down.
    pub blackboard: Option<Box<Blackboard>>,
    /// Its running effects.
    pub effects: Vec<RunningEffect>,
    /// Who holds it, if it is [`Presence::Carried`].
    pub carrier: Handle,
    /// What it holds, in the order taken.
    pub carries: Vec<Handle>,
    /// The player who controls or owns it.
    pub player: Option<PlayerId>,
    /// The game's state that whoever sees it is told.
    pub(crate) notes: Vec<Custom<Handle>>,
    pub(crate) choice: Option<Choice<Aim>>,
    /// An ability that its mind wants used as soon as it can be.
    pub(crate) errand: Option<(AbilityId, Handle)>,
    pub(crate) route: Option<Box<Route>>,
    pub(crate) uses: SmallVec<AbilityUse, 2>,
}

impl Clone for Actor {
    fn clone(&self) -> Actor {
        let mut copy = Actor::default();
        copy.clone_from(self);
        copy
    }

    /// Reuses each field's memory. Every field is named, so that a new one cannot be left out.
    #[inline]
    fn clone_from(&mut self, source: &Actor) {
        let Actor {
            name,
            born,
            prior_age_ticks,
            memory,
            blackboard,
            effects,
            carrier,
            carries,
            player,
            notes,
            choice,
            errand,
            route,
            uses,
        } = self;
        (*born, *prior_age_ticks, *memory) = (source.born, source.prior_age_ticks, source.memory);
        (*carrier, *player) = (source.carrier, source.player);
        (*choice, *errand) = (source.choice, source.errand);
        name.clone_from(&source.name);
        blackboard.clone_from(&source.blackboard);
        route.clone_from(&source.route);
        // Nearly all of these are empty, and asking is much quicker than copying nothing.
        if !(effects.is_empty() && source.effects.is_empty()) {
            effects.clone_from(&source.effects);
        }
        if !(carries.is_empty() && source.carries.is_empty()) {
            carries.clone_from(&source.carries);
        }
        if !(notes.is_empty() && source.notes.is_empty()) {
            notes.clone_from(&source.notes);
        }
        if !(uses.is_empty() && source.uses.is_empty()) {
            uses.clone_from(&source.uses);
        }
    }
}

impl Actor {
    /// How old it is.
    #[inline]
    pub fn age_ticks(&self, now: Tick) -> u64 {
        now.since(self.born) + u64::from(self.prior_age_ticks)
    }
}

/// An effect on an actor.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub struct RunningEffect {
    /// Which effect it is.
    pub effect: EffectId,
    /// Who caused it.
    pub source: Handle,
    /// When it began.
    pub since: Tick,
    /// When it ends.
    pub until: Tick,
}

#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(crate) struct AbilityUse {
    pub ability: AbilityId,
    pub count: u32,
    pub ready: Tick,
}

/// Every actor, by slot. Slots are reused, so nothing may be decided in their order: sort by handle.
#[derive(Debug, Default, Serialize, Deserialize)]
pub(crate) struct Actors {
    pub bodies: Vec<Body>,
    pub rest: Vec<Actor>,
    pub vacant: Vec<u32>,
}

impl Clone for Actors {
    fn clone(&self) -> Actors {
        Actors { bodies: self.bodies.clone(), rest: self.rest.clone(), vacant: self.vacant.clone() }
    }

    /// Reuses the arrays, which is most of what makes a snapshot each tick cheap.
    fn clone_from(&mut self, source: &Actors) {
        self.bodies.clone_from(&source.bodies);
        self.rest.clone_from(&source.rest);
        self.vacant.clone_from(&source.vacant);
    }
}

impl Actors {
    pub fn insert(&mut self, body: Body, actor: Actor) -> Handle {
        let slot = self.vacant.pop().map_or(self.bodies.len(), |slot| slot as usize);
        if slot == self.bodies.len() {
            self.bodies.push(Body::default());
            self.rest.push(Actor::default());
        }
        let handle = Handle::new(slot, (body.lineage >> 32) as u32);
        (self.bodies[slot], self.rest[slot]) = (Body { handle, ..body }, actor);
        handle
    }

    pub fn remove(&mut self, actor: Handle) {
        (self.bodies[actor.slot()], self.rest[actor.slot()]) = Default::default();
        self.vacant.push(actor.slot() as u32);
    }

    #[inline]
    pub fn get(&self, actor: Handle) -> Option<&Body> {
        self.bodies.get(actor.slot()).filter(|body| body.handle == actor && actor != Handle::NOBODY)
    }

    pub fn count(&self) -> usize {
        self.bodies.len() - self.vacant.len()
    }
}
