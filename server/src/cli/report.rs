//! How commands print their results, and the [`Spread`] of timings that several report.

use std::{
    fmt::{self, Display},
    io::Write,
    time::Duration,
};

use hdrhistogram::Histogram;
use serde::Serialize;

/// Prints a result as one JSON object, or for people.
pub fn print(report: &(impl Serialize + Display), json: bool) -> anyhow::Result<()> {
    let text = if json { serde_json::to_string(report)? } else { report.to_string() };
    Ok(writeln!(std::io::stdout(), "{text}")?)
}

/// Durations, kept to three significant figures in bounded memory.
pub struct Durations(Histogram<u64>);

impl Default for Durations {
    fn default() -> Durations {
        Durations(Histogram::new(3).expect("three figures are allowed"))
    }
}

impl Durations {
    pub fn record(&mut self, duration: Duration) {
        self.0 += duration.as_nanos() as u64;
    }

    pub fn spread(&self) -> Spread {
        let milliseconds = |quantile| self.0.value_at_quantile(quantile) as f64 / 1e6;
        Spread { p50: milliseconds(0.5), p99: milliseconds(0.99), max: milliseconds(1.0) }
    }
}

/// Percentiles in milliseconds.
#[derive(Clone, Copy, Debug, Serialize)]
pub struct Spread {
    pub p50: f64,
    pub p99: f64,
    pub max: f64,
}

impl Display for Spread {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "{:.3} ms median, {:.3} ms p99, {:.3} ms at most", self.p50, self.p99, self.max)
    }
}
