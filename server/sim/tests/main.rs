//! The simulation, tested through its public interface.

mod drawing;
mod ground;
