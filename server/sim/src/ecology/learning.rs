//! How animals come to know things: by looking around, by being hurt, and from each other.

use hearsay_knowledge::{
    Handle,
    memory::{Memory, Piece, Spot, Topic, Verdict},
};
use hearsay_protocol::{PlaceCategory, Position};

use super::Animal;
use crate::{
    Body, Seen, World,
    chance::{Dice, Purpose},
};

/// Called when a thinking actor has looked around, before it decides, whoever steers it.
pub(crate) fn notice(world: &mut World, actor: Handle, seen: &[Seen]) {
    let body = *world.body_of(actor);
    let Some(animal) = world.animal(&body).filter(|animal| animal.remembers) else { return };
    let here = world.rules.ecology.grain.spot(body.position);
    let food = world.is_bare(&body, here, seen).then_some(Verdict::Bad);
    let mut dice = world.dice(actor, const { Purpose::named("company") });
    let company = world.judge_company(&body, animal, here, seen, &mut dice);
    // A word from somebody in hiding would betray them.
    let talks = dice.happens(animal.talks) && !body.is_hidden;
    let partner = talks.then(|| pick(met(&body, animal, seen), &mut dice)).flatten();

    world.tread(actor, here);
    for (category, verdict) in [(PlaceCategory::Food, food), (PlaceCategory::Company, company)] {
        if let Some(verdict) = verdict {
            world.teach(actor, Topic::Place(category, here), verdict);
        }
    }
    if let Some(partner) = partner {
        world.talk(actor, partner.handle, &mut dice);
    }
}

/// Called when an ability has damaged an actor. The place is now bad for food and company alike,
/// and an attacker that it sees and would have hunted is bad as food.
pub(crate) fn actor_attacked(world: &mut World, actor: Handle, attacker: Handle) {
    let (Some(&victim), Some(&attacker)) = (world.body(actor), world.body(attacker)) else {
        return;
    };
    // Poison is the doing of a meal, and says nothing about the place.
    if world.rules.kind(attacker.kind).food.is_some() && attacker.pace == 0 {
        return;
    }
    let here = world.rules.ecology.grain.spot(victim.position);
    for category in [PlaceCategory::Food, PlaceCategory::Company] {
        world.teach(actor, Topic::Place(category, here), Verdict::Bad);
    }
    if world.is_enemy(&victim, &attacker) && world.sees(actor, attacker.handle) {
        world.teach(actor, Topic::Food(attacker.kind), Verdict::Bad);
    }
}

/// Fills an actor's memory with random food places, and replaces the oldest if it had enough.
pub(crate) fn hear_rumour(world: &mut World, actor: Handle, places: usize, dice: &mut Dice) {
    let (grain, extent) = (world.rules.ecology.grain, world.rules.tiles.extent());
    let memory = &mut world.rest_mut(actor).memory;
    if memory.pieces().len() >= places {
        memory.forget(0);
    }
    for _ in memory.pieces().len()..places {
        let spot = grain.spot(dice.point(Position::default(), extent));
        memory.learn(Piece::new(Topic::Place(PlaceCategory::Food, spot), Verdict::Good));
    }
}

/// Those of its kind that an animal is with.
fn met<'a>(
    body: &Body,
    animal: &Animal,
    seen: &'a [Seen],
) -> impl Iterator<Item = &'a Seen> + Clone + use<'a> {
    let (kind, reach) = (body.kind, animal.meets_within);
    seen.iter().take_while(move |seen| seen.distance <= reach).filter(move |seen| seen.kind == kind)
}

fn pick<T>(mut items: impl Iterator<Item = T> + Clone, dice: &mut Dice) -> Option<T> {
    items.nth(dice.below(items.clone().count() as u32) as usize)
}

/// A random piece of a random category. Herd places are learnt far more often than the rest, and
/// would otherwise crowd food and warnings out of talk, and so out of every memory.
fn bring_up(memory: &Memory, dice: &mut Dice) -> Option<Piece> {
    let category = |piece: &Piece| match piece.topic() {
        Topic::Place(PlaceCategory::Food, _) => 0,
        Topic::Place(PlaceCategory::Company, _) => 1,
        Topic::Food(_) => 2,
    };
    let chosen = dice.below(3);
    pick(memory.pieces().iter().copied().filter(|piece| category(piece) == chosen), dice)
}

impl World {
    /// Puts a verdict in an animal's memory, as if it had lived it. Other actors learn nothing.
    pub fn teach(&mut self, actor: Handle, topic: Topic, verdict: Verdict) {
        let animal = self.body(actor).and_then(|body| self.animal(body));
        if animal.is_some_and(|animal| animal.remembers) {
            self.rest_mut(actor).memory.learn(Piece::new(topic, verdict));
        }
    }

    #[inline]
    pub(super) fn thinks_bad(&self, actor: Handle, topic: Topic) -> bool {
        self.rest_of(actor).memory.holds(Piece::new(topic, Verdict::Bad))
    }

    fn expects(&self, body: &Body, category: PlaceCategory, spot: Spot) -> bool {
        let piece = Piece::new(Topic::Place(category, spot), Verdict::Good);
        self.rest_of(body.handle).memory.holds(piece)
    }

    /// Whether it expected food here and sees none as near as the place is wide.
    fn is_bare(&self, body: &Body, here: Spot, seen: &[Seen]) -> bool {
        let reach = self.rules.ecology.grain.diagonal();
        self.expects(body, PlaceCategory::Food, here)
            && !(seen.iter().take_while(|seen| seen.distance <= reach))
                .any(|seen| self.is_appetising(body, seen) || self.is_prey(body, seen))
    }

    fn judge_company(
        &self,
        body: &Body,
        animal: &Animal,
        here: Spot,
        seen: &[Seen],
        dice: &mut Dice,
    ) -> Option<Verdict> {
        if dice.happens(animal.settles) && met(body, animal, seen).count() >= animal.herd {
            // A herd under attack does not make the place a good one.
            let is_hunted = || seen.iter().any(|seen| self.is_threat(body, seen));
            let is_feared =
                self.thinks_bad(body.handle, Topic::Place(PlaceCategory::Company, here));
            return (!(is_feared && is_hunted())).then_some(Verdict::Good);
        }
        let is_alone = !seen.iter().any(|seen| seen.kind == body.kind);
        (is_alone && self.expects(body, PlaceCategory::Company, here)).then_some(Verdict::Bad)
    }

    fn is_threat(&self, body: &Body, seen: &Seen) -> bool {
        !seen.is_ally && self.rules.kind(seen.kind).enemies.contains(&body.kind)
    }

    /// Two of a kind swap a piece each, unless one is young and the other not: that is a lesson.
    fn talk(&mut self, one: Handle, other: Handle, dice: &mut Dice) {
        let lesson = self.animal(self.body_of(one)).map_or(0, |animal| animal.lesson);
        let counts = match [one, other].map(|actor| self.is_young(self.body_of(actor))) {
            [true, false] => [lesson, 0],
            [false, true] => [0, lesson],
            _ => [1, 1],
        };
        let told = [other, one].map(|teller| self.rest_of(teller).memory);
        for ((listener, told), count) in [one, other].into_iter().zip(told).zip(counts) {
            for piece in (0..count).filter_map(|_| bring_up(&told, dice)) {
                self.rest_mut(listener).memory.learn(piece);
            }
        }
    }
}
