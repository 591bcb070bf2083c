//! A [`Twin`] that is about to be changed, and ways to pick what its player cannot see.

use hearsay_protocol::{Length, Position};

use super::{AuditPlan, reference};
use crate::{Body, PlayerId, World, chance::Dice};

/// A change alters up to this many things.
pub(super) const MOST_ALTERED: u32 = 8;

/// Seconds that a hidden effect or choice lasts at most, so that some end within a pair.
const LONGEST_SECONDS: u32 = 6;

/// The world to change, and the player who must not notice.
pub(super) struct Twin<'a> {
    pub world: &'a mut World,
    pub player: PlayerId,
    pub own: Body,
    pub dice: &'a mut Dice,
    pub plan: &'a AuditPlan,
}

impl Twin<'_> {
    pub fn pick<T: Copy>(&mut self, items: &[T]) -> Option<T> {
        items.get(self.dice.below(items.len() as u32) as usize).copied()
    }

    /// A few of the bodies: as often the nearest, where a leak is likeliest, as any at all.
    pub fn few(&mut self, mut bodies: Vec<Body>) -> Vec<Body> {
        if self.dice.below(2) == 0 {
            bodies.sort_by_key(|body| self.own.position.distance_squared(body.position));
        } else {
            bodies.sort_by_cached_key(|_| self.dice.bits());
        }
        bodies.truncate(1 + self.dice.below(MOST_ALTERED) as usize);
        bodies
    }

    /// The living of other sides.
    pub fn others(&self) -> Vec<Body> {
        let others =
            self.world.bodies().filter(|body| body.is_standing() && !self.own.is_ally_of(body));
        others.copied().collect()
    }

    /// Those of them who are out of sight.
    pub fn unseen(&self) -> Vec<Body> {
        let seen = reference::seen_by(self.world, &self.own);
        let mut others = self.others();
        others.retain(|other| seen.iter().all(|body| body.handle != other.handle));
        others
    }

    /// A point that can be stood on, near the player or anywhere, if a few draws find one.
    pub fn place(&mut self, fits: impl Fn(&World, Position) -> bool) -> Option<Position> {
        let rules = self.world.rules();
        let (extent, near) =
            (rules.tiles.extent(), Length(2 * rules.kind(self.own.kind).info.sight.0));
        let mut draws = (0..32).map(|_| match self.dice.below(2) {
            0 => self.dice.near(self.own.position, near),
            _ => self.dice.point(Position::default(), extent),
        });
        draws.find(|&at| self.world.is_walkable(at) && fits(self.world, at))
    }

    pub fn unseen_place(&mut self) -> Option<Position> {
        let eyes: Vec<Body> = reference::eyes(self.world, &self.own).into_iter().copied().collect();
        self.place(|world, at| !reference::is_in_view(world, &eyes.iter().collect::<Vec<_>>(), at))
    }

    pub fn ticks(&mut self) -> u32 {
        1 + self.dice.below(LONGEST_SECONDS * self.world.rules().tick_rate)
    }

    /// Alters a few of the bodies, and lists what `alter` says of each.
    pub fn alter(
        &mut self,
        bodies: Vec<Body>,
        mut alter: impl FnMut(&mut Self, Body) -> Option<String>,
    ) -> Option<String> {
        let said = self.few(bodies).into_iter().filter_map(|body| {
            let (name, [x, y]) =
                (self.world.name_of(body.handle).to_owned(), body.position.metres());
            Some(format!("{name} at ({x:.0}, {y:.0}) {}", alter(self, body)?))
        });
        list(said)
    }
}

/// What was changed, unless nothing was.
pub(super) fn list(said: impl Iterator<Item = String>) -> Option<String> {
    Some(said.collect::<Vec<_>>().join("; ")).filter(|said| !said.is_empty())
}
