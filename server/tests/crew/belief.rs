//! A crew acts on what it last saw, and so does its player.

use hearsay_protocol::{
    Change, Order,
    rooms::{Explored, Sort},
};

use super::{SHIP, Ship};

#[test]
fn moved_bullets_stay_in_room_3_until_missed_and_are_then_found_as_something_new() {
    let mut ship = Ship::new();
    let (bullets, medkit, third, fourth) =
        (ship.the("bullets"), ship.the("medkit"), ship.room(3), ship.room(4));
    assert_eq!(ship.knows().trackers_in(third).count(), 0);
    ship.visit(3);
    let (old_label, medkit_label) = (ship.label(bullets), ship.label(medkit));
    let found =
        Vec::from_iter(ship.told().trackers_in(third).map(|(label, seen)| (label, seen.count)));
    assert_eq!(found, [(old_label, 20), (medkit_label, 1)]);

    ship.visit(1);
    let elsewhere = ship.centre(4);
    assert!(ship.test.world_mut().teleport(bullets, elsewhere));
    ship.test.run_seconds(60.0);
    assert_eq!(ship.knows().tracker(bullets).unwrap().room, third);
    let told = ship.told().tracker(old_label).unwrap();
    assert_eq!(told.room, third);
    assert!((60.0..65.0).contains(&ship.told().age_seconds(&told)));

    // Two come back together, and are then left to their minds.
    let bob = ship.test.join_as("bob", "crew");
    let (crew, goal) = ([ship.ada, bob], ship.centre(3));
    crew.iter().for_each(|&player| _ = ship.test.order(player, Order::GoTo(goal)));
    ship.run_until(|ship| crew.iter().all(|&player| ship.room_of(player) == third));
    crew.iter().for_each(|&player| _ = ship.test.order(player, Order::Auto));
    ship.test.run_seconds(0.6);
    let replica = &ship.test.client(bob).replica;
    let actions = &replica.setting().unwrap().catalogue.actions;
    let looking =
        replica.actors().iter().filter(|seen| actions[seen.look.action.index()] == "look around");
    assert_eq!(looking.count(), 1);
    assert!(ship.told().tracker(old_label).is_some());

    ship.run_until(|ship| ship.knows().tracker(bullets).is_none());
    assert_eq!(ship.test.label(ship.ada, bullets), None);
    assert_eq!(
        Vec::from_iter(ship.told().trackers_in(third).map(|(label, _)| label)),
        [medkit_label]
    );

    ship.visit(4);
    let new_label = ship.label(bullets);
    assert!(new_label > old_label);
    assert_eq!(
        ship.told().tracker(new_label).map(|seen| (seen.room, seen.count)),
        Some((fourth, 20))
    );
}

/// Ada knows both stations, and stands wounded in room 2. A lurker has come to room 4, on the way
/// to the nearer, since she was there.
fn wounded_between_stations(mut ship: Ship) -> Ship {
    [5, 10, 2].into_iter().for_each(|room| ship.visit(room));
    ship.test.run_seconds(3.0);
    ship.spawn("lurker", 4);
    ship.wound_ada();
    ship
}

/// Leaves Ada to her mind until she is healed, and returns the rooms that she was in.
fn heal(ship: &mut Ship) -> Vec<u32> {
    let mut rooms = Vec::new();
    ship.test.order(ship.ada, Order::Auto);
    ship.run_until(|ship| {
        rooms.extend((1..=10).find(|&number| ship.room(number) == ship.room_of(ship.ada)));
        ship.pool(ship.test.actor(ship.ada), "health") == 100
    });
    rooms.dedup();
    rooms
}

#[test]
fn the_wounded_go_to_the_nearer_station_past_an_enemy_that_nobody_has_seen() {
    let hiding = SHIP.replace("lurker = { speed", "lurker = { hidden = true, speed");
    assert_eq!(heal(&mut wounded_between_stations(Ship::from_toml(&hiding))), [2, 3, 4, 5]);
}

#[test]
fn the_wounded_flee_into_an_ambush_and_turn_back_on_seeing_it() {
    let mut ship = wounded_between_stations(Ship::new());
    assert_eq!(ship.knows().count(Sort::Enemy), 0);
    assert_eq!(heal(&mut ship), [2, 3, 2, 7, 8, 9, 10]);
}

#[test]
fn the_wounded_go_to_the_farther_station_once_a_teammate_has_seen_the_enemy() {
    let mut ship = wounded_between_stations(Ship::new());
    ship.test.obey(ship.ada, Order::Stop).unwrap();
    let bob = ship.test.join_as("bob", "crew");
    let fourth = ship.room(4);
    ship.test.order(bob, Order::GoTo(ship.centre(4)));
    ship.run_until(|ship| ship.knows().room(fourth).enemies == 1);
    ship.test.order(bob, Order::GoTo(ship.centre(1)));
    ship.run_until(|ship| ship.room_of(bob) == ship.room(1));
    assert_eq!(ship.told().room(fourth).enemies, 1);
    assert_eq!(heal(&mut ship), [2, 7, 8, 9, 10]);
}

#[test]
fn a_player_is_told_when_each_room_was_last_explored() {
    let mut ship = Ship::new();
    ship.visit(2);
    let [first, second, third] = [1, 2, 3].map(|number| {
        let room = ship.room(number);
        ship.told().room(room).explored
    });
    assert!(matches!(first, Explored::Until(_)));
    assert_eq!([second, third], [Explored::Now, Explored::Never]);
}

#[test]
fn watching_an_enemy_walk_sends_no_knowledge() {
    let mut ship = Ship::new();
    let lurker = ship.spawn("lurker", 1);
    ship.test.run_seconds(0.5);
    ship.test.client(ship.ada).changes.clear();
    ship.test.world_mut().walk_along(lurker, hearsay_protocol::Heading(128));
    ship.test.run_seconds(2.0);
    assert!(
        !ship
            .test
            .client(ship.ada)
            .changes
            .iter()
            .any(|change| matches!(change, Change::Learnt(_)))
    );
    let (label, at) = (ship.label(lurker), ship.position(lurker));
    assert_ne!(at, ship.centre(1));
    assert_eq!(ship.told().tracker(label).unwrap().at, at);
}

#[test]
fn a_seen_death_ends_a_tracker_and_an_unseen_one_does_not() {
    let mut ship = Ship::new();
    let lurkers = [2, 1].map(|room| ship.spawn("lurker", room));
    [2, 1].into_iter().for_each(|room| ship.visit(room));
    ship.test.run_seconds(3.0);
    lurkers.into_iter().for_each(|lurker| ship.test.world_mut().kill(lurker, None, "a test"));
    ship.test.run_seconds(1.0);
    assert_eq!(lurkers.map(|lurker| ship.knows().tracker(lurker).is_some()), [true, false]);
}
