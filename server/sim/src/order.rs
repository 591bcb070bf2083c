//! Checks and carries out players' orders, and keeps the answers.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Answer, Done, Order, Reason, Refusal};

use crate::{PlayerId, Presence, World, crew, guild, rules::IDLE};

impl World {
    /// Applies an order, unless one with this number or a higher has been.
    pub(crate) fn obey(&mut self, id: PlayerId, number: u64, order: &Order<Handle>) {
        if self.player(id).is_none_or(|player| number <= player.last_order) {
            return;
        }
        let outcome = self.carry_out(id, order);
        if let Err(refusal) = &outcome {
            *self.tally.refusals.entry(refusal.reason).or_default() += 1;
        }
        let player = self.player_mut(id);
        player.last_order = number;
        player.answers.push(Answer { order: number, outcome });
    }

    pub(crate) fn carry_out(
        &mut self,
        id: PlayerId,
        order: &Order<Handle>,
    ) -> Result<Done<Handle>, Refusal> {
        let actor = self.active_actor(id);
        match order {
            Order::Take { role } => return self.take(id, role),
            Order::Act { ability, target } => return self.use_ability(actor?, *ability, *target),
            Order::Guild(order) => return guild::obey(self, id, actor?, order),
            Order::Crew(order) => return crew::obey(self, actor?, order),
            Order::Custom(order) if !order.is_finite() => {
                return Err(Reason::Invalid.because("a number is not finite"));
            }
            Order::Custom(order) => {
                return self.with_game(|game, world| game.order(world, id, order));
            }
            Order::Choose { actor: subject, choice, option } => {
                return self.choose(actor?, *subject, choice, option);
            }
            Order::Release if self.player_mut(id).role.is_none() => return Err(no_actor()),
            Order::Release => self.release(id),
            Order::Auto => self.hand_to_mind(actor?),
            Order::Stop => {
                let actor = self.take_reins(actor?);
                self.halt(actor);
            }
            Order::Walk(heading) => {
                let actor = self.take_reins(actor?);
                self.walk_along(actor, *heading);
            }
            Order::GoTo(goal) => self.go_to_by_order(id, actor?, *goal)?,
        }
        Ok(Done::default())
    }

    /// The actor that a player controls, or the refusal for an order that needs one.
    pub fn active_actor(&self, id: PlayerId) -> Result<Handle, Refusal> {
        let body = self.player(id).and_then(|player| self.body(player.actor()));
        body.filter(|body| body.presence == Presence::Active)
            .map(|body| body.handle)
            .ok_or_else(no_actor)
    }

    /// Takes the steering from the actor's mind.
    pub(crate) fn take_reins(&mut self, actor: Handle) -> Handle {
        if !self.body_of(actor).is_steered {
            let body = self.edit_look(actor);
            (body.is_steered, body.effort_percent, body.errand_in, body.action) =
                (true, 100, 0, IDLE);
            self.rest_mut(actor).choice = None;
        }
        actor
    }
}

pub(crate) fn no_actor() -> Refusal {
    Reason::NoActor.because("you control no actor")
}
