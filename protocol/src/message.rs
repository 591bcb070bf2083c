//! What a client sends once it has joined: each a [`ClientMessage`].

use serde::{Deserialize, Serialize};

use crate::{Order, Question};

/// The most bytes in one client message, without its length prefix.
pub const MAX_MESSAGE_BYTES: usize = 4096;

/// The most bytes in one frame, without its length prefix. Only a map comes near it.
pub const MAX_FRAME_BYTES: usize = 16 << 20;

/// The most orders that a client may have sent and not yet had answered. The world keeps this
/// many answers for each player, so that a returning client can learn the fate of every one.
pub const MAX_UNANSWERED_ORDERS: usize = 64;

/// A message from a client that has joined.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum ClientMessage {
    /// A request to change the world.
    Order {
        /// Higher than any number that this player has used, on any connection. An order whose
        /// number is not is ignored, which is how each is applied at most once.
        number: u64,
        /// The request.
        order: Order,
    },
    /// Sent about once a second, so that the server notices a reader who falls behind.
    Progress {
        /// Frames applied on this connection.
        frames: u64,
    },
    /// The client's copy failed its hash. The server starts it afresh.
    Resync,
    /// A request that changes nothing. Its reply comes in the next frame.
    Question {
        /// Any number. The reply repeats it.
        number: u64,
        /// The request.
        question: Question,
    },
}
