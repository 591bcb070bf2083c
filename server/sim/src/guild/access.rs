//! What players, minds, operators and a game's own rules can ask of guilds and do to them.

use hearsay_knowledge::{
    Handle,
    board::{Board, Entry, Goal, Menace, Picture, ThreatMap},
};
use hearsay_protocol::{
    Fact, Length,
    board::{Member, PartyStatus},
};
use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::NO_GUILD;
use crate::{SideId, Viewpoint, World};

/// Stays the same for as long as [`facts`] does.
pub(crate) fn checksum(world: &World, side: SideId) -> u64 {
    let Some(party) = world.state.guilds.parties.get(&side) else { return 0 };
    // Presence decides who leads.
    world.members(side).iter().fold(party.revision, |sum, &member| {
        let mark = u64::from(member.tag()) << 8 | world.body_of(member).presence as u64;
        xxh3_64_with_seed(world.name_of(member).as_bytes(), sum.rotate_left(40) ^ mark)
    })
}

pub(crate) fn facts(world: &World, side: SideId, facts: &mut Vec<Fact<Handle>>) {
    facts.extend(world.party_status(side).map(Fact::Party));
}

impl World {
    /// Every guild's name and board.
    pub fn guilds(&self) -> impl Iterator<Item = (&str, &Board)> {
        let guilds = self.state.guilds.guilds.iter().filter(|(name, _)| *name != NO_GUILD);
        guilds.map(|(name, guild)| (name.as_str(), &guild.board))
    }

    /// What a side knows of its guild's board, if it is a party.
    #[inline]
    pub fn picture(&self, side: SideId) -> Option<Picture<'_>> {
        let party = self.state.guilds.parties.get(&side)?;
        Some(self.guild(&party.guild).board.picture(party.reader, self.tick()))
    }

    /// A party's own affairs, as its players are told them.
    pub fn party_status(&self, side: SideId) -> Option<PartyStatus> {
        let party = self.state.guilds.parties.get(&side)?;
        let leader = self.leader(side)?;
        let others = self.members(side).iter().copied().filter(|member| *member != leader);
        let members = [leader].into_iter().chain(others).map(|member| {
            let adventurer = self.state.guilds.adventurers.get(&member);
            let (level, gold) = adventurer.map_or((0, 0), |own| (own.level, own.gold));
            Member { name: self.name_of(member).into(), level, gold }
        });
        Some(PartyStatus {
            name: self.party_name(side).into(),
            guild: Some(party.guild.clone()).filter(|guild| guild != NO_GUILD),
            members: members.collect(),
            open: party.is_open,
            out_of_touch_since: (!party.is_in_touch).then_some(party.touch_changed),
            task: party.task.as_ref().map(|taken| taken.task.clone()),
        })
    }

    /// Where a party believes danger to be. What it has set out to kill is left off.
    pub fn threat_map(&self, side: SideId) -> Option<ThreatMap> {
        let (picture, rules) = (self.picture(side)?, &self.rules.guilds);
        let goal = self.party(side).task.as_ref().map(|taken| &taken.task.quest.goal);
        Some(ThreatMap::new(picture, rules.threat_fade_ticks, |seen| {
            let kind = self.rules.names.kind(&seen.kind).ok()?;
            let is_quarry = matches!(goal, Some(Goal::Slay { target, .. }) if seen.is_of(target));
            let danger =
                rules.dangers[kind.index()].filter(|danger| *danger > 0.0 && !is_quarry)?;
            Some(Menace {
                danger,
                reach: rules.threat_reach,
                pace: Length(self.rules.kind(kind).pace.into()),
            })
        }))
    }

    /// Keeps a party in touch with its board wherever it is, from the next tick until told
    /// otherwise, as a messenger or a beacon would.
    pub fn set_in_touch(&mut self, side: SideId, is_in_touch: bool) {
        if let Some(party) = self.state.guilds.parties.get_mut(&side) {
            party.has_beacon = is_in_touch;
        }
    }

    /// Tells a party something, which it posts at its next reading. Returns false if the side is
    /// no party, the party has later word, or a number in the entry is not finite.
    pub fn note(&mut self, side: SideId, entry: Entry) -> bool {
        let now = self.tick();
        self.state.guilds.parties.contains_key(&side) && can_be_saved(&entry) && {
            let (board, reader) = self.board_mut(side);
            board.note(reader, entry, now).is_some()
        }
    }

    /// Writes straight to a guild's board. Returns false if there is no such guild, the board has
    /// later word, or a number in the entry is not finite.
    pub fn post(&mut self, guild: &str, entry: Entry) -> bool {
        let now = self.tick();
        let guild = self.state.guilds.guilds.get_mut(guild).filter(|_| can_be_saved(&entry));
        guild.is_some_and(|guild| guild.board.post(entry, now))
    }

    /// An adventurer's gold.
    pub fn gold(&self, actor: Handle) -> Option<u32> {
        self.state.guilds.adventurers.get(&actor).map(|adventurer| adventurer.gold)
    }

    /// Sets an adventurer's gold.
    pub fn set_gold(&mut self, actor: Handle, gold: u32) {
        if let Some(side) = self.enrol(actor) {
            self.adventurer_mut(actor).gold = gold;
            self.party_mut(side);
        }
    }
}

fn can_be_saved(entry: &Entry) -> bool {
    entry.custom().is_none_or(|custom| custom.is_finite())
}

impl<'a> Viewpoint<'a> {
    /// What this actor's party knows of its guild's board.
    pub fn board(&self) -> Option<Picture<'a>> {
        self.world.picture(self.me().side?)
    }
}
