//! A running [`Server`]. It installs no signal handler and no logger.
//!
//! The tick thread owns the realm. It hands each tick to the release thread, which records it and
//! only then passes its frames to the network threads. One more thread serves HTTP.

mod handle;
mod lobby;
mod options;
mod release;
mod schedule;
mod stats;
mod ticker;

use std::{
    sync::{Arc, Mutex, mpsc::sync_channel},
    thread::{Builder, JoinHandle},
    time::Instant,
};

use anyhow::{Context, anyhow};
pub use handle::{Handle, Unavailable};
pub use options::{Home, Options};
pub use release::{Keeper, Record};
pub use schedule::Pace;
pub use stats::TickStats;

use self::{lobby::Lobby, ticker::Ticker};
use crate::{
    access::Door,
    http,
    net::{self, Certificates, Network, Origins},
    realm::Realm,
};

/// How many ticks may wait to be recorded before the next must wait too.
const MAX_UNRELEASED_TICKS: usize = 40;
const MAX_COMMANDS: usize = 256;

/// A realm being served. Dropping it stops it. It dereferences to its [`Handle`].
pub struct Server {
    handle: Handle,
    ticks: Option<JoinHandle<anyhow::Result<Realm>>>,
    _http: http::Thread,
}

impl Server {
    /// Serves a realm that lasts only as long as the process, and returns once the ports are open.
    pub fn start(realm: Realm, options: Options) -> anyhow::Result<Server> {
        Server::start_with(realm, options, None)
    }

    /// Serves a realm whose ticks `keeper` records before any player sees them.
    pub fn start_with(
        realm: Realm,
        options: Options,
        keeper: Option<Box<dyn Keeper>>,
    ) -> anyhow::Result<Server> {
        Server::open(realm, options, |_| Ok(keeper))
    }

    /// The keeper is made once the keys and ports are had, so that a failed start stores nothing.
    pub(crate) fn open(
        realm: Realm,
        options: Options,
        make_keeper: impl FnOnce(&Realm) -> anyhow::Result<Option<Box<dyn Keeper>>>,
    ) -> anyhow::Result<Server> {
        let certificates = Certificates::open(options.certificate_files(), &options.home.data);
        let certificates = Arc::new(certificates.map_err(crate::cli::BadInput::from)?);
        let net = Arc::new(shared_by_shards(&options)?);
        let tokens = http::Tokens::open(&options)?;
        let listener = std::net::TcpListener::bind(options.http).with_context(|| {
            format!("cannot listen on TCP {}; choose another with --http", options.http)
        })?;
        let network = Network::start(&options, &certificates, &net)?;
        let keeper = make_keeper(&realm)?;

        let (commands, command_queue) = sync_channel(MAX_COMMANDS);
        let lobby = Lobby::new(options.max_players);
        let handle = Handle(Arc::new(handle::Inner {
            options,
            address: network.address(),
            http_address: listener.local_addr()?,
            certificates,
            net,
            storage: keeper.as_ref().and_then(|keeper| keeper.gauges()),
            commands,
            pace: Mutex::default(),
            stats: Mutex::new(TickStats::new(realm.world().tick(), Instant::now())),
            stopping: Default::default(),
        }));
        let _http = http::Thread::spawn(listener, tokens, handle.clone())?;

        let (releases, release_queue) = sync_channel(MAX_UNRELEASED_TICKS);
        let shared = handle.0.net.clone();
        let releaser = spawn("hearsay-release", move || {
            release::run(release_queue, network, &shared.counters)
        })?;
        let mut ticker = Ticker { realm, keeper, lobby, handle: handle.clone() };
        let ticks = spawn("hearsay-tick", move || {
            let _stop = StopOnDrop(ticker.handle.clone());
            ticker.run(command_queue, releases);
            join(releaser)?;
            ticker.keeper.map_or(Ok(()), |mut keeper| keeper.finish(&ticker.realm))?;
            Ok(ticker.realm)
        })?;
        Ok(Server { handle, ticks: Some(ticks), _http })
    }

    /// A handle that can be kept apart from the server.
    pub fn handle(&self) -> Handle {
        self.handle.clone()
    }

    /// Blocks until the server has stopped, by [`Handle::stop`] or by failing, and gives the realm back.
    pub fn wait(mut self) -> anyhow::Result<Realm> {
        join(self.ticks.take().expect("only this and `drop` take the thread"))
    }
}

impl std::ops::Deref for Server {
    type Target = Handle;

    fn deref(&self) -> &Handle {
        &self.handle
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        self.handle.stop();
        if let Some(Err(error)) = self.ticks.take().map(join) {
            tracing::error!("{error:#}");
        }
    }
}

/// Lets whoever waits know that the ticks are over, even after a panic.
struct StopOnDrop(Handle);

impl Drop for StopOnDrop {
    fn drop(&mut self) {
        self.0.stop();
    }
}

fn shared_by_shards(options: &Options) -> anyhow::Result<net::Shared> {
    Ok(net::Shared {
        door: Door {
            key: options.home.open_token_key()?,
            realm: options.home.realm.clone(),
            lets_guests_in: options.lets_guests_in(),
        },
        origins: Origins {
            is_local: options.listen.ip().is_loopback(),
            allowed: options.allow_origin.clone(),
        },
        max_per_address: options.max_per_address,
        inbox: Default::default(),
        counters: Default::default(),
        players: Default::default(),
        addresses: Default::default(),
    })
}

fn spawn<T: Send + 'static>(
    name: &str,
    work: impl FnOnce() -> T + Send + 'static,
) -> std::io::Result<JoinHandle<T>> {
    Builder::new().name(name.into()).spawn(work)
}

fn join<T>(thread: JoinHandle<anyhow::Result<T>>) -> anyhow::Result<T> {
    let name = thread.thread().name().unwrap_or_default().to_owned();
    thread.join().map_err(|_| anyhow!("the thread {name} panicked"))?
}
