//! A [`Blackboard`] of named, typed properties, read at the speed of an array.

use std::{collections::BTreeMap, fmt, marker::PhantomData};

use hearsay_protocol::Position;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::Handle;

/// One actor's properties. Each type is a group, which takes no memory until it is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Blackboard {
    flags: Group<bool>,
    numbers: Group<f32>,
    places: Group<Option<Position>>,
    actors: Group<Handle>,
}

impl Blackboard {
    /// A property's value, or its type's default if it was never written.
    #[inline]
    pub fn get<T: Stored>(&self, property: Property<T>) -> T {
        T::group(self).get(property.index)
    }

    /// Writes a property. A number that is not finite could not be saved, and becomes 0.
    #[inline]
    pub fn set<T: Stored>(&mut self, property: Property<T>, value: T) {
        T::group_mut(self)
            .set(property.index, if value.is_storable() { value } else { T::default() });
    }
}

/// Values of one type by index. It grows as far as it is written.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Group<T>(Vec<T>);

impl<T: Copy + Default> Group<T> {
    #[inline]
    pub(super) fn get(&self, index: usize) -> T {
        self.0.get(index).copied().unwrap_or_default()
    }

    #[inline]
    pub(super) fn set(&mut self, index: usize, value: T) {
        if index >= self.0.len() {
            self.0.resize(index + 1, T::default());
        }
        self.0[index] = value;
    }
}

/// The types of property.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "snake_case")]
pub enum PropertyType {
    /// Yes or no. Starts as no.
    Flag,
    /// A number. Starts as 0.
    Number,
    /// A point on the map. Starts unset.
    Place,
    /// An actor. Starts as nobody.
    Actor,
}

impl fmt::Display for PropertyType {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(["a flag", "a number", "a place", "an actor"][*self as usize])
    }
}

/// A type that a [`Blackboard`] has a group for.
pub trait Stored: Copy + Default {
    /// Its name in a world file.
    const TYPE: PropertyType;
    /// Its group.
    fn group(blackboard: &Blackboard) -> &Group<Self>;
    /// Its group, to write.
    fn group_mut(blackboard: &mut Blackboard) -> &mut Group<Self>;
    /// Whether it has a saved form.
    fn is_storable(self) -> bool;
}

macro_rules! stored {
    ($($rust:ty: $name:ident in $group:ident $(if $test:path)?),*) => {$(
        impl Stored for $rust {
            const TYPE: PropertyType = PropertyType::$name;

            #[inline]
            fn group(blackboard: &Blackboard) -> &Group<Self> {
                &blackboard.$group
            }

            #[inline]
            fn group_mut(blackboard: &mut Blackboard) -> &mut Group<Self> {
                &mut blackboard.$group
            }

            #[inline]
            fn is_storable(self) -> bool {
                true $(&& $test(self))?
            }
        }
    )*};
}

stored!(bool: Flag in flags, f32: Number in numbers if f32::is_finite, Option<Position>: Place in places, Handle: Actor in actors);

/// A property's place in every blackboard: `T` picks the group, and the index the value.
#[derive(Clone, Copy, Debug)]
pub struct Property<T> {
    index: usize,
    group: PhantomData<T>,
}

/// Maps names to [`Property`]s, once, when the rules are loaded.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Registry {
    properties: BTreeMap<String, (PropertyType, usize)>,
}

/// Why a name gives no [`Property`].
#[derive(Clone, Debug, PartialEq, Eq, thiserror::Error)]
pub enum PropertyError {
    /// No property has the name.
    #[error("there is no property named `{0}`")]
    Unknown(String),
    /// The property has another type.
    #[error("the property `{name}` is {is}, not {wanted}")]
    WrongType {
        /// The property.
        name: String,
        /// Its declared type.
        is: PropertyType,
        /// The type asked for.
        wanted: PropertyType,
    },
}

impl Registry {
    /// Adds a property. Declaring one again with the same type keeps its place.
    pub fn declare(&mut self, name: &str, wanted: PropertyType) -> Result<(), PropertyError> {
        let next = self.properties.values().filter(|(is, _)| *is == wanted).count();
        self.properties.entry(name.to_owned()).or_insert((wanted, next));
        self.index(name, wanted).map(drop)
    }

    /// Gives a property a name that is not in use. Its values stay where they are.
    pub fn rename(&mut self, old: &str, new: &str) {
        if let Some(property) = self.properties.remove(old) {
            self.properties.insert(new.to_owned(), property);
        }
    }

    /// The property with this name, which must be of type `T`.
    pub fn property<T: Stored>(&self, name: &str) -> Result<Property<T>, PropertyError> {
        Ok(Property { index: self.index(name, T::TYPE)?, group: PhantomData })
    }

    /// Every property's name and type.
    pub fn iter(&self) -> impl Iterator<Item = (&str, PropertyType)> {
        self.properties.iter().map(|(name, (is, _))| (name.as_str(), *is))
    }

    fn index(&self, name: &str, wanted: PropertyType) -> Result<usize, PropertyError> {
        match self.properties.get(name) {
            Some(&(is, index)) if is == wanted => Ok(index),
            Some(&(is, _)) => Err(PropertyError::WrongType { name: name.to_owned(), is, wanted }),
            None => Err(PropertyError::Unknown(name.to_owned())),
        }
    }
}
