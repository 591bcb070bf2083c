//! Settings, which change one value of a world file from the command line: `kinds.deer.speed=4`.

use serde_json::{Map, Value};

use super::{MAX_DEPTH, tree};
use crate::Fault;

/// The keys and list indices that a setting leads to.
pub(super) fn path(setting: &str) -> Vec<&str> {
    setting.split('=').next().unwrap_or_default().split('.').map(str::trim).collect()
}

/// The value is TOML, or else plain text. An index one past a list's end adds an item.
pub(super) fn apply(setting: &str, tree: &mut Value) -> Result<(), Fault> {
    let keys = path(setting);
    let Some((_, text)) = setting.split_once('=').filter(|_| keys.len() < MAX_DEPTH) else {
        let fault = Fault::new("this is not a setting");
        return Err(fault.help("write it as PATH=VALUE, as in `kinds.deer.speed=4`").at(keys));
    };
    check_name(&keys, tree)?;
    let value = tree::parse_value(text.trim(), keys.len()).unwrap_or(Ok(text.trim().into()));
    let place = keys.iter().try_fold(tree, |place, key| enter(place, key));
    place.and_then(|place| value.map(|value| *place = value)).map_err(|fault| fault.at(keys))
}

/// A misspelt name would otherwise make a new kind, say, and leave the meant one as it was.
fn check_name(keys: &[&str], tree: &Value) -> Result<(), Fault> {
    const NAMED: [&str; 5] = ["kinds", "pools", "effects", "abilities", "roles"];
    let [section, name, _, ..] = keys else { return Ok(()) };
    match tree[section].as_object().filter(|_| NAMED.contains(section)) {
        Some(names) if !names.contains_key(*name) => {
            let what = format!("entry in `{section}`");
            Err(Fault::unknown(&what, name, names.keys().map(String::as_str)).at(keys))
        }
        _ => Ok(()),
    }
}

fn enter<'a>(place: &'a mut Value, key: &str) -> Result<&'a mut Value, Fault> {
    if place.is_null() {
        *place = if key == "0" { Value::Array(Vec::new()) } else { Map::new().into() };
    }
    match place {
        Value::Object(table) => Ok(table.entry(key).or_insert(Value::Null)),
        Value::Array(list) => {
            let count = list.len();
            let index = key.parse().ok().filter(|&index: &usize| index <= count);
            let index = index.ok_or_else(|| {
                Fault::new(format!("the list has no item `{}`", key.escape_debug()))
                    .help(format!("it has {count}, counted from 0"))
            })?;
            list.resize(count.max(index + 1), Value::Null);
            Ok(&mut list[index])
        }
        value => Err(Fault::new(format!("{value} has no part `{}`", key.escape_debug()))
            .help("set the whole value")),
    }
}
