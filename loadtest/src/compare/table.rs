//! A [`Comparison`] as tables for people.

use std::fmt;

use super::{Bench, Comparison, Standing};
use crate::Report;

/// A row's title, its decimal places, and how to read it from an entrant.
type Row = (&'static str, usize, fn(&Standing) -> Option<f64>);

const WITHOUT_TRANSPORT: [Row; 6] = [
    ("actors seen by a player", 1, |of| Some(bench(of)?.seen_per_player)),
    ("simulate, median ms a tick", 3, |of| Some(bench(of)?.simulate_ms.p50)),
    ("replicate, median ms a tick", 3, |of| Some(bench(of)?.replicate_ms.p50)),
    ("both", 3, |of| bench(of).map(|bench| bench.simulate_ms.p50 + bench.replicate_ms.p50)),
    ("payload bytes *", 1, |of| Some(bench(of)?.bytes_per_player_tick)),
    ("wrong copies", 0, |of| Some(bench(of)?.mismatches as f64)),
];
const OVER_LOOPBACK: [Row; 6] = [
    ("players", 0, |of| Some(first(of)?.joined.into())),
    ("server CPU µs *", 1, |of| Some(first(of)?.server.as_ref()?.server_cpu_us_per_player_tick)),
    ("payload bytes *", 1, |of| Some(first(of)?.bytes_per_player_tick)),
    ("UDP or TCP payload bytes *", 1, |of| Some(first(of)?.udp_bytes_per_player_tick)),
    ("server memory, MiB", 0, |of| Some(first(of)?.server.as_ref()?.server_rss_mib)),
    ("wrong copies, in all runs", 0, |of| {
        let checked = of.ramp.trials.iter().filter(|trial| trial.checks > 0);
        checked.map(|trial| trial.mismatches as f64).reduce(|a, b| a + b)
    }),
];
const CAPACITY: [Row; 3] = [
    ("most held", 0, |of| Some(of.ramp.capacity.held.into())),
    ("fewest not held", 0, |of| of.ramp.capacity.failed.map(f64::from)),
    ("by division", 0, |of| of.ramp.capacity.per_core_by_division.map(f64::from)),
];

fn bench(standing: &Standing) -> Option<&Bench> {
    standing.without_transport.as_ref()
}

fn first(standing: &Standing) -> Option<&Report> {
    standing.ramp.trials.iter().find(|trial| trial.joined > 0)
}

impl Comparison {
    pub(super) fn costs(&self) -> String {
        let without = format!("Without transport, {} players", self.bench_players);
        let mut text = self.line("", |standing| standing.ramp.name.clone());
        for (title, rows) in [
            (without.as_str(), &WITHOUT_TRANSPORT[..]),
            ("Over loopback", &OVER_LOOPBACK),
            ("Players on one core at 20 Hz", &CAPACITY),
        ] {
            text += &format!("{title}\n");
            for (title, places, read) in rows {
                text += &self.line(title, |standing| {
                    read(standing).map_or("-".into(), |value| format!("{value:.places$}"))
                });
            }
        }
        text + &format!("* for each player and tick. Colyseus ran on Node {}.\n", self.node)
    }

    fn line(&self, title: &str, cell: impl Fn(&Standing) -> String) -> String {
        let cells = self.entrants.iter().map(|standing| format!("{:>17}", cell(standing)));
        format!("  {title:28}{}\n", cells.collect::<String>())
    }
}

impl fmt::Display for Comparison {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "{}", self.costs())?;
        self.entrants.iter().try_for_each(|standing| write!(out, "{}", standing.ramp))
    }
}

impl fmt::Display for Bench {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let (simulate, replicate) = (self.simulate_ms.p50, self.replicate_ms.p50);
        write!(
            out,
            "without transport: simulate {simulate:.3} ms, replicate {replicate:.3} ms, {:.1} bytes, \
             {} of {} copies wrong",
            self.bytes_per_player_tick, self.mismatches, self.comparisons
        )
    }
}
