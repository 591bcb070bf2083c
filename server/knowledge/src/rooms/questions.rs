//! Questions over rooms, each answered with a [`Way`] through the doors that the crew believes in.

use hearsay_protocol::{
    Tick,
    rooms::{DoorId, DoorState, Explored, RoomId, Sort, Tracker},
};
use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};

use super::{CrewKnowledge, FloorPlan};
use crate::Handle;

/// Which rooms a way may enter.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Caution {
    /// Any.
    Bold,
    /// None that is believed to hold an enemy. The room that it starts in may hold some.
    AvoidEnemies,
}

/// A way to a room that crosses as few rooms as the crew believes possible.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Way {
    /// Where it ends.
    pub room: RoomId,
    /// The doors to pass, in order. None is known to be locked.
    pub doors: Vec<DoorId>,
}

impl CrewKnowledge {
    /// The way from one room to another.
    pub fn way(&self, plan: &FloorPlan, from: RoomId, to: RoomId, caution: Caution) -> Option<Way> {
        Search { crew: self, plan, from, caution }.among(|room| room == to, || vec![to])
    }

    /// The health station that is fewest rooms away.
    pub fn nearest_station(
        &self,
        plan: &FloorPlan,
        from: RoomId,
        caution: Caution,
    ) -> Option<(Handle, Way)> {
        self.nearest_thing(plan, from, caution, Sort::Station, |_, _| true)
    }

    /// The wanted thing of a sort that is fewest rooms away.
    pub fn nearest_thing(
        &self,
        plan: &FloorPlan,
        from: RoomId,
        caution: Caution,
        sort: Sort,
        is_wanted: impl Fn(Handle, &Tracker) -> bool,
    ) -> Option<(Handle, Way)> {
        if self.count(sort) == 0 {
            return None;
        }
        let wanted_in = |room| {
            self.trackers_in(room)
                .find(|(thing, tracker)| tracker.sort == sort && is_wanted(*thing, tracker))
        };
        let is_goal = |room| wanted_in(room).is_some();
        let goals = || self.rooms.iter().map(|(id, _)| id).filter(|&id| is_goal(id)).collect();
        let way = Search { crew: self, plan, from, caution }.among(is_goal, goals)?;
        Some((wanted_in(way.room)?.0, way))
    }

    /// The nearest room worth exploring: one that the crew was never in, or left before
    /// `stale_before`. `is_free` can rule out rooms, such as those that a teammate is bound for.
    pub fn room_to_explore(
        &self,
        plan: &FloorPlan,
        from: RoomId,
        caution: Caution,
        stale_before: Tick,
        is_free: impl Fn(RoomId) -> bool,
    ) -> Option<Way> {
        self.nearest_room(plan, from, caution, |room| {
            let is_stale = match self.room(room).explored {
                Explored::Never => true,
                Explored::Until(left) => left < stale_before,
                Explored::Now => false,
            };
            is_stale && room != RoomId::OUTSIDE && is_free(room)
        })
    }

    /// The wanted room that is fewest rooms away. It costs the rooms that are nearer.
    pub fn nearest_room(
        &self,
        plan: &FloorPlan,
        from: RoomId,
        caution: Caution,
        is_wanted: impl Fn(RoomId) -> bool,
    ) -> Option<Way> {
        let mut flood = Flood::new(Search { crew: self, plan, from, caution }, [from]);
        flood.find(|&room| is_wanted(room)).map(|_| flood.way_to_latest())
    }
}

/// What one question may pass through.
#[derive(Clone, Copy)]
struct Search<'a> {
    crew: &'a CrewKnowledge,
    plan: &'a FloorPlan,
    from: RoomId,
    caution: Caution,
}

impl Search<'_> {
    /// The way to the nearest of a few goals, which `goals` can list.
    ///
    /// Goals that are cut off would send the search over the whole map. So once it has gone
    /// further than the crew knows, a second flood spreads from the goals, and ends the search
    /// if it dries up before it meets the first.
    fn among(
        self,
        is_goal: impl Fn(RoomId) -> bool,
        goals: impl FnOnce() -> Vec<RoomId>,
    ) -> Option<Way> {
        let mut out = Flood::new(self, [self.from]);
        if out.by_ref().take(self.crew.rooms.len() + 1).any(&is_goal) {
            return Some(out.way_to_latest());
        }
        let mut back = Flood::new(self, goals().into_iter().filter(|&goal| self.may_enter(goal)));
        let mut have_met = false;
        while !is_goal(out.next()?) {
            have_met = have_met || out.reached.contains(&back.next()?);
        }
        Some(out.way_to_latest())
    }

    fn may_enter(&self, room: RoomId) -> bool {
        self.caution == Caution::Bold || room == self.from || self.crew.room(room).enemies == 0
    }
}

/// Yields rooms breadth first. It holds only what it has reached, whatever the size of the map.
struct Flood<'a> {
    search: Search<'a>,
    steps: Vec<Step>,
    reached: FxHashSet<RoomId>,
    yielded: usize,
}

struct Step {
    room: RoomId,
    /// The step before, and the door from there.
    came_by: Option<(usize, DoorId)>,
}

impl<'a> Flood<'a> {
    fn new(search: Search<'a>, starts: impl IntoIterator<Item = RoomId>) -> Flood<'a> {
        const USUAL_ROOMS: usize = 48;
        let mut steps = Vec::with_capacity(USUAL_ROOMS);
        steps.extend(starts.into_iter().map(|room| Step { room, came_by: None }));
        let mut reached = FxHashSet::with_capacity_and_hasher(USUAL_ROOMS, Default::default());
        reached.extend(steps.iter().map(|step| step.room));
        Flood { search, steps, reached, yielded: 0 }
    }

    fn way_to_latest(&self) -> Way {
        let latest = &self.steps[self.yielded - 1];
        let back = std::iter::successors(latest.came_by, |&(step, _)| self.steps[step].came_by);
        let mut doors: Vec<DoorId> = back.map(|(_, door)| door).collect();
        doors.reverse();
        Way { room: latest.room, doors }
    }
}

impl Iterator for Flood<'_> {
    type Item = RoomId;

    fn next(&mut self) -> Option<RoomId> {
        let room = self.steps.get(self.yielded)?.room;
        for &(door, beyond) in self.search.plan.exits(room) {
            if !self.reached.contains(&beyond)
                && self.search.crew.door(door) != Some(DoorState::Locked)
                && self.search.may_enter(beyond)
            {
                self.reached.insert(beyond);
                self.steps.push(Step { room: beyond, came_by: Some((self.yielded, door)) });
            }
        }
        self.yielded += 1;
        Some(room)
    }
}
