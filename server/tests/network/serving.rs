//! The tick thread, the release stage and the command.

use std::sync::{Arc, Barrier};

use hearsay_client::{Config, Fate, Login, Trust};
use hearsay_protocol::{CloseCode, Heading, Order, Tick};
use hearsay_server::{
    realm::Realm,
    serve::{Keeper, Options, Pace, Record, Server},
};
use hearsay_sim::Input;

use super::rig::{self, Player, Rig, wait_for};

/// Runs a closure in place of recording each tick that has inputs.
struct OnInputs(Arc<dyn Fn() -> anyhow::Result<()> + Send + Sync>);

impl Keeper for OnInputs {
    fn after_tick(&mut self, _: &Realm, _: Tick, inputs: Vec<Input>) -> Record {
        let record = self.0.clone();
        Box::new(move || if inputs.is_empty() { Ok(()) } else { record() })
    }

    fn finish(&mut self, _: &Realm) -> anyhow::Result<()> {
        Ok(())
    }
}

fn rig_recording(record: impl Fn() -> anyhow::Result<()> + Send + Sync + 'static) -> Rig {
    let data = tempfile::tempdir().unwrap();
    let keeper: Box<dyn Keeper> = Box::new(OnInputs(Arc::new(record)));
    Rig {
        server: Server::start_with(rig::realm(), Options::local(data.path()), Some(keeper))
            .unwrap(),
        data,
    }
}

#[test]
fn nothing_is_shown_before_it_is_recorded_and_ticks_go_on_meanwhile() {
    let (disk, once) = (Arc::new(Barrier::new(2)), std::sync::Once::new());
    let slow_disk = disk.clone();
    let rig = rig_recording(move || {
        once.call_once(|| {
            slow_disk.wait();
            slow_disk.wait();
        });
        Ok(())
    });
    let player = rig.dial(Login::default());
    disk.wait();
    let later = rig.server.stats().tick.after(5);
    wait_for(|| rig.server.stats().tick > later);
    let received = player.traffic().payload_bytes_received;
    disk.wait();
    assert_eq!(received, 0);
    player.joined();
}

#[test]
fn a_tick_that_cannot_be_recorded_is_never_shown_and_stops_the_server() {
    let rig = rig_recording(|| anyhow::bail!("the disk is full"));
    let mut player = rig.dial(Login::default());
    assert_eq!(player.until(Player::interruption).code, CloseCode::Stopping);
    assert_eq!(player.traffic().payload_bytes_received, 0);
    assert_eq!(rig.server.wait().err().unwrap().to_string(), "the disk is full");
}

#[test]
fn a_paused_world_moves_only_by_steps() {
    let rig = Rig::start();
    let mut player = rig.guest();
    rig.server.set_pace(Pace { paused: true, speed: 1.0 });
    let tick = || rig.server.with_realm_blocking(|_| ()).map(|()| rig.server.stats().tick).unwrap();
    let (paused_at, alive_at) = (tick(), rig.server.stats().alive_at);
    wait_for(|| rig.server.stats().alive_at > alive_at + std::time::Duration::from_millis(200));
    assert_eq!(tick(), paused_at);
    rig.server.step().unwrap();
    assert_eq!(tick(), paused_at.after(1));

    let order = player.order(Order::Walk(Heading(0))).unwrap();
    let fate = player.until(|player| rig.server.step().ok().and(player.fates(order).pop()));
    assert!(matches!(fate, Fate::Done(_)));
}

#[test]
fn a_second_server_cannot_share_the_port() {
    let threads = Some(2.try_into().unwrap());
    let rig = Rig::with(rig::realm(), |options| options.net_threads = threads);
    let options = Options {
        listen: rig.server.address(),
        net_threads: threads,
        ..Options::local(rig.data.path())
    };
    let fault = Server::start(rig::realm(), options).err().unwrap();
    assert!(fault.to_string().contains("choose another with --listen"), "{fault}");
}

#[cfg(unix)]
#[test]
fn the_command_serves_a_token_holder_logs_no_secret_and_stops_cleanly_on_sigterm() {
    use std::{
        io::{BufRead, BufReader},
        process::{Command, Stdio},
    };
    let data = tempfile::tempdir().unwrap();
    let hearsay = |arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_hearsay"));
        command.args(arguments).env("HEARSAY_DATA", data.path()).env("HEARSAY_LOG", "debug");
        command.stdout(Stdio::piped()).stderr(Stdio::piped());
        command
    };
    let token = String::from_utf8(hearsay(&["token", "ada"]).output().unwrap().stdout).unwrap();
    let arguments = [
        "serve",
        "meadow",
        "--listen=127.0.0.1:0",
        "--http=127.0.0.1:0",
        "--guests=false",
        "--json",
    ];
    let mut server = hearsay(&arguments).spawn().unwrap();
    let started = BufReader::new(server.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let started: serde_json::Value = serde_json::from_str(&started).unwrap();
    let field = |name: &str| started[name].as_str().unwrap();

    let mut config = Config::new(field("address"), Trust::Pin(field("pin").parse().unwrap()));
    config.login.token = Some(token.clone());
    let mut player = Player::dial(config);
    let outcome = player.outcome();
    Command::new("kill").args(["-TERM", &server.id().to_string()]).status().unwrap();
    assert_eq!((outcome, player.until(Player::interruption).code), (Ok(()), CloseCode::Stopping));

    let ended = server.wait_with_output().unwrap();
    let log = String::from_utf8(ended.stderr).unwrap();
    assert!(
        ended.status.success() && log.contains("ada") && log.contains("receive_bytes"),
        "{log}"
    );
    let files = ["token-key", "admin-token", "metrics-token"];
    let secrets = files.map(|name| std::fs::read_to_string(data.path().join(name)).unwrap());
    assert!(secrets.iter().chain([&token]).all(|secret| !log.contains(secret.trim())));
}

#[test]
fn ticks_that_reach_the_network_in_a_burst_all_arrive() {
    let rig = Rig::start();
    let mut player = rig.guest();
    rig.server.set_pace(Pace { paused: true, speed: 1.0 });
    (0..60).for_each(|_| rig.server.step().unwrap());
    rig.server.set_pace(Pace::default());
    player.verify();
    player.assert_undisturbed();
}

#[test]
fn an_operators_action_in_a_pause_is_applied_before_an_orderly_stop() {
    use hearsay_server::{realm::Input, serve::Pace, sim::Operation};
    let rig = Rig::start();
    rig.server.set_pace(Pace { paused: true, speed: 1.0 });
    let ban = Operation::Ban { player: "ada".into(), reason: "test".into() };
    rig.server.with_realm_blocking(|realm| realm.input(Input::Operator(ban))).unwrap();
    rig.server.stop();
    assert!(rig.server.wait().unwrap().world().check_ban("ada").is_err());
}
