//! How long a board keeps things: its [`Retention`], and which of two entries is the later word.

use hearsay_protocol::Tick;
use serde::{Deserialize, Serialize};

use super::{Entry, Payload};

/// The lifetimes of entries, and the cap on history.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Retention {
    /// The life of everything but open notices, which last, and claims.
    pub news_ticks: u32,
    /// The life of a claim that is not renewed.
    pub claim_ticks: u32,
    /// How long a party may leave an entry unread before its picture is frozen into a snapshot.
    /// A short cap costs snapshots, and a long one lets a lost party hold the log back.
    pub history_cap_ticks: Option<u32>,
}

impl Retention {
    /// News lasts ten minutes and a claim five, and history is not capped.
    pub fn at_tick_rate(ticks_per_second: u32) -> Retention {
        let minutes = |count: u32| ticks_per_second.saturating_mul(60 * count);
        Retention { news_ticks: minutes(10), claim_ticks: minutes(5), history_cap_ticks: None }
    }

    /// Gives an entry the lifetime of its kind, unless it has one of its own.
    pub fn stamp(&self, mut entry: Entry) -> Entry {
        let life_ticks = match &entry.payload {
            Payload::Quest(quest) if quest.open => None,
            Payload::Claim(_) => Some(self.claim_ticks),
            _ => Some(self.news_ticks),
        };
        entry.expires = entry.expires.or(life_ticks.map(|ticks| entry.time.after(ticks)));
        entry
    }
}

/// Whether `entry` is worth keeping by somebody whose word on its key is `known`.
pub(super) fn is_news(entry: &Entry, known: Option<&Entry>, now: Tick) -> bool {
    let Some(known) = known.filter(|known| !known.is_expired(now)) else {
        return !entry.is_expired(now);
    };
    let wins_tie = || match (entry.sighting(), known.sighting()) {
        // Sightings of one tick can arrive in any order, so their content has to decide.
        (Some(new), Some(old)) => new > old,
        _ => entry != known,
    };
    !entry.is_expired(now) && (entry.time > known.time || entry.time == known.time && wins_tie())
}
