//! The `[ecology]` section, and a kind's `animal` and `food` tables.

use hearsay_knowledge::memory::{Grain, SLOTS};
use hearsay_protocol::{KindId, Length, PoolInfo};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Fault,
    chance::Odds,
    rules::{
        Checker, CrowdFile, MAX_AMOUNT, MAX_SECONDS, Outcome, OutcomeFile, PoolId,
        compile_outcomes, one,
    },
};

/// The `[ecology]` section.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct EcologyFile {
    /// The side in metres of the square that an animal remembers as one place.
    pub place_size: f64,
}

impl Default for EcologyFile {
    fn default() -> Self {
        EcologyFile { place_size: 16.0 }
    }
}

/// An [`EcologyFile`], compiled.
pub struct EcologyRules {
    /// The size of a remembered place.
    pub grain: Grain,
}

impl EcologyFile {
    pub(crate) fn compile(&self, check: &mut Checker) -> EcologyRules {
        EcologyRules { grain: Grain::new(check.metres("place_size", self.place_size)) }
    }
}

/// Makes a kind an animal: one that eats, breeds, learns by living and tells its own kind.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AnimalFile {
    /// The kinds that it can eat, each with a `food` table. Those that it hunts are its `enemies`.
    pub eats: Vec<String>,
    /// The pool that eating fills.
    pub stomach: String,
    /// Whether it has a memory at all.
    pub remembers: bool,
    /// How near one of its kind must be for them to meet.
    pub meets_within: f64,
    /// How many of its kind it must meet at once to remember the place for company.
    pub herd: u32,
    /// The mean seconds that it spends with such a herd before it does.
    pub settles_in: f64,
    /// The mean seconds between swaps of one piece, while it is with its kind.
    pub talks_every: f64,
    /// Seconds for which it is young. The young cannot breed, and are taught.
    pub young_for: f64,
    /// How many pieces an elder tells it at each meeting while it is young.
    pub lesson: usize,
    /// It cannot breed while it sees this many of its kind this near.
    pub crowd: CrowdFile,
}

impl Default for AnimalFile {
    fn default() -> Self {
        AnimalFile {
            eats: Vec::new(),
            stomach: "energy".into(),
            remembers: true,
            meets_within: 10.0,
            herd: 2,
            settles_in: 10.0,
            talks_every: 4.0,
            young_for: 60.0,
            lesson: 5,
            crowd: CrowdFile { count: 8, within: 30.0 },
        }
    }
}

/// An [`AnimalFile`], compiled.
#[derive(Clone, Debug)]
pub(crate) struct Animal {
    pub eats: Vec<KindId>,
    pub stomach: PoolId,
    pub remembers: bool,
    pub meets_within: Length,
    pub herd: usize,
    /// For each look around, as is `talks`.
    pub settles: Odds,
    pub talks: Odds,
    pub young_ticks: u32,
    pub lesson: usize,
    pub crowd_count: usize,
    pub crowd_within: Length,
}

impl AnimalFile {
    pub(crate) fn compile(
        &self,
        pools: &[PoolInfo],
        think_every: f64,
        is_food: impl Fn(&str) -> bool,
        check: &mut Checker,
    ) -> Animal {
        check.each("eats", &self.eats, |name, check| {
            if check.names.kind(name).is_ok() && !is_food(name) {
                let fault = Fault::new(format!("`{name}` is not food"));
                check.report(fault.help("give that kind a `food` table, or eat its `remains`"));
            }
        });
        let stomach = own_pool(&self.stomach, pools).and(check.names.pool(&self.stomach));
        let odds = |key, seconds, check: &mut Checker| {
            Odds::new(think_every / check.within(key, seconds, 0.001..=MAX_SECONDS))
        };
        Animal {
            eats: check.kinds("eats", &self.eats),
            stomach: check.ok("stomach", stomach),
            remembers: self.remembers,
            meets_within: check.metres("meets_within", self.meets_within),
            herd: check.within("herd", self.herd, 1..=64) as usize,
            settles: odds("settles_in", self.settles_in, check),
            talks: odds("talks_every", self.talks_every, check),
            young_ticks: check.ticks("young_for", self.young_for),
            lesson: check.within("lesson", self.lesson, 0..=SLOTS),
            crowd_count: self.crowd.count as usize,
            crowd_within: check.at("crowd", |check| check.metres("within", self.crowd.within)),
        }
    }
}

/// Makes a kind edible.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct FoodFile {
    /// The public pool that is eaten away.
    pub pool: String,
    /// How much of a stomach each unit of it fills.
    #[serde(default = "one::<i32>")]
    pub worth: i32,
    /// What happens to whoever takes a bite. If anything does, the eater learns that this kind is bad.
    #[serde(default)]
    pub poison: Vec<OutcomeFile>,
}

/// A [`FoodFile`], compiled.
#[derive(Clone, Debug)]
pub(crate) struct Food {
    pub pool: PoolId,
    /// Where this kind stores the pool.
    pub slot: usize,
    pub worth: i32,
    pub poison: Vec<Outcome>,
}

impl FoodFile {
    pub(crate) fn compile(&self, pools: &[PoolInfo], check: &mut Checker) -> Food {
        let slot = own_pool(&self.pool, pools).and_then(|slot| {
            let fault = || Fault::new("whoever eats from a pool can tell how much is left");
            pools[slot].public.then_some(slot).ok_or_else(|| fault().help("mark it `public`"))
        });
        let poison = compile_outcomes("poison", &self.poison, check);
        if eats(&poison) {
            check.fault(
                "poison",
                Fault::new("a poison cannot `eat`, since that bite could be poisoned in turn"),
            );
        }
        Food {
            pool: check.names.pool(&self.pool).unwrap_or_default(),
            slot: check.ok("pool", slot),
            worth: check.within("worth", self.worth, 0..=MAX_AMOUNT),
            poison,
        }
    }
}

fn eats(outcomes: &[Outcome]) -> bool {
    outcomes.iter().any(|outcome| match outcome {
        Outcome::Chance(_, outcomes) => eats(outcomes),
        _ => matches!(outcome, Outcome::Eat(_)),
    })
}

fn own_pool(name: &str, pools: &[PoolInfo]) -> Result<usize, Fault> {
    let names = || pools.iter().map(|pool| pool.name.as_str());
    let slot = names().position(|own| own == name);
    slot.ok_or_else(|| Fault::unknown("pool of this kind", name, names()))
}
