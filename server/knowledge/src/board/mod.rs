//! Guild boards: one shared log, read by parties that are seldom in touch with it.
//!
//! A party holds no copy of the [`Board`]. It has a watermark, the last version that it read, and
//! a [`Notebook`] of what it has learnt since. Its [`Picture`] answers what it knows from the two.
//!
//! ```
//! use hearsay_knowledge::board::{Board, Entry, Goal, Known, Payload, Quest, Retention};
//! use hearsay_protocol::{Position, Tick};
//!
//! let notice = |tick, x, bounty| {
//!     let quest = Quest {
//!         name: "troll".into(),
//!         text: "Drive off the troll".into(),
//!         goal: Goal::Slay { target: "troll".into(), count: 1 },
//!         at: Position::from_metres(x, 0.0),
//!         bounty,
//!         level: 1,
//!         open: true,
//!     };
//!     Entry::new(Tick(tick), Payload::Quest(quest))
//! };
//! let mut board = Board::new("rangers", Retention::at_tick_rate(1));
//! let party = board.add_party();
//! board.post(notice(0, 100.0, 60), Tick(0));
//! board.claim(party, "Foxes", 1, "troll", Tick(0))?;
//!
//! // The notice changes while the party is on the road, so it still knows the old one.
//! board.post(notice(42, 250.0, 80), Tick(42));
//! assert_eq!(board.picture(party, Tick(64)).quest("troll").unwrap().bounty, 60);
//!
//! // At a waystone it catches up, and the old notice has no reader left.
//! board.read(party, Tick(65));
//! assert_eq!(board.picture(party, Tick(65)).quest("troll").unwrap().bounty, 80);
//! assert_eq!(board.records().count(), 3);
//! board.tidy(Tick(65));
//! assert_eq!(board.records().count(), 2);
//! # Ok::<(), hearsay_knowledge::board::ClaimError>(())
//! ```

mod claims;
mod guild_board;
mod log;
mod mirror;
mod notebook;
mod party;
mod picture;
mod retention;
mod threat;

pub use guild_board::{Board, PartyId};
pub use hearsay_protocol::board::{
    Claim, ClaimError, Entry, Goal, Known, Lead, Payload, Progress, Quest, Report, Sighting,
};
pub use log::{Record, Version};
pub use mirror::{BoardChanges, BoardMirror};
pub use notebook::Notebook;
pub use picture::Picture;
pub use retention::Retention;
pub use threat::{Menace, Threat, ThreatMap};
