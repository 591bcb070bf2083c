//! Noticing what is missing: one member's [`Check`] of a room, which ends stale trackers.

use hearsay_protocol::{
    Position, Tick,
    rooms::{RoomId, Tracker},
};
use serde::{Deserialize, Serialize};

use super::{CrewKnowledge, FloorPlan, Habits, Member};
use crate::Handle;

/// A member looking around a room for things that are not where they were.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub(super) struct Check {
    room: RoomId,
    checker: Handle,
    until: Tick,
    missing: Vec<Handle>,
}

impl CrewKnowledge {
    /// Starts and ends checks of rooms. Call it after [`perceive`](Self::perceive).
    /// `sees_spot` says whether a member would see a thing that lay at a point.
    ///
    /// In a room that is due a check, the first member who sees a tracked thing's spot empty
    /// looks around. What has not turned up by the end is forgotten. If the checker leaves the
    /// room first, nothing is. Returns what was forgotten, each with its checker.
    pub fn check_rooms(
        &mut self,
        plan: &FloorPlan,
        habits: &Habits,
        now: Tick,
        members: &[Member],
        sees_spot: impl Fn(&Member, Position) -> bool,
    ) -> Vec<(Handle, Tracker)> {
        self.checks.retain(|check| {
            let checker = members.iter().find(|member| member.actor == check.checker);
            checker.is_some_and(|checker| plan.room_at(checker.at) == check.room)
        });
        let mut given_up = Vec::new();
        while let Some(ended) = self.checks.iter().position(|check| check.until <= now) {
            let Check { checker, missing, .. } = self.checks.remove(ended);
            for thing in missing {
                given_up.extend(self.tracker(thing).map(|tracker| (checker, tracker)));
                self.forget(thing);
            }
        }
        for member in members {
            let room = plan.room_at(member.at);
            if !self.is_due_a_check(room, habits, now) {
                continue;
            }
            let missing: Vec<Handle> = (self.trackers_in(room))
                .filter(|(_, tracker)| tracker.last_seen.is_some() && sees_spot(member, tracker.at))
                .map(|(thing, _)| thing)
                .collect();
            if !missing.is_empty() {
                let until = now.after(habits.look_around_ticks);
                self.checks.push(Check { room, checker: member.actor, until, missing });
                self.edit_room(room, |room| room.checked = Some(now));
            }
        }
        given_up
    }

    /// The member who is looking around a room.
    pub fn checker(&self, room: RoomId) -> Option<Handle> {
        self.checks.iter().find(|check| check.room == room).map(|check| check.checker)
    }

    /// The things that a member is looking around for.
    pub fn sought_by(&self, member: Handle) -> &[Handle] {
        let check = self.checks.iter().find(|check| check.checker == member);
        check.map_or(&[], |check| &check.missing)
    }

    /// Whether a member who found something missing from a room would look around for it.
    pub fn is_due_a_check(&self, room: RoomId, habits: &Habits, now: Tick) -> bool {
        let checked = self.rooms.get(room).and_then(|room| room.checked);
        checked.is_none_or(|checked| checked.after(habits.check_every_ticks) <= now)
            && self.checker(room).is_none()
    }

    /// Calls off the search for a thing that has turned up or been forgotten.
    pub(super) fn stop_missing(&mut self, thing: Handle) {
        self.checks.retain_mut(|check| {
            check.missing.retain(|&missing| missing != thing);
            !check.missing.is_empty()
        });
    }
}
