//! [`CrewKnowledge`]: the one store that all of a crew's members share.

use hearsay_protocol::{
    Position, Tick,
    rooms::{CrewFact, DoorId, DoorState, RoomId, RoomNews, Sort, Tracker},
};
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{checksum::Checksum, missing::Check, table::Table};
use crate::Handle;

/// How a crew keeps its knowledge. The defaults suit 20 ticks a second.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Habits {
    /// The least time between two checks of one room for missing things.
    pub check_every_ticks: u32,
    /// How long the checker looks around before giving a thing up.
    pub look_around_ticks: u32,
    /// The most trackers kept of things out of sight. Past it, the longest unseen goes.
    pub max_trackers: usize,
}

impl Default for Habits {
    fn default() -> Habits {
        Habits { check_every_ticks: 600, look_around_ticks: 40, max_trackers: 1024 }
    }
}

/// What one crew believes. It holds nothing for a room or door that the crew has no news of.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct CrewKnowledge {
    pub(super) trackers: Table<Handle, Tracked>,
    pub(super) rooms: Table<RoomId, KnownRoom>,
    doors: Table<DoorId, DoorState>,
    /// The trackers whose things were in sight at `perceived`.
    pub(super) in_sight: Vec<Handle>,
    /// The rooms that held a member at `perceived`.
    pub(super) occupied: Vec<RoomId>,
    pub(super) perceived: Tick,
    pub(super) checks: Vec<Check>,
    /// How many trackers there are of each [`Sort`].
    counts: [u32; 4],
    hazards_version: u32,
    checksum: Checksum,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Tracked {
    /// What players are told.
    pub told: Tracker,
    /// Where it was at the latest sighting, which `told` may lag while it is in sight.
    pub latest: Position,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(super) struct KnownRoom {
    pub news: RoomNews,
    /// In the order seen, which unlike the order of handles depends on nothing hidden.
    pub things: SmallVec<Handle, 2>,
    pub checked: Option<Tick>,
}

impl CrewKnowledge {
    /// A sum over [`facts`](Self::facts). While it stays the same, so do they.
    pub fn checksum(&self) -> u64 {
        self.checksum.0
    }

    /// Changes whenever a door or a room starts or stops being one to avoid, so that a route
    /// planned under another version is worth planning again.
    pub fn hazards_version(&self) -> u32 {
        self.hazards_version
    }

    /// All that the crew's players may be told.
    pub fn facts(&self) -> impl Iterator<Item = CrewFact<Handle>> {
        let rooms = self.rooms.iter().flat_map(|(id, room)| {
            let things = room.things.iter().filter_map(|&thing| {
                Some(CrewFact::Tracker(thing, self.trackers.get(thing)?.told))
            });
            room_fact(id, room.news).into_iter().chain(things)
        });
        rooms.chain(self.doors.iter().map(|(door, &state)| CrewFact::Door(door, state)))
    }

    /// What the crew believes of a thing.
    pub fn tracker(&self, thing: Handle) -> Option<Tracker> {
        self.trackers.get(thing).map(|tracked| Tracker { at: tracked.latest, ..tracked.told })
    }

    /// The things believed to be in a room, in the order that they were seen there.
    pub fn trackers_in(&self, room: RoomId) -> impl Iterator<Item = (Handle, Tracker)> {
        let things = self.rooms.get(room).map_or(&[][..], |room| &room.things);
        things.iter().filter_map(|&thing| Some((thing, self.tracker(thing)?)))
    }

    /// How many things of a sort the crew tracks.
    pub fn count(&self, sort: Sort) -> u32 {
        self.counts[sort as usize]
    }

    /// When the crew was last in a room, and how many enemies it believes are there.
    pub fn room(&self, room: RoomId) -> RoomNews {
        self.rooms.get(room).map(|room| room.news).unwrap_or_default()
    }

    /// A door as the crew last saw or tried it.
    pub fn door(&self, door: DoorId) -> Option<DoorState> {
        self.doors.get(door).copied()
    }

    /// The doors that the crew found locked and has not seen open since.
    pub fn locked_doors(&self) -> impl Iterator<Item = DoorId> {
        self.doors.iter().filter(|(_, state)| **state == DoorState::Locked).map(|(door, _)| door)
    }

    /// Notes how a door looks. One found locked is believed so until it is seen open.
    pub fn see_door(&mut self, door: DoorId, is_open: bool) {
        if is_open {
            self.set_door(door, DoorState::Open);
        } else if self.door(door) != Some(DoorState::Locked) {
            self.set_door(door, DoorState::Shut);
        }
    }

    /// Notes that a member tried a door and it would not open.
    pub fn find_locked(&mut self, door: DoorId) {
        self.set_door(door, DoorState::Locked);
    }

    /// Notes that a member searched a tracked container.
    pub fn search(&mut self, container: Handle, now: Tick) {
        if let Some(&Tracked { told, latest }) = self.trackers.get(container) {
            self.track(container, Tracker { searched: Some(now), ..told }, latest);
        }
    }

    /// Deletes a tracker from everything that refers to it, as when the crew picks the thing up.
    pub fn forget(&mut self, thing: Handle) {
        let Some(Tracked { told, .. }) = self.trackers.remove(thing) else { return };
        self.checksum.replace(Some(CrewFact::Tracker(thing, told)), None);
        self.unlist(thing, &told);
        self.in_sight.retain(|&seen| seen != thing);
        self.stop_missing(thing);
    }

    /// Makes or updates a tracker, and the lists and counts that follow from it.
    pub(super) fn track(&mut self, thing: Handle, told: Tracker, latest: Position) {
        let old = self.trackers.get(thing).map(|tracked| tracked.told);
        let tracked = Tracked { told, latest };
        *self.trackers.get_or_insert(thing, || tracked) = tracked;
        let fact = |tracker| CrewFact::Tracker(thing, tracker);
        self.checksum.replace(old.map(fact), Some(fact(told)));

        let listing = |tracker: Tracker| (tracker.room, tracker.sort, enemies(&tracker));
        if old.map(listing) != Some(listing(told)) {
            old.inspect(|old| self.unlist(thing, old));
            self.counts[told.sort as usize] += 1;
            self.edit_room(told.room, |room| {
                room.things.push(thing);
                room.news.enemies = room.news.enemies.wrapping_add(enemies(&told));
            });
        }
    }

    fn unlist(&mut self, thing: Handle, tracker: &Tracker) {
        self.counts[tracker.sort as usize] -= 1;
        self.edit_room(tracker.room, |room| {
            room.things.retain(|listed| *listed != thing);
            room.news.enemies = room.news.enemies.wrapping_sub(enemies(tracker));
        });
    }

    pub(super) fn edit_room(&mut self, id: RoomId, edit: impl FnOnce(&mut KnownRoom)) {
        let room = self.rooms.get_or_insert(id, KnownRoom::default);
        let old = room.news;
        edit(room);
        self.checksum.replace(room_fact(id, old), room_fact(id, room.news));
        let has_turned = (old.enemies > 0) != (room.news.enemies > 0);
        self.hazards_version = self.hazards_version.wrapping_add(has_turned.into());
        if *room == KnownRoom::default() {
            self.rooms.remove(id);
        }
    }

    fn set_door(&mut self, door: DoorId, state: DoorState) {
        let fact = |state| CrewFact::Door(door, state);
        self.checksum.replace(self.door(door).map(fact), Some(fact(state)));
        let has_turned =
            (self.door(door) == Some(DoorState::Locked)) != (state == DoorState::Locked);
        self.hazards_version = self.hazards_version.wrapping_add(has_turned.into());
        *self.doors.get_or_insert(door, || state) = state;
    }
}

fn enemies(tracker: &Tracker) -> u32 {
    if tracker.sort == Sort::Enemy { tracker.count } else { 0 }
}

fn room_fact(room: RoomId, news: RoomNews) -> Option<CrewFact<Handle>> {
    (news != RoomNews::default()).then_some(CrewFact::Room(room, news))
}
