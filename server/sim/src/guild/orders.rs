//! Players' orders about parties, guilds and boards.

use hearsay_knowledge::{
    Handle,
    board::{ClaimError, Entry, Payload},
};
use hearsay_protocol::{Custom, Done, Landmark, Reason, Refusal, board::GuildOrder};

use super::{NO_GUILD, party::name_at, waystones::HALL};
use crate::{PlayerId, SideId, World};

const MAX_NAME_CHARACTERS: usize = 40;
const MAX_TEXT_CHARACTERS: usize = 200;

/// Seconds between one adventurer's notes and quests, each of which every reader is sent.
const WRITING_SECONDS: u32 = 5;

pub(crate) fn obey(
    world: &mut World,
    player: PlayerId,
    actor: Handle,
    order: &GuildOrder,
) -> Result<Done<Handle>, Refusal> {
    let side =
        world.enrol(actor).ok_or_else(|| Reason::Invalid.because("your actor is no adventurer"))?;
    let is_for_leader = matches!(
        order,
        GuildOrder::Claim(_)
            | GuildOrder::GiveUp
            | GuildOrder::SetOpen(_)
            | GuildOrder::FoundGuild(_)
            | GuildOrder::JoinGuild(_)
            | GuildOrder::LeaveGuild
    );
    if is_for_leader && world.leader(side) != Some(actor) {
        return Err(Reason::NotAllowed.because("only the party's leader decides that"));
    }
    // After any of these the player is sent a whole board anew.
    let changes_board = matches!(
        order,
        GuildOrder::FoundParty(_)
            | GuildOrder::JoinParty(_)
            | GuildOrder::LeaveParty
            | GuildOrder::FoundGuild(_)
            | GuildOrder::JoinGuild(_)
    );
    if changes_board {
        world.require_allowance(player)?;
    }
    match order {
        GuildOrder::Claim(quest) => world.claim_by_order(side, quest)?,
        GuildOrder::GiveUp => {
            world.reach_board(side)?;
            world
                .party(side)
                .task
                .as_ref()
                .ok_or_else(|| Reason::Invalid.because("your party has no quest"))?;
            world.give_up(side);
        }
        GuildOrder::Note(text) => world.write_note(player, actor, side, text)?,
        GuildOrder::PostQuest(quest) => {
            let guild = world.reach_board(side)?;
            world.post_own_quest(actor, &guild, quest)?;
        }
        GuildOrder::WithdrawQuest(name) => {
            let guild = world.reach_board(side)?;
            world.withdraw_own_quest(actor, &guild, name)?;
        }
        GuildOrder::FoundParty(name) => {
            check_name(name)?;
            world.strike_out(actor, side, name, true);
        }
        GuildOrder::JoinParty(name) => world.join_party(actor, side, name)?,
        GuildOrder::LeaveParty if world.members(side).len() == 1 => {
            return Err(Reason::Invalid.because("you are already alone"));
        }
        GuildOrder::LeaveParty => {
            let name = world.name_of(actor).to_owned();
            world.strike_out(actor, side, &name, false);
        }
        GuildOrder::SetOpen(is_open) => world.party_mut(side).is_open = *is_open,
        GuildOrder::FoundGuild(name) => world.found_guild(actor, side, name)?,
        GuildOrder::JoinGuild(name) => world.join_guild(actor, side, name)?,
        GuildOrder::LeaveGuild if world.party(side).guild == NO_GUILD => return Err(no_guild()),
        GuildOrder::LeaveGuild => world.change_guild(side, NO_GUILD),
    }
    if changes_board {
        world.spend_allowance(player, world.rules.tick_rate);
    }
    Ok(Done::default())
}

/// A name becomes part of a key, where a colon would let it pass for another.
pub(super) fn check_name(name: &str) -> Result<(), Refusal> {
    let is_fit = (1..=MAX_NAME_CHARACTERS).contains(&name.chars().count())
        && name.trim() == name
        && !name.contains(|character: char| character == ':' || character.is_control());
    is_fit.then_some(()).ok_or_else(|| {
        Reason::Invalid.because(format!(
            "a name has 1 to {MAX_NAME_CHARACTERS} characters on one line, with no colon and no space at either end"
        ))
    })
}

pub(super) fn check_text(text: &str) -> Result<(), Refusal> {
    let is_fit = text.chars().count() <= MAX_TEXT_CHARACTERS && !text.contains(char::is_control);
    is_fit.then_some(()).ok_or_else(|| {
        Reason::Invalid
            .because(format!("a text has at most {MAX_TEXT_CHARACTERS} characters, on one line"))
    })
}

fn no_guild() -> Refusal {
    Reason::NotAllowed.because("your party is in no guild")
}

impl World {
    pub(super) fn take_up_pen(&mut self, actor: Handle) -> Result<(), Refusal> {
        let (now, rules) = (self.tick(), self.rules.clone());
        let may_write = &mut self.adventurer_mut(actor).may_write;
        if now < *may_write {
            let seconds = rules.seconds(may_write.since(now));
            return Err(Reason::TooSoon.because(format!("you can post again in {seconds:.1} s")));
        }
        *may_write = now.after(WRITING_SECONDS * rules.tick_rate);
        Ok(())
    }

    /// Has a party that is in touch read, so that any refusal follows from what it knows. Returns its guild.
    fn reach_board(&mut self, side: SideId) -> Result<String, Refusal> {
        let party = self.party(side);
        if party.guild == NO_GUILD {
            return Err(no_guild());
        }
        if !party.is_in_touch {
            return Err(Reason::TooFar.because("that needs the board: go to a hall or a waystone"));
        }
        self.read_board(side);
        Ok(self.party(side).guild.clone())
    }

    fn claim_by_order(&mut self, side: SideId, quest: &str) -> Result<(), Refusal> {
        self.reach_board(side)?;
        if let Some(taken) = &self.party(side).task {
            let held = &taken.task.quest.name;
            return Err(Reason::NotAllowed.because(format!("finish or give up {held} first")));
        }
        self.claim(side, quest).map_err(|error| {
            let reason = match error {
                ClaimError::Unknown | ClaimError::Withdrawn => Reason::Invalid,
                ClaimError::TooWeak { .. } => Reason::NotAllowed,
                ClaimError::Taken(_) => Reason::Taken,
            };
            reason.because(error.to_string())
        })
    }

    /// Each player has one key, so a new note replaces their last.
    fn write_note(
        &mut self,
        player: PlayerId,
        actor: Handle,
        side: SideId,
        text: &str,
    ) -> Result<(), Refusal> {
        check_text(text)?;
        self.take_up_pen(actor)?;
        let author = self.player(player).map_or("", |player| &player.identity.name);
        let note = Custom::new(format!("note:{author}"))
            .with("text", text)
            .with("at", self.body_of(actor).position);
        self.note(side, Entry::new(self.tick(), Payload::Custom(note)));
        Ok(())
    }

    fn join_party(&mut self, actor: Handle, own: SideId, name: &str) -> Result<(), Refusal> {
        let at = self.body_of(actor).position;
        let near = self.near(at, self.rules.guilds.sight).into_iter();
        let nearest = (near.filter_map(|other| self.seen_target(actor, other)))
            .filter(|body| {
                body.side.is_some_and(|side| side != own && self.party_name(side) == name)
            })
            .min_by_key(|body| (at.distance_squared(body.position), body.position));
        let side = nearest.and_then(|body| body.side);
        let side =
            side.ok_or_else(|| Reason::UnknownTarget.because("you see nobody of such a party"))?;
        let is_open = self.state.guilds.parties.get(&side).is_some_and(|party| party.is_open);
        if !is_open || self.members(side).len() >= self.rules.file.guilds.largest_party as usize {
            return Err(Refusal::not_now());
        }
        self.set_side(actor, Some(side));
        self.share_sightings(actor, side);
        Ok(())
    }

    fn hall_at(&self, actor: Handle) -> Result<Landmark, Refusal> {
        let hall = self
            .rules
            .guilds
            .waystones
            .at(self.body_of(actor).position)
            .find(|mark| mark.kind == HALL);
        hall.cloned().ok_or_else(|| Reason::TooFar.because("that is done at a hall"))
    }

    /// The guild at a hall that has this name, in full or without the hall's.
    fn guild_at(&self, hall: &Landmark, name: &str) -> Option<String> {
        [name.to_owned(), name_at(name, hall)].into_iter().find(|name| {
            let guild = self.state.guilds.guilds.get(name);
            guild.and_then(|guild| guild.hall.as_ref()).is_some_and(|own| own.name == hall.name)
        })
    }

    fn found_guild(&mut self, actor: Handle, side: SideId, name: &str) -> Result<(), Refusal> {
        check_name(name)?;
        let hall = self.hall_at(actor)?;
        let full_name = name_at(name, &hall);
        if self.guild_at(&hall, name).is_some() || self.state.guilds.guilds.contains_key(&full_name)
        {
            return Err(Reason::Taken.because("this hall already has a guild of that name"));
        }
        self.change_guild(side, &full_name);
        self.guild_mut(&full_name).hall = Some(hall);
        Ok(())
    }

    fn join_guild(&mut self, actor: Handle, side: SideId, name: &str) -> Result<(), Refusal> {
        let guild = self.guild_at(&self.hall_at(actor)?, name);
        let guild = guild.ok_or_else(|| Reason::Invalid.because("this hall has no such guild"))?;
        if guild == self.party(side).guild {
            return Err(Reason::Invalid.because("your party is already in that guild"));
        }
        self.change_guild(side, &guild);
        Ok(())
    }
}
