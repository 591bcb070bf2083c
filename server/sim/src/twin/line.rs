//! The reference's own line of sight: exact fractions, one column of tiles at a time.

use hearsay_protocol::Position;

use crate::World;

/// Whether no tile that the line touches, even at a corner, blocks sight. Its ends' tiles never do.
pub(super) fn is_clear(world: &World, from: Position, to: Position) -> bool {
    // A position stands for the middle of its unit square, so in half units it is odd.
    let halves = |at: Position| (2 * i64::from(at.x) + 1, 2 * i64::from(at.y) + 1);
    let ((x0, y0), (x1, y1)) = (halves(from.min(to)), halves(from.max(to)));
    let side = 2 * i64::from(world.rules().setting.map.tile.0);
    let ends = [(x0 / side, y0 / side), (x1 / side, y1 / side)];
    (x0 / side..=x1 / side).all(|column| {
        // The line's heights at the column's two edges, over a common denominator.
        let (heights, run) = if x0 == x1 {
            ([y0, y1], 1)
        } else {
            let height = |x: i64| y0 * (x1 - x0) + (y1 - y0) * (x.clamp(x0, x1) - x0);
            ([height(column * side), height((column + 1) * side)], x1 - x0)
        };
        let (least, most) = (heights[0].min(heights[1]), heights[0].max(heights[1]));
        ((least - 1) / (run * side)..=most / (run * side)).all(|row| {
            let middle = |index: i64| ((index * side + side / 2) / 2) as i32;
            ends.contains(&(column, row))
                || !blocks_sight(world, Position { x: middle(column), y: middle(row) })
        })
    })
}

fn blocks_sight(world: &World, at: Position) -> bool {
    let tiles = &world.rules().tiles;
    let Some((tile, ground)) = tiles.tile_at(at).zip(tiles.ground(at)) else { return true };
    let ground = &tiles.grounds()[usize::from(ground.0)];
    // Barring a tile counts only on a doorway, and there it stops walkers too.
    ground.opaque
        || world.state.barred.contains(&tile) && ground.speed_percent > 0 && !world.is_walkable(at)
}
