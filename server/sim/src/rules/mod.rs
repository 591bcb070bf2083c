//! The world file, and the [`Rules`] compiled from it.
//!
//! Each module here holds one section twice: as written (`…File`, in names, seconds and metres)
//! and as run (in indices, ticks and units).

mod ability;
mod checker;
mod choice;
mod edits;
mod effect;
mod fault;
mod kind;
mod map;
mod mind;
mod names;
mod outcome;
mod role;
mod source;
mod spawn;

use std::{collections::BTreeMap, sync::Arc};

pub use ability::*;
pub use checker::*;
pub use choice::*;
pub use edits::*;
pub use effect::*;
pub use fault::*;
use hearsay_knowledge::mind::PropertyType;
use hearsay_protocol::{AbilityId, Catalogue, EffectId, KindId, MAX_FRAME_BYTES, Setting, codec};
pub use kind::*;
pub use map::*;
pub use mind::*;
pub use names::*;
pub use outcome::*;
pub use role::*;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use source::*;
pub use spawn::*;

use crate::{Vocabulary, crew, drawing, ecology, guild, terrain::Tiles};

/// The most actors that a world file may start with, and past which nothing spawns.
pub const MAX_ACTORS: usize = 1_000_000;

/// A whole world, as its author writes it. Durations are in seconds and distances in metres.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WorldFile {
    /// The world's name, shown to players.
    pub name: String,
    /// Ticks a second, from 1 to 240.
    #[serde(default = "default_tick_rate")]
    pub tick_rate: u32,
    /// How many players the world is laid out for. See `map.area_per_player`.
    #[serde(default)]
    pub players: u32,
    /// The ground.
    pub map: MapFile,
    /// Amounts that actors can have, such as health.
    #[serde(default)]
    pub pools: BTreeMap<String, PoolFile>,
    /// Timed states of actors.
    #[serde(default)]
    pub effects: BTreeMap<String, EffectFile>,
    /// What actors can do.
    #[serde(default)]
    pub abilities: BTreeMap<String, AbilityFile>,
    /// Decisions that an outcome can put to a side.
    #[serde(default)]
    pub choices: BTreeMap<String, ChoiceFile>,
    /// The names and types of what minds can note down.
    #[serde(default)]
    pub blackboard: BTreeMap<String, PropertyType>,
    /// How actors choose what to do.
    #[serde(default)]
    pub minds: BTreeMap<String, MindFile>,
    /// The kinds of actor.
    #[serde(default)]
    pub kinds: BTreeMap<String, KindFile>,
    /// Where actors appear.
    #[serde(default)]
    pub spawns: Vec<SpawnFile>,
    /// What players can be.
    #[serde(default)]
    pub roles: BTreeMap<String, RoleFile>,
    /// How animals remember.
    #[serde(default)]
    pub ecology: ecology::EcologyFile,
    /// Guilds and their boards.
    #[serde(default)]
    pub guilds: guild::GuildsFile,
    /// How crews keep track of rooms.
    #[serde(default)]
    pub crews: crew::CrewsFile,
    /// The new name of each thing that a running or saved world knows by an old one.
    #[serde(default)]
    pub renamed: BySection<BTreeMap<String, String>>,
    /// What a running or saved world is to lose.
    #[serde(default)]
    pub removed: BySection<Vec<String>>,
}

fn default_tick_rate() -> u32 {
    20
}

/// Everything about a world that does not change from tick to tick.
pub struct Rules {
    /// What these rules were compiled from.
    pub file: WorldFile,
    /// The names behind every index.
    pub names: Names,
    /// The public part, which every player is sent.
    pub setting: Arc<Setting>,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The map, tile by tile.
    pub tiles: Tiles,
    /// Indexed by [`KindId`].
    pub kinds: Vec<Kind>,
    /// Indexed by [`EffectId`].
    pub effects: Vec<EffectRule>,
    /// Indexed by [`AbilityId`].
    pub abilities: Vec<Ability>,
    /// Indexed like [`Names::choices`].
    pub(crate) choices: Vec<ChoiceRule>,
    /// Every mind, with the inputs and targets that they read.
    pub minds: Minds,
    /// Where actors appear.
    pub spawners: Vec<Spawner>,
    /// What players can be.
    pub roles: Vec<Role>,
    /// How animals remember.
    pub ecology: ecology::EcologyRules,
    /// Guilds and their boards.
    pub guilds: guild::GuildRules,
    /// How crews keep track of rooms.
    pub crews: crew::CrewRules,
}

impl Rules {
    /// Checks a world file and compiles it.
    ///
    /// `earlier` holds the names of the rules that these replace, or none for a new world. Each
    /// keeps its index, so a world's state means the same under both.
    pub fn compile(
        mut file: WorldFile,
        earlier: &Names,
        vocabulary: &Vocabulary,
    ) -> Result<Rules, Faults> {
        let names = earlier.extended_by(&file)?;
        file.add_stand_ins(&names);
        let check = &mut Checker::new(&names, file.tick_rate);
        let mut map = check.at("map", |check| file.map.compile(file.players, check));
        let fittings = check.at("map", |check| drawing::draw_all(&file, &mut map, check));
        // Everything else is placed on the map or counted in ticks.
        check.result()?;
        check.landmarks = &map.landmarks;
        let tiles = Tiles::new(&map, &file.map);
        let effects =
            check.each_named("effects", &names.effects, &file.effects, |effect, _, check| {
                effect.compile(check)
            });
        let abilities = check.each_named(
            "abilities",
            &names.abilities,
            &file.abilities,
            |ability, _, check| ability.compile(check),
        );
        let choices =
            check.each_named("choices", &names.choices, &file.choices, |choice, _, check| {
                choice.compile(check)
            });
        let minds = Minds::compile(&file, vocabulary, check);
        let kinds = check.each_named("kinds", &names.kinds, &file.kinds, |kind, index, check| {
            kind.compile(index, &file, check)
        });
        let spawners = compile_spawns(&file.spawns, &tiles, check);
        let roles = check.each_named("roles", &names.roles, &file.roles, |role, _, check| {
            role.compile(&tiles, check)
        });
        let ecology = check.at("ecology", |check| file.ecology.compile(check));
        let guilds = check.at("guilds", |check| file.guilds.compile(&file, &tiles, check));
        let crews = check.at("crews", |check| file.crews.compile(&map, &fittings, &kinds, check));
        check.result()?;
        let catalogue = Catalogue {
            kinds: kinds.iter().map(|kind| kind.info.clone()).collect(),
            abilities: names
                .abilities
                .iter()
                .zip(&abilities)
                .map(|(name, ability)| ability.info(name, &file))
                .collect(),
            effects: names.effects.iter().map(|name| file.effects[name].info(name)).collect(),
            actions: names.actions.to_vec(),
            roles: names
                .roles
                .iter()
                .zip(&roles)
                .filter(|(name, _)| !is_removed(name))
                .map(|(name, role)| role.info(name, &file))
                .collect(),
        };
        let tick_rate = file.tick_rate;
        let setting = Arc::new(Setting { name: file.name.clone(), tick_rate, map, catalogue });
        check_size(&setting)?;
        Ok(Rules {
            file,
            names,
            setting,
            tick_rate,
            tiles,
            kinds,
            effects,
            abilities,
            choices,
            minds,
            spawners,
            roles,
            ecology,
            guilds,
            crews,
        })
    }

    /// A kind's rules.
    #[inline]
    pub fn kind(&self, kind: KindId) -> &Kind {
        &self.kinds[kind.index()]
    }

    /// An ability's rules.
    #[inline]
    pub fn ability(&self, ability: AbilityId) -> &Ability {
        &self.abilities[ability.index()]
    }

    /// An effect's rules.
    #[inline]
    pub fn effect(&self, effect: EffectId) -> &EffectRule {
        &self.effects[effect.index()]
    }

    /// A duration in seconds.
    pub fn seconds(&self, ticks: u64) -> f64 {
        ticks as f64 / f64::from(self.tick_rate)
    }

    /// The nearest whole number of ticks.
    pub fn ticks(&self, seconds: f64) -> u32 {
        ticks_in(seconds, self.tick_rate)
    }
}

/// A player's first frame must hold the setting and leave room for what they see.
fn check_size(setting: &Setting) -> Result<(), Fault> {
    let (bytes, most) = (codec::encoded_len(setting), MAX_FRAME_BYTES / 2);
    if bytes > most {
        let message =
            format!("the map and catalogue take {bytes} bytes, and a player can be sent {most}");
        return Err(Fault::new(message).help("use fewer patches, or shorter names and properties"));
    }
    Ok(())
}
