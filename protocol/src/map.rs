//! The public [`Map`]: a grid of tiles, described as rectangles painted one over another.

use serde::{Deserialize, Serialize};

use crate::{Length, Position, Properties, Terrain, rooms::Layout};

/// Everything about a world's ground that every player may know.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Map {
    /// The side of a tile.
    pub tile: Length,
    /// Width in tiles.
    pub columns: u32,
    /// Height in tiles.
    pub rows: u32,
    /// The types of ground. The first lies wherever no patch does.
    pub grounds: Vec<Ground>,
    /// Rectangles of ground. A later one covers an earlier one.
    pub patches: Vec<Patch>,
    /// Named places, such as halls and waystones.
    pub landmarks: Vec<Landmark>,
    /// Rooms and the doors between them.
    pub layout: Layout,
}

/// An index into [`Map::grounds`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct GroundId(pub u8);

/// A type of ground.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Ground {
    /// Its name in the world file.
    pub name: String,
    /// Walking speed as a percentage of the walker's pace. Nobody can enter ground with 0.
    pub speed_percent: u16,
    /// Whether it blocks sight.
    pub opaque: bool,
    /// Whatever the game adds, such as a colour.
    pub properties: Properties,
}

/// A rectangle of tiles with one type of ground.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Patch {
    /// What covers it.
    pub ground: GroundId,
    /// Its westmost column.
    pub column: u32,
    /// Its northmost row.
    pub row: u32,
    /// Width in tiles.
    pub columns: u32,
    /// Height in tiles.
    pub rows: u32,
}

/// A named place that everybody knows.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Landmark {
    /// Its name, such as "the old bridge".
    pub name: String,
    /// What it is, such as `hall` or `waystone`.
    pub kind: String,
    /// Its centre.
    pub at: Position,
    /// How near counts as being there.
    pub radius: Length,
}

impl Map {
    /// The corner opposite the origin, just off the map.
    pub fn extent(&self) -> Position {
        let span = |tiles: u32| self.tile.0.saturating_mul(tiles as i32);
        Position { x: span(self.columns), y: span(self.rows) }
    }

    /// The ground at a point, or `None` off the map.
    pub fn ground_at(&self, at: Position) -> Option<&Ground> {
        let column = u32::try_from(at.x).ok()?.checked_div(self.tile.0 as u32)?;
        let row = u32::try_from(at.y).ok()?.checked_div(self.tile.0 as u32)?;
        if column >= self.columns || row >= self.rows {
            return None;
        }
        let top = self.patches.iter().rev().find(|patch| {
            column.wrapping_sub(patch.column) < patch.columns
                && row.wrapping_sub(patch.row) < patch.rows
        });
        self.grounds.get(top.map_or(0, |patch| patch.ground.0.into()))
    }
}

impl Terrain for Map {
    fn tile(&self) -> Length {
        self.tile
    }

    fn speed_percent(&self, at: Position) -> u16 {
        self.ground_at(at).map_or(0, |ground| ground.speed_percent)
    }
}
