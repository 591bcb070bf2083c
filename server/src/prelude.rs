//! What a game's rules need, for `use hearsay_server::prelude::*`.

pub use hearsay_knowledge::Handle;
pub use hearsay_protocol::{
    Custom, Done, Heading, Length, Order, Position, Reason, Refusal, Target, Tick, Value, What,
};
pub use hearsay_sim::{
    Aim, Audience, Fault, Game, PlayerId, Viewpoint, Vocabulary, World, chance::Purpose,
    twin::AuditPlan,
};
pub use serde::{Deserialize, Serialize};

pub use crate::Harness;
