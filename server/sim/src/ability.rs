//! Using abilities. A player's order and a mind's errand take the same path.

use hearsay_knowledge::Handle;
use hearsay_protocol::{AbilityId, Done, Length, Reason, Refusal, Target, What};

use crate::{
    Body, Presence, World,
    actor::AbilityUse,
    chance::{Dice, Purpose},
    crew, ecology,
    movement::Steering,
    rules::{Ability, Fit, Outcome},
};

/// The most ticks that an errand waits before looking at its target again.
const LONGEST_CHASE_TICKS: i32 = 5;

impl World {
    /// Uses an ability, if the actor can. Every refusal follows from what its side knows.
    pub fn use_ability(
        &mut self,
        user: Handle,
        ability: AbilityId,
        target: Target<Handle>,
    ) -> Result<Done<Handle>, Refusal> {
        let body = self.ready_user(user, ability)?;
        let rule = self.rules.ability(ability);
        let target = match target {
            Target::Auto => self.automatic_target(body, rule)?,
            Target::Actor(target) => self.valid_target(body, rule, target)?,
        };
        Ok(self.perform(user, ability, target))
    }

    /// The user's body, if nothing keeps it from using the ability on somebody.
    pub(crate) fn ready_user(&self, user: Handle, ability: AbilityId) -> Result<&Body, Refusal> {
        let body = self.body(user).filter(|body| body.presence == Presence::Active);
        let body = body.ok_or_else(Refusal::not_now)?;
        self.hindrance(body, ability).map_or(Ok(body), |hindrance| Err(self.refusal_for(hindrance)))
    }

    /// Whether an actor has an ability, has waited out its cooldown and can pay for it.
    pub fn is_ready(&self, user: Handle, ability: AbilityId) -> bool {
        self.body(user).is_some_and(|body| self.hindrance(body, ability).is_none())
    }

    /// Whether an actor has an ability and can pay for it, now or after its cooldown.
    pub fn can_afford(&self, user: Handle, ability: AbilityId) -> bool {
        self.body(user).is_some_and(|body| {
            matches!(self.hindrance(body, ability), None | Some(Hindrance::Cooldown(_)))
        })
    }

    /// Whether an ability is of a sort to be used by `user` on `target`, wherever they stand.
    pub fn fits(&self, user: &Body, ability: &Ability, target: &Body) -> bool {
        let is_related = match ability.fit {
            Fit::User => user.handle == target.handle,
            Fit::Enemy => self.is_enemy(user, target),
            Fit::Ally => user.is_ally_of(target),
            Fit::Food => self.is_edible(user, target),
            Fit::Kin => user.kind == target.kind && user.handle != target.handle,
            Fit::Other => user.handle != target.handle,
        };
        is_related && (ability.kinds.is_empty() || ability.kinds.contains(&target.kind))
    }

    fn hindrance(&self, user: &Body, ability: AbilityId) -> Option<Hindrance> {
        if !self.rules.kind(user.kind).has_ability(ability) {
            return Some(Hindrance::Unable);
        }
        for &(pool, cost) in &self.rules.ability(ability).cost {
            let held = self.pool(user.handle, pool).map_or(0, |(amount, _)| amount);
            if held < cost {
                return Some(Hindrance::Cost { pool: pool.0.into(), cost, held });
            }
        }
        let used = self.rest_of(user.handle).uses.iter().find(|used| used.ability == ability);
        match used.filter(|used| used.ready > self.tick()) {
            Some(used) => Some(Hindrance::Cooldown(used.ready.since(self.tick()))),
            None if self.rules.ability(ability).breeds() => {
                self.barren(user).map(Hindrance::Barren)
            }
            None => None,
        }
    }

    fn refusal_for(&self, hindrance: Hindrance) -> Refusal {
        match hindrance {
            Hindrance::Unable => Reason::Invalid.because("your actor has no such ability"),
            Hindrance::Cost { pool, cost, held } => Reason::TooCostly
                .because(format!("costs {cost} {}, you have {held}", self.rules.names.pools[pool])),
            Hindrance::Barren(why) => Reason::NotAllowed.because(why.text()),
            Hindrance::Cooldown(ticks) => {
                Reason::TooSoon.because(format!("ready in {:.2} s", self.rules.seconds(ticks)))
            }
        }
    }

    pub(crate) fn valid_target(
        &self,
        user: &Body,
        ability: &Ability,
        target: Handle,
    ) -> Result<Handle, Refusal> {
        let body = self.seen_target(user.handle, target).ok_or_else(Refusal::unknown_target)?;
        if !self.fits(user, ability, body) {
            return Err(Reason::Invalid.because("that ability cannot be used on that target"));
        }
        if !user.position.is_within(ability.range, body.position) {
            let distance = user.position.distance(body.position).metres();
            return Err(Reason::TooFar.because(format!(
                "reaches {:.1} m, the target is {distance:.1} m away",
                ability.range.metres()
            )));
        }
        if !self.terrain().is_in_line_of_sight(user.position, body.position) {
            return Err(Reason::TooFar.because("something is in the way"));
        }
        Ok(target)
    }

    /// A living actor that the side of `viewer` sees.
    pub fn seen_target(&self, viewer: Handle, target: Handle) -> Option<&Body> {
        self.body(target).filter(|body| body.is_standing() && self.sees(viewer, target))
    }

    /// The nearest that fits. Of two as near, the choice follows from where they stand.
    fn automatic_target(&self, user: &Body, ability: &Ability) -> Result<Handle, Refusal> {
        let near = self.near(user.position, ability.range).into_iter().chain([user.handle]);
        let fitting = near.map(|actor| self.body_of(actor)).filter(|body| {
            self.fits(user, ability, body)
                && self.is_in_reach(user, ability, body)
                && self.sees(user.handle, body.handle)
        });
        let nearest = fitting
            .min_by_key(|body| (user.position.distance_squared(body.position), body.position));
        nearest
            .map(|body| body.handle)
            .ok_or_else(|| Reason::TooFar.because("you see no fitting target in reach"))
    }

    fn is_in_reach(&self, user: &Body, ability: &Ability, target: &Body) -> bool {
        user.position.is_within(ability.range, target.position)
            && self.terrain().is_in_line_of_sight(user.position, target.position)
    }

    fn perform(&mut self, user: Handle, ability: AbilityId, target: Handle) -> Done<Handle> {
        let rules = self.rules.clone();
        let rule = rules.ability(ability);
        let uses = self.count_use(user, ability, rule.cooldown_ticks);
        let mut dice =
            self.dice(user, const { Purpose::named("ability") }.number(ability.0.into()));
        let mut actors = vec![target];
        if rule.radius > Length(0) {
            let near = self.near(self.body_of(target).position, rule.radius).into_iter();
            actors.extend(near.filter(|&other| {
                other != target && self.fits(self.body_of(user), rule, self.body_of(other))
            }));
            // Ordered by what can be seen, since the answer lists them.
            actors[1..]
                .sort_by_key(|&other| (!self.sees(user, other), self.body_of(other).position));
        }
        self.record(user, Some(target).filter(|target| *target != user), What::Used(ability));
        for &(pool, cost) in &rule.cost {
            self.change_pool(user, pool, -cost, None);
        }
        let key = dice.bits();
        for index in 0..actors.len() {
            let hit = actors[index];
            if hit != user {
                self.record(hit, Some(user), What::Hit(ability));
            }
            // Each victim has its own draws, so a hidden one changes nobody else's.
            let mut dice = self.dice(hit, const { Purpose::named("hit") }.number(key));
            self.befall(&rule.does, hit, user, &mut dice, &mut actors);
        }
        self.befall(&rule.to_user, user, user, &mut dice, &mut actors);
        actors.retain(|actor| *actor != user);
        Done { uses, actors }
    }

    fn count_use(&mut self, user: Handle, ability: AbilityId, cooldown_ticks: u32) -> u32 {
        let ready = self.tick().after(cooldown_ticks);
        let uses = &mut self.rest_mut(user).uses;
        let count = uses
            .iter()
            .find(|used| used.ability == ability)
            .map_or(0, |used| used.count)
            .saturating_add(1);
        uses.retain(|used| used.ability != ability);
        uses.push(AbilityUse { ability, count, ready });
        count
    }

    /// Applies outcomes to `actor`, and appends whomever they make to `made`.
    pub(crate) fn befall(
        &mut self,
        outcomes: &[Outcome],
        actor: Handle,
        doer: Handle,
        dice: &mut Dice,
        made: &mut Vec<Handle>,
    ) {
        for outcome in outcomes {
            let Some(&body) = self.body(actor).filter(|body| body.is_standing()) else { return };
            match *outcome {
                Outcome::Damage(pool, ref amount) => {
                    let dealt = self.damage(actor, pool, dice.within(amount.clone()), Some(doer));
                    if dealt > 0 && doer != actor {
                        ecology::actor_attacked(self, actor, doer);
                    }
                }
                Outcome::Restore(pool, ref amount) => {
                    _ = self.change_pool(actor, pool, dice.within(amount.clone()), None)
                }
                Outcome::Fill(pool, ref amount) => {
                    let held = self.pool(actor, pool).map_or(0, |(amount, _)| amount);
                    self.change_pool(actor, pool, dice.within(amount.clone()) - held, Some(doer));
                }
                Outcome::Effect(effect, ticks) => self.start_effect(actor, effect, ticks, doer),
                Outcome::Cure(effect) => self.end_effect(actor, effect),
                Outcome::Spawn(kind) => made.extend(self.spawn_if_room(kind, body.position, dice)),
                Outcome::Eat(ref bite) => self.eat(doer, &body, dice.within(bite.clone()), dice),
                Outcome::Breed(ref litter) => {
                    self.bear(doer, dice.within(litter.clone()), dice, made)
                }
                Outcome::Raise(flag) => self.set_property(actor, flag, true),
                Outcome::Offer(choice) => self.offer_written(actor, doer, choice.into()),
                Outcome::Roam { .. } if body.is_steered => {}
                Outcome::Roam { rest } => self.steer(
                    actor,
                    if dice.happens(rest) {
                        Steering::Still
                    } else {
                        Steering::Roam(dice.heading())
                    },
                ),
                Outcome::Rumour { places } => ecology::hear_rumour(self, actor, places, dice),
                Outcome::Chance(odds, ref outcomes) if dice.happens(odds) => {
                    self.befall(outcomes, actor, doer, dice, made)
                }
                Outcome::Chance(..) => {}
            }
        }
    }

    /// Has an actor close in on a target that its side sees, and use an ability on it whenever
    /// it can, until its mind next decides.
    pub fn pursue(&mut self, actor: Handle, ability: AbilityId, target: Handle) {
        let Some(at) = self.seen_target(actor, target).map(|body| body.position) else { return };
        let (body, rule) = (self.body_of(actor), self.rules.ability(ability));
        if self.is_in_reach(body, rule, self.body_of(target)) {
            self.halt(actor);
        } else {
            // Behind a wall, being within range is not enough.
            let is_near = body.position.is_within(rule.range, at);
            crew::go_to(self, actor, at, Length(if is_near { 0 } else { rule.range.0 / 4 * 3 }));
        }
        self.rest_mut(actor).errand = Some((ability, target));
        self.body_mut(actor).errand_in = 1;
    }

    pub(crate) fn run_errand(&mut self, actor: Handle) {
        let Some(body) = self.body(actor).filter(|body| body.presence == Presence::Active) else {
            return;
        };
        let Some((ability, target)) = self.rest_of(actor).errand else { return };
        let rule = self.rules.ability(ability);
        let Some(other) =
            self.seen_target(actor, target).filter(|other| self.fits(body, rule, other))
        else {
            return;
        };
        let wait_ticks = if self.is_in_reach(body, rule, other) {
            match self.hindrance(body, ability) {
                None => {
                    let cooldown_ticks = rule.cooldown_ticks;
                    self.perform(actor, ability, target);
                    cooldown_ticks.into()
                }
                Some(Hindrance::Cooldown(ticks)) => ticks,
                Some(_) => return,
            }
        } else {
            let gap = body.position.distance(other.position).0 - rule.range.0;
            let closing = i32::from(body.pace) + i32::from(other.motion.speed) + 1;
            if other.motion.speed > 0 && self.rest_of(actor).route.is_none() {
                let (at, within) = (other.position, Length(rule.range.0 / 4 * 3));
                crew::go_to(self, actor, at, within);
            }
            (gap / closing).clamp(1, LONGEST_CHASE_TICKS) as u64
        };
        self.body_mut(actor).errand_in = wait_ticks.min(u16::MAX.into()) as u16;
    }
}

/// What keeps an actor from using an ability on anybody.
enum Hindrance {
    Unable,
    Cost { pool: usize, cost: i32, held: i32 },
    Cooldown(u64),
    Barren(ecology::Barren),
}
