//! How fast a client may send: the [`MESSAGE_RATE`], and the [`Allowance`] that both ends keep.

use std::time::{Duration, Instant};

/// Enough for an order on every frame of a fast display. A client that sends more is closed.
pub const MESSAGE_RATE: Rate = Rate { per_second: 250, burst: 500 };

/// What a message with this body counts for against [`MESSAGE_RATE`].
pub fn message_cost(body: &[u8]) -> u32 {
    1 + (body.len() / 128) as u32
}

/// A lasting rate, and how much may come at once.
#[derive(Clone, Copy, Debug)]
pub struct Rate {
    /// How much is earned each second.
    pub per_second: u32,
    /// How much can be saved up.
    pub burst: u32,
}

/// Holds a client to a [`Rate`].
#[derive(Debug)]
pub struct Allowance {
    /// When what has been spent so far will have been earned back.
    even_at: Instant,
}

impl Allowance {
    /// An allowance with its whole burst to spend.
    pub fn new(now: Instant) -> Allowance {
        Allowance { even_at: now }
    }

    /// Spends `amount` if that is within the rate, and says whether it was.
    #[inline]
    pub fn spend(&mut self, rate: Rate, amount: u32, now: Instant) -> bool {
        let each = Duration::from_secs(1) / rate.per_second;
        let even_at = self.even_at.max(now) + each * amount;
        let is_within = even_at <= now + each * rate.burst;
        if is_within {
            self.even_at = even_at;
        }
        is_within
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_allowance_permits_its_burst_and_then_only_its_rate() {
        let (rate, start) = (Rate { per_second: 10, burst: 5 }, Instant::now());
        let mut allowance = Allowance::new(start);
        assert!(allowance.spend(rate, 5, start));
        let later = |tenths| start + Duration::from_millis(100) * tenths;
        assert!((1..=50).all(|tenths| allowance.spend(rate, 1, later(tenths))));
        assert!(!allowance.spend(rate, 1, later(50)));
    }
}
