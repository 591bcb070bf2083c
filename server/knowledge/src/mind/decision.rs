//! How a [`Mind`] chooses, and how it explains a choice.

use std::ops::Range;

use serde::{Deserialize, Serialize};

use super::{Curve, Group, curve::unit};

/// A list of actions to choose from.
#[derive(Clone, Debug, Default)]
pub struct Mind {
    /// Of two actions with equal scores, the earlier wins.
    pub actions: Vec<Action>,
    /// The share by which the current action and target outscore themselves, against dithering.
    pub loyalty: f32,
}

/// Something that a mind can choose. Its score is its weight times every consideration's factor.
#[derive(Clone, Debug)]
pub struct Action {
    /// The best score that it can reach.
    pub weight: f32,
    /// The list of targets, for [`Senses::targets`]. Each is scored apart, and the earlier wins a tie.
    pub targets: Option<usize>,
    /// Considerations that do not depend on a target.
    pub general: Vec<Consideration>,
    /// Considerations of each target.
    pub targeted: Vec<Consideration>,
}

/// An input passed through a curve.
#[derive(Clone, Debug)]
pub struct Consideration {
    /// The input, for [`Senses::input`].
    pub input: usize,
    /// Turns the input into a factor.
    pub curve: Curve,
}

/// What a mind can ask about its surroundings. Nothing is asked twice in one decision.
pub trait Senses<T> {
    /// How many inputs there are.
    fn input_count(&self) -> usize;

    /// An input's value, from 0 to 1.
    fn input(&self, input: usize, target: Option<T>) -> f32;

    /// Appends the members of a list of targets.
    fn targets(&self, list: usize, targets: &mut Vec<T>);
}

/// A chosen action.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Choice<T> {
    /// An index into [`Mind::actions`].
    pub action: usize,
    /// Its target, if it has a list of them.
    pub target: Option<T>,
}

/// One line of an explanation: how an action and target came by their score.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Scored<T> {
    /// The action and target. An action whose list is empty appears once, with no target.
    pub choice: Choice<T>,
    /// The final score, with any loyalty.
    pub score: f32,
    /// Each consideration, the general ones first.
    pub factors: Vec<Factor>,
}

/// One consideration in an explanation.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct Factor {
    /// Which input it read.
    pub input: usize,
    /// The input's value.
    pub value: f32,
    /// The curve's value.
    pub factor: f32,
}

/// The working memory of a decision. Keep one and reuse it, for any mind.
#[derive(Debug)]
pub struct Deliberation<T> {
    /// The input cache: a row of inputs for no target, then one for each of `targets`. A cell
    /// counts only if it bears the number of the present decision.
    inputs: Group<(u64, f32)>,
    decision: u64,
    /// The members of every list asked for so far, one list after another.
    targets: Vec<T>,
    lists: Vec<(usize, Range<usize>)>,
}

impl<T> Default for Deliberation<T> {
    fn default() -> Self {
        Deliberation {
            inputs: Group::default(),
            decision: 0,
            targets: Vec::new(),
            lists: Vec::new(),
        }
    }
}

impl<T: Copy + PartialEq> Deliberation<T> {
    fn begin(&mut self) {
        self.decision += 1;
        self.targets.clear();
        self.lists.clear();
    }

    /// The rows of an action's targets, or the row for no target if it has no list.
    fn rows(&mut self, senses: &impl Senses<T>, action: &Action) -> Range<usize> {
        let Some(list) = action.targets else { return 0..1 };
        if let Some((_, rows)) = self.lists.iter().find(|(listed, _)| *listed == list) {
            return rows.clone();
        }
        let first = self.targets.len() + 1;
        senses.targets(list, &mut self.targets);
        self.lists.push((list, first..self.targets.len() + 1));
        first..self.targets.len() + 1
    }

    fn target(&self, row: usize) -> Option<T> {
        row.checked_sub(1).map(|index| self.targets[index])
    }

    /// A target that is in several lists has its inputs in the first of its rows.
    #[inline]
    fn first_row(&self, row: usize) -> usize {
        let Some(target) = self.target(row).filter(|_| self.lists.len() > 1) else { return row };
        self.targets.iter().position(|other| *other == target).map_or(row, |index| index + 1)
    }

    #[inline]
    fn factor(
        &mut self,
        senses: &impl Senses<T>,
        consideration: &Consideration,
        row: usize,
    ) -> Factor {
        let input = consideration.input;
        let cell = self.first_row(row) * senses.input_count() + input;
        let (decision, mut value) = self.inputs.get(cell);
        if decision != self.decision {
            value = unit(senses.input(input, self.target(row)));
            self.inputs.set(cell, (self.decision, value));
        }
        Factor { input, value, factor: consideration.curve.at(value) }
    }

    /// Multiplies `score` by each factor, or gives up once it can no longer beat `best`.
    #[inline]
    fn weigh(
        &mut self,
        senses: &impl Senses<T>,
        list: &[Consideration],
        row: usize,
        score: f32,
        can_win: impl Fn(f32) -> bool,
    ) -> Option<f32> {
        let start = Some(score).filter(|score| can_win(*score))?;
        list.iter().try_fold(start, |score, consideration| {
            Some(score * self.factor(senses, consideration, row).factor)
                .filter(|score| can_win(*score))
        })
    }
}

impl Mind {
    /// The action and target with the best score, or `None` if nothing scores above 0.
    pub fn decide<T: Copy + PartialEq>(
        &self,
        senses: &impl Senses<T>,
        current: Option<Choice<T>>,
        work: &mut Deliberation<T>,
    ) -> Option<Choice<T>> {
        work.begin();
        let (mut chosen, mut best) = (None, 0.0);
        for (index, action) in self.actions.iter().enumerate() {
            let most_loyalty = self.bonus(current.is_some_and(|current| current.action == index));
            let can_win = |score| score * most_loyalty > best;
            let Some(general) = work.weigh(senses, &action.general, 0, action.weight, can_win)
            else {
                continue;
            };
            for row in work.rows(senses, action) {
                let choice = Some(Choice { action: index, target: work.target(row) });
                let bonus = self.bonus(choice == current);
                if let Some(score) =
                    work.weigh(senses, &action.targeted, row, general, |score| score * bonus > best)
                {
                    (chosen, best) = (choice, score * bonus);
                }
            }
        }
        chosen
    }

    /// Every score in full. The first of the highest is what [`decide`](Self::decide) chooses.
    pub fn explain<T: Copy + PartialEq>(
        &self,
        senses: &impl Senses<T>,
        current: Option<Choice<T>>,
    ) -> Vec<Scored<T>> {
        let work = &mut Deliberation::default();
        work.begin();
        let mut lines = Vec::new();
        for (index, action) in self.actions.iter().enumerate() {
            let general: Vec<_> =
                action.general.iter().map(|each| work.factor(senses, each, 0)).collect();
            let rows = work.rows(senses, action);
            if rows.is_empty() {
                lines.push(Scored {
                    choice: Choice { action: index, target: None },
                    score: 0.0,
                    factors: general.clone(),
                });
            }
            for row in rows {
                let choice = Choice { action: index, target: work.target(row) };
                let mut factors = general.clone();
                factors.extend(action.targeted.iter().map(|each| work.factor(senses, each, row)));
                let score = factors.iter().fold(action.weight, |score, each| score * each.factor);
                lines.push(Scored {
                    choice,
                    score: score * self.bonus(Some(choice) == current),
                    factors,
                });
            }
        }
        lines
    }

    fn bonus(&self, is_current: bool) -> f32 {
        if is_current { 1.0 + self.loyalty } else { 1.0 }
    }
}
