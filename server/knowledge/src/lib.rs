//! What creatures know: memories, guild boards, room trackers, and the minds that act on them.
//!
//! Nothing here can reach a true world, does I/O or reads a clock, so each module is usable
//! alone in another game.

pub mod board;
mod handle;
pub mod memory;
pub mod mind;
mod prefetch;
pub mod rooms;
mod view;

pub use handle::Handle;
pub use prefetch::prefetch;
pub use view::{Slot, Touched, View};
