//! From awareness to knowledge: each [`Sighting`] makes or updates a tracker.

use hearsay_protocol::{
    KindId, Position, Tick,
    rooms::{Explored, RoomId, Sort, Tracker},
};
use smallvec::SmallVec;

use super::{CrewKnowledge, FloorPlan, Habits, store::Tracked};
use crate::Handle;

/// One of the crew, and where they stand.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Member {
    /// Who it is.
    pub actor: Handle,
    /// Where they are.
    pub at: Position,
}

/// Something that a member perceives now.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Sighting {
    /// Which thing it is.
    pub thing: Handle,
    /// What it is.
    pub kind: KindId,
    /// What it means to the crew.
    pub sort: Sort,
    /// Where it is.
    pub at: Position,
    /// How many there are.
    pub count: u32,
}

impl CrewKnowledge {
    /// Takes in everything that the members perceive now. Whatever is not among `sightings` is
    /// out of sight, and stays where it was last seen. Two members may report the same thing.
    ///
    /// Rooms list new things in the order given, and that order settles ties.
    pub fn perceive(
        &mut self,
        plan: &FloorPlan,
        habits: &Habits,
        now: Tick,
        members: &[Member],
        sightings: &[Sighting],
    ) {
        sightings.iter().for_each(|sighting| self.see(plan, sighting));
        self.lose_sight_of_all_but(sightings);
        self.occupy(members.iter().map(|member| plan.room_at(member.at)).collect());
        self.perceived = now;
        while self.trackers.len() - self.in_sight.len() > habits.max_trackers {
            self.forget_longest_unseen();
        }
    }

    /// Makes or updates one tracker, and leaves the others as they are.
    pub fn see(&mut self, plan: &FloorPlan, sighting: &Sighting) {
        let &Sighting { thing, kind, sort, at, count } = sighting;
        let old = self.trackers.get(thing).copied();
        let room = match old {
            Some(old) if old.latest == at => old.told.room,
            _ => plan.room_at(at),
        };
        let searched = old.and_then(|old| old.told.searched);
        let mut told = Tracker { kind, sort, room, at, count, last_seen: None, searched };
        match old.map(|old| old.told).filter(|old| old.last_seen.is_none()) {
            // Players watch an enemy move as a seen actor, so its tracker need not follow each step.
            Some(old) if sort == Sort::Enemy && old.room == room => told.at = old.at,
            Some(_) => {}
            None => {
                self.in_sight.push(thing);
                self.stop_missing(thing);
            }
        }
        if old != Some(Tracked { told, latest: at }) {
            self.track(thing, told, at);
        }
    }

    fn lose_sight_of_all_but(&mut self, sightings: &[Sighting]) {
        let mut seen: SmallVec<Handle, 32> = sightings.iter().map(|seen| seen.thing).collect();
        seen.sort_unstable();
        let is_lost = |thing: &mut Handle| seen.binary_search(thing).is_err();
        let lost: SmallVec<Handle, 8> = self.in_sight.extract_if(.., is_lost).collect();
        for thing in lost {
            if let Some(tracker) = self.tracker(thing) {
                let last_seen = Some(self.perceived);
                self.track(thing, Tracker { last_seen, ..tracker }, tracker.at);
            }
        }
    }

    fn occupy(&mut self, mut rooms: SmallVec<RoomId, 8>) {
        rooms.sort_unstable();
        rooms.dedup();
        if self.occupied == rooms[..] {
            return;
        }
        let left = Explored::Until(self.perceived);
        for room in std::mem::replace(&mut self.occupied, rooms.to_vec()) {
            self.edit_room(room, |room| room.news.explored = left);
        }
        for room in rooms {
            self.edit_room(room, |room| room.news.explored = Explored::Now);
        }
    }

    fn forget_longest_unseen(&mut self) {
        let unseen = self.trackers.iter().filter_map(|(thing, Tracked { told, .. })| {
            Some((told.last_seen?, told.at, told.kind, told.count, thing))
        });
        if let Some((.., thing)) = unseen.min() {
            self.forget(thing);
        }
    }
}
