//! The [`Store`] of a running server, and the two threads that wait for the disk in its place.
//!
//! The tick thread takes a fingerprint, and now and then copies the world into a spare snapshot.
//! The release thread commits the tick's row. One thread here syncs those rows, and the other
//! writes the snapshot and hands its memory back.

use std::{
    fs::File,
    path::PathBuf,
    sync::{
        Arc, Mutex,
        atomic::{AtomicU64, Ordering::Relaxed},
        mpsc::{Receiver, RecvTimeoutError, Sender, channel},
    },
    thread::{Builder, JoinHandle},
    time::{Duration, Instant},
};

use anyhow::{Context, anyhow};
use hearsay_protocol::Tick;
use hearsay_sim::{Input, Snapshot, World};

use super::{
    Folder, Gauges, Settings,
    inputs::{Entry, Inputs, cannot_write},
    snapshots,
};
use crate::{
    realm::Realm,
    serve::{Keeper, Record},
};

/// Leaves the disk half a second in which to answer.
const SYNC_INTERVAL: Duration = Duration::from_millis(500);

/// Old rows go once in this many ticks, a few at a time, so that no commit is much slower than another.
const FORGET_TICKS: u32 = 32;

/// Records a running world in its folder.
pub struct Store {
    inputs: Arc<Mutex<Inputs>>,
    gauges: Arc<Gauges>,
    /// The tick of the oldest snapshot. No row before it is needed.
    oldest: Arc<AtomicU64>,
    snapshot_interval: Duration,
    snapshot_due: Instant,
    spare: Receiver<Snapshot>,
    saver: Worker<Snapshot>,
    syncer: Worker<()>,
    /// Dropped last, so that the lock outlasts every write.
    folder: Folder,
}

impl Store {
    /// Saves a world that is new, or that was resumed from this folder, and gets ready for its ticks.
    pub fn start(folder: Folder, world: &World, settings: &Settings) -> anyhow::Result<Store> {
        let (inputs, path) = (folder.open_with(world)?, folder.path());
        let gauges = Arc::new(Gauges::new(path.clone()));
        let (spares, spare) = channel();
        spares.send(world.snapshot()).expect("the receiver is in scope");
        let saver = Saver {
            inputs: Inputs::write_in(&path)?,
            log: inputs.log_file()?,
            folder: path.clone(),
            history_ticks: u64::from(settings.history_seconds) * u64::from(world.rules().tick_rate),
            oldest: Arc::default(),
            gauges: gauges.clone(),
        };
        saver.prune()?;
        let (log, synced) = (inputs.log_file()?, gauges.clone());
        let snapshot_interval = Duration::from_secs(settings.snapshot_seconds.into());
        Ok(Store {
            inputs: Arc::new(Mutex::new(inputs)),
            gauges,
            oldest: saver.oldest.clone(),
            snapshot_interval,
            snapshot_due: Instant::now() + snapshot_interval,
            spare,
            saver: Worker::spawn("hearsay-save", move |queue| saver.run(queue, spares))?,
            syncer: Worker::spawn("hearsay-sync", move |stop| {
                keep_syncing(&log, &synced, stop).with_context(|| cannot_write(&path))
            })?,
            folder,
        })
    }

    /// A snapshot, if one is due and the last has been written.
    fn take_snapshot(&mut self, world: &World) -> Option<Snapshot> {
        let now = Instant::now();
        let mut snapshot = (now >= self.snapshot_due).then(|| self.spare.try_recv().ok())??;
        world.snapshot_into(&mut snapshot);
        self.snapshot_due = now + self.snapshot_interval;
        Some(snapshot)
    }
}

impl Keeper for Store {
    fn after_tick(&mut self, realm: &Realm, tick: Tick, inputs: Vec<Input>) -> Record {
        if let Err(error) = self.saver.check().and_then(|()| self.syncer.check()) {
            return Box::new(|| Err(error));
        }
        let fingerprint = realm.world().fingerprint();
        let snapshot = self.take_snapshot(realm.world()).zip(self.saver.queue.clone());
        let (table, oldest) = (self.inputs.clone(), Tick(self.oldest.load(Relaxed)));
        Box::new(move || {
            let table =
                table.lock().expect("a panic while recording ends the only thread that records");
            table.append(&Entry::new(tick, fingerprint, &inputs))?;
            if tick.0.is_multiple_of(FORGET_TICKS.into()) {
                table.forget_before(oldest, 4 * FORGET_TICKS)?;
            }
            // Only now, so that no snapshot is ahead of the inputs. The next tick finds a dead saver.
            if let Some((snapshot, saver)) = snapshot {
                saver.send(snapshot).ok();
            }
            Ok(())
        })
    }

    fn finish(&mut self, realm: &Realm) -> anyhow::Result<()> {
        if let Some(saver) = &self.saver.queue {
            saver.send(realm.world().snapshot()).ok();
        }
        self.saver.stop().and(self.syncer.stop())?;
        let (tick, folder) = (realm.world().tick().0, self.folder.path());
        tracing::info!(tick, folder = %folder.display(), "saved the world");
        Ok(())
    }

    fn gauges(&self) -> Option<Arc<Gauges>> {
        Some(self.gauges.clone())
    }
}

struct Saver {
    inputs: Inputs,
    log: File,
    folder: PathBuf,
    history_ticks: u64,
    oldest: Arc<AtomicU64>,
    gauges: Arc<Gauges>,
}

impl Saver {
    fn run(self, queue: Receiver<Snapshot>, spares: Sender<Snapshot>) -> anyhow::Result<()> {
        // On a shared core, ticks and packets go first. Only Linux sets this for one thread.
        #[cfg(target_os = "linux")]
        rustix::process::nice(10).ok();
        for snapshot in queue {
            let taken = Instant::now();
            // The inputs reach the disk first, so that a power cut leaves no gap before a snapshot.
            self.log.sync_data().with_context(|| cannot_write(&self.folder))?;
            snapshots::write(&self.folder, &snapshot)?;
            self.gauges.snapshotted.set(taken);
            self.prune()?;
            // Done here, it rarely falls to the release thread.
            self.inputs.checkpoint()?;
            spares.send(snapshot).ok();
        }
        Ok(())
    }

    fn prune(&self) -> anyhow::Result<()> {
        self.oldest.store(snapshots::prune(&self.folder, self.history_ticks)?.0, Relaxed);
        Ok(())
    }
}

fn keep_syncing(log: &File, gauges: &Gauges, stop: Receiver<()>) -> std::io::Result<()> {
    let mut began = Instant::now();
    while stop.recv_timeout(SYNC_INTERVAL.saturating_sub(began.elapsed()))
        == Err(RecvTimeoutError::Timeout)
    {
        began = Instant::now();
        log.sync_data()?;
        gauges.synced.set(began);
    }
    Ok(())
}

/// A thread that runs until its queue closes or it fails.
struct Worker<T> {
    queue: Option<Sender<T>>,
    thread: Option<JoinHandle<anyhow::Result<()>>>,
}

impl<T> Worker<T> {
    fn spawn(
        name: &str,
        work: impl FnOnce(Receiver<T>) -> anyhow::Result<()> + Send + 'static,
    ) -> std::io::Result<Worker<T>>
    where
        T: Send + 'static,
    {
        let (queue, jobs) = channel();
        let thread = Builder::new().name(name.into()).spawn(|| work(jobs))?;
        Ok(Worker { queue: Some(queue), thread: Some(thread) })
    }

    fn check(&mut self) -> anyhow::Result<()> {
        if self.thread.as_ref().is_some_and(JoinHandle::is_finished) { self.stop() } else { Ok(()) }
    }

    fn stop(&mut self) -> anyhow::Result<()> {
        self.queue = None;
        self.thread.take().map_or(Ok(()), |thread| {
            thread.join().unwrap_or_else(|_| Err(anyhow!("saving the world panicked")))
        })
    }
}

impl<T> Drop for Worker<T> {
    fn drop(&mut self) {
        if let Err(error) = self.stop() {
            tracing::error!("{error:#}");
        }
    }
}
