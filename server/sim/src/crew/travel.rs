//! A member's [`Journey`]: a route through the doors that the crew believes it can pass.

use hearsay_knowledge::{
    Handle,
    rooms::{Caution, CrewKnowledge},
};
use hearsay_protocol::{
    Length, Position, Terrain,
    rooms::{DoorId, DoorState},
};
use serde::{Deserialize, Serialize};

use super::doors;
use crate::{World, movement::Steering};

/// Where a member last set out for.
#[derive(Clone, Copy, Debug, Serialize, Deserialize)]
pub(super) struct Journey {
    pub goal: Position,
    within: Length,
    caution: Caution,
    /// [`CrewKnowledge::hazards_version`] when the route was planned.
    hazards: u32,
}

/// Every route of a player's order or a mind's deed starts here.
#[inline]
pub(crate) fn go_to(world: &mut World, actor: Handle, goal: Position, within: Length) {
    if world.crew(actor).is_some() {
        travel(world, actor, goal, within, Caution::Bold);
    } else {
        world.go_to(actor, goal, within);
    }
}

/// Sends a member around the doors that their crew found locked, and no others. With caution
/// they go around rooms with enemies too, if the crew believes that there is such a way.
pub(super) fn travel(
    world: &mut World,
    actor: Handle,
    goal: Position,
    within: Length,
    caution: Caution,
) {
    let Some(crew) = world.crew(actor) else { return };
    let journey = Journey { goal, within, caution, hazards: crew.knows.hazards_version() };
    let is_as_planned = |old: &Journey| (old.caution, old.hazards) == (caution, journey.hazards);
    if crew.journeys.get(&actor).is_some_and(is_as_planned) && world.keeps_route(actor, goal) {
        return;
    }
    let Some(crew) = world.crew_mut(actor) else { return };
    crew.journeys.insert(actor, journey);
    // The search borrows the whole world for its working memory.
    let knows = std::mem::take(&mut crew.knows);
    let points = plan_route(world, actor, &knows, &journey);
    world.learn(actor, |lent| *lent = knows);
    world.follow(actor, goal, points, within);
}

fn plan_route(
    world: &mut World,
    actor: Handle,
    knows: &CrewKnowledge,
    journey: &Journey,
) -> Vec<Position> {
    let (rules, from) = (world.rules.clone(), world.body_of(actor).position);
    let plan = &rules.crews.plan;
    let door_at = |door: DoorId| rules.setting.map.layout.doors[door.0 as usize].at;
    let shut_out: Vec<Position> =
        knows.locked_doors().filter(|&door| !world.has_key(actor, door)).map(door_at).collect();
    let here = plan.room_at(from);
    let is_wary = journey.caution == Caution::AvoidEnemies
        && knows.way(plan, here, plan.room_at(journey.goal), journey.caution).is_some();
    let is_feared = |at| {
        let room = plan.room_at(at);
        room != here && knows.room(room).enemies > 0
    };
    let toll = |at| (!(shut_out.contains(&at) || is_wary && is_feared(at))).then_some(0);
    world.find_route(from, journey.goal, Some(&toll))
}

/// A member on a route tries each shut door on reaching it, and plans again if it is locked.
pub(crate) fn try_doors_ahead(world: &mut World) {
    let mut knocks = Vec::new();
    let state = &mut world.state;
    for (side, crew) in &mut state.crews.by_side {
        let is_member =
            |actor| state.actors.get(actor).is_some_and(|body| body.side == Some(*side));
        crew.journeys.retain(|&actor, _| is_member(actor));
    }
    for (&actor, &journey) in world.state.crews.by_side.values().flat_map(|crew| &crew.journeys) {
        knocks.extend(shut_door_ahead(world, actor).map(|door| (actor, door, journey)));
    }
    for (actor, door, Journey { goal, within, caution, .. }) in knocks {
        if doors::try_handle(world, actor, door).is_err() {
            world.halt(actor);
            if world.door_under(goal) != Some(door) {
                travel(world, actor, goal, within, caution);
            }
        }
    }
}

fn shut_door_ahead(world: &World, actor: Handle) -> Option<DoorId> {
    let body = world.body(actor).filter(|body| body.is_standing())?;
    let Steering::To { point, .. } = body.steering else { return None };
    let ahead = body.position.distance(point).min(Length(world.rules.tiles.tile().0 * 3 / 4));
    let door = world.door_under(body.position.toward(body.position.heading_to(point), ahead))?;
    (world.door(door) != Some(DoorState::Open)).then_some(door)
}
