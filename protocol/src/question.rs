//! What a player can ask without changing anything, a [`Question`], and the [`Reply`] that it gets.

use serde::{Deserialize, Serialize};

use crate::{AbilityId, EffectId, Label, Order, Position, Refusal, Relabel};

/// The most questions that a client may have sent and not yet had a reply to.
pub const MAX_UNANSWERED_QUESTIONS: usize = 16;

/// How far ahead a forecast can look.
pub const MAX_FORECAST_SECONDS: u32 = 5;

/// A request to try something in a world that holds only what the asker's side sees.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Question<A = Label> {
    /// Would this order be carried out? Finds [`Finding::Allowed`].
    Check(Order<A>),
    /// What would it take from the asker's actor? Finds [`Finding::Price`].
    Price(Order<A>),
    /// What would it do at once? Finds [`Finding::Prospects`].
    Preview(Order<A>),
    /// How will things stand after a while? Finds [`Finding::Prospects`].
    Forecast {
        /// An order to give first.
        order: Option<Order<A>>,
        /// From 1 tick to [`MAX_FORECAST_SECONDS`].
        ticks: u32,
    },
    /// Whom could this ability be used on now? Finds [`Finding::Targets`].
    Choices(AbilityId),
}

/// What became of a question.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Reply<A = Label> {
    /// The number that the client gave the question.
    pub question: u64,
    /// What was found, or why the question or the order in it was refused.
    #[serde(with = "Replied")]
    #[serde(bound(serialize = "A: Serialize", deserialize = "A: Deserialize<'de>"))]
    pub outcome: Result<Finding<A>, Refusal>,
}

/// The bytes of a `Result` under a name of their own. The JavaScript SDK's schema knows types by
/// name, and an answer's outcome has that one.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Result")]
enum Replied<T, E> {
    Ok(T),
    Err(E),
}

/// What a dry run found. The true world may hold more than the asker sees, and chance falls
/// otherwise in it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Finding<A = Label> {
    /// The order would be carried out.
    Allowed,
    /// The pools of the asker's actor that would fall.
    Price(Vec<PoolChange>),
    /// Each seen actor that would change, nearest first.
    Prospects(Vec<Prospect<A>>),
    /// The seen actors that the ability could be used on, nearest first.
    Targets(Vec<A>),
}

/// How one seen actor would change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Prospect<A = Label> {
    /// Who it is.
    pub actor: A,
    /// Where it would be.
    pub at: Position,
    /// Its pools that would change. One that the asker cannot see is taken to be full.
    pub pools: Vec<PoolChange>,
    /// The effects that would begin on it.
    pub effects: Vec<EffectId>,
    /// Whether it would be dead or gone.
    pub dies: bool,
}

/// A rise or fall in one pool.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct PoolChange {
    /// An index into the actor's [`KindInfo::pools`](crate::KindInfo::pools).
    pub pool: u8,
    /// Negative for a fall.
    pub by: i32,
}

impl<A> Relabel<A> for Question<A> {
    type With<B> = Question<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> Question<B> {
        match self {
            Question::Check(order) => Question::Check(order.relabel(rename)),
            Question::Price(order) => Question::Price(order.relabel(rename)),
            Question::Preview(order) => Question::Preview(order.relabel(rename)),
            Question::Forecast { order, ticks } => {
                Question::Forecast { order: order.map(|order| order.relabel(rename)), ticks }
            }
            Question::Choices(ability) => Question::Choices(ability),
        }
    }
}

impl<A> Relabel<A> for Reply<A> {
    type With<B> = Reply<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> Reply<B> {
        let outcome = self.outcome.map(|finding| match finding {
            Finding::Allowed => Finding::Allowed,
            Finding::Price(pools) => Finding::Price(pools),
            Finding::Prospects(prospects) => Finding::Prospects(prospects.relabel(rename)),
            Finding::Targets(targets) => {
                Finding::Targets(targets.into_iter().map(rename).collect())
            }
        });
        Reply { question: self.question, outcome }
    }
}

impl<A> Relabel<A> for Prospect<A> {
    type With<B> = Prospect<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> Prospect<B> {
        let Prospect { actor, at, pools, effects, dies } = self;
        Prospect { actor: rename(actor), at, pools, effects, dies }
    }
}
