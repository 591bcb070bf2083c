//! The [`Search`] for the most players that are held. It knows nothing of time or processes.

use std::fmt;

use serde::Serialize;

use crate::{Report, Verdict};

/// The search ends when a number that failed is within this factor of one that held.
const PRECISION: f64 = 1.05;
/// The load that a step upwards aims the busier side at.
const AIM: f64 = 0.95;
/// The least and the most that such a step multiplies the players by.
const GROWTH: (f64, f64) = (1.15, 3.0);

/// The trials so far, from which the next follows.
#[derive(Clone, Debug)]
pub(crate) struct Search {
    first: u32,
    most: u32,
    pub trials: Vec<Report>,
}

/// What a search found.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub(crate) struct Capacity {
    /// The most players that were held, or 0.
    pub held: u32,
    /// The fewest that were not, and why.
    pub failed: Option<u32>,
    pub limit: Option<Verdict>,
    /// The players that would fill one core, if each cost what they did in the largest run held.
    pub per_core_by_division: Option<u32>,
}

impl Search {
    pub fn new(first: u32, most: u32) -> Search {
        Search { first: first.min(most), most, trials: Vec::new() }
    }

    /// How many players to try next, unless the search is over.
    pub fn next_players(&self) -> Option<u32> {
        // A failure with no cause in sight may be the machine's doing, so it gets a second chance.
        if let [earlier @ .., last] = &self.trials[..]
            && last.verdict == Verdict::Unexplained
            && earlier.iter().all(|trial| trial.players != last.players)
        {
            return Some(last.players);
        }
        match (self.largest_held(), self.smallest_failed()) {
            (None, None) => Some(self.first),
            (None, Some(failed)) => Some(failed.players / 2).filter(|&players| players > 0),
            (Some(held), None) => {
                let growth = (AIM / load(held)).clamp(GROWTH.0, GROWTH.1);
                let players = (f64::from(held.players) * growth).ceil() as u32;
                (held.players < self.most).then_some(players.min(self.most))
            }
            (Some(held), Some(failed)) => {
                let is_open = f64::from(failed.players) > f64::from(held.players) * PRECISION;
                let middle = held.players.midpoint(failed.players);
                (is_open && middle > held.players).then_some(middle)
            }
        }
    }

    pub fn capacity(&self) -> Capacity {
        let (held, failed) = (self.largest_held(), self.smallest_failed());
        let by_division = |held: &Report| {
            let share = held.server.as_ref()?.server_cpu_share;
            (share > 0.0).then(|| (f64::from(held.players) / share).round() as u32)
        };
        Capacity {
            held: held.map_or(0, |held| held.players),
            failed: failed.map(|failed| failed.players),
            limit: failed.map(|failed| failed.verdict),
            per_core_by_division: held.and_then(by_division),
        }
    }

    fn largest_held(&self) -> Option<&Report> {
        let held = self.trials.iter().filter(|trial| trial.verdict == Verdict::Held);
        held.max_by_key(|trial| trial.players)
    }

    fn smallest_failed(&self) -> Option<&Report> {
        let held = self.largest_held().map_or(0, |held| held.players);
        let failed = self.trials.iter().rev().filter(|trial| trial.players > held);
        failed.min_by_key(|trial| trial.players)
    }
}

/// The share of its cores that the busier side used.
fn load(trial: &Report) -> f64 {
    let server = trial.server.as_ref().map_or(0.0, |server| server.server_cpu_share);
    let cores = f64::from(trial.generator_cores);
    if trial.one_core {
        server.max(trial.generator_cpu_share / cores)
    } else {
        (server + trial.generator_cpu_share) / cores
    }
}

impl fmt::Display for Capacity {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(out, "{} players held; ", self.held)?;
        match self.failed.zip(self.limit) {
            Some((players, verdict)) => write!(out, "{players} {verdict}")?,
            None => write!(out, "no more were tried")?,
        }
        match self.per_core_by_division {
            Some(players) if self.limit != Some(Verdict::ServerLimited) => {
                write!(out, "; {players} for each core by division")
            }
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::ServerReport;

    /// Searches a model in which each side's load is a function of the players.
    fn search(most: u32, server: impl Fn(f64) -> f64, generator: impl Fn(f64) -> f64) -> Search {
        let mut search = Search::new(500, most);
        while let Some(players) = search.next_players() {
            assert!(search.trials.len() < 15, "it does not end");
            let (server, generator) = (server(players.into()), generator(players.into()));
            let verdict = match (server > 1.0, generator > 1.0) {
                (true, _) => Verdict::ServerLimited,
                (false, true) => Verdict::GeneratorLimited,
                (false, false) => Verdict::Held,
            };
            search.trials.push(Report {
                players,
                verdict,
                one_core: true,
                generator_cores: 1,
                generator_cpu_share: generator,
                server: Some(ServerReport { server_cpu_share: server, ..Default::default() }),
                ..Report::default()
            });
        }
        search
    }

    #[test]
    fn the_limit_is_found_to_a_twentieth_however_cost_grows() {
        for limit in [1, 7, 130, 499, 500, 700, 2800, 9000] {
            for power in [0.5, 1.0, 2.0] {
                let cost = |players: f64| (players / f64::from(limit)).powf(power);
                let found = search(10_000, cost, |_| 0.0).capacity();
                assert!(found.held <= limit && found.held * 105 >= limit * 100, "{limit}: {found}");
                assert_eq!(found.limit, Some(Verdict::ServerLimited));
            }
        }
    }

    #[test]
    fn a_steady_cost_takes_few_trials() {
        assert!(search(10_000, |players| players / 2800.0, |_| 0.0).trials.len() <= 6);
    }

    #[test]
    fn when_the_generator_gives_out_the_servers_figure_comes_by_division() {
        let found = search(10_000, |players| players / 5000.0, |players| players / 2000.0);
        let found = found.capacity();
        assert!((1900..=2000).contains(&found.held));
        assert_eq!(found.limit, Some(Verdict::GeneratorLimited));
        assert!(found.to_string().ends_with("5000 for each core by division"), "{found}");
    }

    #[test]
    fn an_unexplained_failure_counts_only_if_it_happens_again() {
        let after = |verdicts: &[Verdict]| {
            let trial = |&verdict| Report { players: 500, verdict, ..Report::default() };
            Search { trials: verdicts.iter().map(trial).collect(), ..Search::new(500, 600) }
        };
        assert_eq!(after(&[Verdict::Unexplained]).next_players(), Some(500));
        assert_eq!(after(&[Verdict::Unexplained; 2]).next_players(), Some(250));
        assert_eq!(after(&[Verdict::Unexplained, Verdict::Held]).capacity().failed, None);
    }

    #[test]
    fn it_ends_at_the_most_allowed_and_when_nothing_holds() {
        let found = search(800, |_| 0.0, |_| 0.0).capacity();
        assert_eq!((found.held, found.failed), (800, None));
        let found = search(800, |_| 2.0, |_| 0.0).capacity();
        assert_eq!((found.held, found.failed), (0, Some(1)));
    }
}
