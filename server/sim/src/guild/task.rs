//! A party's [`Undertaking`]: from the claim, through its reports, to the bounty.

use hearsay_knowledge::{
    Handle,
    board::{
        ClaimError, Entry, Goal, Known, Lead, Payload, Progress, Quest, Record, Report, Version,
    },
};
use hearsay_protocol::{Length, Tick, board::Task};
use serde::{Deserialize, Serialize};

use super::tally::place;
use crate::{Seen, SideId, World};

/// How near a place counts as having reached it.
const ARRIVAL: Length = Length(5 * Length::METRE.0);

/// A party that posts anything renews a claim that has run this share of its life.
const RENEWAL_SHARE: u32 = 30;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Undertaking {
    pub task: Task,
    pub since: Tick,
    /// The version of the notice that the party is following.
    pub notice: Version,
    /// The version of its claim, by which it knows its own from a namesake's.
    claim: Version,
    /// The furthest that the board knows it to have got.
    pub reported: Progress,
    /// When it came to the place of its latest word and found no target there.
    pub searching_since: Option<Tick>,
}

impl World {
    pub(super) fn lead(&self, side: SideId) -> Option<Lead> {
        let quest = &self.state.guilds.parties.get(&side)?.task.as_ref()?.task.quest;
        self.picture(side)?.lead(&quest.name, self.rules.guilds.extrapolate_ticks)
    }

    /// Whether an actor is what a party has set out to kill.
    pub(super) fn is_quarry(&self, side: SideId, actor: Handle) -> bool {
        let task = self.state.guilds.parties.get(&side).and_then(|party| party.task.as_ref());
        let Some(task) = task.map(|taken| &taken.task) else { return false };
        let Goal::Slay { target, .. } = &task.quest.goal else { return false };
        let kind = &self.rules.kind(self.body_of(actor).kind).info.name;
        task.progress != Progress::Finished && (kind == target || self.name_of(actor) == target)
    }

    /// Claims a quest for a party that is in touch and has none.
    pub(super) fn claim(&mut self, side: SideId, quest: &str) -> Result<(), ClaimError> {
        self.read_board(side);
        let (now, name, level) =
            (self.tick(), self.party_name(side).to_owned(), self.party_level(side));
        let (board, reader) = self.board_mut(side);
        board.claim(reader, &name, level, quest, now)?;
        let claim = board.head();
        let (notice, quest) = self.notice_on_board(side, quest).ok_or(ClaimError::Unknown)?;
        self.tell(|_| format!("{name} claims {} for {} gold", quest.name, quest.bounty));
        self.party_mut(side).task = Some(Undertaking {
            task: Task { quest, progress: Progress::Travelling, kills: 0 },
            since: now,
            notice,
            claim,
            reported: Progress::Travelling,
            searching_since: None,
        });
        Ok(())
    }

    /// Frees the quest of a party that is in touch.
    pub(super) fn give_up(&mut self, side: SideId) {
        let Some(taken) = self.party_mut(side).task.take() else { return };
        let (quest, now) = (&taken.task.quest.name, self.tick());
        if self.claim_on_board(side, quest).is_some_and(|claim| claim.version == taken.claim) {
            self.board_mut(side).0.set_claimant(quest, None, now);
        }
        self.tell(|world| format!("{} gives up {quest}", world.party_name(side)));
    }

    /// After a reading. Only a new version of its own notice, or another's claim, upsets the task.
    pub(super) fn review_task(&mut self, side: SideId, has_posted: bool) {
        let Some(taken) = self.party(side).task.clone() else { return };
        let (old, now) = (&taken.task.quest, self.tick());
        let claim = self.claim_on_board(side, &old.name);
        let is_anothers = claim.is_some_and(|claim| {
            claim.version != taken.claim
                && claim.entry.claim().is_some_and(|claim| claim.party.is_some())
        });
        let claim_age = claim
            .filter(|claim| claim.version == taken.claim)
            .map(|claim| now.since(claim.entry.time));
        let notice = self.notice_on_board(side, &old.name);
        let Some((version, quest)) =
            notice.filter(|(_, new)| new.open && new.goal == old.goal && !is_anothers)
        else {
            let why = if is_anothers { "another party holds it" } else { "it was withdrawn" };
            self.tell(|world| format!("{} drops {}: {why}", world.party_name(side), old.name));
            self.party_mut(side).task = None;
            return;
        };
        let was_elsewhere = quest.goal == Goal::Visit && quest.at != old.at;
        if taken.task.progress == Progress::Finished && !was_elsewhere {
            return self.collect_bounty(side, &quest);
        }
        if version != taken.notice {
            self.plan_again(side, version, quest, was_elsewhere);
        }
        if taken.reported != taken.task.progress {
            self.edit_task(side, |taken| taken.reported = taken.task.progress);
        }
        let due_ticks =
            self.rules.guilds.retention.claim_ticks / if has_posted { RENEWAL_SHARE } else { 2 };
        if claim_age.is_none_or(|age| age > due_ticks.into()) {
            self.renew_claim(side, &old.name);
        }
    }

    /// What an adventurer's look around means for its party's task.
    pub(super) fn look_for_target(&mut self, actor: Handle, side: SideId, seen: &[Seen]) {
        let (Some(taken), Some(lead)) = (&self.party(side).task, self.lead(side)) else { return };
        let (now, is_there) =
            (self.tick(), self.body_of(actor).position.is_within(ARRIVAL, lead.at));
        if taken.task.quest.goal == Goal::Visit {
            return if is_there {
                self.advance(side, Progress::Finished)
            };
        }
        let sees_quarry =
            seen.iter().any(|seen| !seen.is_ally && self.is_quarry(side, seen.handle));
        let searching_since = (taken.searching_since)
            .filter(|since| now.since(*since) <= lead.age_ticks)
            .or(is_there.then_some(now))
            .filter(|_| !sees_quarry);
        if searching_since != taken.searching_since {
            self.edit_task(side, |taken| taken.searching_since = searching_since);
        }
        if sees_quarry {
            self.advance(side, Progress::Reached);
        }
    }

    pub(super) fn count_kill(&mut self, side: SideId) {
        let mut is_done = false;
        self.edit_task(side, |Undertaking { task, .. }| {
            task.kills += 1;
            is_done = matches!(task.quest.goal, Goal::Slay { count, .. } if task.kills >= count);
        });
        self.advance(side, if is_done { Progress::Finished } else { Progress::Reached });
    }

    /// Moves the task on, and writes a report for the next reading.
    fn advance(&mut self, side: SideId, progress: Progress) {
        let task = self.party(side).task.as_ref().map(|taken| &taken.task);
        let Some(task) = task.filter(|task| task.progress < progress) else { return };
        let report = Report {
            quest: task.quest.name.clone(),
            party: self.party_name(side).into(),
            progress,
        };
        let verb = if progress == Progress::Finished { "finishes" } else { "finds" };
        self.tell(|_| format!("{} {verb} {}", report.party, report.quest));
        self.edit_task(side, |taken| taken.task.progress = progress);
        self.note(side, Entry::new(self.tick(), Payload::Report(report)));
    }

    fn plan_again(&mut self, side: SideId, notice: Version, quest: Quest, starts_over: bool) {
        self.tell(|world| {
            let (party, at) = (world.party_name(side), place(quest.at));
            format!("{party} plans again: {} is now at {at} for {} gold", quest.name, quest.bounty)
        });
        self.edit_task(side, |taken| {
            (taken.notice, taken.task.quest, taken.searching_since) = (notice, quest, None);
            if starts_over {
                taken.task.progress = Progress::Travelling;
            }
        });
    }

    fn renew_claim(&mut self, side: SideId, quest: &str) {
        let (now, name) = (self.tick(), self.party_name(side).to_owned());
        let (board, _) = self.board_mut(side);
        board.set_claimant(quest, Some(&name), now);
        let claim = board.head();
        self.edit_task(side, |taken| taken.claim = claim);
    }

    /// Shares the gold out. A player's quest raises no level, or friends could pass one purse around.
    fn collect_bounty(&mut self, side: SideId, quest: &Quest) {
        let guild = self.party(side).guild.clone();
        let is_players = self.guild_mut(&guild).patrons.remove(&quest.name).is_some();
        let (mut members, level_gold) =
            (self.members(side).to_vec(), self.rules.file.guilds.level_gold);
        members.retain(|member| self.state.guilds.adventurers.contains_key(member));
        let count = members.len() as u32;
        for (index, member) in (0..).zip(members) {
            let adventurer = self.adventurer_mut(member);
            let share = quest.bounty / count + u32::from(index < quest.bounty % count);
            adventurer.gold = adventurer.gold.saturating_add(share);
            adventurer.gain_experience(if is_players { 0 } else { quest.bounty }, level_gold);
        }
        self.party_mut(side).task = None;
        self.tally.guilds.finished += 1;
        self.tell(|world| {
            format!("{} is paid {} gold for {}", world.party_name(side), quest.bounty, quest.name)
        });
        self.withdraw(&guild, &quest.name);
    }

    fn edit_task(&mut self, side: SideId, edit: impl FnOnce(&mut Undertaking)) {
        self.party_mut(side).task.as_mut().map(edit);
    }

    fn notice_on_board(&self, side: SideId, quest: &str) -> Option<(Version, Quest)> {
        let board = &self.guild(&self.party(side).guild).board;
        let record = board.latest(&Entry::quest_key(quest), self.tick())?;
        Some((record.version, record.entry.quest()?.clone()))
    }

    fn claim_on_board(&self, side: SideId, quest: &str) -> Option<&Record> {
        self.guild(&self.party(side).guild).board.latest(&Entry::claim_key(quest), self.tick())
    }
}
