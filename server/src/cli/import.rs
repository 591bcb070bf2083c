//! `hearsay import`: makes a data folder from a text save.

use std::{
    fs::File,
    panic::{self, AssertUnwindSafe},
    path::PathBuf,
};

use anyhow::{Context, ensure};
use clap::Args;
use hearsay_sim::{GameBox, Save, Snapshot, World};

use super::{BadInput, export::Summary, report};
use crate::{
    realm::Realm,
    store::{Folder, read_save},
};

#[derive(Args)]
pub(super) struct Import {
    /// What `hearsay export` wrote, or a snapshot from a data folder.
    #[arg(value_name = "FILE")]
    file: PathBuf,
    /// The data folder, which must hold no world.
    #[arg(long, env = "HEARSAY_DATA", default_value = "hearsay-data", value_name = "DIR")]
    data: PathBuf,
    /// Take a file that was changed after it was written, if it holds a possible world.
    #[arg(long)]
    edited: bool,
}

impl Import {
    pub fn run(self, game: GameBox, json: bool) -> anyhow::Result<()> {
        let world = self
            .read(&game)
            .with_context(|| format!("cannot import {}", self.file.display()))
            .map_err(BadInput::from)?;
        Folder::lock_empty(&self.data).map_err(BadInput::from)?.save(&world)?;
        report::print(&Summary::of(&world), json)
    }

    fn read(&self, game: &GameBox) -> anyhow::Result<World> {
        let text = read_save(File::open(&self.file)?)?;
        let saved = World::from_text(&text, game)?;
        if Save::is_intact(&text) {
            return Ok(saved.world);
        }
        ensure!(
            self.edited,
            "it has changed since it was written; if that was meant, pass --edited"
        );
        try_out(saved.world.snapshot())?;
        Ok(saved.world)
    }
}

/// Plays a copy with its players in it, to find what an edit broke where no check looks, such as
/// in a game's own state. That is then an error now, and not a server that stops later.
fn try_out(snapshot: Snapshot) -> anyhow::Result<()> {
    const SECONDS: f64 = 60.0;
    let play = || {
        let world = snapshot.into_world();
        let identities = Vec::from_iter(world.players().map(|(_, player)| player.identity.clone()));
        let ticks = world.rules().ticks(SECONDS);
        let mut realm = Realm::new(world);
        identities.into_iter().for_each(|identity| _ = realm.connect(identity));
        (0..ticks).for_each(|_| _ = realm.tick());
    };
    let reporter = panic::take_hook();
    panic::set_hook(Box::new(|cause| {
        eprintln!("note: {}", cause.payload_as_str().unwrap_or("a rule failed"))
    }));
    let outcome = panic::catch_unwind(AssertUnwindSafe(play));
    panic::set_hook(reporter);
    outcome.ok().context("its state is impossible: the world cannot run from it")
}
