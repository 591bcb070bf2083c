//! A server on a small world, and players who remember everything that they were told.

use std::{
    net::SocketAddr,
    ops::{Deref, DerefMut},
    time::{Duration, Instant},
};

use hearsay_client::{
    Client, Config, Fate, Faults, FaultyLink, Login, OrderId, State, Trust, Update,
};
use hearsay_protocol::{Change, Close, Order};
use hearsay_server::{
    realm::Realm,
    serve::{Options, Pace, Server},
};
use hearsay_sim::{Format, GameBox, World, WorldFile};
use tempfile::TempDir;

pub const PATIENCE: Duration = Duration::from_secs(60);
pub const DEAD: Faults =
    Faults { loss: 1.0, duplicates: 0.0, delay: Duration::ZERO, jitter: Duration::ZERO };

const WORLD: &str = include_str!("world.toml");

pub fn realm() -> Realm {
    Realm::new(world_of(WORLD))
}

/// A realm whose first frame is larger than any of QUIC's windows.
pub fn realm_with_large_map() -> Realm {
    let name = "x".repeat(500_000);
    Realm::new(world_of(&format!(
        "{WORLD}[[map.landmarks]]\nname = '{name}'\nkind = 'sign'\nat = [1, 1]"
    )))
}

fn world_of(text: &str) -> World {
    let file = WorldFile::parse(text, Format::Toml, &[]).unwrap();
    World::new(file, 1, GameBox::default()).unwrap()
}

pub struct Rig {
    pub server: Server,
    pub data: TempDir,
}

impl Rig {
    pub fn start() -> Rig {
        Rig::with(realm(), |_| {})
    }

    pub fn with(realm: Realm, change: impl FnOnce(&mut Options)) -> Rig {
        let data = tempfile::tempdir().unwrap();
        let mut options = Options::local(data.path());
        change(&mut options);
        Rig { server: Server::start(realm, options).unwrap(), data }
    }

    /// Stops the server, and serves its world again on the same port.
    pub fn restart(self) -> Rig {
        let options = Options { listen: self.server.address(), ..self.server.options().clone() };
        self.server.stop();
        let realm = Realm::new(self.server.wait().unwrap().world().snapshot().into_world());
        Rig { server: Server::start(realm, options).unwrap(), data: self.data }
    }

    /// Makes hashes and heartbeats, which go by game time, come sooner.
    pub fn hurry(&self) {
        self.server.set_pace(Pace { paused: false, speed: 4.0 });
    }

    pub fn trust(&self) -> Trust {
        Trust::Pin(self.server.certificates().pin().parse().unwrap())
    }

    pub fn link(&self, faults: Faults, seed: u64) -> FaultyLink {
        FaultyLink::start(self.server.address(), faults, seed).unwrap()
    }

    pub fn dial(&self, login: Login) -> Player {
        self.dial_at(self.server.address(), login)
    }

    pub fn dial_at(&self, address: SocketAddr, login: Login) -> Player {
        Player::dial(Config { login, ..Config::new(address, self.trust()) })
    }

    /// A guest who controls an actor.
    pub fn guest(&self) -> Player {
        self.dial(Login::default()).seated()
    }
}

pub struct Player {
    client: Client,
    pub log: Vec<Update>,
}

impl Player {
    pub fn dial(config: Config) -> Player {
        Player { client: Client::connect(config).unwrap(), log: Vec::new() }
    }

    pub fn catch_up(&mut self) {
        self.log.extend(self.client.poll());
    }

    #[track_caller]
    pub fn until<T>(&mut self, mut find: impl FnMut(&Player) -> Option<T>) -> T {
        let deadline = Instant::now() + PATIENCE;
        loop {
            self.catch_up();
            if let Some(found) = find(self) {
                return found;
            }
            assert!(Instant::now() < deadline, "gave up while {:?}", self.state());
            std::thread::sleep(Duration::from_millis(2));
        }
    }

    /// Waits to be let in or refused for good.
    #[track_caller]
    pub fn outcome(&mut self) -> Result<(), Close> {
        self.until(|player| match player.state() {
            State::Playing => Some(Ok(())),
            State::Closed(close) => Some(Err(close.clone())),
            _ => None,
        })
    }

    #[track_caller]
    pub fn joined(mut self) -> Player {
        self.outcome().unwrap();
        self
    }

    #[track_caller]
    pub fn seated(self) -> Player {
        let mut player = self.joined();
        assert!(matches!(player.ask(Order::Take { role: "walker".into() }), Fate::Done(_)));
        player.until(|player| player.view().seat());
        player
    }

    /// Gives an order and waits for its fate.
    #[track_caller]
    pub fn ask(&mut self, order: Order) -> Fate {
        let id = self.client.order(order).unwrap();
        self.until(|player| player.fates(id).pop())
    }

    pub fn fates(&self, order: OrderId) -> Vec<Fate> {
        let fates = self.log.iter().filter_map(|update| match update {
            Update::Order(id, fate) if *id == order => Some(fate.clone()),
            _ => None,
        });
        fates.collect()
    }

    pub fn count(&self, wanted: &Update) -> usize {
        self.log.iter().filter(|update| *update == wanted).count()
    }

    pub fn interruption(&self) -> Option<Close> {
        self.log.iter().find_map(|update| match update {
            Update::Interrupted(close) => Some(close.clone()),
            _ => None,
        })
    }

    /// Waits for the server's next hash, and requires the copy to have matched every one.
    #[track_caller]
    pub fn verify(&mut self) {
        let checked = |matches| Update::View(Change::Checked { matches });
        let before = self.count(&checked(true));
        self.until(|player| (player.count(&checked(true)) > before).then_some(()));
        assert_eq!(self.count(&checked(false)), 0);
    }

    /// Requires that the player has been served all along, and still is.
    #[track_caller]
    pub fn assert_undisturbed(&mut self) {
        assert!(matches!(self.ask(Order::Stop), Fate::Done(_)));
        assert_eq!(self.interruption(), None);
    }
}

impl Deref for Player {
    type Target = Client;

    fn deref(&self) -> &Client {
        &self.client
    }
}

impl DerefMut for Player {
    fn deref_mut(&mut self) -> &mut Client {
        &mut self.client
    }
}

#[track_caller]
pub fn wait_for(mut condition: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !condition() {
        assert!(Instant::now() < deadline, "gave up waiting");
        std::thread::sleep(Duration::from_millis(2));
    }
}
