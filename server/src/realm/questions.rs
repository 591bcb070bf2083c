//! One connection's [`Questions`], and the allowance that bounds what they cost.
//!
//! Each connection has its own allowance. One shared by all would let a player measure how much
//! the others ask.

use hearsay_knowledge::Handle;
use hearsay_protocol::{
    Finding, MAX_UNANSWERED_QUESTIONS, Order, Question, Reason, Refusal, Reply, Tick,
};

use super::Misconduct;

/// The allowance refills by this many points a second, and holds two seconds' worth.
const POINTS_PER_SECOND: u64 = 10;
const SAVED_SECONDS: u64 = 2;

/// What an order that may search for a route adds to the one point of any question.
const ROUTE_POINTS: u64 = 9;

#[derive(Default)]
pub(super) struct Questions {
    waiting: Vec<(u64, Question<Handle>)>,
    /// When the allowance will be full again, in ticks times [`POINTS_PER_SECOND`].
    full_at: u64,
}

impl Questions {
    pub fn push(&mut self, number: u64, question: Question<Handle>) -> Result<(), Misconduct> {
        if self.waiting.len() == MAX_UNANSWERED_QUESTIONS {
            return Err(Misconduct::TooManyQuestions);
        }
        self.waiting.push((number, question));
        Ok(())
    }

    /// Drops the waiting questions of a client that is getting no frames.
    pub fn clear(&mut self) {
        self.waiting.clear();
    }

    /// Replies to each waiting question: by `find` if the allowance covers it, or else with a refusal.
    #[inline]
    pub fn reply(
        &mut self,
        now: Tick,
        tick_rate: u32,
        mut find: impl FnMut(&Question<Handle>) -> Result<Finding<Handle>, Refusal>,
        mut send: impl FnMut(Reply<Handle>),
    ) {
        let (now, point) = (now.0 * POINTS_PER_SECOND, u64::from(tick_rate));
        for (number, question) in self.waiting.drain(..) {
            let full_at = self.full_at.max(now) + points(&question, tick_rate) * point;
            let outcome = if full_at <= now + SAVED_SECONDS * POINTS_PER_SECOND * point {
                self.full_at = full_at;
                find(&question)
            } else {
                Err(Reason::TooSoon.because("you have asked too much: wait a moment"))
            };
            send(Reply { question: number, outcome });
        }
    }
}

/// A forecast costs a point more for each second that it looks ahead.
fn points(question: &Question<Handle>, tick_rate: u32) -> u64 {
    let (order, ticks) = match question {
        Question::Check(order) | Question::Price(order) | Question::Preview(order) => {
            (Some(order), 0)
        }
        Question::Forecast { order, ticks } => (order.as_ref(), *ticks),
        Question::Choices(_) => (None, 0),
    };
    let seconds = ticks.div_ceil(tick_rate).min(hearsay_protocol::MAX_FORECAST_SECONDS);
    let may_search = matches!(order, Some(Order::GoTo(_) | Order::Crew(_)));
    1 + u64::from(seconds) + u64::from(may_search) * ROUTE_POINTS
}
