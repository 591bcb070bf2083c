//! Plain questions that a game's rules ask of the world, by name, in seconds and in metres.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Length, Tick};

use crate::{Seen, World};

impl World {
    /// Whether an actor exists and is of the kind with this name.
    pub fn is_a(&self, actor: Handle, kind: &str) -> bool {
        self.body(actor).is_some_and(|body| self.rules.kind(body.kind).info.name == kind)
    }

    /// Every living actor on the map of the kind with this name, in handle order.
    pub fn all_of(&self, kind: &str) -> Vec<Handle> {
        let kind = self.rules.setting.catalogue.kind(kind);
        let bodies = self.bodies().filter(|body| Some(body.kind) == kind && body.is_standing());
        let mut actors: Vec<_> = bodies.map(|body| body.handle).collect();
        actors.sort_unstable();
        actors
    }

    /// The living others that an actor's side sees, nearest first, up to 64 of them.
    pub fn seen_by(&self, viewer: Handle) -> Vec<Seen> {
        let mut seen = Vec::new();
        if let Some(body) = self.body(viewer) {
            self.attend(body, &mut Vec::new(), &mut seen);
        }
        seen
    }

    /// Whether both actors exist and are at most this far apart, walls or no walls.
    pub fn is_within(&self, actor: Handle, metres: f64, other: Handle) -> bool {
        let pair = self.body(actor).zip(self.body(other));
        pair.is_some_and(|(a, b)| a.position.is_within(Length::from_metres(metres), b.position))
    }

    /// True in one tick of each period.
    pub fn every(&self, seconds: f64) -> bool {
        self.tick().0.is_multiple_of(self.rules.ticks(seconds).max(1).into())
    }

    /// The game time since a tick.
    pub fn seconds_since(&self, tick: Tick) -> f64 {
        self.rules.seconds(self.tick().since(tick))
    }
}
