//! A [`Party`] and each [`Adventurer`] in it: how they come together and part.

use hearsay_knowledge::{
    Handle,
    board::{Board, Notebook, PartyId},
};
use hearsay_protocol::{Landmark, Position, Tick};
use serde::{Deserialize, Serialize};

use super::{NO_GUILD, rules::MAX_LEVEL, task::Undertaking};
use crate::{Presence, SideId, World};

#[derive(Clone, Debug, Serialize, Deserialize)]
pub(super) struct Party {
    pub guild: String,
    /// Its place on that guild's board.
    pub reader: PartyId,
    pub is_open: bool,
    /// Whether a player made it, so that the world file's settings for its name do not apply.
    pub is_players: bool,
    pub is_in_touch: bool,
    /// When it came into touch, or when it was last in touch.
    pub touch_changed: Tick,
    /// Whether a game's own rule keeps it in touch.
    pub has_beacon: bool,
    pub task: Option<Undertaking>,
    /// Moves whenever its status may have changed.
    pub revision: u64,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub(super) struct Adventurer {
    pub level: u32,
    /// Bounties earned at this level.
    pub experience: u64,
    pub gold: u32,
    /// Refunds that wait for its next reading.
    pub owed: u32,
    /// What it saw itself, which is all that it takes along when it leaves a party.
    pub seen: Notebook,
    /// When it may next post a quest or a note.
    pub may_write: Tick,
    /// Where it last planned a way to, and when.
    pub plan: (Position, Tick),
}

impl Adventurer {
    pub fn gain_experience(&mut self, bounty: u32, level_gold: u32) {
        self.experience += u64::from(bounty);
        while self.level < MAX_LEVEL
            && let Some(left) =
                self.experience.checked_sub(u64::from(self.level) * u64::from(level_gold))
        {
            (self.level, self.experience) = (self.level + 1, left);
        }
    }
}

/// The full name of a guild that is one of many, so that a name is taken at one hall only.
pub(super) fn name_at(name: &str, hall: &Landmark) -> String {
    format!("{name} of {}", hall.name)
}

pub(crate) fn side_ended(world: &mut World, side: SideId) {
    if world.state.guilds.parties.contains_key(&side) {
        world.leave_board(side);
        world.state.guilds.parties.remove(&side);
    }
}

impl World {
    /// A party that is known to exist.
    pub(super) fn party(&self, side: SideId) -> &Party {
        &self.state.guilds.parties[&side]
    }

    pub(super) fn party_mut(&mut self, side: SideId) -> &mut Party {
        let party =
            self.state.guilds.parties.get_mut(&side).expect("the caller looked the party up");
        party.revision += 1;
        party
    }

    /// The board that a party reads, and its place on it.
    pub(super) fn board_mut(&mut self, side: SideId) -> (&mut Board, PartyId) {
        let guilds = &mut self.state.guilds;
        let party = &guilds.parties[&side];
        let guild = guilds.guilds.get_mut(&party.guild).expect("a guild outlasts its parties");
        (&mut guild.board, party.reader)
    }

    pub(super) fn adventurer_mut(&mut self, actor: Handle) -> &mut Adventurer {
        self.state.guilds.adventurers.get_mut(&actor).expect("the caller enrolled the adventurer")
    }

    pub(super) fn members(&self, side: SideId) -> &[Handle] {
        self.side(side).map_or(&[], |side| &side.members)
    }

    pub(super) fn party_name(&self, side: SideId) -> &str {
        self.side(side).map_or("a party", |side| &side.name)
    }

    /// The member of longest standing, passing over any who sleep or are away.
    pub(super) fn leader(&self, side: SideId) -> Option<Handle> {
        let members = self.members(side);
        let is_present = |member: &&Handle| self.body_of(**member).presence == Presence::Active;
        members.iter().find(is_present).or(members.first()).copied()
    }

    pub(super) fn party_level(&self, side: SideId) -> u32 {
        let adventurers = self
            .members(side)
            .iter()
            .filter_map(|member| self.state.guilds.adventurers.get(member));
        adventurers.map(|adventurer| adventurer.level).max().unwrap_or(0)
    }

    /// Returns an adventurer's party, first making its side one if need be. Others have none.
    pub(super) fn enrol(&mut self, actor: Handle) -> Option<SideId> {
        let body = *self.body(actor).filter(|body| self.rules.guilds.is_adventurer(body.kind))?;
        let guilds = &self.state.guilds;
        let party = body.side.filter(|side| guilds.parties.contains_key(side));
        if party.is_some() && guilds.adventurers.contains_key(&actor) {
            return party;
        }
        let rules = self.rules.clone();
        let written =
            body.side.and_then(|side| rules.file.guilds.parties.get(self.party_name(side)));
        self.state.guilds.adventurers.entry(actor).or_insert_with(|| Adventurer {
            level: written.and_then(|party| party.level).unwrap_or(1),
            gold: rules.file.guilds.starting_gold,
            owed: 0,
            ..Adventurer::default()
        });
        let name = self.name_of(actor).to_owned();
        let side = body.side.or_else(|| self.found_side(actor, &name))?;
        if party.is_none() {
            let guild = written.and_then(|party| party.guild.as_deref());
            let guild = guild.unwrap_or_else(|| self.nearest_guild(body.position)).to_owned();
            self.form_party(side, &guild, body.side.is_none());
        }
        self.party_mut(side);
        Some(side)
    }

    fn nearest_guild(&self, at: Position) -> &str {
        let chartered = self.rules.guilds.chartered.iter();
        let nearest = chartered.min_by_key(|(_, (hall, _))| hall.at.distance_squared(at));
        nearest.map_or(NO_GUILD, |(name, _)| name)
    }

    /// Takes an adventurer out of its party and into a new one of the same guild.
    pub(super) fn strike_out(&mut self, actor: Handle, old: SideId, name: &str, is_open: bool) {
        let guild = self.party(old).guild.clone();
        if let Some(side) = self.found_side(actor, name) {
            self.form_party(side, &guild, true);
            self.party_mut(side).is_open = is_open;
        }
    }

    pub(super) fn change_guild(&mut self, side: SideId, guild: &str) {
        self.leave_board(side);
        let Party { is_open, is_players, has_beacon, revision, .. } = *self.party(side);
        self.form_party(side, guild, is_players);
        let party = self.party_mut(side);
        (party.is_open, party.has_beacon, party.revision) = (is_open, has_beacon, revision + 1);
    }

    /// Tells a party what one of its adventurers saw before joining it.
    pub(super) fn share_sightings(&mut self, actor: Handle, side: SideId) {
        let Some(adventurer) = self.state.guilds.adventurers.get(&actor) else { return };
        for entry in adventurer.seen.entries().to_vec() {
            self.note(side, entry.as_ref().clone());
        }
    }

    /// The party starts out knowing only what its members saw.
    fn form_party(&mut self, side: SideId, guild: &str, is_players: bool) {
        self.open_guild(guild);
        let party = Party {
            guild: guild.into(),
            reader: self.guild_mut(guild).board.add_party(),
            is_open: false,
            is_players,
            is_in_touch: false,
            touch_changed: self.tick(),
            has_beacon: false,
            task: None,
            revision: 0,
        };
        self.state.guilds.parties.insert(side, party);
        self.members(side)
            .to_vec()
            .into_iter()
            .for_each(|member| self.share_sightings(member, side));
    }

    /// Out of touch, the board does not hear of it, and the party's claim is left to lapse.
    fn leave_board(&mut self, side: SideId) {
        if self.party(side).is_in_touch {
            self.give_up(side);
        }
        let (board, reader) = self.board_mut(side);
        board.remove_party(reader);
    }
}
