//! A [`Script`]: a session, and a hand-written stand-in for its server with one walker in it.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use hearsay_client::{Login, Output, Session};
use hearsay_protocol::*;

pub const TICK: Duration = Duration::from_millis(50);
/// A quarter of a metre a tick.
pub const PACE: u16 = 256;
pub const WALKER: Label = Label(1);

pub struct Script {
    pub session: Session,
    pub now: Instant,
    pub tick: Tick,
    pub map: Map,
    /// The truth about the walker.
    pub look: Look,
    held: Option<Actor>,
}

impl Script {
    /// A session that has yet to dial, for a field of 100 m with a wall from x = 60 m on.
    pub fn new(tick: Tick) -> Script {
        let ground = |speed_percent| Ground {
            name: String::new(),
            speed_percent,
            opaque: false,
            properties: Properties::new(),
        };
        let wall = Patch { ground: GroundId(1), column: 60, row: 0, columns: 40, rows: 100 };
        let map = Map {
            tile: Length::METRE,
            columns: 100,
            rows: 100,
            grounds: vec![ground(100), ground(0)],
            patches: vec![wall],
            ..Map::default()
        };
        let look = Look { position: Position::from_metres(50.0, 50.0), ..Look::default() };
        let now = Instant::now();
        Script {
            session: Session::new(Login::default(), Secret([255; 32]), now),
            now,
            tick,
            map,
            look,
            held: None,
        }
    }

    /// A session that is playing, and controls the walker or only watches it.
    pub fn playing(tick: Tick, controls: bool) -> Script {
        let mut script = Script::new(tick);
        script.greet(0, Vec::new(), controls);
        script.sent();
        script.session.take_updates();
        script
    }

    /// Answers the session's dial with a greeting and a first frame.
    pub fn greet(&mut self, last_order: u64, answers: Vec<Answer>, controls: bool) {
        assert_eq!(self.session.poll_output(self.now), Some(Output::Dial));
        self.session.poll_output(self.now).expect("a hello");
        let mut bytes = Vec::new();
        codec::write_message(&Greeting { name: "ada".into(), last_order, answers }, &mut bytes);
        // The stream may be cut anywhere.
        bytes.chunks(1).for_each(|byte| self.session.handle_stream(byte, self.now).unwrap());
        let setting = Setting { tick_rate: 20, map: self.map.clone(), ..Setting::default() };
        let seat = Seat { actor: WALKER, role: 0, pace: PACE, automatic: false };
        self.held = None;
        self.frame(None, &[Part::Setting(Arc::new(setting)), Part::Seat(controls.then_some(seat))]);
    }

    /// Runs a tick in which the walker goes along a heading or stands, and delivers its frame now.
    pub fn frame(&mut self, heading: Option<Heading>, parts: &[Part]) {
        let (previous, still) = (self.tick, Motion { speed: 0, ..self.look.motion });
        self.tick = previous.after(1);
        self.look.motion =
            heading.map_or(still, |heading| walk(&self.map, self.look.position, heading, PACE));
        self.look.position = self.look.motion.advance(self.look.position, 1);

        let (mut writer, mut bytes) = (FrameWriter::default(), Vec::new());
        writer.begin(self.held.as_ref().map(|_| previous), self.tick);
        let difference =
            Difference::between(&self.held.clone().unwrap_or_default(), self.look, None, self.tick);
        if let Some(held) = &mut self.held {
            writer.change(0, held, difference);
            writer.end_changes();
        } else {
            writer.end_changes();
            self.held = Some(writer.enter(Label::UNSEEN, WALKER, difference));
        }
        writer.finish(parts, &mut bytes);
        self.session.handle_stream(&bytes, self.now).unwrap();
    }

    /// Lets a tick's time pass, and gives the walker's place on screen at five moments of it.
    pub fn draw(&mut self) -> [[f64; 2]; 5] {
        std::array::from_fn(|_| {
            self.now += TICK / 5;
            self.session.position(WALKER, self.now).unwrap()
        })
    }

    /// The messages that the session has sent since the last call.
    pub fn sent(&mut self) -> Vec<ClientMessage> {
        let Some(Output::Send(bytes)) = self.session.poll_output(self.now) else {
            return Vec::new();
        };
        let mut rest = &bytes[..];
        let bodies =
            std::iter::from_fn(|| codec::take_prefixed(&mut rest, MAX_MESSAGE_BYTES).unwrap());
        bodies.map(|body| codec::decode_message(body).unwrap()).collect()
    }
}

pub fn done(order: u64) -> Answer {
    Answer { order, outcome: Ok(Done::default()) }
}
