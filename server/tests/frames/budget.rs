use hearsay_server::{
    Harness,
    protocol::{Heading, Order},
};

const BUDGET_BYTES: usize = 60;

/// A crowd that turns about twice as much as the budget can carry.
#[test]
fn a_tight_budget_is_kept_puts_ones_own_actor_first_and_starves_nobody() {
    let mut test = Harness::shipped::<()>("crowd", &["kinds.scout.whims=[]"], 1);
    test.realm().set_budget(BUDGET_BYTES);
    let players: Vec<_> = (0..60).map(|index| test.join_as(&index.to_string(), "scout")).collect();
    test.run_seconds(2.0);
    let mut longest_wait = 0;
    for tick in 0..100_usize {
        for (index, &player) in players.iter().enumerate() {
            test.order(player, Order::Walk(Heading((tick * 37 + index * 11) as u8)));
        }
        let output = test.tick();
        assert!(output.frames.iter().all(|(_, frame)| frame.len() <= BUDGET_BYTES));
        for &player in &players {
            let truth = test.world().body(test.actor(player)).unwrap().position;
            assert_eq!(test.client(player).own().unwrap().position_at(output.tick), truth);
            let waiting = test.realm().last_sent(player).unwrap().deferred_since();
            longest_wait = longest_wait.max(waiting.map_or(0, |since| output.tick.since(since)));
        }
    }
    assert!((1..20).contains(&longest_wait), "waited {longest_wait} ticks");
    players.iter().for_each(|&player| _ = test.order(player, Order::Stop));
    test.run_seconds(1.0);
    players.iter().for_each(|&player| assert_eq!(test.verify(player), Ok(())));
}

#[test]
fn nearer_actors_enter_first() {
    let mut test = Harness::shipped::<()>("crowd", &["kinds.scout.whims=[]"], 1);
    (0..40).for_each(|index| _ = test.join_as(&index.to_string(), "scout"));
    test.realm().set_budget(100);
    let late = test.join_as("late", "scout");
    let centre = test.world().body(test.actor(late)).unwrap().position;
    let mut all: Vec<_> =
        test.world().bodies().map(|body| centre.distance(body.position)).collect();
    let mut held: Vec<_> = test
        .client(late)
        .replica
        .actors()
        .iter()
        .map(|actor| centre.distance(actor.look.position))
        .collect();
    all.sort();
    held.sort();
    assert!((3..20).contains(&held.len()));
    assert_eq!(held, all[..held.len()]);
}
