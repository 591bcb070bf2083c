//! One QUIC connection to a server, run by one task: the [`Link`].
//!
//! It drives quinn's state machine itself, because that lets it hold acknowledgements back until
//! an order can carry them. Packets are most of what a player costs a server.

use std::{
    convert::Infallible,
    io,
    net::{IpAddr, Ipv4Addr, Ipv6Addr},
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicU64, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use bytes::Bytes;
use hearsay_protocol::{Close, CloseCode, TIMER_SLACK};
use quinn_proto::{
    AckFrequencyConfig, ClientConfig, Connection, ConnectionError, ConnectionHandle, DatagramEvent,
    Dir, Endpoint, Event, StreamId, TransportConfig, TransportErrorCode,
    crypto::rustls::QuicClientConfig,
};
use tokio::{net::UdpSocket, sync::mpsc};

use crate::Trust;

/// A server that has crashed says nothing, so this much silence ends the connection. A live one
/// answers the keep-alive even while its world is paused.
const SILENCE_LIMIT: Duration = Duration::from_secs(3);
/// A server that has answered at all may have a crowd's handshakes to get through first.
const HANDSHAKE_SILENCE_LIMIT: Duration = Duration::from_secs(8);
const KEEP_ALIVE: Duration = Duration::from_secs(1);
/// The slack while an order may need sending again: enough for the next frame to acknowledge it.
const ORDER_SLACK: Duration = Duration::from_millis(60);
/// More unacknowledged bytes than this could hold up the server's congestion window.
const BULK_BYTES: usize = 6000;
const RECEIVE_WINDOW_BYTES: u32 = 1 << 20;
const MAX_PACKET_BYTES: usize = 1500;

/// What a client has sent and received, over all its connections.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Traffic {
    /// Bytes of greetings and frames, with their length prefixes and without repeats.
    pub payload_bytes_received: u64,
    /// Bytes in UDP datagrams from the server, without IP and UDP headers.
    pub udp_bytes_received: u64,
    /// The same for datagrams to the server.
    pub udp_bytes_sent: u64,
    /// The shortest round trip on the latest connection.
    pub round_trip: Duration,
}

/// What a client shares with each of its links in turn.
pub(crate) struct Route {
    address: String,
    quic: ClientConfig,
    /// Counts failed attempts, so that each of a host's addresses gets its turn.
    failures: AtomicU64,
    pub awaits_answer: AtomicBool,
    pub traffic: std::sync::Mutex<Traffic>,
}

impl Route {
    pub fn new(address: String, trust: Trust) -> io::Result<Route> {
        let tls = trust.tls_config().map_err(io::Error::other)?;
        let mut acks = AckFrequencyConfig::default();
        acks.ack_eliciting_threshold(8u8.into()).reordering_threshold(1u8.into());
        let mut transport = TransportConfig::default();
        transport
            .max_concurrent_bidi_streams(0u8.into())
            .max_concurrent_uni_streams(0u8.into())
            .receive_window(RECEIVE_WINDOW_BYTES.into())
            .stream_receive_window(RECEIVE_WINDOW_BYTES.into())
            .datagram_receive_buffer_size(Some(1 << 16))
            .keep_alive_interval(Some(KEEP_ALIVE))
            .initial_rtt(Duration::from_millis(100))
            .mtu_discovery_config(None)
            .ack_frequency_config(Some(acks));
        let crypto = QuicClientConfig::try_from(tls).map_err(io::Error::other)?;
        let mut quic = ClientConfig::new(Arc::new(crypto));
        quic.transport_config(Arc::new(transport));
        let (failures, awaits_answer, traffic) = Default::default();
        Ok(Route { address, quic, failures, awaits_answer, traffic })
    }

    pub fn count<T>(&self, change: impl FnOnce(&mut Traffic) -> T) -> T {
        change(&mut self.traffic.lock().expect("counting never panics"))
    }
}

/// What a link hands to its client.
pub(crate) enum Arrival {
    Stream(Bytes),
    Datagram(Bytes),
    Close(Close),
}

type Arrivals = mpsc::Sender<(Arrival, Instant)>;

/// Connects, and carries bytes both ways until the connection ends or `sends` is dropped.
pub(crate) async fn run(
    route: Arc<Route>,
    mut sends: mpsc::UnboundedReceiver<Vec<u8>>,
    arrivals: Arrivals,
) {
    let close = match Link::dial(&route).await {
        Ok(mut link) => {
            let Err(close) = link.carry(&mut sends, &arrivals).await;
            // After a loss the player is about to return, and the server need not hear that they left.
            if close.code != CloseCode::Lost {
                link.hang_up(&close);
            }
            close
        }
        Err(error) => CloseCode::Lost.because(format!("cannot reach {}: {error}", route.address)),
    };
    // Nobody is listening if the client was dropped.
    arrivals.send((Arrival::Close(close), Instant::now())).await.ok();
}

struct Link<'a> {
    route: &'a Route,
    socket: UdpSocket,
    endpoint: Endpoint,
    handle: ConnectionHandle,
    connection: Connection,
    stream: Option<StreamId>,
    unsent: Vec<u8>,
    packet: Vec<u8>,
    give_up_at: Instant,
    unacknowledged_bytes: usize,
}

impl<'a> Link<'a> {
    async fn dial(route: &'a Route) -> io::Result<Link<'a>> {
        let addresses: Vec<_> = tokio::net::lookup_host(&route.address).await?.collect();
        let turn = route.failures.fetch_add(1, Relaxed) as usize % addresses.len().max(1);
        let server = *addresses.get(turn).ok_or(io::ErrorKind::NotFound)?;
        let any: IpAddr = if server.is_ipv4() {
            Ipv4Addr::UNSPECIFIED.into()
        } else {
            Ipv6Addr::UNSPECIFIED.into()
        };
        let socket = UdpSocket::bind((any, 0)).await?;
        socket.connect(server).await?;
        socket.writable().await?;

        let host = route.address.rsplit_once(':').map_or("", |(host, _port)| host);
        let mut endpoint = Endpoint::new(Arc::default(), None, false, None);
        let now = Instant::now();
        let (handle, connection) = endpoint
            .connect(now, route.quic.clone(), server, host.trim_matches(['[', ']']))
            .map_err(io::Error::other)?;
        Ok(Link {
            route,
            socket,
            endpoint,
            handle,
            connection,
            stream: None,
            unsent: Vec::new(),
            packet: Vec::new(),
            give_up_at: now + SILENCE_LIMIT,
            unacknowledged_bytes: 0,
        })
    }

    async fn carry(
        &mut self,
        sends: &mut mpsc::UnboundedReceiver<Vec<u8>>,
        arrivals: &Arrivals,
    ) -> Result<Infallible, Close> {
        let mut buffer = [0; MAX_PACKET_BYTES];
        let mut timer = std::pin::pin!(tokio::time::sleep(Duration::ZERO));
        loop {
            tokio::select! {
                biased;
                bytes = sends.recv() => {
                    self.unsent.extend(bytes.ok_or_else(|| CloseCode::Left.because("the player left"))?);
                }
                len = self.socket.recv(&mut buffer) => {
                    self.handle_packet(&buffer[..len.map_err(|error| self.unreachable(&error))?]);
                }
                () = &mut timer => if Instant::now() >= self.give_up_at {
                    return Err(CloseCode::Lost.because("the server does not answer"));
                }
            }
            let now = Instant::now();
            self.read(arrivals, now);
            self.handle_events()?;
            if self.timeout().is_some_and(|timeout| timeout <= now) {
                self.connection.handle_timeout(now);
            }
            self.write(now).map_err(|error| self.unreachable(&error))?;
            let give_up_at = self.give_up_at;
            timer.as_mut().reset(self.timeout().unwrap_or(give_up_at).min(give_up_at).into());
        }
    }

    fn unreachable(&self, error: &io::Error) -> Close {
        CloseCode::Lost.because(format!("cannot reach {}: {error}", self.route.address))
    }

    /// Whether the greeting has begun to arrive.
    fn is_settled(&self) -> bool {
        self.route.failures.load(Relaxed) == 0
    }

    fn timeout(&mut self) -> Option<Instant> {
        let slack = if !self.is_settled() || self.unacknowledged_bytes > BULK_BYTES {
            Duration::ZERO
        } else if self.route.awaits_answer.load(Relaxed) {
            ORDER_SLACK
        } else {
            TIMER_SLACK
        };
        Some(self.connection.poll_timeout()? + slack)
    }

    fn handle_packet(&mut self, packet: &[u8]) {
        let (now, server) = (Instant::now(), self.connection.remote_address());
        self.packet.clear();
        let event = self.endpoint.handle(now, server, None, None, packet.into(), &mut self.packet);
        if let Some(DatagramEvent::ConnectionEvent(_, event)) = event {
            self.connection.handle_event(event);
            self.give_up_at =
                now + if self.is_settled() { SILENCE_LIMIT } else { HANDSHAKE_SILENCE_LIMIT };
            self.unacknowledged_bytes += packet.len();
        }
        self.route.count(|traffic| {
            traffic.udp_bytes_received += packet.len() as u64;
            traffic.round_trip = self.connection.min_rtt();
        });
    }

    fn handle_events(&mut self) -> Result<(), Close> {
        while let Some(event) = self.connection.poll_endpoint_events() {
            if let Some(reply) = self.endpoint.handle_event(self.handle, event) {
                self.connection.handle_event(reply);
            }
        }
        while let Some(event) = self.connection.poll() {
            match event {
                Event::Connected => self.stream = self.connection.streams().open(Dir::Bi),
                Event::ConnectionLost { reason } => return Err(explain(reason)),
                _ => {}
            }
        }
        Ok(())
    }

    /// Hands over what has arrived. What a game that has stopped polling has no room for stays in
    /// the connection, where flow control bounds it.
    fn read(&mut self, arrivals: &Arrivals, now: Instant) {
        while let Some(repeat) = self.connection.datagrams().recv() {
            arrivals.try_send((Arrival::Datagram(repeat), now)).ok();
        }
        let Some(mut stream) = self.stream.map(|id| self.connection.recv_stream(id)) else {
            return;
        };
        let Ok(mut chunks) = stream.read(true) else { return };
        while let Ok(room) = arrivals.try_reserve()
            && let Ok(Some(chunk)) = chunks.next(usize::MAX)
        {
            self.route.failures.store(0, Relaxed);
            self.give_up_at = now + SILENCE_LIMIT;
            self.route.count(|traffic| traffic.payload_bytes_received += chunk.bytes.len() as u64);
            room.send((Arrival::Stream(chunk.bytes), now));
        }
        // Whatever this leaves to transmit goes out with the next write.
        let _ = chunks.finalize();
    }

    fn write(&mut self, now: Instant) -> io::Result<()> {
        if let Some(id) = self.stream.filter(|_| !self.unsent.is_empty()) {
            let written = self.connection.send_stream(id).write(&self.unsent).unwrap_or(0);
            self.unsent.drain(..written);
        }
        self.packet.clear();
        while self.connection.poll_transmit(now, 1, &mut self.packet).is_some() {
            self.unacknowledged_bytes = 0;
            match self.socket.try_send(&self.packet) {
                Ok(len) => self.route.count(|traffic| traffic.udp_bytes_sent += len as u64),
                // A full buffer is one more way to lose a packet, and QUIC mends it.
                Err(error) if error.kind() == io::ErrorKind::WouldBlock => {}
                Err(error) => return Err(error),
            }
            self.packet.clear();
        }
        Ok(())
    }

    /// Tells the server, if it can still be told, so that it need not wait for a timeout.
    fn hang_up(&mut self, close: &Close) {
        let now = Instant::now();
        self.connection.close(now, (close.code as u32).into(), Bytes::new());
        self.write(now).ok();
    }
}

fn explain(error: ConnectionError) -> Close {
    const TLS_ALERTS: std::ops::Range<u64> = 0x100..0x200;
    match error {
        ConnectionError::ApplicationClosed(close) => {
            CloseCode::from_number(close.error_code.into())
                .because(String::from_utf8_lossy(&close.reason))
        }
        ConnectionError::TransportError(error) if TLS_ALERTS.contains(&error.code.into()) => {
            CloseCode::Untrusted.because(error.reason)
        }
        ConnectionError::ConnectionClosed(close)
            if close.error_code == TransportErrorCode::CONNECTION_REFUSED =>
        {
            CloseCode::Full.because("the server takes no more connections just now")
        }
        other => CloseCode::Lost.because(other),
    }
}
