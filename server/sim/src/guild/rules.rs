//! The `[guilds]` section: who goes adventuring, how news ages, and which guilds there are.

use std::{collections::BTreeMap, sync::Arc};

use hearsay_knowledge::board::Retention;
use hearsay_protocol::{KindId, Landmark, Length};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{CharterFile, charter::Charter, waystones::Waystones};
use crate::{Fault, WorldFile, rules::Checker, terrain::Tiles};

/// The highest level.
pub(super) const MAX_LEVEL: u32 = 1000;

/// The most guilds that a world file can open.
const MAX_GUILDS: usize = 4096;

/// The `[guilds]` section.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct GuildsFile {
    /// The kinds that form parties. Each needs a mind, since it looks around when it thinks.
    pub adventurers: Vec<String>,
    /// The kinds that adventurers report, each with the threat of one, from 0 to 100.
    pub dangers: BTreeMap<String, f32>,
    /// Seconds until sightings, reports and withdrawn notices lapse.
    pub news_lasts: f64,
    /// Seconds without word after which a claim lapses.
    pub claim_lasts: f64,
    /// Seconds for which a party may leave an entry unread before it gets a snapshot. 0 is no cap.
    pub history_cap: f64,
    /// Seconds between an adventurer's notes on something that stays in sight.
    pub sighting_every: f64,
    /// The most seconds for which a sighting is carried along its motion.
    pub extrapolate: f64,
    /// Seconds until a sighting has faded from a threat map.
    pub threat_fades: f64,
    /// How near a creature that was just seen is a threat.
    pub threat_reach: f64,
    /// Parties read this many seconds apart wherever they are, or all the time with 0.
    pub read_every: Option<f64>,
    /// The gold that an adventurer starts with.
    pub starting_gold: u32,
    /// The bounties that it takes to rise from level 1. Level 2 takes twice that, and so on.
    pub level_gold: u32,
    /// The most adventurers in a party that a player can join.
    pub largest_party: u32,
    /// The guilds, by name.
    pub charters: BTreeMap<String, CharterFile>,
    /// What sets some parties apart, by the name of their side.
    pub parties: BTreeMap<String, PartyFile>,
}

impl Default for GuildsFile {
    fn default() -> Self {
        GuildsFile {
            adventurers: Vec::new(),
            dangers: BTreeMap::new(),
            news_lasts: 600.0,
            claim_lasts: 300.0,
            history_cap: 300.0,
            sighting_every: 5.0,
            extrapolate: 3.0,
            threat_fades: 60.0,
            threat_reach: 15.0,
            read_every: None,
            starting_gold: 20,
            level_gold: 100,
            largest_party: 6,
            charters: BTreeMap::new(),
            parties: BTreeMap::new(),
        }
    }
}

/// One party's own settings.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PartyFile {
    /// Its guild. The one with the nearest hall unless given.
    pub guild: Option<String>,
    /// The level that its adventurers start at. 1 unless given.
    pub level: Option<u32>,
    /// In place of the section's `read_every`.
    pub read_every: Option<f64>,
}

/// A [`GuildsFile`], compiled.
pub struct GuildRules {
    adventurers: Vec<KindId>,
    /// Indexed by [`KindId`], and `None` for a kind that is not reported.
    pub(super) dangers: Vec<Option<f32>>,
    pub(super) retention: Retention,
    pub(super) sighting_ticks: u32,
    pub(super) extrapolate_ticks: u32,
    pub(super) threat_fade_ticks: u32,
    pub(super) threat_reach: Length,
    /// The longest sight of any adventurer.
    pub(super) sight: Length,
    pub(super) waystones: Waystones,
    /// The hall and charter of each guild in the file.
    pub(super) chartered: BTreeMap<String, (Landmark, Arc<Charter>)>,
}

impl GuildRules {
    #[inline]
    pub(super) fn is_adventurer(&self, kind: KindId) -> bool {
        self.adventurers.contains(&kind)
    }
}

impl GuildsFile {
    pub(crate) fn compile(
        &self,
        file: &WorldFile,
        tiles: &Tiles,
        check: &mut Checker,
    ) -> GuildRules {
        let kinds = self.adventurers.iter().filter_map(|name| Some((name, file.kinds.get(name)?)));
        for (name, _) in kinds.clone().filter(|(_, kind)| kind.mind.is_none()) {
            let fault = Fault::new(format!("`{name}` has no mind, so it would never look around"));
            check.fault(
                "adventurers",
                fault.help("give the kind a `mind`, even one with no actions"),
            );
        }
        check.ticks("read_every", self.read_every.unwrap_or_default());
        check.within("level_gold", self.level_gold, 1..=u32::MAX);
        check.within("largest_party", self.largest_party, 1..=64);
        let chartered = check.at("charters", |check| self.charter_guilds(file, tiles, check));
        for (name, party) in &self.parties {
            check.at("parties", |check| {
                check.at(name, |check| party.check(name, file, &chartered, check));
            });
        }
        GuildRules {
            adventurers: check.kinds("adventurers", &self.adventurers),
            dangers: check.at("dangers", |check| self.dangers(check)),
            retention: Retention {
                news_ticks: check.ticks("news_lasts", self.news_lasts).max(1),
                claim_ticks: check.ticks("claim_lasts", self.claim_lasts).max(1),
                history_cap_ticks: Some(check.ticks("history_cap", self.history_cap))
                    .filter(|ticks| *ticks > 0),
            },
            sighting_ticks: check.ticks("sighting_every", self.sighting_every),
            extrapolate_ticks: check.ticks("extrapolate", self.extrapolate),
            threat_fade_ticks: check.ticks("threat_fades", self.threat_fades),
            threat_reach: check.metres("threat_reach", self.threat_reach),
            sight: Length::from_metres(kinds.map(|(_, kind)| kind.sight).fold(0.0, f64::max)),
            waystones: Waystones::among(check.landmarks),
            chartered,
        }
    }

    fn dangers(&self, check: &mut Checker) -> Vec<Option<f32>> {
        for (kind, danger) in &self.dangers {
            check.ok(kind, check.names.kind(kind));
            check.within(kind, *danger, 0.0..=100.0);
        }
        check.names.kinds.iter().map(|kind| self.dangers.get(kind).copied()).collect()
    }

    /// A charter opens a guild at each of its halls. If there are several, each takes its hall's name.
    fn charter_guilds(
        &self,
        file: &WorldFile,
        tiles: &Tiles,
        check: &mut Checker,
    ) -> BTreeMap<String, (Landmark, Arc<Charter>)> {
        let mut guilds = BTreeMap::new();
        for (name, written) in &self.charters {
            let (halls, charter) =
                check.at(name, |check| written.compile(name, file, tiles, check));
            let charter = Arc::new(charter);
            for hall in &halls {
                let name =
                    if halls.len() > 1 { super::party::name_at(name, hall) } else { name.clone() };
                guilds.insert(name, (hall.clone(), Arc::clone(&charter)));
            }
            if guilds.len() > MAX_GUILDS {
                check.fault(name, Fault::new(format!("there can be at most {MAX_GUILDS} guilds")));
                break;
            }
        }
        guilds
    }
}

impl PartyFile {
    fn check<T>(
        &self,
        name: &str,
        file: &WorldFile,
        guilds: &BTreeMap<String, T>,
        check: &mut Checker,
    ) {
        let sides = || file.spawns.iter().filter_map(|spawn| spawn.side.as_deref());
        if !sides().any(|side| super::charter::is_copy_of(name, side)) {
            check.report(Fault::unknown("side", name, sides()));
        }
        if let Some(guild) = self.guild.as_ref().filter(|guild| !guilds.contains_key(*guild)) {
            check.fault("guild", Fault::unknown("guild", guild, guilds.keys().map(String::as_str)));
        }
        check.within("level", self.level.unwrap_or(1), 1..=MAX_LEVEL);
        check.ticks("read_every", self.read_every.unwrap_or_default());
    }
}
