//! Kills a server again and again under load, and holds its store to what players were shown.

use std::{
    fmt,
    net::UdpSocket,
    path::Path,
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use hearsay_server::{sim::GameBox, store::Recording};
use indicatif::ProgressIterator;
use rand::RngExt;
use serde::Serialize;

use super::{Crowd, Stage, host::Host, witness::Witness};

const WITNESSES: usize = 4;
const PATIENCE: Duration = Duration::from_secs(60);
const LONGEST_PLAY: Duration = Duration::from_secs(2);
/// One kill in this many comes while the server is still starting.
const KILLS_PER_EARLY_KILL: u32 = 5;

#[derive(Default, Serialize)]
pub(super) struct Report {
    kills: u32,
    ticks: u64,
    orders_checked: u64,
    positions_compared: u32,
    slowest_return_seconds: f64,
}

struct Trial {
    witnesses: Vec<Witness>,
    crowd: Crowd,
    report: Report,
}

pub(super) fn run(stage: &Stage, kills: u32) -> anyhow::Result<Report> {
    let (data, mut random) = (tempfile::tempdir()?, stage.random(0));
    let began = Instant::now();
    let mut host = Host::spawn(stage, data.path(), &lasting_address()?)?;
    let (config, start_up) = (host.ready()?, began.elapsed());
    let crowd = Crowd::start(stage, &config, Duration::ZERO)?;
    let witnesses =
        (0..WITNESSES).map(|_| Witness::dial(&crowd, &config)).collect::<Result<_, _>>()?;
    let mut trial = Trial { witnesses, crowd, report: Report::default() };
    trial.await_everybody(stage.players, 0)?;

    let mut lifetime = LONGEST_PLAY;
    for kill in (1..kills + 1).progress() {
        let end = Instant::now() + lifetime.mul_f64(random.random());
        trial.play_until(|_| Instant::now() >= end)?;
        drop(host);
        trial
            .examine(data.path())
            .with_context(|| format!("after kill {kill} with seed {}", stage.seed))?;

        let (restarted, entries) = (Instant::now(), trial.entries());
        host = Host::spawn(stage, data.path(), &config.address)?;
        lifetime = start_up;
        if kill == kills || !random.random_ratio(1, KILLS_PER_EARLY_KILL) {
            host.ready()?;
            trial.await_everybody(stage.players, entries)?;
            let slowest = &mut trial.report.slowest_return_seconds;
            (*slowest, lifetime) = (slowest.max(restarted.elapsed().as_secs_f64()), LONGEST_PLAY);
        }
    }
    let orders_checked = trial.witnesses.iter().map(|witness| witness.answers).sum();
    Ok(Report { kills, orders_checked, ..trial.report })
}

/// Systems give clients ports from 32768 up, and one could get the server's while it is dead.
fn lasting_address() -> anyhow::Result<String> {
    let mut addresses =
        (0..100).map(|_| format!("127.0.0.1:{}", rand::random_range(20_000..30_000)));
    addresses.find(|address| UdpSocket::bind(address).is_ok()).context("no UDP port is free")
}

impl Trial {
    fn play_until(&mut self, is_done: impl Fn(&Trial) -> bool) -> anyhow::Result<()> {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.witnesses.iter_mut().try_for_each(Witness::play)?;
            if is_done(self) {
                return self.crowd.verdict();
            }
            ensure!(Instant::now() < deadline, "some players did not come back");
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// How many times anybody has been let in.
    fn entries(&self) -> u32 {
        let witnesses: u32 = self.witnesses.iter().map(|witness| witness.joins).sum();
        witnesses + self.crowd.count(|tally| tally.joined + tally.reconnects)
    }

    fn await_everybody(&mut self, players: u32, entries_before: u32) -> anyhow::Result<()> {
        self.play_until(|trial| trial.entries() >= entries_before + players + WITNESSES as u32)
    }

    /// Replays all that the dead server left, and compares the result with what was shown.
    fn examine(&mut self, data: &Path) -> anyhow::Result<()> {
        let world = Recording::open(data)?.replay(&GameBox::default())?.world;
        self.play_until(|_| true)?;
        let shown = self.crowd.count(|tally| tally.newest.map(|newest| newest.tick));
        ensure!(shown <= Some(world.tick()), "a tick was shown and is undone");
        for witness in &self.witnesses {
            self.report.positions_compared += u32::from(witness.testify(&world)?);
        }
        self.report.ticks = world.tick().0;
        Ok(())
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Report { kills, ticks, orders_checked, positions_compared, slowest_return_seconds } =
            self;
        writeln!(out, "{kills} kills in {ticks} ticks undid nothing.")?;
        writeln!(
            out,
            "Checked {orders_checked} answered orders and {positions_compared} positions."
        )?;
        write!(out, "Everybody was back within {slowest_return_seconds:.1} s of each restart.")
    }
}
