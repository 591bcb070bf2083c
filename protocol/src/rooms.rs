//! Rooms and what a crew knows of them: the public [`Layout`], [`CrewFact`]s and [`CrewOrder`]s.

use serde::{Deserialize, Serialize};

use crate::{KindId, Label, Position, Relabel, Tick};

/// Rooms and the doors between them. Whether a door is open or locked is not part of it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Layout {
    /// Indexed by [`RoomId`].
    pub rooms: Vec<Room>,
    /// Indexed by [`DoorId`].
    pub doors: Vec<Door>,
}

/// An index into [`Layout::rooms`], or [`RoomId::OUTSIDE`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct RoomId(pub u32);

impl RoomId {
    /// All the ground that lies in no room.
    pub const OUTSIDE: RoomId = RoomId(u32::MAX);
}

/// An index into [`Layout::doors`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct DoorId(pub u32);

/// A named part of the map.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Room {
    /// Its name, such as "the galley".
    pub name: String,
    /// A spot near its middle on which one can stand.
    pub centre: Position,
    /// The ground that it covers. No two areas of a layout overlap.
    pub areas: Vec<Area>,
}

/// A rectangle on the map.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Area {
    /// Its north-west corner.
    pub from: Position,
    /// Its south-east corner, just outside it.
    pub to: Position,
}

/// A way from one room to another.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Door {
    /// The rooms that it joins, lower number first. Its own tile belongs to the first.
    pub rooms: [RoomId; 2],
    /// The middle of its tile.
    pub at: Position,
    /// False for a mere gap, which nothing can close.
    pub shuts: bool,
}

impl Area {
    /// Whether `at` lies in it.
    pub fn contains(&self, at: Position) -> bool {
        (self.from.x..self.to.x).contains(&at.x) && (self.from.y..self.to.y).contains(&at.y)
    }
}

impl Layout {
    /// The room with this number. The outside is none.
    pub fn room(&self, room: RoomId) -> Option<&Room> {
        self.rooms.get(room.0 as usize)
    }

    /// The door with this number.
    pub fn door(&self, door: DoorId) -> Option<&Door> {
        self.doors.get(door.0 as usize)
    }

    /// The room with this name.
    pub fn room_named(&self, name: &str) -> Option<RoomId> {
        self.rooms.iter().position(|room| room.name == name).map(|index| RoomId(index as u32))
    }

    /// The room that covers a point, found by looking at each.
    pub fn room_at(&self, at: Position) -> RoomId {
        let covers = |room: &Room| room.areas.iter().any(|area| area.contains(at));
        self.rooms.iter().position(covers).map_or(RoomId::OUTSIDE, |index| RoomId(index as u32))
    }
}

/// What a crew knows of a thing, a room or a door.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CrewFact<A = Label> {
    /// A thing that it has seen. The label lasts as long as the tracker does.
    Tracker(A, Tracker),
    /// A room that it has been in, or in which it believes there are enemies.
    Room(RoomId, RoomNews),
    /// A door as it last saw or tried it.
    Door(DoorId, DoorState),
}

/// What a [`CrewFact`] is about.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub enum CrewKey {
    /// A tracked thing.
    Tracker(Label),
    /// A room.
    Room(RoomId),
    /// A door.
    Door(DoorId),
}

/// A crew's belief about one thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct Tracker {
    /// What it is.
    pub kind: KindId,
    /// What it means to the crew.
    pub sort: Sort,
    /// The room in which it was last seen.
    pub room: RoomId,
    /// Where it was last seen. While an enemy stays in sight and in one room this is not kept
    /// up, since the seen actor says it better.
    pub at: Position,
    /// How many there were.
    pub count: u32,
    /// When it was last seen, or `None` while it is in sight.
    pub last_seen: Option<Tick>,
    /// When the crew last searched it.
    pub searched: Option<Tick>,
}

/// What a tracked thing means to a crew.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Sort {
    /// It can be taken.
    Item,
    /// It can be searched.
    Container,
    /// It heals.
    Station,
    /// It is dangerous.
    Enemy,
}

/// A crew's belief about one room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct RoomNews {
    /// When the crew was last in it.
    pub explored: Explored,
    /// How many enemies it is believed to hold.
    pub enemies: u32,
}

/// When a crew was last in a room.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Explored {
    /// No member has set foot in it.
    #[default]
    Never,
    /// The last member left after this tick.
    Until(Tick),
    /// A member is in it.
    Now,
}

/// How a door stands. To the eye a locked door is only shut: a lock is found by trying it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum DoorState {
    /// One can walk and see through it.
    Open,
    /// It blocks walking and sight.
    Shut,
    /// It is shut, and opens only to its key.
    Locked,
}

/// An order about doors, containers and items. Each needs its object within reach.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum CrewOrder<A = Label> {
    /// Open a door, unlocking it if the actor carries its key.
    Open(DoorId),
    /// Shut a door.
    Shut(DoorId),
    /// Search a container, which turns out whatever it holds.
    Search(A),
    /// Pick up an item.
    Take(A),
    /// Put down a carried item.
    Drop(A),
    /// Use a health station, or use up one of a carried item.
    Use(A),
}

impl CrewFact {
    /// What this fact is about.
    pub fn key(&self) -> CrewKey {
        match *self {
            CrewFact::Tracker(label, _) => CrewKey::Tracker(label),
            CrewFact::Room(room, _) => CrewKey::Room(room),
            CrewFact::Door(door, _) => CrewKey::Door(door),
        }
    }
}

impl<A> Relabel<A> for CrewFact<A> {
    type With<B> = CrewFact<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> CrewFact<B> {
        match self {
            CrewFact::Tracker(thing, tracker) => CrewFact::Tracker(rename(thing), tracker),
            CrewFact::Room(room, news) => CrewFact::Room(room, news),
            CrewFact::Door(door, state) => CrewFact::Door(door, state),
        }
    }
}

impl<A> Relabel<A> for CrewOrder<A> {
    type With<B> = CrewOrder<B>;

    fn relabel<B>(self, rename: &mut impl FnMut(A) -> B) -> CrewOrder<B> {
        match self {
            CrewOrder::Open(door) => CrewOrder::Open(door),
            CrewOrder::Shut(door) => CrewOrder::Shut(door),
            CrewOrder::Search(container) => CrewOrder::Search(rename(container)),
            CrewOrder::Take(item) => CrewOrder::Take(rename(item)),
            CrewOrder::Drop(item) => CrewOrder::Drop(rename(item)),
            CrewOrder::Use(thing) => CrewOrder::Use(rename(thing)),
        }
    }
}
