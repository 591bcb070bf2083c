//! Watches a served world's file, and reloads it when it is saved.
//!
//! It polls, because notifications miss what editors, bind mounts and Kubernetes do to replace a
//! file. Reading and compiling happen on this thread, so a tick only swaps the rules in.

use std::{
    path::PathBuf,
    sync::Arc,
    time::{Duration, SystemTime},
};

use hearsay_sim::{Diagnostics, GameBox, Reload, Rules};

use crate::{
    serve::{Handle, Unavailable},
    worlds,
};

const POLL: Duration = Duration::from_millis(200);

/// When each file was last changed and its length, or `None` while it is missing.
type Stamps = Vec<Option<(SystemTime, u64)>>;

struct Watcher {
    server: Handle,
    world: String,
    settings: Vec<String>,
    game: GameBox,
    /// The world file, and the Tiled files that it read last.
    paths: Vec<PathBuf>,
}

/// Reloads `world` with `settings` whenever it changes, until the server stops. A world that is
/// built in has no file, and is not watched.
pub fn start(
    server: Handle,
    world: &str,
    settings: &[String],
    game: GameBox,
) -> std::io::Result<()> {
    if worlds::built_in(world, &game).is_some() {
        return Ok(());
    }
    let (paths, settings) = (vec![world.into()], settings.to_vec());
    let watcher = Watcher { server, world: world.to_owned(), settings, game, paths };
    std::thread::Builder::new().name("hearsay-watch".into()).spawn(|| watcher.run()).map(drop)
}

impl Watcher {
    fn run(mut self) -> Option<()> {
        let (mut read, mut latest) = (Stamps::new(), Stamps::new());
        loop {
            self.pause()?;
            let before = std::mem::replace(&mut latest, self.stamps());
            // A file that changed since the last poll may be only half written.
            if latest == before && latest != read {
                read = before;
                self.reload()?;
            }
        }
    }

    /// This and the methods below give `None` once the server has stopped.
    fn pause(&self) -> Option<()> {
        std::thread::sleep(POLL);
        (!self.server.is_stopping()).then_some(())
    }

    fn on_tick_thread<T>(
        &self,
        mut ask: impl FnMut(&Handle) -> Result<T, Unavailable>,
    ) -> Option<T> {
        loop {
            match ask(&self.server) {
                Err(Unavailable::Busy) => self.pause()?,
                answer => return answer.ok(),
            }
        }
    }

    fn reload(&mut self) -> Option<()> {
        let old = self.on_tick_thread(|server| {
            server.with_realm_blocking(|realm| realm.world().coming_rules().clone())
        })?;
        let reload = match self.compile(&old) {
            Ok(Some(reload)) => reload,
            Ok(None) => return Some(()),
            Err(faults) => {
                tracing::error!(
                    "{} was not reloaded, and the old rules stay\n{faults}",
                    self.world
                );
                return Some(());
            }
        };
        self.on_tick_thread(|server| {
            let reload = reload.clone();
            server.with_realm_blocking(|realm| realm.reload(reload))
        })?;
        tracing::info!("reloaded {}", self.world);
        Some(())
    }

    fn compile(&mut self, old: &Arc<Rules>) -> Result<Option<Reload>, Diagnostics> {
        let written = worlds::open(&self.world, &self.settings, &self.game)?;
        self.paths.clone_from(&written.paths);
        written.reload(old, &self.game)
    }

    fn stamps(&self) -> Stamps {
        let files = self.paths.iter().map(|path| path.metadata().ok());
        files.map(|file| file.and_then(|file| Some((file.modified().ok()?, file.len())))).collect()
    }
}
