//! Real clients against a real server, over UDP on loopback and often through a faulty link.

mod access;
mod browsers;
mod certificates;
mod faults;
mod http;
mod misconduct;
mod operating;
mod raw;
pub mod rig;
mod serving;
