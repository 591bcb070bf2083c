//! Age and birth.

use hearsay_knowledge::Handle;

use super::Animal;
use crate::{Body, World, chance::Dice};

/// Why an actor cannot breed now. Each reason is something that it knows.
#[derive(Clone, Copy)]
pub(crate) enum Barren {
    NoAnimal,
    Young,
    Crowded,
}

impl Barren {
    pub fn text(self) -> &'static str {
        match self {
            Barren::NoAnimal => "only an animal can breed",
            Barren::Young => "too young to breed",
            Barren::Crowded => "too many of your kind are near to breed",
        }
    }
}

/// Gives each animal of a new world an age, so that the founders do not all die together.
pub(crate) fn actor_began(world: &mut World, actor: Handle, dice: &mut Dice) {
    let Some(animal) = world.animal(world.body_of(actor)) else { return };
    let prime = world.lifespan(actor).unwrap_or(0).saturating_sub(animal.young_ticks) / 4 * 3;
    world.rest_mut(actor).prior_age_ticks = animal.young_ticks + dice.below(prime);
}

impl World {
    #[inline]
    pub(super) fn animal(&self, body: &Body) -> Option<&Animal> {
        self.rules.kind(body.kind).animal.as_ref()
    }

    #[inline]
    pub(super) fn is_young(&self, body: &Body) -> bool {
        let age = self.rest_of(body.handle).age_ticks(self.tick());
        self.animal(body).is_some_and(|animal| age < animal.young_ticks.into())
    }

    /// Only those that it sees make a crowd, or a refusal would betray the others.
    pub(crate) fn barren(&self, body: &Body) -> Option<Barren> {
        let Some(animal) = self.animal(body) else { return Some(Barren::NoAnimal) };
        if self.is_young(body) {
            return Some(Barren::Young);
        }
        let crowd = self.near_unordered(body.position, animal.crowd_within).filter(|other| {
            other.kind == body.kind
                && other.handle != body.handle
                && self.sees(body.handle, other.handle)
        });
        (crowd.count() >= animal.crowd_count).then_some(Barren::Crowded)
    }

    /// Appends a litter to `made`, if the parent can breed. The newborn remember nothing.
    pub(crate) fn bear(
        &mut self,
        parent: Handle,
        litter: i32,
        dice: &mut Dice,
        made: &mut Vec<Handle>,
    ) {
        if let Some(&body) = self.body(parent).filter(|body| self.barren(body).is_none()) {
            let earlier = made.len();
            made.extend(
                (0..litter).map_while(|_| self.spawn_if_room(body.kind, body.position, dice)),
            );
            self.tally.ecology.count_births(body.kind, (made.len() - earlier) as u64);
        }
    }
}
