//! A [`Harness`]: a realm and its clients in memory, for testing a game's rules.
//!
//! ```
//! use hearsay_server::{Harness, protocol::{Heading, Order}};
//!
//! let mut test = Harness::shipped::<()>("meadow", &["players=10"], 1);
//! let ada = test.join_as("ada", "scout");
//! assert!(test.obey(ada, Order::Walk(Heading(64))).is_ok());
//! assert_eq!(test.client(ada).own().unwrap().look.motion.heading, Heading(64));
//! ```

use std::collections::BTreeMap;

use hearsay_knowledge::{Handle, View};
use hearsay_protocol::{
    Actor, Change, ClientMessage, Custom, Done, Event, Fact, Finding, Label, MAX_FRAME_BYTES,
    Order, Position, Question, Refusal, Relabel, Replica, What, board::Known, codec,
};
use hearsay_sim::{Diagnostics, Format, Game, GameBox, Identity, Source, World, chance::Purpose};

use crate::{
    realm::{ConnectionId, Realm, TickOutput},
    worlds::{self, Written},
};

/// The real tick and frame path without sockets. Its methods panic on misuse, as a test should.
pub struct Harness {
    realm: Realm,
    clients: BTreeMap<ConnectionId, Client>,
}

/// One connection's end of a [`Harness`].
#[derive(Default)]
pub struct Client {
    /// Its copy of its view.
    pub replica: Replica,
    /// What its frames did, since this was last emptied.
    pub changes: Vec<Change>,
    /// The bytes of its frames, since this was last emptied.
    pub bytes: Vec<u8>,
    /// While this is set it reads nothing.
    pub is_stalled: bool,
    unread: Vec<u8>,
    frames: u64,
    last_order: u64,
}

impl Client {
    /// The actor that it controls.
    pub fn own(&self) -> Option<&Actor> {
        self.replica.actor(self.replica.seat()?.actor)
    }

    /// The game's own events of this name, among its [`changes`](Self::changes).
    pub fn events(&self, name: &str) -> Vec<&Custom> {
        let events = self.changes.iter().filter_map(|change| match change {
            Change::Event(Event { what: What::Custom(event), .. }) => Some(event),
            _ => None,
        });
        events.filter(|event| event.name == name).collect()
    }

    fn read(&mut self) {
        let mut stream = self.unread.as_slice();
        while let Some(frame) =
            codec::take_prefixed(&mut stream, MAX_FRAME_BYTES).expect("a frame has a length")
        {
            self.replica.apply(frame, &mut self.changes).expect("the server's frames decode");
            self.frames += 1;
        }
        self.bytes.append(&mut self.unread);
    }
}

impl Harness {
    /// Plays in a world that is already made.
    pub fn new(world: World) -> Harness {
        Harness { realm: Realm::new(world), clients: BTreeMap::new() }
    }

    /// Plays the game `G`, or `()` for none, in a world written in TOML.
    pub fn from_toml<G: Game>(text: &str, seed: u64) -> Harness {
        Harness::create::<G>(Written::parse(Source::new("world", text, Format::Toml, &[])), seed)
    }

    /// Plays the game `G` in a shipped world or a world file, with `path=value` settings.
    pub fn shipped<G: Game>(world: &str, settings: &[&str], seed: u64) -> Harness {
        let settings: Vec<_> = settings.iter().map(|setting| setting.to_string()).collect();
        Harness::create::<G>(worlds::open(world, &settings, &GameBox::of::<G>()), seed)
    }

    /// Plays the game `G` in its own world, with `path=value` settings.
    pub fn of<G: Game>(settings: &[&str], seed: u64) -> Harness {
        Harness::shipped::<G>(worlds::default_for(&GameBox::of::<G>()), settings, seed)
    }

    fn create<G: Game>(written: Result<Written, Diagnostics>, seed: u64) -> Harness {
        let world = written.and_then(|written| written.create(seed, GameBox::of::<G>()));
        Harness::new(world.unwrap_or_else(|faults| panic!("{faults}")))
    }

    /// Makes an actor of the named kind at a point given in metres.
    pub fn place(&mut self, kind: &str, [x, y]: [f64; 2]) -> Handle {
        let world = self.world_mut();
        let kind = world.rules().names.kind(kind).unwrap_or_else(|fault| panic!("{fault}"));
        let purpose = Purpose::named("placed").number(world.actor_count() as u64);
        world.spawn(kind, Position::from_metres(x, y), &mut world.dice(Handle::NOBODY, purpose))
    }

    /// The amount in an actor's pool of this name.
    pub fn pool(&self, actor: Handle, pool: &str) -> i32 {
        let pool = self.world().rules().names.pool(pool).unwrap_or_else(|fault| panic!("{fault}"));
        self.world().pool(actor, pool).expect("the actor exists and has the pool").0
    }

    /// Edits the world's rules into these, written in TOML, and runs the tick that applies them.
    pub fn reload(&mut self, text: &str) -> Result<TickOutput, Diagnostics> {
        let written = Written::parse(Source::new("world", text, Format::Toml, &[]))?;
        if let Some(reload) = written.reload(self.world().rules(), self.world().game_box())? {
            self.realm.reload(reload);
        }
        Ok(self.tick())
    }

    /// The realm, for inputs and settings.
    pub fn realm(&mut self) -> &mut Realm {
        &mut self.realm
    }

    /// The true world.
    pub fn world(&self) -> &World {
        self.realm.world()
    }

    /// The true world, to set a scene. Clients learn of changes with the next tick.
    pub fn world_mut(&mut self) -> &mut World {
        self.realm.world_mut()
    }

    /// Connects a player, who is in the world after the next tick.
    pub fn join(&mut self, name: &str) -> ConnectionId {
        let joined = self.realm.connect(Identity::local(name)).expect("the player is let in");
        self.clients.insert(
            joined.connection,
            Client { last_order: joined.last_order, ..Client::default() },
        );
        joined.connection
    }

    /// Connects a player and runs the tick in which they take a role.
    pub fn join_as(&mut self, name: &str, role: &str) -> ConnectionId {
        let connection = self.join(name);
        self.obey(connection, Order::Take { role: role.into() }).expect("the role can be taken");
        connection
    }

    /// Ends a connection.
    pub fn leave(&mut self, connection: ConnectionId) {
        self.realm.disconnect(connection);
        self.clients.remove(&connection);
    }

    /// A client.
    pub fn client(&mut self, connection: ConnectionId) -> &mut Client {
        self.clients.get_mut(&connection).expect("the client has joined and not left")
    }

    /// The true actor that a client controls.
    pub fn actor(&self, connection: ConnectionId) -> Handle {
        self.world().player(connection.player).map_or(Handle::NOBODY, |player| player.actor())
    }

    /// A client's label for an actor that it sees or remembers.
    pub fn label(&self, connection: ConnectionId, actor: Handle) -> Option<Label> {
        self.realm.last_sent(connection)?.label(actor)
    }

    /// Sends an order for the next tick, and returns its number.
    pub fn order(&mut self, connection: ConnectionId, order: Order) -> u64 {
        self.client(connection).last_order += 1;
        let number = self.client(connection).last_order;
        self.realm
            .receive(connection, ClientMessage::Order { number, order })
            .expect("the order is within the limits");
        number
    }

    /// Sends an order, runs a tick, and returns the answer.
    pub fn obey(&mut self, connection: ConnectionId, order: Order) -> Result<Done, Refusal> {
        let number = self.order(connection, order);
        self.tick();
        let answer = self.client(connection).changes.iter().rev().find_map(|change| match change {
            Change::Answer(answer) if answer.order == number => Some(answer.outcome.clone()),
            _ => None,
        });
        answer.expect("an order is answered in its own tick")
    }

    /// Asks a question, runs a tick, and returns the reply.
    pub fn ask(
        &mut self,
        connection: ConnectionId,
        question: Question,
    ) -> Result<Finding, Refusal> {
        let number = self.world().tick().0;
        self.realm
            .receive(connection, ClientMessage::Question { number, question })
            .expect("the question is within the limits");
        self.tick();
        let reply = self.client(connection).changes.iter().rev().find_map(|change| match change {
            Change::Reply(reply) if reply.question == number => Some(reply.outcome.clone()),
            _ => None,
        });
        reply.expect("a question is replied to in the next frame")
    }

    /// Runs one tick and lets every client read.
    pub fn tick(&mut self) -> TickOutput {
        let output = self.realm.tick();
        self.deliver(&output);
        output
    }

    /// Lets every client read the frames of a tick that the caller ran on [`realm`](Self::realm).
    pub fn deliver(&mut self, output: &TickOutput) {
        for (connection, frame) in output.frames.iter() {
            self.client(connection).unread.extend(frame);
        }
        for (&connection, client) in
            self.clients.iter_mut().filter(|(_, client)| !client.is_stalled)
        {
            client.read();
            self.realm
                .receive(connection, ClientMessage::Progress { frames: client.frames })
                .expect("progress is true");
        }
    }

    /// Runs ticks for a while of game time.
    pub fn run_seconds(&mut self, seconds: f64) {
        for _ in 0..self.world().rules().ticks(seconds) {
            self.tick();
        }
    }

    /// Compares a client's copy with its view now, and describes the first difference. The two
    /// are equal after every tick in which the client read and nothing was deferred.
    pub fn verify(&self, connection: ConnectionId) -> Result<(), String> {
        let mut slots = Vec::new();
        let view =
            self.world().view(connection.player, &mut slots).ok_or("the player is unknown")?;
        let (replica, now) = (&self.clients[&connection].replica, view.tick());
        let label = |actor| self.label(connection, actor).unwrap_or(Label::UNSEEN);
        let seen_label = &mut |actor| {
            Some(label(actor))
                .filter(|&label| replica.actor(label).is_some())
                .unwrap_or(Label::UNSEEN)
        };
        expect_equal("the number of actors", replica.actors().len(), view.seen().len())?;
        let by_label: BTreeMap<_, _> =
            replica.actors().iter().map(|actor| (actor.label, actor)).collect();
        for &slot in view.seen() {
            let held = by_label
                .get(&label(view.handle(slot)))
                .ok_or_else(|| format!("{:?} is not held", view.look(slot)))?;
            expect_equal(
                "a look",
                hearsay_protocol::Look { position: held.position_at(now), ..held.look },
                view.look(slot),
            )?;
            expect_equal(
                "details",
                held.details.as_deref(),
                view.details(slot).map(|details| details.relabel(seen_label)).as_ref(),
            )?;
        }
        expect_equal(
            "the seat",
            replica.seat().map(|seat| seat.actor),
            view.seat().map(|seat| label(seat.actor)),
        )?;
        let mut facts = Vec::new();
        view.facts(&mut facts);
        let board = view
            .board()
            .into_iter()
            .flat_map(|board| board.entries(""))
            .map(|entry| Fact::Board(entry.clone()));
        let facts = facts.relabel(&mut |actor| label(actor)).into_iter().chain(board);
        let facts: BTreeMap<_, _> = facts.map(|fact| (fact.key(), fact)).collect();
        let held = replica.facts().values().filter(|fact| !fact.is_expired(now));
        expect_equal("the facts", held.collect::<Vec<_>>(), facts.values().collect())
    }
}

fn expect_equal<T: PartialEq + std::fmt::Debug>(
    what: &str,
    held: T,
    viewed: T,
) -> Result<(), String> {
    if held == viewed {
        Ok(())
    } else {
        Err(format!("{what}: the client holds {held:?}, and the view has {viewed:?}"))
    }
}
