//! What a side knows beyond its sight, as [`Fact`]s. Memories, boards and rooms all travel this way.

use serde::{Deserialize, Serialize};

use crate::{
    Custom, Label, OpenChoice, Position, Relabel, Tick,
    board::{Entry, PartyStatus},
    rooms::{CrewFact, CrewKey},
};

/// One thing that a side believes. It may be old, or wrong by now.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Fact<A = Label> {
    /// A place that an animal remembers as good.
    Place(Place),
    /// What a party knows of one key on its guild's board.
    Board(Entry),
    /// The party's own affairs.
    Party(PartyStatus),
    /// What a crew knows of a room, a door or a thing.
    Crew(CrewFact<A>),
    /// The game's own state, declared for this player or their side.
    Note(Custom<A>),
    /// A decision that waits for this side.
    Choice(OpenChoice<A>),
}

/// What a [`Fact`] is about. A newer fact with the same key replaces the older.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum FactKey {
    /// A remembered place.
    Place(Place),
    /// A key on the board.
    Board(String),
    /// The party's own affairs.
    Party,
    /// A room, a door or a tracked thing.
    Crew(CrewKey),
    /// The game's state of this name.
    Note(String),
    /// An actor's open choice of this name.
    Choice(Label, String),
}

/// A place that an animal remembers as good.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Place {
    /// What it is good for.
    pub category: PlaceCategory,
    /// Where it is.
    pub at: Position,
}

/// What a remembered place is good for.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum PlaceCategory {
    /// There was something to eat.
    Food,
    /// There were others of the animal's species.
    Company,
}

impl Fact {
    /// What this fact is about.
    pub fn key(&self) -> FactKey {
        match self {
            Fact::Place(place) => FactKey::Place(*place),
            Fact::Board(entry) => FactKey::Board(entry.key.to_string()),
            Fact::Party(_) => FactKey::Party,
            Fact::Crew(fact) => FactKey::Crew(fact.key()),
            Fact::Note(note) => FactKey::Note(note.name.clone()),
            Fact::Choice(choice) => FactKey::Choice(choice.actor, choice.name.clone()),
        }
    }

    /// Whether it has lapsed by `now`. Both ends drop such a fact without a message.
    pub fn is_expired(&self, now: Tick) -> bool {
        matches!(self, Fact::Board(entry) if entry.is_expired(now))
    }
}

impl<A> Relabel<A> for Fact<A> {
    type With<B> = Fact<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> Fact<B> {
        match self {
            Fact::Place(place) => Fact::Place(place),
            Fact::Board(entry) => Fact::Board(entry),
            Fact::Party(status) => Fact::Party(status),
            Fact::Crew(fact) => Fact::Crew(fact.relabel(rename)),
            Fact::Note(note) => Fact::Note(note.relabel(rename)),
            Fact::Choice(choice) => Fact::Choice(choice.relabel(rename)),
        }
    }
}
