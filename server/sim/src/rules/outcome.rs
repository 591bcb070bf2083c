//! [`Outcome`]s: what abilities and whims do to an actor.

use std::ops::RangeInclusive;

use hearsay_knowledge::{memory::SLOTS, mind::Property};
use hearsay_protocol::{EffectId, KindId};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Checker, Fault, MAX_AMOUNT, PoolId};
use crate::chance::Odds;

/// The most young in one birth.
const LARGEST_LITTER: i32 = 32;

/// One thing that happens to an actor.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub enum OutcomeFile {
    /// Takes from a pool, less what effects and shields ward off.
    Damage(PoolAmountFile),
    /// Adds to a pool.
    Restore(PoolAmountFile),
    /// Sets a pool.
    Fill(PoolAmountFile),
    /// Starts an effect, or makes a running one last this long from now.
    Effect {
        /// The effect.
        name: String,
        /// How long it lasts.
        seconds: f64,
    },
    /// Ends the named effect.
    Cure(String),
    /// Makes an actor of the named kind on the spot.
    Spawn(String),
    /// The user eats this much of the actor's `food` pool, if that kind is in its diet.
    Eat(AmountFile),
    /// The user bears this many young, if it is a grown animal and not in a crowd.
    Breed(AmountFile),
    /// Sets the named flag on the actor's blackboard.
    Raise(String),
    /// Puts the named choice to the actor's side.
    Offer(String),
    /// Sets off straight ahead on a random heading, turning back at walls, or rests. It does
    /// nothing to an actor that a player is steering.
    Roam {
        /// The chance of resting, from 0 to 1.
        #[serde(default)]
        rest: f64,
    },
    /// Hears of random places with food until it remembers this many, and one more in place of
    /// the oldest.
    Rumour {
        /// From 1 to 25.
        places: usize,
    },
    /// Sometimes does more.
    Chance {
        /// From 0 to 1.
        of: f64,
        /// What happens then.
        does: Vec<OutcomeFile>,
    },
}

/// An amount of one pool.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct PoolAmountFile {
    /// The pool. An actor without it is unaffected.
    pub pool: String,
    /// How much.
    pub amount: AmountFile,
}

/// A whole number, or `[least, most]` to draw one from.
#[derive(Clone, Copy, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "a whole number, or [least, most]")]
pub enum AmountFile {
    /// Always this.
    Exact(i32),
    /// Any of these, equally likely.
    Between([i32; 2]),
}

/// An [`OutcomeFile`], compiled.
#[derive(Clone, Debug)]
pub(crate) enum Outcome {
    Damage(PoolId, RangeInclusive<i32>),
    Restore(PoolId, RangeInclusive<i32>),
    Fill(PoolId, RangeInclusive<i32>),
    Effect(EffectId, u32),
    Cure(EffectId),
    Spawn(KindId),
    Eat(RangeInclusive<i32>),
    Breed(RangeInclusive<i32>),
    Raise(Property<bool>),
    Offer(u16),
    Roam { rest: Odds },
    Rumour { places: usize },
    Chance(Odds, Vec<Outcome>),
}

pub(crate) fn compile_outcomes(
    key: &str,
    outcomes: &[OutcomeFile],
    check: &mut Checker,
) -> Vec<Outcome> {
    check.each(key, outcomes, OutcomeFile::compile).into_iter().flatten().collect()
}

impl OutcomeFile {
    fn compile(&self, check: &mut Checker) -> Option<Outcome> {
        let names = check.names;
        Some(match self {
            OutcomeFile::Damage(change) => {
                check.at("damage", |check| change.compile(Outcome::Damage, check))
            }
            OutcomeFile::Restore(change) => {
                check.at("restore", |check| change.compile(Outcome::Restore, check))
            }
            OutcomeFile::Fill(change) => {
                check.at("fill", |check| change.compile(Outcome::Fill, check))
            }
            OutcomeFile::Effect { name, seconds } => check.at("effect", |check| {
                Outcome::Effect(
                    check.ok("name", names.effect(name)),
                    check.ticks("seconds", *seconds),
                )
            }),
            OutcomeFile::Cure(effect) => Outcome::Cure(check.ok("cure", names.effect(effect))),
            OutcomeFile::Spawn(kind) => Outcome::Spawn(check.ok("spawn", names.kind(kind))),
            OutcomeFile::Eat(bite) => Outcome::Eat(bite.compile("eat", check)),
            OutcomeFile::Breed(litter) => {
                let litter = litter.compile("breed", check);
                check.within("breed", *litter.end(), 0..=LARGEST_LITTER);
                Outcome::Breed(litter)
            }
            OutcomeFile::Raise(flag) => {
                Outcome::Raise(check.ok("raise", names.property(flag).map(Some))?)
            }
            OutcomeFile::Offer(choice) => {
                Outcome::Offer(check.ok("offer", names.choices.find("choice", choice)))
            }
            OutcomeFile::Roam { rest } => check.at("roam", |check| Outcome::Roam {
                rest: Odds::new(check.within("rest", *rest, 0.0..=1.0)),
            }),
            OutcomeFile::Rumour { places } => check.at("rumour", |check| Outcome::Rumour {
                places: check.within("places", *places, 1..=SLOTS),
            }),
            OutcomeFile::Chance { of, does } => check.at("chance", |check| {
                Outcome::Chance(
                    Odds::new(check.within("of", *of, 0.0..=1.0)),
                    compile_outcomes("does", does, check),
                )
            }),
        })
    }
}

impl PoolAmountFile {
    fn compile(
        &self,
        outcome: fn(PoolId, RangeInclusive<i32>) -> Outcome,
        check: &mut Checker,
    ) -> Outcome {
        outcome(
            check.ok("pool", check.names.pool(&self.pool)),
            self.amount.compile("amount", check),
        )
    }
}

impl AmountFile {
    pub(crate) fn compile(self, key: &str, check: &mut Checker) -> RangeInclusive<i32> {
        let [least, most] = match self {
            AmountFile::Exact(amount) => [check.within(key, amount, 0..=MAX_AMOUNT); 2],
            AmountFile::Between(bounds) => {
                bounds.map(|bound| check.within(key, bound, 0..=MAX_AMOUNT))
            }
        };
        if least > most {
            check.fault(
                key,
                Fault::new(format!("{least} is more than {most}")).help("write the least first"),
            );
        }
        least..=most
    }
}
