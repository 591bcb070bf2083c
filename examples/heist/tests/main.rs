//! The game's rules, played with clients and without sockets.

use hearsay_server::{audit::Audit, prelude::*, realm::ConnectionId};
use heist::{Heist, Lead};

/// The museum with nobody in it, and guards who cannot move unless `settings` let them.
fn museum(settings: &[&str]) -> Harness {
    Harness::of::<Heist>(&[&["spawns=[]", "kinds.guard.speed=0"], settings].concat(), 1)
}

fn thief_at(test: &mut Harness, name: &str, [x, y]: [f64; 2]) -> ConnectionId {
    let player = test.join_as(name, "thief");
    let actor = test.actor(player);
    assert!(test.world_mut().teleport(actor, Position::from_metres(x, y)));
    test.obey(player, Order::Stop).unwrap();
    player
}

fn lead(test: &Harness, guard: Handle) -> Option<Lead> {
    test.world().game::<Heist>().unwrap().leads.get(&guard).copied()
}

#[test]
fn chat_reaches_only_those_who_see_the_speaker() {
    let mut test = museum(&[]);
    let ada = thief_at(&mut test, "ada", [25.0, 5.0]);
    let near = thief_at(&mut test, "near", [15.0, 5.0]);
    let behind_a_wall = thief_at(&mut test, "far", [35.0, 5.0]);
    let line = Custom::new("chat").with("text", "<b>psst</b> ☃");
    test.obey(ada, Order::Custom(line.clone())).unwrap();
    assert_eq!(test.client(near).events("chat"), [&line]);
    assert!(test.client(behind_a_wall).events("chat").is_empty());

    let speech = Custom::new("chat").with("text", "a".repeat(201));
    assert_eq!(test.obey(ada, Order::Custom(speech)).unwrap_err().reason, Reason::Invalid);
}

#[test]
fn a_jewel_in_reach_is_stolen_once_and_only_its_thief_learns_the_haul() {
    let mut test = museum(&[]);
    let ada = thief_at(&mut test, "ada", [70.0, 20.0]);
    let bob = thief_at(&mut test, "bob", [80.0, 20.0]);
    let jewel = test.place("jewel", [71.0, 20.0]);
    test.tick();
    let [by_ada, by_bob] = [ada, bob].map(|thief| {
        let label = test.label(thief, jewel).unwrap();
        Order::Custom(Custom::new("steal").with("jewel", Value::Actor(label)))
    });
    assert_eq!(test.obey(bob, by_bob).unwrap_err().reason, Reason::TooFar);
    test.obey(ada, by_ada.clone()).unwrap();
    assert_eq!(test.obey(ada, by_ada).unwrap_err().reason, Reason::UnknownTarget);
    assert_eq!(test.client(ada).replica.note("haul").unwrap().number("jewels"), Some(1.0));
    assert_eq!(test.client(bob).replica.note("haul"), None);
}

#[test]
fn word_of_a_thief_passes_from_guard_to_guard_within_earshot_and_goes_cold() {
    let mut test = museum(&[]);
    let [witness, second, third, apart] =
        [72.0, 77.0, 82.0, 89.0].map(|x| test.place("guard", [x, 20.0]));
    let ada = thief_at(&mut test, "ada", [62.0, 20.0]);
    test.run_seconds(1.0);
    let place = Some(Position::from_metres(62.0, 20.0));
    let places =
        [witness, second, third, apart].map(|guard| lead(&test, guard).map(|lead| lead.at));
    assert_eq!(places, [place, place, place, None]);

    let label = test.label(ada, witness).unwrap();
    let seen = test.client(ada).replica.actor(label).unwrap();
    assert_eq!(seen.details.as_ref().unwrap().notes, [Custom::new("alert")]);

    test.obey(ada, Order::Release).unwrap();
    test.run_seconds(31.0);
    assert_eq!(lead(&test, third), None);
}

#[test]
fn a_guard_who_only_heard_of_a_thief_searches_where_they_no_longer_are() {
    let mut test = museum(&["kinds.guard.speed=3.5"]);
    let [witness, hearer] = [75.0, 79.0].map(|x| test.place("guard", [x, 20.0]));
    let old = Lead { at: Position::from_metres(35.0, 35.0), seen: test.world().tick() };
    test.world_mut().game_mut::<Heist>().unwrap().leads.insert(witness, old);
    test.run_seconds(22.0);
    assert!(test.world().body(hearer).unwrap().position.distance(old.at).metres() < 8.0);
}

#[test]
fn a_thief_in_hiding_gives_no_lead() {
    let mut test = museum(&[]);
    let ada = thief_at(&mut test, "ada", [70.0, 20.0]);
    let ability = test.world().rules().names.ability("hide").unwrap();
    test.obey(ada, Order::Act { ability, target: Target::Auto }).unwrap();
    let guard = test.place("guard", [75.0, 20.0]);
    test.run_seconds(4.0);
    assert_eq!(lead(&test, guard), None);
    test.run_seconds(2.0);
    assert!(lead(&test, guard).is_some());
}

#[test]
fn the_museum_comes_to_life_without_players() {
    let mut test = Harness::of::<Heist>(&[], 1);
    test.run_seconds(180.0);
    let actions = &test.world().stats()["actions"];
    assert!(
        ["chase", "search", "patrol"].iter().all(|action| actions[action].is_u64()),
        "{actions}"
    );
}

#[test]
fn the_audit_finds_no_leak() {
    let museum = Harness::of::<Heist>(&[], 1);
    let report = Audit::new(100, 1).run(museum.world().rules(), museum.world().game_box());
    assert_eq!(report.failure(), None, "{report}");
}
