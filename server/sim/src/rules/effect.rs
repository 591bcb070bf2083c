//! The `[pools]` and `[effects]` sections.

use std::collections::BTreeMap;

use hearsay_protocol::{EffectInfo, Tick};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Checker, PoolId, PropertiesFile, public_properties};

/// An amount that actors can have. Each kind sets its own maximum.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct PoolFile {
    /// Whether other sides see it.
    pub public: bool,
    /// Whether an actor dies when it runs out.
    pub fatal: bool,
    /// Whether the ground's `growth` scales how fast it refills.
    pub grows: bool,
}

/// A timed state of an actor.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EffectFile {
    /// Whether other sides see it.
    pub public: bool,
    /// Whether it hides the actor from other sides.
    pub hides: bool,
    /// A factor of the actor's speed.
    pub speed: f64,
    /// A factor of the damage that the actor takes.
    pub damage_taken: f64,
    /// What it adds to pools each second. A negative number drains.
    pub per_second: BTreeMap<String, f64>,
    /// Passed to clients.
    pub properties: PropertiesFile,
}

impl Default for EffectFile {
    fn default() -> Self {
        EffectFile {
            public: false,
            hides: false,
            speed: 1.0,
            damage_taken: 1.0,
            per_second: BTreeMap::new(),
            properties: PropertiesFile::new(),
        }
    }
}

/// An [`EffectFile`], compiled.
#[derive(Clone, Debug)]
pub struct EffectRule {
    pub(crate) public: bool,
    pub(crate) hides: bool,
    pub(crate) speed_percent: u16,
    pub(crate) damage_percent: u16,
    pub(crate) rates: Vec<(PoolId, Rate)>,
}

impl EffectFile {
    pub(super) fn compile(&self, check: &mut Checker) -> EffectRule {
        EffectRule {
            public: self.public,
            hides: self.hides,
            speed_percent: check.percent("speed", self.speed),
            damage_percent: check.percent("damage_taken", self.damage_taken),
            rates: check.at("per_second", |check| {
                let rates = self.per_second.iter();
                rates
                    .map(|(pool, &rate)| {
                        (check.ok(pool, check.names.pool(pool)), Rate::compile(pool, rate, check))
                    })
                    .collect()
            }),
        }
    }

    pub(super) fn info(&self, name: &str) -> EffectInfo {
        EffectInfo { name: name.to_owned(), properties: public_properties(&self.properties) }
    }
}

/// A change per second, in millionths.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Rate(i64);

impl Rate {
    const UNIT: i128 = 1_000_000;

    pub(super) fn compile(key: &str, per_second: f64, check: &mut Checker) -> Rate {
        Rate((check.within(key, per_second, -1e6..=1e6) * Self::UNIT as f64).round() as i64)
    }

    pub(crate) fn scaled(self, percent: u16) -> Rate {
        Rate(self.0 * i64::from(percent) / 100)
    }

    /// The whole change in the second that ends at `now`, for something that began at `start`.
    /// Fractions carry over without being stored.
    pub(crate) fn in_second(self, start: Tick, now: Tick, tick_rate: u32) -> i32 {
        if self.0 == 0 {
            return 0;
        }
        let second = i128::from(now.since(start).div_ceil(tick_rate.into()));
        let total = |seconds: i128| i128::from(self.0) * seconds / Self::UNIT;
        (total(second) - total((second - 1).max(0))) as i32
    }
}
