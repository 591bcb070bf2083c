//! The one rule of movement. The server moves actors by it, and clients repeat it exactly.

use serde::{Deserialize, Serialize};

use crate::{Heading, Length, Position};

/// The step that an actor took in the latest tick, and keeps taking until told otherwise.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Motion {
    /// Where it faces.
    pub heading: Heading,
    /// Units of 1/1024 m a tick.
    pub speed: u16,
}

impl Motion {
    /// Where `ticks` steps from `from` end.
    #[inline]
    pub fn advance(self, from: Position, ticks: u64) -> Position {
        let (dx, dy) = self.heading.offset(Length(self.speed.into()));
        Position {
            x: from.x.wrapping_add(dx.wrapping_mul(ticks as i32)),
            y: from.y.wrapping_add(dy.wrapping_mul(ticks as i32)),
        }
    }
}

/// Ground that can be walked on, or not.
pub trait Terrain {
    /// The side of a tile.
    fn tile(&self) -> Length;

    /// Walking speed at a point as a percentage of the walker's pace. Walls and everything off
    /// the map are 0.
    fn speed_percent(&self, at: Position) -> u16;
}

/// The step taken by a walker at `from` who wants to go along `heading` at `pace` units a tick.
///
/// The ground underfoot scales the pace. A walker who meets a wall at a slant slides along it,
/// and one who meets it head-on stands.
#[inline]
pub fn walk(terrain: &impl Terrain, from: Position, heading: Heading, pace: u16) -> Motion {
    // No step is longer than a tile, so none can cross a wall without touching it.
    let longest = (terrain.tile().0 as u32).min(u16::MAX.into());
    let speed =
        (u32::from(pace) * u32::from(terrain.speed_percent(from)) / 100).min(longest) as u16;
    let straight = Motion { heading, speed };
    if is_clear(terrain, from, straight) { straight } else { slide(terrain, from, straight) }
}

#[cold]
fn slide(terrain: &impl Terrain, from: Position, blocked: Motion) -> Motion {
    let (dx, dy) = blocked.heading.offset(Length(blocked.speed.into()));
    let along = |part: i32, forward: u8| Motion {
        heading: Heading(if part > 0 { forward } else { forward + 128 }),
        speed: part.unsigned_abs() as u16,
    };
    [along(dx, 0), along(dy, 64)]
        .into_iter()
        .filter(|motion| motion.speed > 0 && is_clear(terrain, from, *motion))
        .max_by_key(|motion| motion.speed)
        .unwrap_or(Motion { speed: 0, ..blocked })
}

/// Both corners of the step's box must be free too, or walkers would squeeze between two walls
/// that touch at a corner.
#[inline]
fn is_clear(terrain: &impl Terrain, from: Position, motion: Motion) -> bool {
    let to = motion.advance(from, 1);
    [to, Position { x: from.x, y: to.y }, Position { x: to.x, y: from.y }]
        .into_iter()
        .all(|point| terrain.speed_percent(point) > 0)
}
