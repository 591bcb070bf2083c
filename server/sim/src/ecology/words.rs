//! The words by which memory drives a mind.

use hearsay_knowledge::{
    Handle,
    memory::{SLOTS, Topic, Verdict},
};
use hearsay_protocol::{Length, PlaceCategory, Position};
use smallvec::SmallVec;

use crate::{
    Aim, Fault, Viewpoint, Vocabulary, Word, World, chance::Purpose, think::words::nearest,
};

/// A list of remembered places holds only this many, the nearest.
const MOST_PLACES: usize = 3;

/// Draws for a point to explore, before waiting for the next decision.
const EXPLORE_TRIES: usize = 4;

const CATEGORIES: [(&str, PlaceCategory); 2] =
    [("food", PlaceCategory::Food), ("company", PlaceCategory::Company)];

pub(crate) fn words(vocabulary: &mut Vocabulary) {
    vocabulary.input("young", |_| Ok(|view: &Viewpoint| view.world.is_young(view.me()).into()));
    vocabulary.input("in_bad_place:FOOD_OR_COMPANY", |word| {
        let category = category(word)?;
        Ok(move |view: &Viewpoint| {
            view.world.shuns(view.me().handle, category, view.me().position).into()
        })
    });
    vocabulary.target_input("bad_place:FOOD_OR_COMPANY", |word| {
        let category = category(word)?;
        Ok(move |view: &Viewpoint, aim| {
            let is_shunned = |at| view.world.shuns(view.me().handle, category, at);
            view.position(aim).is_some_and(is_shunned).into()
        })
    });
    vocabulary.targets("food", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| {
            let seen = view.seen().iter();
            nearest(seen.filter(|seen| view.world.is_appetising(view.me(), seen)), targets);
        })
    });
    vocabulary.targets("prey", |_| {
        Ok(|view: &Viewpoint, targets: &mut Vec<Aim>| {
            nearest(view.seen().iter().filter(|seen| view.world.is_prey(view.me(), seen)), targets);
        })
    });
    vocabulary.targets("remembered:FOOD_OR_COMPANY", |word| {
        let category = category(word)?;
        Ok(move |view: &Viewpoint, targets: &mut Vec<Aim>| remembered(view, category, targets))
    });
    vocabulary.deed("explore:METRES", |word| {
        let radius = word.metres(0)?;
        Ok(move |world: &mut World, actor, _| world.explore(actor, radius))
    });
}

fn category(word: &Word) -> Result<PlaceCategory, Fault> {
    let known = CATEGORIES.iter().find(|(name, _)| *name == word.text(0));
    known.map(|&(_, category)| category).ok_or_else(|| {
        Fault::unknown("category of place", word.text(0), CATEGORIES.iter().map(|(name, _)| *name))
    })
}

/// The nearest good places of a category, but for the one that the animal stands in.
fn remembered(view: &Viewpoint, category: PlaceCategory, targets: &mut Vec<Aim>) {
    let (grain, at) = (view.rules().ecology.grain, view.me().position);
    let here = grain.centre(grain.spot(at));
    let mut places: SmallVec<_, SLOTS> = (view.actor().memory.places(Verdict::Good, grain))
        .filter(|place| place.category == category && place.at != here)
        .map(|place| (at.distance_squared(place.at), place.at))
        .collect();
    places.sort_unstable();
    targets.extend(places.iter().take(MOST_PLACES).map(|&(_, at)| Aim::Place(at)));
}

impl World {
    #[inline]
    fn shuns(&self, actor: Handle, category: PlaceCategory, at: Position) -> bool {
        self.thinks_bad(actor, Topic::Place(category, self.rules.ecology.grain.spot(at)))
    }

    /// Strolls to one point after another, by straight ways that enter no bad place.
    fn explore(&mut self, actor: Handle, radius: Length) {
        let body = self.body_of(actor);
        if self.is_travelling(actor) && body.motion.speed > 0 {
            return;
        }
        let (from, mut dice) =
            (body.position, self.dice(actor, const { Purpose::named("explore") }));
        let goal = std::iter::repeat_with(|| dice.near(from, radius))
            .take(EXPLORE_TRIES)
            .find(|&to| !self.enters_bad_place(actor, from, to) && self.is_straight_walk(from, to));
        if let Some(goal) = goal {
            self.follow(actor, goal, vec![goal], Length::METRE);
        }
    }

    fn enters_bad_place(&self, actor: Handle, from: Position, to: Position) -> bool {
        let grain = self.rules.ecology.grain;
        let (here, goal) = (grain.centre(grain.spot(from)), grain.centre(grain.spot(to)));
        self.rest_of(actor).memory.places(Verdict::Bad, grain).any(|place| {
            place.at == goal || place.at != here && crosses(from, to, place.at, grain.side())
        })
    }
}

/// Whether the line between two points touches the square of this centre and side.
fn crosses(from: Position, to: Position, centre: Position, side: Length) -> bool {
    let half = side.0 / 2;
    let overlaps = |a: i32, b: i32, mid: i32| a.min(b) <= mid + half && a.max(b) >= mid - half;
    let (dx, dy) = (i64::from(to.x - from.x), i64::from(to.y - from.y));
    let aside = dx * i64::from(centre.y - from.y) - dy * i64::from(centre.x - from.x);
    overlaps(from.x, to.x, centre.x)
        && overlaps(from.y, to.y, centre.y)
        && aside.abs() <= i64::from(half) * (dx.abs() + dy.abs())
}
