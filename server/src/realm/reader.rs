//! Whether a client keeps up with its frames.
//!
//! Frames are so small that flow control would notice a stalled reader only after minutes, so
//! clients report their progress. One that falls behind gets no frames and gives no orders until
//! it has read all that it was sent.

use hearsay_protocol::Tick;

use super::Misconduct;

/// A client is behind after this long without progress, or with this long's frames unread.
const BEHIND_SECONDS: u32 = 5;

/// A client is dropped after being behind for this long.
const STALLED_SECONDS: u32 = 30;

pub(super) struct Reader {
    sent: u64,
    applied: u64,
    last_progress: Tick,
    behind_since: Option<Tick>,
    ignored_through: u64,
}

pub(super) enum Pace {
    KeepingUp,
    Behind,
    /// It was behind and has just drained.
    CaughtUp {
        ignored_through: u64,
    },
    Stalled,
}

impl Reader {
    pub fn new(now: Tick) -> Reader {
        Reader { sent: 0, applied: 0, last_progress: now, behind_since: None, ignored_through: 0 }
    }

    pub fn note_sent(&mut self) {
        self.sent += 1;
    }

    pub fn note_progress(&mut self, frames: u64, now: Tick) -> Result<(), Misconduct> {
        if frames > self.sent {
            return Err(Misconduct::ImpossibleProgress);
        }
        if frames > self.applied {
            (self.applied, self.last_progress) = (frames, now);
        }
        Ok(())
    }

    /// Whether an order arrives while the client is behind. If so, it will be told.
    pub fn ignores(&mut self, order: u64) -> bool {
        if self.behind_since.is_some() {
            self.ignored_through = self.ignored_through.max(order);
        }
        self.behind_since.is_some()
    }

    #[inline]
    pub fn pace(&mut self, now: Tick, tick_rate: u32) -> Pace {
        let limit = u64::from(BEHIND_SECONDS * tick_rate);
        let unread = self.sent - self.applied;
        match self.behind_since {
            None if unread == 0 || unread.max(now.since(self.last_progress)) <= limit => {
                Pace::KeepingUp
            }
            None => {
                self.behind_since = Some(now);
                Pace::Behind
            }
            Some(_) if unread == 0 => {
                (self.behind_since, self.last_progress) = (None, now);
                Pace::CaughtUp { ignored_through: self.ignored_through }
            }
            Some(since) if now >= since.after(STALLED_SECONDS * tick_rate) => Pace::Stalled,
            Some(_) => Pace::Behind,
        }
    }
}
