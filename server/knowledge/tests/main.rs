//! Each store of knowledge, tested alone.

mod board;
mod memory;
mod mind;
mod rooms;
