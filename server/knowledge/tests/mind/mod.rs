//! Minds, their curves and their blackboards.

mod blackboard;
mod curves;
mod decisions;
