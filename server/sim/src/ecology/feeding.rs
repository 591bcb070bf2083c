//! Eating, and being poisoned by it.

use hearsay_knowledge::{
    Handle,
    memory::{Topic, Verdict},
};
use hearsay_protocol::{KindId, PlaceCategory};

use crate::{Body, Seen, World, chance::Dice};

impl World {
    /// Whether `eater` could take a bite of `other`, for good or ill. Anybody who sees both can tell.
    #[inline]
    pub(crate) fn is_edible(&self, eater: &Body, other: &Body) -> bool {
        self.eats(eater, other.kind)
            && (self.rules.kind(other.kind).food.as_ref())
                .is_some_and(|food| other.pools[food.slot] > 0)
    }

    /// Whether a seen actor is edible, and not of a kind that `eater` knows to be bad.
    #[inline]
    pub(super) fn is_appetising(&self, eater: &Body, seen: &Seen) -> bool {
        self.eats(eater, seen.kind)
            && self.is_edible(eater, self.body_of(seen.handle))
            && !self.thinks_bad(eater.handle, Topic::Food(seen.kind))
    }

    /// Whether a seen actor is an enemy, and not of a kind that `hunter` knows to be bad.
    #[inline]
    pub(super) fn is_prey(&self, hunter: &Body, seen: &Seen) -> bool {
        self.rules.kind(hunter.kind).enemies.contains(&seen.kind)
            && !seen.is_ally
            && !self.thinks_bad(hunter.handle, Topic::Food(seen.kind))
    }

    #[inline]
    fn eats(&self, eater: &Body, kind: KindId) -> bool {
        self.animal(eater).is_some_and(|animal| animal.eats.contains(&kind))
    }

    /// Moves up to `bite` from the pool of `meal` to the stomach of `eater`, who learns from it.
    pub(crate) fn eat(&mut self, eater: Handle, meal: &Body, bite: i32, dice: &mut Dice) {
        let rules = self.rules.clone();
        let Some(body) = self.body(eater).filter(|body| self.is_edible(body, meal)) else { return };
        let (Some(animal), Some(food)) =
            (&rules.kind(body.kind).animal, &rules.kind(meal.kind).food)
        else {
            return;
        };
        let eaten = -self.change_pool(meal.handle, food.pool, -bite, Some(eater));
        self.change_pool(eater, animal.stomach, eaten.saturating_mul(food.worth), None);
        if food.poison.is_empty() {
            let spot = rules.ecology.grain.spot(meal.position);
            self.teach(eater, Topic::Food(meal.kind), Verdict::Good);
            self.teach(eater, Topic::Place(PlaceCategory::Food, spot), Verdict::Good);
        } else {
            self.teach(eater, Topic::Food(meal.kind), Verdict::Bad);
            self.rest_mut(eater).errand = None;
            self.befall(&food.poison, eater, meal.handle, dice, &mut Vec::new());
        }
    }
}
