//! The [`Folder`] that holds a stored world, and the lock that gives it one writer.

use std::{
    fs::{DirBuilder, File, TryLockError},
    io,
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use hearsay_sim::{GameBox, World};

use super::{
    Recording, Settings,
    inputs::{Entry, Inputs, cannot_write},
    snapshots,
};

/// The right to write a data folder's world. It ends with this value or with the process.
pub struct Folder {
    data: PathBuf,
    lock: File,
}

impl Folder {
    /// Makes the folder if need be, and locks it.
    pub fn lock(data: &Path) -> anyhow::Result<Folder> {
        let (path, is_new) = (world_in(data), !data.exists());
        let lock = make_private(&path)
            // The folder will hold keys, and by default it lies in the developer's project.
            .and_then(
                |()| if is_new { std::fs::write(data.join(".gitignore"), "*\n") } else { Ok(()) },
            )
            .and_then(|()| File::create(path.join("lock")))
            .with_context(|| format!("cannot write in {}", data.display()))?;
        match lock.try_lock() {
            Ok(()) => Ok(Folder { data: data.to_owned(), lock }),
            Err(TryLockError::WouldBlock) => bail!(
                "another server is using {}; stop it, or choose another folder with --data",
                data.display()
            ),
            Err(error) => Err(error).with_context(|| format!("cannot lock {}", data.display())),
        }
    }

    /// Locks a folder that is to get its first world.
    pub fn lock_empty(data: &Path) -> anyhow::Result<Folder> {
        let folder = Folder::lock(data)?;
        ensure!(
            Recording::find(data)?.is_none(),
            "{} already holds a world; choose another folder",
            data.display()
        );
        Ok(folder)
    }

    /// The stored world as of its last recorded tick, or `None` if there has never been one.
    /// It changes nothing.
    pub fn resume(&self, game: &GameBox, settings: &Settings) -> anyhow::Result<Option<World>> {
        Recording::find(&self.data)?
            .map(|recording| recording.latest(game, settings.accept_divergence))
            .transpose()
    }

    /// Stores a world that is new, or that was resumed from here.
    pub fn save(&self, world: &World) -> anyhow::Result<()> {
        self.open_with(world).map(drop)
    }

    /// Leaves a store that opens, or none, if it is cut short at any step.
    pub(super) fn open_with(&self, world: &World) -> anyhow::Result<Inputs> {
        let inputs = Inputs::write_in(&self.path())?;
        // What a killed server left may not be on the disk yet, and no snapshot may be ahead of it.
        inputs.log_file()?.sync_data().with_context(|| cannot_write(&self.path()))?;
        snapshots::write(&self.path(), &world.snapshot())?;
        // With a row in the table, a folder that loses its snapshots does not pass for a new one.
        if inputs.span()?.is_none() {
            inputs.append(&Entry::new(world.tick(), world.fingerprint(), &[]))?;
        }
        Ok(inputs)
    }

    pub(super) fn path(&self) -> PathBuf {
        world_in(&self.data)
    }
}

impl Drop for Folder {
    /// Closing is not enough while another thread starts a process, which shares the file briefly.
    fn drop(&mut self) {
        self.lock.unlock().ok();
    }
}

/// Where a data folder keeps its world.
pub(super) fn world_in(data: &Path) -> PathBuf {
    data.join("world")
}

/// Makes a folder's list of names survive a power cut.
pub(super) fn sync(folder: &Path) -> io::Result<()> {
    if cfg!(unix) { File::open(folder)?.sync_all() } else { Ok(()) }
}

/// The world holds its seed and all that is hidden from players.
fn make_private(path: &Path) -> io::Result<()> {
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)?;
    sync(&path.join(".."))
}
