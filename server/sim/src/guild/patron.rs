//! Quests that players post from their own gold, which the guild holds until it is earned.

use hearsay_knowledge::{
    Handle,
    board::{Goal, Quest},
};
use hearsay_protocol::{Reason, Refusal};

use super::{
    charter::{check_creature, is_copy_of},
    orders::{check_name, check_text},
    rules::MAX_LEVEL,
};
use crate::World;

/// The most open quests that one adventurer can have on one board.
const MOST_OPEN: usize = 3;

/// Seconds after which an unclaimed quest is withdrawn and its gold returned.
const LASTS_SECONDS: u32 = 3600;

impl World {
    pub(super) fn post_own_quest(
        &mut self,
        patron: Handle,
        guild: &str,
        quest: &Quest,
    ) -> Result<(), Refusal> {
        self.check_quest(quest)?;
        let is_chartered = self.charter(guild).is_some_and(|(_, charter)| {
            charter.quests.keys().any(|stem| is_copy_of(&quest.name, stem))
        });
        if is_chartered || self.notice(guild, &quest.name).is_some() {
            return Err(Reason::Taken.because("the board already uses that name"));
        }
        if self.guild(guild).patrons.values().filter(|(payer, _)| *payer == patron).count()
            >= MOST_OPEN
        {
            return Err(
                Reason::NotAllowed.because(format!("you already have {MOST_OPEN} quests open"))
            );
        }
        let gold = self.adventurer_mut(patron).gold;
        if gold < quest.bounty {
            return Err(
                Reason::TooCostly.because(format!("costs {} gold, you have {gold}", quest.bounty))
            );
        }
        self.take_up_pen(patron)?;
        self.set_gold(patron, gold - quest.bounty);
        let now = self.tick();
        self.guild_mut(guild).patrons.insert(quest.name.clone(), (patron, now));
        self.post_quest(guild, Quest { open: true, ..quest.clone() });
        Ok(())
    }

    pub(super) fn withdraw_own_quest(
        &mut self,
        patron: Handle,
        guild: &str,
        name: &str,
    ) -> Result<(), Refusal> {
        if self.guild(guild).patrons.get(name).is_none_or(|(payer, _)| *payer != patron) {
            return Err(Reason::Invalid.because("you have no open quest of that name"));
        }
        if self.is_claimed(guild, name) {
            return Err(Reason::Taken.because("a party has claimed it"));
        }
        self.refund(guild, name);
        self.collect_refunds(patron);
        Ok(())
    }

    /// Ends the quests that nobody took in time, or all of them if the guild is closing.
    pub(super) fn return_unearned_bounties(&mut self, guild: &str, is_closing: bool) {
        let lasts_ticks = LASTS_SECONDS * self.rules.tick_rate;
        let over = self.guild(guild).patrons.iter().filter(|(name, (_, posted))| {
            is_closing || posted.after(lasts_ticks) <= self.tick() && !self.is_claimed(guild, name)
        });
        for name in over.map(|(name, _)| name.clone()).collect::<Vec<_>>() {
            self.refund(guild, &name);
        }
    }

    /// A refund waits for a reading, or it would tell its patron from afar that nobody took the quest.
    pub(super) fn collect_refunds(&mut self, patron: Handle) {
        if let Some(adventurer) =
            self.state.guilds.adventurers.get_mut(&patron).filter(|own| own.owed > 0)
        {
            let gold = adventurer.gold.saturating_add(std::mem::take(&mut adventurer.owed));
            self.set_gold(patron, gold);
        }
    }

    fn refund(&mut self, guild: &str, name: &str) {
        let bounty = self.notice(guild, name).map_or(0, |(_, quest)| quest.bounty);
        if let Some((patron, _)) = self.guild_mut(guild).patrons.remove(name)
            && let Some(adventurer) = self.state.guilds.adventurers.get_mut(&patron)
        {
            adventurer.owed = adventurer.owed.saturating_add(bounty);
        }
        self.withdraw(guild, name);
    }

    /// Whether a creature exists is judged by the world file, so the answer tells nothing of who lives.
    fn check_quest(&self, quest: &Quest) -> Result<(), Refusal> {
        check_name(&quest.name)?;
        check_text(&quest.text)?;
        let fault = match &quest.goal {
            _ if quest.bounty == 0 => "a bounty is at least 1 gold".into(),
            _ if !(1..=MAX_LEVEL).contains(&quest.level) => {
                format!("a level is from 1 to {MAX_LEVEL}")
            }
            _ if self.rules.tiles.tile_at(quest.at).is_none() => "that point is off the map".into(),
            Goal::Slay { count: 0, .. } => "at least one must be killed".into(),
            Goal::Slay { target, .. } if check_creature(target, &self.rules.file).is_err() => {
                "this world has no such creature".into()
            }
            _ => return Ok(()),
        };
        Err(Reason::Invalid.because(fault))
    }
}
