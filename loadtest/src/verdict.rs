//! The [`Verdict`] on a run: whether the tick rate was held, and if not, whose fault that was.

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::Report;

/// The share of the world's rate that players must see.
const RATE_HELD: f64 = 0.97;
/// A process that uses this share of its cores has no time to spare in the busy part of a tick.
const SATURATED: f64 = 0.85;

/// Whether a run kept up.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// Everybody stayed with a true copy, ticks came at the world's rate, and frames were fresh.
    Held,
    /// The server ran out of CPU time.
    ServerLimited,
    /// The players ran out first, so the run says nothing of the server's limit.
    GeneratorLimited,
    /// It was not held, though neither was seen to run out.
    #[default]
    Unexplained,
}

impl Verdict {
    /// Judges a run over a link that adds `round_trip_ms`.
    pub(crate) fn of(report: &Report, round_trip_ms: f64) -> Verdict {
        let rate = f64::from(report.tick_rate);
        let fresh_ms = 1000.0 / rate + round_trip_ms;
        // A short run sees a tick more or fewer by chance.
        let is_held = report.has_passed()
            && report.ticks_per_second >= rate * RATE_HELD - 1.0 / report.seconds
            && report.frame_age_ms.p50 <= fresh_ms
            && report.frame_age_ms.p99 <= 2.0 * fresh_ms;
        if is_held { Verdict::Held } else { Verdict::blame(report) }
    }

    fn blame(report: &Report) -> Verdict {
        let (generator, cores) = (report.generator_cpu_share, f64::from(report.generator_cores));
        let server = report.server.as_ref().map_or(0.0, |server| server.server_cpu_share);
        let is_generator_full = generator >= SATURATED * cores;
        let tick_ms = report.server.as_ref().map_or(0.0, |server| server.tick_ms.p50);
        let is_tick_too_long = tick_ms * f64::from(report.tick_rate) >= SATURATED * 1000.0;
        let are_shared_cores_full = !report.one_core && generator + server >= SATURATED * cores;
        if are_shared_cores_full && generator > server {
            Verdict::GeneratorLimited
        } else if are_shared_cores_full
            || is_tick_too_long
            || (report.one_core && server >= SATURATED)
        {
            Verdict::ServerLimited
        } else if is_generator_full {
            Verdict::GeneratorLimited
        } else {
            Verdict::Unexplained
        }
    }
}

impl fmt::Display for Verdict {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(match self {
            Verdict::Held => "held",
            Verdict::ServerLimited => "not held: the server was the limit",
            Verdict::GeneratorLimited => {
                "not held: the load generator was the limit, not the server"
            }
            Verdict::Unexplained => "not held, though neither side was seen to run out of CPU",
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Percentiles, ServerReport};

    /// A run at the full rate. There are two cores, shared or one each.
    fn run(one_core: bool, server: f64, generator: f64, age_ms: f64) -> Report {
        Report {
            players: 100,
            joined: 100,
            seconds: 10.0,
            tick_rate: 20,
            ticks_per_second: 20.0,
            frame_age_ms: Percentiles { p50: age_ms / 4.0, p99: age_ms, max: age_ms },
            one_core,
            generator_cores: if one_core { 1 } else { 2 },
            generator_cpu_share: generator,
            server: Some(ServerReport { server_cpu_share: server, ..Default::default() }),
            ..Report::default()
        }
    }

    #[test]
    fn holding_takes_everybody_with_true_copies_at_the_rate_and_fresh() {
        let good = || run(true, 0.95, 0.95, 90.0);
        assert_eq!(Verdict::of(&good(), 0.0), Verdict::Held);
        for bad in [
            Report { joined: 99, ..good() },
            Report { mismatches: 1, ..good() },
            Report { ticks_per_second: 19.0, ..good() },
            run(true, 0.95, 0.95, 110.0),
        ] {
            assert_ne!(Verdict::of(&bad, 0.0), Verdict::Held, "{bad}");
        }
    }

    #[test]
    fn a_slow_link_is_allowed_for() {
        assert_eq!(Verdict::of(&run(true, 0.5, 0.5, 250.0), 100.0), Verdict::Held);
    }

    #[test]
    fn the_side_that_ran_out_of_cpu_is_blamed() {
        for (one_core, server, generator, verdict) in [
            (true, 0.99, 0.5, Verdict::ServerLimited),
            (true, 0.99, 0.99, Verdict::ServerLimited),
            (true, 0.6, 0.99, Verdict::GeneratorLimited),
            (true, 0.5, 0.5, Verdict::Unexplained),
            (false, 0.6, 1.3, Verdict::GeneratorLimited),
            (false, 1.3, 0.6, Verdict::ServerLimited),
            (false, 0.9, 0.3, Verdict::Unexplained),
        ] {
            assert_eq!(Verdict::of(&run(one_core, server, generator, 500.0), 0.0), verdict);
        }
    }
}
