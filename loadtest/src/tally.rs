//! The [`Tally`] that all players add to.

use std::{
    collections::BTreeMap,
    time::{Duration, Instant},
};

use hdrhistogram::Histogram;
use hearsay_client::protocol::Tick;

/// When ticks are due, by this machine's clock.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Timetable {
    pub tick: Tick,
    pub due: Instant,
}

impl Timetable {
    /// Seconds from when `tick` was due until `now`.
    pub fn age_seconds(&self, tick: Tick, tick_rate: u32, now: Instant) -> f64 {
        let elapsed = (now - self.due).as_secs_f64() - (self.due - now).as_secs_f64();
        elapsed - (tick.0 as f64 - self.tick.0 as f64) / f64::from(tick_rate)
    }
}

/// Counts over the whole run.
#[derive(Debug, Default)]
pub(crate) struct Tally {
    pub joined: u32,
    /// Players who were refused for good before they had ever joined.
    pub refused: u32,
    pub seated: u32,
    pub disconnects: u32,
    /// Players who had joined and are now trying to get back.
    pub interrupted: u32,
    pub reconnects: u32,
    pub returns: u32,
    pub quests_finished: u32,
    pub checks: u64,
    pub mismatches: u64,
    /// How often each cause ended a connection or an attempt at one.
    pub causes: BTreeMap<String, u64>,
    pub tick_rate: u32,
    /// The newest tick that any player has seen, and when it was due going by the quickest frame.
    pub newest: Option<Timetable>,
    pub window: Option<Window>,
}

impl Tally {
    /// Notes a player who is back after an interruption. The server may have restarted, and its
    /// ticks are then due later by the time that it was down.
    pub fn count_reconnect(&mut self) {
        self.reconnects += 1;
        self.interrupted = self.interrupted.saturating_sub(1);
        if let Some(window) = &mut self.window {
            window.may_have_moved = true;
        }
    }

    /// Notes a frame that took at least `one_way` to come.
    pub fn count_frame(&mut self, tick: Tick, tick_rate: u32, one_way: Duration, now: Instant) {
        self.tick_rate = tick_rate;
        let sent = Timetable { tick, due: now - one_way };
        let newest = self.newest.get_or_insert(sent);
        if tick > newest.tick {
            *newest = sent;
        }
        if let Some(window) = &mut self.window {
            let least = one_way.as_secs_f64();
            let is_quickest = window.timetable.age_seconds(tick, tick_rate, now) < least;
            let may_have_moved = std::mem::take(&mut window.may_have_moved);
            if window.is_estimated && (is_quickest || may_have_moved) {
                window.timetable = sent;
            }
            let age = window.timetable.age_seconds(tick, tick_rate, now).max(least);
            window.frame_age_micros.saturating_record((age * 1e6) as u64);
        }
    }
}

/// Counts over the measured time.
#[derive(Debug)]
pub(crate) struct Window {
    pub timetable: Timetable,
    /// Whether the timetable was worked out from frames, and so improves with a quicker one.
    pub is_estimated: bool,
    /// Whether the next frame starts that estimate anew.
    may_have_moved: bool,
    pub frame_age_micros: Histogram<u64>,
    pub order_micros: Histogram<u64>,
    pub refusals: u64,
    pub payload_bytes: u64,
    pub udp_bytes: u64,
}

impl Window {
    pub fn new(timetable: Timetable, is_estimated: bool) -> Window {
        let histogram = || Histogram::new_with_max(600_000_000, 3).expect("the bounds are valid");
        Window {
            timetable,
            is_estimated,
            may_have_moved: false,
            frame_age_micros: histogram(),
            order_micros: histogram(),
            refusals: 0,
            payload_bytes: 0,
            udp_bytes: 0,
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// The ages in ms of ticks 1 and 2, when they come 2,000 and 2,030 ms behind the timetable.
    fn ages_after_a_gap(is_estimated: bool, reconnects: bool) -> [u64; 2] {
        let due = Instant::now();
        let window = Window::new(Timetable { tick: Tick(0), due }, is_estimated);
        let mut tally = Tally { window: Some(window), ..Tally::default() };
        if reconnects {
            tally.count_reconnect();
        }
        for (tick, ms) in [(1, 2050), (2, 2130)] {
            tally.count_frame(Tick(tick), 20, Duration::ZERO, due + Duration::from_millis(ms));
        }
        let ages = tally.window.unwrap().frame_age_micros;
        [ages.min(), ages.max()].map(|micros| (micros + 5000) / 10_000 * 10)
    }

    #[test]
    fn the_time_that_a_server_was_down_does_not_age_later_frames() {
        assert_eq!(ages_after_a_gap(true, true), [0, 30]);
    }

    #[test]
    fn a_server_that_fell_behind_still_shows() {
        assert_eq!(ages_after_a_gap(true, false), [2000, 2030]);
        assert_eq!(ages_after_a_gap(false, true), [2000, 2030]);
    }
}
