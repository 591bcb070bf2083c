//! A party's own [`PartyStatus`], and the [`GuildOrder`]s that its players can give.

use serde::{Deserialize, Serialize};

use super::{Progress, Quest};
use crate::Tick;

/// A party's own affairs.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartyStatus {
    /// Its name.
    pub name: String,
    /// Its guild, if it is in one.
    pub guild: Option<String>,
    /// Its adventurers. The first leads.
    pub members: Vec<Member>,
    /// Whether others may join.
    pub open: bool,
    /// When it last read the board, or `None` while it is in touch.
    pub out_of_touch_since: Option<Tick>,
    /// The quest that it has claimed.
    pub task: Option<Task>,
}

/// One adventurer of a party.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Member {
    /// The name that it is seen under.
    pub name: String,
    /// Its level.
    pub level: u32,
    /// Its own gold.
    pub gold: u32,
}

/// A quest that a party is on.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Task {
    /// The notice as the party last read it.
    pub quest: Quest,
    /// How far it has got.
    pub progress: Progress,
    /// Targets killed so far.
    pub kills: u32,
}

impl PartyStatus {
    /// The party's level, which is that of its best adventurer.
    pub fn level(&self) -> u32 {
        self.members.iter().map(|member| member.level).max().unwrap_or(0)
    }
}

/// An order about a party, a guild or its board.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum GuildOrder {
    /// As leader and in touch with the board, take on the quest of this name.
    Claim(String),
    /// As leader and in touch with the board, give the party's quest up.
    GiveUp,
    /// Write a note, which the party knows at once and posts at its next reading.
    Note(String),
    /// In touch with the board, post a quest. Its bounty comes from the adventurer's own gold.
    PostQuest(Quest),
    /// In touch with the board, withdraw an unclaimed quest of one's own and take the gold back.
    WithdrawQuest(String),
    /// Leave the party, and lead a new one of this name that others may join.
    FoundParty(String),
    /// Join the open party of this name, one of whose members is in sight.
    JoinParty(String),
    /// Leave the party and go on alone.
    LeaveParty,
    /// As leader, say whether others may join.
    SetOpen(bool),
    /// As leader and at a hall, found a guild of this name and bring the party into it.
    FoundGuild(String),
    /// As leader and at its hall, bring the party into the guild of this name.
    JoinGuild(String),
    /// As leader, take the party out of its guild.
    LeaveGuild,
}
