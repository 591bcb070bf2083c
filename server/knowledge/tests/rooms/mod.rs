//! What a crew knows of rooms.

mod reference;
mod ship;
mod trackers;
