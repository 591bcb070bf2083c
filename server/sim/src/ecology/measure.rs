//! What only an operator can tell: which memories are hearsay, and how long animals live.
//!
//! None of it is saved or hashed, and no rule reads it.

use std::collections::BTreeMap;

use hearsay_knowledge::{
    Handle,
    memory::{Spot, Topic, Verdict},
};
use hearsay_protocol::{KindId, PlaceCategory, Position};
use serde::Serialize;
use serde_json::{Map, Value, json};

use crate::World;

/// A trail is a square of this many places each way, which wraps around on a larger map.
const TRAIL_SIDE: usize = u64::BITS as usize;

#[derive(Default)]
pub(crate) struct EcologyTally {
    /// The latest animal in each slot.
    walkers: Vec<Walker>,
    lives: BTreeMap<KindId, Lives>,
}

#[derive(Default)]
struct Walker {
    animal: Handle,
    /// Most looks are from the same place as the last, and then the trail need not be fetched.
    latest: Option<Spot>,
    /// `None` unless it has been followed since birth.
    trail: Option<Box<Trail>>,
}

#[derive(Default)]
struct Lives {
    births: u64,
    deaths: u64,
    lived_ticks: u64,
}

/// The places in which one animal has stood and looked around, a bit for each. Places a whole
/// trail apart share a bit, which can only understate hearsay.
struct Trail([u64; TRAIL_SIDE]);

impl Trail {
    fn mark(&mut self, spot: Spot) {
        self.0[spot.row() % TRAIL_SIDE] |= 1 << (spot.column() % TRAIL_SIDE);
    }

    fn has(&self, spot: Spot) -> bool {
        self.0[spot.row() % TRAIL_SIDE] >> (spot.column() % TRAIL_SIDE) & 1 == 1
    }
}

/// One piece of an animal's memory, as an operator sees it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Recollection {
    /// What it is about.
    pub topic: Topic,
    /// What it says.
    pub verdict: Verdict,
    /// The middle of the place, if it is about one.
    pub at: Option<Position>,
    /// Whether the animal has been there. `None` for a kind of food, and for an animal that was
    /// born before this process loaded the world.
    pub origin: Option<Origin>,
}

/// Whether an animal has been to a place that it remembers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Origin {
    /// It has.
    Visited,
    /// It has only been told.
    Hearsay,
}

impl EcologyTally {
    pub(super) fn count_births(&mut self, kind: KindId, count: u64) {
        self.lives.entry(kind).or_default().births += count;
    }
}

impl World {
    /// An actor's memory, oldest first.
    pub fn recollections(&self, actor: Handle) -> impl Iterator<Item = Recollection> {
        let walker = self.tally.ecology.walkers.get(actor.slot());
        let trail = walker
            .filter(|walker| walker.animal == actor)
            .and_then(|walker| walker.trail.as_deref());
        let pieces = self.actor(actor).into_iter().flat_map(|actor| actor.memory.pieces());
        pieces.map(move |piece| {
            let spot = match piece.topic() {
                Topic::Place(_, spot) => Some(spot),
                Topic::Food(_) => None,
            };
            let is_visited = spot.zip(trail).map(|(spot, trail)| trail.has(spot));
            Recollection {
                topic: piece.topic(),
                verdict: piece.verdict(),
                at: spot.map(|spot| self.rules.ecology.grain.centre(spot)),
                origin: is_visited.map(|is| if is { Origin::Visited } else { Origin::Hearsay }),
            }
        })
    }

    /// The share of the good herd places that these animals remember and have never visited.
    /// `None` if they remember none that has been measured.
    pub fn hearsay_share(&self, animals: impl IntoIterator<Item = Handle>) -> Option<f64> {
        let origins = (animals.into_iter().flat_map(|animal| self.recollections(animal)))
            .filter(|piece| matches!(piece.topic, Topic::Place(PlaceCategory::Company, _)))
            .filter(|piece| piece.verdict == Verdict::Good)
            .filter_map(|piece| piece.origin);
        let (told, all) = origins.fold((0_u32, 0_u32), |(told, all), origin| {
            (told + u32::from(origin == Origin::Hearsay), all + 1)
        });
        (all > 0).then(|| f64::from(told) / f64::from(all))
    }

    /// Notes that an animal is looking around in a place.
    pub(super) fn tread(&mut self, actor: Handle, spot: Spot) {
        let think_ticks = self.rules.kind(self.body_of(actor).kind).think_ticks;
        let is_first_look = self.tick() <= self.rest_of(actor).born.after(think_ticks.into());
        let walkers = &mut self.tally.ecology.walkers;
        walkers.resize_with(walkers.len().max(actor.slot() + 1), Walker::default);
        let walker = &mut walkers[actor.slot()];
        if walker.animal != actor {
            let trail = is_first_look.then(|| Box::new(Trail([0; TRAIL_SIDE])));
            *walker = Walker { animal: actor, latest: None, trail };
        }
        if walker.latest.replace(spot) != Some(spot) {
            walker.trail.iter_mut().for_each(|trail| trail.mark(spot));
        }
    }
}

pub(crate) fn actor_died(world: &mut World, actor: Handle) {
    let body = *world.body_of(actor);
    if world.animal(&body).is_some() {
        let age_ticks = world.rest_of(actor).age_ticks(world.tick());
        let lives = world.tally.ecology.lives.entry(body.kind).or_default();
        (lives.deaths, lives.lived_ticks) = (lives.deaths + 1, lives.lived_ticks + age_ticks);
    }
}

pub(crate) fn stats(world: &World, stats: &mut Map<String, Value>) {
    if let Some(share) = world.hearsay_share(world.bodies().map(|body| body.handle)) {
        stats.insert("hearsay_share".into(), json!(share));
    }
    let species = world.tally.ecology.lives.iter().filter_map(|(&kind, lives)| {
        let members = world.bodies().filter(|body| body.kind == kind).map(|body| body.handle);
        let lived = world.rules.seconds(lives.lived_ticks);
        let figures = json!({
            "births": lives.births,
            "mean_age_at_death": (lives.deaths > 0).then(|| lived / lives.deaths as f64),
            "hearsay_share": world.hearsay_share(members),
        });
        Some((world.rules.names.kinds.get(kind.index())?.clone(), figures))
    });
    let species: Map<_, _> = species.collect();
    if !species.is_empty() {
        stats.insert("species".into(), species.into());
    }
}
