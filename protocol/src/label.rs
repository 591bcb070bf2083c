//! [`Label`]s, by which one connection names actors.

use serde::{Deserialize, Serialize};

/// One connection's name for an actor.
///
/// Labels are given out in the order seen. One ends when its actor is neither seen nor
/// remembered, and is never used again, on this connection or a later one.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Label(pub u64);

impl Label {
    /// Stands for any actor that the player does not see.
    pub const UNSEEN: Label = Label(0);
}

/// A message that names actors by `A` and can be rewritten to name them another way.
pub trait Relabel<A> {
    /// The same message with actors named by `B`.
    type With<B>;

    /// Replaces each name, in the order that they stand in the message.
    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> Self::With<B>;
}

impl<A, T: Relabel<A>> Relabel<A> for Vec<T> {
    type With<B> = Vec<T::With<B>>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> Self::With<B> {
        self.into_iter().map(|item| item.relabel(rename)).collect()
    }
}
