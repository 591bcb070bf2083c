//! What players are sent, through the real tick and frame path.

mod budget;
mod copies;
mod hidden;
mod slow_readers;

use hearsay_server::{
    Handle, Harness, protocol::Position, realm::ConnectionId, sim::chance::Purpose,
};

fn arena(seed: u64) -> Harness {
    Harness::from_toml::<()>(include_str!("arena.toml"), seed)
}

/// The arena with nobody in it but one seer, who stands at (10, 50).
fn lone_seer() -> (Harness, ConnectionId) {
    let text = include_str!("arena.toml");
    let (rules, roles) =
        (text.split("[[spawns]]").next().unwrap(), text.split_at(text.find("[roles").unwrap()).1);
    let mut test = Harness::from_toml::<()>(
        &format!("{rules}{roles}").replace("every = 0.2", "every = 1e6"),
        1,
    );
    let seer = test.join_as("seer", "seer");
    let actor = test.actor(seer);
    assert!(test.world_mut().teleport(actor, Position::from_metres(10.0, 50.0)));
    test.tick();
    (test, seer)
}

fn spawn(test: &mut Harness, kind: &str, [x, y]: [f64; 2], number: u64) -> Handle {
    let world = test.world_mut();
    let kind = world.rules().names.kind(kind).unwrap();
    let dice = &mut world.dice(Handle::NOBODY, Purpose::named("test").number(number));
    world.spawn(kind, Position::from_metres(x, y), dice)
}
