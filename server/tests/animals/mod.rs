//! Animals: how they live, learn, share and act on memory, and what their players are told.

mod behaviour;
mod learning;
mod living;
mod players;
mod sharing;
mod vale;

use hearsay_knowledge::memory::{Topic, Verdict};
use hearsay_server::{
    Handle, Harness,
    protocol::{Done, PlaceCategory, Position, Refusal, Target},
    sim::{Format, GameBox, World, WorldFile, chance::Purpose},
};

/// The world `glade.toml`, with ways to set a scene in it.
struct Glade(Harness);

fn glade_world(settings: &[&str]) -> Result<World, String> {
    let settings: Vec<_> = settings.iter().map(|setting| setting.to_string()).collect();
    WorldFile::parse(include_str!("glade.toml"), Format::Toml, &settings)
        .and_then(|file| World::new(file, 1, GameBox::default()))
        .map_err(|faults| faults.to_string())
}

fn at([x, y]: [i32; 2]) -> Position {
    Position::from_metres(x.into(), y.into())
}

impl Glade {
    fn new(settings: &[&str]) -> Glade {
        Glade(Harness::new(glade_world(settings).unwrap()))
    }

    fn world(&self) -> &World {
        self.0.world()
    }

    fn run(&mut self, seconds: f64) {
        self.0.run_seconds(seconds);
    }

    /// Adds a newborn actor, and runs a tick so that it can be seen.
    fn add(&mut self, kind: &str, point: [i32; 2]) -> Handle {
        let world = self.0.world_mut();
        let kind = world.rules().names.kind(kind).unwrap();
        let mut dice = world.dice(Handle::NOBODY, Purpose::named("test"));
        let actor = world.spawn(kind, at(point), &mut dice);
        self.0.tick();
        actor
    }

    fn put(&mut self, actor: Handle, point: [i32; 2]) {
        assert!(self.0.world_mut().teleport(actor, at(point)));
    }

    fn act(&mut self, user: Handle, ability: &str) -> Result<Done<Handle>, Refusal> {
        self.run(0.5);
        let ability = self.world().rules().names.ability(ability).unwrap();
        self.0.world_mut().use_ability(user, ability, Target::Auto)
    }

    fn pool(&self, actor: Handle, pool: &str) -> i32 {
        self.world().pool(actor, self.world().rules().names.pool(pool).unwrap()).unwrap().0
    }

    fn position(&self, actor: Handle) -> Position {
        self.world().body(actor).unwrap().position
    }

    fn food_at(&self, point: [i32; 2]) -> Topic {
        Topic::Place(PlaceCategory::Food, self.world().rules().ecology.grain.spot(at(point)))
    }

    fn company_at(&self, point: [i32; 2]) -> Topic {
        Topic::Place(PlaceCategory::Company, self.world().rules().ecology.grain.spot(at(point)))
    }

    fn as_food(&self, kind: &str) -> Topic {
        Topic::Food(self.world().rules().names.kind(kind).unwrap())
    }

    fn teach(&mut self, actor: Handle, topic: Topic, verdict: Verdict) {
        self.0.world_mut().teach(actor, topic, verdict);
    }

    fn verdict(&self, actor: Handle, topic: Topic) -> Option<Verdict> {
        self.world().actor(actor).unwrap().memory.verdict(topic)
    }
}
