//! The `[abilities]` section.

use std::collections::BTreeMap;

use hearsay_protocol::{AbilityInfo, KindId, Length};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{
    Checker, MAX_AMOUNT, Outcome, OutcomeFile, PoolId, PropertiesFile, WorldFile, compile_outcomes,
    public_properties,
};

/// Something that an actor can do, on a player's order or by its mind.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct AbilityFile {
    /// Whom it can be used on.
    pub target: Fit,
    /// If given, the target must also be of one of these kinds.
    pub kinds: Vec<String>,
    /// How near the target must be.
    pub range: f64,
    /// It also hits every fitting actor this near the target, seen or not.
    pub radius: f64,
    /// Seconds between uses. An ability is used at most once a tick.
    pub cooldown: f64,
    /// What a use takes from the user's pools.
    pub cost: BTreeMap<String, i32>,
    /// What happens to each actor hit.
    pub does: Vec<OutcomeFile>,
    /// What then happens to the user.
    pub to_user: Vec<OutcomeFile>,
    /// Passed to clients.
    pub properties: PropertiesFile,
}

/// Whom an ability can be used on.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum Fit {
    /// The user.
    #[default]
    #[serde(rename = "self")]
    User,
    /// One of the user's enemies.
    Enemy,
    /// Anybody on the user's side, the user too.
    Ally,
    /// Something in the user's diet that is not eaten bare.
    Food,
    /// Another of the user's kind.
    Kin,
    /// Anybody but the user.
    Other,
}

/// An [`AbilityFile`], compiled.
#[derive(Clone, Debug)]
pub struct Ability {
    /// How near the target must be.
    pub range: Length,
    pub(crate) fit: Fit,
    pub(crate) kinds: Vec<KindId>,
    pub(crate) radius: Length,
    pub(crate) cooldown_ticks: u32,
    pub(crate) cost: Vec<(PoolId, i32)>,
    pub(crate) does: Vec<Outcome>,
    pub(crate) to_user: Vec<Outcome>,
}

impl AbilityFile {
    pub(super) fn compile(&self, check: &mut Checker) -> Ability {
        Ability {
            range: check.metres("range", self.range),
            fit: self.target,
            kinds: check.kinds("kinds", &self.kinds),
            radius: check.metres("radius", self.radius),
            cooldown_ticks: check.ticks("cooldown", self.cooldown).max(1),
            cost: check.at("cost", |check| {
                let costs = self.cost.iter();
                costs
                    .map(|(pool, &amount)| {
                        (
                            check.ok(pool, check.names.pool(pool)),
                            check.within(pool, amount, 0..=MAX_AMOUNT),
                        )
                    })
                    .collect()
            }),
            does: compile_outcomes("does", &self.does, check),
            to_user: compile_outcomes("to_user", &self.to_user, check),
        }
    }
}

impl Ability {
    pub(crate) fn breeds(&self) -> bool {
        self.does.iter().chain(&self.to_user).any(|outcome| matches!(outcome, Outcome::Breed(_)))
    }

    pub(super) fn info(&self, name: &str, file: &WorldFile) -> AbilityInfo {
        let written = &file.abilities[name];
        AbilityInfo {
            name: name.to_owned(),
            range: self.range,
            cooldown_ticks: self.cooldown_ticks,
            cost: written.cost.clone(),
            properties: public_properties(&written.properties),
        }
    }
}
