//! The server, tested through its public interface.

mod agones;
mod animals;
mod audit;
mod authoring;
mod crew;
mod frames;
mod guild;
mod network;
mod roles;
mod store;
mod visibility;
