//! What a player may be told, rule by rule. In each test a hidden thing would have changed the answer.

mod choices;
mod questions;
mod telling;

use hearsay_server::{
    Game, Handle, Harness,
    protocol::{AbilityId, Change, Event, Label, Order, Position, Target},
    realm::ConnectionId,
    sim::chance::Purpose,
};

pub const AMBUSH: &str = include_str!("ambush.toml");

/// Ada at (20, 20), who sees a brute 8 m to her east.
struct Scene {
    test: Harness,
    ada: ConnectionId,
    brute: Handle,
}

impl Scene {
    fn new() -> Scene {
        Scene::of::<()>(1)
    }

    fn of<G: Game>(seed: u64) -> Scene {
        let mut test = Harness::from_toml::<G>(AMBUSH, seed);
        let ada = test.join_as("ada", "archer");
        let mut scene = Scene { test, ada, brute: Handle::NOBODY };
        scene.brute = scene.spawn("brute", 28.0);
        scene.test.world_mut().found_side(scene.brute, "gang");
        scene.test.tick();
        scene
    }

    fn spawn(&mut self, kind: &str, x: f64) -> Handle {
        let world = self.test.world_mut();
        let kind = world.rules().names.kind(kind).unwrap();
        let dice = &mut world.dice(Handle::NOBODY, Purpose::named("test").number(x.to_bits()));
        world.spawn(kind, Position::from_metres(x, 20.0), dice)
    }

    /// Hides a shield-bearer of the brute's side between it and Ada.
    fn lurker(&mut self) -> Handle {
        let (lurker, side) =
            (self.spawn("lurker", 25.0), self.test.world().body(self.brute).unwrap().side);
        self.test.world_mut().set_side(lurker, side);
        lurker
    }

    fn label(&self, actor: Handle) -> Label {
        self.test.label(self.ada, actor).unwrap()
    }

    fn ability(&self, name: &str) -> AbilityId {
        self.test.world().rules().names.ability(name).unwrap()
    }

    fn at_brute(&self, ability: &str) -> Order {
        Order::Act { ability: self.ability(ability), target: Target::Actor(self.label(self.brute)) }
    }

    /// Has an actor that no player controls use an ability. Its events are gone by the next frame.
    fn make_use(&mut self, user: Handle, ability: &str, target: Handle) {
        let ability = self.ability(ability);
        self.test.world_mut().use_ability(user, ability, Target::Actor(target)).unwrap();
    }

    fn pool(&self, actor: Handle, name: &str) -> i32 {
        let world = self.test.world();
        world.pool(actor, world.rules().names.pool(name).unwrap()).unwrap().0
    }

    fn journal(&mut self) -> Vec<Event> {
        let events = self.test.client(self.ada).changes.iter().filter_map(|change| match change {
            Change::Event(event) => Some(event.clone()),
            _ => None,
        });
        events.collect()
    }

    fn bytes(mut self) -> Vec<u8> {
        self.test.client(self.ada).bytes.clone()
    }
}
