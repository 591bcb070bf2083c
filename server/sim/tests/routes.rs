//! Routes on large maps: long walls, slow ground, and orders that are given again.

use std::collections::VecDeque;

use hearsay_knowledge::Handle;
use hearsay_protocol::{Heading, Length, Position, Terrain};
use hearsay_sim::{Format, GameBox, World, WorldFile};
use proptest::{prelude::*, test_runner::RngSeed};

/// A ground, and the x, y, width and height that it covers, in tiles of a metre.
type Patch = (&'static str, [i32; 4]);

fn world(side: i32, patches: &[Patch], [x, y]: [f64; 2]) -> (World, Handle) {
    let patch = |(ground, [x, y, w, h]): &Patch| {
        format!("{{ ground = '{ground}', at = [{x}, {y}], size = [{w}, {h}] }},")
    };
    let text = format!(
        "name = 'routes'\nkinds.ant.speed = 10\nspawns = [{{ kind = 'ant', at = [{x}, {y}] }}]\n\
         [map]\nsize = [{side}, {side}]\ntile = 1\ngrounds.mire.speed = 0.1\npatches = [{}]",
        String::from_iter(patches.iter().map(patch))
    );
    let file = WorldFile::parse(&text, Format::Toml, &[]).unwrap();
    let world = World::new(file, 1, GameBox::default()).unwrap();
    let ant = world.bodies().next().unwrap().handle;
    (world, ant)
}

fn arrives(world: &mut World, ant: Handle, goal: Position, seconds: u32) -> bool {
    world.go_to(ant, goal, Length(0));
    (0..seconds * 20).for_each(|_| world.step(&[]));
    world.body(ant).unwrap().position.is_within(Length::METRE, goal)
}

#[test]
fn a_far_bridge_is_found() {
    let river = [("wall", [499, 0, 2, 950]), ("wall", [499, 953, 2, 47])];
    let (mut world, ant) = world(1000, &river, [490.0, 300.0]);
    assert!(arrives(&mut world, ant, Position::from_metres(510.0, 300.0), 140));
}

#[test]
fn slow_ground_is_skirted_where_that_is_quicker_and_crossed_where_it_is_not() {
    for mire in [[30, 49, 40, 3], [50, 0, 2, 100]] {
        let (mut world, ant) = world(100, &[("mire", mire)], [20.5, 50.5]);
        assert!(arrives(&mut world, ant, Position::from_metres(80.5, 50.5), 9), "{mire:?}");
    }
}

#[test]
fn a_goal_is_taken_up_again_after_any_interruption_at_any_point() {
    let interruptions: [fn(&mut World, Handle); 3] = [
        |world, ant| world.halt(ant),
        |world, ant| world.walk_along(ant, Heading(64)),
        |world, ant| assert!(world.teleport(ant, Position::from_metres(5.0, 5.0))),
    ];
    let goal = Position::from_metres(30.0, 20.0);
    for (interrupt, seconds) in interruptions.iter().flat_map(|how| (0..4).map(move |s| (how, s))) {
        let (mut world, ant) = world(40, &[("wall", [15, 15, 1, 10])], [10.0, 20.0]);
        arrives(&mut world, ant, goal, seconds);
        interrupt(&mut world, ant);
        (0..10).for_each(|_| world.step(&[]));
        assert!(arrives(&mut world, ant, goal, 6), "interrupted after {seconds} s");
    }
}

const SIDE: i32 = 300;

fn middle([column, row]: [i32; 2]) -> Position {
    Position::from_metres(f64::from(column) + 0.5, f64::from(row) + 0.5)
}

fn reachable(world: &World) -> Vec<[i32; 2]> {
    let (mut found, mut queue) = (Vec::new(), VecDeque::from([[0, 0]]));
    let mut is_found = vec![false; (SIDE * SIDE) as usize];
    while let Some([x, y]) = queue.pop_front() {
        let is_free = world.rules().tiles.speed_percent(middle([x, y])) > 0;
        if is_free && !std::mem::replace(&mut is_found[(y * SIDE + x) as usize], true) {
            found.push([x, y]);
            queue.extend([[x + 1, y], [x - 1, y], [x, y + 1], [x, y - 1]]);
        }
    }
    found
}

fn long_wall() -> impl Strategy<Value = Patch> {
    (1..SIDE, 1..60, 100..240, any::<bool>()).prop_map(|(across, start, length, is_upright)| {
        ("wall", if is_upright { [across, start, 1, length] } else { [start, across, length, 1] })
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 32, rng_seed: RngSeed::Fixed(5), failure_persistence: None, ..Default::default() })]

    #[test]
    fn among_long_walls_a_route_joins_any_two_points_that_a_flood_does(
        walls in prop::collection::vec(long_wall(), 2..9),
        ends in prop::collection::vec(any::<[prop::sample::Index; 2]>(), 10),
    ) {
        let (mut world, _) = world(SIDE, &walls, [0.5, 0.5]);
        let region = reachable(&world);
        for [from, goal] in ends.iter().map(|ends| ends.map(|end| middle(*end.get(&region)))) {
            let corners = [vec![from], world.find_route(from, goal, None)].concat();
            prop_assert_eq!(corners.last(), Some(&goal));
            prop_assert!(corners.array_windows().all(|&[from, to]| world.is_straight_walk(from, to)));
        }
    }
}
