//! The `[crews]` section, and the [`CrewRules`] compiled from it and the map's drawings.

use std::{collections::BTreeMap, ops::RangeInclusive};

use hearsay_knowledge::rooms::{FloorPlan, Habits};
use hearsay_protocol::{
    KindId, Length, Map, Position,
    rooms::{DoorId, DoorState, Sort},
};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::{
    Fault,
    chance::Odds,
    drawing::Fittings,
    rules::{AmountFile, Checker, Kind, Outcome, OutcomeFile, PoolId, compile_outcomes, one},
};

/// The most members of one crew. Each looks through the eyes of all.
pub(super) const MOST_MEMBERS: u32 = 32;

/// The pool that makes an item a pile, and says how many are in it.
const COUNT_POOL: &str = "count";

/// Crews, and the things that they deal with.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct CrewsFile {
    /// The least seconds between two checks of one room for missing things.
    pub check_every: f64,
    /// Seconds for which the checker looks around before giving a thing up.
    pub look_around: f64,
    /// The most things out of sight that a crew tracks. Past it, the longest unseen goes.
    pub max_trackers: usize,
    /// How near a member must be to a door or a thing.
    pub reach: f64,
    /// The most items or piles that a member carries.
    pub load: usize,
    /// The least seconds between a member's uses of items and stations.
    pub use_every: f64,
    /// Seconds after which an opened door swings shut. Without this it stays open.
    pub doors_shut_after: Option<f64>,
    /// The crews, by name. A drawing marks where each arrives.
    pub roster: BTreeMap<String, RosterFile>,
    /// The kinds that can be carried.
    pub items: BTreeMap<String, ItemFile>,
    /// The kinds that can be searched.
    pub containers: BTreeMap<String, ContainerFile>,
    /// The kinds that are health stations.
    pub stations: BTreeMap<String, StationFile>,
}

impl Default for CrewsFile {
    fn default() -> CrewsFile {
        CrewsFile {
            check_every: 30.0,
            look_around: 2.0,
            max_trackers: Habits::default().max_trackers,
            reach: 1.5,
            load: 8,
            use_every: 1.0,
            doors_shut_after: None,
            roster: BTreeMap::new(),
            items: BTreeMap::new(),
            containers: BTreeMap::new(),
            stations: BTreeMap::new(),
        }
    }
}

/// One crew.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RosterFile {
    /// The kind of its members. A player's new actor of this kind joins a crew.
    pub kind: String,
    /// How many it starts with, up to 32.
    pub size: u32,
    /// Seconds between arrivals while it is under that size. Without this nobody is replaced.
    pub replace_every: Option<f64>,
}

/// Something that can be carried. If its kind has a pool named `count`, it is a pile.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct ItemFile {
    /// What happens to whoever uses one up. An item that does nothing cannot be used.
    #[serde(default)]
    pub does: Vec<OutcomeFile>,
    /// How many of a pile one use takes, each doing the above.
    #[serde(default = "one::<i32>")]
    pub per_use: i32,
}

/// Something that can be searched.
#[derive(Clone, Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct ContainerFile {
    /// What a search turns out.
    pub loot: Vec<LootFile>,
    /// Seconds after a search until it is full again. Without this it stays empty.
    pub restock: Option<f64>,
}

/// An item in a container.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct LootFile {
    /// Its kind.
    pub item: String,
    /// How many are in the pile. One unless given.
    pub count: Option<AmountFile>,
    /// The chance that it is there, from 0 to 1.
    #[serde(default = "one::<f64>")]
    pub chance: f64,
}

/// A health station.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct StationFile {
    /// What happens to whoever uses it.
    pub does: Vec<OutcomeFile>,
}

/// A [`CrewsFile`], compiled.
pub struct CrewRules {
    /// The map's rooms, indexed for questions.
    pub plan: FloorPlan,
    pub(super) habits: Habits,
    pub(super) reach: Length,
    pub(super) load: usize,
    pub(super) use_ticks: u32,
    pub(super) shut_ticks: Option<u32>,
    pub(super) count_pool: Option<PoolId>,
    pub(super) roster: Vec<Roster>,
    pub(super) things: BTreeMap<KindId, Thing>,
    /// How each door starts, and its key.
    pub(super) doors: Vec<(DoorState, Option<KindId>)>,
    /// The doors that shut, by the middles of their tiles.
    pub(super) door_at: BTreeMap<Position, DoorId>,
    /// What the drawings place, and how many in each pile.
    pub(super) placed: Vec<(Position, KindId, i32)>,
}

pub(super) struct Roster {
    pub name: String,
    pub kind: KindId,
    pub size: u32,
    pub replace_ticks: Option<u32>,
    pub arrivals: Vec<Position>,
}

pub(super) enum Thing {
    Item { does: Vec<Outcome>, per_use: i32 },
    Container { loot: Vec<Loot>, restock_ticks: Option<u32> },
    Station { does: Vec<Outcome> },
}

pub(super) struct Loot {
    pub item: KindId,
    pub count: RangeInclusive<i32>,
    pub odds: Odds,
}

impl Thing {
    pub fn sort(&self) -> Sort {
        match self {
            Thing::Item { .. } => Sort::Item,
            Thing::Container { .. } => Sort::Container,
            Thing::Station { .. } => Sort::Station,
        }
    }
}

impl CrewsFile {
    pub(crate) fn compile(
        &self,
        map: &Map,
        fittings: &Fittings,
        kinds: &[Kind],
        check: &mut Checker,
    ) -> CrewRules {
        // The drawings' names were checked where they stand.
        let names = check.names;
        let kind = |name: &String| names.kind(name).unwrap_or_default();
        let placed = fittings.things.iter().map(|(at, name, count)| {
            check.ok("items", fits_pile(kinds, kind(name), (*count).into()));
            (*at, kind(name), *count as i32)
        });
        let placed = placed.collect();
        let doors = (0..).map(DoorId).zip(&map.layout.doors).filter(|(_, door)| door.shuts);
        CrewRules {
            plan: FloorPlan::new(&map.layout),
            habits: Habits {
                check_every_ticks: check.ticks("check_every", self.check_every),
                look_around_ticks: check.ticks("look_around", self.look_around),
                max_trackers: check.within("max_trackers", self.max_trackers, 0..=4096),
            },
            reach: check.metres("reach", self.reach),
            load: check.within("load", self.load, 0..=64),
            use_ticks: check.ticks("use_every", self.use_every).max(1),
            shut_ticks: self.doors_shut_after.map(|after| check.ticks("doors_shut_after", after)),
            count_pool: names.pool(COUNT_POOL).ok(),
            roster: each(check, "roster", &self.roster, |name, crew, check| {
                crew.compile(name, fittings, check)
            }),
            things: self.compile_things(kinds, check),
            doors: fittings
                .doors
                .iter()
                .map(|(start, key)| (*start, key.as_ref().map(kind)))
                .collect(),
            door_at: doors.map(|(id, door)| (door.at, id)).collect(),
            placed,
        }
    }

    fn compile_things(&self, kinds: &[Kind], check: &mut Checker) -> BTreeMap<KindId, Thing> {
        let mut things = BTreeMap::new();
        let mut add = |name: &str, thing, check: &mut Checker| match check.names.kind(name) {
            Ok(kind) if things.insert(kind, thing).is_none() => {}
            Ok(_) => {
                check.report(Fault::new("a kind is an item, a container or a station, not two"))
            }
            Err(fault) => check.report(fault),
        };
        each(check, "items", &self.items, |name, item, check| {
            let does = compile_outcomes("does", &item.does, check);
            let per_use = check.within("per_use", item.per_use, 1..=1000);
            add(name, Thing::Item { does, per_use }, check);
        });
        each(check, "containers", &self.containers, |name, container, check| {
            check.within("loot", container.loot.len(), 0..=64);
            let loot =
                check.each("loot", &container.loot, |loot, check| loot.compile(self, kinds, check));
            let restock_ticks = container.restock.map(|seconds| check.ticks("restock", seconds));
            add(name, Thing::Container { loot, restock_ticks }, check);
        });
        each(check, "stations", &self.stations, |name, station, check| {
            add(
                name,
                Thing::Station { does: compile_outcomes("does", &station.does, check) },
                check,
            );
        });
        things
    }
}

impl RosterFile {
    fn compile(&self, name: &str, fittings: &Fittings, check: &mut Checker) -> Roster {
        let arrivals = fittings.arrivals.get(name).cloned().unwrap_or_default();
        if arrivals.is_empty() {
            let help = format!("mark a tile of a drawing with `crew = {name:?}`");
            check.report(Fault::new("this crew has nowhere to arrive").help(help));
        }
        Roster {
            name: name.into(),
            kind: check.ok("kind", check.names.kind(&self.kind)),
            size: check.within("size", self.size, 0..=MOST_MEMBERS),
            replace_ticks: self
                .replace_every
                .map(|every| check.ticks("replace_every", every).max(1)),
            arrivals,
        }
    }
}

impl LootFile {
    fn compile(&self, crews: &CrewsFile, kinds: &[Kind], check: &mut Checker) -> Loot {
        let item =
            check.names.kind(&self.item).ok().filter(|_| crews.items.contains_key(&self.item));
        let unknown = || Fault::unknown("item", &self.item, crews.items.keys().map(String::as_str));
        let item = check.ok("item", item.ok_or_else(unknown));
        let count = self.count.map_or(1..=1, |count| count.compile("count", check));
        check.ok("count", fits_pile(kinds, item, (*count.end()).into()));
        Loot { item, count, odds: Odds::new(check.within("chance", self.chance, 0.0..=1.0)) }
    }
}

fn fits_pile(kinds: &[Kind], kind: KindId, count: i64) -> Result<(), Fault> {
    let Some(kind) = kinds.get(kind.index()).map(|kind| &kind.info) else { return Ok(()) };
    let pool = kind.pools.iter().find(|pool| pool.name == COUNT_POOL && pool.public);
    if count <= pool.map_or(1, |pool| pool.max.into()) {
        return Ok(());
    }
    let help = format!("give that kind a public pool `{COUNT_POOL}` that holds at least {count}");
    Err(Fault::new(format!("there cannot be a pile of {count} `{}`", kind.name)).help(help))
}

/// Compiles each entry of a table whose names need no index.
fn each<I, T>(
    check: &mut Checker,
    key: &str,
    table: &BTreeMap<String, I>,
    mut compile: impl FnMut(&str, &I, &mut Checker) -> T,
) -> Vec<T> {
    check.at(key, |check| {
        table
            .iter()
            .map(|(name, item)| check.at(name, |check| compile(name, item, check)))
            .collect()
    })
}
