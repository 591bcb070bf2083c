//! `hearsay new`: writes a small world to start from.

use std::{
    fmt,
    fs::File,
    io::Write,
    path::{Path, PathBuf},
};

use clap::Args;
use hearsay_sim::Format;
use serde::Serialize;

use super::{BadInput, report};
use crate::worlds;

const STARTER: &str = include_str!("../../worlds/starter.toml");

#[derive(Args)]
pub struct New {
    /// Where to write it: TOML with comments, or JSON if the name ends in .json.
    file: PathBuf,
}

#[derive(Serialize)]
struct Report {
    file: String,
}

impl New {
    pub fn run(self, json: bool) -> anyhow::Result<()> {
        let (text, file) = (starter_for(&self.file)?, self.file.display().to_string());
        File::create_new(&self.file)
            .and_then(|mut out| out.write_all(text.as_bytes()))
            .map_err(|error| BadInput(format!("cannot make {file}: {error}")))?;
        report::print(&Report { file }, json)
    }
}

/// The starter world, named after its file.
fn starter_for(path: &Path) -> anyhow::Result<String> {
    let name = toml::Value::from(&*path.file_stem().unwrap_or_default().to_string_lossy());
    let text = STARTER.replace("\"starter\"", &name.to_string());
    Ok(match worlds::format_of(path, "") {
        Format::Toml => text,
        Format::Json => serde_json::to_string_pretty(&text.parse::<toml::Table>()?)? + "\n",
    })
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(f, "Wrote {}. Give it to `check`, `run` or `serve`.", self.file)
    }
}
