//! The [`Session`]: all of a client but its sockets, as a state machine with time as a parameter.
//!
//! Whoever drives it does what [`Session::poll_output`] says, and reports back through the
//! `handle_*` methods.

use std::time::{Duration, Instant};

use hearsay_protocol::{
    Actor, Allowance, Change, ClientMessage, Close, DecodeError, Fact, Finding, Greeting, Hello,
    Label, MAX_FRAME_BYTES, MAX_MESSAGE_BYTES, MESSAGE_RATE, OpenChoice, Order, PROTOCOL_VERSION,
    PlaceCategory, Position, Question, Rate, Refusal, Replica, Secret, Sequencer, Tick, codec,
    message_cost,
};
use serde::{Deserialize, Serialize};

use crate::{
    Arrow, Fate, OrderError, OrderId, QuestionId, arrow,
    orders::{Orders, Sent},
    prediction::Prediction,
    questions::Questions,
};

const PROGRESS_INTERVAL: Duration = Duration::from_secs(1);
/// Under the server's limit, to leave room for reports and for messages that a network bunches up.
const SEND_RATE: Rate =
    Rate { per_second: MESSAGE_RATE.per_second * 4 / 5, burst: MESSAGE_RATE.burst / 2 };
const FIRST_RETRY: Duration = Duration::from_millis(100);
const LONGEST_RETRY: Duration = Duration::from_secs(2);

/// Who is joining. The default is a new guest.
#[derive(Clone, Default)]
pub struct Login {
    /// The name that a guest would like. A token carries its own.
    pub name: Option<String>,
    /// A join token from the game's backend or from `hearsay token`.
    pub token: Option<String>,
    /// What [`Session::resume`] gave in an earlier run of the game.
    pub resume: Option<Resume>,
}

/// All that it takes to come back as the same player. Keep it as private as a password.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Resume {
    /// The player's name.
    pub name: String,
    /// The proof.
    pub secret: Secret,
}

/// How the connection stands.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum State {
    /// The first attempt is under way.
    Connecting,
    /// The view is current and orders can be given.
    Playing,
    /// The last attempt or connection ended for this cause, and another will follow.
    Reconnecting(Close),
    /// It ended for a cause that trying again would not cure.
    Closed(Close),
}

/// Something that the game may want to react to.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Update {
    /// The state is now [`State::Playing`], for the first time or again.
    Joined,
    /// The state is now [`State::Reconnecting`].
    Interrupted(Close),
    /// The state is now [`State::Closed`]. Nothing follows.
    Closed(Close),
    /// The view changed. Answers and replies come as the two below instead.
    View(Change),
    /// An order met its fate.
    Order(OrderId, Fate),
    /// A question got its reply.
    Reply(QuestionId, Result<Finding, Refusal>),
}

/// What a session wants of its driver.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Output {
    /// Open a new connection.
    Dial,
    /// Write these bytes to its stream.
    Send(Vec<u8>),
}

/// What lasts only as long as one connection.
#[derive(Default)]
struct Connection {
    is_greeted: bool,
    unread: Vec<u8>,
    unsent: Vec<u8>,
    sequencer: Sequencer,
    reported_frames: u64,
    reported_tick: Tick,
}

/// One player's view and orders, across any number of connections.
pub struct Session {
    hello: Hello,
    state: State,
    connection: Connection,
    dial_at: Option<Instant>,
    failures: u32,
    reported_at: Instant,
    allowance: Allowance,
    view: Replica,
    orders: Orders,
    questions: Questions,
    prediction: Prediction,
    changes: Vec<Change>,
    updates: Vec<Update>,
}

impl Session {
    /// A session that is about to dial. `fresh_secret` must be random, and is used unless the
    /// login resumes an earlier session.
    pub fn new(login: Login, fresh_secret: Secret, now: Instant) -> Session {
        let Login { name, token, resume } = login;
        let hello = Hello {
            version: PROTOCOL_VERSION,
            token,
            secret: resume.as_ref().map_or(fresh_secret, |resume| resume.secret),
            returning: resume.is_some(),
            name: resume.map(|resume| resume.name).or(name),
        };
        Session {
            hello,
            state: State::Connecting,
            connection: Connection::default(),
            dial_at: Some(now),
            failures: 0,
            reported_at: now,
            allowance: Allowance::new(now),
            view: Replica::default(),
            orders: Orders::default(),
            questions: Questions::default(),
            prediction: Prediction::default(),
            changes: Vec::new(),
            updates: Vec::new(),
        }
    }

    /// How the connection stands.
    pub fn state(&self) -> &State {
        &self.state
    }

    /// What the player knows. While reconnecting it is the last that they knew.
    pub fn view(&self) -> &Replica {
        &self.view
    }

    /// The player's name and secret, once the server has accepted them.
    pub fn resume(&self) -> Option<Resume> {
        let name = self.hello.name.clone().filter(|_| self.hello.returning)?;
        Some(Resume { name, secret: self.hello.secret })
    }

    /// The actor that the player controls.
    pub fn own_actor(&self) -> Option<&Actor> {
        self.view.actor(self.view.seat()?.actor)
    }

    /// Where to draw the player's actor at `now`, in metres: predicted, and smoothly corrected.
    pub fn own_position(&self, now: Instant) -> Option<[f64; 2]> {
        self.prediction.own_position(&self.view, &self.orders, now)
    }

    /// Every seen actor, and where to draw it at `now`, in metres.
    pub fn positions(&self, now: Instant) -> impl Iterator<Item = (&Actor, [f64; 2])> {
        let own = self.view.seat().map(|seat| seat.actor).zip(self.own_position(now));
        self.view.actors().iter().map(move |actor| match own {
            Some((label, position)) if label == actor.label => (actor, position),
            _ => (actor, self.prediction.position(actor, now)),
        })
    }

    /// Where to draw one seen actor at `now`, in metres.
    pub fn position(&self, label: Label, now: Instant) -> Option<[f64; 2]> {
        if self.view.seat().is_some_and(|seat| seat.actor == label) {
            return self.own_position(now);
        }
        Some(self.prediction.position(self.view.actor(label)?, now))
    }

    /// Arrows from the player's actor to its `count` nearest places of a category, nearest first.
    pub fn arrows(&self, category: PlaceCategory, count: usize, now: Instant) -> Vec<Arrow> {
        let Some([x, y]) = self.own_position(now) else { return Vec::new() };
        arrow::nearest(&self.view, Position::from_metres(x, y), category, count)
    }

    /// How many orders have yet to meet their fate.
    pub fn unanswered(&self) -> usize {
        self.orders.unanswered().len()
    }

    /// Sends an order. An [`Update::Order`] with the same id will tell its fate.
    pub fn order(&mut self, order: Order, now: Instant) -> Result<OrderId, OrderError> {
        let id = self.orders.next_id()?;
        self.send(&ClientMessage::Order { number: id.0, order: order.clone() }, now)?;
        self.orders.push(Sent { id, order, at: now });
        Ok(id)
    }

    /// Asks a question, which changes nothing. One [`Update::Reply`] with the same id will follow.
    pub fn ask(&mut self, question: Question, now: Instant) -> Result<QuestionId, OrderError> {
        let id = self.questions.next_id()?;
        self.send(&ClientMessage::Question { number: id.0, question }, now)?;
        self.questions.push(id);
        Ok(id)
    }

    /// Whether any order or question waits for the server.
    pub fn is_waiting(&self) -> bool {
        self.unanswered() > 0 || self.questions.is_waiting()
    }

    /// The decisions that wait for the player's side. Make one with [`Order::Choose`].
    pub fn open_choices(&self) -> impl Iterator<Item = &OpenChoice> {
        self.view.facts().values().filter_map(|fact| match fact {
            Fact::Choice(open) => Some(open),
            _ => None,
        })
    }

    fn send(&mut self, message: &ClientMessage, now: Instant) -> Result<(), OrderError> {
        if self.state != State::Playing {
            return Err(OrderError::NotConnected);
        }
        let mut body = Vec::new();
        codec::encode(message, &mut body);
        if body.len() > MAX_MESSAGE_BYTES {
            return Err(OrderError::TooLong);
        }
        if !self.allowance.spend(SEND_RATE, message_cost(&body), now) {
            return Err(OrderError::TooFast);
        }
        // A report that is nearly due shares the message's packet.
        self.report_progress(PROGRESS_INTERVAL / 2, now);
        codec::write_prefixed(&body, &mut self.connection.unsent);
        Ok(())
    }

    /// Takes what has happened since the last call.
    pub fn take_updates(&mut self) -> Vec<Update> {
        std::mem::take(&mut self.updates)
    }

    /// The next thing for the driver to do. Call it until there is none, after every other call
    /// that changes the session and at [`Session::wake_at`].
    pub fn poll_output(&mut self, now: Instant) -> Option<Output> {
        if self.dial_at.take_if(|at| *at <= now).is_some() {
            codec::write_message(&self.hello, &mut self.connection.unsent);
            return Some(Output::Dial);
        }
        self.report_progress(PROGRESS_INTERVAL, now);
        let unsent = std::mem::take(&mut self.connection.unsent);
        (!unsent.is_empty()).then_some(Output::Send(unsent))
    }

    /// When the passing of time alone will give the driver something to do.
    pub fn wake_at(&self) -> Option<Instant> {
        let has_progress = self.connection.sequencer.taken() > self.connection.reported_frames;
        self.dial_at.or(has_progress.then(|| self.reported_at + PROGRESS_INTERVAL))
    }

    /// Takes the next bytes of the stream. On an error, end the connection and say so with
    /// [`Session::handle_close`].
    pub fn handle_stream(&mut self, bytes: &[u8], now: Instant) -> Result<(), DecodeError> {
        let mut unread = std::mem::take(&mut self.connection.unread);
        unread.extend_from_slice(bytes);
        let mut rest = &unread[..];
        while let Some(body) = codec::take_prefixed(&mut rest, MAX_FRAME_BYTES)? {
            if !self.connection.is_greeted {
                self.handle_greeting(Greeting::decode(body)?);
            } else if self.connection.sequencer.is_new_on_stream() {
                self.handle_frame(body, now)?;
            }
        }
        unread.drain(..unread.len() - rest.len());
        self.connection.unread = unread;
        Ok(())
    }

    /// Takes a datagram. Errors are as for [`Session::handle_stream`].
    pub fn handle_datagram(&mut self, repeat: &[u8], now: Instant) -> Result<(), DecodeError> {
        while self.connection.is_greeted
            && let Some(frame) = self.connection.sequencer.next_in(repeat)?
        {
            self.handle_frame(frame, now)?;
        }
        Ok(())
    }

    /// Takes the end of the connection, or of the attempt to make one.
    pub fn handle_close(&mut self, close: Close, now: Instant) {
        self.connection = Connection::default();
        self.updates.extend(self.questions.give_up());
        if close.code.is_passing() {
            self.dial_at = Some(now + self.backoff());
            self.failures += 1;
            self.state = State::Reconnecting(close.clone());
            self.updates.push(Update::Interrupted(close));
        } else {
            self.dial_at = None;
            self.give_up(u64::MAX, &Fate::Unknown);
            self.state = State::Closed(close.clone());
            self.updates.push(Update::Closed(close));
        }
    }

    /// Doubles with each failure. A share that differs by player keeps a crowd from returning in step.
    fn backoff(&self) -> Duration {
        let longest = (FIRST_RETRY * (1 << self.failures.min(8))).min(LONGEST_RETRY);
        longest.mul_f64(0.5 + f64::from(self.hello.secret.0[0]) / 512.0)
    }

    fn handle_greeting(&mut self, greeting: Greeting) {
        self.connection.is_greeted = true;
        (self.hello.name, self.hello.returning) = (Some(greeting.name), true);
        let settled = greeting.answers.into_iter().filter_map(|answer| self.orders.settle(answer));
        self.updates.extend(settled.map(|(sent, fate)| Update::Order(sent.id, fate)));
        self.give_up(u64::MAX, &Fate::NotApplied);
        self.orders.continue_after(greeting.last_order);
    }

    fn handle_frame(&mut self, frame: &[u8], now: Instant) -> Result<(), DecodeError> {
        let drawn = self.own_position(now);
        let mut changes = std::mem::take(&mut self.changes);
        self.view.apply(frame, &mut changes)?;
        self.prediction.handle_frame(&self.view, now);
        if self.state != State::Playing {
            (self.state, self.failures) = (State::Playing, 0);
            self.updates.push(Update::Joined);
        }
        changes.drain(..).for_each(|change| self.handle_change(change, now));
        self.changes = changes;
        self.prediction.correct(drawn, &self.view, &self.orders, now);
        Ok(())
    }

    fn handle_change(&mut self, change: Change, now: Instant) {
        match change {
            Change::Answer(answer) => {
                if let Some((sent, fate)) = self.orders.settle(answer) {
                    if matches!(fate, Fate::Done(_)) {
                        self.prediction.handle_done(&sent, now);
                    }
                    self.updates.push(Update::Order(sent.id, fate));
                }
                return;
            }
            Change::Reply(reply) => return self.updates.extend(self.questions.settle(reply)),
            Change::Setting => self.prediction.restart(&self.view, now),
            Change::Gap { ignored_through } => {
                self.give_up(ignored_through, &Fate::NotApplied);
                self.updates.extend(self.questions.give_up());
            }
            Change::Checked { matches: false } => {
                codec::write_message(&ClientMessage::Resync, &mut self.connection.unsent);
            }
            _ => {}
        }
        self.updates.push(Update::View(change));
    }

    fn give_up(&mut self, through: u64, fate: &Fate) {
        self.updates.extend(self.orders.give_up(through).map(|id| Update::Order(id, fate.clone())));
    }

    fn report_progress(&mut self, interval: Duration, now: Instant) {
        let frames = self.connection.sequencer.taken();
        let unreported = frames - self.connection.reported_frames;
        // A world that runs faster than the clock would otherwise take this client for a slow one.
        let ticks = self.view.tick().since(self.connection.reported_tick);
        let is_racing =
            self.view.setting().is_some_and(|setting| ticks > 2 * u64::from(setting.tick_rate));
        if unreported > 0 && (is_racing || now >= self.reported_at + interval) {
            codec::write_message(&ClientMessage::Progress { frames }, &mut self.connection.unsent);
            (self.connection.reported_frames, self.reported_at) = (frames, now);
            self.connection.reported_tick = self.view.tick();
        }
    }
}
