//! Hearsay's true world, its rules, and the one filter that makes a view.
//!
//! A [`World`] is made from a [`WorldFile`], a seed and a [`Game`], and moves only by
//! [`World::step`]. The same file, seed and [`Input`]s give the same [`World::hash`] on any
//! machine. This crate does no I/O and reads no clock.

mod ability;
mod actor;
mod answers;
pub mod chance;
mod choice;
pub mod crew;
pub mod drawing;
mod dry_run;
pub mod ecology;
mod effort;
mod filter;
mod game;
mod grid;
pub mod guild;
mod input;
mod inspection;
mod journal;
mod life;
mod movement;
mod notes;
mod operator;
mod order;
mod player;
mod pools;
mod queries;
mod reload;
mod route;
pub mod rules;
mod save;
mod scene;
mod seat;
mod side;
mod sight;
mod spawner;
mod stats;
pub mod terrain;
mod think;
mod tick;
pub mod twin;
mod warnings;
mod world;

pub use actor::{Actor, Body, Presence, RunningEffect};
pub use answers::Answers;
pub use choice::Chosen;
pub use dry_run::DryRun;
pub use filter::{PlayerView, Viewer};
pub use game::{Game, GameBox};
pub use input::Input;
pub use journal::Audience;
pub use operator::{Gift, Operation};
pub use player::{Identity, Player, PlayerId};
pub use reload::Reload;
pub use rules::{Diagnostics, Fault, Faults, Format, Rules, Source, WorldFile};
pub use save::{RestoreError, Save, Snapshot};
pub use side::{Side, SideId};
pub use sight::Seen;
pub use think::{Aim, Explanation, Viewpoint, Vocabulary, Word};
pub use world::World;
