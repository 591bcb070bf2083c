//! The [`Gauges`] of a store, for metrics.

use std::{
    path::PathBuf,
    sync::Mutex,
    time::{Duration, Instant},
};

/// How far behind a store is, and how large. Any thread can read them.
#[derive(Debug)]
pub struct Gauges {
    folder: PathBuf,
    pub(super) synced: Moment,
    pub(super) snapshotted: Moment,
}

impl Gauges {
    pub(super) fn new(folder: PathBuf) -> Gauges {
        Gauges { folder, synced: Moment::now(), snapshotted: Moment::now() }
    }

    /// The most play that a power cut would undo now. It stays under a second on a healthy disk.
    pub fn save_lag(&self) -> Duration {
        self.synced.age()
    }

    /// The age of the newest snapshot. It also grows while the world is paused.
    pub fn snapshot_age(&self) -> Duration {
        self.snapshotted.age()
    }

    /// The size of the store's files, as the file system now lists them.
    pub fn bytes(&self) -> u64 {
        let files = std::fs::read_dir(&self.folder).into_iter().flatten().flatten();
        files.filter_map(|file| file.metadata().ok()).map(|file| file.len()).sum()
    }
}

#[derive(Debug)]
pub(super) struct Moment(Mutex<Instant>);

impl Moment {
    fn now() -> Moment {
        Moment(Mutex::new(Instant::now()))
    }

    pub fn set(&self, moment: Instant) {
        *self.0.lock().expect("nothing panics while holding a moment") = moment;
    }

    fn age(&self) -> Duration {
        self.0.lock().expect("nothing panics while holding a moment").elapsed()
    }
}
