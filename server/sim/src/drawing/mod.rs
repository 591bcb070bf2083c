//! Maps drawn as rows of text or in Tiled. A [`Drawing`] is the plain data that both give, and
//! [`Drawing::draw`] turns it into ground, rooms, doors and things to place.

mod doors;
mod layers;
mod rooms;
mod section;
mod sheet;
mod tmx;

use std::collections::BTreeMap;

use hearsay_protocol::{Map, Position, rooms::DoorState};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

pub(crate) use section::draw_all;
use sheet::Sheet;

/// The ground under every door.
pub const DOOR_GROUND: &str = "door";

/// The most tiles in one drawing.
pub const MAX_TILES: usize = 1 << 22;

/// A part of the map, one character to a tile.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub struct Drawing {
    /// Where its north-west corner lies on the map, in metres.
    pub at: [f64; 2],
    /// A Tiled map (`.tmx`) to read the rows, legend and rooms from, relative to the world file.
    pub tiled: Option<String>,
    /// The tiles, from north to south. A space leaves the map as it is.
    pub rows: Vec<String>,
    /// What each character stands for. Unless given here, `#` is the ground `wall`, `.` is floor
    /// and `+` is a shut door.
    pub legend: BTreeMap<String, Symbol>,
    /// The ground under every symbol that names none. By default the map's own shows through.
    pub floor: Option<String>,
    /// Rooms given as rectangles. Enclosed floor becomes a room without being listed.
    pub rooms: Vec<RoomArea>,
}

/// What one character of a drawing stands for.
#[derive(
    Clone, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(default, deny_unknown_fields)]
pub struct Symbol {
    /// The type of ground. Under a door it is always `door`.
    pub ground: Option<String>,
    /// A name for the room that it stands in.
    pub room: Option<String>,
    /// A door, and how it stands at first.
    pub door: Option<DoorStart>,
    /// The kind of item that unlocks the door.
    pub key: Option<String>,
    /// The kind of an actor to place here, such as an item, a container or a station.
    pub thing: Option<String>,
    /// How many of the item there are.
    pub count: Option<u32>,
    /// The crew whose members arrive here.
    pub crew: Option<String>,
}

/// How a door stands when the world begins.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema,
)]
#[serde(rename_all = "snake_case")]
pub enum DoorStart {
    /// Open, until somebody shuts it.
    Open,
    /// Shut, and anybody can open it.
    Shut,
    /// Shut, and only its key opens it.
    Locked,
}

/// A rectangle of a room. Rectangles with one name make one room.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(deny_unknown_fields)]
pub struct RoomArea {
    /// The room's name.
    pub name: String,
    /// The column and row of its north-west tile in the drawing, counted from 0.
    pub at: [u32; 2],
    /// Its width and height in tiles. Walls and doors inside it are left out.
    pub size: [u32; 2],
}

/// What drawings put on a map that is not public.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Fittings {
    /// How each door of the map's layout starts, and the kind of its key.
    pub doors: Vec<(DoorState, Option<String>)>,
    /// Actors to place: where, of what kind, and how many in the pile.
    pub things: Vec<(Position, String, u32)>,
    /// Where the members of each named crew arrive.
    pub arrivals: BTreeMap<String, Vec<Position>>,
}

/// Why a drawing cannot work.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[error("{text}")]
pub struct DrawingFault {
    /// The key to blame, below the drawing's own, such as `rows.3`.
    pub key: String,
    /// What is wrong, and where.
    pub text: String,
}

impl DrawingFault {
    fn new(key: impl Into<String>, text: impl Into<String>) -> DrawingFault {
        DrawingFault { key: key.into(), text: text.into() }
    }

    fn at([column, row]: [usize; 2], text: impl std::fmt::Display) -> DrawingFault {
        let text = format!("at column {column}, row {row} (counting from 0), {text}");
        DrawingFault::new(format!("rows.{row}"), text)
    }
}

impl Drawing {
    /// Adds this drawing's ground, rooms and doors to `map`, and the rest to `fittings`.
    ///
    /// A drawing with no door and no named room has no rooms: it is only ground.
    pub fn draw(&self, map: &mut Map, fittings: &mut Fittings) -> Result<(), DrawingFault> {
        let sheet = Sheet::new(self, map)?;
        let mut rooms = rooms::divide(&sheet, &self.rooms, &map.layout)?;
        doors::hang(&sheet, &mut rooms, &mut map.layout.doors, fittings)?;
        map.layout.rooms.extend(rooms.finish(&sheet));
        map.patches.extend(sheet.patches());
        for tile in sheet.tiles() {
            let Some(symbol) = sheet.symbol(tile) else { continue };
            let (at, count) = (sheet.centre(tile), symbol.count.unwrap_or(1));
            fittings.things.extend(symbol.thing.clone().map(|kind| (at, kind, count)));
            if let Some(crew) = &symbol.crew {
                fittings.arrivals.entry(crew.clone()).or_default().push(at);
            }
        }
        Ok(())
    }
}
