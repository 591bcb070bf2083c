//! Weeks of game time through the real store, with no sockets and no waiting between ticks.

use std::collections::VecDeque;

use anyhow::ensure;
use hearsay_client::protocol::Order;
use hearsay_server::{
    Harness, World,
    serve::Keeper,
    sim::GameBox,
    store::{Folder, Recording, Store},
    worlds,
};
use indicatif::ProgressIterator;

use super::{
    STORAGE, Stage,
    levels::{Levels, SAMPLES, Sample},
};

/// A new guest takes the place of the oldest this often.
const GUEST_SECONDS: u64 = 3600;

pub(super) fn run(stage: &Stage, days: u32) -> anyhow::Result<Levels> {
    let data = tempfile::tempdir()?;
    let world =
        World::new(worlds::read(&stage.world, &stage.settings())?, stage.seed, GameBox::default())?;
    let mut store = Store::start(Folder::lock(data.path())?, &world, &STORAGE)?;
    let setting = world.rules().setting.clone();
    let roles =
        Vec::from_iter(setting.catalogue.roles.iter().filter(|role| role.switch_ticks.is_some()));
    let tick_rate = u64::from(setting.tick_rate);
    let ticks = u64::from(days) * 86_400 * tick_rate;

    let (mut test, mut guests, mut levels) =
        (Harness::new(world), VecDeque::new(), Levels::default());
    for sample in (1..SAMPLES + 1).progress() {
        while test.world().tick().0 < ticks * u64::from(sample) / u64::from(SAMPLES) {
            if test.world().tick().0.is_multiple_of(GUEST_SECONDS * tick_rate) {
                let guest = test.join(&format!("guest-{}", levels.visits));
                if let Some(role) = roles.iter().cycle().nth(levels.visits as usize) {
                    test.order(guest, Order::Take { role: role.name.clone() });
                    test.order(guest, Order::Auto);
                }
                levels.visits += 1;
                guests.push_back(guest);
                guests
                    .drain(..guests.len().saturating_sub(stage.players as usize))
                    .for_each(|guest| test.leave(guest));
            }
            let output = test.tick();
            store.after_tick(test.realm(), output.tick, output.inputs)()?;
            for &guest in &guests {
                test.client(guest).changes.clear();
                test.client(guest).bytes.clear();
            }
        }
        levels.samples.push(Sample::take(test.world(), data.path())?);
    }
    store.finish(test.realm())?;
    let replayed = Recording::open(data.path())?.replay(&GameBox::default())?.world;
    ensure!(replayed.hash() == test.world().hash(), "the stored world is not the one that ran");
    Ok(levels)
}
