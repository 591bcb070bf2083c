//! The opaque [`Handle`] by which knowledge and views name an actor.

use hearsay_protocol::Value;
use serde::{Deserialize, Serialize};

/// Names one actor for as long as it exists, and nobody afterwards.
///
/// No wire type can hold one: a player gets a label instead. Handles are ordered by a tag that
/// comes from the actor's lineage, so the order of two actors does not depend on any third.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Handle(u64);

impl Handle {
    /// Names no actor.
    pub const NOBODY: Handle = Handle(0);

    /// The handle of the actor stored in `slot`. `tag` tells it from the slot's other tenants.
    #[inline]
    pub fn new(slot: usize, tag: u32) -> Handle {
        Handle(u64::from(tag.max(1)) << 32 | slot as u64)
    }

    /// Where the actor is stored. Slots are reused, so this depends on births and deaths
    /// everywhere: use it to index arrays, and never let it decide anything.
    #[inline]
    pub fn slot(self) -> usize {
        self.0 as u32 as usize
    }

    /// The part that depends on the actor's lineage alone.
    #[inline]
    pub fn tag(self) -> u32 {
        (self.0 >> 32) as u32
    }
}

impl Default for Handle {
    fn default() -> Handle {
        Handle::NOBODY
    }
}

impl From<Handle> for Value<Handle> {
    fn from(actor: Handle) -> Self {
        Value::Actor(actor)
    }
}
