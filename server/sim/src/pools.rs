//! Pools and effects: how they change by hand, and by themselves as time passes.

use hearsay_knowledge::Handle;
use hearsay_protocol::{EffectId, Length, Tick};

use crate::{
    Presence, RunningEffect, World,
    chance::{Dice, Purpose},
    rules::PoolId,
};

impl World {
    /// The amount in an actor's pool, and its maximum.
    #[inline]
    pub fn pool(&self, actor: Handle, pool: PoolId) -> Option<(i32, i32)> {
        let body = self.body(actor)?;
        let kind = self.rules.kind(body.kind);
        kind.pool_slot(pool).map(|slot| (body.pools[slot], kind.pools[slot].max))
    }

    /// Adds to a pool, or takes from it, within its bounds. Returns the true change. If a fatal
    /// pool runs out, the actor dies and `doer` is its killer.
    pub fn change_pool(
        &mut self,
        actor: Handle,
        pool: PoolId,
        by: i32,
        doer: Option<Handle>,
    ) -> i32 {
        let Some(body) = self.body(actor).filter(|body| body.presence != Presence::Dead) else {
            return 0;
        };
        let kind = self.rules.kind(body.kind);
        let Some(slot) = kind.pool_slot(pool) else { return 0 };
        let (old, is_fatal) = (body.pools[slot], kind.pools[slot].fatal);
        let new = old.saturating_add(by).clamp(0, kind.pools[slot].max);
        if new != old {
            self.edit_look(actor).pools[slot] = new;
        }
        if new == 0 && is_fatal {
            let killer = doer.filter(|doer| *doer != actor);
            let cause = match killer.and_then(|killer| self.body(killer)) {
                Some(killer) => format!("killed by {}", self.rules.kind(killer.kind).info.name),
                None => format!("no {}", self.rules.names.pools[usize::from(pool.0)]),
            };
            self.put_down(actor);
            self.kill(actor, killer, &cause);
        }
        new - old
    }

    /// Takes from a pool what the actor's effects and the best shield of its side let through.
    pub fn damage(
        &mut self,
        actor: Handle,
        pool: PoolId,
        amount: i32,
        doer: Option<Handle>,
    ) -> i32 {
        let Some(body) = self.body(actor) else { return 0 };
        let shields = self.allies(body).iter().map(|&ally| self.body_of(ally)).filter_map(|ally| {
            let (radius, percent): (Length, u16) = self.rules.kind(ally.kind).shield?;
            (ally.handle != actor
                && ally.is_standing()
                && ally.position.is_within(radius, body.position))
            .then_some(percent)
        });
        let effects = self
            .rest_of(actor)
            .effects
            .iter()
            .map(|running| self.rules.effect(running.effect).damage_percent);
        let through = effects.chain(shields.min()).fold(amount, scaled);
        -self.change_pool(actor, pool, -through, doer)
    }

    /// Whether an effect is running on an actor.
    pub fn has_effect(&self, actor: Handle, effect: EffectId) -> bool {
        self.actor(actor)
            .is_some_and(|actor| actor.effects.iter().any(|running| running.effect == effect))
    }

    /// Starts an effect, or gives a running one a new end and source.
    pub fn start_effect(&mut self, actor: Handle, effect: EffectId, ticks: u32, source: Handle) {
        if self.body(actor).is_none() {
            return;
        }
        let (since, until) = (self.tick(), self.tick().after(ticks));
        let effects = &mut self.edit_details(actor).effects;
        match effects.iter_mut().find(|running| running.effect == effect) {
            Some(running) => (running.until, running.source) = (until, source),
            None => effects.push(RunningEffect { effect, source, since, until }),
        }
        self.apply_effects(actor);
    }

    /// Ends an effect, if it is running.
    pub fn end_effect(&mut self, actor: Handle, effect: EffectId) {
        self.end_effects(actor, |running| running.effect == effect);
    }

    pub(crate) fn expire_effects(&mut self, actor: Handle) {
        let now = self.tick();
        self.end_effects(actor, |running| running.until <= now);
    }

    pub(crate) fn end_effects(&mut self, actor: Handle, ends: impl Fn(&RunningEffect) -> bool) {
        if self.actor(actor).is_some_and(|actor| actor.effects.iter().any(&ends)) {
            self.edit_details(actor).effects.retain(|running| !ends(running));
            self.apply_effects(actor);
        }
    }

    /// Works out again what an actor's kind and effects make of its pace and hiding.
    pub(crate) fn apply_effects(&mut self, actor: Handle) {
        let kind = self.rules.kind(self.body_of(actor).kind);
        let effects = &self.rest_of(actor).effects;
        let rules = effects.iter().map(|running| self.rules.effect(running.effect));
        let pace = rules.clone().map(|rule| rule.speed_percent).fold(kind.pace.into(), scaled);
        let is_hidden = kind.hidden || rules.clone().any(|rule| rule.hides);
        let has_effects = !effects.is_empty();
        let body = self.body_mut(actor);
        (body.pace, body.has_effects) = (pace.min(u16::MAX.into()) as u16, has_effects);
        if body.is_hidden != is_hidden {
            self.edit_place(actor).is_hidden = is_hidden;
        }
    }

    /// One second's drain, refill and ageing.
    pub(crate) fn keep_up(&mut self, actor: Handle) {
        let Some(&body) = self.body(actor) else { return };
        let (rules, now, born) = (self.rules.clone(), self.tick(), self.rest_of(actor).born);
        let kind = rules.kind(body.kind);
        for pool in &kind.pools {
            let rate = if pool.grows {
                pool.rate.scaled(rules.tiles.growth_percent(body.position))
            } else {
                pool.rate
            };
            let change = rate.in_second(born, now, rules.tick_rate);
            if change != 0 {
                self.change_pool(actor, pool.pool, change, None);
            }
        }
        for running in self.rest_of(actor).effects.clone() {
            for &(pool, rate) in &rules.effect(running.effect).rates {
                self.change_pool(
                    actor,
                    pool,
                    rate.in_second(running.since, now, rules.tick_rate),
                    Some(running.source),
                );
            }
        }
        let age_ticks = self.rest_of(actor).age_ticks(now);
        if self.lifespan(actor).is_some_and(|lifespan| age_ticks >= lifespan.into()) {
            self.kill(actor, None, "age");
        }
    }

    /// The ticks that an actor lives if nothing kills it. An owned character does not age.
    pub fn lifespan(&self, actor: Handle) -> Option<u32> {
        let body = self.body(actor)?;
        let mean = self.rules.kind(body.kind).lifespan_ticks.filter(|_| !self.is_owned(actor))?;
        let mut dice = Dice::new(body.lineage, Tick(0), const { Purpose::named("lifespan") });
        Some(mean - mean / 5 + dice.below(mean / 5 * 2))
    }
}

fn scaled(amount: i32, percent: u16) -> i32 {
    ((i64::from(amount) * i64::from(percent) + 50) / 100).min(i32::MAX.into()) as i32
}
