//! A [`Handle`] on a running server, for HTTP routes, signal handlers and tests.

use std::{
    net::SocketAddr,
    sync::{
        Arc, Mutex, MutexGuard,
        mpsc::{SyncSender, TrySendError},
    },
    time::Duration,
};

use dashmap::DashMap;
use tokio::sync::{oneshot, watch};

use super::{Options, Pace, TickStats, ticker::Command};
use crate::{
    net::{self, Certificates, Counters, PeerId, Player},
    realm::Realm,
    store::Gauges,
};

/// A tick thread that has not been heard from for this long is stuck.
const STUCK_AFTER: Duration = Duration::from_secs(5);

/// Watches and steers a server from any thread. It is cheap to clone.
#[derive(Clone)]
pub struct Handle(pub(super) Arc<Inner>);

pub(super) struct Inner {
    pub options: Options,
    pub address: SocketAddr,
    pub http_address: SocketAddr,
    pub certificates: Arc<Certificates>,
    pub net: Arc<net::Shared>,
    pub storage: Option<Arc<Gauges>>,
    pub commands: SyncSender<Command>,
    pub pace: Mutex<Pace>,
    pub stats: Mutex<TickStats>,
    pub stopping: watch::Sender<bool>,
}

/// Why the tick thread did not take a request.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Unavailable {
    /// Too many are already waiting.
    #[error("the server is busy")]
    Busy,
    /// It has ended.
    #[error("the server has stopped")]
    Stopped,
}

impl Handle {
    /// What the server was started with.
    pub fn options(&self) -> &Options {
        &self.0.options
    }

    /// The UDP address that players connect to.
    pub fn address(&self) -> SocketAddr {
        self.0.address
    }

    /// The TCP address of the pages.
    pub fn http_address(&self) -> SocketAddr {
        self.0.http_address
    }

    /// The certificate in use, and its pin.
    pub fn certificates(&self) -> &Arc<Certificates> {
        &self.0.certificates
    }

    /// The connected players.
    pub fn players(&self) -> &DashMap<PeerId, Player> {
        &self.0.net.players
    }

    /// The network's totals.
    pub fn counters(&self) -> &Counters {
        &self.0.net.counters
    }

    /// The save lag and size of the store, if there is one.
    pub fn storage(&self) -> Option<&Gauges> {
        self.0.storage.as_deref()
    }

    /// The tick thread's totals and timings.
    pub fn stats(&self) -> TickStats {
        self.lock_stats().clone()
    }

    /// Whether the tick thread is keeping its rounds, paused or not.
    pub fn is_healthy(&self) -> bool {
        self.lock_stats().alive_at.elapsed() < STUCK_AFTER.div_f64(self.pace().speed.min(1.0))
    }

    /// Runs `job` on the tick thread between two ticks. The next tick waits for it, so keep it short.
    pub async fn with_realm<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Realm) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        self.submit(job)?.await.map_err(|_| Unavailable::Stopped)
    }

    /// [`Handle::with_realm`] for code that is not async.
    pub fn with_realm_blocking<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Realm) -> T + Send + 'static,
    ) -> Result<T, Unavailable> {
        self.submit(job)?.blocking_recv().map_err(|_| Unavailable::Stopped)
    }

    /// How game time runs.
    pub fn pace(&self) -> Pace {
        *self.0.pace.lock().expect("nothing panics while holding the pace")
    }

    /// Pauses, resumes or changes speed. Players stay connected through a pause, and those who
    /// join during one wait for the next tick.
    pub fn set_pace(&self, Pace { paused, speed }: Pace) {
        let speed = speed.max(*Pace::SPEEDS.start()).min(*Pace::SPEEDS.end());
        *self.0.pace.lock().expect("nothing panics while holding the pace") =
            Pace { paused, speed };
    }

    /// Runs one tick outside the schedule, before any job that is submitted later.
    pub fn step(&self) -> Result<(), Unavailable> {
        self.send(Command::Step)
    }

    /// Asks the server to stop. [`Server::wait`](super::Server::wait) returns once it has.
    pub fn stop(&self) {
        self.0.stopping.send_replace(true);
    }

    /// Whether the server is stopping or has stopped, asked to or not.
    pub fn is_stopping(&self) -> bool {
        *self.0.stopping.borrow()
    }

    /// Waits until [`Handle::is_stopping`].
    pub async fn stopping(&self) {
        self.0.stopping.subscribe().wait_for(|stopping| *stopping).await.ok();
    }

    pub(super) fn lock_stats(&self) -> MutexGuard<'_, TickStats> {
        self.0.stats.lock().expect("nothing panics while holding the stats")
    }

    fn submit<T: Send + 'static>(
        &self,
        job: impl FnOnce(&mut Realm) -> T + Send + 'static,
    ) -> Result<oneshot::Receiver<T>, Unavailable> {
        let (reply, result) = oneshot::channel();
        self.send(Command::Run(Box::new(|realm| drop(reply.send(job(realm))))))?;
        Ok(result)
    }

    fn send(&self, command: Command) -> Result<(), Unavailable> {
        self.0.commands.try_send(command).map_err(|error| match error {
            TrySendError::Full(_) => Unavailable::Busy,
            TrySendError::Disconnected(_) => Unavailable::Stopped,
        })
    }
}
