//! What a role gives a player, and what follows switching, absence and death.

use hearsay_server::{
    Handle, Harness,
    protocol::{ClientMessage, Heading, Order, Position, Reason},
    realm::ConnectionId,
    sim::{Identity, Presence},
};

fn world_with(role: &str) -> Harness {
    let rules = r#"
        name = "roles"
        map.size = [200, 200]
        pools.energy = {}
        minds.stroll.actions = [{ name = "stroll", does = "wander" }]
        kinds.goat = { speed = 2, sight = 10, mind = "stroll", pools.energy = { max = 9000, per_second = -1 } }
        spawns = [{ kind = "goat", sites = 3 }]
        [roles.goat]
        kinds = ["goat"]
    "#;
    Harness::from_toml::<()>(&format!("{rules}{role}"), 1)
}

fn take() -> Order {
    Order::Take { role: "goat".into() }
}

#[test]
fn switching_waits_for_the_cooldown_even_after_letting_go() {
    let mut test = world_with("cooldown = 2");
    let ada = test.join_as("ada", "goat");
    let first = test.actor(ada);
    assert_eq!(test.obey(ada, take()).unwrap_err().reason, Reason::TooSoon);
    test.run_seconds(2.0);
    test.obey(ada, take()).unwrap();
    assert_ne!(test.actor(ada), first);
    test.obey(ada, Order::Release).unwrap();
    assert!(test.client(ada).replica.actors().is_empty());
    assert_eq!(test.obey(ada, take()).unwrap_err().reason, Reason::TooSoon);
    assert_eq!(test.obey(ada, Order::Stop).unwrap_err().reason, Reason::NoActor);
}

#[test]
fn without_switching_letting_go_gives_the_same_actor_back() {
    let mut test = world_with("switch = false\ncooldown = 0");
    let ada = test.join_as("ada", "goat");
    let first = test.actor(ada);
    assert_eq!(test.obey(ada, take()).unwrap_err().reason, Reason::NotAllowed);
    test.obey(ada, Order::Release).unwrap();
    test.obey(ada, take()).unwrap();
    assert_eq!(test.actor(ada), first);
}

#[test]
fn when_every_actor_is_taken_the_refusal_says_only_not_now() {
    let mut test = world_with("");
    ["a", "b", "c"].into_iter().for_each(|name| _ = test.join_as(name, "goat"));
    let late = test.join("late");
    assert_eq!(test.obey(late, take()).unwrap_err().text, "not now");
}

#[test]
fn an_absent_players_actor_does_what_the_role_says_and_is_theirs_on_return() {
    for (absent, presence, moves) in [
        ("mind", Presence::Active, true),
        ("sleep", Presence::Asleep, false),
        ("leave", Presence::Away, false),
    ] {
        let mut test = world_with(&format!("absent = '{absent}'"));
        let ada = test.join_as("ada", "goat");
        test.obey(ada, Order::Walk(Heading(0))).unwrap();
        let goat = test.actor(ada);
        let before = *test.world().body(goat).unwrap();
        test.leave(ada);
        test.run_seconds(5.0);
        let after = *test.world().body(goat).unwrap();
        assert_eq!(
            (after.presence, after.position != before.position, after.pools != before.pools),
            (presence, moves, moves)
        );
        let ada = test.join("ada");
        test.tick();
        assert_eq!(
            (test.actor(ada), test.world().body(goat).unwrap().presence),
            (goat, Presence::Active)
        );
    }
}

#[test]
fn a_guest_is_forgotten_and_an_owner_is_not() {
    for (owned, players, actors) in [(false, 0, 3), (true, 1, 4)] {
        let mut test = world_with(&format!("gives = 'new'\nowned = {owned}"));
        let ada = test.join_as("ada", "goat");
        test.leave(ada);
        test.run_seconds(700.0);
        assert_eq!((test.world().players().count(), test.world().actor_count()), (players, actors));
    }
}

#[test]
fn death_is_followed_by_a_new_actor_only_if_the_role_says_so() {
    for respawn in [true, false] {
        let mut test = world_with(&format!("respawn = {respawn}\ncooldown = 3"));
        let ada = test.join_as("ada", "goat");
        let goat = test.actor(ada);
        test.world_mut().kill(goat, None, "test");
        test.run_seconds(2.0);
        assert_eq!(test.actor(ada), Handle::NOBODY);
        test.run_seconds(2.5);
        assert_eq!(test.client(ada).own().is_some(), respawn);
    }
}

#[test]
fn a_token_limits_the_roles() {
    let mut test = world_with("");
    let joined =
        test.realm().connect(Identity { roles: Some(vec![]), ..Identity::local("ada") }).unwrap();
    test.realm()
        .receive(joined.connection, ClientMessage::Order { number: 1, order: take() })
        .unwrap();
    test.realm().tick();
    let answer =
        test.world().player(joined.connection.player).unwrap().answers.after(0).next().unwrap();
    assert_eq!(answer.outcome.as_ref().unwrap_err().reason, Reason::NotAllowed);
}

#[test]
fn an_order_with_a_used_number_is_not_applied() {
    let mut test = world_with("");
    let ada = test.join_as("ada", "goat");
    test.realm().receive(ada, ClientMessage::Order { number: 1, order: Order::Release }).unwrap();
    test.tick();
    assert_ne!(test.actor(ada), Handle::NOBODY);
}

#[test]
fn a_goal_off_the_map_is_refused() {
    let mut test = world_with("");
    let ada = test.join_as("ada", "goat");
    for goal in [Position { x: -1, y: 0 }, Position { x: i32::MAX, y: i32::MIN }] {
        assert_eq!(test.obey(ada, Order::GoTo(goal)).unwrap_err().reason, Reason::Invalid);
    }
}

#[test]
fn a_leap_in_order_numbers_is_misconduct() {
    let mut test = world_with("");
    let ada = test.join_as("ada", "goat");
    assert!(
        test.realm()
            .receive(ada, ClientMessage::Order { number: u64::MAX, order: Order::Stop })
            .is_err()
    );
}

fn behind_a_wall(gap_metres: u32) -> (Harness, ConnectionId) {
    let wall =
        format!("[[map.patches]]\nground = 'wall'\nat = [100, {gap_metres}]\nsize = [1, 200]");
    let text = format!(
        "name = 'wall'\nkinds.goat.speed = 9\nroles.goat = {{ kinds = ['goat'], gives = 'new', at = [50, 30] }}\n[map]\nsize = [200, 200]\n{wall}"
    );
    let mut test = Harness::from_toml::<()>(&text, 1);
    let ada = test.join_as("ada", "goat");
    (test, ada)
}

#[test]
fn a_new_goal_near_the_old_one_replaces_it() {
    let (mut test, ada) = behind_a_wall(5);
    let goal = Position::from_metres(150.0, 38.0);
    test.obey(ada, Order::GoTo(Position::from_metres(150.0, 30.0))).unwrap();
    test.obey(ada, Order::GoTo(goal)).unwrap();
    test.run_seconds(20.0);
    assert!(test.world().body(test.actor(ada)).unwrap().position.distance(goal).metres() < 1.0);
}

#[test]
fn hopeless_searches_one_after_another_are_refused_for_a_while() {
    let (mut test, ada) = behind_a_wall(0);
    let mut go = |y: u32| test.obey(ada, Order::GoTo(Position::from_metres(150.0, y.into())));
    let refusal = (10..60).find_map(|y| go(y).err());
    assert_eq!(refusal.map(|refusal| refusal.reason), Some(Reason::TooSoon));
    test.run_seconds(2.0);
    assert!(test.obey(ada, Order::GoTo(Position::from_metres(60.0, 30.0))).is_ok());
}
