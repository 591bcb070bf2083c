//! The realm, its store and the SDK's sessions on a virtual clock, through random faults and back.
//!
//! `HEARSAY_SIMULATION_SEEDS=100..200` tries other seeds, or repeats one that failed.

use std::{
    collections::{BTreeMap, VecDeque},
    panic::catch_unwind,
    time::{Duration, Instant},
};

use hearsay_client::{Fate, Login, OrderId, Output, Session, State, Update};
use hearsay_protocol::{
    Change, CloseCode, Custom, Greeting, Hello, Label, MAX_MESSAGE_BYTES, Order, Relabel, Repeater,
    Secret, Tick, codec,
};
use hearsay_server::{Harness, realm::ConnectionId, serve::Keeper};
use rand::{RngExt, SeedableRng, rngs::StdRng};
use tempfile::TempDir;

use super::stage::{Ledger, Stage, ledger, random_order, resume};

const STEP: Duration = Duration::from_millis(50);
const FAULTY_STEPS: u64 = 600;
/// Longer than the longest stall and the longest wait to redial together.
const HEALING_STEPS: u64 = 260;

/// One way of a QUIC stream: a lost packet holds up all that follows it.
#[derive(Default)]
struct Stream {
    queue: VecDeque<Vec<u8>>,
    blocked_until: u64,
}

impl Stream {
    fn take(&mut self, step: u64) -> Vec<u8> {
        if step < self.blocked_until {
            Vec::new()
        } else {
            self.queue.drain(..).flatten().collect()
        }
    }
}

#[derive(Default)]
struct Link {
    up: Stream,
    down: Stream,
    datagrams: Vec<(u64, Vec<u8>)>,
    connection: Option<ConnectionId>,
    repeater: Repeater,
    frames: u64,
}

struct Player {
    name: &'static str,
    session: Session,
    link: Option<Link>,
    shown: Tick,
    /// The fate of each order, and its entry in the ledger if it makes one.
    orders: BTreeMap<OrderId, (Option<String>, Option<Fate>)>,
}

struct Simulation {
    stage: Stage,
    data: TempDir,
    players: Vec<Player>,
    random: StdRng,
    /// Each packet's chance of being lost.
    loss: f64,
    step: u64,
    now: Instant,
}

impl Simulation {
    fn new(seed: u64) -> Simulation {
        let (data, mut random, now) =
            (tempfile::tempdir().unwrap(), StdRng::seed_from_u64(seed), Instant::now());
        let world = ["vale", "derelict", "meadow"][seed as usize % 3];
        let stage = Stage::with(Harness::shipped::<Ledger>(world, &["players=4"], seed))
            .stored_in(data.path());
        let players = Vec::from(Stage::NAMES.map(|name| {
            let login = Login { name: Some(name.into()), ..Login::default() };
            let session = Session::new(login, Secret(random.random()), now);
            Player { name, session, link: None, shown: Tick(0), orders: BTreeMap::new() }
        }));
        Simulation {
            stage,
            data,
            players,
            loss: random.random_range(0.05..0.3),
            random,
            step: 0,
            now,
        }
    }

    fn run(mut self) {
        for _ in 0..FAULTY_STEPS {
            self.strike();
            self.give_orders();
            self.advance();
        }
        self.loss = 0.0;
        // A copy equals its view only while nothing is deferred, and a respawn can fill the budget.
        self.stage.test.realm().set_budget(1 << 20);
        (0..HEALING_STEPS).for_each(|_| self.advance());
        self.players.iter().for_each(|player| player.assert_converged(&mut self.stage.test));
    }

    fn strike(&mut self) {
        if self.random.random_ratio(1, 150) {
            self.restart();
        }
        for player in &mut self.players {
            let Some(link) = &mut player.link else { continue };
            let until = self.step + self.random.random_range(5..160);
            match self.random.random_range(0..400) {
                0 => link.down.blocked_until = until,
                1 => link.up.blocked_until = until,
                2 => (link.up.blocked_until, link.down.blocked_until) = (until, until),
                3 => {
                    link.connection.inspect(|&connection| self.stage.test.leave(connection));
                    player.hang_up(self.now);
                }
                // The server does not notice this one.
                4 => player.hang_up(self.now),
                _ => {}
            }
        }
    }

    fn restart(&mut self) {
        if self.random.random() {
            self.stage.stop();
        } else {
            // The server dies with a tick run and not yet recorded.
            self.read_clients();
            self.stage.test.realm().tick();
            self.stage.crash();
        }
        let world = resume(self.data.path(), &ledger()).unwrap();
        self.stage = Stage::with(Harness::new(world)).stored_in(self.data.path());
        self.players.iter_mut().for_each(|player| player.hang_up(self.now));
    }

    fn give_orders(&mut self) {
        for player in &mut self.players {
            let entry = format!("{} {}", player.name, self.step);
            let (entry, order) = match self.random.random_range(0..8) {
                0 => (Some(entry.clone()), Order::Custom(Custom::new(entry))),
                1 => (None, random_order(player.session.view(), &mut self.random)),
                _ => continue,
            };
            if let Ok(id) = player.session.order(order, self.now) {
                assert!(
                    player.orders.insert(id, (entry, None)).is_none(),
                    "a number was used twice"
                );
            }
        }
    }

    fn advance(&mut self) {
        (self.step, self.now) = (self.step + 1, self.now + STEP);
        self.read_clients();
        let output = self.stage.test.realm().tick();
        let store = self.stage.store.as_mut().unwrap();
        store.after_tick(self.stage.test.realm(), output.tick, output.inputs)().unwrap();
        assert!(output.dropped.is_empty(), "no stall is long enough for {:?}", output.dropped);
        for player in &mut self.players {
            let Some(link) = &mut player.link else { continue };
            let frame = output.frames.iter().find(|(to, _)| Some(*to) == link.connection);
            link.carry(frame.map(|(_, frame)| frame), self.step, self.loss, &mut self.random);
            player.receive(self.step, self.now);
        }
    }

    fn read_clients(&mut self) {
        for player in &mut self.players {
            while let Some(output) = player.session.poll_output(self.now) {
                match output {
                    Output::Dial => player.link = Some(Link::default()),
                    Output::Send(bytes) => player.link.as_mut().unwrap().up.queue.push_back(bytes),
                }
            }
            player.link.iter_mut().for_each(|link| link.serve(&mut self.stage.test, self.step));
        }
    }
}

impl Link {
    fn serve(&mut self, test: &mut Harness, step: u64) {
        let bytes = self.up.take(step);
        let mut stream = &bytes[..];
        while let Some(body) = codec::take_prefixed(&mut stream, MAX_MESSAGE_BYTES).unwrap() {
            match self.connection {
                Some(from) => {
                    test.realm().receive(from, codec::decode_message(body).unwrap()).unwrap()
                }
                None => self.greet(test, Hello::decode(body).unwrap().name.unwrap()),
            }
        }
    }

    fn greet(&mut self, test: &mut Harness, name: String) {
        let connection = self.connection.insert(test.join(&name));
        let known = test.world().player(connection.player);
        let answers = known.iter().flat_map(|player| player.answers.after(0));
        let greeting = Greeting {
            name,
            last_order: known.map_or(0, |player| player.last_order),
            answers: answers.map(|answer| answer.relabel(&mut |_| Label::UNSEEN)).collect(),
        };
        let mut bytes = Vec::new();
        codec::write_message(&greeting, &mut bytes);
        self.down.queue.push_back(bytes);
    }

    /// Sends a tick's frame and its repeats, which may be lost, late, or come twice.
    fn carry(&mut self, frame: Option<&[u8]>, step: u64, loss: f64, random: &mut StdRng) {
        if let Some(frame) = frame {
            self.down.queue.push_back(frame.to_vec());
            self.repeater.keep(self.frames, frame);
            self.frames += 1;
        }
        for repeat in self.repeater.repeat(&[]).iter().flat_map(|repeat| [repeat; 2]) {
            if !random.random_bool(loss) {
                self.datagrams.push((step + random.random_range(0..4), repeat.clone()));
            }
        }
        for stream in [&mut self.up, &mut self.down] {
            if stream.blocked_until < step && random.random_bool(loss) {
                stream.blocked_until = step + random.random_range(1..6);
            }
        }
    }
}

impl Player {
    fn hang_up(&mut self, now: Instant) {
        if self.link.take().is_some() {
            self.session.handle_close(CloseCode::Lost.because("the link was cut"), now);
        }
    }

    fn receive(&mut self, step: u64, now: Instant) {
        let link = self.link.as_mut().unwrap();
        for (_, repeat) in link.datagrams.extract_if(.., |(due, _)| *due <= step) {
            self.session.handle_datagram(&repeat, now).unwrap();
        }
        self.session.handle_stream(&link.down.take(step), now).unwrap();
        let tick = self.session.view().tick();
        assert!(std::mem::replace(&mut self.shown, tick) <= tick, "a shown tick was undone");
        for update in self.session.take_updates() {
            assert_ne!(update, Update::View(Change::Checked { matches: false }));
            if let Update::Order(id, fate) = update {
                assert_eq!(
                    self.orders.get_mut(&id).unwrap().1.replace(fate),
                    None,
                    "a second fate"
                );
            }
        }
    }

    fn assert_converged(&self, test: &mut Harness) {
        assert_eq!(*self.session.state(), State::Playing);
        let connection = self.link.as_ref().unwrap().connection.unwrap();
        test.client(connection).replica = self.session.view().clone();
        assert_eq!(test.verify(connection), Ok(()));

        let entries = &test.world().game::<Ledger>().unwrap().entries;
        assert!(entries.keys().any(|entry| entry.starts_with(self.name)), "no order got through");
        for (id, (entry, fate)) in &self.orders {
            let is_done = matches!(fate.as_ref().expect("every order meets a fate"), Fate::Done(_));
            if let Some(entry) = entry {
                assert_eq!(entries.get(entry).copied(), is_done.then_some(1), "{id:?}: {fate:?}");
            }
        }
    }
}

#[test]
fn every_copy_converges_and_every_order_applies_at_most_once() {
    let seeds = std::env::var("HEARSAY_SIMULATION_SEEDS").unwrap_or("0..3".into());
    let (first, end) = seeds.split_once("..").expect("a range such as 100..200");
    for seed in first.parse::<u64>().unwrap()..end.parse().unwrap() {
        let outcome = catch_unwind(|| Simulation::new(seed).run());
        assert!(
            outcome.is_ok(),
            "seed {seed} failed: HEARSAY_SIMULATION_SEEDS={seed}..{}",
            seed + 1
        );
    }
}
