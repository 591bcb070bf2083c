//! The [`FloorPlan`]: a layout indexed for questions. All crews share one.

use hearsay_protocol::{
    Position,
    rooms::{DoorId, Layout, RoomId},
};

/// Which room covers a point, and where each room's doors lead.
#[derive(Clone, Debug, Default)]
pub struct FloorPlan {
    /// By room, with the outside last.
    exits: Vec<Vec<(DoorId, RoomId)>>,
    /// Each `y` at which an area starts or ends, in order.
    edges: Vec<i32>,
    /// For the band below each edge, the rooms that cross it from west to east.
    bands: Vec<Vec<Span>>,
}

#[derive(Clone, Copy, Debug)]
struct Span {
    west: i32,
    east: i32,
    room: RoomId,
}

impl FloorPlan {
    /// Indexes a layout whose areas do not overlap.
    pub fn new(layout: &Layout) -> FloorPlan {
        let areas = || {
            let rooms = layout.rooms.iter().zip(0..);
            rooms.flat_map(|(room, id)| room.areas.iter().map(move |area| (RoomId(id), area)))
        };
        let mut edges: Vec<i32> = areas().flat_map(|(_, area)| [area.from.y, area.to.y]).collect();
        edges.sort_unstable();
        edges.dedup();

        let mut bands = vec![Vec::new(); edges.len()];
        let band = |y| edges.partition_point(|&edge| edge < y);
        for (room, area) in areas() {
            for spans in bands[..band(area.to.y)].iter_mut().skip(band(area.from.y)) {
                spans.push(Span { west: area.from.x, east: area.to.x, room });
            }
        }
        bands.iter_mut().for_each(|spans| spans.sort_by_key(|span| (span.west, span.east)));

        let mut exits = vec![Vec::new(); layout.rooms.len() + 1];
        for (door, id) in layout.doors.iter().zip(0..) {
            let [first, second] = door.rooms;
            for (from, to) in [(first, second), (second, first)] {
                exits[layout.rooms.len().min(from.0 as usize)].push((DoorId(id), to));
            }
        }
        FloorPlan { exits, edges, bands }
    }

    /// The room that covers a point.
    pub fn room_at(&self, at: Position) -> RoomId {
        let band = self.edges.partition_point(|&edge| edge <= at.y).checked_sub(1);
        let spans = band.map_or(&[][..], |band| &self.bands[band]);
        let span = spans[..spans.partition_point(|span| span.west <= at.x)].last();
        span.filter(|span| at.x < span.east).map_or(RoomId::OUTSIDE, |span| span.room)
    }

    /// A room's doors in order, each with the room beyond it.
    pub fn exits(&self, room: RoomId) -> &[(DoorId, RoomId)] {
        self.exits.get(room.0 as usize).or(self.exits.last()).map_or(&[], Vec::as_slice)
    }
}
