//! Finding which rooms each door of a sheet joins, and the gaps where rooms meet without one.

use std::collections::BTreeSet;

use hearsay_protocol::rooms::{Door, DoorState, RoomId};

use super::{
    DoorStart, DrawingFault, Fittings,
    rooms::Rooms,
    sheet::{Sheet, Tile},
};

pub(super) fn hang(
    sheet: &Sheet,
    rooms: &mut Rooms,
    doors: &mut Vec<Door>,
    fittings: &mut Fittings,
) -> Result<(), DrawingFault> {
    let mut gaps = BTreeSet::new();
    for tile in sheet.tiles() {
        let Some(symbol) = sheet.symbol(tile) else { continue };
        let at = sheet.centre(tile);
        if let Some(start) = symbol.door {
            let joined = joined_by_door(sheet, rooms, tile)?;
            rooms.give(sheet, tile, joined[0]);
            doors.push(Door { rooms: joined, at, shuts: true });
            let state = match start {
                DoorStart::Open => DoorState::Open,
                DoorStart::Shut => DoorState::Shut,
                DoorStart::Locked => DoorState::Locked,
            };
            fittings.doors.push((state, symbol.key.clone()));
        } else if let Some(room) = rooms.at(sheet, tile) {
            for beyond in Sheet::beside(tile).into_iter().filter_map(|next| rooms.at(sheet, next)) {
                if room < beyond && gaps.insert([room, beyond]) {
                    doors.push(Door { rooms: [room, beyond], at, shuts: false });
                    fittings.doors.push((DoorState::Open, None));
                }
            }
        }
    }
    Ok(())
}

fn joined_by_door(sheet: &Sheet, rooms: &Rooms, tile: Tile) -> Result<[RoomId; 2], DrawingFault> {
    let sides: BTreeSet<RoomId> =
        Sheet::beside(tile).into_iter().filter_map(|next| rooms.at(sheet, next)).collect();
    let why = match Vec::from_iter(sides)[..] {
        [first, second] => return Ok([first, second]),
        [] => "a door joins nothing: there is no floor beside it".into(),
        [only] => format!("a door joins nothing: only {:?} lies beside it", rooms.name(only)),
        _ => "a door touches more than two rooms: put wall on either side of it".to_string(),
    };
    Err(DrawingFault::at(tile, why))
}
