//! A real server follows its world file while a real client plays.

use std::{
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    sync::{
        Arc,
        mpsc::{Receiver, channel},
    },
    time::{Duration, Instant},
};

use clap::{Args, FromArgMatches};
use hearsay_client::{Client, Config, Trust, Update};
use hearsay_protocol::{Change, Order};
use hearsay_server::{cli::Serve, realm::Realm, serve::Pace};
use hearsay_sim::{GameBox, Rules, World};
use serde_json::Value;

use super::{STARTER, edited};

pub const PATIENCE: Duration = Duration::from_secs(60);

/// `hearsay serve` on free ports, killed when dropped.
pub struct Served {
    child: Child,
    pub address: String,
    pub pin: String,
    log: Receiver<String>,
}

impl Served {
    pub fn start(folder: &Path, world: &str) -> Served {
        let mut child = Command::new(env!("CARGO_BIN_EXE_hearsay"))
            .args(["serve", world, "--json", "--listen=127.0.0.1:0", "--http=127.0.0.1:0"])
            .current_dir(folder)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (lines, log) = channel();
        let errors = BufReader::new(child.stderr.take().unwrap());
        std::thread::spawn(move || errors.lines().try_for_each(|line| lines.send(line.ok()?).ok()));
        let started = BufReader::new(child.stdout.take().unwrap()).lines().next();
        let started: Value = serde_json::from_str(&started.expect("it starts").unwrap()).unwrap();
        let [address, pin] = ["address", "pin"].map(|key| started[key].as_str().unwrap().into());
        Served { child, address, pin, log }
    }

    fn wait_for_log(&self, words: &str) {
        while !self.log.recv_timeout(PATIENCE).expect(words).contains(words) {}
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// Polls until a condition holds, and requires that the player is not disturbed meanwhile.
fn play_until(client: &mut Client, condition: impl Fn(&Client) -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition(client) {
        for update in client.poll() {
            let is_wrong = update == Update::View(Change::Checked { matches: false });
            assert!(!is_wrong && !matches!(update, Update::Interrupted(_) | Update::Closed(_)));
        }
        assert!(Instant::now() < deadline, "gave up waiting");
        std::thread::sleep(Duration::from_millis(2));
    }
}

#[test]
fn a_saved_edit_applies_a_bad_one_is_logged_and_the_player_stays() {
    let folder = tempfile::tempdir().unwrap();
    let save = |text: &str| std::fs::write(folder.path().join("w.toml"), text).unwrap();
    save(STARTER);
    let server = Served::start(folder.path(), "w.toml");
    let config = Config::new(&server.address, Trust::Pin(server.pin.parse().unwrap()));
    let client = &mut Client::connect(config).unwrap();
    play_until(client, |client| client.view().setting().is_some());
    client.order(Order::Take { role: "hero".into() }).unwrap();
    play_until(client, |client| client.view().seat().is_some());
    let hero = client.view().seat().unwrap().actor;

    save(&edited(STARTER, "sight = 25", "sihgt = 25"));
    server.wait_for_log("the old rules stay");
    server.wait_for_log("did you mean `sight`?");

    save(&edited(STARTER, "sight = 25", "sight = 77"));
    play_until(client, |client| {
        let catalogue = &client.view().setting().unwrap().catalogue;
        catalogue.kinds.iter().any(|kind| kind.sight.metres() == 77.0)
    });
    assert_eq!(client.view().seat().unwrap().actor, hero);
}

#[test]
fn in_a_pause_each_save_is_taken_and_a_step_runs_on_the_last() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("w.toml");
    std::fs::write(&path, STARTER).unwrap();
    let data = format!("--data={}", folder.path().display());
    let line = ["", path.to_str().unwrap(), &data, "--listen=127.0.0.1:0", "--http=127.0.0.1:0"];
    let arguments = Serve::augment_args(clap::Command::new("")).get_matches_from(line);
    let server = Serve::from_arg_matches(&arguments).unwrap().start(GameBox::default()).unwrap();
    server.set_pace(Pace { paused: true, speed: 1.0 });

    let sight = |rules: fn(&World) -> &Arc<Rules>| {
        let read = move |realm: &mut Realm| rules(realm.world()).file.kinds["hero"].sight;
        server.with_realm_blocking(read).unwrap()
    };
    for metres in [7.0, 108.0] {
        std::fs::write(&path, edited(STARTER, "sight = 25", &format!("sight = {metres}"))).unwrap();
        let deadline = Instant::now() + PATIENCE;
        while sight(World::coming_rules) != metres {
            assert!(Instant::now() < deadline, "gave up waiting");
            std::thread::sleep(Duration::from_millis(20));
        }
    }
    server.step().unwrap();
    assert_eq!(sight(World::rules), 108.0);
}
