//! The map as [`Tiles`], for constant-time questions about ground, and lines across it.

use std::collections::BTreeSet;

use hearsay_protocol::{Ground, GroundId, Length, Map, Position, Terrain};

use crate::rules::MapFile;

/// Obstacles are counted in square blocks of `1 << BLOCK_SHIFT` tiles.
const BLOCK_SHIFT: u32 = 2;

/// A tile's index: its row times the map's columns, plus its column.
pub type Tile = u32;

/// Whether ground is slow enough, beside other ground, for walkers to look for a way round it.
#[inline]
pub(crate) fn is_much_slower(speed_percent: u16, other_percent: u16) -> bool {
    speed_percent <= other_percent / 2
}

/// The ground of every tile.
pub struct Tiles {
    tile: Length,
    /// Divides by `tile` in one multiplication, exactly, for any point on a map.
    reciprocal: u64,
    columns: u32,
    extent: Position,
    cells: Vec<u8>,
    grounds: Vec<Ground>,
    traits: [Traits; 256],
    /// For each block, the tiles that can turn a walker aside in it and all blocks to its north
    /// and west. Most lines cross none, and four of these sums prove it.
    obstacle_sums: Vec<u32>,
    /// The same for tiles that can stop a look, which water does not.
    screen_sums: Vec<u32>,
    block_columns: usize,
}

#[derive(Clone, Copy, Default)]
struct Traits {
    speed_percent: u16,
    growth_percent: u16,
    opaque: bool,
    doorway: bool,
}

impl Tiles {
    pub(crate) fn new(map: &Map, file: &MapFile) -> Tiles {
        let mut traits = [Traits::default(); 256];
        for ((traits, ground), (_, written)) in
            traits.iter_mut().zip(&map.grounds).zip(file.ground_list())
        {
            let growth_percent = (written.growth * 100.0).round() as u16;
            *traits = Traits {
                speed_percent: ground.speed_percent,
                growth_percent,
                opaque: ground.opaque,
                doorway: written.doorway,
            };
        }
        let mut cells = vec![0; map.columns as usize * map.rows as usize];
        for patch in &map.patches {
            let span = |first: u32, count: u32, limit: u32| {
                first.min(limit) as usize..(first + count).min(limit) as usize
            };
            for row in span(patch.row, patch.rows, map.rows) {
                cells[row * map.columns as usize..][span(patch.column, patch.columns, map.columns)]
                    .fill(patch.ground.0);
            }
        }
        let mut tiles = Tiles {
            tile: map.tile,
            reciprocal: (1 << 44) / map.tile.0 as u64 + 1,
            columns: map.columns,
            extent: map.extent(),
            cells,
            grounds: map.grounds.clone(),
            traits,
            obstacle_sums: Vec::new(),
            screen_sums: Vec::new(),
            block_columns: (map.columns >> BLOCK_SHIFT) as usize + 2,
        };
        let fastest = map.grounds.iter().map(|ground| ground.speed_percent).max().unwrap_or(0);
        tiles.obstacle_sums =
            tiles.sums(map.rows, |ground| is_much_slower(ground.speed_percent, fastest));
        tiles.screen_sums = tiles.sums(map.rows, |ground| ground.opaque || ground.doorway);
        tiles
    }

    fn sums(&self, rows: u32, counts: impl Fn(Traits) -> bool) -> Vec<u32> {
        let width = self.block_columns;
        let mut sums = vec![0; width * ((rows >> BLOCK_SHIFT) as usize + 2)];
        for (row, cells) in self.cells.chunks(self.columns as usize).enumerate() {
            for (column, &ground) in cells.iter().enumerate() {
                sums[((row >> BLOCK_SHIFT) + 1) * width + (column >> BLOCK_SHIFT) + 1] +=
                    u32::from(counts(self.traits[usize::from(ground)]));
            }
        }
        for index in (width..sums.len()).filter(|index| index % width > 0) {
            sums[index] += sums[index - 1] + sums[index - width] - sums[index - width - 1];
        }
        sums
    }

    /// The corner opposite the origin, just off the map.
    #[inline]
    pub fn extent(&self) -> Position {
        self.extent
    }

    /// The types of ground.
    pub fn grounds(&self) -> &[Ground] {
        &self.grounds
    }

    /// The tile under a point, or `None` off the map.
    #[inline]
    pub fn tile_at(&self, at: Position) -> Option<Tile> {
        let is_inside =
            (at.x as u32) < self.extent.x as u32 && (at.y as u32) < self.extent.y as u32;
        is_inside.then(|| self.axis(at.y) * self.columns + self.axis(at.x))
    }

    /// The middle of a tile.
    #[inline]
    pub fn centre(&self, tile: Tile) -> Position {
        let middle = |index: u32| index as i32 * self.tile.0 + self.tile.0 / 2;
        Position { x: middle(tile % self.columns), y: middle(tile / self.columns) }
    }

    /// The nearest point that is on the map.
    #[inline]
    pub fn clamp(&self, at: Position) -> Position {
        Position { x: at.x.clamp(0, self.extent.x - 1), y: at.y.clamp(0, self.extent.y - 1) }
    }

    /// The type of ground at a point, or `None` off the map.
    #[inline]
    pub fn ground(&self, at: Position) -> Option<GroundId> {
        self.tile_at(at).map(|tile| GroundId(self.cells[tile as usize]))
    }

    /// The nearest point to `at` that can be stood on, searching `reach` tiles each way.
    pub fn nearest_walkable(&self, at: Position, reach: i32) -> Option<Position> {
        let at = self.clamp(at);
        (0..=reach).find_map(|ring| {
            let offsets = (-ring..=ring)
                .flat_map(|along| [(along, -ring), (along, ring), (-ring, along), (ring, along)]);
            let points = offsets
                .map(|(x, y)| Position { x: at.x + x * self.tile.0, y: at.y + y * self.tile.0 });
            points
                .filter(|&point| self.speed_percent(point) > 0)
                .min_by_key(|&point| at.distance_squared(point))
        })
    }

    pub(crate) fn count(&self) -> usize {
        self.cells.len()
    }

    pub(crate) fn growth_percent(&self, at: Position) -> u16 {
        self.tile_at(at).map_or(0, |tile| self.traits(tile).growth_percent)
    }

    /// Whether `accept` holds for the middle of any tile that the rectangle touches.
    pub(crate) fn any_within(
        &self,
        from: Position,
        to: Position,
        mut accept: impl FnMut(Position) -> bool,
    ) -> bool {
        let columns = self.axis(from.x)..=self.axis(to.x - 1);
        (self.axis(from.y)..=self.axis(to.y - 1)).any(|row| {
            columns.clone().any(|column| accept(self.centre(row * self.columns + column)))
        })
    }

    /// True only if nothing in the box between two points is a wall, or much slower than the rest.
    #[inline]
    pub(crate) fn is_open_between(&self, a: Position, b: Position) -> bool {
        self.has_none_between(&self.obstacle_sums, a, b)
    }

    /// True only if nothing in the box between two points can stop a look.
    #[inline]
    pub(crate) fn is_clear_between(&self, a: Position, b: Position) -> bool {
        self.has_none_between(&self.screen_sums, a, b)
    }

    #[inline]
    fn has_none_between(&self, sums: &[u32], a: Position, b: Position) -> bool {
        let (a, b) = (self.clamp(a), self.clamp(b));
        let block = |units: i32| (self.axis(units) >> BLOCK_SHIFT) as usize;
        let (west, east) = (block(a.x.min(b.x)), block(a.x.max(b.x)) + 1);
        let (north, south) = (block(a.y.min(b.y)), block(a.y.max(b.y)) + 1);
        let sum = |row: usize, column: usize| sums[row * self.block_columns + column];
        sum(south, east) + sum(north, west) == sum(north, east) + sum(south, west)
    }

    /// Whether `passes` holds for every tile that the line between two points on the map touches,
    /// but for the tiles of its ends. Through an exact corner it touches both neighbours.
    #[inline]
    pub(crate) fn all_on_line(
        &self,
        from: Position,
        to: Position,
        mut passes: impl FnMut(Tile) -> bool,
    ) -> bool {
        let (Some(mut tile), Some(last)) = (self.tile_at(from), self.tile_at(to)) else {
            return false;
        };
        let side = i64::from(self.tile.0);
        // In half units from the middle of a unit, so that no end lies exactly on a tile's edge.
        let axis = |start: i32, end: i32, stride: u32| {
            let into_tile = 2 * (i64::from(start) - i64::from(self.axis(start)) * side) + 1;
            let span = i64::from(end.abs_diff(start));
            if end >= start {
                (2 * side - into_tile, span, stride)
            } else {
                (into_tile, span, stride.wrapping_neg())
            }
        };
        let (mut edge_x, span_x, step_x) = axis(from.x, to.x, 1);
        let (mut edge_y, span_y, step_y) = axis(from.y, to.y, self.columns);
        while tile != last {
            let lead = edge_x * span_y - edge_y * span_x;
            if lead == 0
                && !(passes(tile.wrapping_add(step_x)) && passes(tile.wrapping_add(step_y)))
            {
                return false;
            }
            if lead <= 0 {
                (tile, edge_x) = (tile.wrapping_add(step_x), edge_x + 2 * side);
            }
            if lead >= 0 {
                (tile, edge_y) = (tile.wrapping_add(step_y), edge_y + 2 * side);
            }
            if tile != last && !passes(tile) {
                return false;
            }
        }
        true
    }

    #[inline]
    pub(crate) fn tile_speed_percent(&self, tile: Tile) -> u16 {
        self.traits(tile).speed_percent
    }

    #[inline]
    fn traits(&self, tile: Tile) -> Traits {
        self.traits[usize::from(self.cells[tile as usize])]
    }

    #[inline]
    fn axis(&self, units: i32) -> u32 {
        ((units as u64 * self.reciprocal) >> 44) as u32
    }
}

impl Terrain for Tiles {
    #[inline]
    fn tile(&self) -> Length {
        self.tile
    }

    #[inline]
    fn speed_percent(&self, at: Position) -> u16 {
        self.tile_at(at).map_or(0, |tile| self.traits(tile).speed_percent)
    }
}

/// The map as it truly is now, with its barred doorways. Those are no part of the public map.
#[derive(Clone, Copy)]
pub(crate) struct TrueTerrain<'a> {
    pub tiles: &'a Tiles,
    pub barred: &'a BTreeSet<Tile>,
}

impl TrueTerrain<'_> {
    /// Whether nothing between two points blocks sight. It is the same both ways.
    #[inline]
    pub fn is_in_line_of_sight(&self, from: Position, to: Position) -> bool {
        self.tiles.is_clear_between(from, to)
            || self.tiles.all_on_line(from, to, |tile| {
                !self.tiles.traits(tile).opaque && !self.is_barred(tile)
            })
    }

    #[inline]
    fn is_barred(&self, tile: Tile) -> bool {
        self.tiles.traits(tile).doorway && self.barred.contains(&tile)
    }
}

impl Terrain for TrueTerrain<'_> {
    #[inline]
    fn tile(&self) -> Length {
        self.tiles.tile
    }

    #[inline]
    fn speed_percent(&self, at: Position) -> u16 {
        self.tiles
            .tile_at(at)
            .filter(|&tile| !self.is_barred(tile))
            .map_or(0, |tile| self.tiles.tile_speed_percent(tile))
    }
}
