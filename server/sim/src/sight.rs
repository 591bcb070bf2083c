//! The one rule of sight, for minds, orders and players' views alike.
//!
//! A side sees its members and what they carry. Of the rest it sees whoever is not hiding and is
//! either public, or within a member's range and line of sight.

use hearsay_knowledge::{Handle, Slot};
use hearsay_protocol::{KindId, Length, Position};

use crate::{Body, Presence, World};

/// A mind attends to at most this many actors, the nearest.
const MOST_ATTENDED: usize = 64;

/// A living actor as another's mind perceives it.
#[derive(Clone, Copy, Debug)]
pub struct Seen {
    /// Who it is.
    pub handle: Handle,
    /// What it is.
    pub kind: KindId,
    /// Where it is.
    pub position: Position,
    /// How far it is from the one who thinks.
    pub distance: Length,
    /// Whether it is on the same side.
    pub is_ally: bool,
}

impl World {
    /// Whether the side of `viewer` sees `other` now.
    pub fn sees(&self, viewer: Handle, other: Handle) -> bool {
        let (Some(viewer), Some(other)) = (self.body(viewer), self.body(other)) else {
            return false;
        };
        match other.presence {
            Presence::Away => false,
            Presence::Carried => {
                self.is_on_side_of(viewer, other)
                    && self.body_of(self.rest_of(other.handle).carrier).presence != Presence::Away
            }
            _ if viewer.is_ally_of(other) => true,
            _ => {
                !other.is_hidden
                    && (self.rules.kind(other.kind).public
                        || self.side_sees_point(viewer, other.position))
            }
        }
    }

    /// Whether any member of the side of `viewer` has a point in range and in line of sight.
    pub fn side_sees_point(&self, viewer: &Body, at: Position) -> bool {
        self.eyes(viewer).any(|eye| self.sees_point(eye, at))
    }

    /// Whether this one actor has a point in range and in line of sight.
    #[inline]
    pub fn sees_point(&self, eye: &Body, at: Position) -> bool {
        eye.position.is_within(self.rules.kind(eye.kind).info.sight, at)
            && self.terrain().is_in_line_of_sight(eye.position, at)
    }

    /// Whether `other` is an ally, or is carried by one.
    #[inline]
    pub(crate) fn is_on_side_of(&self, viewer: &Body, other: &Body) -> bool {
        let holder = if other.presence == Presence::Carried {
            self.body_of(self.rest_of(other.handle).carrier)
        } else {
            other
        };
        viewer.is_ally_of(holder)
    }

    fn eyes<'a>(&'a self, viewer: &'a Body) -> impl Iterator<Item = &'a Body> {
        self.allies(viewer)
            .iter()
            .map(|&ally| self.body_of(ally))
            .filter(|ally| ally.presence != Presence::Away)
    }

    /// Sets `slots` to every actor for which [`sees`](Self::sees) holds, each once.
    #[inline]
    pub(crate) fn gather_seen(&self, viewer: &Body, slots: &mut Vec<Slot>) {
        slots.clear();
        let mut eyes = 0;
        for eye in self.eyes(viewer) {
            self.gather_in_range(eye, slots);
            if eye.is_hidden {
                slots.push(eye.handle.slot() as Slot);
            }
            slots.extend(self.rest_of(eye.handle).carries.iter().map(|item| item.slot() as Slot));
            eyes += 1;
        }
        if eyes > 1 || !self.scene.public.is_empty() {
            slots.extend(&self.scene.public);
            slots.sort_unstable();
            slots.dedup();
        }
    }

    #[inline]
    fn gather_in_range(&self, eye: &Body, slots: &mut Vec<Slot>) {
        let (at, range, first) = (eye.position, self.rules.kind(eye.kind).info.sight, slots.len());
        self.scene.visible.gather(at, range, slots);
        let corner = |reach: i32| Position { x: at.x + reach, y: at.y + reach };
        if !self.rules.tiles.is_clear_between(corner(-range.0), corner(range.0)) {
            let (terrain, bodies) = (self.terrain(), &self.state.actors.bodies);
            slots
                .extract_if(first.., |slot| {
                    !terrain.is_in_line_of_sight(at, bodies[*slot as usize].position)
                })
                .for_each(drop);
        }
    }

    /// Sets `seen` to the living others that the side of `viewer` sees, nearest first.
    pub(crate) fn attend(&self, viewer: &Body, slots: &mut Vec<Slot>, seen: &mut Vec<Seen>) {
        self.gather_seen(viewer, slots);
        seen.clear();
        let bodies = slots.iter().map(|&slot| &self.state.actors.bodies[slot as usize]);
        seen.extend(bodies.filter(|body| body.is_standing() && body.handle != viewer.handle).map(
            |body| Seen {
                handle: body.handle,
                kind: body.kind,
                position: body.position,
                distance: viewer.position.distance(body.position),
                is_ally: viewer.is_ally_of(body),
            },
        ));
        let order = |seen: &Seen| (seen.distance.0 as u64) << 32 | u64::from(seen.handle.tag());
        if seen.len() > MOST_ATTENDED {
            seen.select_nth_unstable_by_key(MOST_ATTENDED, order);
            seen.truncate(MOST_ATTENDED);
        }
        seen.sort_unstable_by_key(order);
    }
}
