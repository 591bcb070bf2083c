//! `hearsay backup`: copies a data folder as of one tick, while its server runs.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use clap::Args;
use hearsay_sim::GameBox;
use serde::Serialize;

use super::{BadInput, report};
use crate::{
    access::private_file,
    store::{Folder, Recording},
};

/// Without these, players' pins and tokens would not fit the restored server.
const SECRETS: [&str; 4] = ["tls-key.pem", "token-key", "admin-token", "metrics-token"];

#[derive(Args)]
pub(super) struct Backup {
    /// The folder to copy into, which must hold no world. `serve --data` opens it as it is.
    #[arg(value_name = "TO")]
    to: PathBuf,
    /// The data folder to copy. Its server may be running.
    #[arg(long, env = "HEARSAY_DATA", default_value = "hearsay-data", value_name = "DIR")]
    data: PathBuf,
}

#[derive(Serialize)]
struct Report {
    tick: u64,
    to: String,
}

impl Backup {
    pub fn run(self, game: GameBox, json: bool) -> anyhow::Result<()> {
        let recording = Recording::open(&self.data).map_err(BadInput::from)?;
        let folder = Folder::lock_empty(&self.to).map_err(BadInput::from)?;
        for name in SECRETS.iter().filter(|name| self.data.join(name).exists()) {
            copy_secret(&self.data.join(name), &self.to.join(name))?;
        }
        recording.copy_to(&folder, &game)?;
        let report = Report { tick: recording.last_tick().0, to: self.to.display().to_string() };
        report::print(&report, json)
    }
}

fn copy_secret(from: &Path, to: &Path) -> anyhow::Result<()> {
    let secret = private_file::read(from)?;
    if private_file::read_or_make(to, || Ok(secret.clone()))? != secret {
        anyhow::bail!(BadInput(format!(
            "{} is another realm's; choose an empty folder",
            to.display()
        )));
    }
    Ok(())
}

impl fmt::Display for Report {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        write!(
            out,
            "Copied the world as of tick {}, and the keys in its folder, to {}",
            self.tick, self.to
        )
    }
}
