//! [`Input`]s: everything from outside that changes a world. They are all that a recording holds.

use hearsay_knowledge::Handle;
use hearsay_protocol::Order;
use serde::{Deserialize, Serialize};

use crate::{Identity, Operation, PlayerId, World};

/// Something from outside, applied at a tick's start.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Input {
    /// A player connects.
    Join(Identity),
    /// A player's connection ends.
    Leave(PlayerId),
    /// A player gives an order.
    Order {
        /// Who gives it.
        player: PlayerId,
        /// The client's number for it.
        number: u64,
        /// The order, with handles in place of labels.
        order: Order<Handle>,
    },
    /// The rules are replaced by those in this [`WorldFile::to_json`](crate::WorldFile::to_json).
    /// If [`Reload::new`](crate::Reload::new) finds a fault in them, the old rules stay.
    Reload(String),
    /// An operator acts.
    Operator(Operation),
}

impl World {
    pub(crate) fn apply(&mut self, input: &Input) {
        match input {
            Input::Join(identity) => self.join(identity),
            Input::Leave(player) => self.leave(*player),
            Input::Order { player, number, order } => self.obey(*player, *number, order),
            Input::Operator(operation) => self.operate(operation),
            Input::Reload(json) => self.reload(json),
        }
    }
}
