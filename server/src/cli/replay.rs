//! `hearsay replay`: runs a data folder's recording again and verifies its hashes.

use std::{fmt, path::PathBuf};

use clap::Args;
use hearsay_sim::GameBox;
use serde::Serialize;

use super::{BadInput, report};
use crate::store::{Recording, Replayed};

#[derive(Args)]
pub(super) struct Replay {
    /// The data folder. Its server may be running.
    #[arg(env = "HEARSAY_DATA", default_value = "hearsay-data", value_name = "DIR")]
    folder: PathBuf,
    /// The same, as the other commands take it.
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

#[derive(Serialize)]
struct Report {
    ticks: u64,
    from_tick: u64,
    to_tick: u64,
    hash: String,
}

impl Replay {
    pub fn run(self, game: GameBox, json: bool) -> anyhow::Result<()> {
        let recording =
            Recording::open(&self.data.unwrap_or(self.folder)).map_err(BadInput::from)?;
        let Replayed { from, world } = recording.replay(&game)?;
        let report = Report {
            ticks: world.tick().since(from),
            from_tick: from.0,
            to_tick: world.tick().0,
            hash: format!("{:016x}", world.hash()),
        };
        report::print(&report, json)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Report { ticks, from_tick, to_tick, hash } = self;
        writeln!(
            out,
            "Replayed {ticks} ticks, from {from_tick} to {to_tick}, and every hash agrees."
        )?;
        write!(out, "Hash {hash}")
    }
}
