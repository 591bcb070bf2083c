//! Hearsay's wire format, shared by the server and every client.
//!
//! A client sends [`ClientMessage`]s and is sent frames, which it applies to its [`Replica`].
//! Types that name actors are generic over the name: a [`Label`] on the wire, and an opaque
//! handle inside the server. This crate does no I/O and reads no clock.

mod actor;
mod bits;
pub mod board;
mod catalogue;
mod choice;
pub mod codec;
mod custom;
mod event;
mod fact;
mod frame;
mod geometry;
mod handshake;
mod label;
mod map;
mod message;
mod motion;
mod order;
mod question;
mod rate;
mod repeat;
mod replica;
pub mod rooms;
mod sight;
mod time;

pub use actor::{Actor, Details, Effect, Look, MAX_POOLS, Pools};
pub use catalogue::*;
pub use choice::OpenChoice;
pub use codec::DecodeError;
pub use custom::{Custom, Value};
pub use event::{Event, What};
pub use fact::{Fact, FactKey, Place, PlaceCategory};
pub use frame::{CopyHash, FrameWriter, Part, Seat, Setting};
pub use geometry::{Heading, Length, Position};
pub use handshake::*;
pub use label::{Label, Relabel};
pub use map::{Ground, GroundId, Landmark, Map, Patch};
pub use message::*;
pub use motion::{Motion, Terrain, walk};
pub use order::{Answer, Done, Order, Reason, Refusal, Target};
pub use question::*;
pub use rate::{Allowance, MESSAGE_RATE, Rate, message_cost};
pub use repeat::{MAX_REPEAT_BYTES, Repeater, Sequencer};
pub use replica::{Change, Replica};
pub use sight::Difference;
pub use time::Tick;
