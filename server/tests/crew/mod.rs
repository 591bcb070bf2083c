//! Crews in the real simulation, as their players see them.

mod belief;
mod doors;
mod things;
mod worlds;

use hearsay_client::Crew;
use hearsay_knowledge::{Handle, rooms::CrewKnowledge};
use hearsay_protocol::{
    Done, Label, Order, Position, Refusal,
    rooms::{CrewOrder, RoomId},
};
use hearsay_server::{Harness, realm::ConnectionId};
use hearsay_sim::chance::{Dice, Purpose};

const SHIP: &str = include_str!("ship.toml");

/// The test ship, with the player Ada in its crew.
struct Ship {
    test: Harness,
    ada: ConnectionId,
}

impl Ship {
    fn new() -> Ship {
        Ship::from_toml(SHIP)
    }

    fn from_toml(text: &str) -> Ship {
        let mut test = Harness::from_toml::<()>(text, 1);
        let ada = test.join_as("ada", "crew");
        test.run_seconds(0.5);
        Ship { test, ada }
    }

    fn room(&self, number: u32) -> RoomId {
        self.test.world().rules().setting.map.layout.room_named(&number.to_string()).unwrap()
    }

    fn centre(&self, number: u32) -> Position {
        self.test.world().rules().setting.map.layout.room(self.room(number)).unwrap().centre
    }

    fn position(&self, actor: Handle) -> Position {
        self.test.world().body(actor).unwrap().position
    }

    fn room_of(&self, player: ConnectionId) -> RoomId {
        self.test.world().rules().crews.plan.room_at(self.position(self.test.actor(player)))
    }

    /// The first that the drawing placed of a kind.
    fn the(&self, kind: &str) -> Handle {
        let kind = self.test.world().rules().names.kind(kind).unwrap();
        self.test.world().bodies().find(|body| body.kind == kind).unwrap().handle
    }

    fn spawn(&mut self, kind: &str, room: u32) -> Handle {
        let (at, world) = (self.centre(room), self.test.world_mut());
        let dice = &mut Dice::new(room.into(), world.tick(), Purpose::named(kind));
        world.spawn(world.rules().names.kind(kind).unwrap(), at, dice)
    }

    fn pool(&self, actor: Handle, pool: &str) -> i32 {
        let world = self.test.world();
        world.pool(actor, world.rules().names.pool(pool).unwrap()).unwrap().0
    }

    fn wound_ada(&mut self) {
        let (ada, world) = (self.test.actor(self.ada), self.test.world_mut());
        world.change_pool(ada, world.rules().names.pool("health").unwrap(), -50, None);
    }

    fn knows(&self) -> &CrewKnowledge {
        self.test.world().crew_knowledge(self.test.actor(self.ada)).unwrap()
    }

    /// What Ada's client holds.
    fn told(&mut self) -> Crew<'_> {
        Crew::of(&self.test.client(self.ada).replica)
    }

    fn label(&self, actor: Handle) -> Label {
        self.test.label(self.ada, actor).unwrap()
    }

    fn order(&mut self, order: CrewOrder) -> Result<Done, Refusal> {
        self.test.obey(self.ada, Order::Crew(order))
    }

    /// Runs until something holds, checking Ada's copy against her view on every tick.
    #[track_caller]
    fn run_until(&mut self, mut is_done: impl FnMut(&Ship) -> bool) {
        for _ in 0..1200 {
            if is_done(self) {
                return;
            }
            self.test.tick();
            self.test.verify(self.ada).unwrap();
        }
        panic!("it did not happen within a minute");
    }

    /// Sends Ada to a point, and waits for her to stop and look about.
    fn walk_to(&mut self, goal: Position) {
        self.test.obey(self.ada, Order::GoTo(goal)).unwrap();
        self.run_until(|ship| !ship.test.world().is_travelling(ship.test.actor(ship.ada)));
        self.test.run_seconds(0.3);
    }

    fn visit(&mut self, room: u32) {
        self.walk_to(self.centre(room));
        assert_eq!(self.room_of(self.ada), self.room(room));
    }
}
