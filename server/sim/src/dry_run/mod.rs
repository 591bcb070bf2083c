//! Replies to questions: the real rules, run in a [`Sketch`] of what the asker sees.

mod sketch;

use hearsay_knowledge::Handle;
use hearsay_protocol::{
    AbilityId, Finding, MAX_FORECAST_SECONDS, Order, PoolChange, Prospect, Question, Reason,
    Refusal, Relabel,
};

use self::sketch::Sketch;
use crate::{Body, PlayerView, Presence, World, crew, order::no_actor, route::RouteFinder};

/// Replies to questions. It holds only working memory, so one serves every player.
#[derive(Default)]
pub struct DryRun {
    routes: RouteFinder,
}

impl DryRun {
    /// What the rules make of a question, as far as the asker's view can tell.
    pub fn reply(
        &mut self,
        view: &PlayerView,
        question: &Question<Handle>,
    ) -> Result<Finding<Handle>, Refusal> {
        let mut sketch = Sketch::of(view).ok_or_else(no_actor)?;
        std::mem::swap(&mut sketch.world.routes, &mut self.routes);
        let finding = sketch.find(question.clone().relabel(&mut |actor| sketch.stand_in(actor)));
        std::mem::swap(&mut sketch.world.routes, &mut self.routes);
        finding
    }
}

/// How an actor stood before the run.
struct Before {
    body: Body,
    effects: Vec<hearsay_protocol::EffectId>,
}

impl Sketch {
    fn find(&mut self, question: Question<Handle>) -> Result<Finding<Handle>, Refusal> {
        match question {
            Question::Check(order) => self.run(Some(order), 0).map(|_| Finding::Allowed),
            Question::Price(order) => {
                let own =
                    self.run(Some(order), 0)?.into_iter().filter(|each| each.actor == self.asker);
                Ok(Finding::Price(
                    own.flat_map(|own| own.pools).filter(|pool| pool.by < 0).collect(),
                ))
            }
            Question::Preview(order) => self.run(Some(order), 0).map(Finding::Prospects),
            Question::Forecast { order, ticks } => {
                let most = MAX_FORECAST_SECONDS * self.world.rules.tick_rate;
                if !(1..=most).contains(&ticks) {
                    return Err(Reason::Invalid
                        .because(format!("a forecast looks 1 to {most} ticks ahead")));
                }
                self.run(order, ticks).map(Finding::Prospects)
            }
            Question::Choices(ability) => self.targets(ability).map(Finding::Targets),
        }
    }

    /// Gives the order in the next tick, lets `ticks` pass, and says who has changed.
    fn run(
        &mut self,
        order: Option<Order<Handle>>,
        ticks: u32,
    ) -> Result<Vec<Prospect<Handle>>, Refusal> {
        let before = |&(_, stand_in): &(Handle, Handle)| Before {
            body: *self.world.body_of(stand_in),
            effects: self.world.rest_of(stand_in).effects.iter().map(|each| each.effect).collect(),
        };
        let before: Vec<_> = self.cast.iter().map(before).collect();
        if let Some(order) = order {
            self.refuse_untriable(&order)?;
            self.world.carry_out(self.player, &order)?;
        }
        (0..ticks).for_each(|_| self.world.coast());
        let cast = self.cast.iter().zip(&before);
        Ok(cast.filter_map(|(&(actor, _), before)| prospect(&self.world, actor, before)).collect())
    }

    fn refuse_untriable(&self, order: &Order<Handle>) -> Result<(), Refusal> {
        let cause = match order {
            Order::Take { .. } | Order::Release => {
                "the server picks actors, so this cannot be tried"
            }
            Order::Guild(_) => "an order about a party or a board cannot be tried",
            Order::Custom(_) if !self.has_game => "this game's own orders cannot be tried",
            _ => return Ok(()),
        };
        Err(Reason::Invalid.because(cause))
    }

    fn targets(&self, ability: AbilityId) -> Result<Vec<Handle>, Refusal> {
        let user = self.world.ready_user(self.stand_in(self.asker), ability)?;
        let rule = self.world.rules.ability(ability);
        let valid = self
            .cast
            .iter()
            .filter(|(_, stand_in)| self.world.valid_target(user, rule, *stand_in).is_ok());
        Ok(valid.map(|&(actor, _)| actor).collect())
    }
}

/// The dead keep their slots in a sketch, so every stand-in is still there.
fn prospect(world: &World, actor: Handle, before: &Before) -> Option<Prospect<Handle>> {
    let after = world.body_of(before.body.handle);
    let pools = (0..).zip(after.pools.iter().zip(before.body.pools));
    let pools: Vec<_> = pools
        .filter(|&(_, (now, was))| *now != was)
        .map(|(pool, (now, was))| PoolChange { pool, by: now - was })
        .collect();
    let effects = world.rest_of(after.handle).effects.iter().map(|running| running.effect);
    let effects: Vec<_> = effects.filter(|effect| !before.effects.contains(effect)).collect();
    let dies = matches!(after.presence, Presence::Dead | Presence::Away);
    let has_changed =
        dies || after.position != before.body.position || !pools.is_empty() || !effects.is_empty();
    has_changed.then_some(Prospect { actor, at: after.position, pools, effects, dies })
}

impl World {
    /// The rest of a tick in which nobody decides anything and nothing happens by chance: actors
    /// keep going, pools drain and refill, and effects end.
    fn coast(&mut self) {
        self.move_all();
        let beat = (self.tick().0 % u64::from(self.rules.tick_rate)) as u8;
        for slot in 0..self.state.actors.bodies.len() {
            let body = &self.state.actors.bodies[slot];
            let (actor, is_due) =
                (body.handle, body.beat == beat && body.presence == Presence::Active);
            if body.has_effects {
                self.expire_effects(actor);
            }
            if is_due {
                self.keep_up(actor);
            }
        }
        crew::try_doors_ahead(self);
        self.state.tick = self.tick().after(1);
    }
}
