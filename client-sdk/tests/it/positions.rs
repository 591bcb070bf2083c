//! Drawing between frames, prediction, and arrows.

use hearsay_protocol::*;

use crate::script::{Script, TICK, done};

const EAST: Heading = Heading(0);
const SOUTH: Heading = Heading(64);
/// How far the walker goes between two of the script's drawings.
const STRIDE_METRES: f64 = 0.05;

fn strides(path: &[[f64; 2]]) -> impl Iterator<Item = f64> {
    path.array_windows().map(|[from, to]| (to[0] - from[0]).hypot(to[1] - from[1]))
}

#[test]
fn another_actor_is_drawn_at_an_even_pace_through_turns_at_any_tick_number() {
    for start in [0, (1 << 16) - 5, (1 << 32) - 5] {
        let mut script = Script::playing(Tick(start), false);
        script.draw();
        let mut path = Vec::new();
        for heading in [EAST, EAST, SOUTH, Heading(128), SOUTH, EAST, EAST] {
            script.frame(Some(heading), &[]);
            path.extend(script.draw());
        }
        assert!(strides(&path).all(|stride| (stride - STRIDE_METRES).abs() < 1e-6), "{path:?}");
        let [x, y] = script.look.position.metres();
        assert!(strides(&[[x, y], path[path.len() - 1]]).all(|gap| gap < 1e-6));
    }
}

#[test]
fn the_picture_stands_still_soon_after_frames_stop() {
    let mut script = Script::playing(Tick(0), false);
    script.frame(Some(SOUTH), &[]);
    let at = |seconds| script.session.positions(script.now + TICK * 20 * seconds).next().unwrap().1;
    assert!(at(1)[1] > 54.0);
    assert_eq!(at(2), at(60));
}

/// Gives an order that is answered four ticks later, and draws until well after.
fn play(
    script: &mut Script,
    order: Order,
    before: Option<Heading>,
    after: Option<Heading>,
) -> Vec<[f64; 2]> {
    let id = script.session.order(order, script.now).unwrap();
    let mut path = vec![script.session.own_position(script.now).unwrap()];
    for tick in 1..=20 {
        path.extend(script.draw());
        let answer = Vec::from_iter((tick == 4).then(|| Part::Answer(done(id.0))));
        script.frame(if tick < 4 { before } else { after }, &answer);
    }
    path
}

#[test]
fn the_players_actor_obeys_at_once_and_a_right_guess_needs_no_correction() {
    let mut script = Script::playing(Tick(0), true);
    play(&mut script, Order::Stop, None, None);
    let path = play(&mut script, Order::Walk(SOUTH), None, Some(SOUTH));
    assert!(strides(&path).all(|stride| (stride - STRIDE_METRES).abs() < 1e-3), "{path:?}");

    let path = play(&mut script, Order::Stop, Some(SOUTH), None);
    assert!(strides(&path).all(|stride| stride < 1e-3), "{path:?}");
    assert!((path[0][1] - script.look.position.metres()[1]).abs() < 1e-3);
}

#[test]
fn a_wrong_guess_fades_without_a_jump() {
    let mut script = Script::playing(Tick(0), true);
    play(&mut script, Order::Stop, None, None);
    let path = play(&mut script, Order::Walk(SOUTH), None, None);
    assert!(path.iter().any(|[_, y]| *y > 50.9));
    assert!(strides(&path).all(|stride| stride < 2.5 * STRIDE_METRES), "{path:?}");
    assert!((path[path.len() - 1][1] - 50.0).abs() < 0.01);
}

#[test]
fn prediction_stops_at_a_wall() {
    let mut script = Script::new(Tick(0));
    script.look.position = Position::from_metres(59.4, 50.0);
    script.greet(0, Vec::new(), true);
    play(&mut script, Order::Stop, None, None);
    let path = play(&mut script, Order::Walk(EAST), None, Some(EAST));
    assert!(path.iter().all(|[x, _]| *x < 60.0) && path[path.len() - 1][0] > 59.7, "{path:?}");
}

#[test]
fn arrows_point_to_the_nearest_places_of_their_category_first() {
    let mut script = Script::playing(Tick(0), true);
    let place = |category, x, y| Fact::Place(Place { category, at: Position::from_metres(x, y) });
    let (food, company) = (PlaceCategory::Food, PlaceCategory::Company);
    let facts = [
        place(food, 10.0, 50.0),
        place(food, 50.0, 53.0),
        place(food, 55.0, 50.0),
        place(company, 50.0, 51.0),
    ];
    let changes = facts.map(|fact| (fact.key(), Some(fact))).into();
    script.frame(None, &[Part::Knowledge { version: 1, clear_board: false, changes }]);
    let arrows = script.session.arrows(food, 2, script.now);
    let arrows: Vec<_> =
        arrows.iter().map(|arrow| (arrow.heading, arrow.distance.metres())).collect();
    assert_eq!(arrows, [(SOUTH, 3.0), (EAST, 5.0)]);
}
