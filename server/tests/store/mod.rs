//! Storing, resuming, replaying and copying worlds.

mod commands;
mod copies;
mod crashes;
mod damage;
mod edits;
mod fixtures;
mod games;
mod process;
mod simulation;
mod stage;
