//! What a player asks for, an [`Order`], and the [`Answer`] that each one gets.

use serde::{Deserialize, Serialize};

use crate::{
    AbilityId, Custom, Heading, Label, Position, Relabel, board::GuildOrder, rooms::CrewOrder,
};

/// A request to change the world. The server checks each one and applies it at a tick's start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Order<A = Label> {
    /// Take control of an actor in a role, or switch to another. The server picks the actor.
    Take {
        /// A name from [`Catalogue::roles`](crate::Catalogue::roles).
        role: String,
    },
    /// Let go of the actor.
    Release,
    /// Walk along a heading until told otherwise.
    Walk(Heading),
    /// Walk to a point, around whatever the side knows to be in the way.
    GoTo(Position),
    /// Stand still.
    Stop,
    /// Let the actor's mind steer until the next movement order.
    Auto,
    /// Use an ability.
    Act {
        /// One of the actor's abilities.
        ability: AbilityId,
        /// What to use it on.
        target: Target<A>,
    },
    /// Deal with a party, a guild or its board.
    Guild(GuildOrder),
    /// Deal with doors, containers and items.
    Crew(CrewOrder<A>),
    /// One of the game's own orders.
    Custom(Custom<A>),
    /// Make an [`OpenChoice`](crate::OpenChoice) of the player's side.
    Choose {
        /// Who must choose.
        actor: A,
        /// The name of the choice.
        choice: String,
        /// One of its options.
        option: String,
    },
}

/// What an ability is used on.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Target<A = Label> {
    /// The nearest fitting actor that the side sees, or the user if the ability needs no other.
    Auto,
    /// A seen actor.
    Actor(A),
}

/// What became of an order.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Answer<A = Label> {
    /// The number that the client gave the order.
    pub order: u64,
    /// Done, or refused and why.
    pub outcome: Result<Done<A>, Refusal>,
}

/// The result of an order that was carried out.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Done<A = Label> {
    /// For an ability, how many times the actor has now used it.
    pub uses: u32,
    /// Actors made or hit. One that the side does not see is [`Label::UNSEEN`].
    pub actors: Vec<A>,
}

impl<A> Default for Done<A> {
    fn default() -> Self {
        Done { uses: 0, actors: Vec::new() }
    }
}

/// Why an order was not carried out.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, thiserror::Error)]
#[error("{text}")]
pub struct Refusal {
    /// The cause, for programs.
    pub reason: Reason,
    /// The cause, for people.
    pub text: String,
}

/// The causes of a [`Refusal`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Reason {
    /// The order names something that this world does not have, or makes no sense.
    Invalid,
    /// The player controls no actor.
    NoActor,
    /// The player's token, role or rank does not allow it.
    NotAllowed,
    /// It was done too recently.
    TooSoon,
    /// The actor cannot pay for it.
    TooCostly,
    /// The target is unseen, dead or invented. All three get this one answer.
    UnknownTarget,
    /// The actor must be nearer to something.
    TooFar,
    /// Somebody else got there first.
    Taken,
    /// The cause lies with another side, and is not the player's to know.
    NotNow,
}

impl Reason {
    /// A refusal for this reason, in these words.
    pub fn because(self, text: impl Into<String>) -> Refusal {
        Refusal { reason: self, text: text.into() }
    }
}

impl Refusal {
    /// The one refusal for a target that is unseen, dead or invented.
    pub fn unknown_target() -> Refusal {
        Reason::UnknownTarget.because("you see no such target")
    }

    /// The one refusal for any cause that lies with another side.
    pub fn not_now() -> Refusal {
        Reason::NotNow.because("not now")
    }
}

impl<A> Relabel<A> for Order<A> {
    type With<B> = Order<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> Order<B> {
        match self {
            Order::Take { role } => Order::Take { role },
            Order::Release => Order::Release,
            Order::Walk(heading) => Order::Walk(heading),
            Order::GoTo(place) => Order::GoTo(place),
            Order::Stop => Order::Stop,
            Order::Auto => Order::Auto,
            Order::Act { ability, target: Target::Auto } => {
                Order::Act { ability, target: Target::Auto }
            }
            Order::Act { ability, target: Target::Actor(actor) } => {
                Order::Act { ability, target: Target::Actor(rename(actor)) }
            }
            Order::Guild(order) => Order::Guild(order),
            Order::Crew(order) => Order::Crew(order.relabel(rename)),
            Order::Custom(order) => Order::Custom(order.relabel(rename)),
            Order::Choose { actor, choice, option } => {
                Order::Choose { actor: rename(actor), choice, option }
            }
        }
    }
}

impl<A> Relabel<A> for Answer<A> {
    type With<B> = Answer<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> Answer<B> {
        let outcome = self.outcome.map(|done| Done {
            uses: done.uses,
            actors: done.actors.into_iter().map(rename).collect(),
        });
        Answer { order: self.order, outcome }
    }
}
