//! Routes over the public map. They never use what the walker's side does not know.

mod search;

use hearsay_knowledge::Handle;
use hearsay_protocol::{Length, Position, Terrain, Tick};
pub(crate) use search::RouteFinder;
use serde::{Deserialize, Serialize};

use crate::{
    World,
    movement::Steering,
    terrain::{Tile, Tiles, is_much_slower},
};

/// How many tiles away a goal inside a wall is moved at most.
const GOAL_REACH: i32 = 8;

/// Seconds for which a route is kept when the same goal is asked for again.
const KEEP_SECONDS: u32 = 5;

/// What an actor has yet to walk.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(crate) struct Route {
    pub goal: Position,
    planned: Tick,
    /// The last point first.
    points: Vec<Position>,
}

impl Route {
    pub fn next_leg(&mut self, within: Length) -> Option<Steering> {
        let point = self.points.pop()?;
        Some(Steering::To { point, within, has_more: !self.points.is_empty() })
    }
}

impl World {
    /// Sends an actor to `within` of a point, around the map's walls and slowest ground.
    pub fn go_to(&mut self, actor: Handle, goal: Position, within: Length) {
        if !self.keeps_route(actor, goal) {
            let points = self
                .body(actor)
                .map(|body| body.position)
                .map(|from| self.find_route(from, goal, None));
            self.follow(actor, goal, points.unwrap_or_default(), within);
        }
    }

    /// Whether an actor already has a route to this goal that is worth keeping: one that it is
    /// still making way on, or that was planned moments ago.
    pub fn keeps_route(&self, actor: Handle, goal: Position) -> bool {
        let Some(route) = self.actor(actor).and_then(|actor| actor.route.as_ref()) else {
            return false;
        };
        let body = self.body_of(actor);
        let is_fresh = self.tick() < route.planned.after(KEEP_SECONDS * self.rules.tick_rate);
        let is_on_it =
            matches!(body.steering, Steering::To { has_more: true, .. }) && body.motion.speed > 0;
        let slack = Length(self.rules.tiles.tile().0.max(body.position.distance(goal).0 / 8));
        route.goal.is_within(slack, goal)
            && (is_on_it || is_fresh && route.ends_short(body.position, slack))
    }

    /// Sends an actor along points from [`find_route`](Self::find_route) towards `goal`.
    pub fn follow(
        &mut self,
        actor: Handle,
        goal: Position,
        mut points: Vec<Position>,
        within: Length,
    ) {
        if self.body(actor).is_none() {
            return;
        }
        let is_direct = points == [goal];
        points.reverse();
        let mut route = Route { goal, planned: self.tick(), points };
        self.body_mut(actor).steering = route.next_leg(within).unwrap_or_default();
        self.rest_mut(actor).route = (!is_direct).then(|| Box::new(route));
    }

    /// Whether the public map has no wall on the line to a point.
    pub fn is_straight_walk(&self, from: Position, to: Position) -> bool {
        let tiles = &self.rules.tiles;
        tiles.speed_percent(to) > 0
            && (tiles.is_open_between(from, to)
                || tiles.all_on_line(from, to, |tile| tiles.tile_speed_percent(tile) > 0))
    }

    /// The corners of a way from one point to another, the last being the goal or the nearest
    /// to it that was found.
    ///
    /// `toll` is what the walker believes of a tile's middle: `None` if it cannot be passed, or
    /// else an extra cost in tenths of a tile's walk.
    pub fn find_route(
        &mut self,
        from: Position,
        goal: Position,
        toll: Option<&dyn Fn(Position) -> Option<u32>>,
    ) -> Vec<Position> {
        let tiles = &self.rules.tiles;
        if toll.is_none() && tiles.speed_percent(goal) > 0 && tiles.is_open_between(from, goal) {
            return vec![goal];
        }
        let ground = Ground { tiles, toll };
        let goal = tiles.nearest_walkable(goal, GOAL_REACH).unwrap_or(tiles.clamp(goal));
        if tiles.speed_percent(goal) > 0 && ground.is_free_line(from, goal) {
            return vec![goal];
        }
        ground.straighten(from, &self.routes.search(&ground, from, goal))
    }
}

impl Route {
    /// Whether it has been walked and did not reach its goal, so that searching again at once
    /// would only fail again.
    fn ends_short(&self, at: Position, slack: Length) -> bool {
        self.points.is_empty() && !at.is_within(slack, self.goal)
    }
}

/// The map as one walker believes it to be.
struct Ground<'a> {
    tiles: &'a Tiles,
    toll: Option<&'a dyn Fn(Position) -> Option<u32>>,
}

impl Ground<'_> {
    #[inline]
    fn toll(&self, tile: Tile) -> Option<u32> {
        if self.tiles.tile_speed_percent(tile) == 0 {
            return None;
        }
        self.toll.map_or(Some(0), |toll| toll(self.tiles.centre(tile)))
    }

    /// Whether a line crosses nothing that is worth a search for a way round.
    fn is_free_line(&self, from: Position, to: Position) -> bool {
        let best_percent = self.tiles.speed_percent(from).max(self.tiles.speed_percent(to));
        self.tiles.all_on_line(from, to, |tile| {
            !is_much_slower(self.tiles.tile_speed_percent(tile), best_percent)
                && self.toll(tile) == Some(0)
        })
    }

    /// Whether any of the eight tiles around a tile's middle cannot be passed.
    fn is_beside_obstacle(&self, centre: Position) -> bool {
        let offsets = [-1, 0, 1].map(|tiles| tiles * self.tiles.tile().0);
        let around = offsets
            .into_iter()
            .flat_map(|dx| offsets.map(|dy| Position { x: centre.x + dx, y: centre.y + dy }));
        around.filter_map(|at| self.tiles.tile_at(at)).any(|tile| self.toll(tile).is_none())
    }

    /// Drops points that can be passed by in a straight line. Lines are tried at doubling lengths
    /// and then by halving, since trying each would cost the square of a path's length.
    fn straighten(&self, mut from: Position, mut path: &[Position]) -> Vec<Position> {
        let mut corners = Vec::new();
        while !path.is_empty() {
            let is_free =
                |index: usize| path.get(index).is_some_and(|&to| self.is_free_line(from, to));
            let (mut free, mut barred) = (0, 1);
            while is_free(barred) {
                (free, barred) = (barred, 2 * barred);
            }
            while barred - free > 1 {
                let middle = free.midpoint(barred);
                *(if is_free(middle) { &mut free } else { &mut barred }) = middle;
            }
            (from, path) = (path[free], &path[free + 1..]);
            corners.push(from);
        }
        corners
    }
}
