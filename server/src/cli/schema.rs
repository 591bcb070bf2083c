//! `hearsay schema`: prints the JSON Schema of world files.

use std::io::Write;

use hearsay_sim::WorldFile;

pub fn run() -> anyhow::Result<()> {
    Ok(writeln!(std::io::stdout(), "{:#}", WorldFile::schema())?)
}
