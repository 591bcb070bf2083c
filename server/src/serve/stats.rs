//! What the tick thread has measured so far: [`TickStats`].

use std::time::{Duration, Instant};

use hdrhistogram::Histogram;
use hearsay_protocol::Tick;

use crate::realm::Timings;

/// The longest duration that is told apart from longer ones.
const LONGEST_MICROS: u64 = 60_000_000;

/// Totals and timings since the server started.
#[derive(Clone, Debug)]
pub struct TickStats {
    /// The latest tick.
    pub tick: Tick,
    /// When it was due.
    pub due: Instant,
    /// Ticks run.
    pub ticks: u64,
    /// Those that ended after the next was due.
    pub late_ticks: u64,
    /// Ticks whose time was given up after a stall.
    pub skipped_ticks: u64,
    /// Microseconds that each tick took, from reading its inputs to handing over its frames.
    pub tick_micros: Histogram<u64>,
    /// The time spent in each stage of all the ticks together.
    pub stages: Timings,
    /// The same for reading players' messages.
    pub inputs: Duration,
    /// The same for copying what the store needs.
    pub keeping: Duration,
    /// When the tick thread was last seen to be alive, paused or not.
    pub alive_at: Instant,
}

impl TickStats {
    pub(super) fn new(tick: Tick, now: Instant) -> TickStats {
        TickStats {
            tick,
            due: now,
            ticks: 0,
            late_ticks: 0,
            skipped_ticks: 0,
            tick_micros: Histogram::new_with_max(LONGEST_MICROS, 2).expect("the bounds are valid"),
            stages: Timings::default(),
            inputs: Duration::ZERO,
            keeping: Duration::ZERO,
            alive_at: now,
        }
    }

    pub(super) fn count_tick(
        &mut self,
        tick: Tick,
        due: Instant,
        took: Duration,
        stages: Timings,
        is_late: bool,
    ) {
        (self.tick, self.due) = (tick, due);
        self.ticks += 1;
        self.stages.simulate += stages.simulate;
        self.stages.replicate += stages.replicate;
        self.late_ticks += u64::from(is_late);
        self.tick_micros.saturating_record(took.as_micros() as u64);
    }
}
