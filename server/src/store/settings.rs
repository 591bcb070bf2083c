//! The [`Settings`] of a store, each a command-line flag and a `HEARSAY_*` variable.

use clap::{Args, builder::BoolishValueParser, value_parser};

const SNAPSHOT_SECONDS: u32 = 5;
const HISTORY_SECONDS: u32 = 300;

/// How much is stored, and how often.
#[derive(Args, Clone, Debug)]
#[group(id = "storage")]
pub struct Settings {
    /// Real time between snapshots. Less shortens a restart after a crash, and writes more.
    #[arg(
        long, env = "HEARSAY_SNAPSHOT_SECONDS", default_value_t = SNAPSHOT_SECONDS,
        value_name = "S", value_parser = value_parser!(u32).range(1..=3600)
    )]
    pub snapshot_seconds: u32,
    /// Game time that `hearsay replay` can go back over. Up to twice as much is on the disk.
    #[arg(
        long, env = "HEARSAY_HISTORY_SECONDS", default_value_t = HISTORY_SECONDS,
        value_name = "S", value_parser = value_parser!(u32).range(1..=10_000_000)
    )]
    pub history_seconds: u32,
    /// Resume after a crash even if this program replays the last inputs to a different world.
    #[arg(long, env = "HEARSAY_ACCEPT_DIVERGENCE", value_parser = BoolishValueParser::new())]
    pub accept_divergence: bool,
}

impl Default for Settings {
    fn default() -> Settings {
        Settings {
            snapshot_seconds: SNAPSHOT_SECONDS,
            history_seconds: HISTORY_SECONDS,
            accept_divergence: false,
        }
    }
}
