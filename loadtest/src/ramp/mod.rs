//! A [`Ramp`]: load tests of more and fewer players, until the most that are held is known.

mod page;
mod search;

use std::{fmt, path::PathBuf};

use clap::{Args, value_parser};
pub(crate) use page::write_page;
pub(crate) use search::{Capacity, Search};
use serde::Serialize;

use crate::{Plan, Report, run};

/// The options of `--ramp`.
#[derive(Args, Clone, Debug)]
pub struct Ramp {
    /// Finds the most players that are held at the tick rate, starting from --players.
    #[arg(long = "ramp")]
    pub is_asked: bool,
    /// The most players that the ramp tries.
    #[arg(long, requires = "is_asked", default_value_t = 10_000, value_name = "N", value_parser = value_parser!(u32).range(1..=60_000))]
    pub most: u32,
    /// Where the ramp writes its page of plots.
    #[arg(long, requires = "is_asked", default_value = "hearsay-ramp.html", value_name = "FILE")]
    pub report: PathBuf,
}

/// What a ramp found, and the runs that it took.
#[derive(Clone, Debug, Serialize)]
pub struct RampReport {
    pub(crate) name: String,
    #[serde(flatten)]
    pub(crate) capacity: Capacity,
    pub(crate) trials: Vec<Report>,
}

impl Ramp {
    /// Plays the plan with one number of players after another. Each is told of on standard error
    /// and added to the page as it ends.
    pub fn run(&self, plan: &Plan) -> anyhow::Result<RampReport> {
        let name = plan.server.as_ref().unwrap_or(&plan.world);
        let mut search = Search::new(plan.players, self.most);
        loop {
            let report = RampReport::new(name, &search);
            write_page(&self.report, "Hearsay under a rising load", "", &[&report])?;
            let Some(players) = search.next_players() else { return Ok(report) };
            let trial = run(&Plan { players, ..plan.clone() })?;
            eprintln!("{}", summary(&trial));
            search.trials.push(trial);
        }
    }
}

impl RampReport {
    pub(crate) fn new(name: &str, search: &Search) -> RampReport {
        RampReport { name: name.into(), capacity: search.capacity(), trials: search.trials.clone() }
    }

    /// Whether some number of players was held, and no copy was ever wrong.
    pub fn has_passed(&self) -> bool {
        self.capacity.held > 0 && self.trials.iter().all(|trial| trial.mismatches == 0)
    }
}

impl fmt::Display for RampReport {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}: {}", self.name, self.capacity)
    }
}

/// One trial in one line.
pub(crate) fn summary(trial: &Report) -> String {
    let Report { players, joined, ticks_per_second, mismatches, checks, verdict, .. } = trial;
    let server = trial.server.as_ref().map(|server| {
        let (share, micros) = (server.server_cpu_share, server.server_cpu_us_per_player_tick);
        format!("server {share:.2} cores ({micros:.1} µs), ")
    });
    let causes: String = trial.causes.keys().map(|cause| format!("; {cause:?}")).collect();
    format!(
        "{joined:>6} of {players} players: {ticks_per_second:.1} Hz, age p99 {:.0} ms, {}generator \
         {:.2}, {mismatches} of {checks} checks wrong: {verdict}{causes}",
        trial.frame_age_ms.p99,
        server.unwrap_or_default(),
        trial.generator_cpu_share,
    )
}
