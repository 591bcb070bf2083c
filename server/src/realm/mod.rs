//! A [`Realm`]: one world and its connected players, with no sockets and no threads.
//!
//! Messages go in, and each [`Realm::tick`] gives back the inputs to record and the frames to
//! send. The server, the benchmark and the test harness all drive this one type.

mod frames;
mod questions;
mod reader;
mod teller;

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

pub use frames::Frames;
use hearsay_knowledge::{Slot, prefetch};
use hearsay_protocol::{
    Answer, ClientMessage, Label, MAX_UNANSWERED_ORDERS, MAX_UNANSWERED_QUESTIONS, Reason, Refusal,
    Relabel, Tick,
};
use hearsay_replication::{DEFAULT_BUDGET_BYTES, LastSent, Replicator};
use hearsay_sim::{DryRun, PlayerId, Reload, World};
pub use hearsay_sim::{Identity, Input};
pub use teller::{Draft, Honest, Teller};
use xxhash_rust::xxh3::xxh3_64;

use self::{
    questions::Questions,
    reader::{Pace, Reader},
};

/// A copy is checked every four seconds, so no client needs a fresh one more often than this.
const RESYNC_SECONDS: u32 = 3;

/// One connection of one player. A later connection of theirs has another id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct ConnectionId {
    /// Whose it is.
    pub player: PlayerId,
    joins: u64,
}

/// What a player needs to know on joining.
#[derive(Debug)]
pub struct Joined {
    /// The new connection.
    pub connection: ConnectionId,
    /// The same player's older connection, which the realm has dropped.
    pub replaced: Option<ConnectionId>,
    /// The number of the player's latest applied order.
    pub last_order: u64,
    /// The answers to their latest orders, with every actor unseen.
    pub answers: Vec<Answer>,
}

/// Why the realm ends a connection.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum Misconduct {
    /// More orders in one tick than a client may have unanswered.
    #[error("more than {MAX_UNANSWERED_ORDERS} orders in one tick")]
    TooManyOrders,
    /// More questions in one tick than a client may have waiting.
    #[error("more than {MAX_UNANSWERED_QUESTIONS} questions in one tick")]
    TooManyQuestions,
    /// A fresh copy was asked for again before the last could have been checked.
    #[error("a fresh copy was asked for too often")]
    TooManyResyncs,
    /// Progress past the last frame sent.
    #[error("the client reported frames that were never sent")]
    ImpossibleProgress,
    /// An order numbered billions past the last.
    #[error("an order's number is far beyond the last")]
    ImpossibleOrderNumber,
    /// The client fell behind and did not catch up.
    #[error("the client stopped reading its frames")]
    Stalled,
    /// An operator kicked or banned the player, in these words.
    #[error("{0}")]
    Expelled(String),
}

/// What one tick gives the rest of the server.
#[derive(Debug)]
pub struct TickOutput {
    /// The tick that ran.
    pub tick: Tick,
    /// What it applied. Record these before sending any frame.
    pub inputs: Vec<Input>,
    /// What to send.
    pub frames: Frames,
    /// Connections that the realm has ended.
    pub dropped: Vec<(ConnectionId, Misconduct)>,
    /// How long it took.
    pub timings: Timings,
}

/// How long the stages of a tick took.
#[derive(Clone, Copy, Debug, Default)]
pub struct Timings {
    /// Stepping the world.
    pub simulate: Duration,
    /// Players' sight, filtering and encoding.
    pub replicate: Duration,
}

/// A world and the players connected to it.
pub struct Realm {
    world: World,
    inputs: Vec<Input>,
    connections: BTreeMap<PlayerId, Connection>,
    /// Who has joined since the last tick, which the world does not know yet, and their count of joins.
    arrivals: BTreeMap<PlayerId, (Identity, u64)>,
    budget_bytes: usize,
    replicator: Replicator,
    dry_run: DryRun,
    slots: Vec<Slot>,
}

struct Connection {
    id: ConnectionId,
    last_sent: LastSent,
    reader: Reader,
    questions: Questions,
    orders_this_tick: usize,
    /// A leap past this could use up all of the player's numbers.
    highest_order: u64,
    last_resync: Option<Tick>,
}

impl Realm {
    /// Serves a world. Players who were connected when it was saved leave in the first tick.
    pub fn new(world: World) -> Realm {
        let present = world.players().filter(|(_, player)| player.absent_since.is_none());
        Realm {
            inputs: present.map(|(id, _)| Input::Leave(id)).collect(),
            world,
            connections: BTreeMap::new(),
            arrivals: BTreeMap::new(),
            budget_bytes: DEFAULT_BUDGET_BYTES,
            replicator: Replicator::default(),
            dry_run: DryRun::default(),
            slots: Vec::new(),
        }
    }

    /// Sets the bytes a tick past which a player's less urgent changes in sight wait.
    pub fn set_budget(&mut self, budget_bytes: usize) {
        self.budget_bytes = budget_bytes;
    }

    /// The true world.
    pub fn world(&self) -> &World {
        &self.world
    }

    /// The true world, to change directly. No recording holds such a change, so this is for tests.
    pub fn world_mut(&mut self) -> &mut World {
        &mut self.world
    }

    /// The true world, with the connections dropped.
    pub fn into_world(self) -> World {
        self.world
    }

    /// The identity that a known player last joined with.
    pub fn identity(&self, name: &str) -> Option<&Identity> {
        let id = PlayerId::named(name);
        let arrived = self.arrivals.get(&id).map(|(identity, _)| identity);
        arrived.or_else(|| self.world.player(id).map(|player| &player.identity))
    }

    /// What a connection's client holds.
    pub fn last_sent(&self, connection: ConnectionId) -> Option<&LastSent> {
        self.connections
            .get(&connection.player)
            .filter(|held| held.id == connection)
            .map(|held| &held.last_sent)
    }

    /// Lets in a player whose identity has been verified. Their first frame comes with the next tick.
    pub fn connect(&mut self, identity: Identity) -> Result<Joined, Refusal> {
        if self.identity(&identity.name).is_some_and(|known| known.name != identity.name) {
            return Err(Reason::Taken.because("that name cannot be used here: choose another"));
        }
        self.world.check_ban(&identity.name)?;
        let id = identity.id();
        // Orders that the older connection has queued are withdrawn, so that `last_order` is final.
        self.inputs.retain(|input| !matches!(input, Input::Order { player, .. } if *player == id));
        let player = self.world.player(id);
        let joins = 1 + self
            .arrivals
            .get(&id)
            .map_or(player.map_or(0, |player| player.joins), |(_, joins)| *joins);
        let last_order = player.map_or(0, |player| player.last_order);
        let answers = player
            .iter()
            .flat_map(|player| player.answers.after(0))
            .map(|answer| answer.relabel(&mut |_| Label::UNSEEN))
            .collect();
        let connection = ConnectionId { player: id, joins };
        let fresh = Connection {
            id: connection,
            last_sent: LastSent::new(label_base(joins), last_order)
                .with_phase(xxh3_64(identity.name.as_bytes()) as u32),
            reader: Reader::new(self.world.tick()),
            questions: Questions::default(),
            orders_this_tick: 0,
            highest_order: last_order.saturating_add(u32::MAX.into()),
            last_resync: None,
        };
        let replaced = self.connections.insert(id, fresh).map(|older| older.id);
        self.arrivals.insert(id, (identity.clone(), joins));
        self.inputs.push(Input::Join(identity));
        Ok(Joined { connection, replaced, last_order, answers })
    }

    /// Notes that a connection has ended, and drops its last-sent record.
    pub fn disconnect(&mut self, connection: ConnectionId) {
        if self.last_sent(connection).is_some() {
            self.connections.remove(&connection.player);
            self.inputs.push(Input::Leave(connection.player));
        }
    }

    /// Takes in a client's message. After an error, [`disconnect`](Self::disconnect) it.
    pub fn receive(
        &mut self,
        connection: ConnectionId,
        message: ClientMessage,
    ) -> Result<(), Misconduct> {
        let Some(held) =
            self.connections.get_mut(&connection.player).filter(|held| held.id == connection)
        else {
            return Ok(());
        };
        let (now, tick_rate) = (self.world.tick(), self.world.rules().tick_rate);
        match message {
            ClientMessage::Order { number, .. } if number > held.highest_order => {
                return Err(Misconduct::ImpossibleOrderNumber);
            }
            ClientMessage::Order { number, .. } if held.reader.ignores(number) => {}
            ClientMessage::Order { number, order } => {
                held.orders_this_tick += 1;
                if held.orders_this_tick > MAX_UNANSWERED_ORDERS {
                    return Err(Misconduct::TooManyOrders);
                }
                self.inputs.push(Input::Order {
                    player: connection.player,
                    number,
                    order: held.last_sent.resolve(order),
                });
            }
            ClientMessage::Progress { frames } => held.reader.note_progress(frames, now)?,
            ClientMessage::Question { number, question } => {
                held.questions.push(number, held.last_sent.resolve(question))?;
            }
            ClientMessage::Resync => {
                if held
                    .last_resync
                    .replace(now)
                    .is_some_and(|last| now < last.after(RESYNC_SECONDS * tick_rate))
                {
                    return Err(Misconduct::TooManyResyncs);
                }
                held.last_sent.start_afresh();
            }
        }
        Ok(())
    }

    /// Queues an input from an operator for the next tick.
    pub fn input(&mut self, input: Input) {
        self.inputs.push(input);
    }

    /// What the next tick will apply.
    pub fn queued_inputs(&self) -> &[Input] {
        &self.inputs
    }

    /// Queues new rules for the next tick.
    pub fn reload(&mut self, reload: Reload) {
        self.inputs.push(self.world.prepare(reload));
    }

    /// Runs one tick.
    pub fn tick(&mut self) -> TickOutput {
        self.tick_with(&Honest)
    }

    /// Runs one tick whose replies and frames `teller` makes.
    pub fn tick_with(&mut self, teller: &impl Teller) -> TickOutput {
        let inputs = std::mem::take(&mut self.inputs);
        let started = Instant::now();
        self.world.step(&inputs);
        self.arrivals.clear();
        let simulate = started.elapsed();
        let expelled = self.expel(&inputs);
        let (frames, mut dropped) = self.replicate(teller);
        dropped.extend(expelled);
        dropped.iter().for_each(|(connection, _)| self.disconnect(*connection));
        let timings = Timings { simulate, replicate: started.elapsed() - simulate };
        TickOutput { tick: self.world.tick(), inputs, frames, dropped, timings }
    }

    /// Drops the connections of those whom these inputs kicked or banned.
    fn expel(&mut self, inputs: &[Input]) -> Vec<(ConnectionId, Misconduct)> {
        let expel = |input: &Input| {
            let Input::Operator(operation) = input else { return None };
            let (player, words) = operation.expulsion()?;
            let connection = self.connections.get(&player)?.id;
            self.disconnect(connection);
            Some((connection, Misconduct::Expelled(words)))
        };
        inputs.iter().filter_map(expel).collect()
    }

    fn replicate(&mut self, teller: &impl Teller) -> (Frames, Vec<(ConnectionId, Misconduct)>) {
        let (now, tick_rate) = (self.world.tick(), self.world.rules().tick_rate);
        let (mut frames, mut dropped) = (Frames::for_players(self.connections.len()), Vec::new());
        let mut viewers = self.world.viewers();
        let mut queue = Vec::with_capacity(self.connections.len());
        for (&player, connection) in &mut self.connections {
            queue.extend(
                viewers.find(|viewer| viewer.id == player).map(|viewer| (0, viewer, connection)),
            );
        }
        queue.iter_mut().for_each(|(locality, viewer, _)| *locality = viewer.locality());
        queue.sort_unstable_by_key(|(locality, ..)| *locality);
        for index in 0..queue.len() {
            // A record is fetched two turns ahead, and what it points to one turn ahead.
            if let Some([(.., next), (_, viewer, later)]) = queue.get(index + 1..index + 3) {
                next.last_sent.prefetch();
                self.world.prefetch(viewer);
                prefetch(&**later);
            }
            let (_, viewer, connection) = &mut queue[index];
            connection.orders_this_tick = 0;
            match connection.reader.pace(now, tick_rate) {
                Pace::KeepingUp => {}
                Pace::CaughtUp { ignored_through } => {
                    connection.last_sent.mark_gap(ignored_through)
                }
                Pace::Behind => {
                    connection.questions.clear();
                    continue;
                }
                Pace::Stalled => {
                    dropped.push((connection.id, Misconduct::Stalled));
                    continue;
                }
            }
            let view = self.world.view_for(*viewer, &mut self.slots);
            let last_sent = &mut connection.last_sent;
            let find = |question: &_| teller.reply(&self.world, &view, question, &mut self.dry_run);
            connection.questions.reply(now, tick_rate, find, |reply| last_sent.add_reply(reply));
            let write = |out: &mut Vec<u8>| {
                let (replicator, budget_bytes) = (&mut self.replicator, self.budget_bytes);
                teller.frame(&self.world, &view, Draft { replicator, last_sent, budget_bytes, out })
            };
            if frames.add(connection.id, write) {
                connection.reader.note_sent();
            }
        }
        (frames, dropped)
    }
}

/// Each of a player's connections has its own range of labels, so an order that names an earlier
/// one's is refused. The ranges repeat only after a million joins, which keeps every label under
/// 2^53 for JavaScript.
fn label_base(joins: u64) -> Label {
    Label(((joins - 1) % (1 << 20)) << 32)
}
