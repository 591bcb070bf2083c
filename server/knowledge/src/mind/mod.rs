//! Utility minds over a typed blackboard.
//!
//! A [`Mind`] scores each of its actions from inputs between 0 and 1, and the best one wins. It
//! learns of its surroundings only through [`Senses`], which the game supplies.

mod blackboard;
mod curve;
mod decision;

pub use blackboard::{Blackboard, Group, Property, PropertyError, PropertyType, Registry, Stored};
pub use curve::Curve;
pub use decision::{Action, Choice, Consideration, Deliberation, Factor, Mind, Scored, Senses};
