//! Bad networks and lost servers. Once the fault is over, every copy is right.

use std::time::{Duration, Instant};

use hearsay_client::{Fate, Faults, Login, Update};
use hearsay_protocol::{Change, CloseCode, Heading, Order};
use hearsay_server::serve::Pace;

use super::rig::{self, DEAD, Player, Rig, wait_for};

#[test]
fn loss_reordering_and_duplicates_never_take_a_copy_back_or_leave_it_wrong() {
    let rig = Rig::start();
    rig.hurry();
    let (delay, jitter) = (Duration::from_millis(5), Duration::from_millis(40));
    let link = rig.link(Faults { loss: 0.1, duplicates: 0.1, delay, jitter }, 1);
    let mut player = rig.dial_at(link.address(), Login::default()).seated();
    let (mut orders, mut latest) = (Vec::new(), (player.view().tick(), player.view().version()));
    for turn in 0..40 {
        orders.extend(player.order(Order::Walk(Heading(turn * 6))));
        let next = latest.0.after(4);
        player.until(|player| {
            let now = (player.view().tick(), player.view().version());
            assert!(now.0 >= latest.0 && now.1 >= latest.1, "{now:?} after {latest:?}");
            latest = now;
            (now.0 >= next).then_some(())
        });
    }
    assert!(rig.server.counters().packets_lost.get() > 0);
    link.set_faults(Faults::default());
    player.verify();
    player.until(|player| (player.unanswered() == 0).then_some(()));
    assert!(orders.iter().all(|&order| player.fates(order).len() == 1));
}

#[test]
fn a_player_whose_link_died_silently_returns_to_one_seat_and_learns_each_orders_fate() {
    let rig = Rig::with(rig::realm(), |options| options.idle_seconds = 600);
    let link = rig.link(Faults::default(), 2);
    let mut player = rig.dial_at(link.address(), Login::default()).seated();
    player.ask(Order::Stop);
    let place = player.own_actor().unwrap().position_at(player.view().tick());
    let count = Order::Act {
        ability: player.view().setting().unwrap().catalogue.ability("wave").unwrap(),
        target: hearsay_protocol::Target::Auto,
    };

    // The first order reaches the server, but not its answer the player. The second goes nowhere.
    rig.server.set_pace(Pace { paused: true, speed: 1.0 });
    rig.server.with_realm_blocking(|_| ()).unwrap();
    player.catch_up();
    let received = rig.server.counters().messages.get();
    let applied = player.order(count.clone()).unwrap();
    wait_for(|| rig.server.counters().messages.get() > received);
    link.set_faults(DEAD);
    let lost = player.order(count.clone()).unwrap();
    rig.server.set_pace(Pace::default());

    assert_eq!(player.until(Player::interruption).code, CloseCode::Lost);
    link.set_faults(Faults::default());
    let mut player = player.joined();
    assert!(matches!(&player.fates(applied)[..], [Fate::Done(done)] if done.uses == 1));
    assert_eq!(player.fates(lost), [Fate::NotApplied]);
    assert!(matches!(player.ask(count), Fate::Done(done) if done.uses == 2));
    assert_eq!(player.own_actor().unwrap().position_at(player.view().tick()), place);
    wait_for(|| rig.server.players().len() == 1);
    assert_eq!(rig.server.counters().closes(CloseCode::Replaced).get(), 1);
}

#[test]
fn a_server_that_vanishes_and_comes_back_on_its_port_gets_its_players_back() {
    let rig = Rig::start();
    let link = rig.link(Faults::default(), 3);
    let mut player = rig.dial_at(link.address(), Login::default()).seated();
    link.set_faults(DEAD);
    let rig = rig.restart();
    link.set_faults(Faults::default());
    assert_eq!(player.until(Player::interruption).code, CloseCode::Lost);
    let mut player = player.joined();
    assert!(matches!(player.ask(Order::Stop), Fate::Done(_)));
    rig.hurry();
    player.verify();
}

#[test]
fn a_stopping_server_gives_its_players_a_reason() {
    let rig = Rig::start();
    let mut player = rig.guest();
    let _rig = rig.restart();
    assert_eq!(
        player.until(Player::interruption),
        CloseCode::Stopping.because("the server is stopping")
    );
    assert!(player.joined().view().seat().is_some());
}

#[test]
fn a_player_who_is_silent_for_three_idle_timeouts_stays_connected_even_through_a_pause() {
    let rig = Rig::with(rig::realm(), |options| options.idle_seconds = 2);
    let mut player = rig.guest();
    // With the world paused there are no frames to acknowledge, and only keep-alives are left.
    rig.server.set_pace(Pace { paused: true, speed: 1.0 });
    let until = Instant::now() + Duration::from_secs(6);
    player.until(|_| (Instant::now() > until).then_some(()));
    rig.server.set_pace(Pace::default());
    player.assert_undisturbed();
}

#[test]
fn a_game_that_stops_polling_is_skipped_and_then_brought_up_to_date() {
    let rig = Rig::start();
    let mut player = rig.guest();
    rig.hurry();
    let resume_at = rig.server.stats().tick.after(200);
    wait_for(|| rig.server.stats().tick > resume_at);
    player.until(|player| {
        player.log.iter().find(|update| matches!(update, Update::View(Change::Gap { .. }))).cloned()
    });
    player.verify();
    player.assert_undisturbed();
}

#[test]
fn a_player_keeps_their_connection_when_their_port_changes_whichever_thread_gets_the_packets() {
    let rig = Rig::with(rig::realm(), |options| options.net_threads = Some(4.try_into().unwrap()));
    let link = rig.link(Faults::default(), 4);
    let mut player = rig.dial_at(link.address(), Login::default()).seated();
    for _ in 0..3 {
        link.rebind();
        player.assert_undisturbed();
    }
}

#[test]
fn a_hundred_players_on_several_threads_some_stalled_get_only_their_own_frames() {
    let rig = Rig::with(rig::realm(), |options| options.net_threads = Some(3.try_into().unwrap()));
    let name = |index: usize| format!("player {index}");
    let dial = |index| rig.dial(Login { name: Some(name(index)), ..Login::default() });
    let players: Vec<_> = (0..100).map(dial).collect();
    let mut players: Vec<_> = players.into_iter().map(Player::joined).collect();
    // Each walker remembers places of its own, so no two copies have the same hash.
    for player in &mut players {
        player.order(Order::Take { role: "walker".into() }).unwrap();
    }
    let resume_at = rig.server.stats().tick.after(100);
    rig.hurry();
    wait_for(|| {
        players.iter_mut().step_by(2).for_each(Player::catch_up);
        rig.server.stats().tick > resume_at
    });
    let checked = |matches| Update::View(Change::Checked { matches });
    for (index, player) in players.iter_mut().enumerate() {
        player.until(|player| player.view().seat().filter(|_| player.count(&checked(true)) > 0));
        assert_eq!(player.resume().unwrap().name, name(index));
        assert_eq!(player.count(&checked(false)), 0);
        assert_eq!(player.interruption(), None);
    }
}

#[test]
fn small_udp_buffers_still_carry_a_large_first_frame() {
    let rig = Rig::with(rig::realm_with_large_map(), |options| options.udp_buffer_kib = 4);
    let players: Vec<_> = (0..4).map(|_| rig.dial(Login::default())).collect();
    for player in players {
        assert!(player.joined().traffic().payload_bytes_received > 400_000);
    }
}
