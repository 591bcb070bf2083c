//! Reads TOML or JSON into one kind of tree, refusing what a lenient reader would silently change.

use std::fmt;

use serde::de::{DeserializeSeed, Deserializer, Error, MapAccess, SeqAccess, Visitor};
use serde_json::{Map, Value};

use super::Format;
use crate::Fault;

/// How deep tables and lists may lie in one another.
pub const MAX_DEPTH: usize = 64;

/// The key under which the `toml` crate passes a date through serde.
const DATE_KEY: &str = "$__toml_private_datetime";

/// What editors, keyboards and other languages leave in a line that does not parse, and the cure.
const SLIPS: &[(&[&str], &str)] = &[
    (&["\r"], "the lines end in a bare carriage return: save the file with LF or CRLF"),
    (&["```"], "leave out the fence of the code block"),
    (&["“", "”", "‘", "’"], "use straight quotes, not curly ones"),
    (
        &["\u{a0}", "\u{200b}", "\u{202f}", "\u{feff}"],
        "this line has a no-break or invisible space: retype it",
    ),
    (&["−"], "write a minus sign as `-`"),
    (&["// ", "/*"], "JSON has no comments, and those of TOML start with `#`"),
    (&["True", "False", "TRUE", "FALSE"], "write `true` and `false` in small letters"),
    (&["NaN", "Infinity"], "write a finite number"),
];

pub(super) fn parse(text: &str, format: Format) -> Result<Value, Fault> {
    if text.trim().is_empty() {
        return Err(
            Fault::new("the file is empty").help("the `new` command writes one to start from")
        );
    }
    match format {
        Format::Toml => toml::Deserializer::parse(text)
            .and_then(|reader| Node { depth: 0 }.deserialize(reader))
            .map_err(|error| toml_fault(text, &error)),
        Format::Json => {
            let reader = &mut serde_json::Deserializer::from_str(text);
            let tree = Node { depth: 0 }.deserialize(&mut *reader);
            tree.and_then(|tree| reader.end().map(|()| tree))
                .map_err(|error| json_fault(text, &error))
        }
    }
}

/// One TOML value, such as a setting's, or `None` if the text is not one.
pub(super) fn parse_value(text: &str, depth: usize) -> Option<Result<Value, Fault>> {
    let reader = toml::de::ValueDeserializer::parse(text).ok()?;
    Some(Node { depth }.deserialize(reader).map_err(|error| Fault::new(error.message())))
}

fn toml_fault(text: &str, error: &toml::de::Error) -> Fault {
    syntax_fault(text, error.message(), error.span().unwrap_or(0..0))
}

fn json_fault(text: &str, error: &serde_json::Error) -> Fault {
    let lines_before = text.split_inclusive('\n').take(error.line().saturating_sub(1));
    let offset = lines_before.map(str::len).sum::<usize>() + error.column().saturating_sub(1);
    let message = error.to_string();
    let message = message.rsplit_once(" at line ").map_or(&*message, |(message, _)| message);
    syntax_fault(text, message, offset..offset + 1)
}

fn syntax_fault(text: &str, message: &str, span: std::ops::Range<usize>) -> Fault {
    let span = text.floor_char_boundary(span.start)..text.ceil_char_boundary(span.end);
    let line_start = text[..span.start].rfind('\n').map_or(0, |newline| newline + 1);
    let line = text[line_start..].split('\n').next().unwrap_or_default();
    let slip = SLIPS.iter().find(|(signs, _)| signs.iter().any(|sign| line.contains(sign)));
    Fault { span: Some(span), help: slip.map(|&(_, help)| help.into()), ..Fault::new(message) }
}

#[derive(Clone, Copy)]
struct Node {
    depth: usize,
}

impl Node {
    fn child<E: Error>(self) -> Result<Node, E> {
        if self.depth >= MAX_DEPTH {
            return Err(E::custom(format!("tables and lists can lie at most {MAX_DEPTH} deep")));
        }
        Ok(Node { depth: self.depth + 1 })
    }
}

impl<'de> DeserializeSeed<'de> for Node {
    type Value = Value;

    fn deserialize<D: Deserializer<'de>>(self, reader: D) -> Result<Value, D::Error> {
        reader.deserialize_any(self)
    }
}

impl<'de> Visitor<'de> for Node {
    type Value = Value;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("a value of ordinary size")
    }

    fn visit_unit<E>(self) -> Result<Value, E> {
        Ok(Value::Null)
    }

    fn visit_bool<E>(self, flag: bool) -> Result<Value, E> {
        Ok(flag.into())
    }

    fn visit_i64<E>(self, number: i64) -> Result<Value, E> {
        Ok(number.into())
    }

    fn visit_u64<E>(self, number: u64) -> Result<Value, E> {
        Ok(number.into())
    }

    /// `3.0` becomes `3`, which serves wherever either is wanted.
    fn visit_f64<E: Error>(self, number: f64) -> Result<Value, E> {
        if !(number as f32).is_finite() {
            return Err(E::custom(format!(
                "{number:e} cannot be used: write a finite number under 1e38"
            )));
        }
        let is_whole = number.fract() == 0.0 && number.abs() < 1e15;
        Ok(if is_whole { (number as i64).into() } else { number.into() })
    }

    fn visit_str<E>(self, text: &str) -> Result<Value, E> {
        Ok(text.into())
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut items: A) -> Result<Value, A::Error> {
        let child = self.child()?;
        std::iter::from_fn(|| items.next_element_seed(child).transpose()).collect()
    }

    fn visit_map<A: MapAccess<'de>>(self, mut entries: A) -> Result<Value, A::Error> {
        let (child, mut table) = (self.child()?, Map::new());
        while let Some(key) = entries.next_key::<String>()? {
            if key == DATE_KEY {
                return Err(A::Error::custom("a date or a time cannot be used: put it in quotes"));
            } else if table.contains_key(&key) {
                return Err(A::Error::custom(format!("duplicate key `{}`", key.escape_debug())));
            }
            table.insert(key, entries.next_value_seed(child)?);
        }
        Ok(table.into())
    }
}
