//! `hearsay export`: writes a stored world as text.

use std::{
    fmt,
    path::{Path, PathBuf},
};

use anyhow::Context;
use clap::Args;
use hearsay_sim::{GameBox, World};
use serde::Serialize;
use tempfile::NamedTempFile;

use super::{BadInput, report};
use crate::store::Recording;

#[derive(Args)]
pub(super) struct Export {
    /// The file to write, which must not exist [default: standard output].
    #[arg(value_name = "FILE")]
    file: Option<PathBuf>,
    /// The data folder. Its server may be running.
    #[arg(long, env = "HEARSAY_DATA", default_value = "hearsay-data", value_name = "DIR")]
    data: PathBuf,
}

/// What `export` and `import` say of the world that they moved.
#[derive(Serialize)]
pub(super) struct Summary {
    world: String,
    tick: u64,
    actors: usize,
    hash: String,
}

impl Export {
    pub fn run(self, game: GameBox, json: bool) -> anyhow::Result<()> {
        let world = Recording::open(&self.data).map_err(BadInput::from)?.latest(&game, false)?;
        let Some(path) = &self.file else {
            return Ok(world.snapshot().write_text(std::io::stdout().lock())?);
        };
        if path.exists() {
            anyhow::bail!(BadInput(format!("{} exists; choose another name", path.display())));
        }
        write_new(path, &world).with_context(|| format!("cannot write {}", path.display()))?;
        report::print(&Summary::of(&world), json)
    }
}

/// The file appears whole or not at all, and only its owner can read it.
fn write_new(path: &Path, world: &World) -> std::io::Result<()> {
    let mut file = NamedTempFile::new_in(path.parent().unwrap_or(Path::new("")))?;
    world.snapshot().write_text(&mut file)?;
    file.as_file().sync_all()?;
    file.persist_noclobber(path)?;
    Ok(())
}

impl Summary {
    pub fn of(world: &World) -> Summary {
        Summary {
            world: world.rules().file.name.clone(),
            tick: world.tick().0,
            actors: world.actor_count(),
            hash: format!("{:016x}", world.hash()),
        }
    }
}

impl fmt::Display for Summary {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let Summary { world, tick, actors, hash } = self;
        write!(out, "{} at tick {tick}: {actors} actors, hash {hash}", world.escape_debug())
    }
}
