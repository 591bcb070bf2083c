//! A player's latest [`Answers`], which let them learn the fate of an order after a lost connection.

use std::collections::VecDeque;

use hearsay_knowledge::Handle;
use hearsay_protocol::{Answer, Done, MAX_UNANSWERED_ORDERS, Refusal};
use serde::{Deserialize, Serialize};

/// The answers to as many orders as a client can have waiting. Most say only "done", so equal
/// answers to consecutive orders are kept once: every snapshot copies and writes all of them.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Answers(VecDeque<Run>);

#[derive(Clone, Debug, Serialize, Deserialize)]
struct Run {
    first: u64,
    last: u64,
    outcome: Result<Done<Handle>, Refusal>,
}

impl Answers {
    /// The answers to the orders numbered above `order`, oldest first. With 0 that is all.
    #[inline]
    pub fn after(&self, order: u64) -> impl Iterator<Item = Answer<Handle>> {
        let new = self.0.iter().rev().take_while(|run| run.last > order).count();
        self.0.range(self.0.len() - new..).flat_map(move |run| {
            let orders = run.first.max(order + 1)..=run.last;
            orders.map(|order| Answer { order, outcome: run.outcome.clone() })
        })
    }

    /// Adds the answer to an order whose number is the highest so far, and drops the oldest.
    pub(crate) fn push(&mut self, Answer { order, outcome }: Answer<Handle>) {
        match self.0.back_mut() {
            Some(run) if run.last == order - 1 && run.outcome == outcome => run.last = order,
            _ => self.0.push_back(Run { first: order, last: order, outcome }),
        }
        if self.len() > MAX_UNANSWERED_ORDERS as u64 {
            match &mut self.0[0] {
                oldest if oldest.first < oldest.last => oldest.first += 1,
                _ => drop(self.0.pop_front()),
            }
        }
    }

    /// How many there are.
    pub(crate) fn len(&self) -> u64 {
        let len = |run: &Run| run.last.abs_diff(run.first).saturating_add(1);
        self.0.iter().map(len).fold(0, u64::saturating_add)
    }
}

#[cfg(test)]
mod tests {
    use hearsay_protocol::Tick;

    use super::*;
    use crate::chance::{Dice, Purpose};

    #[test]
    fn runs_give_what_a_plain_list_of_the_latest_would() {
        let mut dice = Dice::new(1, Tick(0), Purpose::named("test"));
        let (mut answers, mut plain, mut order) = (Answers::default(), Vec::new(), 0);
        for _ in 0..2000 {
            order += 1 + u64::from(dice.below(30) == 0);
            let outcome =
                if dice.below(20) == 0 { Err(Refusal::not_now()) } else { Ok(Done::default()) };
            plain.push(Answer { order, outcome });
            answers.push(plain[plain.len() - 1].clone());

            let from = order.saturating_sub(dice.below(90).into());
            let kept = plain[plain.len().saturating_sub(MAX_UNANSWERED_ORDERS)..].iter().cloned();
            let expected = Vec::from_iter(kept.filter(|answer| answer.order > from));
            assert_eq!(Vec::from_iter(answers.after(from)), expected);
        }
    }
}
