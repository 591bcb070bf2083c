//! [`Custom`] records: a game's own orders, events, board payloads and state, in a form that
//! every SDK can read without knowing the game.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use crate::{Label, Position, Relabel};

/// A named record of plain fields.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Custom<A = Label> {
    /// What it is, such as `chat`.
    pub name: String,
    /// Its values by name.
    pub fields: BTreeMap<String, Value<A>>,
}

/// One field of a [`Custom`] record.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Value<A = Label> {
    /// Yes or no.
    Flag(bool),
    /// A number.
    Number(f64),
    /// Text.
    Text(String),
    /// A point on the map.
    Place(Position),
    /// An actor. A player gets their own label for it, or [`Label::UNSEEN`].
    Actor(A),
}

impl<A> Custom<A> {
    /// A record with no fields yet.
    pub fn new(name: impl Into<String>) -> Self {
        Custom { name: name.into(), fields: BTreeMap::new() }
    }

    /// This record with one more field.
    #[must_use]
    pub fn with(mut self, field: impl Into<String>, value: impl Into<Value<A>>) -> Self {
        self.fields.insert(field.into(), value.into());
        self
    }

    /// A field, if it holds a flag.
    pub fn flag(&self, field: &str) -> Option<bool> {
        if let Value::Flag(flag) = self.fields.get(field)? { Some(*flag) } else { None }
    }

    /// A field, if it holds a number.
    pub fn number(&self, field: &str) -> Option<f64> {
        if let Value::Number(number) = self.fields.get(field)? { Some(*number) } else { None }
    }

    /// A field, if it holds text.
    pub fn text(&self, field: &str) -> Option<&str> {
        if let Value::Text(text) = self.fields.get(field)? { Some(text) } else { None }
    }

    /// A field, if it holds a place.
    pub fn place(&self, field: &str) -> Option<Position> {
        if let Value::Place(place) = self.fields.get(field)? { Some(*place) } else { None }
    }

    /// A field, if it holds an actor.
    pub fn actor(&self, field: &str) -> Option<A>
    where
        A: Copy,
    {
        if let Value::Actor(actor) = self.fields.get(field)? { Some(*actor) } else { None }
    }

    /// Whether every number is finite. Others have no JSON form and equal nothing.
    pub fn is_finite(&self) -> bool {
        self.fields
            .values()
            .all(|value| !matches!(value, Value::Number(number) if !number.is_finite()))
    }
}

macro_rules! value_from {
    ($($from:ty => $variant:ident),*) => {$(
        impl<A> From<$from> for Value<A> {
            fn from(value: $from) -> Self {
                Value::$variant(value.into())
            }
        }
    )*};
}

value_from!(bool => Flag, f64 => Number, i32 => Number, u32 => Number, String => Text, &str => Text, Position => Place);

impl<A> Relabel<A> for Custom<A> {
    type With<B> = Custom<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> Custom<B> {
        let fields = self.fields.into_iter().map(|(field, value)| {
            let value = match value {
                Value::Flag(flag) => Value::Flag(flag),
                Value::Number(number) => Value::Number(number),
                Value::Text(text) => Value::Text(text),
                Value::Place(place) => Value::Place(place),
                Value::Actor(actor) => Value::Actor(rename(actor)),
            };
            (field, value)
        });
        Custom { name: self.name, fields: fields.collect() }
    }
}
