//! Questions about what is [`Known`] of a board: which quests are free, and where a target is.

use super::{Entry, Goal, Quest};
use crate::{Length, Position, Tick};

/// Why a quest cannot be claimed.
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum ClaimError {
    /// The board has no notice of that name.
    #[error("the board has no such quest")]
    Unknown,
    /// The notice is no longer open.
    #[error("that quest was withdrawn")]
    Withdrawn,
    /// The party's level is too low.
    #[error("that quest needs level {needed}, and your party is level {level}")]
    TooWeak {
        /// The quest's level.
        needed: u32,
        /// The party's.
        level: u32,
    },
    /// The party of this name got there first.
    #[error("{0} claimed that quest first")]
    Taken(String),
}

/// A party's newest word of where a quest's target is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lead {
    /// The best guess at the place.
    pub at: Position,
    /// How old the word is.
    pub age_ticks: u64,
    /// Whether the word is of its death.
    pub dead: bool,
}

impl Lead {
    /// Unnamed creatures count as a notice's target if they were seen this near its place.
    pub const HAUNT: Length = Entry::REGION;
}

/// What a party knows of its board. A mind on the server and a client ask the same questions of it.
pub trait Known<'a>: Copy {
    /// The present.
    fn now(self) -> Tick;

    /// What is known of a key, unless it has lapsed.
    fn get(self, key: &str) -> Option<&'a Entry>;

    /// All that is known under keys that start with `prefix`, in the order of keys.
    fn entries(self, prefix: &str) -> impl Iterator<Item = &'a Entry>;

    /// The notice of this name, open or withdrawn.
    fn quest(self, name: &str) -> Option<&'a Quest> {
        self.get(&Entry::quest_key(name))?.quest()
    }

    /// The party that holds a quest, unless its claim has lapsed or was given up.
    fn claimant(self, quest: &str) -> Option<&'a str> {
        self.get(&Entry::claim_key(quest))?.claim()?.party.as_deref()
    }

    /// The open, unclaimed quests that a party of this level may take, in the order of names.
    fn available(self, level: u32) -> impl Iterator<Item = &'a Quest> {
        let quests = self.entries("quest:").filter_map(Entry::quest);
        quests.filter(move |quest| self.check(quest, level).is_ok())
    }

    /// The newest word of a quest's target, from its notice or from sightings. A sighting is
    /// carried along its motion for at most `extrapolate_ticks`.
    fn lead(self, quest: &str, extrapolate_ticks: u32) -> Option<Lead> {
        let notice = self.get(&Entry::quest_key(quest))?;
        let quest = notice.quest()?;
        let posted = Lead { at: quest.at, age_ticks: self.now().since(notice.time), dead: false };
        let Goal::Slay { target, .. } = &quest.goal else { return Some(posted) };
        let prefix = Entry::sighting_key(target);
        let sighted = self.entries(&prefix).filter_map(|entry| {
            let seen = entry.sighting().filter(|seen| seen.is_of(target))?;
            let age_ticks = self.now().since(entry.time);
            let at = seen.extrapolate(age_ticks, extrapolate_ticks);
            let is_target = seen.name.is_some() || quest.at.is_within(Lead::HAUNT, seen.at);
            is_target.then_some(Lead { at, age_ticks, dead: seen.dead })
        });
        sighted.chain([posted]).min_by_key(|lead| lead.age_ticks)
    }

    /// Whether a party of this level could claim a quest, for all that it knows.
    fn check(self, quest: &Quest, level: u32) -> Result<(), ClaimError> {
        if !quest.open {
            return Err(ClaimError::Withdrawn);
        }
        if level < quest.level {
            return Err(ClaimError::TooWeak { needed: quest.level, level });
        }
        self.claimant(&quest.name).map_or(Ok(()), |party| Err(ClaimError::Taken(party.into())))
    }
}
