//! The public [`Catalogue`]: what the numbers in frames and orders stand for.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Length, Value};

/// Free-form values from the world file, such as a sprite's name.
pub type Properties = BTreeMap<String, Value>;

/// The kinds, abilities, effects, actions and roles of a world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Catalogue {
    /// Indexed by [`KindId`].
    pub kinds: Vec<KindInfo>,
    /// Indexed by [`AbilityId`].
    pub abilities: Vec<AbilityInfo>,
    /// Indexed by [`EffectId`].
    pub effects: Vec<EffectInfo>,
    /// The names of what actors can be seen doing, indexed by [`ActionId`].
    pub actions: Vec<String>,
    /// What a player can ask to be.
    pub roles: Vec<RoleInfo>,
}

macro_rules! catalogue_index {
    ($($(#[$doc:meta])* $name:ident),*) => {$(
        $(#[$doc])*
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
        pub struct $name(pub u16);

        impl $name {
            /// The position in its list.
            #[inline]
            pub fn index(self) -> usize {
                self.0.into()
            }
        }
    )*};
}

catalogue_index! {
    /// An index into [`Catalogue::kinds`].
    KindId,
    /// An index into [`Catalogue::abilities`].
    AbilityId,
    /// An index into [`Catalogue::effects`].
    EffectId,
    /// An index into [`Catalogue::actions`].
    ActionId
}

/// A kind of actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct KindInfo {
    /// Its name in the world file.
    pub name: String,
    /// How far it sees.
    pub sight: Length,
    /// Its pools, in the order of [`Pools`](crate::Pools).
    pub pools: Vec<PoolInfo>,
    /// What it can use.
    pub abilities: Vec<AbilityId>,
    /// Whatever the game adds.
    pub properties: Properties,
}

/// A pool of one kind of actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PoolInfo {
    /// Its name, such as `health`.
    pub name: String,
    /// The most that it holds.
    pub max: i32,
    /// Whether other sides see it.
    pub public: bool,
}

/// Something that an actor can do.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct AbilityInfo {
    /// Its name in the world file.
    pub name: String,
    /// How near its target must be.
    pub range: Length,
    /// Ticks between uses.
    pub cooldown_ticks: u32,
    /// What a use takes from the user's pools, by pool name.
    pub cost: BTreeMap<String, i32>,
    /// Whatever the game adds.
    pub properties: Properties,
}

/// A timed state of an actor.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct EffectInfo {
    /// Its name in the world file.
    pub name: String,
    /// Whatever the game adds.
    pub properties: Properties,
}

/// Something that a player can ask to be.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct RoleInfo {
    /// The name to put in [`Order::Take`](crate::Order::Take).
    pub name: String,
    /// A line for a menu.
    pub description: String,
    /// Ticks between switches of actor, or `None` if the role allows none.
    pub switch_ticks: Option<u32>,
}

impl Catalogue {
    /// The kind with this name.
    pub fn kind(&self, name: &str) -> Option<KindId> {
        self.kinds.iter().position(|kind| kind.name == name).map(|index| KindId(index as u16))
    }

    /// The ability with this name.
    pub fn ability(&self, name: &str) -> Option<AbilityId> {
        let index = self.abilities.iter().position(|ability| ability.name == name)?;
        Some(AbilityId(index as u16))
    }
}
