//! The `[kinds]` section: what each kind of actor is like.

use std::collections::BTreeMap;

use hearsay_protocol::{AbilityId, KindId, KindInfo, Length, MAX_POOLS, PoolInfo};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Checker, Fault, MAX_AMOUNT, Outcome, OutcomeFile, PoolId, PropertiesFile, Rate, WorldFile,
    compile_outcomes, in_range, public_properties,
};
use crate::chance::Odds;
use crate::ecology::{Animal, AnimalFile, Food, FoodFile};

/// A kind of actor: a creature, a plant or a thing.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct KindFile {
    /// Its top speed in metres a second. With 0 it stays where it is.
    pub speed: f64,
    /// How far it sees.
    pub sight: f64,
    /// The mind that steers it when no player does.
    pub mind: Option<String>,
    /// Seconds between its looks around and decisions. 0.25 unless given.
    pub think_every: Option<f64>,
    /// Its pools: a maximum, or a table with more.
    pub pools: BTreeMap<String, KindPoolFile>,
    /// What it can use.
    pub abilities: Vec<String>,
    /// The kinds that it counts as enemies, unless they are on its own side.
    pub enemies: Vec<String>,
    /// Whether every side always sees it.
    pub public: bool,
    /// Whether only its own side ever sees it.
    pub hidden: bool,
    /// Seconds until it dies of age. Each actor gets up to a fifth more or less.
    pub lifespan: Option<f64>,
    /// The kind that it leaves where it dies.
    pub remains: Option<String>,
    /// Lessens the damage to others of its side nearby.
    pub shield: Option<ShieldFile>,
    /// Makes it an animal, which eats, breeds and remembers.
    pub animal: Option<AnimalFile>,
    /// Makes it edible.
    pub food: Option<FoodFile>,
    /// What happens to it by chance.
    pub whims: Vec<WhimFile>,
    /// Passed to clients.
    pub properties: PropertiesFile,
}

/// One pool of a kind.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(
    untagged,
    deny_unknown_fields,
    expecting = "a whole number, or a table with `max` and perhaps `start` and `per_second`"
)]
pub enum KindPoolFile {
    /// The maximum. The pool starts full.
    Max(i32),
    /// The pool in full.
    Table {
        /// The maximum.
        max: i32,
        /// What an actor starts with. The maximum unless given.
        start: Option<i32>,
        /// What it gains each second. A negative number drains it.
        #[serde(default)]
        per_second: f64,
    },
}

/// Protection for others of the same side.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ShieldFile {
    /// How near they must be.
    pub radius: f64,
    /// A factor of the damage that they take. Of several shields, only the best counts.
    pub damage_taken: f64,
}

/// Something that happens to an actor at random times.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct WhimFile {
    /// The mean seconds between times.
    pub every: f64,
    /// What happens.
    pub does: Vec<OutcomeFile>,
}

/// A [`KindFile`], compiled.
#[derive(Clone, Debug)]
pub struct Kind {
    /// What players are told of it.
    pub info: KindInfo,
    /// Its top speed in units a tick.
    pub pace: u16,
    pub(crate) mind: Option<usize>,
    /// 0 if it never looks around.
    pub(crate) think_ticks: u16,
    pub(crate) pools: Vec<KindPool>,
    /// Whether it ages, or any of its pools drains or refills.
    pub(crate) changes_with_time: bool,
    /// A bit for each of `pools`.
    pub(crate) all_pools: u8,
    pub(crate) public_pools: u8,
    pub(crate) enemies: Vec<KindId>,
    pub(crate) public: bool,
    pub(crate) hidden: bool,
    pub(crate) lifespan_ticks: Option<u32>,
    pub(crate) remains: Option<KindId>,
    pub(crate) shield: Option<(Length, u16)>,
    pub(crate) animal: Option<Animal>,
    pub(crate) food: Option<Food>,
    pub(crate) whims: Vec<(Odds, Vec<Outcome>)>,
}

#[derive(Clone, Debug)]
pub(crate) struct KindPool {
    pub pool: PoolId,
    pub max: i32,
    pub start: i32,
    pub rate: Rate,
    pub fatal: bool,
    pub grows: bool,
}

impl Kind {
    /// Where actors of this kind store a pool, if they have it.
    #[inline]
    pub fn pool_slot(&self, pool: PoolId) -> Option<usize> {
        self.pools.iter().position(|own| own.pool == pool)
    }

    /// Whether it can use an ability.
    pub fn has_ability(&self, ability: AbilityId) -> bool {
        self.info.abilities.contains(&ability)
    }

    pub(crate) fn starting_pools(&self) -> [i32; MAX_POOLS] {
        std::array::from_fn(|slot| self.pools.get(slot).map_or(0, |pool| pool.start))
    }
}

impl KindFile {
    pub(super) fn compile(&self, index: usize, file: &WorldFile, check: &mut Checker) -> Kind {
        let names = check.names;
        let (pools, pool_infos): (Vec<_>, Vec<_>) = (check.each_named(
            "pools",
            &names.kind_pools[index],
            &self.pools,
            |pool, slot, check| pool.compile(&names.kind_pools[index][slot], file, check),
        ))
        .into_iter()
        .unzip();
        let mask = |is_set: fn(&PoolInfo) -> bool| {
            pool_infos.iter().rev().fold(0, |mask, pool| mask << 1 | u8::from(is_set(pool)))
        };
        let mind = self.mind.as_ref().map(|mind| {
            let index = file.minds.keys().position(|name| name == mind);
            check.ok(
                "mind",
                index.ok_or_else(|| {
                    Fault::unknown("mind", mind, file.minds.keys().map(String::as_str))
                }),
            )
        });
        let think_every =
            check.within("think_every", self.think_every.unwrap_or(0.25), 0.001..=60.0);
        let abilities = check.at("abilities", |check| {
            self.abilities
                .iter()
                .enumerate()
                .map(|(index, name)| check.ok(index, names.ability(name)))
                .collect()
        });
        let is_food = |name: &str| file.kinds.get(name).is_some_and(|kind| kind.food.is_some());
        Kind {
            pace: self.pace(file, check),
            mind,
            think_ticks: if mind.is_some() || self.animal.is_some() {
                check.ticks("think_every", think_every) as u16
            } else {
                0
            },
            changes_with_time: self.lifespan.is_some()
                || pools.iter().any(|pool| pool.rate != Rate::default()),
            pools,
            all_pools: mask(|_| true),
            public_pools: mask(|pool| pool.public),
            enemies: check.kinds("enemies", &self.enemies),
            public: self.public,
            hidden: self.hidden,
            lifespan_ticks: self.lifespan.map(|seconds| check.ticks("lifespan", seconds)),
            remains: self.remains.as_ref().map(|kind| check.ok("remains", names.kind(kind))),
            shield: self.shield.as_ref().map(|shield| {
                check.at("shield", |check| {
                    (
                        check.metres("radius", shield.radius),
                        check.percent("damage_taken", shield.damage_taken),
                    )
                })
            }),
            animal: self.animal.as_ref().map(|animal| {
                check.at("animal", |check| animal.compile(&pool_infos, think_every, is_food, check))
            }),
            food: self
                .food
                .as_ref()
                .map(|food| check.at("food", |check| food.compile(&pool_infos, check))),
            whims: check.each("whims", &self.whims, WhimFile::compile),
            info: KindInfo {
                name: names.kinds[index].clone(),
                sight: check.metres("sight", self.sight),
                pools: pool_infos,
                abilities,
                properties: public_properties(&self.properties),
            },
        }
    }

    /// No step may be longer than a tile, or it could pass through a wall.
    fn pace(&self, file: &WorldFile, check: &mut Checker) -> u16 {
        let tick_rate = f64::from(check.tick_rate);
        let most = file.map.tile.min(60.0) * tick_rate;
        let help = format!(
            "use a number from 0 to {most}. For more, raise `map.tile` or `tick_rate`: a tick's step is at most a tile"
        );
        let speed = check
            .ok("speed", in_range(self.speed, &(0.0..=most)).map_err(|fault| fault.help(help)));
        Length::from_metres(speed / tick_rate).0.max((speed > 0.0).into()) as u16
    }
}

impl KindPoolFile {
    fn compile(&self, name: &str, file: &WorldFile, check: &mut Checker) -> (KindPool, PoolInfo) {
        let (max, start, per_second) = match *self {
            KindPoolFile::Max(max) => (max, None, 0.0),
            KindPoolFile::Table { max, start, per_second } => (max, start, per_second),
        };
        let pool = check.names.pool(name).unwrap_or_else(|fault| {
            check.report(fault);
            PoolId::default()
        });
        let rule = file.pools.get(name).cloned().unwrap_or_default();
        let max = check.within("max", max, 1..=MAX_AMOUNT);
        let start = check.within("start", start.unwrap_or(max), rule.fatal.into()..=max);
        let rate = Rate::compile("per_second", per_second, check);
        (
            KindPool { pool, max, start, rate, fatal: rule.fatal, grows: rule.grows },
            PoolInfo { name: name.to_owned(), max, public: rule.public },
        )
    }
}

impl WhimFile {
    fn compile(&self, check: &mut Checker) -> (Odds, Vec<Outcome>) {
        let every = check.within("every", self.every, 0.001..=super::MAX_SECONDS);
        (
            Odds::new(1.0 / (every * f64::from(check.tick_rate))),
            compile_outcomes("does", &self.does, check),
        )
    }
}
