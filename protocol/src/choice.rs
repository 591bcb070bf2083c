//! An [`OpenChoice`]: a decision that the world waits for one side to make.

use serde::{Deserialize, Serialize};

use crate::{Label, Relabel, Tick};

/// A decision that waits for one actor. Only its side is told, as a
/// [`Fact::Choice`](crate::Fact::Choice) that lasts until it is made with
/// [`Order::Choose`](crate::Order::Choose) or its deadline comes.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct OpenChoice<A = Label> {
    /// Who must choose.
    pub actor: A,
    /// What it is about. An actor has at most one open choice of each name.
    pub name: String,
    /// What can be chosen. The first is taken if the deadline comes.
    pub options: Vec<String>,
    /// The last tick in which an order can make it.
    pub deadline: Tick,
}

impl<A> Relabel<A> for OpenChoice<A> {
    type With<B> = OpenChoice<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> OpenChoice<B> {
        let OpenChoice { actor, name, options, deadline } = self;
        OpenChoice { actor: rename(actor), name, options, deadline }
    }
}
