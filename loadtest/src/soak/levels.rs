//! What a server weighs over time, and whether that [`Levels`] off.

use std::{fmt, io, path::Path};

use anyhow::{Context, ensure};
use hearsay_server::World;
use serde::{Deserialize, Serialize};

/// How many samples a run takes.
pub(super) const SAMPLES: u32 = 80;

/// How far the peak of a run's last quarter may be above every earlier one.
const TOLERANCE: f64 = 1.1;

/// Twice the size at which SQLite empties its log by itself.
const MAX_WAL_KIB: u64 = 8192;

#[derive(Serialize, Deserialize)]
pub(super) struct Sample {
    game_seconds: f64,
    actors: usize,
    known_players: usize,
    memory_kib: u64,
    /// The world as text, which holds its guilds' logs and every player's record.
    world_kib: u64,
    /// Snapshots and the table of inputs.
    disk_kib: u64,
    /// SQLite's write-ahead log. It keeps the size of its worst moment, so it has a bound instead.
    wal_kib: u64,
}

impl Sample {
    pub fn take(world: &World, data: &Path) -> anyhow::Result<Sample> {
        let memory =
            memory_stats::memory_stats().context("this system does not report memory use")?;
        let (mut disk_bytes, mut wal_bytes) = (0, 0);
        for file in std::fs::read_dir(data.join("world"))?.flatten() {
            let is_wal = file.file_name() == "inputs.sqlite-wal";
            // The saver may have deleted it since it was listed.
            let bytes = file.metadata().map_or(0, |file| file.len());
            *(if is_wal { &mut wal_bytes } else { &mut disk_bytes }) += bytes;
        }
        let mut text = ByteCount(0);
        world.snapshot().write_text(&mut text)?;
        Ok(Sample {
            game_seconds: world.rules().seconds(world.tick().0),
            actors: world.actor_count(),
            known_players: world.players().count(),
            memory_kib: memory.physical_mem as u64 >> 10,
            world_kib: text.0 >> 10,
            disk_kib: disk_bytes >> 10,
            wal_kib: wal_bytes >> 10,
        })
    }
}

struct ByteCount(u64);

impl io::Write for ByteCount {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 += bytes.len() as u64;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

#[derive(Default, Serialize)]
pub(super) struct Levels {
    /// How many times somebody joined.
    pub visits: u32,
    pub samples: Vec<Sample>,
}

impl Levels {
    pub fn verdict(&self) -> anyhow::Result<()> {
        let series = |measure: fn(&Sample) -> u64| Vec::from_iter(self.samples.iter().map(measure));
        ensure!(is_level(&series(|sample| sample.memory_kib)), "memory was still growing");
        ensure!(is_level(&series(|sample| sample.world_kib)), "the world was still growing");
        ensure!(is_level(&series(|sample| sample.disk_kib)), "the store was still growing");
        let is_bounded = |sample: &Sample| sample.wal_kib <= MAX_WAL_KIB;
        ensure!(self.samples.iter().all(is_bounded), "SQLite's log passed {MAX_WAL_KIB} KiB");
        Ok(())
    }
}

fn is_level(series: &[u64]) -> bool {
    let (earlier, last) = series.split_at(series.len() * 3 / 4);
    let peak = |part: &[u64]| part.iter().max().map_or(0.0, |&peak| peak as f64);
    peak(last) <= peak(earlier) * TOLERANCE
}

impl fmt::Display for Levels {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "game seconds  actors  players  memory KiB  world KiB  disk KiB  WAL KiB")?;
        for sample in self.samples.iter().skip(7).step_by(8) {
            let Sample {
                game_seconds,
                actors,
                known_players,
                memory_kib,
                world_kib,
                disk_kib,
                wal_kib,
            } = sample;
            write!(out, "{game_seconds:12.0}{actors:8}{known_players:9}")?;
            writeln!(out, "{memory_kib:12}{world_kib:11}{disk_kib:10}{wal_kib:9}")?;
        }
        write!(out, "Players joined {} times.", self.visits)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sawtooth_is_level_and_a_slope_is_not() {
        assert!(is_level(&Vec::from_iter((0..80).map(|step| 100 + step % 7 * 20))));
        assert!(!is_level(&Vec::from_iter((0..80).map(|step| 100 + step * 2))));
    }
}
