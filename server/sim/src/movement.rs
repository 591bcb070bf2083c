//! How actors move: each follows its [`Steering`] by the shared rule [`walk`].

use hearsay_knowledge::Handle;
use hearsay_protocol::{Heading, Length, Motion, Position, walk};
use serde::{Deserialize, Serialize};

use crate::{
    Actor, Body, Presence, World,
    rules::{IDLE, WALK},
    terrain::TrueTerrain,
};

/// Where an actor wants to go.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
pub(crate) enum Steering {
    #[default]
    Still,
    /// Straight ahead, sliding along walls.
    Along(Heading),
    /// Straight ahead, turning back at walls.
    Roam(Heading),
    /// To a point, and then along the rest of its route. It stops `within` of the last point.
    To { point: Position, within: Length, has_more: bool },
}

impl World {
    /// Sets an actor walking straight ahead.
    pub fn walk_along(&mut self, actor: Handle, heading: Heading) {
        self.steer(actor, Steering::Along(heading));
    }

    /// Makes an actor stand still.
    pub fn halt(&mut self, actor: Handle) {
        self.steer(actor, Steering::Still);
    }

    /// Whether an actor is on its way anywhere.
    pub fn is_travelling(&self, actor: Handle) -> bool {
        self.body(actor).is_some_and(|body| body.steering != Steering::Still)
    }

    /// Puts an actor at a point at once. Returns false if nobody can stand there.
    pub fn teleport(&mut self, actor: Handle, to: Position) -> bool {
        let is_possible = self.is_walkable(to)
            && self.body(actor).is_some_and(|body| body.presence != Presence::Carried);
        if is_possible {
            self.edit_place(actor).position = to;
            self.halt(actor);
            self.rest_mut(actor).route = None;
            self.bring_load(actor);
        }
        is_possible
    }

    pub(crate) fn steer(&mut self, actor: Handle, steering: Steering) {
        if self.body(actor).is_some() {
            let old = std::mem::replace(&mut self.body_mut(actor).steering, steering);
            // One who stands still may hold a route that ended short of its goal.
            if old != steering && matches!(old, Steering::To { .. } | Steering::Still) {
                self.rest_mut(actor).route = None;
            }
        }
    }

    /// Nobody blocks anybody, so the order of movers does not matter.
    pub(crate) fn move_all(&mut self) {
        let terrain = TrueTerrain { tiles: &self.rules.tiles, barred: &self.state.barred };
        let actors = &mut self.state.actors;
        let mut carried = Vec::new();
        for (slot, (body, actor)) in actors.bodies.iter_mut().zip(&mut actors.rest).enumerate() {
            if body.presence == Presence::Carried {
                carried.push(body.handle);
            } else if body.steering != Steering::Still
                || body.motion.speed > 0
                || body.action == WALK
            {
                let before = (body.motion, body.action);
                take_step(body, actor, &terrain);
                if (body.motion, body.action) != before {
                    self.scene.touch(slot);
                }
            }
        }
        self.scene.is_stale = true;
        carried.into_iter().for_each(|item| self.follow_carrier(item));
    }

    pub(crate) fn bring_load(&mut self, carrier: Handle) {
        for item in self.rest_of(carrier).carries.clone() {
            self.follow_carrier(item);
            self.edit_look(item);
        }
    }

    fn follow_carrier(&mut self, item: Handle) {
        let Body { position, motion, .. } = *self.body_of(self.rest_of(item).carrier);
        let body = self.body_mut(item);
        body.position = position;
        if std::mem::replace(&mut body.motion, motion) != motion {
            self.edit_look(item);
        }
    }
}

#[inline]
fn take_step(body: &mut Body, actor: &mut Actor, terrain: &TrueTerrain) {
    let pace = (u32::from(body.pace) * u32::from(body.effort_percent)).div_ceil(100) as u16;
    body.motion = match next_heading(body, actor, pace) {
        Some(heading) if pace > 0 => {
            let motion = walk(terrain, body.position, heading, pace);
            let is_blocked = motion.heading != heading || motion.speed == 0;
            if is_blocked && matches!(body.steering, Steering::Roam(_)) {
                body.steering = Steering::Roam(heading.turned(128));
                walk(terrain, body.position, heading.turned(128), pace)
            } else {
                motion
            }
        }
        _ => Motion { speed: 0, ..body.motion },
    };
    body.position = body.motion.advance(body.position, 1);
    if body.is_steered {
        body.action = if body.motion.speed > 0 { WALK } else { IDLE };
    }
}

#[inline]
fn next_heading(body: &mut Body, actor: &mut Actor, pace: u16) -> Option<Heading> {
    loop {
        match body.steering {
            _ if body.presence != Presence::Active => return None,
            Steering::Still => return None,
            Steering::Along(heading) | Steering::Roam(heading) => return Some(heading),
            Steering::To { point, within, has_more } => {
                let step = Length(pace.max(body.motion.speed).into());
                if !body.position.is_within(if has_more { step } else { within.max(step) }, point) {
                    return Some(aim(body, point));
                }
                let next = actor
                    .route
                    .as_mut()
                    .filter(|_| has_more)
                    .and_then(|route| route.next_leg(within));
                body.steering = next.unwrap_or_default();
            }
        }
    }
}

/// Keeps the heading while it is within a step or so of true. Each turn costs every witness bytes.
#[inline]
fn aim(body: &Body, point: Position) -> Heading {
    let (east, south) = body.motion.heading.offset(Length::METRE);
    let (dx, dy) = (i64::from(point.x - body.position.x), i64::from(point.y - body.position.y));
    let ahead = dx * i64::from(east) + dy * i64::from(south);
    let aside = dx * i64::from(south) - dy * i64::from(east);
    if aside.abs() * 40 < ahead { body.motion.heading } else { body.position.heading_to(point) }
}
