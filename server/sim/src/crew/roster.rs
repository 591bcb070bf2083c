//! Who is in which crew: the first muster, replacements, and players who join.

use hearsay_knowledge::Handle;
use hearsay_protocol::Position;

use super::rules::{MOST_MEMBERS, Roster};
use crate::{
    PlayerId, SideId, World,
    chance::{Dice, Purpose},
};

/// Brings in each crew that is not among those `already` on the roster.
pub(super) fn muster(world: &mut World, already: &[Roster]) {
    let rules = world.rules.clone();
    let is_new = |crew: &&Roster| already.iter().all(|old| old.name != crew.name);
    for crew in rules.crews.roster.iter().filter(is_new) {
        let dice = &mut dice_of(world, crew);
        (strength(world, crew)..crew.size).for_each(|_| recruit(world, crew, dice));
    }
}

/// A crew that was wiped out comes back as strangers, who know nothing but the layout.
pub(super) fn replace_losses(world: &mut World) {
    for crew in &world.rules.clone().crews.roster {
        let is_due =
            crew.replace_ticks.is_some_and(|every| world.tick().0.is_multiple_of(every.into()));
        if is_due && strength(world, crew) < crew.size {
            recruit(world, crew, &mut dice_of(world, crew));
        }
    }
}

/// A player's new actor joins a crew of its kind, or starts another if that one is full.
pub(crate) fn actor_taken(world: &mut World, _player: PlayerId, actor: Handle) {
    let (rules, body) = (world.rules.clone(), *world.body_of(actor));
    let fitting: Vec<_> = rules.crews.roster.iter().filter(|crew| crew.kind == body.kind).collect();
    if body.side.is_some() || fitting.is_empty() {
        return;
    }
    // By chance and not by strength, which would tell the player how the rivals fare.
    let dice = &mut world.dice(actor, const { Purpose::named("crew") });
    let crew = fitting[dice.below(fitting.len() as u32) as usize];
    world.teleport(actor, arrival(crew, dice));
    if strength(world, crew) < MOST_MEMBERS {
        enlist(world, crew, actor);
    } else {
        found(world, crew, actor);
    }
}

pub(crate) fn side_ended(world: &mut World, side: SideId) {
    let crews = &mut world.state.crews;
    if crews.by_side.remove(&side).is_some() {
        crews.rostered.retain(|_, rostered| *rostered != side);
    }
}

fn dice_of(world: &World, crew: &Roster) -> Dice {
    Dice::new(world.seed(), world.tick(), Purpose::named(&format!("crew:{}", crew.name)))
}

fn arrival(crew: &Roster, dice: &mut Dice) -> Position {
    crew.arrivals[dice.below(crew.arrivals.len() as u32) as usize]
}

fn strength(world: &World, crew: &Roster) -> u32 {
    let side = world.state.crews.rostered.get(&crew.name).and_then(|&side| world.side(side));
    side.map_or(0, |side| side.members.len() as u32)
}

fn recruit(world: &mut World, crew: &Roster, dice: &mut Dice) {
    let actor = world.spawn(crew.kind, arrival(crew, dice), dice);
    world.rename(actor, &format!("{} {}", crew.name, world.name_of(actor)));
    enlist(world, crew, actor);
}

fn enlist(world: &mut World, crew: &Roster, actor: Handle) {
    match world.state.crews.rostered.get(&crew.name) {
        Some(&side) => world.set_side(actor, Some(side)),
        None => found(world, crew, actor),
    }
}

/// The new side takes the crew's place on the roster, so that later arrivals join it.
fn found(world: &mut World, crew: &Roster, founder: Handle) {
    if let Some(side) = world.found_side(founder, &crew.name) {
        world.state.crews.by_side.insert(side, Default::default());
        world.state.crews.rostered.insert(crew.name.clone(), side);
    }
}
