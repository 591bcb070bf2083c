//! An authoritative multiplayer simulation server for games in which nobody knows everything.
//!
//! A game with rules of its own implements [`Game`] and gets the whole command line from
//! [`main`]. The [`prelude`] has what its rules need. Its tests can play it without sockets through a [`Harness`].

pub mod access;
pub mod audit;
pub mod cli;
pub mod harness;
pub mod http;
pub mod net;
pub mod prelude;
pub mod realm;
pub mod serve;
pub mod store;
mod watch;
pub mod worlds;

pub use cli::main;
pub use harness::Harness;
pub use hearsay_knowledge::{self as knowledge, Handle};
pub use hearsay_protocol as protocol;
pub use hearsay_sim::{self as sim, Game, World};
/// For a game's `#[serde(crate = "hearsay_server::serde")]`, and its [`Game::migrate`].
pub use {serde, serde_json};
