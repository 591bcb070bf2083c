//! The rows of a player's journal: each an [`Event`] that their side witnessed.

use serde::{Deserialize, Serialize};

use crate::{AbilityId, Custom, Label, Relabel};

/// Something that happened in the tick of the frame that carries it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Event<A = Label> {
    /// Whom it happened to. A player is told only if their side sees this actor.
    pub subject: Option<A>,
    /// Who else was involved: the doer, the target or the parent. [`Label::UNSEEN`] if out of sight.
    pub other: Option<A>,
    /// What happened.
    pub what: What<A>,
}

/// The kinds of [`Event`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum What<A = Label> {
    /// The subject used an ability, on the other if there is one.
    Used(AbilityId),
    /// The subject was hit by an ability of the other.
    Hit(AbilityId),
    /// The subject was born to the other.
    Born,
    /// The subject died, killed by the other if there is one.
    Died,
    /// The operator speaks to every player.
    Announcement(String),
    /// One of the game's own events.
    Custom(Custom<A>),
}

impl<A> Relabel<A> for Event<A> {
    type With<B> = Event<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> Event<B> {
        Event {
            subject: self.subject.map(&mut *rename),
            other: self.other.map(&mut *rename),
            what: match self.what {
                What::Used(ability) => What::Used(ability),
                What::Hit(ability) => What::Hit(ability),
                What::Born => What::Born,
                What::Died => What::Died,
                What::Announcement(text) => What::Announcement(text),
                What::Custom(custom) => What::Custom(custom.relabel(rename)),
            },
        }
    }
}
