//! A [`Shard`]: the loop of one network thread, which joins a socket to a switchboard.

use std::{
    io,
    sync::Arc,
    thread::JoinHandle,
    time::{Duration, Instant},
};

use tokio::sync::mpsc;

use super::{
    Delivery,
    socket::{Packet, Socket},
    steering,
    switchboard::Switchboard,
};

/// Packets are left to gather for this long after each turn, because waking costs as much as
/// several packets do. Orders wait for the next tick anyway, and a delivery cuts the rest short.
const REST: Duration = Duration::from_millis(2);
/// A flood of packets keeps a delivery waiting for no more than this many batches.
const BATCHES_PER_TURN: usize = 128;
const MAX_HELD_TICKS: u32 = 8;
/// How long a stopping shard goes on telling clients who missed the news.
const FAREWELL: Duration = Duration::from_millis(500);

pub enum Mail {
    Delivery(Arc<Delivery>),
    Stop,
}

pub struct Shard {
    socket: Socket,
    board: Switchboard,
    /// Where to pass packets that came to this socket but belong to another shard.
    neighbours: Vec<mpsc::Sender<Packet>>,
    held_ticks: u32,
}

impl Shard {
    pub fn spawn(
        socket: std::net::UdpSocket,
        board: Switchboard,
        mail: mpsc::Receiver<Mail>,
        strays: mpsc::Receiver<Packet>,
        neighbours: Vec<mpsc::Sender<Packet>>,
    ) -> io::Result<JoinHandle<()>> {
        let runtime = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let socket = {
            let _entered = runtime.enter();
            Socket::new(socket)?
        };
        std::thread::Builder::new().name(format!("hearsay-net-{}", board.shard)).spawn(move || {
            runtime.block_on(Shard { socket, board, neighbours, held_ticks: 0 }.run(mail, strays))
        })
    }

    async fn run(mut self, mut mail: mpsc::Receiver<Mail>, mut strays: mpsc::Receiver<Packet>) {
        let mut stop_at = None;
        while stop_at.is_none_or(|at| !self.board.is_empty() && Instant::now() < at) {
            let item = tokio::select! {
                biased;
                item = mail.recv() => item,
                () = self.socket.readable() => None,
                Some(packet) = strays.recv() => {
                    self.board.handle_packet(packet, Instant::now());
                    None
                }
                () = tokio::time::sleep_until(self.board.wake_at().into()) => None,
            };
            // One delivery a turn, so that a shard which has fallen behind still reads orders.
            match item {
                Some(Mail::Delivery(delivery)) => self.deliver(&delivery, !mail.is_empty()).await,
                Some(Mail::Stop) => {
                    self.board.stop(Instant::now());
                    stop_at = Some(Instant::now() + FAREWELL);
                }
                None => {}
            }
            for packet in (0..strays.len()).map_while(|_| strays.try_recv().ok()) {
                self.board.handle_packet(packet, Instant::now());
            }
            let has_backlog = self.receive(BATCHES_PER_TURN).await;
            self.board.handle_timeouts(Instant::now());
            let has_callers = self.board.accept_some();
            self.flush().await;
            if has_backlog || has_callers || !mail.is_empty() {
                tokio::task::yield_now().await;
            } else {
                // This thread has no other task to hold up.
                std::thread::park_timeout(REST);
            }
        }
    }

    /// A shard that is behind puts several ticks' frames in each packet, which costs little more
    /// than one tick's does. So it catches up, and under overload players get a coarser stream
    /// instead of an ever older one.
    async fn deliver(&mut self, delivery: &Delivery, is_behind: bool) {
        self.held_ticks =
            if is_behind && self.held_ticks < MAX_HELD_TICKS { self.held_ticks + 1 } else { 0 };
        let started = Instant::now();
        let mut now = started;
        delivery.welcomes.iter().for_each(|welcome| self.board.welcome(welcome, now));
        for (connection, frame) in delivery.frames.iter() {
            if self.held_ticks > 0 {
                self.board.hold_frame(connection, frame, now);
            } else {
                self.board.send_frame(connection, frame, now);
            }
            if self.board.outbox.is_full() {
                self.flush().await;
                // A small receive buffer would overflow before a long delivery was over.
                self.receive(1).await;
                now = Instant::now();
            }
        }
        if self.held_ticks == 0 {
            self.board.end_tick(now);
        }
        delivery.closes.iter().for_each(|(peer, close)| self.board.close(*peer, close, now));
        self.board.shared.counters.send_micros.add_micros_since(started);
    }

    /// Handles the packets that have arrived, and says whether some are left.
    async fn receive(&mut self, batches: usize) -> bool {
        let shared = self.board.shared.clone();
        for _ in 0..batches {
            let now = Instant::now();
            let may_have_more = self.socket.receive(&shared.counters, |packet| {
                let owner =
                    steering::owner(&packet.bytes).filter(|&owner| owner != self.board.shard);
                match owner.and_then(|owner| self.neighbours.get(usize::from(owner))) {
                    // If the owner is too busy the packet is lost, as it would be at its own socket.
                    Some(owner) => drop(owner.try_send(packet)),
                    None => self.board.handle_packet(packet, now),
                }
            });
            if !may_have_more {
                return false;
            }
            self.flush().await;
        }
        true
    }

    async fn flush(&mut self) {
        self.socket.flush(&mut self.board.outbox, &self.board.shared.counters).await;
    }
}
