//! The real server is killed, stopped or starved of disk under real clients.

use std::time::{Duration, Instant};

use hearsay_client::{Fate, State, Update};
use hearsay_protocol::{Heading, Order};
use hearsay_sim::{GameBox, PlayerId};

use super::{
    process::{ANY_PORT, Served, YARD, hearsay},
    stage::resume,
};
use crate::network::rig::Player;

/// Walks a little and stops, so that where the player stands is the result of their orders.
fn stroll(player: &mut Player, heading: u8) {
    assert!(matches!(player.ask(Order::Walk(Heading(heading))), Fate::Done(_)));
    assert!(matches!(player.ask(Order::Stop), Fate::Done(_)));
}

fn standing(player: &Player) -> hearsay_protocol::Position {
    player.own_actor().unwrap().position_at(player.view().tick())
}

#[test]
fn after_a_kill_clients_are_back_in_their_actors_and_nothing_shown_is_undone() {
    let folder = tempfile::tempdir().unwrap();
    // Below the ports that systems give to clients, one of whom could get it while it is free.
    let address = format!("127.0.0.1:{}", 10_000 + std::process::id() % 10_000);
    let server = Served::start(folder.path(), &address, &[YARD]);
    let mut players = [server.guest(), server.guest()];
    players.iter_mut().zip([10, 140]).for_each(|(player, heading)| stroll(player, heading));
    // Ticks without inputs must be kept too.
    let last_order = players[1].view().tick();
    players[0].until(|player| (player.view().tick() > last_order.after(5)).then_some(()));
    drop(server);

    let stored = resume(&folder.path().join("hearsay-data"), &GameBox::default()).unwrap();
    let places = players.each_mut().map(|player| {
        player.catch_up();
        assert!(player.view().tick() <= stored.tick());
        let actor = stored.player(PlayerId::named(&player.resume().unwrap().name)).unwrap().actor();
        assert_eq!(stored.body(actor).unwrap().position, standing(player));
        standing(player)
    });

    let _server = Served::start(folder.path(), &address, &[]);
    let restarted = Instant::now();
    for (player, place) in players.iter_mut().zip(places) {
        player.until(|player| (player.count(&Update::Joined) == 2).then_some(()));
        assert!(player.view().tick() > stored.tick());
        assert_eq!(standing(player), place);
    }
    assert!(restarted.elapsed() < Duration::from_secs(5), "{:?}", restarted.elapsed());
    stroll(&mut players[0], 70);
    assert!(hearsay(folder.path(), &["replay"]).unwrap()["ticks"].as_u64() > Some(stored.tick().0));
}

#[cfg(unix)]
#[test]
fn sigterm_gives_clients_a_reason_and_leaves_a_snapshot_of_the_last_tick() {
    let folder = tempfile::tempdir().unwrap();
    let mut server = Served::start(folder.path(), ANY_PORT, &[YARD]);
    let mut player = server.guest();
    let kill = format!("kill -TERM {}", server.child.id());
    assert!(std::process::Command::new("sh").args(["-c", &kill]).status().unwrap().success());
    assert_eq!(server.end(), (Some(0), String::new()));
    assert_eq!(player.until(Player::interruption).code, hearsay_protocol::CloseCode::Stopping);

    let data = folder.path().join("hearsay-data");
    let tick = resume(&data, &GameBox::default()).unwrap().tick();
    assert!(tick >= player.view().tick() && super::stage::snapshot_path(&data, tick).exists());
}

#[cfg(unix)]
#[test]
fn a_server_that_cannot_record_a_tick_stops_with_the_cause_and_never_shows_that_tick() {
    let folder = tempfile::tempdir().unwrap();
    // Past the limit on a file's size, a write fails as it does on a full disk.
    let mut limited = std::process::Command::new("sh");
    limited.args(["-c", "trap '' XFSZ; ulimit -f 700; exec \"$@\"", "sh", super::process::PROGRAM]);
    let mut server =
        Served::start_by(limited, folder.path(), ANY_PORT, &[YARD, "--snapshot-seconds=3600"]);
    let mut player = server.guest();
    let (code, errors) = server.end();
    assert!(code == Some(1) && errors.contains("is the disk full?"), "{code:?}: {errors}");

    player.until(|player| matches!(player.state(), State::Reconnecting(_)).then_some(()));
    let stored = resume(&folder.path().join("hearsay-data"), &GameBox::default()).unwrap();
    assert!(stored.tick() >= player.view().tick());
}
