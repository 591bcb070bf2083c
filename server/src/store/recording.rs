//! A [`Recording`]: what a data folder holds at one moment, to resume, replay or copy.

use std::{
    fs::File,
    io::{self, ErrorKind, Seek},
    path::{Path, PathBuf},
};

use anyhow::{Context, bail, ensure};
use hearsay_protocol::Tick;
use hearsay_sim::{GameBox, RestoreError, Save, World};

use super::{
    Folder, folder,
    inputs::{Entry, Inputs},
    read_save, snapshots,
};

/// Snapshots and every tick's inputs since the oldest. Reading changes nothing and needs no lock.
pub struct Recording {
    inputs: Inputs,
    /// Oldest first, and never empty.
    snapshots: Vec<OpenSnapshot>,
    last_tick: Tick,
}

/// It is held open, so a running server may delete it meanwhile.
struct OpenSnapshot {
    tick: Tick,
    path: PathBuf,
    file: File,
}

/// This program does not make the recorded world from the recorded inputs.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
#[error(
    "tick {} does not replay to its recorded hash: either this program's rules differ from those \
     that recorded it (release {release}), or a rule is not deterministic", tick.0
)]
pub struct Divergence {
    /// The first tick that was found to differ.
    pub tick: Tick,
    /// The release that wrote the snapshot that the replay began from.
    pub release: String,
}

/// The outcome of a replay in which every hash agreed.
pub struct Replayed {
    /// The tick that it began from.
    pub from: Tick,
    /// The world after the last recorded tick.
    pub world: World,
}

impl Recording {
    /// Opens a data folder that must hold a world.
    pub fn open(data: &Path) -> anyhow::Result<Recording> {
        Recording::find(data)?.with_context(|| format!("{} holds no world", data.display()))
    }

    pub(super) fn find(data: &Path) -> anyhow::Result<Option<Recording>> {
        let folder = folder::world_in(data);
        // Snapshots first: a running server's inputs then reach at least as far as they do.
        let mut snapshots = if folder.exists() { open_snapshots(&folder)? } else { Vec::new() };
        let inputs = Inputs::read_in(&folder)?;
        let span = inputs.as_ref().map(Inputs::span).transpose()?.flatten();
        let Some(newest) = snapshots.last().map(|snapshot| snapshot.tick) else {
            ensure!(
                span.is_none(),
                "{} has lost its snapshots; restore a backup",
                folder.display()
            );
            return Ok(None);
        };
        // The table is empty only if the making of a new store was cut short.
        let span = span.or((snapshots.len() == 1).then_some(newest..=newest));
        let Some((inputs, span)) = inputs.zip(span).filter(|(_, span)| span.contains(&newest))
        else {
            bail!(
                "{} has lost some or all of its inputs; restore a backup, or `hearsay import` its \
                 newest snapshot into a new folder",
                folder.display()
            );
        };
        snapshots.retain(|snapshot| span.contains(&snapshot.tick));
        Ok(Some(Recording { inputs, snapshots, last_tick: *span.end() }))
    }

    /// The last tick that was recorded.
    pub fn last_tick(&self) -> Tick {
        self.last_tick
    }

    /// The world after the last tick: the newest snapshot, and any inputs since. A [`Divergence`]
    /// is an error unless it is accepted.
    pub fn latest(&self, game: &GameBox, accept_divergence: bool) -> anyhow::Result<World> {
        let newest = self.snapshots.last().expect("a recording has a snapshot");
        let Save { mut world, release, .. } = newest.load(game)?;
        let Some(tick) = self.run_to(&mut world, self.last_tick)? else { return Ok(world) };
        let divergence = Divergence { tick, release };
        if !accept_divergence {
            return Err(divergence).context(
                "the server did not stop in order, and this program cannot repeat its last ticks; \
                 start the program that was running and stop it with SIGTERM or Ctrl-C, or pass \
                 --accept-divergence to carry on in a world that differs from what players saw",
            );
        }
        tracing::warn!("carrying on although {divergence}");
        while self.run_to(&mut world, self.last_tick)?.is_some() {}
        Ok(world)
    }

    /// Runs the whole recording again, comparing each tick's fingerprint and each snapshot's hash.
    /// Snapshots from a release that hashed the state otherwise are passed over.
    pub fn replay(&self, game: &GameBox) -> anyhow::Result<Replayed> {
        let mut snapshots = self.snapshots.iter().map(|snapshot| snapshot.load(game));
        let is_comparable = |saved: &Save| saved.world.hash() == saved.hash;
        let Save { mut world, release, .. } =
            snapshots.find(|saved| saved.as_ref().map_or(true, is_comparable)).context(
                "this was recorded by a program whose state has other fields; replay it with that one",
            )??;
        let from = world.tick();
        let differs = |tick| Divergence { tick, release: release.clone() };
        for saved in snapshots {
            let (tick, hash) = saved.map(|saved| (saved.world.tick(), saved.hash))?;
            let first = self.run_to(&mut world, tick)?;
            if let Some(tick) = first.or((world.hash() != hash).then_some(tick)) {
                bail!(differs(tick));
            }
        }
        match self.run_to(&mut world, self.last_tick)? {
            Some(tick) => bail!(differs(tick)),
            None => Ok(Replayed { from, world }),
        }
    }

    /// Copies the recording into a folder that has no world, refusing any part that is damaged.
    pub fn copy_to(&self, folder: &Folder, game: &GameBox) -> anyhow::Result<()> {
        // A stand-in row goes first and the snapshots last, so that a copy which is cut short is
        // whole or does not open, and never passes for a new folder.
        let (copy, first) = (Inputs::write_in(&folder.path())?, self.snapshots[0].tick);
        copy.append(&Entry::new(first, 0, &[]))?;
        copy.at_once(|| {
            copy.forget_before(first.after(1), 1)?;
            let mut ticks = (first.0..=self.last_tick.0).map(Tick);
            ticks.try_for_each(|tick| copy.append(&self.inputs.get(tick)?))
        })?;
        copy.checkpoint()?;
        self.snapshots.iter().try_for_each(|snapshot| {
            snapshot.load(game)?;
            snapshots::publish(&folder.path(), snapshot.tick, |file| {
                io::copy(&mut snapshot.rewound()?, file).map(drop)
            })
        })
    }

    /// Steps a world up to `end`, or only until a tick differs, which it then returns.
    fn run_to(&self, world: &mut World, end: Tick) -> anyhow::Result<Option<Tick>> {
        while world.tick() < end {
            let entry = self.inputs.get(world.tick().after(1))?;
            // Inputs that pass their checksum and do not decode are another release's.
            let inputs = entry.inputs();
            world.step(inputs.as_deref().unwrap_or_default());
            if inputs.is_err() || world.fingerprint() != entry.fingerprint {
                return Ok(Some(entry.tick));
            }
        }
        Ok(None)
    }
}

impl OpenSnapshot {
    fn rewound(&self) -> io::Result<&File> {
        (&self.file).rewind().map(|()| &self.file)
    }

    fn load(&self, game: &GameBox) -> anyhow::Result<Save> {
        let damaged = || {
            format!(
                "{} is damaged; move it away to go on from the snapshot before it and the \
                 recorded inputs, or restore a backup",
                self.path.display()
            )
        };
        let text = read_save(self.rewound()?).with_context(damaged)?;
        let saved = World::from_text(&text, game);
        let is_newer = matches!(saved, Err(RestoreError::Newer { .. }));
        ensure!(is_newer || Save::is_intact(&text), damaged());
        let saved = saved.with_context(|| format!("cannot open {}", self.path.display()))?;
        ensure!(saved.world.tick() == self.tick, damaged());
        Ok(saved)
    }
}

fn open_snapshots(folder: &Path) -> anyhow::Result<Vec<OpenSnapshot>> {
    let mut open = Vec::new();
    for tick in snapshots::list(folder)? {
        let path = snapshots::path(folder, tick);
        match File::open(&path) {
            Ok(file) => open.push(OpenSnapshot { tick, path, file }),
            // A running server has deleted it since it was listed.
            Err(error) if error.kind() == ErrorKind::NotFound => {}
            Err(error) => bail!("cannot read {}: {error}", path.display()),
        }
    }
    Ok(open)
}
