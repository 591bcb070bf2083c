//! How [`Doors`] truly stand, and what a member learns by trying one.

use std::collections::VecDeque;

use hearsay_knowledge::Handle;
use hearsay_protocol::{
    Heading, Length, Position, Reason, Refusal, Tick,
    rooms::{DoorId, DoorState},
};
use serde::{Deserialize, Serialize};

use crate::World;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Doors {
    states: Vec<DoorState>,
    /// Open doors that will swing shut, soonest first.
    swinging: VecDeque<(Tick, DoorId)>,
}

impl World {
    /// How a door truly stands. No player may be told this.
    pub fn door(&self, door: DoorId) -> Option<DoorState> {
        self.state.crews.doors.states.get(door.0 as usize).copied()
    }

    /// Opens, shuts or locks a door, without telling any crew. Whoever stands in a door that
    /// shuts is pushed out of it. A mere gap stays open.
    pub fn set_door(&mut self, id: DoorId, state: DoorState) {
        let door = self.rules.setting.map.layout.door(id).filter(|door| door.shuts);
        let Some(at) = door.map(|door| door.at) else { return };
        let doors = &mut self.state.crews.doors;
        let old = std::mem::replace(&mut doors.states[id.0 as usize], state);
        if old == DoorState::Open {
            doors.swinging.retain(|(_, swinging)| *swinging != id);
        }
        self.set_barred(at, state != DoorState::Open);
        if old == DoorState::Open && state != DoorState::Open {
            self.clear_doorway(at);
        }
    }

    /// Pushing, unlike refusing to shut, tells nobody of somebody hidden there.
    fn clear_doorway(&mut self, door: Position) {
        let (tile, doorway) = (self.rules.setting.map.tile, self.rules.tiles.tile_at(door));
        for actor in self.near(door, tile) {
            let at = self.body_of(actor).position;
            let sides = [0, 64, 128, 192].map(|heading| door.toward(Heading(heading), tile));
            let open = sides.into_iter().filter(|&side| self.is_walkable(side));
            if let Some(side) = open.min_by_key(|&side| at.distance_squared(side))
                && self.rules.tiles.tile_at(at) == doorway
            {
                self.edit_place(actor).position = side;
                self.bring_load(actor);
            }
        }
    }

    /// The door that shuts on the tile under a point.
    pub(super) fn door_under(&self, at: Position) -> Option<DoorId> {
        let tiles = &self.rules.tiles;
        self.rules.crews.door_at.get(&tiles.centre(tiles.tile_at(at)?)).copied()
    }

    /// Whether an actor carries a door's key. Ask only about a door that its crew has tried,
    /// since trying a lock is what shows which key it takes.
    pub(super) fn has_key(&self, actor: Handle, door: DoorId) -> bool {
        let key = self.rules.crews.doors[door.0 as usize].1;
        key.is_some_and(|key| self.carried(actor, key).next().is_some())
    }
}

/// Sets every door as its drawing has it.
pub(super) fn hang(world: &mut World) {
    let rules = world.rules.clone();
    world.index();
    open_all(world);
    for (door, (start, _)) in (0..).map(DoorId).zip(&rules.crews.doors) {
        world.set_door(door, *start);
    }
}

pub(super) fn open_all(world: &mut World) {
    let states = vec![DoorState::Open; world.rules.crews.doors.len()];
    world.state.crews.doors = Doors { states, swinging: VecDeque::new() };
}

pub(super) fn swing_shut(world: &mut World) {
    while let Some(&(due, door)) = world.state.crews.doors.swinging.front()
        && due <= world.tick()
    {
        world.state.crews.doors.swinging.pop_front();
        world.set_door(door, DoorState::Shut);
    }
}

pub(super) fn open(world: &mut World, actor: Handle, door: DoorId) -> Result<(), Refusal> {
    reach(world, actor, door)?;
    try_handle(world, actor, door)
}

/// Opens a door at which a member stands, or teaches the crew that it is locked.
pub(super) fn try_handle(world: &mut World, actor: Handle, door: DoorId) -> Result<(), Refusal> {
    let state = world.door(door);
    if state == Some(DoorState::Locked) && !world.has_key(actor, door) {
        return Err(find_lock(world, actor, door));
    }
    if state != Some(DoorState::Open) {
        world.tally.crews.doors_unlocked += u64::from(state == Some(DoorState::Locked));
        world.set_door(door, DoorState::Open);
        let due = world.rules.crews.shut_ticks.map(|ticks| world.tick().after(ticks));
        world.state.crews.doors.swinging.extend(due.map(|due| (due, door)));
    }
    world.learn(actor, |knows| knows.see_door(door, true));
    Ok(())
}

fn find_lock(world: &mut World, actor: Handle, door: DoorId) -> Refusal {
    world.learn(actor, |knows| knows.find_locked(door));
    world.tally.crews.locks_found += 1;
    world.tell(|world| format!("{} finds a door locked", world.whereabouts(actor)));
    Reason::NotAllowed.because(match world.rules.crews.doors[door.0 as usize].1 {
        Some(key) => format!("it is locked, and needs: {}", world.rules.kind(key).info.name),
        None => "it is locked".into(),
    })
}

pub(super) fn shut(world: &mut World, actor: Handle, door: DoorId) -> Result<(), Refusal> {
    reach(world, actor, door)?;
    if world.door(door) == Some(DoorState::Open) {
        world.set_door(door, DoorState::Shut);
    }
    world.learn(actor, |knows| knows.see_door(door, false));
    Ok(())
}

fn reach(world: &World, actor: Handle, door: DoorId) -> Result<(), Refusal> {
    let map = &world.rules.setting.map;
    let door = map.layout.door(door).filter(|door| door.shuts);
    let door = door.ok_or_else(|| Reason::Invalid.because("there is no such door"))?;
    // Reach is to the door's face, which is half a tile from its middle.
    world.refuse_beyond(Length(world.rules.crews.reach.0 + map.tile.0 / 2), actor, door.at)
}
