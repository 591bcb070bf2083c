//! Game time, counted in [`Tick`]s.

use serde::{Deserialize, Serialize};

/// A moment in a world: the number of ticks run since it began.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Tick(pub u64);

impl Tick {
    /// The moment `ticks` later.
    #[inline]
    pub fn after(self, ticks: u32) -> Tick {
        Tick(self.0.saturating_add(ticks.into()))
    }

    /// Ticks since `earlier`, or 0 if that is still to come.
    #[inline]
    pub fn since(self, earlier: Tick) -> u64 {
        self.0.saturating_sub(earlier.0)
    }
}
