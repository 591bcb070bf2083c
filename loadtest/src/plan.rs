//! What a load test is to do: its [`Plan`].

use std::{num::NonZeroU8, path::PathBuf, time::Duration};

use clap::{Args, value_parser};
use hearsay_client::{Faults, Pin};

/// One load test.
#[derive(Args, Clone, Debug)]
pub struct Plan {
    /// How many players, each with a connection and a UDP socket of their own.
    #[arg(long, default_value_t = 100, value_name = "N", value_parser = value_parser!(u32).range(1..=60_000))]
    pub players: u32,
    /// How long to measure, once all have joined and warmed up.
    #[arg(long, default_value_t = 20, value_name = "S", value_parser = value_parser!(u64).range(1..=604_800))]
    pub seconds: u64,
    /// How long to play before measuring.
    #[arg(long, default_value_t = 2, value_name = "S", value_parser = value_parser!(u64).range(0..=3600))]
    pub warm_up: u64,
    /// A running server's host and port [default: start one on --world].
    #[arg(long, value_name = "ADDR", conflicts_with_all = ["world", "set", "net_threads"])]
    pub server: Option<String>,
    /// That server's pin [default: trust the system's roots].
    #[arg(long, requires = "server")]
    pub pin: Option<Pin>,
    /// That server's token-key file, to join with tokens instead of as guests.
    #[arg(long, value_name = "FILE", requires = "server")]
    pub token_key: Option<PathBuf>,
    /// The realm that those tokens are for.
    #[arg(long, default_value = "default", value_name = "NAME")]
    pub realm: String,
    /// The world of the load test's own server: a file or the name of a shipped world.
    #[arg(long, default_value = "vale")]
    pub world: String,
    /// Changes a value of that world.
    #[arg(long, value_name = "PATH=VALUE")]
    pub set: Vec<String>,
    /// That server's network threads.
    #[arg(long, value_name = "N")]
    pub net_threads: Option<NonZeroU8>,
    /// Keeps that server to one core, and the players to the others (Linux).
    #[arg(long, conflicts_with = "server")]
    pub one_core: bool,
    /// Seeds the players, the link and the world.
    #[arg(long, default_value_t = 1, value_name = "N")]
    pub seed: u64,
    /// The share of packets lost each way.
    #[arg(long, default_value_t = 0.0, value_name = "PERCENT", value_parser = percent)]
    pub loss: f64,
    /// The round trip to add.
    #[arg(long, default_value_t = 0, value_name = "MS", value_parser = value_parser!(u64).range(0..=2000))]
    pub rtt: u64,
    /// How long a player stays, on average, before leaving and returning. 0 is for ever.
    #[arg(long, default_value_t = 120, value_name = "S")]
    pub stay: u32,
}

impl Plan {
    /// What the link should do to packets, if anything.
    pub(crate) fn faults(&self) -> Option<Faults> {
        let delay = Duration::from_millis(self.rtt) / 2;
        let faults = Faults { loss: self.loss / 100.0, delay, ..Faults::default() };
        (faults != Faults::default()).then_some(faults)
    }
}

fn percent(text: &str) -> Result<f64, &'static str> {
    let number = text.trim_end_matches('%').parse().ok();
    number.filter(|number| (0.0..=100.0).contains(number)).ok_or("give a number from 0 to 100")
}
