//! An [`Entry`] on a board, and what each kind of entry says.

use serde::{Deserialize, Serialize};

use crate::{Custom, Length, Motion, Position, Tick};

/// What is known of one key.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Entry {
    /// What it is about, such as `quest:troll`.
    pub key: String,
    /// When it was true, which may be long before it was posted.
    pub time: Tick,
    /// When it lapses, if ever.
    pub expires: Option<Tick>,
    /// What it says.
    pub payload: Payload,
}

/// What an [`Entry`] says.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Payload {
    /// A notice, under `quest:NAME`.
    Quest(Quest),
    /// Who has taken a quest on, under `claim:QUEST`.
    Claim(Claim),
    /// Creatures that were seen, under `sighting:NAME` or `sighting:KIND@COLUMN,ROW`.
    Sighting(Sighting),
    /// How a party's quest is going, under `report:QUEST:PARTY`.
    Report(Report),
    /// A game's own record or a player's note, under any other key.
    Custom(Custom),
}

/// A notice of work to be done.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Quest {
    /// Its name on this board.
    pub name: String,
    /// A line for people.
    pub text: String,
    /// What finishes it.
    pub goal: Goal,
    /// Where to go.
    pub at: Position,
    /// Gold paid on the last report.
    pub bounty: u32,
    /// The lowest level of party that may claim it.
    pub level: u32,
    /// False once it is withdrawn.
    pub open: bool,
}

/// What finishes a [`Quest`].
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Goal {
    /// Reaching its place.
    Visit,
    /// Killing creatures.
    Slay {
        /// A creature's own name, or a kind.
        target: String,
        /// How many.
        count: u32,
    },
}

/// A party's hold on a quest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Claim {
    /// The quest's name.
    pub quest: String,
    /// The party's name, or `None` once the claim is given up.
    pub party: Option<String>,
}

/// One named creature, or all those of a kind in one region.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Sighting {
    /// Whether it was seen to die. This comes first so that a death outranks all else of its tick.
    pub dead: bool,
    /// How many there were.
    pub count: u32,
    /// The name of their kind.
    pub kind: String,
    /// The creature's own name, if it has one.
    pub name: Option<String>,
    /// Where they were.
    pub at: Position,
    /// How they were moving.
    pub motion: Motion,
}

/// A party's word on its quest.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Report {
    /// The quest's name.
    pub quest: String,
    /// The party's name.
    pub party: String,
    /// How far it has got.
    pub progress: Progress,
}

/// How far a party has got with a quest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Progress {
    /// It is on its way.
    Travelling,
    /// It has reached the target.
    Reached,
    /// The work is done.
    Finished,
}

impl Entry {
    /// The side of the square regions by which unnamed creatures are reported.
    pub const REGION: Length = Length(64 * Length::METRE.0);

    /// An entry under the key that its payload implies. A custom record's key is its name.
    pub fn new(time: Tick, payload: Payload) -> Entry {
        let key = match &payload {
            Payload::Quest(quest) => Entry::quest_key(&quest.name),
            Payload::Claim(claim) => Entry::claim_key(&claim.quest),
            Payload::Sighting(Sighting { name: Some(name), .. }) => Entry::sighting_key(name),
            Payload::Sighting(Sighting { kind, at, .. }) => {
                let [column, row] = [at.x, at.y].map(|part| part.div_euclid(Entry::REGION.0));
                format!("sighting:{kind}@{column},{row}")
            }
            Payload::Report(report) => format!("report:{}:{}", report.quest, report.party),
            Payload::Custom(custom) => custom.name.clone(),
        };
        Entry { key, time, expires: None, payload }
    }

    /// The key of a quest's notice.
    pub fn quest_key(quest: &str) -> String {
        ["quest:", quest].concat()
    }

    /// The key of the claim on a quest.
    pub fn claim_key(quest: &str) -> String {
        ["claim:", quest].concat()
    }

    /// The key of a named creature's sighting, and the start of the keys of a kind's.
    pub fn sighting_key(name: &str) -> String {
        ["sighting:", name].concat()
    }

    /// Whether it has lapsed by `now`.
    pub fn is_expired(&self, now: Tick) -> bool {
        self.expires.is_some_and(|expires| expires <= now)
    }

    /// The notice, if this is one.
    pub fn quest(&self) -> Option<&Quest> {
        if let Payload::Quest(quest) = &self.payload { Some(quest) } else { None }
    }

    /// The claim, if this is one.
    pub fn claim(&self) -> Option<&Claim> {
        if let Payload::Claim(claim) = &self.payload { Some(claim) } else { None }
    }

    /// The sighting, if this is one.
    pub fn sighting(&self) -> Option<&Sighting> {
        if let Payload::Sighting(sighting) = &self.payload { Some(sighting) } else { None }
    }

    /// The report, if this is one.
    pub fn report(&self) -> Option<&Report> {
        if let Payload::Report(report) = &self.payload { Some(report) } else { None }
    }

    /// The custom record, if this is one.
    pub fn custom(&self) -> Option<&Custom> {
        if let Payload::Custom(custom) = &self.payload { Some(custom) } else { None }
    }
}

impl Sighting {
    /// Whether `target` is the name or the kind of what was seen.
    pub fn is_of(&self, target: &str) -> bool {
        self.kind == target || self.name.as_deref() == Some(target)
    }

    /// The best guess at where they are `age_ticks` later. Nothing walks straight for long, so
    /// the guess stops moving after `limit_ticks`.
    pub fn extrapolate(&self, age_ticks: u64, limit_ticks: u32) -> Position {
        self.motion.advance(self.at, age_ticks.min(limit_ticks.into()))
    }
}
