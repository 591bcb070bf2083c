//! A ship of square rooms in a grid, and a crew aboard it, for tests and benchmarks.

use hearsay_knowledge::{
    Handle,
    rooms::{Member, Sighting},
};
use hearsay_protocol::{
    KindId, Position,
    rooms::{Area, Door, Layout, Room, RoomId, Sort},
};

/// Rooms 10 m square, with a door between each pair of neighbours.
pub fn grid(columns: u32, rows: u32) -> Layout {
    let mut layout = Layout::default();
    for id in 0..columns * rows {
        let (column, row) = (id % columns, id / columns);
        let at = |x, y| Position::from_metres(f64::from(column * 10 + x), f64::from(row * 10 + y));
        let areas = vec![Area { from: at(0, 0), to: at(10, 10) }];
        layout.rooms.push(Room { name: format!("room {id}"), centre: at(5, 5), areas });
        let door = |next, at| Door { rooms: [RoomId(id), RoomId(next)], at, shuts: true };
        layout.doors.extend((column + 1 < columns).then(|| door(id + 1, at(9, 5))));
        layout.doors.extend((row + 1 < rows).then(|| door(id + columns, at(5, 9))));
    }
    layout
}

/// The actor with this number.
pub fn actor(number: u32) -> Handle {
    Handle::new(number as usize, number.wrapping_mul(0x9E37_79B9))
}

/// A member in the middle of a room.
pub fn member(layout: &Layout, number: u32, room: u32) -> Member {
    Member { actor: actor(1_000_000 + number), at: layout.rooms[room as usize].centre }
}

/// One thing seen in the middle of a room.
pub fn sighting(layout: &Layout, number: u32, sort: Sort, room: u32) -> Sighting {
    let at = layout.rooms[room as usize].centre;
    Sighting { thing: actor(number), kind: KindId(sort as u16), sort, at, count: 1 }
}
