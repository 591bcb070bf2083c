use hearsay_server::prelude::*;

/// The game's own state. It is saved with the world, and secret until it is declared.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(crate = "hearsay_server::serde")]
struct Keep {
    slain: u32,
}

impl Game for Keep {
    const NAME: &str = "keep";
    const WORLD: Option<&str> = Some(include_str!("../../../worlds/starter.toml"));

    fn tick(&mut self, world: &mut World) {
        let deaths = world.events().filter(|(_, event)| event.what == What::Died);
        let dead = deaths.filter_map(|(_, event)| event.subject);
        self.slain += dead.filter(|&actor| world.is_a(actor, "goblin")).count() as u32;
        world.declare(Audience::Everyone, Custom::new("score").with("slain", self.slain));
    }
}

fn main() -> std::process::ExitCode {
    hearsay_server::main::<Keep>()
}

#[test]
fn a_slain_goblin_counts_for_everybody() {
    let mut test = Harness::of::<Keep>(&["spawns=[]", "kinds.goblin.pools.health=1"], 1);
    let ada = test.join_as("ada", "hero");
    test.place("goblin", [11.0, 30.0]);
    test.tick();
    let ability = test.world().rules().names.ability("strike").unwrap();
    test.obey(ada, Order::Act { ability, target: Target::Auto }).unwrap();
    assert_eq!(test.client(ada).replica.note("score").unwrap().number("slain"), Some(1.0));
}
