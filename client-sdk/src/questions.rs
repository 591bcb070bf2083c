//! Questions that have been sent and have no reply yet.

use hearsay_protocol::{Finding, MAX_UNANSWERED_QUESTIONS, Reason, Refusal, Reply};
use serde::Serialize;

use crate::{OrderError, Update};

/// The number of a question.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize)]
pub struct QuestionId(pub u64);

#[derive(Debug, Default)]
pub(crate) struct Questions {
    last_number: u64,
    waiting: Vec<QuestionId>,
}

impl Questions {
    pub fn next_id(&self) -> Result<QuestionId, OrderError> {
        let has_room = self.waiting.len() < MAX_UNANSWERED_QUESTIONS;
        has_room.then(|| QuestionId(self.last_number + 1)).ok_or(OrderError::TooManyQuestions)
    }

    pub fn push(&mut self, id: QuestionId) {
        self.last_number = id.0;
        self.waiting.push(id);
    }

    pub fn is_waiting(&self) -> bool {
        !self.waiting.is_empty()
    }

    /// The update for a reply, unless its question was given up.
    pub fn settle(&mut self, reply: Reply) -> Option<Update> {
        let index = self.waiting.iter().position(|id| id.0 == reply.question)?;
        Some(Update::Reply(self.waiting.remove(index), reply.outcome))
    }

    /// The server keeps no question across a gap or a lost connection.
    pub fn give_up(&mut self) -> impl Iterator<Item = Update> {
        let lost: Result<Finding, Refusal> =
            Err(Reason::TooSoon.because("the connection was interrupted: ask again"));
        self.waiting.drain(..).map(move |id| Update::Reply(id, lost.clone()))
    }
}
