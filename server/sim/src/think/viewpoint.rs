//! A [`Viewpoint`]: all that a mind may read while it decides.

use hearsay_knowledge::{
    Handle,
    mind::{Property, Stored},
};
use hearsay_protocol::{AbilityId, EffectId, Length, Look, Position, Tick};

use crate::{
    Actor, Aim, Body, Game, Rules, Seen, World,
    chance::{Dice, Purpose},
    rules::PoolId,
};

/// An actor, what its side sees, and what it knows. It gives no way to the rest of the world.
pub struct Viewpoint<'a> {
    /// For this crate's own accessors of a side's knowledge. Words must not read it.
    pub(crate) world: &'a World,
    me: &'a Body,
    seen: &'a [Seen],
}

impl<'a> Viewpoint<'a> {
    pub(super) fn new(world: &'a World, actor: Handle, seen: &'a [Seen]) -> Self {
        Viewpoint { world, me: world.body_of(actor), seen }
    }

    /// The rules, which are no secret.
    #[inline]
    pub fn rules(&self) -> &'a Rules {
        &self.world.rules
    }

    /// The present.
    #[inline]
    pub fn tick(&self) -> Tick {
        self.world.tick()
    }

    /// The body of the one who thinks.
    #[inline]
    pub fn me(&self) -> &'a Body {
        self.me
    }

    /// The rest of the one who thinks, with its memory and its load.
    #[inline]
    pub fn actor(&self) -> &'a Actor {
        self.world.rest_of(self.me.handle)
    }

    /// The living others that the side sees, nearest first, up to 64 of them.
    #[inline]
    pub fn seen(&self) -> &'a [Seen] {
        self.seen
    }

    /// Those of them who are this actor's enemies.
    #[inline]
    pub fn enemies(&self) -> impl Iterator<Item = &'a Seen> {
        let kinds = &self.rules().kind(self.me.kind).enemies;
        self.seen.iter().filter(|seen| !seen.is_ally && kinds.contains(&seen.kind))
    }

    /// Those of them who count this actor as an enemy.
    #[inline]
    pub fn threats(&self) -> impl Iterator<Item = &'a Seen> {
        let (rules, kind) = (self.rules(), self.me.kind);
        self.seen
            .iter()
            .filter(move |seen| !seen.is_ally && rules.kind(seen.kind).enemies.contains(&kind))
    }

    /// Where a place is, or an actor if the side sees it.
    #[inline]
    pub fn position(&self, aim: Aim) -> Option<Position> {
        match aim {
            Aim::Place(at) => Some(at),
            Aim::Actor(actor) => self.visible(actor).map(|body| body.position),
        }
    }

    /// How far that is.
    #[inline]
    pub fn distance(&self, aim: Aim) -> Option<Length> {
        self.position(aim).map(|at| self.me.position.distance(at))
    }

    /// How a seen actor looks, without the pools that are not this side's to know.
    #[inline]
    pub fn look(&self, actor: Handle) -> Option<Look> {
        self.visible(actor).map(|body| self.world.look(Some(self.me), body))
    }

    /// How full a seen actor's pool is, from 0 to 1, if it has it and this side may know.
    #[inline]
    pub fn fullness(&self, actor: Handle, pool: PoolId) -> Option<f32> {
        let body = self.visible(actor)?;
        let kind = self.rules().kind(body.kind);
        let slot = kind.pool_slot(pool)?;
        let is_known =
            kind.public_pools >> slot & 1 == 1 || self.world.is_on_side_of(self.me, body);
        is_known.then(|| body.pools[slot] as f32 / kind.pools[slot].max as f32)
    }

    /// Whether this side can tell that an effect is on a seen actor.
    pub fn shows_effect(&self, actor: Handle, effect: EffectId) -> bool {
        let is_known =
            |body| self.rules().effect(effect).public || self.world.is_on_side_of(self.me, body);
        self.visible(actor).is_some_and(is_known) && self.world.has_effect(actor, effect)
    }

    /// Whether this actor could use an ability now, given a target.
    pub fn is_ready(&self, ability: AbilityId) -> bool {
        self.world.is_ready(self.me.handle, ability)
    }

    /// Whether this actor can pay for an ability.
    pub fn can_afford(&self, ability: AbilityId) -> bool {
        self.world.can_afford(self.me.handle, ability)
    }

    /// A property on this actor's blackboard.
    #[inline]
    pub fn property<T: Stored>(&self, property: Property<T>) -> T {
        self.world.property(self.me.handle, property)
    }

    /// This actor's own draws.
    pub fn dice(&self, purpose: Purpose) -> Dice {
        self.world.dice(self.me.handle, purpose)
    }

    /// The game's own state. Read only the part of it that this actor would know.
    pub fn game<G: Game>(&self) -> Option<&'a G> {
        self.world.game()
    }

    #[inline]
    fn visible(&self, actor: Handle) -> Option<&'a Body> {
        let is_attended =
            actor == self.me.handle || self.seen.iter().any(|seen| seen.handle == actor);
        (is_attended || self.world.sees(self.me.handle, actor)).then(|| self.world.body_of(actor))
    }
}
