//! The SDK's core against a scripted server, on a virtual clock.

mod orders;
mod positions;
mod reconnecting;
mod script;
