//! What a player's crew knows, as typed data: the [`Crew`].

use hearsay_protocol::{
    Fact, FactKey, Label, Position, Replica,
    rooms::{CrewFact, CrewKey, Door, DoorId, DoorState, Layout, Room, RoomId, RoomNews, Tracker},
};

/// The trackers, rooms and doors in a player's copy of their view.
///
/// ```
/// use hearsay_client::{Crew, protocol::Replica};
///
/// fn describe(view: &Replica) {
///     let crew = Crew::of(view);
///     for (id, room, news) in crew.rooms() {
///         println!("{}: {} enemies", room.name, news.enemies);
///         for (label, tracker) in crew.trackers_in(id) {
///             println!("  {label:?}, seen {:.0} s ago", crew.age_seconds(&tracker));
///         }
///     }
/// }
/// ```
#[derive(Clone, Copy, Debug)]
pub struct Crew<'a> {
    view: &'a Replica,
}

impl<'a> Crew<'a> {
    /// Reads a view. For a player who is in no crew, nothing is known beyond the layout.
    pub fn of(view: &'a Replica) -> Crew<'a> {
        Crew { view }
    }

    /// Everything that the crew tracks. A thing in sight is placed where it is now.
    pub fn trackers(self) -> impl Iterator<Item = (Label, Tracker)> + 'a {
        let key = |label| FactKey::Crew(CrewKey::Tracker(Label(label)));
        let facts = self.view.facts().range(key(0)..=key(u64::MAX));
        facts.filter_map(move |(_, fact)| self.as_tracker(fact))
    }

    /// The things believed to be in a room.
    pub fn trackers_in(self, room: RoomId) -> impl Iterator<Item = (Label, Tracker)> + 'a {
        self.trackers().filter(move |(_, tracker)| tracker.room == room)
    }

    /// What the crew believes of one thing.
    pub fn tracker(self, label: Label) -> Option<Tracker> {
        Some(self.as_tracker(self.fact(CrewKey::Tracker(label))?)?.1)
    }

    /// How long ago a thing was seen, as of the latest frame. It is 0 for one in sight.
    pub fn age_seconds(self, tracker: &Tracker) -> f64 {
        let ticks = tracker.last_seen.map_or(0, |seen| self.view.tick().since(seen));
        ticks as f64 / self.view.setting().map_or(1.0, |setting| setting.tick_rate.into())
    }

    /// Every room of the map, with what the crew knows of it.
    pub fn rooms(self) -> impl Iterator<Item = (RoomId, &'a Room, RoomNews)> + 'a {
        let rooms = (0..).map(RoomId).zip(&self.layout().rooms);
        rooms.map(move |(id, room)| (id, room, self.room(id)))
    }

    /// When the crew was last in a room, and how many enemies it believes are there.
    pub fn room(self, room: RoomId) -> RoomNews {
        match self.fact(CrewKey::Room(room)) {
            Some(Fact::Crew(CrewFact::Room(_, news))) => *news,
            _ => RoomNews::default(),
        }
    }

    /// Every door of the map, as the crew last saw or tried it.
    pub fn doors(self) -> impl Iterator<Item = (DoorId, &'a Door, Option<DoorState>)> + 'a {
        let doors = (0..).map(DoorId).zip(&self.layout().doors);
        doors.map(move |(id, door)| (id, door, self.door(id)))
    }

    /// A door as the crew last saw or tried it, or `None` if it never has.
    pub fn door(self, door: DoorId) -> Option<DoorState> {
        match self.fact(CrewKey::Door(door)) {
            Some(Fact::Crew(CrewFact::Door(_, state))) => Some(*state),
            _ => None,
        }
    }

    /// The door nearest to a point that can be opened and shut, such as for an "open" key.
    pub fn nearest_door(self, to: Position) -> Option<DoorId> {
        let doors = (0..).map(DoorId).zip(&self.layout().doors).filter(|(_, door)| door.shuts);
        doors.min_by_key(|(_, door)| door.at.distance_squared(to)).map(|(id, _)| id)
    }

    fn layout(self) -> &'a Layout {
        static NO_ROOMS: Layout = Layout { rooms: Vec::new(), doors: Vec::new() };
        self.view.setting().map_or(&NO_ROOMS, |setting| &setting.map.layout)
    }

    fn fact(self, key: CrewKey) -> Option<&'a Fact> {
        self.view.facts().get(&FactKey::Crew(key))
    }

    fn as_tracker(self, fact: &Fact) -> Option<(Label, Tracker)> {
        let Fact::Crew(CrewFact::Tracker(label, mut tracker)) = *fact else { return None };
        if let (None, Some(actor)) = (tracker.last_seen, self.view.actor(label)) {
            tracker.at = actor.position_at(self.view.tick());
        }
        Some((label, tracker))
    }
}
