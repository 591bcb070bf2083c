//! When each tick is due: the [`Schedule`], and the [`Pace`] that an operator sets for it.

use std::time::{Duration, Instant};

/// After a stall, at most this much lost time is made up by running ticks back to back.
const MAX_CATCH_UP: Duration = Duration::from_millis(250);

/// How game time runs against the clock.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Pace {
    /// Whether ticks run only when stepped.
    pub paused: bool,
    /// Game seconds for each real second. It is held within [`Pace::SPEEDS`].
    pub speed: f64,
}

impl Pace {
    /// The speeds that can be set.
    pub const SPEEDS: std::ops::RangeInclusive<f64> = 0.05..=64.0;
}

impl Default for Pace {
    fn default() -> Pace {
        Pace { paused: false, speed: 1.0 }
    }
}

/// Deadlines follow from one another and not from when a tick ended, so no error builds up.
pub(super) struct Schedule {
    due: Instant,
}

impl Schedule {
    pub fn starting(now: Instant) -> Schedule {
        Schedule { due: now }
    }

    pub fn due(&self) -> Instant {
        self.due
    }

    /// Moves on to the next deadline, and says how many ticks' time was given up for good.
    pub fn advance(&mut self, period: Duration, now: Instant) -> u32 {
        let excess = now.saturating_duration_since(self.due + period + MAX_CATCH_UP);
        let skipped = excess.div_duration_f64(period).ceil() as u32;
        self.due += period * skipped.saturating_add(1);
        skipped
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const PERIOD: Duration = Duration::from_millis(50);

    /// When each tick of a minute begins, if the tick with each number takes as long as `cost` says.
    fn starts(cost: impl Fn(usize) -> Duration) -> Vec<Duration> {
        let start = Instant::now();
        let (mut schedule, mut now, mut starts) = (Schedule::starting(start), start, Vec::new());
        while now - start < Duration::from_secs(60) {
            now += cost(starts.len());
            starts.push(now - cost(starts.len()) - start);
            schedule.advance(PERIOD, now);
            now = now.max(schedule.due());
        }
        starts
    }

    #[test]
    fn ticks_that_take_20_ms_still_come_1200_a_minute() {
        assert_eq!(starts(|_| Duration::from_millis(20)).len(), 1200);
    }

    #[test]
    fn a_short_stall_is_made_up_in_full() {
        assert_eq!(
            starts(|tick| Duration::from_millis(if tick == 7 { 280 } else { 1 })).len(),
            1200
        );
    }

    #[test]
    fn a_long_stall_is_followed_by_a_bounded_burst() {
        let starts = starts(|tick| Duration::from_secs(if tick == 0 { 10 } else { 0 }));
        assert_eq!(starts.iter().filter(|start| start.as_millis() == 10_000).count(), 6);
        assert_eq!(starts.len(), 1 + 5 + 1000);
    }
}
