//! Measurements of guild life, and the words in which its story is told.

use std::collections::BTreeMap;

use hearsay_knowledge::board::{Entry, Payload, Progress};
use hearsay_protocol::Position;
use serde_json::{Map, Value, json};

use crate::{SideId, World};

/// Players can make any number of parties, and only this many names are measured.
const MOST_NAMES: usize = 4096;

#[derive(Default)]
pub(crate) struct GuildTally {
    stale_ticks: BTreeMap<String, u64>,
    pub(super) posted: u64,
    pub(super) finished: u64,
}

impl World {
    /// Counts this tick if a party is following a notice that its guild has changed.
    pub(super) fn count_staleness(&mut self, side: SideId) {
        let party = self.party(side);
        let Some(taken) =
            party.task.as_ref().filter(|taken| taken.task.progress != Progress::Finished)
        else {
            return;
        };
        let key = Entry::quest_key(&taken.task.quest.name);
        let current = self.guild(&party.guild).board.latest(&key, self.tick());
        if current.is_none_or(|record| record.version != taken.notice) {
            let name = self.party_name(side).to_owned();
            let stale_ticks = &mut self.tally.guilds.stale_ticks;
            if stale_ticks.len() < MOST_NAMES || stale_ticks.contains_key(&name) {
                *stale_ticks.entry(name).or_default() += 1;
            }
        }
    }
}

pub(crate) fn stats(world: &World, stats: &mut Map<String, Value>) {
    if world.guilds().next().is_none() {
        return;
    }
    let tally = &world.tally.guilds;
    let parties = world.state.guilds.parties.keys().map(|side| (world.party_name(*side), 0.0));
    let stale =
        tally.stale_ticks.iter().map(|(name, ticks)| (name.as_str(), world.rules.seconds(*ticks)));
    let stale_seconds: BTreeMap<_, _> = parties.chain(stale).collect();
    let log_records: usize = world.guilds().map(|(_, board)| board.records().count()).sum();
    stats.insert("stale_seconds".into(), json!(stale_seconds));
    stats.insert("quests".into(), json!({ "posted": tally.posted, "finished": tally.finished }));
    stats.insert("log_records".into(), json!(log_records));
}

pub(super) fn place(at: Position) -> String {
    let [x, y] = at.metres();
    format!("({x:.0}, {y:.0})")
}

pub(super) fn describe(entry: &Entry) -> String {
    match &entry.payload {
        Payload::Sighting(seen) => {
            let what = seen.name.clone().unwrap_or_else(|| format!("{} {}", seen.count, seen.kind));
            format!(
                "{} of {what} at {}",
                if seen.dead { "the death" } else { "a sighting" },
                place(seen.at)
            )
        }
        Payload::Report(report) if report.progress == Progress::Finished => {
            format!("its last report on {}", report.quest)
        }
        Payload::Report(report) => format!("a report on {}", report.quest),
        _ => entry.key.escape_debug().to_string(),
    }
}
