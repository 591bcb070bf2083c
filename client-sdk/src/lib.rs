//! The Rust SDK for Hearsay.
//!
//! A [`Client`] joins a server, keeps a copy of what its player may know, and reconnects by
//! itself. A game loop polls it and needs no async code:
//!
//! ```no_run
//! use hearsay_client::{Client, Config, Trust, Update, protocol::Order};
//!
//! # fn main() -> Result<(), Box<dyn std::error::Error>> {
//! # let pin = "";
//! let mut client = Client::connect(Config::new("127.0.0.1:4433", Trust::Pin(pin.parse()?)))?;
//! loop {
//!     for update in client.poll() {
//!         if update == Update::Joined {
//!             client.order(Order::Take { role: "deer".into() })?;
//!         }
//!     }
//!     let now = std::time::Instant::now();
//!     for (actor, [x, y]) in client.positions(now) {
//!         // Draw `actor` at (x, y).
//!     }
//! }
//! # }
//! ```
//!
//! Everything but the sockets is in [`Session`], which takes time as a parameter.

mod arrow;
mod board;
mod client;
mod clock;
mod crew;
mod faulty_link;
mod link;
mod orders;
mod prediction;
mod questions;
mod session;
mod trust;

pub use arrow::Arrow;
pub use board::Board;
pub use client::{Client, Config};
pub use crew::Crew;
pub use faulty_link::{Faults, FaultyLink};
pub use hearsay_protocol as protocol;
pub use hearsay_protocol::Change;
pub use link::Traffic;
pub use orders::{Fate, OrderError, OrderId};
pub use questions::QuestionId;
pub use session::{Login, Output, Resume, Session, State, Update};
pub use trust::{Pin, Trust};
