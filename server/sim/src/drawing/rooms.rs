//! Dividing a sheet's floor into [`Rooms`]: listed rectangles first, then each enclosed space.

use std::collections::BTreeMap;

use hearsay_knowledge::rooms::FloorPlan;
use hearsay_protocol::rooms::{Layout, Room, RoomId};

use super::{
    DrawingFault, RoomArea,
    sheet::{Sheet, Tile},
};

/// The rooms of one sheet, numbered after those that the map already has.
pub(super) struct Rooms {
    first: usize,
    /// Each room's name and floor.
    rooms: Vec<(String, Vec<Tile>)>,
    by_name: BTreeMap<String, RoomId>,
    /// By tile, in reading order.
    owners: Vec<Option<RoomId>>,
}

pub(super) fn divide(
    sheet: &Sheet,
    listed: &[RoomArea],
    earlier: &Layout,
) -> Result<Rooms, DrawingFault> {
    refuse_to_cover(sheet, earlier)?;
    let mut rooms = Rooms {
        first: earlier.rooms.len(),
        rooms: Vec::new(),
        by_name: BTreeMap::new(),
        owners: vec![None; sheet.columns * sheet.rows],
    };
    let mut symbols = sheet.tiles().filter_map(|tile| sheet.symbol(tile));
    if listed.is_empty() && !symbols.any(|symbol| symbol.door.is_some() || symbol.room.is_some()) {
        return Ok(rooms);
    }
    for (index, area) in listed.iter().enumerate() {
        let blame = |fault| DrawingFault { key: format!("rooms.{index}"), ..fault };
        rooms.add_listed(sheet, area).map_err(blame)?;
    }
    for tile in sheet.tiles() {
        if let Some(name) = sheet.symbol(tile).and_then(|symbol| symbol.room.as_ref()) {
            let room = rooms.named(name);
            rooms.refuse_overlap(sheet, tile, room)?;
            rooms.flood(sheet, tile, room);
        }
    }
    for tile in sheet.tiles() {
        if Sheet::beside(tile).iter().any(|&next| sheet.is_blank(next)) {
            rooms.flood(sheet, tile, RoomId::OUTSIDE);
        }
    }
    for tile in sheet.tiles() {
        if rooms.is_free_floor(sheet, tile) {
            let room = rooms.add(format!("room {}", rooms.first + rooms.rooms.len()));
            rooms.flood(sheet, tile, room);
        }
    }
    Ok(rooms)
}

fn refuse_to_cover(sheet: &Sheet, earlier: &Layout) -> Result<(), DrawingFault> {
    let plan = FloorPlan::new(earlier);
    for tile in sheet.tiles().filter(|&tile| sheet.symbol(tile).is_some()) {
        if let Some(Room { name, .. }) = earlier.room(plan.room_at(sheet.centre(tile))) {
            let text = format!("this drawing overlaps the room {name:?} of an earlier one");
            return Err(DrawingFault::at(tile, text));
        }
    }
    Ok(())
}

impl Rooms {
    /// The room that a tile of floor belongs to. The map's own ground is outside.
    pub fn at(&self, sheet: &Sheet, tile: Tile) -> Option<RoomId> {
        if sheet.is_blank(tile) {
            return Some(RoomId::OUTSIDE);
        }
        self.owners[sheet.index(tile)?].filter(|_| sheet.is_floor(tile))
    }

    pub fn name(&self, room: RoomId) -> &str {
        self.rooms.get(room.0 as usize - self.first).map_or("the outside", |(name, _)| name)
    }

    /// Gives a tile to a room.
    pub fn give(&mut self, sheet: &Sheet, tile: Tile, room: RoomId) {
        self.owners[tile[1] * sheet.columns + tile[0]] = Some(room);
        if room != RoomId::OUTSIDE && sheet.is_floor(tile) {
            self.rooms[room.0 as usize - self.first].1.push(tile);
        }
    }

    pub fn finish(self, sheet: &Sheet) -> Vec<Room> {
        let room = |(name, floor): (String, Vec<Tile>)| Room {
            name,
            centre: sheet.centre(middle(&floor)),
            areas: Vec::new(),
        };
        let mut rooms: Vec<Room> = self.rooms.into_iter().map(room).collect();
        for (id, block) in sheet.blocks(|tile| self.owners[sheet.index(tile)?]) {
            if id != RoomId::OUTSIDE {
                rooms[id.0 as usize - self.first].areas.push(sheet.area(block));
            }
        }
        rooms
    }

    fn add(&mut self, name: String) -> RoomId {
        self.rooms.push((name, Vec::new()));
        RoomId((self.first + self.rooms.len() - 1) as u32)
    }

    fn named(&mut self, name: &str) -> RoomId {
        let room = self.by_name.get(name).copied().unwrap_or_else(|| self.add(name.into()));
        self.by_name.insert(name.into(), room);
        room
    }

    fn add_listed(&mut self, sheet: &Sheet, area: &RoomArea) -> Result<(), DrawingFault> {
        let (name, [west, north]) = (&area.name, area.at.map(|start| start as usize));
        let (east, south) = (west + area.size[0] as usize, north + area.size[1] as usize);
        let fault = |what| DrawingFault::at([west, north], format!("the room {name:?} {what}"));
        if east > sheet.columns || south > sheet.rows {
            return Err(fault("reaches off the drawing"));
        }
        let room = self.named(name);
        let tiles = (north..south).flat_map(|row| (west..east).map(move |column| [column, row]));
        let floor: Vec<Tile> = tiles.filter(|&tile| sheet.is_floor(tile)).collect();
        if floor.is_empty() {
            return Err(fault("has no floor"));
        }
        for tile in floor {
            self.refuse_overlap(sheet, tile, room)?;
            self.give(sheet, tile, room);
        }
        Ok(())
    }

    fn refuse_overlap(&self, sheet: &Sheet, tile: Tile, room: RoomId) -> Result<(), DrawingFault> {
        let Some(other) = self.at(sheet, tile).filter(|&other| other != room) else {
            return Ok(());
        };
        let (first, second) = (self.name(other), self.name(room));
        Err(DrawingFault::at(tile, format!("the rooms {first:?} and {second:?} overlap")))
    }

    fn is_free_floor(&self, sheet: &Sheet, tile: Tile) -> bool {
        sheet.is_floor(tile) && self.at(sheet, tile).is_none()
    }

    fn flood(&mut self, sheet: &Sheet, from: Tile, room: RoomId) {
        let mut open = vec![from];
        while let Some(tile) = open.pop() {
            if self.is_free_floor(sheet, tile) {
                self.give(sheet, tile, room);
                open.extend(Sheet::beside(tile));
            }
        }
    }
}

/// The tile nearest to the mean of all, which in a bent room may not itself be floor.
fn middle(floor: &[Tile]) -> Tile {
    let mean = |axis: usize| floor.iter().map(|tile| tile[axis]).sum::<usize>() / floor.len();
    let (column, row) = (mean(0), mean(1));
    let off = |tile: &Tile| (tile[0].abs_diff(column) + tile[1].abs_diff(row), *tile);
    floor.iter().copied().min_by_key(off).unwrap_or([column, row])
}
