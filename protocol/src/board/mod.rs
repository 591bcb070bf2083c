//! A guild's board as players see it. Log versions and watermarks count other parties' writes,
//! so none is here.

mod entry;
mod known;
mod party;

pub use entry::{Claim, Entry, Goal, Payload, Progress, Quest, Report, Sighting};
pub use known::{ClaimError, Known, Lead};
pub use party::{GuildOrder, Member, PartyStatus, Task};
