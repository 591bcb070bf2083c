//! An [`Outline`]: where each key and value stands in a world file's text.

use std::{collections::BTreeMap, ops::Range};

use serde_json::value::RawValue;
use toml::{
    Spanned,
    de::{DeTable, DeValue},
};

use super::Format;

/// The bytes of one value and of its key, and the outlines of its parts by key or index.
#[derive(Default)]
pub(super) struct Outline {
    pub key: Option<Range<usize>>,
    pub value: Range<usize>,
    parts: BTreeMap<String, Outline>,
}

impl Outline {
    /// The outline of a text that has been read without a fault of syntax.
    pub fn of(text: &str, format: Format) -> Outline {
        match format {
            Format::Toml => DeTable::parse(text).ok().map(|table| Outline {
                parts: toml_entries(table.get_ref()),
                ..Outline::default()
            }),
            Format::Json => serde_json::from_str(text).ok().map(|value| json(text, value, false)),
        }
        .unwrap_or_default()
    }

    /// The deepest value on a path that is written out, and how many keys lead to it.
    pub fn find(&self, path: &[String]) -> (&Outline, usize) {
        match path.first().and_then(|key| self.parts.get(key)) {
            Some(part) => {
                let (found, depth) = part.find(&path[1..]);
                (found, depth + 1)
            }
            None => (self, 0),
        }
    }
}

fn toml(key: Option<Range<usize>>, value: &Spanned<DeValue>) -> Outline {
    let parts = match value.get_ref() {
        DeValue::Table(table) => toml_entries(table),
        DeValue::Array(list) => numbered(list.iter().map(|item| toml(None, item))),
        _ => BTreeMap::new(),
    };
    Outline { key, value: value.span(), parts }
}

fn toml_entries(table: &DeTable) -> BTreeMap<String, Outline> {
    table
        .iter()
        .map(|(key, value)| (key.get_ref().to_string(), toml(Some(key.span()), value)))
        .collect()
}

/// A raw value is a slice of `text`, so its address gives its place.
fn json(text: &str, value: &RawValue, has_key: bool) -> Outline {
    let raw = value.get();
    let start = raw.as_ptr().addr() - text.as_ptr().addr();
    let parts = if let Ok(table) = serde_json::from_str::<BTreeMap<String, &RawValue>>(raw) {
        table.into_iter().map(|(key, value)| (key, json(text, value, true))).collect()
    } else {
        let list: Vec<&RawValue> = serde_json::from_str(raw).unwrap_or_default();
        numbered(list.into_iter().map(|item| json(text, item, false)))
    };
    let key_end = has_key.then(|| text[..start].rfind('"')).flatten();
    let key = key_end.and_then(|end| Some(text[..end].rfind('"')?..end + 1));
    Outline { key, value: start..start + raw.len(), parts }
}

fn numbered(items: impl Iterator<Item = Outline>) -> BTreeMap<String, Outline> {
    items.enumerate().map(|(index, item)| (index.to_string(), item)).collect()
}
