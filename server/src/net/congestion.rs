//! Congestion control: quinn's Cubic, with a floor under its window.
//!
//! Random loss on a wireless link drives Cubic down to two packets, and a sender as light as a
//! game never earns the window back. Frames would then wait for acknowledgements. The byte budget
//! already limits what a player is sent, so the window may stay at its starting size.

use std::{any::Any, sync::Arc, time::Instant};

use quinn_proto::{
    RttEstimator,
    congestion::{Controller, ControllerFactory, Cubic, CubicConfig},
};

#[derive(Default)]
pub struct Factory(Arc<CubicConfig>);

impl ControllerFactory for Factory {
    fn build(self: Arc<Self>, now: Instant, mtu: u16) -> Box<dyn Controller> {
        Box::new(Floored(Cubic::new(self.0.clone(), now, mtu)))
    }
}

#[derive(Clone)]
struct Floored(Cubic);

impl Controller for Floored {
    fn window(&self) -> u64 {
        self.0.window().max(self.0.initial_window())
    }

    fn initial_window(&self) -> u64 {
        self.0.initial_window()
    }

    fn on_ack(&mut self, now: Instant, sent: Instant, bytes: u64, idle: bool, rtt: &RttEstimator) {
        self.0.on_ack(now, sent, bytes, idle, rtt);
    }

    fn on_congestion_event(&mut self, now: Instant, sent: Instant, persistent: bool, bytes: u64) {
        self.0.on_congestion_event(now, sent, persistent, bytes);
    }

    fn on_mtu_update(&mut self, mtu: u16) {
        self.0.on_mtu_update(mtu);
    }

    fn clone_box(&self) -> Box<dyn Controller> {
        Box::new(self.clone())
    }

    fn into_any(self: Box<Self>) -> Box<dyn Any> {
        self
    }
}
