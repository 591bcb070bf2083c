//! A [`Peer`]: one client's connection, from its first packet to its last.

use std::{
    net::IpAddr,
    time::{Duration, Instant, SystemTime},
};

use bytes::{Buf, BytesMut};
use hearsay_protocol::{
    ALPN, Allowance, Close, CloseCode, Hello, MAX_MESSAGE_BYTES, MESSAGE_RATE, Repeater,
    TIMER_SLACK, codec, message_cost,
};
use quinn_proto::{
    Connection, ConnectionError, ConnectionEvent, ConnectionHandle, Dir, Endpoint, StreamEvent,
    StreamId, crypto::rustls::HandshakeData,
};

use super::{
    Event, PeerId, Player, Shared, Welcome, limits, socket::Outbox, webtransport::Browser,
};
use crate::realm::ConnectionId;

/// How long frames are repeated after a packet was lost.
const LOSSY_FOR: Duration = Duration::from_secs(60);
/// This many packets at once are a large frame, whose pacing needs timers that keep time.
const BULK_PACKETS: usize = 3;
const BULK_FOR: Duration = Duration::from_secs(1);
/// How long a browser gets to read why its session ended, before its connection does.
const BROWSER_GRACE: Duration = Duration::from_millis(400);

#[derive(Clone, Copy, PartialEq)]
enum Stage {
    /// It must say hello by this time.
    Stranger(Instant),
    /// Its hello has gone to the tick thread.
    Known,
    /// Its session is over, and its connection will be at this time.
    Leaving(Instant),
    Gone,
}

pub struct Peer {
    pub id: PeerId,
    pub first_address: IpAddr,
    pub joined_as: Option<ConnectionId>,
    connection: Connection,
    stage: Stage,
    browser: Option<Box<Browser>>,
    stream: Option<StreamId>,
    unread: Vec<u8>,
    unsent: BytesMut,
    largest_frame_bytes: usize,
    frames_sent: u64,
    packets: Allowance,
    messages: Allowance,
    packets_lost: u64,
    lossy_until: Instant,
    bulk_until: Instant,
    repeater: Repeater,
    repeated_on: Option<u64>,
}

impl Peer {
    pub fn new(id: PeerId, connection: Connection, now: Instant) -> Peer {
        Peer {
            id,
            first_address: connection.remote_address().ip(),
            joined_as: None,
            connection,
            stage: Stage::Stranger(now + limits::HELLO_TIMEOUT),
            browser: None,
            stream: None,
            unread: Vec::new(),
            unsent: BytesMut::new(),
            largest_frame_bytes: 0,
            frames_sent: 0,
            packets: Allowance::new(now),
            messages: Allowance::new(now),
            packets_lost: 0,
            lossy_until: now,
            bulk_until: now,
            repeater: Repeater::default(),
            repeated_on: None,
        }
    }

    pub fn is_stranger(&self) -> bool {
        matches!(self.stage, Stage::Stranger(_))
    }

    pub fn is_drained(&self) -> bool {
        self.connection.is_drained()
    }

    /// When [`Peer::handle_timeout`] should next be called.
    pub fn due(&mut self, now: Instant) -> Option<Instant> {
        let timeout = self.connection.poll_timeout();
        match self.stage {
            Stage::Stranger(until) | Stage::Leaving(until) => {
                Some(timeout.unwrap_or(until).min(until))
            }
            Stage::Known if now >= self.bulk_until => Some(timeout? + TIMER_SLACK),
            Stage::Known | Stage::Gone => timeout,
        }
    }

    pub fn handle_packet(&mut self, packet: ConnectionEvent, shared: &Shared, now: Instant) {
        self.connection.handle_event(packet);
        if !self.packets.spend(limits::PACKETS, 1, now) {
            let limit = limits::PACKETS.per_second;
            let close = CloseCode::TooFast.because(format!("more than {limit} packets a second"));
            self.close(&close, shared, now);
        }
        self.handle_events(shared, now);
    }

    pub fn handle_timeout(&mut self, shared: &Shared, now: Instant) {
        self.connection.handle_timeout(now);
        match self.stage {
            Stage::Stranger(until) if until <= now => {
                let seconds = limits::HELLO_TIMEOUT.as_secs();
                let close = CloseCode::Stalled.because(format!("no hello within {seconds} s"));
                self.close(&close, shared, now);
            }
            Stage::Leaving(until) if until <= now => {
                self.connection.close(now, Browser::NO_ERROR.into(), Default::default());
                self.stage = Stage::Gone;
            }
            _ => {}
        }
        self.handle_events(shared, now);
    }

    pub fn handle_events(&mut self, shared: &Shared, now: Instant) {
        while let Some(event) = self.connection.poll() {
            if let Err(close) = self.handle_event(event, shared, now) {
                self.close(&close, shared, now);
            }
        }
        let packets_lost = self.connection.stats().path.lost_packets;
        if packets_lost > self.packets_lost {
            shared.counters.packets_lost.add((packets_lost - self.packets_lost) as usize);
            (self.packets_lost, self.lossy_until) = (packets_lost, now + LOSSY_FOR);
        }
    }

    pub fn welcome(&mut self, welcome: &Welcome, shared: &Shared) {
        self.joined_as = Some(welcome.connection);
        if self.stage == Stage::Known {
            let player = Player {
                name: welcome.name.clone(),
                guest: welcome.guest,
                browser: self.browser.is_some(),
                address: self.connection.remote_address(),
                since: SystemTime::now(),
                round_trip: self.connection.min_rtt(),
            };
            tracing::debug!(player = ?player.name, address = %player.address, "joined");
            shared.counters.joins.add(1);
            shared.players.insert(self.id, player);
            self.write(&welcome.greeting);
        }
    }

    pub fn send_frame(&mut self, frame: &[u8], shared: &Shared, now: Instant) {
        if self.stage != Stage::Known {
            return;
        }
        shared.counters.frame_bytes.add(frame.len());
        self.write(frame);
        if now < self.lossy_until {
            self.repeater.keep(self.frames_sent, frame);
        }
        self.frames_sent += 1;
        self.largest_frame_bytes = self.largest_frame_bytes.max(frame.len());
        if self.unsent.len() > self.largest_frame_bytes + limits::MAX_BACKLOG_BYTES {
            self.close(&CloseCode::Stalled.because("the client does not read"), shared, now);
        }
    }

    /// Queues this tick's repeat if it has not been yet, and says whether there was one.
    pub fn repeat(&mut self, tick: u64) -> bool {
        if self.repeated_on == Some(tick) {
            return true;
        }
        let header = self.browser.as_ref().map_or(&[][..], |browser| browser.datagram_header());
        let Some(repeat) = self.repeater.repeat(header) else { return false };
        self.repeated_on = Some(tick);
        // A client that takes no datagrams still has the stream.
        self.connection.datagrams().send(repeat.into(), true).ok();
        true
    }

    /// Ends the connection, and tells both the client and the tick thread. Only the first call counts.
    pub fn close(&mut self, close: &Close, shared: &Shared, now: Instant) {
        if matches!(self.stage, Stage::Leaving(_) | Stage::Gone) {
            return;
        }
        if self.stage == Stage::Known {
            shared.inbox.push(self.id, Event::Leave).ok();
        }
        let player = shared.players.remove(&self.id).map(|(_, player)| player.name);
        let address = self.connection.remote_address();
        tracing::debug!(?player, %address, code = ?close.code, cause = ?close.text, "closed");
        shared.counters.closes(close.code).add(1);
        (self.unread, self.unsent, self.repeater) = Default::default();

        if self.browser.as_mut().is_some_and(|browser| browser.close(close, &mut self.connection)) {
            self.stage = Stage::Leaving(now + BROWSER_GRACE);
        } else {
            self.connection.close(now, (close.code as u32).into(), close.text.clone().into());
            self.stage = Stage::Gone;
        }
    }

    /// Puts whatever the connection has to send in the outbox.
    pub fn transmit(&mut self, endpoint: &mut Endpoint, outbox: &mut Outbox, now: Instant) {
        while let Some(event) = self.connection.poll_endpoint_events() {
            if let Some(reply) = endpoint.handle_event(ConnectionHandle(self.id.slot), event) {
                self.connection.handle_event(reply);
            }
        }
        let mut packets = 0;
        outbox.draft.clear();
        while let Some(transmit) = self.connection.poll_transmit(now, 1, &mut outbox.draft) {
            outbox.post(transmit);
            packets += 1;
        }
        if packets >= BULK_PACKETS {
            self.bulk_until = now + BULK_FOR;
        }
    }

    fn handle_event(
        &mut self,
        event: quinn_proto::Event,
        shared: &Shared,
        now: Instant,
    ) -> Result<(), Close> {
        use quinn_proto::Event::{Connected, ConnectionLost, Stream};
        match event {
            _ if !matches!(self.stage, Stage::Stranger(_) | Stage::Known) => {}
            Connected if !self.is_native() => {
                self.browser = Some(Box::new(Browser::new(&mut self.connection)?));
            }
            ConnectionLost { reason: ConnectionError::ApplicationClosed(_) } => {
                return Err(CloseCode::Left.because("the player left"));
            }
            ConnectionLost { reason } => return Err(CloseCode::Lost.because(reason)),
            Stream(StreamEvent::Opened { .. } | StreamEvent::Readable { .. }) => {
                self.find_stream(shared)?;
                self.read(shared, now)?;
            }
            Stream(StreamEvent::Writable { .. }) => self.write_unsent(),
            _ => {}
        }
        Ok(())
    }

    fn is_native(&self) -> bool {
        let handshake = self.connection.crypto_session().handshake_data();
        let handshake = handshake.and_then(|data| data.downcast::<HandshakeData>().ok());
        handshake.is_some_and(|data| data.protocol.as_deref() == Some(ALPN))
    }

    fn find_stream(&mut self, shared: &Shared) -> Result<(), Close> {
        if let Some(browser) = &mut self.browser {
            self.stream =
                browser.advance(&mut self.connection, &shared.origins, &mut self.unread)?;
            return Ok(());
        }
        let mut streams = self.connection.streams();
        self.stream = self.stream.or_else(|| streams.accept(Dir::Bi));
        match streams.accept(Dir::Bi).or_else(|| streams.accept(Dir::Uni)) {
            Some(_) => Err(CloseCode::Malformed.because("a client may open only one stream")),
            None => Ok(()),
        }
    }

    fn read(&mut self, shared: &Shared, now: Instant) -> Result<(), Close> {
        let Some(stream) = self.stream else { return Ok(()) };
        let mut unread = std::mem::take(&mut self.unread);
        let ended = read_stream(&mut self.connection, stream, &mut unread);
        let mut rest = &unread[..];
        while let Some(body) = codec::take_prefixed(&mut rest, MAX_MESSAGE_BYTES)? {
            self.handle_message(body, shared, now)?;
        }
        unread.drain(..unread.len() - rest.len());
        self.unread = unread;
        ended
    }

    fn handle_message(&mut self, body: &[u8], shared: &Shared, now: Instant) -> Result<(), Close> {
        if !self.messages.spend(MESSAGE_RATE, message_cost(body), now) {
            let limit = MESSAGE_RATE.per_second;
            return Err(CloseCode::TooFast.because(format!("more than {limit} messages a second")));
        }
        if self.is_stranger() {
            let applicant = shared.door.examine(Hello::decode(body)?);
            shared.inbox.push(self.id, Event::Join(Box::new(applicant)))?;
            self.stage = Stage::Known;
            return Ok(());
        }
        shared.counters.messages.add(1);
        shared.inbox.push(self.id, Event::Message(codec::decode_message(body)?))
    }

    fn write(&mut self, bytes: &[u8]) {
        let written = match self.stream {
            Some(id) if self.unsent.is_empty() => self.connection.send_stream(id).write(bytes).ok(),
            _ => None,
        };
        self.unsent.extend_from_slice(&bytes[written.unwrap_or(0)..]);
        self.write_unsent();
    }

    /// Writes until the stream refuses, because only then will quinn say when there is room again.
    fn write_unsent(&mut self) {
        while let Some(id) = self.stream.filter(|_| !self.unsent.is_empty())
            && let Ok(written) = self.connection.send_stream(id).write(&self.unsent)
        {
            self.unsent.advance(written);
            if self.unsent.is_empty() {
                self.unsent = BytesMut::new();
            }
        }
    }
}

/// Appends what has arrived on a stream. Every stream lasts as long as its player stays.
pub fn read_stream(
    connection: &mut Connection,
    id: StreamId,
    bytes: &mut Vec<u8>,
) -> Result<(), Close> {
    let left = || CloseCode::Left.because("the player left");
    let mut stream = connection.recv_stream(id);
    let mut chunks = stream.read(true).map_err(|_| left())?;
    loop {
        match chunks.next(usize::MAX) {
            Ok(Some(chunk)) => bytes.extend_from_slice(&chunk.bytes),
            Err(quinn_proto::ReadError::Blocked) => return Ok(()),
            Ok(None) | Err(_) => return Err(left()),
        }
    }
}
