//! A [`Sketch`]: a small world drawn from one player's view.
//!
//! The view is read as the [`View`] that frames are made from. Beyond that a sketch takes only the
//! rules, and the asker's own cooldowns, steering and youth. It cannot leak what it was never given.

use std::collections::BTreeMap;

use hearsay_knowledge::{Handle, View};
use hearsay_protocol::{Custom, Details, Fact, Look, Relabel, Terrain, Tick, rooms::CrewFact};

use crate::{
    GameBox, Identity, PlayerId, PlayerView, RunningEffect, World,
    chance::{Dice, Purpose},
    choice::Pending,
    crew,
    movement::Steering,
    rules::DEAD,
    world::State,
};

/// A sketch holds only this many actors, the nearest, which bounds the cost of a question.
const MOST_SKETCHED: usize = 128;

/// Every sketch has this seed, which says nothing of the real one.
const SEED: u64 = 0;

/// The asker's view as a world, at the start of the next tick.
pub(super) struct Sketch {
    pub world: World,
    pub player: PlayerId,
    /// The asker's real actor.
    pub asker: Handle,
    /// Each real actor and its stand-in, nearest first.
    pub cast: Vec<(Handle, Handle)>,
    /// Whether the game's own rules take part.
    pub has_game: bool,
}

impl Sketch {
    /// `None` if the player has no living actor.
    pub fn of(view: &PlayerView) -> Option<Sketch> {
        let seat = view.seat()?;
        let state = State { seed: SEED, tick: view.tick().after(1), ..State::default() };
        let mut sketch = Sketch {
            world: World::assemble(view.rules().clone(), state, GameBox::default()),
            player: PlayerId::named(view.name()),
            asker: seat.actor,
            cast: Vec::new(),
            has_game: false,
        };
        let seen = nearest(view, seat.actor)?;
        seen.iter().for_each(|(actor, look, _)| sketch.draw(*actor, look));
        let mut sides = BTreeMap::new();
        for (actor, _, details) in seen {
            if let Some(details) = details {
                let details = details.relabel(&mut |actor| sketch.stand_in(actor));
                sketch.dress(sketch.stand_in(actor), details, &mut sides);
            }
        }
        sketch.seat_asker(view, seat.role);
        sketch.world.index();
        sketch.recall(view);
        Some(sketch)
    }

    /// The stand-in for a real actor, or nobody if the sketch has none.
    pub fn stand_in(&self, actor: Handle) -> Handle {
        let found = self.cast.iter().find(|(real, _)| *real == actor);
        found.map_or(Handle::NOBODY, |&(_, stand_in)| stand_in)
    }

    /// Adds an actor that keeps its present motion, and whose private pools are full.
    fn draw(&mut self, actor: Handle, look: &Look) {
        let world = &mut self.world;
        let purpose = const { Purpose::named("sketch") }.number(self.cast.len() as u64);
        let stand_in =
            world.spawn(look.kind, look.position, &mut Dice::new(SEED, world.tick(), purpose));
        let rules = world.rules.clone();
        let ground_percent = u32::from(rules.tiles.speed_percent(look.position)).max(1);
        let last_tick_of_second = (world.tick().0 - 1) % u64::from(rules.tick_rate);
        let body = world.body_mut(stand_in);
        (body.motion, body.action, body.beat) =
            (look.motion, look.action, last_tick_of_second as u8);
        for (slot, pool) in rules.kind(look.kind).pools.iter().enumerate() {
            body.pools[slot] = look.pools.get(slot).unwrap_or(pool.max);
        }
        if look.motion.speed > 0 {
            body.steering = Steering::Along(look.motion.heading);
            body.pace = (u32::from(look.motion.speed) * 100).div_ceil(ground_percent) as u16;
        }
        self.cast.push((actor, stand_in));
    }

    /// Gives a stand-in the details that show. An effect whose end is not known does not end.
    fn dress(&mut self, actor: Handle, details: Details<Handle>, sides: &mut Sides) {
        let (world, since) = (&mut self.world, Tick(0));
        if let Some(name) = details.member_of {
            let side = sides
                .entry((details.ally, name.clone()))
                .or_insert_with(|| world.found_side(actor, &name));
            world.set_side(actor, *side);
        }
        for item in details.carries {
            world.pick_up(actor, item);
        }
        let rest = world.rest_mut(actor);
        (rest.name, rest.notes) = (details.name.map(Into::into), details.notes);
        rest.effects.extend(details.effects.iter().map(|shown| RunningEffect {
            effect: shown.effect,
            source: shown.source,
            since,
            until: shown.until.unwrap_or(Tick(u64::MAX)),
        }));
        let pace = world.body_of(actor).pace;
        world.apply_effects(actor);
        world.body_mut(actor).pace = pace;
    }

    fn seat_asker(&mut self, view: &PlayerView, role: u16) {
        let (actor, world) = (self.stand_in(self.asker), &mut self.world);
        world.join(&Identity::local(view.name()));
        let player = world.player_mut(self.player);
        (player.actor, player.role) = (actor, Some(role));
        let animal = world.rules.kind(world.body_of(actor).kind).animal.as_ref();
        let age_ticks =
            animal.filter(|_| !view.is_own_young()).map_or(0, |animal| animal.young_ticks);
        let rest = world.rest_mut(actor);
        rest.prior_age_ticks = age_ticks;
        (rest.player, rest.uses) = (Some(self.player), view.own_uses().into());
        if let Some((steering, route)) = view.own_steering() {
            rest.route = route;
            let body = world.body_mut(actor);
            (body.steering, body.is_steered) = (steering, true);
            world.apply_effects(actor);
        }
    }

    /// Takes in the side's open choices and doors, and lets the game rebuild its state from its notes.
    fn recall(&mut self, view: &PlayerView) {
        let (mut facts, mut notes) = (Vec::new(), Vec::<Custom<Handle>>::new());
        let mut doors = Vec::new();
        view.facts(&mut facts);
        for fact in facts.relabel(&mut |actor| self.stand_in(actor)) {
            match fact {
                Fact::Note(note) => notes.push(note),
                Fact::Choice(open) => {
                    let waiting = self.world.state.choices.entry(open.actor).or_default();
                    waiting.push(Pending { open, offerer: Handle::NOBODY });
                }
                Fact::Crew(CrewFact::Door(door, state)) => doors.push((door, state)),
                _ => {}
            }
        }
        if let Some(commitments) = view.own_commitments() {
            let member = self.stand_in(self.asker);
            crew::sketch(&mut self.world, member, commitments, &doors);
        }
        if let Some(game) = view.imagine_game(&mut self.world, &notes) {
            (self.world.game, self.has_game) = (game, true);
        }
    }
}

/// The sketch's sides, by whether they are the asker's and by name.
type Sides = BTreeMap<(bool, String), Option<crate::SideId>>;

type Sighting = (Handle, Look, Option<Details<Handle>>);

/// The living in sight, the asker first, in an order that follows from how they look.
fn nearest(view: &impl View, asker: Handle) -> Option<Vec<Sighting>> {
    let looks = view.seen().iter().map(|&slot| (slot, view.handle(slot), view.look(slot)));
    let mut looks: Vec<_> = looks.filter(|(_, _, look)| look.action != DEAD).collect();
    let centre = looks.iter().find(|(_, actor, _)| *actor == asker)?.2.position;
    looks.sort_unstable_by(|(_, a, look_a), (_, b, look_b)| {
        let rank = |actor, look: &Look| (actor != asker, centre.distance_squared(look.position));
        rank(*a, look_a).cmp(&rank(*b, look_b)).then_with(|| (look_a, a).cmp(&(look_b, b)))
    });
    looks.truncate(MOST_SKETCHED);
    Some(looks.into_iter().map(|(slot, actor, look)| (actor, look, view.details(slot))).collect())
}
