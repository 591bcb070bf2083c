//! Drawings given as rows of text.

use hearsay_protocol::{
    Position,
    rooms::{DoorState, RoomId},
};
use hearsay_sim::drawing::Fittings;
use proptest::{collection::vec, prelude::*, test_runner::RngSeed};

use super::{blank_map, draw, text};

pub const TWO_ROOMS: [&str; 4] = ["#########", "#.A.#...#", "#..bL...#", "#########"];
pub const LEGEND: &str = r#"
    floor = "deck"
    legend.A = { room = "armoury", crew = "reds" }
    legend.b = { thing = "bullets", count = 12 }
    legend.L = { door = "locked", key = "keycard" }
"#;

#[test]
fn rows_give_ground_rooms_doors_and_things_at_the_drawings_place() {
    let (map, fittings) = draw(&text(&TWO_ROOMS, &format!("at = [10, 20]\n{LEGEND}"))).unwrap();
    let at = |column: u8, row: u8| {
        Position::from_metres(10.5 + f64::from(column), 20.5 + f64::from(row))
    };
    let grounds = [at(0, 0), at(1, 1), at(9, 0)].map(|at| &map.ground_at(at).unwrap().name);
    assert_eq!(grounds, ["wall", "deck", "grass"]);
    assert_eq!(
        Vec::from_iter(map.layout.rooms.iter().map(|room| &room.name)),
        ["armoury", "room 1"]
    );
    assert_eq!([at(3, 2), at(4, 2), at(5, 2)].map(|at| map.layout.room_at(at).0), [0, 0, 1]);
    assert_eq!(map.layout.doors[0].rooms, [RoomId(0), RoomId(1)]);
    let expected = Fittings {
        doors: vec![(DoorState::Locked, Some("keycard".into()))],
        things: vec![(at(3, 2), "bullets".into(), 12)],
        arrivals: [("reds".into(), vec![at(2, 1)])].into(),
    };
    assert_eq!(fittings, expected);
}

#[test]
fn rooms_that_touch_are_joined_by_a_gap_and_a_door_can_lead_outside() {
    let rooms = r#"rooms = [{ name = "porch", at = [0, 0], size = [3, 4] }]"#;
    let (map, _) = draw(&text(&["######", "#....+", "#....#", "######"], rooms)).unwrap();
    let doors = Vec::from_iter(map.layout.doors.iter().map(|door| (door.rooms, door.shuts)));
    assert_eq!(doors, [([RoomId(0), RoomId(1)], false), ([RoomId(1), RoomId::OUTSIDE], true)]);
}

#[test]
fn a_drawing_of_walls_alone_has_no_rooms() {
    assert_eq!(draw(&text(&["###", "#.#", "###"], "")).unwrap().0.layout.rooms, []);
}

#[test]
fn a_map_that_cannot_work_says_where_and_why() {
    let boxed = ["#####", "#a.b#", "#####"];
    let names = "legend.a.room = 'fore'\nlegend.b.room = 'aft'";
    let listed = "rooms = [{name='x', at=[0,0], size=[3,1]}, {name='y', at=[2,0], size=[2,1]}]";
    let faults: [(&[&str], &str, &str, &str); 13] = [
        (
            &boxed,
            names,
            "rows.1",
            r#"column 3, row 1 (counting from 0), the rooms "fore" and "aft" overlap"#,
        ),
        (
            &["...."],
            listed,
            "rooms.1",
            r#"column 2, row 0 (counting from 0), the rooms "x" and "y" overlap"#,
        ),
        (&["..."], listed, "rooms.1", "reaches off the drawing"),
        (&["###."], listed, "rooms.0", "has no floor"),
        (
            &["####", "#.+#", "####"],
            "",
            "rows.1",
            r#"column 2, row 1 (counting from 0), a door joins nothing: only "room 0""#,
        ),
        (&["###", "#+#", "###"], "", "rows.1", "no floor beside it"),
        (&["#####", "#.+.#", "##.##", "#####"], "", "rows.1", "more than two rooms"),
        (&boxed, "", "rows.1", "'a' is not in the legend"),
        (&["."], "floor = 'dek'", "rows.0", "the map has grass, wall, deck"),
        (&["x"], "legend.x = { ground = 'wall', thing = 'crate' }", "rows.0", "nobody can enter"),
        (&["."], "legend.xy = {}", "legend", "one character"),
        (&["..."], "at = [38, 0]", "rows", "does not fit"),
        (&["..."], "at = [nan, 0]", "rows", "does not fit"),
    ];
    for (rows, rest, key, words) in faults {
        let fault = draw(&text(rows, rest)).unwrap_err();
        assert!(fault.key == key && fault.text.contains(words), "{rows:?}: {fault:?}");
    }
}

#[test]
fn a_drawing_may_not_cover_the_rooms_of_another() {
    let (mut map, mut fittings) = draw(&text(&TWO_ROOMS, LEGEND)).unwrap();
    let fault = text(&["#"], "at = [2, 2]").draw(&mut map, &mut fittings).unwrap_err();
    assert!(fault.text.contains(r#"overlaps the room "armoury""#), "{fault}");
}

proptest! {
    #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(5), ..Default::default() })]

    #[test]
    fn any_scribble_is_refused_or_drawn_tile_for_tile(
        rows in vec(vec(prop::sample::select(Vec::from_iter("#########......... +".chars())), 0..8), 1..6),
    ) {
        let rows: Vec<String> = rows.into_iter().map(String::from_iter).collect();
        let drawing = text(&Vec::from_iter(rows.iter().map(String::as_str)), "floor = 'deck'");
        let mut map = blank_map(8, 6);
        if drawing.draw(&mut map, &mut Fittings::default()).is_ok() {
            for (column, row) in (0..8).flat_map(|column| (0..6).map(move |row| (column, row))) {
                let at = Position::from_metres(column as f64, row as f64);
                let expected = match rows.get(row).and_then(|row| row.chars().nth(column)) {
                    Some('#') => "wall",
                    Some('.') => "deck",
Some('+') => "door",
                    _ => "grass",
                };
                assert_eq!(map.ground_at(at).unwrap().name, expected);
                let areas = map.layout.rooms.iter().flat_map(|room| &room.areas);
                let covering = areas.filter(|area| area.contains(at)).count();
                assert!(covering <= usize::from(matches!(expected, "deck" | "door")));
            }
        }
    }
}
