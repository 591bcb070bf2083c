//! Orders that have been sent and not yet answered, and the [`Fate`] that each one meets.

use std::{collections::VecDeque, time::Instant};

use hearsay_protocol::{
    Answer, Done, MAX_MESSAGE_BYTES, MAX_UNANSWERED_ORDERS, MAX_UNANSWERED_QUESTIONS, Order,
    Refusal,
};
use serde::Serialize;

/// The number of an order. Each player's rise across all their connections.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct OrderId(pub u64);

/// What became of an order. Every order that was accepted for sending meets exactly one.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub enum Fate {
    /// It was carried out, once.
    Done(Done),
    /// The world refused it.
    Refused(Refusal),
    /// It never reached the world and never will. Give it again if it still makes sense.
    NotApplied,
    /// The session ended for good before the answer came.
    Unknown,
}

/// Why an order or a question was not sent.
#[derive(Clone, Copy, Debug, PartialEq, Eq, thiserror::Error)]
pub enum OrderError {
    /// The session is not [`Playing`](crate::State::Playing).
    #[error("not connected")]
    NotConnected,
    /// Wait for some answers first.
    #[error("{MAX_UNANSWERED_ORDERS} orders are already waiting for an answer")]
    TooManyUnanswered,
    /// Wait for some replies first.
    #[error("{MAX_UNANSWERED_QUESTIONS} questions are already waiting for a reply")]
    TooManyQuestions,
    /// The server would end the connection over it.
    #[error("the order is longer than the limit of {MAX_MESSAGE_BYTES} bytes")]
    TooLong,
    /// The server would end the connection over any more just now.
    #[error("orders are being given too quickly")]
    TooFast,
}

#[derive(Debug)]
pub(crate) struct Sent {
    pub id: OrderId,
    pub order: Order,
    pub at: Instant,
}

/// The unanswered orders, oldest first.
#[derive(Debug, Default)]
pub(crate) struct Orders {
    last_number: u64,
    unanswered: VecDeque<Sent>,
}

impl Orders {
    pub fn next_id(&self) -> Result<OrderId, OrderError> {
        let has_room = self.unanswered.len() < MAX_UNANSWERED_ORDERS;
        has_room.then(|| OrderId(self.last_number + 1)).ok_or(OrderError::TooManyUnanswered)
    }

    pub fn push(&mut self, sent: Sent) {
        self.last_number = sent.id.0;
        self.unanswered.push_back(sent);
    }

    /// Numbers further orders after those that the world has seen.
    pub fn continue_after(&mut self, last_order: u64) {
        self.last_number = self.last_number.max(last_order);
    }

    pub fn unanswered(&self) -> impl ExactSizeIterator<Item = &Sent> {
        self.unanswered.iter()
    }

    /// Settles the order that `answer` is for, unless it is settled already.
    pub fn settle(&mut self, answer: Answer) -> Option<(Sent, Fate)> {
        let index = self.unanswered.iter().position(|sent| sent.id.0 == answer.order)?;
        let fate = answer.outcome.map_or_else(Fate::Refused, Fate::Done);
        Some((self.unanswered.remove(index)?, fate))
    }

    /// Stops waiting for the orders numbered up to `through`.
    pub fn give_up(&mut self, through: u64) -> impl Iterator<Item = OrderId> {
        let count = self.unanswered.partition_point(|sent| sent.id.0 <= through);
        self.unanswered.drain(..count).map(|sent| sent.id)
    }
}
