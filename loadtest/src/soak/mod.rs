//! The faults that take too long to be tests: each is a [`Soak`].

mod churn;
mod host;
mod kills;
mod levels;
mod month;
mod witness;

use std::{
    fmt::Display,
    sync::{Arc, Mutex},
    time::Duration,
};

use clap::{Args, Subcommand, value_parser};
use hearsay_client::Config;
use hearsay_server::{cli::Serve, store::Settings};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use serde::Serialize;
use tokio::runtime::Runtime;

use crate::{player::Player, tally::Tally};

/// Short, so that the disk is seen to level off, and kills often land in the middle of a snapshot.
const STORAGE: Settings =
    Settings { snapshot_seconds: 1, history_seconds: 30, accept_divergence: false };

/// A long run that ends in an error at the first thing wrong.
#[derive(Subcommand)]
pub enum Soak {
    /// Kill a loaded server at random moments, and require that nothing shown is undone.
    Kills {
        /// The world and its players.
        #[command(flatten)]
        stage: Stage,
        /// How many times.
        #[arg(long, default_value_t = 100, value_name = "N")]
        kills: u32,
    },
    /// Have players join and leave, and require that memory, the world and the disk level off.
    Churn {
        /// The world and its players.
        #[command(flatten)]
        stage: Stage,
        /// How long. A guest is remembered for over ten minutes, so nothing is level before then.
        #[arg(long, default_value_t = 20, value_name = "N", value_parser = value_parser!(u32).range(1..=10_080))]
        minutes: u32,
    },
    /// Run and store a small world as fast as it goes, and require the same.
    Month {
        /// The world and its players.
        #[command(flatten)]
        stage: Stage,
        /// Days of game time.
        #[arg(long, default_value_t = 30, value_name = "N", value_parser = value_parser!(u32).range(1..=3650))]
        days: u32,
    },
    /// The server of the first two, in a process of its own.
    #[command(hide = true)]
    Host(Box<Serve>),
}

/// What a soak is played on.
#[derive(Args)]
pub struct Stage {
    /// A file or the name of a shipped world.
    #[arg(long, default_value = "vale")]
    world: String,
    /// Changes a value of that world.
    #[arg(long, value_name = "PATH=VALUE")]
    set: Vec<String>,
    /// How many players, and how many the world is laid out for.
    #[arg(long, default_value_t = 30, value_name = "N", value_parser = value_parser!(u32).range(1..=10_000))]
    players: u32,
    /// Seeds the players, the faults and the world.
    #[arg(long, default_value_t = 1, value_name = "N")]
    seed: u64,
}

impl Soak {
    /// Runs to the end, and prints a report.
    pub fn run(self, json: bool) -> anyhow::Result<()> {
        rlimit::increase_nofile_limit(u64::MAX)?;
        let levels = match self {
            Soak::Host(serve) => return host::serve(*serve),
            Soak::Kills { stage, kills } => return print(&kills::run(&stage, kills)?, json),
            Soak::Churn { stage, minutes } => churn::run(&stage, minutes)?,
            Soak::Month { stage, days } => month::run(&stage, days)?,
        };
        print(&levels, json)?;
        levels.verdict()
    }
}

fn print(report: &(impl Serialize + Display), json: bool) -> anyhow::Result<()> {
    println!("{}", if json { serde_json::to_string(report)? } else { report.to_string() });
    Ok(())
}

impl Stage {
    fn settings(&self) -> Vec<String> {
        [&[format!("players={}", self.players)], &self.set[..]].concat()
    }

    fn random(&self, stream: u64) -> ChaCha8Rng {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(stream);
        random
    }
}

/// The load test's players, who play until this is dropped.
struct Crowd {
    runtime: Runtime,
    tally: Arc<Mutex<Tally>>,
}

impl Crowd {
    fn start(stage: &Stage, config: &Config, stay: Duration) -> anyhow::Result<Crowd> {
        let crowd = Crowd { runtime: Runtime::new()?, tally: Arc::default() };
        for index in 0..stage.players {
            let random = stage.random(u64::from(index) + 1);
            let player = Player::new(index, config.clone(), random, stay, crowd.tally.clone());
            crowd.runtime.spawn(player.play());
        }
        Ok(crowd)
    }

    fn count<T>(&self, read: impl FnOnce(&Tally) -> T) -> T {
        read(&self.tally.lock().expect("counting never panics"))
    }

    fn verdict(&self) -> anyhow::Result<()> {
        self.count(|Tally { mismatches, disconnects, causes, .. }| {
            anyhow::ensure!(*mismatches == 0, "{mismatches} copies failed their hash");
            anyhow::ensure!(
                *disconnects == 0,
                "{disconnects} players were lost for good: {causes:?}"
            );
            Ok(())
        })
    }
}
