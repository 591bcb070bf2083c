//! Sight, neighbours, walking and routes on random maps, each against a plain reference.

use std::collections::{BTreeSet, VecDeque};

use hearsay_protocol::{Heading, Length, Position, Terrain};
use hearsay_sim::{Format, GameBox, World, WorldFile};
use proptest::{prelude::*, test_runner::RngSeed};

const SIDE: i32 = 40;

/// Column, row, width and height, in tiles of 1.5 m.
type Wall = (i32, i32, i32, i32);

const TILE: i32 = 1536;

fn walls() -> impl Strategy<Value = Vec<Wall>> {
    prop::collection::vec((0..SIDE, 0..SIDE, 1..8, 1..8), 0..25)
}

fn world(walls: &[Wall], seed: u64) -> World {
    let metres = |tiles: i32| f64::from(tiles) * 1.5;
    let patch = |&(x, y, w, h): &Wall| {
        format!(
            "{{ ground = 'wall', at = [{}, {}], size = [{}, {}] }}",
            metres(x),
            metres(y),
            metres(w),
            metres(h)
        )
    };
    let patches: Vec<_> = walls.iter().map(patch).collect();
    let text = format!(
        "name = 'ground'\nmap = {{ size = [60, 60], tile = 1.5, patches = [{}] }}\n\
         kinds.ant = {{ speed = 9, sight = 25 }}\nspawns = [{{ kind = 'ant', sites = 30 }}]",
        patches.join(", ")
    );
    World::new(WorldFile::parse(&text, Format::Toml, &[]).unwrap(), seed, GameBox::default())
        .unwrap()
}

fn is_wall(walls: &[Wall], column: i32, row: i32) -> bool {
    let is_inside = (0..SIDE).contains(&column) && (0..SIDE).contains(&row);
    !is_inside
        || walls
            .iter()
            .any(|&(x, y, w, h)| (x..x + w).contains(&column) && (y..y + h).contains(&row))
}

/// Clips the line against each wall as a rectangle.
fn crosses_a_wall(walls: &[Wall], a: Position, b: Position) -> bool {
    walls.iter().any(|&(x, y, w, h)| {
        let span = |from: i32, to: i32, low: i32, size: i32| {
            let at = |edge: i32| (f64::from(edge * TILE - from) - 0.5) / f64::from(to - from);
            (at(low).min(at(low + size)), at(low).max(at(low + size)))
        };
        let (along_x, along_y) = (span(a.x, b.x, x, w), span(a.y, b.y, y, h));
        along_x.0.max(along_y.0).max(0.0) <= along_x.1.min(along_y.1).min(1.0)
    })
}

fn reachable(walls: &[Wall], from: Position) -> BTreeSet<(i32, i32)> {
    let (mut found, mut queue) =
        (BTreeSet::new(), VecDeque::from([(from.x / TILE, from.y / TILE)]));
    while let Some((x, y)) = queue.pop_front() {
        if !is_wall(walls, x, y) && found.insert((x, y)) {
            queue.extend([(x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)]);
        }
    }
    found
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 48, rng_seed: RngSeed::Fixed(3), failure_persistence: None, ..Default::default() })]

    #[test]
    fn sight_reaches_as_far_as_its_range_and_no_wall(walls in walls(), seed: u64) {
        let world = world(&walls, seed);
        for (a, b) in world.bodies().flat_map(|a| world.bodies().map(move |b| (a, b))).filter(|(a, b)| a.handle != b.handle) {
            let is_in_range = a.position.is_within(Length::from_metres(25.0), b.position);
            prop_assert_eq!(world.sees(a.handle, b.handle), is_in_range && !crosses_a_wall(&walls, a.position, b.position));
        }
    }

    #[test]
    fn the_grid_finds_exactly_those_within_a_radius(seed: u64, x in -9000..70_000, y in -9000..70_000, radius in 0..50_000) {
        let (world, centre) = (world(&[], seed), Position { x, y });
        let within = world.bodies().filter(|body| centre.is_within(Length(radius), body.position));
        let within: BTreeSet<_> = within.map(|body| body.handle).collect();
        prop_assert_eq!(world.near(centre, Length(radius)), Vec::from_iter(within));
    }

    #[test]
    fn the_servers_tiles_and_the_clients_map_agree(walls in walls(), points in prop::collection::vec((-2000..63_000, -2000..63_000), 300)) {
        let world = world(&walls, 0);
        for at in points.into_iter().map(|(x, y)| Position { x, y }) {
            let expected = if is_wall(&walls, at.x.div_euclid(TILE), at.y.div_euclid(TILE)) { 0 } else { 100 };
            prop_assert_eq!(world.rules().tiles.speed_percent(at), expected);
            prop_assert_eq!(world.rules().setting.map.speed_percent(at), expected);
        }
    }

    #[test]
    fn nobody_walks_into_a_wall_or_through_one(walls in walls(), seed: u64) {
        let mut world = world(&walls, seed);
        let ants: Vec<_> = world.bodies().map(|body| (body.handle, reachable(&walls, body.position))).collect();
        for tick in 0..100_u32 {
            for (ant, region) in &ants {
                world.walk_along(*ant, Heading((ant.tag() / (tick / 20 + 1)) as u8));
                let at = world.body(*ant).unwrap().position;
                prop_assert!(region.contains(&(at.x / TILE, at.y / TILE)));
            }
            world.step(&[]);
        }
    }

    #[test]
    fn one_order_takes_a_walker_to_any_goal_that_can_be_reached(walls in walls(), seed: u64) {
        let mut world = world(&walls, seed);
        let ants: Vec<_> = world.bodies().copied().collect();
        let goal = ants[0].position;
        ants.iter().for_each(|ant| world.go_to(ant.handle, goal, Length(0)));
        (0..900).for_each(|_| world.step(&[]));
        let region = reachable(&walls, goal);
        for ant in ants.iter().filter(|ant| region.contains(&(ant.position.x / TILE, ant.position.y / TILE))) {
            let at = world.body(ant.handle).unwrap().position;
            prop_assert!(at.is_within(Length::METRE, goal), "from {:?} to {goal:?} ended at {at:?}", ant.position);
            prop_assert!(!world.is_travelling(ant.handle));
        }
    }
}
