//! [`Compare`]: the benchmark worlds on Hearsay and on Colyseus in one run, with bare quinn as
//! the floor.

mod entrant;
mod floor;
mod process;
mod table;

use std::{
    path::PathBuf,
    time::{Duration, Instant},
};

use anyhow::Context;
use clap::{Args, value_parser};
pub use entrant::take_part_if_asked;
use entrant::{Bench, Entrant};
use serde::Serialize;

use crate::{
    RampReport, Report,
    cores::CoreSplit,
    ramp::{self, Search},
};

const TICK_RATE: u32 = 20;
const ENTRANTS: [Entrant; 5] = [
    Entrant::Hearsay("meadow"),
    Entrant::Colyseus("meadow"),
    Entrant::Hearsay("swarm"),
    Entrant::Colyseus("swarm"),
    Entrant::Floor,
];

/// The options of a comparison.
#[derive(Args, Clone, Debug)]
pub struct Compare {
    /// Players in the runs without transport.
    #[arg(long, default_value_t = 1000, value_name = "N", value_parser = value_parser!(u32).range(1..=4000))]
    players: u32,
    /// Ticks to measure in those runs, after 100 to warm up.
    #[arg(long, default_value_t = 100, value_parser = value_parser!(u32).range(1..=10_000))]
    ticks: u32,
    /// Players in the first run over loopback, which is the one that costs are compared at.
    #[arg(long, default_value_t = 500, value_name = "N", value_parser = value_parser!(u32).range(1..=4000))]
    first: u32,
    /// The most players that a ramp tries.
    #[arg(long, default_value_t = 10_000, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    most: u32,
    /// How long to measure each run over loopback.
    #[arg(long, default_value_t = 4, value_name = "S", value_parser = value_parser!(u64).range(1..=600))]
    seconds: u64,
    /// How long to take in all. Ramps that would take longer stop short, less precise.
    #[arg(long, default_value_t = 6, value_name = "N", value_parser = value_parser!(u64).range(0..=1440))]
    minutes: u64,
    /// Seeds the worlds and the players.
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u32,
    /// Node 26 or later.
    #[arg(long, default_value = "node", value_name = "PROGRAM")]
    node: PathBuf,
    /// The folder of the Colyseus scripts, after `npm ci` in it.
    #[arg(long, default_value = "loadtest/colyseus", value_name = "DIR")]
    colyseus: PathBuf,
    /// Where to write the page of plots.
    #[arg(long, default_value = "hearsay-compare.html", value_name = "FILE")]
    report: PathBuf,
}

/// What a comparison found.
#[derive(Debug, Serialize)]
pub struct Comparison {
    node: String,
    bench_players: u32,
    entrants: Vec<Standing>,
}

/// What is known of one entrant.
#[derive(Debug, Serialize)]
struct Standing {
    #[serde(skip)]
    entrant: Entrant,
    #[serde(skip)]
    search: Search,
    #[serde(skip)]
    last_trial_took: Duration,
    without_transport: Option<Bench>,
    #[serde(flatten)]
    ramp: RampReport,
}

impl Compare {
    /// Runs it all. Each result is told of on standard error and added to the page as it comes,
    /// and a run that breaks costs only its own figures.
    pub fn run(&self) -> anyhow::Result<Comparison> {
        let deadline = Instant::now() + Duration::from_secs(self.minutes * 60);
        rlimit::increase_nofile_limit(u64::MAX).context("cannot raise the limit on open files")?;
        let node = self.check_node()?;
        drop(CoreSplit::new()?);
        let mut comparison = Comparison {
            node,
            bench_players: self.players,
            entrants: ENTRANTS.map(|entrant| Standing::new(entrant, self)).into(),
        };
        if cfg!(debug_assertions) {
            eprintln!(
                "warning: this is a debug build, so Hearsay's and quinn's figures are too high"
            );
        }
        self.write_page(&comparison)?;
        for standing in &mut comparison.entrants {
            standing.bench(self);
        }
        // Taking turns spreads both the machine's noise and a shortage of time over all entrants.
        loop {
            let mut is_over = true;
            for index in 0..ENTRANTS.len() {
                if let Some(players) = comparison.entrants[index].next_players(deadline) {
                    comparison.entrants[index].try_players(self, players);
                    self.write_page(&comparison)?;
                    is_over = false;
                }
            }
            if is_over {
                return Ok(comparison);
            }
        }
    }

    fn write_page(&self, comparison: &Comparison) -> anyhow::Result<()> {
        let ramps: Vec<_> = comparison.entrants.iter().map(|standing| &standing.ramp).collect();
        let title = "Hearsay, Colyseus and bare quinn on one core";
        ramp::write_page(&self.report, title, &comparison.costs(), &ramps)
    }
}

impl Standing {
    fn new(entrant: Entrant, options: &Compare) -> Standing {
        let search = Search::new(options.first, options.most.min(entrant.most_players()));
        let ramp = RampReport::new(&entrant.to_string(), &search);
        Standing { entrant, search, last_trial_took: Duration::ZERO, without_transport: None, ramp }
    }

    fn bench(&mut self, options: &Compare) {
        match self.entrant.bench(options) {
            Ok(bench) => self.without_transport = bench,
            Err(error) => eprintln!("{}: no figures without transport: {error:#}", self.entrant),
        }
        if let Some(bench) = &self.without_transport {
            eprintln!("{:16}{bench}", self.ramp.name);
        }
    }

    /// The first trial is run however late it is.
    fn next_players(&self, deadline: Instant) -> Option<u32> {
        let has_time = Instant::now() + self.last_trial_took < deadline;
        self.search.next_players().filter(|_| has_time || self.search.trials.is_empty())
    }

    fn try_players(&mut self, options: &Compare, players: u32) {
        let started = Instant::now();
        let trial = self.entrant.trial(options, players).unwrap_or_else(|error| Report {
            players,
            causes: [(format!("{error:#}"), 1)].into(),
            ..Report::default()
        });
        self.last_trial_took = started.elapsed();
        eprintln!("{:16}{}", self.ramp.name, ramp::summary(&trial));
        self.search.trials.push(trial);
        self.ramp = RampReport::new(&self.ramp.name, &self.search);
    }
}

impl Comparison {
    /// Whether every entrant gave its figures, and every copy was right.
    pub fn has_passed(&self) -> bool {
        self.entrants.iter().all(|standing| {
            let is_bench_right = match &standing.without_transport {
                Some(bench) => bench.mismatches == 0,
                None => standing.entrant == Entrant::Floor,
            };
            is_bench_right && standing.ramp.has_passed()
        })
    }
}
