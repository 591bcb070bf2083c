//! The [`Checker`], which turns written values into run-time ones and gathers every fault.

use std::{collections::BTreeMap, ops::RangeInclusive};

use hearsay_protocol::{KindId, Landmark, Length, Properties, Value};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::{Fault, Faults, MAX_FAULTS, NameList, Names};

/// The longest side of a map, and so the longest distance, in metres.
pub const MAX_METRES: f64 = 16_000.0;

/// The longest duration in seconds: 100 days.
pub const MAX_SECONDS: f64 = 8_640_000.0;

/// The largest amount in a pool.
pub const MAX_AMOUNT: i32 = 1_000_000_000;

/// Compiles the values of a world file. A wrong one is noted and stood in for by a harmless one,
/// so that one run finds every fault.
pub struct Checker<'a> {
    /// The world's names.
    pub names: &'a Names,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The map's landmarks, once it is compiled.
    pub landmarks: &'a [Landmark],
    /// How many tiles have been searched for places to spawn.
    pub(super) searched_tiles: u64,
    path: Vec<String>,
    faults: Vec<Fault>,
}

impl<'a> Checker<'a> {
    pub(super) fn new(names: &'a Names, tick_rate: u32) -> Self {
        let mut check = Checker {
            names,
            tick_rate,
            landmarks: &[],
            searched_tiles: 0,
            path: Vec::new(),
            faults: Vec::new(),
        };
        check.within("tick_rate", tick_rate, 1..=240);
        check
    }

    /// Every fault so far, if there is one.
    pub(super) fn result(&mut self) -> Result<(), Faults> {
        if self.faults.is_empty() { Ok(()) } else { Err(Faults(std::mem::take(&mut self.faults))) }
    }

    /// Runs `compile` with `key` added to the path of any fault.
    pub fn at<T>(&mut self, key: impl ToString, compile: impl FnOnce(&mut Self) -> T) -> T {
        self.path.push(key.to_string());
        let compiled = compile(self);
        self.path.pop();
        compiled
    }

    /// Compiles each item of the list under `key`.
    pub fn each<I, T>(
        &mut self,
        key: &str,
        items: &[I],
        mut compile: impl FnMut(&I, &mut Self) -> T,
    ) -> Vec<T> {
        self.at(key, |check| {
            items
                .iter()
                .enumerate()
                .map(|(index, item)| check.at(index, |check| compile(item, check)))
                .collect()
        })
    }

    /// Compiles each entry of the table under `key`, in the order of its names.
    pub fn each_named<I, T>(
        &mut self,
        key: &str,
        names: &NameList,
        table: &BTreeMap<String, I>,
        mut compile: impl FnMut(&I, usize, &mut Self) -> T,
    ) -> Vec<T> {
        self.at(key, |check| {
            names
                .iter()
                .enumerate()
                .map(|(index, name)| check.at(name, |check| compile(&table[name], index, check)))
                .collect()
        })
    }

    /// Notes a fault at the present path.
    pub fn report(&mut self, fault: Fault) {
        if self.faults.len() < MAX_FAULTS {
            self.faults.push(Fault { path: self.path.clone(), ..fault });
        }
    }

    /// Notes a fault at `key`.
    pub fn fault(&mut self, key: impl ToString, fault: Fault) {
        self.at(key, |check| check.report(fault));
    }

    /// The value, or a default and a fault at `key`.
    pub fn ok<T: Default>(&mut self, key: impl ToString, result: Result<T, Fault>) -> T {
        result.unwrap_or_else(|fault| {
            self.fault(key, fault);
            T::default()
        })
    }

    /// A number that must lie in a range.
    pub fn within<T: PartialOrd + Copy + std::fmt::Display>(
        &mut self,
        key: impl ToString,
        value: T,
        range: RangeInclusive<T>,
    ) -> T {
        in_range(value, &range).unwrap_or_else(|fault| {
            self.fault(key, fault);
            *range.start()
        })
    }

    /// A distance written in metres.
    pub fn metres(&mut self, key: &str, metres: f64) -> Length {
        Length::from_metres(self.within(key, metres, 0.0..=MAX_METRES))
    }

    /// A duration written in seconds, as ticks.
    pub fn ticks(&mut self, key: &str, seconds: f64) -> u32 {
        ticks_in(self.within(key, seconds, 0.0..=MAX_SECONDS), self.tick_rate)
    }

    /// A factor such as 0.5, as a percentage.
    pub fn percent(&mut self, key: &str, factor: f64) -> u16 {
        (self.within(key, factor, 0.0..=10.0) * 100.0).round() as u16
    }

    /// The kinds in a list of names.
    pub fn kinds(&mut self, key: &str, names: &[String]) -> Vec<KindId> {
        self.at(key, |check| {
            names
                .iter()
                .enumerate()
                .map(|(index, name)| check.ok(index, check.names.kind(name)))
                .collect()
        })
    }
}

pub(crate) fn in_range<T: PartialOrd + std::fmt::Display>(
    value: T,
    range: &RangeInclusive<T>,
) -> Result<T, Fault> {
    if range.contains(&value) {
        return Ok(value);
    }
    Err(Fault::new(format!("{value} is out of range")).help(format!(
        "use a number from {} to {}",
        range.start(),
        range.end()
    )))
}

/// Any duration above 0 takes at least one tick.
pub(crate) fn ticks_in(seconds: f64, tick_rate: u32) -> u32 {
    ((seconds * f64::from(tick_rate)).round() as u32).max(u32::from(seconds > 0.0))
}

/// Free-form values that are passed to clients, such as a sprite's name or a colour.
pub type PropertiesFile = BTreeMap<String, PropertyFile>;

/// A flag, a number or text.
#[derive(Clone, Debug, Serialize, Deserialize, JsonSchema)]
#[serde(untagged, expecting = "true, false, a number or text")]
pub enum PropertyFile {
    /// Yes or no.
    Flag(bool),
    /// A number.
    Number(f64),
    /// Text.
    Text(String),
}

pub(crate) fn public_properties(properties: &PropertiesFile) -> Properties {
    let value = |property: &PropertyFile| match property {
        PropertyFile::Flag(flag) => Value::Flag(*flag),
        PropertyFile::Number(number) => Value::Number(*number),
        PropertyFile::Text(text) => Value::Text(text.clone()),
    };
    properties.iter().map(|(name, property)| (name.clone(), value(property))).collect()
}

/// For `#[serde(default = …)]`.
pub(crate) fn one<T: From<u8>>() -> T {
    T::from(1)
}
