//! Each [`Entrant`] in the comparison, and how it is run in processes of its own.

use std::{
    fmt,
    process::{Command, ExitCode},
    time::{Duration, Instant},
};

use anyhow::{Context, ensure};
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

use super::{Compare, TICK_RATE, floor, process::Process};
use crate::{
    Percentiles, Report, Verdict,
    cores::{self, CoreSplit},
};

/// The environment variable that makes this program play one part of a comparison.
const PART: &str = "HEARSAY_LOADTEST_PART";
const OLDEST_NODE: u32 = 26;
const WARM_UP_TICKS: u32 = 100;
const WARM_UP: Duration = Duration::from_secs(3);
/// The time that a trial has to start, join and stop in.
const TRIAL_PATIENCE: Duration = Duration::from_secs(25);
/// The time that each tick without transport may take, for each player.
const BENCH_PATIENCE: Duration = Duration::from_millis(1);

/// A server, and the world that it runs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Entrant {
    Hearsay(&'static str),
    Colyseus(&'static str),
    Floor,
}

/// A run without transport. These are figures of `hearsay bench`.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Bench {
    pub seen_per_player: f64,
    pub simulate_ms: Percentiles,
    pub replicate_ms: Percentiles,
    pub bytes_per_player_tick: f64,
    pub comparisons: u64,
    pub mismatches: u64,
}

impl Entrant {
    pub fn most_players(self) -> u32 {
        // More would make the world too wide for Colyseus's 16-bit positions.
        if matches!(self, Entrant::Colyseus(_)) { 4000 } else { 10_000 }
    }

    /// Times ticks without transport, on one core. The floor has no such work.
    pub fn bench(self, options: &Compare) -> anyhow::Result<Option<Bench>> {
        let &Compare { players, ticks, seed, .. } = options;
        let work = BENCH_PATIENCE * players * (WARM_UP_TICKS + ticks);
        let (split, deadline) = (CoreSplit::new()?, Instant::now() + TRIAL_PATIENCE + work);
        let start = |command| Process::start("the benchmark", command, Some(&split), deadline);
        match self {
            Entrant::Hearsay(world) => {
                let mut command = part("hearsay")?;
                command.args(["bench", world, "--json", &format!("--seed={seed}")]);
                command.args([format!("--players={players}"), format!("--ticks={ticks}")]);
                command.arg(format!("--warm-up={WARM_UP_TICKS}"));
                start(command)?.hear()
            }
            Entrant::Colyseus(world) => start(options.script("bench.js"))?.ask(json!({
                "world": world, "players": players, "seed": seed,
                "warm_up": WARM_UP_TICKS, "ticks": ticks,
            })),
            Entrant::Floor => Ok(None),
        }
    }

    /// Plays over loopback, with the server on one core and its players on the others.
    pub fn trial(self, options: &Compare, players: u32) -> anyhow::Result<Report> {
        let &Compare { seconds, seed, .. } = options;
        let deadline = Instant::now() + TRIAL_PATIENCE + WARM_UP + Duration::from_secs(seconds);
        let (commands, world) = match self {
            Entrant::Hearsay(world) => {
                let mut command = Command::new(std::env::current_exe()?);
                command.args(["--json", "--one-core", "--stay=0", "--world", world]);
                command.args([format!("--players={players}"), format!("--seed={seed}")]);
                command.arg(format!("--warm-up={}", WARM_UP.as_secs()));
                command.arg(format!("--seconds={seconds}"));
                return Process::start("the load test", command, None, deadline)?.hear();
            }
            Entrant::Colyseus(world) => {
                ([options.script("server.js"), options.script("players.js")], Some(world))
            }
            Entrant::Floor => ([part("floor-server")?, part("floor-players")?], None),
        };
        let setup = json!({ "world": world, "players": players, "seed": seed });
        let report = conduct(commands, setup, seconds, deadline)?;
        let report = Report { players, seconds: seconds as f64, tick_rate: TICK_RATE, ..report };
        Ok(Report { verdict: Verdict::of(&report, 0.0), ..report })
    }
}

/// Leads a server and its players through joining, warming up and measuring. Each then gives the
/// figures that it knows.
fn conduct(
    [server, players]: [Command; 2],
    mut setup: Value,
    seconds: u64,
    deadline: Instant,
) -> anyhow::Result<Report> {
    let split = CoreSplit::new()?;
    let mut server = Process::start("the server", server, Some(&split), deadline)?;
    let mut players = Process::start("the players", players, None, deadline)?;
    setup["server"] = server.ask(&setup)?;
    players.ask::<()>(&setup)?;
    server.tell("play")?;
    std::thread::sleep(WARM_UP);
    let timetable: Value = server.ask("measure")?;
    players.tell(timetable)?;
    std::thread::sleep(Duration::from_secs(seconds));
    let mut figures: Map<String, Value> = server.ask("report")?;
    figures.append(&mut players.ask("report")?);
    let report = serde_json::from_value(figures.into())?;
    Ok(Report { one_core: true, generator_cores: cores::available(), ..report })
}

impl Compare {
    fn script(&self, name: &str) -> Command {
        let mut command = Command::new(&self.node);
        command.arg(self.colyseus.join(name)).env("NODE_ENV", "production");
        command
    }

    /// Makes sure that Colyseus can run, and gives the version of Node.
    pub(super) fn check_node(&self) -> anyhow::Result<String> {
        let need = format!("Colyseus needs Node {OLDEST_NODE} or later, on PATH or by --node");
        let output = Command::new(&self.node).arg("--version").output();
        let output = output.with_context(|| format!("{need}: cannot run {:?}", self.node))?;
        let version = String::from_utf8_lossy(&output.stdout).trim().to_owned();
        let major = version.trim_start_matches('v').split('.').next().and_then(|n| n.parse().ok());
        ensure!(major >= Some(OLDEST_NODE), "{need}: {:?} is {version:?}", self.node);
        let folder = self.colyseus.display();
        ensure!(
            self.colyseus.join("server.js").exists(),
            "{folder} does not hold the Colyseus scripts: give loadtest/colyseus as --colyseus"
        );
        ensure!(
            self.colyseus.join("node_modules/@colyseus/core").exists(),
            "Colyseus is not installed: run `npm ci` in {folder}"
        );
        Ok(version)
    }
}

fn part(name: &str) -> anyhow::Result<Command> {
    let mut command = Command::new(std::env::current_exe()?);
    command.env(PART, name);
    Ok(command)
}

/// If this process was started as a part of a comparison, plays it, and gives the code to exit with.
pub fn take_part_if_asked() -> Option<ExitCode> {
    let outcome = match std::env::var(PART).ok()?.as_str() {
        "hearsay" => return Some(hearsay_server::main::<()>()),
        "floor-server" => floor::serve(),
        "floor-players" => floor::play(),
        _ => return None,
    };
    let outcome = outcome.inspect_err(|error| eprintln!("error: {error:#}"));
    Some(if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE })
}

impl fmt::Display for Entrant {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match self {
            Entrant::Hearsay(world) => write!(out, "Hearsay {world}"),
            Entrant::Colyseus(world) => write!(out, "Colyseus {world}"),
            Entrant::Floor => write!(out, "bare quinn"),
        }
    }
}
