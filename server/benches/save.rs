//! What copying and saving a world costs, at 1,226 actors and at ten times that.

use std::hint::black_box;

use criterion::{Criterion, criterion_group, criterion_main};
use hearsay_server::{Harness, World, protocol::Order, sim::GameBox};

/// A shipped world that has been played for a while, cut down to this many actors.
fn world_of(name: &str, actors: usize) -> Harness {
    let laid_out =
        |players: usize| Harness::shipped::<()>(name, &[&format!("players={players}")], 1);
    let mut sizes = (actors / 20..).step_by(actors / 500).map(laid_out);
    let mut test =
        sizes.find(|test| test.world().actor_count() > actors).expect("worlds grow with players");
    let role = test.world().rules().names.roles[0].clone();
    for index in 0..actors / 10 {
        let player = test.join(&format!("player {index}"));
        test.order(player, Order::Take { role: role.clone() });
    }
    test.run_seconds(20.0);
    let world = test.world_mut();
    let is_spare = |actor: &_| world.actor(*actor).is_some_and(|actor| actor.player.is_none());
    let spare = Vec::from_iter(world.bodies().map(|body| body.handle).filter(is_spare));
    let excess = world.actor_count().saturating_sub(actors);
    spare.iter().rev().take(excess).for_each(|&actor| world.remove(actor));
    test.tick();
    test
}

fn save(criterion: &mut Criterion) {
    for (name, actors) in [("meadow", 1226), ("vale", 1226), ("vale", 12_260)] {
        let mut test = world_of(name, actors);
        let world = test.world_mut();
        let mut group = criterion.benchmark_group(format!("{name}/{} actors", world.actor_count()));
        let mut snapshot = world.snapshot();
        let text = snapshot.to_text().expect("the world has a text form");
        group.bench_function("snapshot", |timer| {
            timer.iter(|| world.snapshot_into(black_box(&mut snapshot)))
        });
        group.bench_function("roll back", |timer| {
            timer.iter(|| world.roll_back(black_box(&snapshot)))
        });
        group.bench_function("fingerprint", |timer| timer.iter(|| black_box(&world).fingerprint()));
        group.bench_function("write text", |timer| timer.iter(|| snapshot.to_text()));
        group.bench_function("read text", |timer| {
            timer.iter(|| World::from_text(&text, &GameBox::default()))
        });
    }
}

criterion_group!(benches, save);
criterion_main!(benches);
