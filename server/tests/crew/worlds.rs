//! Whole worlds with crews: shipped, saved, reloaded, read from Tiled, and faulty.

use hearsay_protocol::rooms::{DoorId, DoorState};
use hearsay_server::{Harness, worlds};
use hearsay_sim::{Format, GameBox, Input, World, WorldFile};

use super::{SHIP, Ship};

fn run(world: &mut World, seconds: f64) {
    (0..world.rules().ticks(seconds)).for_each(|_| world.step(&[]));
}

#[test]
fn derelicts_crews_still_explore_loot_heal_and_fight_after_half_an_hour() {
    let mut world =
        World::new(worlds::read("derelict", &[]).unwrap(), 1, GameBox::default()).unwrap();
    run(&mut world, 1800.0);
    // A restored world measures afresh.
    let save = world.snapshot().to_text().unwrap();
    let mut restored = World::from_text(&save, &GameBox::default()).unwrap().world;
    run(&mut world, 600.0);
    run(&mut restored, 600.0);
    assert_eq!(restored.hash(), world.hash());

    let stats = restored.stats();
    for action in ["explore", "search", "loot", "reload", "heal", "shoot", "look around"] {
        assert!(stats["actions"][action].as_u64() > Some(0), "nobody chose {action}: {stats:?}");
    }
    for deed in ["searches", "items_taken", "station_uses", "things_missed"] {
        assert!(stats["crews"][deed].as_u64() > Some(0), "no {deed}: {stats:?}");
    }
    assert!(world.actor_count() < 120);
}

#[test]
fn players_in_derelict_hold_exactly_their_crews_view() {
    let mut test = Harness::shipped::<()>("derelict", &[], 2);
    // Joining a crew that knows much can fill a frame, and a deferred change is no mismatch.
    test.realm().set_budget(1 << 20);
    let players = ["ada", "bob", "cy"].map(|name| test.join_as(name, "crew"));
    for _ in 0..2400 {
        test.tick();
        players.iter().for_each(|&player| test.verify(player).unwrap());
    }
    assert!(hearsay_client::Crew::of(&test.client(players[0]).replica).trackers().count() > 3);
}

#[test]
fn a_player_can_join_a_crew_in_the_ruin_of_a_small_vale() {
    let mut test = Harness::shipped::<()>("vale", &["players=30"], 1);
    let ada = test.join_as("ada", "crew");
    test.run_seconds(90.0);
    let crew = hearsay_client::Crew::of(&test.client(ada).replica);
    assert!(crew.trackers().count() > 0);
    let stats = test.world().stats();
    for deed in ["searches", "items_taken"] {
        assert!(stats["crews"][deed].as_u64() > Some(0), "no {deed}");
    }
}

#[test]
fn a_reload_keeps_what_crews_know_unless_the_rooms_change() {
    let mut ship = Ship::new();
    ship.visit(3);
    let bullets = ship.the("bullets");
    ship.visit(1);
    let mut reload = |text: String| {
        let json = WorldFile::parse(&text, Format::Toml, &[]).unwrap().to_json();
        ship.test.world_mut().step(&[Input::Reload(json)]);
        ship.test.run_seconds(3.0);
        ship.test.verify(ship.ada).unwrap();
        (ship.knows().tracker(bullets).is_some(), ship.test.world().door(DoorId(0)))
    };
    assert_eq!(reload(SHIP.replace("speed = 5", "speed = 4")), (true, Some(DoorState::Shut)));
    assert_eq!(
        reload(SHIP.replace("#.....+.....+.....+.....+.....#", "#.....L.....#.....#.....#.....#")),
        (false, Some(DoorState::Locked))
    );
}

#[test]
fn a_crew_that_a_reload_adds_arrives_once() {
    let mut test = Harness::from_toml::<()>(SHIP, 1);
    let text = SHIP.replace("Red", "Blue").replace("size = 0", "size = 2");
    for text in [&text, &text.replace("speed = 5", "speed = 4")] {
        test.reload(text).unwrap();
        assert_eq!(test.world().all_of("hand").len(), 2);
    }
}

#[test]
fn a_tiled_map_is_read_beside_its_world_file_and_not_needed_afterwards() {
    let folder = tempfile::tempdir().unwrap();
    let map = r#"<map version="1.10" orientation="orthogonal" width="3" height="1" tilewidth="8" tileheight="8">
        <objectgroup name="Things"><object id="1" x="12" y="4"><point/>
        <properties><property name="thing" value="crate"/></properties></object></objectgroup></map>"#;
    let text =
        "name = 'w'\nkinds.crate = {}\nmap = { size = [9, 9], drawings = [{ tiled = 'a.tmx' }] }";
    std::fs::write(folder.path().join("a.tmx"), map).unwrap();
    std::fs::write(folder.path().join("w.toml"), text).unwrap();
    let file = worlds::read(folder.path().join("w.toml").to_str().unwrap(), &[]).unwrap();
    folder.close().unwrap();
    let save = World::new(file, 1, GameBox::default()).unwrap().snapshot().to_text().unwrap();
    let world = World::from_text(&save, &GameBox::default()).unwrap().world;
    assert_eq!(Vec::from_iter(world.bodies().map(|body| body.position.metres())), [[1.5, 0.5]]);
}

#[test]
fn a_fault_in_a_crew_world_points_at_its_key() {
    for (old, new, path) in [
        ("#2....#3", "#2.....3", "map.drawings.0.rows.1"),
        ("crew = \"Red\"", "crew = \"Rad\"", "map.drawings.0.legend.R.crew"),
        ("thing = \"locker\"", "thing = \"lokker\"", "map.drawings.0.legend.c.thing"),
        ("key = \"keycard\"", "key = \"locker\"", "map.drawings.0.legend.L.key"),
        ("1...R", "1....", "crews.roster.Red"),
        ("count = 7", "count = 700", "crews.containers.locker.loot.0.count"),
        ("items.keycard = {}", "items.keycard = {}\nitems.locker = {}", "crews.containers.locker"),
        ("station:safely\"\nc", "station:softly\"\nc", "minds.hand.actions.0.targets"),
    ] {
        let file = WorldFile::parse(&SHIP.replace(old, new), Format::Toml, &[]).unwrap();
        let faults = World::new(file, 1, GameBox::default()).err().unwrap();
        assert_eq!(faults.0[0].path.join("."), path, "{faults}");
    }
}
