//! A game with state of its own, players who give random orders, and a realm with a real store.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
};

use hearsay_protocol::{
    AbilityId, Custom, Done, Heading, Order, Position, Refusal, Replica, Target, Tick,
};
use hearsay_server::{
    Game, Handle, Harness, World,
    realm::{ConnectionId, TickOutput},
    serve::Keeper,
    store::{Folder, Settings, Store},
};
use hearsay_sim::{Audience, GameBox, Input, PlayerId};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use serde::{Deserialize, Serialize};

/// Counts how often each of its own orders was carried out. The stored fixtures hold this state.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Ledger {
    pub ticks: u64,
    pub entries: BTreeMap<String, u32>,
}

impl Game for Ledger {
    fn tick(&mut self, _: &mut World) {
        self.ticks += 1;
    }

    fn order(
        &mut self,
        world: &mut World,
        player: PlayerId,
        order: &Custom<Handle>,
    ) -> Result<Done<Handle>, Refusal> {
        *self.entries.entry(order.name.clone()).or_default() += 1;
        world.declare(Audience::Player(player), Custom::new("last").with("entry", &order.name[..]));
        Ok(Done::default())
    }
}

pub fn ledger() -> GameBox {
    GameBox::of::<Ledger>()
}

pub fn random_order(view: &Replica, random: &mut StdRng) -> Order {
    let Some(setting) = view.setting() else { return Order::Stop };
    let extent = setting.map.extent();
    match (view.seat(), random.random_range(0..20)) {
        (None, _) | (_, 0) => (setting.catalogue.roles.choose(random))
            .map_or(Order::Stop, |role| Order::Take { role: role.name.clone() }),
        (_, 1..4) => Order::Auto,
        (_, 4..8) => {
            Order::Act { ability: AbilityId(random.random_range(0..6)), target: Target::Auto }
        }
        (_, 8..12) => Order::GoTo(Position {
            x: random.random_range(0..extent.x),
            y: random.random_range(0..extent.y),
        }),
        (_, 12) => Order::Custom(Custom::new("mark")),
        _ => Order::Walk(Heading(random.random())),
    }
}

/// A small shipped world in which players come, go and give orders.
pub struct Stage {
    pub test: Harness,
    pub store: Option<Store>,
    players: BTreeMap<&'static str, ConnectionId>,
    random: StdRng,
}

impl Stage {
    pub const NAMES: [&str; 4] = ["ada", "bo", "cy", "di"];

    pub fn of<G: Game>(world: &str) -> Stage {
        Stage::with(Harness::shipped::<G>(world, &["players=4"], 7))
    }

    pub fn with(test: Harness) -> Stage {
        Stage { test, store: None, players: BTreeMap::new(), random: StdRng::seed_from_u64(7) }
    }

    /// Records from here on. It takes no snapshot by the clock, so that tests know what is stored.
    pub fn stored_in(self, data: &Path) -> Stage {
        let store = Store::start(Folder::lock(data).unwrap(), self.world(), &unhurried()).unwrap();
        Stage { store: Some(store), ..self }
    }

    pub fn world(&self) -> &World {
        self.test.world()
    }

    /// Runs some ticks, and returns the inputs of each.
    pub fn play(&mut self, ticks: usize) -> Vec<Vec<Input>> {
        (0..ticks).map(|_| self.tick()).collect()
    }

    fn tick(&mut self) -> Vec<Input> {
        let name = *Self::NAMES.choose(&mut self.random).unwrap();
        match self.players.get(name) {
            None => _ = self.players.insert(name, self.test.join(name)),
            Some(_) if self.random.random_ratio(1, 40) => {
                self.test.leave(self.players.remove(name).unwrap())
            }
            Some(&player) => {
                let order = random_order(&self.test.client(player).replica, &mut self.random);
                self.test.order(player, order);
            }
        }
        let TickOutput { tick, inputs, .. } = self.test.tick();
        if let Some(store) = &mut self.store {
            store.after_tick(self.test.realm(), tick, inputs.clone())().unwrap();
        }
        inputs
    }

    /// Stops in order, with a last snapshot.
    pub fn stop(&mut self) {
        self.store.take().unwrap().finish(self.test.realm()).unwrap();
    }

    /// Stops with no last snapshot.
    pub fn crash(&mut self) {
        self.store = None;
    }
}

pub fn unhurried() -> Settings {
    Settings { snapshot_seconds: 3600, ..Settings::default() }
}

pub fn resume(data: &Path, game: &GameBox) -> anyhow::Result<World> {
    Ok(Folder::lock(data)?.resume(game, &Settings::default())?.expect("a world was stored"))
}

/// The whole message of an error that must occur.
#[track_caller]
pub fn complaint<T>(outcome: anyhow::Result<T>) -> String {
    format!("{:#}", outcome.err().expect("it should have failed"))
}

pub fn snapshot_path(data: &Path, tick: Tick) -> PathBuf {
    data.join(format!("world/snapshot-{:012}.json.zst", tick.0))
}

/// The files that hold a world. SQLite's index of its log is scratch, and so is an empty log.
pub fn stored_files(data: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let paths = std::fs::read_dir(data.join("world")).unwrap().map(|entry| entry.unwrap().path());
    let files = paths.map(|path| (path.clone(), std::fs::read(path).unwrap()));
    files
        .filter(|(path, bytes)| !bytes.is_empty() && !path.ends_with("inputs.sqlite-shm"))
        .collect()
}
