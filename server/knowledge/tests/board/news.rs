//! Which word wins, and what its age does to it.

use hearsay_protocol::{Custom, Heading, Length};

use super::*;

#[test]
fn the_later_event_wins_in_any_order_of_posting() {
    let news = [sighting(5, "troll", 1), sighting(9, "troll", 2), death(9, "troll")];
    for order in [[0, 1, 2], [0, 2, 1], [1, 0, 2], [1, 2, 0], [2, 0, 1], [2, 1, 0]] {
        let mut board = board();
        for index in order {
            let party = board.add_party();
            board.note(party, news[index].clone(), Tick(10));
            board.read(party, Tick(10));
        }
        let latest = board.latest("sighting:troll", Tick(10)).unwrap();
        assert!(latest.entry.sighting().unwrap().dead, "{order:?}");
    }
}

#[test]
fn a_sighting_from_before_a_death_is_not_posted_even_once_the_death_has_lapsed() {
    let mut board = board();
    let party = board.add_party();
    board.note(party, sighting(5, "troll", 0), Tick(5));
    board.post(death(6, "troll"), Tick(6));
    board.tidy(Tick(700));
    assert_eq!(board.read(party, Tick(700)), []);
    assert_eq!(versions(&board), [0; 0]);
}

#[test]
fn a_games_own_record_travels_like_any_other() {
    let mut board = board();
    let (scout, reader) = (board.add_party(), board.add_party());
    let price = Custom::new("price:salt").with("gold", 3);
    board.note(scout, Entry::new(Tick(1), Payload::Custom(price.clone())), Tick(1));
    board.read(scout, Tick(2));
    assert_eq!(board.picture(reader, Tick(2)).get("price:salt"), None);
    board.read(reader, Tick(3));
    assert_eq!(board.picture(reader, Tick(3)).get("price:salt").unwrap().custom(), Some(&price));
}

#[test]
fn a_position_is_extrapolated_for_a_few_seconds_at_most() {
    let mut board = board();
    let party = board.add_party();
    board.post(notice(0, quest("troll", 0, 60, 1)), Tick(0));
    board.read(party, Tick(0));
    let motion = Motion { heading: Heading(0), speed: 2048 };
    board.note(party, seen(10, Sighting { motion, ..creature("troll", 100) }), Tick(10));
    let guess = |now| board.picture(party, Tick(now)).lead("troll", 3).unwrap().at;
    assert_eq!([10, 12, 13, 60].map(guess), [100, 104, 106, 106].map(east));
}

#[test]
fn unnamed_creatures_far_from_a_notice_are_not_its_target() {
    let mut board = board();
    let party = board.add_party();
    board.post(notice(0, quest("monster", 100, 60, 1)), Tick(0));
    board.read(party, Tick(0));
    for (time, x) in [(1, 130), (2, 900)] {
        board.note(party, seen(time, Sighting { name: None, ..creature("", x) }), Tick(time));
    }
    assert_eq!(board.picture(party, Tick(3)).lead("monster", 0).unwrap().at, east(130));
}

#[test]
fn a_threat_spreads_as_far_as_the_creature_could_walk_and_fades() {
    let mut board = board();
    let party = board.add_party();
    board.note(party, sighting(0, "troll", 100), Tick(0));
    board.note(party, death(0, "ogre"), Tick(0));
    board.post(sighting(0, "unread", 300), Tick(0));
    let menace = Menace { danger: 1.0, reach: Length::from_metres(10.0), pace: Length::METRE };
    let threat =
        |now, x| ThreatMap::new(board.picture(party, Tick(now)), 60, |_| Some(menace)).at(east(x));
    assert_eq!([threat(0, 100), threat(0, 125), threat(0, 0), threat(0, 300)], [1., 0., 0., 0.]);
    assert!(threat(20, 125) > 0.0 && threat(20, 131) == 0.0);
    assert!(threat(40, 100) < threat(20, 100) && threat(20, 100) < 1.0);
    assert_eq!(threat(60, 100), 0.0);
}
