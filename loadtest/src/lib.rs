//! Simulated players that load a Hearsay server through the SDK, and verify what they are sent.
//!
//! [`run`] plays one [`Plan`] and gives its [`Report`]. A [`Ramp`] plays it with more and more
//! players, and [`Compare`] ramps other servers too.

mod compare;
mod cores;
mod own_server;
mod plan;
mod player;
mod quests;
mod ramp;
mod report;
mod run;
mod soak;
mod tally;
mod verdict;

pub use compare::{Compare, Comparison, take_part_if_asked};
pub use own_server::host_if_asked;
pub use plan::Plan;
pub use ramp::{Ramp, RampReport};
pub use report::{Percentiles, Report, ServerReport};
pub use run::run;
pub use soak::{Soak, Stage};
pub use verdict::Verdict;
