//! The [`Network`]: players' QUIC and WebTransport connections, on one UDP port.
//!
//! Packets cost far more than the game does, so there is no task for each connection. Each core
//! runs one shard, which drives quinn's state machines for its share of the players in a plain
//! loop and moves their packets in batches. Messages go up through the [`Inbox`], and each tick's
//! frames come down as a [`Delivery`].

mod certificates;
mod congestion;
mod counters;
mod limits;
mod peer;
mod shard;
mod socket;
mod steering;
mod switchboard;
mod webtransport;

use std::{
    net::{IpAddr, SocketAddr},
    sync::{Arc, Mutex},
    thread::JoinHandle,
    time::Duration,
};

use anyhow::Context;
pub use certificates::{CertificateFiles, Certificates};
pub use counters::{Counter, Counters, Player};
use dashmap::DashMap;
use hearsay_protocol::{ClientMessage, Close, CloseCode};
use shard::{Mail, Shard};
use tokio::sync::mpsc;
pub(crate) use webtransport::Origins;

use crate::{
    access::{Applicant, Door},
    realm::{ConnectionId, Frames},
    serve::Options,
};

/// Names a connection from its first packet on. None is used twice.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PeerId {
    shard: u8,
    slot: usize,
    serial: u64,
}

/// What the network tells the tick thread.
pub(crate) enum Event {
    Join(Box<Applicant>),
    Message(ClientMessage),
    Leave,
}

/// The events that wait for the next tick.
#[derive(Default)]
pub(crate) struct Inbox(Mutex<Vec<(PeerId, Event)>>);

impl Inbox {
    /// There is always room to leave, since that can happen only once for each join.
    fn push(&self, peer: PeerId, event: Event) -> Result<(), Close> {
        let mut events = self.0.lock().expect("nothing panics while holding the inbox");
        if events.len() >= limits::MAX_INBOX_EVENTS && !matches!(event, Event::Leave) {
            return Err(CloseCode::Full.because("the server is overloaded"));
        }
        events.push((peer, event));
        Ok(())
    }

    pub fn take(&self) -> Vec<(PeerId, Event)> {
        std::mem::take(&mut self.0.lock().expect("nothing panics while holding the inbox"))
    }
}

/// What the tick thread has for the players, in the order that it is sent.
#[derive(Default)]
pub(crate) struct Delivery {
    pub welcomes: Vec<Welcome>,
    pub frames: Frames,
    pub closes: Vec<(PeerId, Close)>,
}

/// A peer has joined the realm.
pub(crate) struct Welcome {
    pub peer: PeerId,
    pub connection: ConnectionId,
    pub name: String,
    pub guest: bool,
    /// Length-prefixed.
    pub greeting: Vec<u8>,
}

/// What all shards share with the rest of the server.
pub(crate) struct Shared {
    pub door: Door,
    pub origins: Origins,
    pub max_per_address: Option<u32>,
    pub inbox: Inbox,
    pub counters: Counters,
    pub players: DashMap<PeerId, Player>,
    /// How many connections each address has.
    pub addresses: DashMap<IpAddr, u32>,
}

/// The running shards. Dropping this tells every player that the server is stopping.
pub(crate) struct Network {
    address: SocketAddr,
    shards: Vec<(mpsc::Sender<Mail>, JoinHandle<()>)>,
}

impl Network {
    pub fn start(
        options: &Options,
        certificates: &Arc<Certificates>,
        shared: &Arc<Shared>,
    ) -> anyhow::Result<Network> {
        let (listen, buffer_bytes) = (options.listen, usize::from(options.udp_buffer_kib) << 10);
        let sockets = socket::bind(listen, options.shards(), buffer_bytes).with_context(|| {
            format!("cannot listen on UDP {listen}; choose another with --listen")
        })?;
        let mut network = Network { address: sockets[0].local_addr()?, shards: Vec::new() };
        let config = Arc::new(limits::server_config(
            certificates,
            Duration::from_secs(options.idle_seconds),
        )?);
        let (neighbours, strays): (Vec<_>, Vec<_>) =
            sockets.iter().map(|_| mpsc::channel(limits::MAX_STRAYS)).unzip();
        for (index, (socket, strays)) in (0..).zip(sockets.into_iter().zip(strays)) {
            let board = switchboard::Switchboard::new(index, config.clone(), shared.clone());
            let (mailbox, mail) = mpsc::channel(limits::MAX_DELIVERIES);
            let thread = Shard::spawn(socket, board, mail, strays, neighbours.clone())?;
            network.shards.push((mailbox, thread));
        }
        Ok(network)
    }

    pub fn address(&self) -> SocketAddr {
        self.address
    }

    pub fn deliver(&self, delivery: Delivery) -> anyhow::Result<()> {
        let delivery = Arc::new(delivery);
        for (mailbox, thread) in &self.shards {
            let sent = mailbox.blocking_send(Mail::Delivery(delivery.clone()));
            anyhow::ensure!(sent.is_ok(), "a network thread has stopped");
            thread.thread().unpark();
        }
        Ok(())
    }
}

impl Drop for Network {
    fn drop(&mut self) {
        for (mailbox, _) in &self.shards {
            // A shard that has already stopped needs no telling.
            mailbox.blocking_send(Mail::Stop).ok();
        }
        self.shards.drain(..).for_each(|(_, thread)| drop(thread.join()));
    }
}
