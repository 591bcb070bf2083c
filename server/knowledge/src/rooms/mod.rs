//! What a crew knows, room by room: [`CrewKnowledge`], over a [`FloorPlan`] that everybody knows.
//!
//! A game tells the store what the crew's members perceive, and asks it questions. The answers
//! come from belief alone, so they are wrong when the belief is.
//!
//! ```
//! use hearsay_knowledge::Handle;
//! use hearsay_knowledge::rooms::{Caution, CrewKnowledge, FloorPlan, Habits, Sighting};
//! use hearsay_protocol::rooms::{Area, Door, DoorId, Layout, Room, RoomId, Sort};
//! use hearsay_protocol::{KindId, Position, Tick};
//!
//! let at = Position::from_metres;
//! let room = |name: &str, west| Room {
//!     name: name.into(),
//!     centre: at(west + 5.0, 5.0),
//!     areas: vec![Area { from: at(west, 0.0), to: at(west + 10.0, 10.0) }],
//! };
//! let plan = FloorPlan::new(&Layout {
//!     rooms: vec![room("hall", 0.0), room("sick bay", 10.0)],
//!     doors: vec![Door { rooms: [RoomId(0), RoomId(1)], at: at(9.5, 5.5), shuts: true }],
//! });
//!
//! let mut crew = CrewKnowledge::default();
//! let station = Sighting {
//!     thing: Handle::new(0, 1),
//!     kind: KindId(0),
//!     sort: Sort::Station,
//!     at: at(15.0, 5.0),
//!     count: 1,
//! };
//! crew.perceive(&plan, &Habits::default(), Tick(1), &[], &[station]);
//!
//! let (_, way) = crew.nearest_station(&plan, RoomId(0), Caution::Bold).unwrap();
//! assert_eq!(way.doors, [DoorId(0)]);
//! crew.find_locked(DoorId(0));
//! assert!(crew.nearest_station(&plan, RoomId(0), Caution::Bold).is_none());
//! ```

mod checksum;
mod missing;
mod perceive;
mod plan;
mod questions;
mod store;
mod table;

pub use perceive::{Member, Sighting};
pub use plan::FloorPlan;
pub use questions::{Caution, Way};
pub use store::{CrewKnowledge, Habits};
