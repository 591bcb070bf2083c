//! Snapshot files: the text save compressed with Zstandard, each named for its tick.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use hearsay_protocol::Tick;
use hearsay_sim::Snapshot;

use super::{folder, inputs::cannot_write};

const ZSTD_MAGIC: [u8; 4] = [0x28, 0xb5, 0x2f, 0xfd];

/// The fastest level that still codes digits in few bits.
const ZSTD_LEVEL: i32 = 1;

/// Room for the most actors that a world can have.
const MAX_TEXT_BYTES: u64 = 2 << 30;

pub(super) fn path(folder: &Path, tick: Tick) -> PathBuf {
    folder.join(format!("snapshot-{:012}.json.zst", tick.0))
}

/// The ticks that have a snapshot, oldest first.
pub(super) fn list(folder: &Path) -> anyhow::Result<Vec<Tick>> {
    let tick = |name: &str| name.strip_prefix("snapshot-")?.strip_suffix(".json.zst")?.parse().ok();
    let entries: Vec<_> = fs::read_dir(folder)
        .and_then(Iterator::collect)
        .with_context(|| format!("cannot list {}", folder.display()))?;
    let mut ticks: Vec<_> =
        entries.iter().filter_map(|entry| tick(entry.file_name().to_str()?)).map(Tick).collect();
    ticks.sort();
    Ok(ticks)
}

pub(super) fn write(folder: &Path, snapshot: &Snapshot) -> anyhow::Result<()> {
    publish(folder, snapshot.tick(), |file| {
        let mut packed = zstd::Encoder::new(file, ZSTD_LEVEL)?;
        snapshot.write_text(&mut packed)?;
        packed.finish().map(drop)
    })
}

/// Lets `fill` write a snapshot's file, which takes its name only once it is whole on the disk.
pub(super) fn publish(
    folder: &Path,
    tick: Tick,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> anyhow::Result<()> {
    let (partial, whole) = (folder.join("snapshot.partial"), path(folder, tick));
    let write = || {
        let mut file = File::create(&partial)?;
        fill(&mut file)?;
        file.sync_all()?;
        fs::rename(&partial, &whole)?;
        folder::sync(folder)
    };
    write().inspect_err(|_| _ = fs::remove_file(&partial)).with_context(|| cannot_write(&whole))
}

/// Deletes the snapshots that are no longer needed, and returns the tick of the oldest left.
pub(super) fn prune(folder: &Path, history_ticks: u64) -> anyhow::Result<Tick> {
    let ticks = list(folder)?;
    let kept = needed(&ticks, history_ticks);
    for &tick in ticks.iter().filter(|tick| !kept.contains(tick)) {
        let path = path(folder, tick);
        fs::remove_file(&path).with_context(|| format!("cannot delete {}", path.display()))?;
    }
    Ok(kept.into_iter().min().unwrap_or_default())
}

/// The newest, the one before in case that is damaged, and to replay from, the first in each of
/// the last two stretches of history.
fn needed(ticks: &[Tick], history_ticks: u64) -> Vec<Tick> {
    let stretches = ticks.chunk_by(|a, b| a.0 / history_ticks == b.0 / history_ticks);
    let starts = stretches.rev().take(2).map(|stretch| stretch[0]);
    starts.chain(ticks.iter().rev().take(2).copied()).collect()
}

/// The text in an exported save or in a snapshot's file.
pub fn read_save(mut file: impl Read) -> anyhow::Result<String> {
    let mut bytes = Vec::new();
    file.by_ref().take(ZSTD_MAGIC.len() as u64).read_to_end(&mut bytes)?;
    if bytes == ZSTD_MAGIC {
        bytes.clear();
        zstd::Decoder::new(ZSTD_MAGIC.chain(file))?.take(MAX_TEXT_BYTES).read_to_end(&mut bytes)?;
    } else {
        file.take(MAX_TEXT_BYTES).read_to_end(&mut bytes)?;
    }
    ensure!(
        (bytes.len() as u64) < MAX_TEXT_BYTES,
        "a save can have at most {MAX_TEXT_BYTES} bytes"
    );
    String::from_utf8(bytes).ok().context("it is not text in UTF-8")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn at_most_four_snapshots_cover_between_one_and_two_stretches_of_history() {
        let mut kept = Vec::new();
        for tick in (0..10_000).step_by(100) {
            kept.push(Tick(tick));
            let needed = needed(&kept, 1000);
            kept.retain(|tick| needed.contains(tick));
            assert!(kept.len() <= 4 && kept.ends_with(&[Tick(tick)]));
            assert!((tick.min(1000)..2000).contains(&(tick - kept[0].0)), "{kept:?}");
        }
    }
}
