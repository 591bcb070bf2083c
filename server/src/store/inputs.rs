//! The table of [`Inputs`] in SQLite: one row for each tick, whether or not anything came in.

use std::{
    fs::File,
    ops::RangeInclusive,
    path::{Path, PathBuf},
};

use anyhow::{Context, ensure};
use hearsay_protocol::{DecodeError, Tick, codec};
use hearsay_sim::Input;
use rusqlite::{Connection, OpenFlags};
use xxhash_rust::xxh3::xxh3_64_with_seed;

const FILE: &str = "inputs.sqlite";

/// The version of the table's layout, kept as SQLite's `user_version`.
const FORMAT: u32 = 1;

const MAX_DECODED_BYTES: usize = 1 << 30;

/// One tick of a recording.
pub(super) struct Entry {
    pub tick: Tick,
    /// The world's fingerprint after the tick.
    pub fingerprint: u64,
    inputs: Vec<u8>,
}

impl Entry {
    pub fn new(tick: Tick, fingerprint: u64, inputs: &[Input]) -> Entry {
        let mut entry = Entry { tick, fingerprint, inputs: Vec::new() };
        codec::encode(inputs, &mut entry.inputs);
        entry
    }

    pub fn inputs(&self) -> Result<Vec<Input>, DecodeError> {
        codec::decode::<_, MAX_DECODED_BYTES>(&self.inputs)
    }

    /// SQLite does not notice a changed byte, and damage must not pass for a change of rules.
    fn checksum(&self) -> i64 {
        xxh3_64_with_seed(&self.inputs, self.tick.0 ^ self.fingerprint) as i64
    }
}

pub(super) struct Inputs {
    database: Connection,
    path: PathBuf,
}

impl Inputs {
    /// Opens the table to write, and makes it if need be.
    ///
    /// A commit reaches the operating system, which is enough to outlast the process, and does not
    /// wait for the disk. For that, sync [`Inputs::log_file`].
    pub fn write_in(folder: &Path) -> anyhow::Result<Inputs> {
        let path = folder.join(FILE);
        let open = || -> rusqlite::Result<_> {
            let database = Connection::open(&path)?;
            database.execute_batch(
                "PRAGMA journal_mode = WAL;
                 PRAGMA synchronous = NORMAL;
                 PRAGMA journal_size_limit = 4194304;",
            )?;
            if format_of(&database)? == 0 {
                database.execute_batch(&format!(
                    "BEGIN;
                     CREATE TABLE ticks (
                         tick INTEGER PRIMARY KEY,
                         fingerprint INTEGER NOT NULL,
                         inputs BLOB NOT NULL,
                         checksum INTEGER NOT NULL
                     ) STRICT;
                     PRAGMA user_version = {FORMAT};
                     COMMIT;
                     PRAGMA wal_checkpoint;"
                ))?;
            }
            Ok(database)
        };
        let database = open().with_context(|| cannot_write(&path))?;
        Ok(Inputs { database, path })
    }

    /// The table as it is at this moment, whatever a server adds later, or `None` if there is none.
    pub fn read_in(folder: &Path) -> anyhow::Result<Option<Inputs>> {
        let path = folder.join(FILE);
        // SQLite deletes the log of an empty file, and that may be all that is left of a world.
        if path.metadata().map_or(true, |file| file.len() == 0) {
            return Ok(None);
        }
        let open = || -> rusqlite::Result<_> {
            let database = Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
            database.execute_batch("BEGIN")?;
            Ok((format_of(&database)?, database))
        };
        let (format, database) = open().with_context(|| cannot_read(&path))?;
        ensure!(
            format <= FORMAT,
            "{} has format {format}, and this program reads formats up to {FORMAT}: use a later release",
            path.display()
        );
        Ok((format > 0).then_some(Inputs { database, path }))
    }

    /// The first and last ticks.
    pub fn span(&self) -> anyhow::Result<Option<RangeInclusive<Tick>>> {
        let query = "SELECT (SELECT min(tick) FROM ticks), (SELECT max(tick) FROM ticks)";
        let (first, last): (Option<i64>, Option<i64>) = self
            .database
            .query_row(query, [], |row| row.try_into())
            .with_context(|| cannot_read(&self.path))?;
        Ok(first.zip(last).map(|(first, last)| Tick(first as u64)..=Tick(last as u64)))
    }

    pub fn get(&self, tick: Tick) -> anyhow::Result<Entry> {
        let get = || {
            let query = "SELECT fingerprint, inputs, checksum FROM ticks WHERE tick = ?";
            let (fingerprint, inputs, checksum): (i64, _, i64) = self
                .database
                .prepare_cached(query)?
                .query_row([tick.0 as i64], |row| row.try_into())?;
            let entry = Entry { tick, fingerprint: fingerprint as u64, inputs };
            ensure!(entry.checksum() == checksum, "its checksum is wrong");
            Ok(entry)
        };
        get().with_context(|| format!("tick {}", tick.0)).with_context(|| cannot_read(&self.path))
    }

    pub fn append(&self, entry: &Entry) -> anyhow::Result<()> {
        let row = (entry.tick.0 as i64, entry.fingerprint as i64, &entry.inputs, entry.checksum());
        self.execute("INSERT INTO ticks VALUES (?, ?, ?, ?)", row)
    }

    /// Deletes at most `count` of the oldest rows before a tick.
    pub fn forget_before(&self, tick: Tick, count: u32) -> anyhow::Result<()> {
        let query = "DELETE FROM ticks WHERE tick < min(?, (SELECT min(tick) FROM ticks) + ?)";
        self.execute(query, (tick.0 as i64, count))
    }

    /// Runs `work` as one transaction.
    pub fn at_once(&self, work: impl FnOnce() -> anyhow::Result<()>) -> anyhow::Result<()> {
        self.execute("BEGIN", [])?;
        work()?;
        self.execute("COMMIT", [])
    }

    /// Moves what it can from the log into the table, without making a writer wait.
    pub fn checkpoint(&self) -> anyhow::Result<()> {
        self.database
            .execute_batch("PRAGMA wal_checkpoint(PASSIVE)")
            .with_context(|| cannot_write(&self.path))
    }

    /// SQLite's write-ahead log. It bears no locks, so opening and closing it disturbs nothing.
    pub fn log_file(&self) -> anyhow::Result<File> {
        let path = self.path.with_extension("sqlite-wal");
        File::options().write(true).open(&path).with_context(|| cannot_write(&path))
    }

    fn execute(&self, query: &str, values: impl rusqlite::Params) -> anyhow::Result<()> {
        let outcome =
            self.database.prepare_cached(query).and_then(|mut query| query.execute(values));
        outcome.map(drop).with_context(|| cannot_write(&self.path))
    }
}

fn format_of(database: &Connection) -> rusqlite::Result<u32> {
    database.pragma_query_value(None, "user_version", |row| row.get(0))
}

pub(super) fn cannot_write(path: &Path) -> String {
    format!("cannot write {} (is the disk full?); what was stored before is safe", path.display())
}

fn cannot_read(path: &Path) -> String {
    format!(
        "{} is damaged or unreadable; restore a backup, or `hearsay import` the newest snapshot \
         beside it into a new folder",
        path.display()
    )
}
