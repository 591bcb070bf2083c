//! The [`RouteFinder`]: A* over tiles, which gives up some length of route to bound its work.

use std::{cmp::Reverse, collections::BinaryHeap};

use hearsay_protocol::{Position, Terrain};

use super::Ground;
use crate::terrain::{Tile, Tiles};

/// The most tiles that one search opens. The limit is per search: one shared by all would let
/// hidden walkers slow seen ones. A search that runs out leads to the nearest tile that it reached.
const MOST_OPENED: usize = 20_000;

/// From this many opened tiles on, each doubling of them doubles the weight of the distance left.
/// A goal deep in costly ground would otherwise have every cheaper tile around it opened first.
const PATIENCE: usize = 1024;

/// From this many on, a tile is opened only if it is the nearest yet or lies beside an obstacle.
/// That still finds any goal that can be reached, and a long wall costs its length, not its square.
const FOLLOW_WALLS: usize = 4096;

/// The cost of a straight step over one tile of ordinary ground.
const STEP_COST: u32 = 10;

/// The fields of a tile's record. It is an array, since zeroed arrays cost nothing until touched.
const SEARCH: usize = 0;
const COST: usize = 1;
const BEFORE: usize = 2;
const TOLL: usize = 3;

/// The cost of a tile that has been opened. No other way to it is taken afterwards.
const OPENED: u32 = 0;
/// The cost of a tile that no way leads to yet, and the toll of one that cannot be passed.
const ENDLESS: u32 = u32::MAX;

/// The working memory of searches. The `pathfinding` crate keeps its nodes in a hash map, which
/// costs several times as much as an array on a grid.
#[derive(Default)]
pub(crate) struct RouteFinder {
    records: Vec<[u32; 4]>,
    search: u32,
    /// Tiles opened since this was last zeroed.
    pub opened: u64,
    open: BinaryHeap<Reverse<(u32, Tile)>>,
}

impl RouteFinder {
    /// The tiles' middles on the way, and last the goal or the nearest to it that was reached.
    pub(super) fn search(
        &mut self,
        ground: &Ground,
        from: Position,
        goal: Position,
    ) -> Vec<Position> {
        let tiles = ground.tiles;
        let (Some(start), Some(last)) = (tiles.tile_at(from), tiles.tile_at(goal)) else {
            return Vec::new();
        };
        if self.records.len() != tiles.count() || self.search == u32::MAX {
            (self.records, self.search) = (vec![[0; 4]; tiles.count()], 0);
        }
        self.search += 1;
        let nearest = self.explore(ground, start, last);
        let back = std::iter::successors(Some(nearest), |&tile| {
            Some(self.records[tile as usize][BEFORE]).filter(|&before| before != start)
        });
        let mut path: Vec<_> =
            back.map(|tile| if tile == last { goal } else { tiles.centre(tile) }).collect();
        path.reverse();
        path
    }

    /// Opens tiles until `last` is reached or the limit is, and returns the nearest to `last`.
    fn explore(&mut self, ground: &Ground, start: Tile, last: Tile) -> Tile {
        let mut guide = Guide { tiles: ground.tiles, target: ground.tiles.centre(last), weight: 1 };
        let toll = ground.toll(start).unwrap_or(ENDLESS);
        self.records[start as usize] = [self.search, OPENED + 1, start, toll];
        self.open.clear();
        self.open.push(Reverse((0, start)));
        let (mut nearest, mut opened) = ((ENDLESS, start), 0);
        while let Some(Reverse((_, tile))) = self.open.pop() {
            let cost = std::mem::replace(&mut self.records[tile as usize][COST], OPENED);
            if cost == OPENED {
                continue;
            }
            let centre = ground.tiles.centre(tile);
            let left = guide.left(centre);
            if opened >= FOLLOW_WALLS && left >= nearest.0 && !ground.is_beside_obstacle(centre) {
                continue;
            }
            nearest = nearest.min((left, tile));
            opened += 1;
            if tile == last || opened == MOST_OPENED {
                break;
            }
            if opened >= PATIENCE && opened.is_power_of_two() {
                guide.weight *= 2;
                self.rank_anew(&guide);
            }
            self.reach_neighbours(ground, tile, cost, &guide);
        }
        self.opened += opened as u64;
        nearest.1
    }

    fn rank_anew(&mut self, guide: &Guide) {
        let mut open = std::mem::take(&mut self.open).into_vec();
        for Reverse((rank, tile)) in &mut open {
            *rank = guide.rank(self.records[*tile as usize][COST], guide.tiles.centre(*tile));
        }
        self.open = open.into();
    }

    #[inline]
    fn reach_neighbours(&mut self, ground: &Ground, tile: Tile, cost: u32, guide: &Guide) {
        let (tiles, centre) = (ground.tiles, ground.tiles.centre(tile));
        let mut reach = |dx: i32, dy: i32| {
            let side = tiles.tile().0;
            let at = Position { x: centre.x + dx * side, y: centre.y + dy * side };
            let next = tiles.tile_at(at)?;
            let record = &mut self.records[next as usize];
            if record[SEARCH] != self.search {
                *record = [self.search, ENDLESS, tile, ground.toll(next).unwrap_or(ENDLESS)];
            }
            let toll = Some(record[TOLL]).filter(|&toll| toll != ENDLESS)?;
            let length = if dx != 0 && dy != 0 { 141 } else { 100 };
            let step = length * STEP_COST / u32::from(tiles.tile_speed_percent(next));
            let cost = cost.saturating_add(step.max(1)).saturating_add(toll);
            if cost < record[COST] {
                (record[COST], record[BEFORE]) = (cost, tile);
                self.open.push(Reverse((guide.rank(cost, at), next)));
            }
            Some(())
        };
        let [across, down] = [[(-1, 0), (1, 0)], [(0, -1), (0, 1)]]
            .map(|steps| steps.map(|(dx, dy)| reach(dx, dy).map(|()| dx + dy)));
        // A diagonal step needs both tiles beside it to be free.
        for dx in across.into_iter().flatten() {
            down.into_iter().flatten().for_each(|dy| _ = reach(dx, dy));
        }
    }
}

/// What draws a search towards its goal.
struct Guide<'a> {
    tiles: &'a Tiles,
    target: Position,
    weight: u32,
}

impl Guide<'_> {
    /// A fifth more than the cost over ordinary ground. Routes come out a little too long, and the
    /// search opens far fewer tiles.
    #[inline]
    fn left(&self, at: Position) -> u32 {
        let (dx, dy) = (at.x.abs_diff(self.target.x), at.y.abs_diff(self.target.y));
        (12 * dx.max(dy) + 5 * dx.min(dy)) / self.tiles.tile().0 as u32
    }

    #[inline]
    fn rank(&self, cost: u32, at: Position) -> u32 {
        cost.saturating_add(self.left(at).saturating_mul(self.weight))
    }
}
