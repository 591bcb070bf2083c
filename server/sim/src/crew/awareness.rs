//! What a crew's members perceive now, handed to its knowledge a few times a second.

use hearsay_knowledge::{
    Handle,
    rooms::{CrewKnowledge, Member, Sighting},
};
use hearsay_protocol::rooms::{DoorState, Sort, Tracker};
use smallvec::SmallVec;

use crate::{Body, SideId, World};

const LOOKS_PER_SECOND: u32 = 4;

/// Each crew looks on its own beat, so that no tick gets them all.
pub(super) fn look_around(world: &mut World) {
    let period = u64::from(world.rules.tick_rate.div_ceil(LOOKS_PER_SECOND));
    let is_due = |side: &SideId| (u64::from(side.0.get()) + world.tick().0).is_multiple_of(period);
    let due: Vec<SideId> = world.state.crews.by_side.keys().copied().filter(is_due).collect();
    due.into_iter().for_each(|side| look(world, side));
}

/// Makes sure that what a member handles has a tracker, however lately it came into sight.
pub(super) fn notice(world: &mut World, member: Handle, thing: Handle) {
    let (rules, seen) =
        (world.rules.clone(), sighting(world, world.body_of(member), world.body_of(thing)));
    world.learn(member, |knows| seen.iter().for_each(|seen| knows.see(&rules.crews.plan, seen)));
}

fn look(world: &mut World, side: SideId) {
    let Some(crew) = world.state.crews.by_side.get_mut(&side) else { return };
    let mut knows = std::mem::take(&mut crew.knows);
    let missed = take_in(world, side, &mut knows);
    world.state.crews.by_side.entry(side).or_default().knows = knows;
    for (checker, missing) in missed {
        world.tally.crews.things_missed += 1;
        let name = |world: &World| world.rules.kind(missing.kind).info.name.clone();
        world
            .tell(|world| format!("{} finds the {} gone", world.whereabouts(checker), name(world)));
    }
}

fn take_in(world: &World, side: SideId, knows: &mut CrewKnowledge) -> Vec<(Handle, Tracker)> {
    let (rules, now) = (&world.rules.crews, world.tick());
    let everyone = world.side(side).into_iter().flat_map(|side| &side.members);
    let eyes: SmallVec<&Body, 8> =
        everyone.map(|&member| world.body_of(member)).filter(|body| body.is_standing()).collect();
    let members: SmallVec<Member, 8> =
        eyes.iter().map(|eye| Member { actor: eye.handle, at: eye.position }).collect();

    knows.perceive(&rules.plan, &rules.habits, now, &members, &sightings(world, &eyes));
    eyes.iter().for_each(|eye| see_doors(world, eye, knows));
    knows.check_rooms(&rules.plan, &rules.habits, now, &members, |member, spot| {
        world.sees_point(world.body_of(member.actor), spot)
    })
}

fn sighting(world: &World, eye: &Body, body: &Body) -> Option<Sighting> {
    let thing = world.rules.crews.things.get(&body.kind);
    let sort = if world.is_enemy(eye, body) { Sort::Enemy } else { thing?.sort() };
    let count = world.pile_size(body) as u32;
    Some(Sighting { thing: body.handle, kind: body.kind, sort, at: body.position, count })
}

fn sightings(world: &World, eyes: &[&Body]) -> Vec<Sighting> {
    let Some(eye) = eyes.first() else { return Vec::new() };
    let mut slots = Vec::new();
    world.gather_seen(eye, &mut slots);
    let bodies = slots.iter().map(|&slot| &world.state.actors.bodies[slot as usize]);
    // A newcomer is found under its slot's last tenant, wherever that was.
    let is_there =
        |body: &&Body| body.is_standing() && !world.scene.newcomers.contains(&body.handle);
    let mut sightings: Vec<_> =
        bodies.filter(is_there).filter_map(|body| sighting(world, eye, body)).collect();
    // This order settles ties, so it must follow from what can be seen.
    sightings.sort_unstable_by_key(|seen| (seen.at, seen.kind, seen.count, seen.thing));
    sightings
}

/// Looks at the doors of a member's room, and through those that are open at the doors beyond.
fn see_doors(world: &World, eye: &Body, knows: &mut CrewKnowledge) {
    let (plan, doors) = (&world.rules.crews.plan, &world.rules.setting.map.layout.doors);
    let mut rooms: SmallVec<_, 8> = SmallVec::from([plan.room_at(eye.position)]);
    let mut next = 0;
    while let Some(&room) = rooms.get(next) {
        for &(id, beyond) in plan.exits(room) {
            let door = &doors[id.0 as usize];
            if !world.sees_point(eye, door.at) {
                continue;
            }
            let is_open = world.door(id) == Some(DoorState::Open);
            if door.shuts {
                knows.see_door(id, is_open);
            }
            if is_open && !rooms.contains(&beyond) {
                rooms.push(beyond);
            }
        }
        next += 1;
    }
}

/// A crew that watches something die need not go looking for it. Any other believes in it still.
pub(crate) fn actor_died(world: &mut World, actor: Handle, _killer: Option<Handle>) {
    let trackers =
        world.state.crews.by_side.iter().filter(|(_, crew)| crew.knows.tracker(actor).is_some());
    let members = trackers.filter_map(|(&side, _)| world.side(side)?.members.first().copied());
    let witnesses: Vec<Handle> = members.filter(|&member| world.sees(member, actor)).collect();
    for member in witnesses {
        world.learn(member, |knows| knows.forget(actor));
    }
}
