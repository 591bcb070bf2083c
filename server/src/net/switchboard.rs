//! The [`Switchboard`]: one shard's connections. It does no I/O, and leaves packets in an outbox.

use std::{
    collections::{HashMap, VecDeque},
    net::{IpAddr, Ipv6Addr},
    sync::Arc,
    time::{Duration, Instant},
};

use hearsay_protocol::{Close, CloseCode};
use quinn_proto::{
    ConnectionHandle, DatagramEvent, Endpoint, EndpointConfig, Incoming, ServerConfig,
};

use super::{
    PeerId, Shared, Welcome, limits,
    peer::Peer,
    socket::{Outbox, Packet},
    steering::ShardIds,
};
use crate::realm::ConnectionId;

/// Handshakes are slow, so a crowd's take turns with the frames of those already playing.
const HANDSHAKES_PER_TURN: usize = 8;
/// The longest that a shard sleeps.
const LONGEST_WAIT: Duration = Duration::from_millis(250);

pub struct Switchboard {
    pub shard: u8,
    pub shared: Arc<Shared>,
    pub outbox: Outbox,
    endpoint: Endpoint,
    /// Indexed by quinn's connection handle.
    peers: Vec<Option<Box<Peer>>>,
    /// When each peer next needs attention. It lies apart so that a scan touches little memory.
    due: Vec<Option<Instant>>,
    wake_at: Instant,
    joined: HashMap<ConnectionId, usize>,
    /// Peers with frames held back or still to repeat.
    owed: Vec<usize>,
    callers: VecDeque<Incoming>,
    /// Peers that have yet to say hello.
    strangers: usize,
    serial: u64,
    ticks: u64,
}

impl Switchboard {
    pub fn new(shard: u8, config: Arc<ServerConfig>, shared: Arc<Shared>) -> Switchboard {
        let mut ids = EndpointConfig::default();
        ids.cid_generator(move || Box::new(ShardIds(shard)));
        Switchboard {
            shard,
            shared,
            outbox: Outbox::default(),
            endpoint: Endpoint::new(Arc::new(ids), Some(config), false, None),
            peers: Vec::new(),
            due: Vec::new(),
            wake_at: Instant::now(),
            joined: HashMap::new(),
            owed: Vec::new(),
            callers: VecDeque::new(),
            strangers: 0,
            serial: 0,
            ticks: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.endpoint.open_connections() == 0
    }

    pub fn wake_at(&self) -> Instant {
        self.wake_at
    }

    pub fn handle_packet(&mut self, Packet { bytes, meta }: Packet, now: Instant) {
        let draft = &mut self.outbox.draft;
        draft.clear();
        match self.endpoint.handle(now, meta.addr, meta.dst_ip, None, bytes, draft) {
            Some(DatagramEvent::ConnectionEvent(ConnectionHandle(slot), event)) => {
                self.attend(slot, now, |peer, shared| peer.handle_packet(event, shared, now));
            }
            Some(DatagramEvent::NewConnection(caller)) => self.screen(caller),
            Some(DatagramEvent::Response(transmit)) => self.outbox.post(transmit),
            None => {}
        }
    }

    pub fn handle_timeouts(&mut self, now: Instant) {
        if now < self.wake_at {
            return;
        }
        self.wake_at = now + LONGEST_WAIT;
        for slot in 0..self.due.len() {
            match self.due[slot] {
                Some(due) if due <= now => {
                    self.attend(slot, now, |peer, shared| peer.handle_timeout(shared, now));
                }
                Some(due) => self.wake_at = self.wake_at.min(due),
                None => {}
            }
        }
    }

    /// Begins the handshakes of a few callers, and says whether more are waiting.
    pub fn accept_some(&mut self) -> bool {
        for _ in 0..HANDSHAKES_PER_TURN {
            let Some(caller) = self.callers.pop_front() else { break };
            self.accept(caller, Instant::now());
        }
        !self.callers.is_empty()
    }

    pub fn welcome(&mut self, welcome: &Welcome, now: Instant) {
        if self.holds(welcome.peer) {
            self.joined.insert(welcome.connection, welcome.peer.slot);
            self.attend(welcome.peer.slot, now, |peer, shared| peer.welcome(welcome, shared));
        }
    }

    pub fn send_frame(&mut self, connection: ConnectionId, frame: &[u8], now: Instant) {
        let Some(&slot) = self.joined.get(&connection) else { return };
        let (tick, mut repeats) = (self.ticks, false);
        self.attend(slot, now, |peer, shared| {
            peer.send_frame(frame, shared, now);
            repeats = peer.repeat(tick);
        });
        self.owed.extend(repeats.then_some(slot));
    }

    /// Writes a frame, but leaves it to share a packet with a later tick's.
    pub fn hold_frame(&mut self, connection: ConnectionId, frame: &[u8], now: Instant) {
        let Some(&slot) = self.joined.get(&connection) else { return };
        if let Some(peer) = &mut self.peers[slot] {
            peer.send_frame(frame, &self.shared, now);
            self.owed.push(slot);
        }
    }

    /// Sends the held frames and the repeats that had no new frame to travel with.
    pub fn end_tick(&mut self, now: Instant) {
        let mut owed = std::mem::take(&mut self.owed);
        owed.sort_unstable();
        owed.dedup();
        owed.retain(|&slot| {
            let (tick, mut repeats) = (self.ticks, false);
            self.attend(slot, now, |peer, _| repeats = peer.repeat(tick));
            repeats
        });
        self.owed = owed;
        self.ticks += 1;
    }

    pub fn close(&mut self, id: PeerId, close: &Close, now: Instant) {
        if self.holds(id) {
            self.attend(id.slot, now, |peer, shared| peer.close(close, shared, now));
        }
    }

    /// Ends every connection and takes no more.
    pub fn stop(&mut self, now: Instant) {
        self.callers.drain(..).for_each(|caller| self.endpoint.ignore(caller));
        self.endpoint.set_server_config(None);
        let close = CloseCode::Stopping.because("the server is stopping");
        for slot in 0..self.peers.len() {
            self.attend(slot, now, |peer, shared| peer.close(&close, shared, now));
        }
    }

    fn holds(&self, id: PeerId) -> bool {
        matches!(self.peers.get(id.slot), Some(Some(peer)) if peer.id == id)
    }

    /// Does something to a peer, and then all that follows from it.
    fn attend(&mut self, slot: usize, now: Instant, act: impl FnOnce(&mut Peer, &Shared)) {
        let Some(Some(peer)) = self.peers.get_mut(slot) else { return };
        let was_stranger = peer.is_stranger();
        act(peer, &self.shared);
        peer.transmit(&mut self.endpoint, &mut self.outbox, now);
        self.strangers -= usize::from(was_stranger && !peer.is_stranger());
        self.due[slot] = peer.due(now);
        self.wake_at = self.wake_at.min(self.due[slot].unwrap_or(self.wake_at));
        if peer.is_drained() {
            self.remove(slot, now);
        }
    }

    fn remove(&mut self, slot: usize, now: Instant) {
        let Some(mut peer) = self.peers[slot].take() else { return };
        self.due[slot] = None;
        self.strangers -= usize::from(peer.is_stranger());
        peer.close(&CloseCode::Lost.because("the connection ended"), &self.shared, now);
        if let Some(connection) = peer.joined_as {
            self.joined.remove(&connection);
        }
        self.release_address(peer.first_address);
    }

    /// Decides what a first packet deserves, before any costly work is done for it.
    fn screen(&mut self, caller: Incoming) {
        let (ip, shared) = (household(caller.remote_address().ip()), &self.shared);
        let is_exempt = shared.max_per_address.is_none()
            && caller.remote_address().ip().to_canonical().is_loopback();
        let max_neighbours = shared.max_per_address.unwrap_or(limits::MAX_PER_ADDRESS);
        let neighbours = shared.addresses.get(&ip).filter(|_| !is_exempt).map_or(0, |count| *count);
        let waiting = self.strangers + self.callers.len();
        let is_pressed = waiting >= limits::VALIDATE_ABOVE_HANDSHAKES
            || neighbours >= limits::VALIDATE_ABOVE_PER_ADDRESS;
        if waiting >= limits::MAX_HANDSHAKES || neighbours >= max_neighbours {
            shared.counters.turned_away.add(1);
            let refusal = self.endpoint.refuse(caller, &mut self.outbox.draft);
            self.outbox.post(refusal);
        } else if is_pressed && !caller.remote_address_validated() {
            shared.counters.address_checks.add(1);
            match self.endpoint.retry(caller, &mut self.outbox.draft) {
                Ok(retry) => self.outbox.post(retry),
                Err(error) => self.endpoint.ignore(error.into_incoming()),
            }
        } else {
            *shared.addresses.entry(ip).or_default() += 1;
            self.callers.push_back(caller);
        }
    }

    fn accept(&mut self, caller: Incoming, now: Instant) {
        let ip = caller.remote_address().ip();
        self.shared.counters.handshakes.add(1);
        self.outbox.draft.clear();
        let (ConnectionHandle(slot), connection) =
            match self.endpoint.accept(caller, now, &mut self.outbox.draft, None) {
                Ok(accepted) => accepted,
                Err(error) => {
                    error.response.into_iter().for_each(|refusal| self.outbox.post(refusal));
                    return self.release_address(ip);
                }
            };
        if slot >= self.peers.len() {
            self.peers.resize_with(slot + 1, || None);
            self.due.resize(slot + 1, None);
        }
        self.serial += 1;
        self.strangers += 1;
        let id = PeerId { shard: self.shard, slot, serial: self.serial };
        self.peers[slot] = Some(Box::new(Peer::new(id, connection, now)));
        self.attend(slot, now, |peer, shared| peer.handle_events(shared, now));
    }

    fn release_address(&self, ip: IpAddr) {
        self.shared.addresses.remove_if_mut(&household(ip), |_, count| {
            *count -= 1;
            *count == 0
        });
    }
}

/// The part of an address that one subscriber cannot vary: all of IPv4, and half of IPv6.
fn household(ip: IpAddr) -> IpAddr {
    match ip.to_canonical() {
        IpAddr::V6(ip) => Ipv6Addr::from_bits(ip.to_bits() >> 64 << 64).into(),
        v4 => v4,
    }
}
