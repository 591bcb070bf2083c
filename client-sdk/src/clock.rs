//! The [`Clock`], which turns local time into the fractional tick to draw.

use std::time::Instant;

use hearsay_protocol::Tick;

/// A frame comes at least once a second. Any later than this and the picture stands still.
const MAX_QUIET_SECONDS: f64 = 1.25;

/// The share of a frame's lateness that the clock gives way by. Little, so that jitter does not
/// shake the picture, but enough to follow a route that has become slower.
const YIELD: f64 = 0.05;

/// Follows the earliest arrivals, one tick behind. A frame describes the step that ended in its
/// tick, so that step is drawn from its start and no turn is ever overshot.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Clock {
    ticks_per_second: f64,
    latest: Tick,
    arrived: Instant,
    /// How far past `latest` the picture was on its arrival.
    ticks_ahead: f64,
}

impl Clock {
    pub fn new(tick_rate: u32, tick: Tick, now: Instant) -> Clock {
        Clock { ticks_per_second: tick_rate.into(), latest: tick, arrived: now, ticks_ahead: -1.0 }
    }

    pub fn handle_frame(&mut self, tick: Tick, now: Instant) {
        let lateness = (self.ticks_past(tick, now) + 1.0).max(0.0);
        let is_after_pause = lateness > self.ticks_per_second / 2.0;
        self.ticks_ahead = if is_after_pause { 0.0 } else { lateness * (1.0 - YIELD) } - 1.0;
        (self.latest, self.arrived) = (tick, now);
    }

    /// How many ticks after `tick` the picture is at `now`.
    pub fn ticks_past(&self, tick: Tick, now: Instant) -> f64 {
        let quiet_seconds = now.saturating_duration_since(self.arrived).as_secs_f64();
        self.latest.0.wrapping_sub(tick.0) as i64 as f64
            + self.ticks_ahead
            + self.ticks_in(quiet_seconds.min(MAX_QUIET_SECONDS))
    }

    pub fn ticks_in(&self, seconds: f64) -> f64 {
        seconds * self.ticks_per_second
    }
}
