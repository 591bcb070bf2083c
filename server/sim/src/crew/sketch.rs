//! A crew in a dry run, where the doors stand as the asker's crew believes.

use hearsay_knowledge::Handle;
use hearsay_protocol::{
    Tick,
    rooms::{DoorId, DoorState},
};

use super::{Crew, doors, travel::Journey};
use crate::{Body, World};

/// What a member has been told to do, and when they can next use a thing.
pub(crate) struct Commitments {
    journey: Option<Journey>,
    ready: Option<Tick>,
}

/// `None` for an actor in no crew. Where a mind is going is not its player's to know.
pub(crate) fn commitments(world: &World, member: &Body) -> Option<Commitments> {
    let crew = world.crew(member.handle)?;
    let journey = crew.journeys.get(&member.handle).copied().filter(|_| member.is_steered);
    Some(Commitments { journey, ready: crew.ready.get(&member.handle).copied() })
}

/// Makes the side of `member` a crew in a sketch. A door that it has no news of stands open.
pub(crate) fn sketch(
    world: &mut World,
    member: Handle,
    commitments: Commitments,
    believed: &[(DoorId, DoorState)],
) {
    let Some(side) = world.body_of(member).side else { return };
    let mut crew = Crew::default();
    crew.journeys.extend(commitments.journey.map(|journey| (member, journey)));
    crew.ready.extend(commitments.ready.map(|ready| (member, ready)));
    doors::open_all(world);
    for &(door, state) in believed {
        world.set_door(door, state);
        if state == DoorState::Locked {
            crew.knows.find_locked(door);
        }
    }
    world.state.crews.by_side.insert(side, crew);
}
