//! What the age of news does to a party's choices and routes.

use super::*;

/// How near a player's adventurer comes to the wilds on a walk straight across them.
fn closest_pass(has_heard: bool, seconds_later: f64) -> f64 {
    let mut town = Town::new(&[]);
    let (ada, scout) = (town.arrive("ada"), town.arrive("scout"));
    town.visit(ada, WELL);
    let wolf = town.spawn("wolf", WILDS);
    [WILDS, HALL].into_iter().for_each(|at| town.visit(scout, at));
    town.0.world_mut().remove(wolf);
    if has_heard {
        town.visit(ada, HALL);
    }
    town.visit(ada, [50.0, 150.0]);
    town.0.run_seconds(seconds_later);
    town.0.obey(ada, Order::GoTo(Position::from_metres(150.0, 150.0))).unwrap();
    let mut closest = f64::MAX;
    let at = |town: &Town| town.0.world().body(town.0.actor(ada)).unwrap().position;
    for _ in 0..40 {
        town.0.run_seconds(1.0);
        closest =
            closest.min(at(&town).distance(Position::from_metres(WILDS[0], WILDS[1])).metres());
    }
    assert!(at(&town).distance(Position::from_metres(150.0, 150.0)).metres() < 1.0);
    closest
}

#[test]
fn a_route_avoids_a_threat_that_the_party_has_heard_of_until_it_fades() {
    assert!(closest_pass(true, 0.0) > 12.0);
    assert!(closest_pass(false, 0.0) < 3.0);
    assert!(closest_pass(true, 60.0) < 3.0);
}

#[test]
fn a_party_with_old_news_makes_for_a_waystone() {
    let actions = "minds.hero.actions=[{ name='ask', does='journey', targets='waystones', \
        considerations=[{ input='news_age:60', curve={ step={ at=1 } } }] }]";
    let mut town = Town::new(&[actions]);
    let ada = town.arrive("ada");
    town.visit(ada, WELL);
    town.0.run_seconds(58.0);
    assert_eq!(town.0.client(ada).own().unwrap().look.position.metres(), WELL);
    town.0.run_seconds(25.0);
    assert_eq!(town.party(ada).out_of_touch_since, None);
}

#[test]
fn a_party_that_finds_nobody_where_its_word_led_scouts_and_then_asks() {
    let mut test = Harness::shipped::<()>("troll", &["map.landmarks.1.at=[200, 10]"], 1);
    let (side, _) = test.world().sides().find(|(_, side)| side.name == "B").unwrap();
    let knight = test.world().side(side).unwrap().members[0];
    let mut actions = Vec::new();
    for _ in 0..115 {
        test.run_seconds(1.0);
        let action = test.world().body(knight).unwrap().action;
        actions.push(test.world().rules().names.actions[action.index()].clone());
    }
    actions.dedup();
    assert_eq!(actions[..4], ["travel", "scout", "seek news", "travel"]);
}
