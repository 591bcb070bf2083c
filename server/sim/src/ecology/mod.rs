//! Animals: what they eat, bear, learn and tell each other.
//!
//! A kind becomes an animal through its `animal` table and edible through its `food` table.
//! The rest is ordinary pools, abilities and minds.

mod breeding;
mod feeding;
mod learning;
mod measure;
mod rules;
mod words;

pub(crate) use breeding::{Barren, actor_began};
pub(crate) use learning::{actor_attacked, hear_rumour, notice};
pub(crate) use measure::{EcologyTally, actor_died, stats};
pub use measure::{Origin, Recollection};
pub(crate) use rules::{Animal, Food};
pub use rules::{AnimalFile, EcologyFile, EcologyRules, FoodFile};
pub(crate) use words::words;
