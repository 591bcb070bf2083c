//! The clerk, who posts a guild's quests and edits them as news comes in. A clerk reads the board
//! and the charter, and never the world.

use std::sync::Arc;

use hearsay_knowledge::board::{Entry, Lead, Payload, Progress, Quest};
use hearsay_protocol::{Length, Position, Tick};

use super::{
    ClerkRuleFile, Occasion,
    charter::{Charter, Posting, Site, is_copy_of},
    tally::place,
};
use crate::{
    World,
    chance::{Dice, Purpose},
};

/// How far a notice's place is moved at most, to be where a party can stand.
const WALL_REACH_TILES: i32 = 32;

impl World {
    pub(super) fn post_first_quests(&mut self, guild: &str) {
        let Some((hall, charter)) = self.charter(guild) else { return };
        for posting in charter.quests.values().filter(|posting| !posting.is_follow_up) {
            posting.names.iter().for_each(|name| self.post_copy(guild, posting, name, hall));
        }
    }

    /// Withdraws quests that nobody took, and posts again those that are due.
    pub(super) fn renew_standing_quests(&mut self, guild: &str) {
        let Some((hall, charter)) = self.charter(guild) else { return };
        let now = self.tick();
        let is_due =
            |since, ticks: Option<u32>| ticks.is_some_and(|ticks| Tick::after(since, ticks) <= now);
        for posting in charter.quests.values() {
            for name in &posting.names {
                let notice = self.notice(guild, name).map(|(time, quest)| (time, quest.open));
                if let Some((time, true)) = notice {
                    if is_due(time, posting.lasts_ticks) && !self.is_claimed(guild, name) {
                        self.withdraw(guild, name);
                    }
                } else if !posting.is_follow_up
                    && notice.map_or(posting.again_ticks.is_some(), |(time, _)| {
                        is_due(time, posting.again_ticks)
                    })
                {
                    self.post_copy(guild, posting, name, hall);
                }
            }
        }
    }

    /// Applies each of the clerk's rules that fits an entry just posted.
    pub(super) fn run_clerk(&mut self, guild: &str, news: &Entry) {
        let Some((_, charter)) = self.charter(guild) else { return };
        for rule in &charter.clerk {
            let Some((at, notice)) = self.occasion(guild, &charter, rule, news) else { continue };
            if let Some(notice) = notice.filter(|notice| notice.open) {
                self.edit_notice(guild, rule, notice, at, news.time);
            }
            if let Some(posting) = rule.post.as_ref().map(|quest| &charter.quests[quest]) {
                self.post_follow_up(guild, posting, at);
            }
        }
    }

    /// Closes a notice and ends any claim on it.
    pub(super) fn withdraw(&mut self, guild: &str, name: &str) {
        let Some((_, quest)) = self.notice(guild, name) else { return };
        let (now, quest) = (self.tick(), Quest { open: false, ..quest.clone() });
        if self.is_claimed(guild, name) {
            self.guild_mut(guild).board.set_claimant(name, None, now);
        }
        self.post(guild, Entry::new(now, Payload::Quest(quest)));
        self.tell(|_| format!("the clerk of {guild} withdraws {name}"));
    }

    pub(super) fn post_quest(&mut self, guild: &str, quest: Quest) {
        self.tally.guilds.posted += 1;
        self.tell(|_| {
            let Quest { name, bounty, level, .. } = &quest;
            format!(
                "{guild} posts {name} at {}: {bounty} gold, level {level} and up",
                place(quest.at)
            )
        });
        self.post(guild, Entry::new(self.tick(), Payload::Quest(quest)));
    }

    /// A notice on the board, with its time.
    pub(super) fn notice(&self, guild: &str, name: &str) -> Option<(Tick, &Quest)> {
        let entry = &self.guild(guild).board.latest(&Entry::quest_key(name), self.tick())?.entry;
        Some((entry.time, entry.quest()?))
    }

    pub(super) fn is_claimed(&self, guild: &str, name: &str) -> bool {
        let record = self.guild(guild).board.latest(&Entry::claim_key(name), self.tick());
        record.and_then(|record| record.entry.claim()).is_some_and(|claim| claim.party.is_some())
    }

    pub(super) fn charter(&self, guild: &str) -> Option<(Position, Arc<Charter>)> {
        let (hall, charter) = self.rules.guilds.chartered.get(guild)?;
        Some((hall.at, Arc::clone(charter)))
    }

    /// If a rule fits the news: the place of the news, and the notice that the rule names.
    fn occasion(
        &self,
        guild: &str,
        charter: &Charter,
        rule: &ClerkRuleFile,
        news: &Entry,
    ) -> Option<(Position, Option<Quest>)> {
        if let Some(report) = news.report() {
            let on = if report.progress == Progress::Finished {
                Occasion::Finished
            } else {
                Occasion::Reached
            };
            let fits = on == rule.on && is_copy_of(&report.quest, rule.quest.as_ref()?);
            let (_, notice) = self.notice(guild, &report.quest).filter(|_| fits)?;
            return Some((notice.at, Some(notice.clone())));
        }
        let seen = news.sighting()?;
        let on = if seen.dead { Occasion::Death } else { Occasion::Sighting };
        if on != rule.on || !seen.is_of(rule.of.as_ref()?) {
            return None;
        }
        let Some(quest) = &rule.quest else { return Some((seen.at, None)) };
        let copies = charter.quests[quest].names.iter().filter_map(|name| self.notice(guild, name));
        let open = copies.filter(|(time, notice)| notice.open && *time <= news.time);
        let (_, notice) = open.min_by_key(|(_, notice)| notice.at.distance_squared(seen.at))?;
        let is_beyond = notice.at.distance(seen.at) >= Length::from_metres(rule.beyond);
        is_beyond.then(|| (seen.at, Some(notice.clone())))
    }

    /// The new notice is as old as the news behind it, so that a fresher sighting outranks it.
    fn edit_notice(
        &mut self,
        guild: &str,
        rule: &ClerkRuleFile,
        old: Quest,
        at: Position,
        time: Tick,
    ) {
        if rule.withdraw {
            return self.withdraw(guild, &old.name);
        }
        let at = if rule.moves { at } else { old.at };
        let new = Quest { at, bounty: rule.bounty.unwrap_or(old.bounty), ..old.clone() };
        let time = self.notice(guild, &old.name).map_or(time, |(posted, _)| posted.max(time));
        if new != old {
            self.tell(|_| {
                format!(
                    "the clerk of {guild} changes {} to {} and {} gold",
                    new.name,
                    place(at),
                    new.bounty
                )
            });
            self.post(guild, Entry::new(time, Payload::Quest(new)));
        }
    }

    fn post_follow_up(&mut self, guild: &str, posting: &Posting, news_at: Position) {
        let now = self.tick();
        let copies = || posting.names.iter().map(|name| (name, self.notice(guild, name)));
        let is_posted = copies().filter_map(|(_, notice)| notice).any(|(_, notice)| {
            notice.open
                && matches!(posting.site, Site::Unsaid)
                && notice.at.is_within(Lead::HAUNT, news_at)
        });
        let is_free = |(time, notice): (Tick, &Quest)| {
            !notice.open && time.after(posting.again_ticks.unwrap_or(0)) <= now
        };
        let free = copies().find(|(_, notice)| notice.is_none_or(is_free));
        if let Some((name, _)) = free.filter(|_| !is_posted) {
            self.post_copy(guild, posting, name, news_at);
        }
    }

    /// `around` is the hall, or the place of the news that is being answered.
    pub(super) fn post_copy(
        &mut self,
        guild: &str,
        posting: &Posting,
        name: &str,
        around: Position,
    ) {
        let at = self.draw_site(guild, posting, name, around);
        self.post_quest(guild, Quest { name: name.into(), at, ..posting.quest.clone() });
    }

    pub(super) fn draw_site(
        &self,
        guild: &str,
        posting: &Posting,
        name: &str,
        around: Position,
    ) -> Position {
        let at = match &posting.site {
            Site::Unsaid => around,
            Site::At(at) => *at,
            Site::Among { places, range } => {
                let hall = self.charter(guild).map_or(around, |(hall, _)| hall);
                let near: Vec<_> = places.iter().filter(|at| at.is_within(*range, hall)).collect();
                let mut dice =
                    Dice::new(self.seed(), self.tick(), Purpose::named(&format!("{guild}:{name}")));
                let drawn = near.get(dice.below(near.len() as u32) as usize).copied();
                *drawn
                    .or_else(|| places.iter().min_by_key(|at| at.distance_squared(hall)))
                    .unwrap_or(&hall)
            }
        };
        self.rules.tiles.nearest_walkable(at, WALL_REACH_TILES).unwrap_or(at)
    }
}
