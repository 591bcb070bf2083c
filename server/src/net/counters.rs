//! What the network counts and knows about players, for metrics and the operator's pages.

use std::{
    net::SocketAddr,
    sync::atomic::{AtomicU64, Ordering::Relaxed},
    time::{Duration, Instant, SystemTime},
};

use hearsay_protocol::CloseCode;

/// A total since the server started.
#[derive(Debug, Default)]
pub struct Counter(AtomicU64);

impl Counter {
    /// The total so far.
    pub fn get(&self) -> u64 {
        self.0.load(Relaxed)
    }

    pub(crate) fn add_micros_since(&self, start: Instant) {
        self.add(start.elapsed().as_micros() as usize);
    }

    pub(crate) fn add(&self, amount: usize) {
        self.0.fetch_add(amount as u64, Relaxed);
    }
}

/// The network's totals.
#[derive(Debug, Default)]
pub struct Counters {
    /// UDP datagrams sent.
    pub packets_sent: Counter,
    /// UDP datagrams received.
    pub packets_received: Counter,
    /// Their bytes, without IP and UDP headers.
    pub udp_bytes_sent: Counter,
    /// The same, received.
    pub udp_bytes_received: Counter,
    /// Packets that QUIC found to be lost on the way to a client.
    pub packets_lost: Counter,
    /// Bytes of frames, with their length prefixes and without repeats.
    pub frame_bytes: Counter,
    /// Messages from players who have joined.
    pub messages: Counter,
    /// TLS handshakes begun.
    pub handshakes: Counter,
    /// Clients that were made to prove their address first.
    pub address_checks: Counter,
    /// Clients turned away before a handshake, for lack of room.
    pub turned_away: Counter,
    /// Players let in.
    pub joins: Counter,
    /// Microseconds spent recording ticks before their frames could go.
    pub record_micros: Counter,
    /// Microseconds spent encrypting and sending frames.
    pub send_micros: Counter,
    closes: [Counter; CloseCode::ALL.len()],
}

impl Counters {
    /// Connections that ended for this cause, refused joins among them.
    pub fn closes(&self, code: CloseCode) -> &Counter {
        &self.closes[code as usize]
    }
}

/// A connected player.
#[derive(Clone, Debug)]
pub struct Player {
    /// Their name in the world.
    pub name: String,
    /// Whether they joined without a token.
    pub guest: bool,
    /// Whether they came over WebTransport.
    pub browser: bool,
    /// Where they connected from.
    pub address: SocketAddr,
    /// When they did.
    pub since: SystemTime,
    /// The shortest round trip to them by then.
    pub round_trip: Duration,
}
