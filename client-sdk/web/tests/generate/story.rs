//! A seeded session that uses every code of the sight section. Each step is a frame or an order,
//! with what the Rust SDK then holds and where it draws the player.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use hearsay_client::{Login, Session};
use hearsay_protocol::{board::*, *};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, SeedableRng};
use serde_json::json;

const STEPS: u64 = 120;
/// A returning player's labels lie beyond 32 bits.
const OWN: Label = Label((5 << 32) + 1);
const PACE: u16 = 300;

pub fn tell() -> Vec<serde_json::Value> {
    let start = Instant::now();
    let mut session = Session::new(Login::default(), Secret([7; 32]), start);
    let mut server = Teller::new();
    let mut stream = Vec::new();
    codec::write_message(
        &Greeting { name: "ash".into(), last_order: 9, answers: vec![] },
        &mut stream,
    );
    let mut rows = Vec::new();
    for step in 0..STEPS {
        server.frame(&mut stream);
        let ms = (server.tick.0 - Teller::START.0) * 50 + server.dice.random_range(0..20);
        let at = |ms| start + Duration::from_millis(ms);
        session.handle_stream(&stream, at(ms)).unwrap();
        let order = (step % 6 == 2).then(|| server.draw_order());
        if let Some(order) = order.clone() {
            server.asked = Some((session.order(order.clone(), at(ms + 5)).unwrap().0, order));
        }
        // Whole units, so that the last bit of a platform's `exp` cannot make the file stale.
        let drawn = session.own_position(at(ms + 25)).map(|[x, y]| Position::from_metres(x, y));
        let view = session.view();
        rows.push(json!({
            "ms": ms, "stream": hex::encode(std::mem::take(&mut stream)), "order": order,
            "tick": view.tick(), "actors": view.actors().len(), "facts": view.facts().len(),
            "hash": view.hash().0, "drawn": drawn,
        }));
    }
    rows
}

/// Stands in for a server: the first held actor is the player's, and the rest change at random.
struct Teller {
    dice: ChaCha8Rng,
    map: Map,
    tick: Tick,
    held: Vec<Actor>,
    last_label: Label,
    heading: Option<Heading>,
    asked: Option<(u64, Order)>,
}

impl Teller {
    const START: Tick = Tick(1 << 33);

    fn new() -> Teller {
        let ground = |speed_percent| Ground {
            name: "ground".into(),
            speed_percent,
            opaque: false,
            properties: Properties::new(),
        };
        let patch = |ground, column| Patch {
            ground: GroundId(ground),
            column,
            row: 0,
            columns: 1,
            rows: 3,
        };
        let map = Map {
            tile: Length::METRE,
            columns: 4,
            rows: 4,
            grounds: vec![ground(100), ground(0), ground(60)],
            patches: vec![patch(1, 2), patch(2, 0)],
            ..Map::default()
        };
        let (held, last_label, heading, asked) = Default::default();
        let dice = ChaCha8Rng::seed_from_u64(8);
        Teller { dice, map, tick: Teller::START, held, last_label, heading, asked }
    }

    fn draw_order(&mut self) -> Order {
        match self.dice.random_range(0..6) {
            0 => Order::Stop,
            1 => Order::GoTo(Position::from_metres(3.5, 3.5)),
            _ => Order::Walk(Heading(self.dice.random())),
        }
    }

    fn frame(&mut self, out: &mut Vec<u8>) {
        let (mut writer, mut parts) = (FrameWriter::default(), Vec::new());
        let previous = (!self.held.is_empty()).then_some(self.tick);
        self.tick = self.tick.after(if self.dice.random_ratio(1, 8) { 3 } else { 1 });
        if let Some((number, order)) = self.asked.take() {
            self.heading = if let Order::Walk(heading) = order { Some(heading) } else { None };
            parts.push(Part::Answer(Answer { order: number, outcome: Ok(Done::default()) }));
        }
        writer.begin(previous, self.tick);
        self.change_held(&mut writer);
        writer.end_changes();
        if previous.is_none() {
            self.enter(
                &mut writer,
                OWN,
                Look { position: Position::from_metres(1.5, 1.5), ..Look::default() },
            );
            let setting = Setting { tick_rate: 20, map: self.map.clone(), ..Setting::default() };
            parts.push(Part::Setting(Arc::new(setting)));
            parts.push(Part::Seat(Some(Seat {
                actor: OWN,
                role: 0,
                pace: PACE,
                automatic: false,
            })));
        }
        while self.dice.random_ratio(1, 4) {
            let (label, look) =
                (Label(self.last_label.0 + self.dice.random_range(1..9)), self.draw_look());
            self.enter(&mut writer, label, look);
        }
        parts.extend(self.dice.random_ratio(1, 6).then(|| self.draw_knowledge()));
        writer.finish(&parts, out);
    }

    fn change_held(&mut self, writer: &mut FrameWriter) {
        for (index, mut actor) in std::mem::take(&mut self.held).into_iter().enumerate() {
            let (mut look, mut details) = (actor.look, None);
            let from = actor.position_at(Tick(self.tick.0 - 1));
            let luck = (index > 0).then(|| self.dice.random_range(0..24));
            match (luck, self.heading) {
                (None, Some(heading)) => look.motion = walk(&self.map, from, heading, PACE),
                (None, None) | (Some(0), _) => look.motion.speed = 0,
                (Some(1), _) => look.motion.heading = Heading(self.dice.random()),
                (Some(2), _) => {
                    details = Some(self.dice.random::<bool>().then(|| Box::new(awkward_details())))
                }
                (Some(3), _) => {
                    writer.leave(index);
                    continue;
                }
                _ => {}
            }
            look.position = look.motion.advance(from, 1);
            let look = if luck == Some(4) { self.draw_look() } else { look };
            let difference = Difference::between(&actor, look, details, self.tick);
            if !difference.is_empty() {
                writer.change(index, &mut actor, difference);
            }
            self.held.push(actor);
        }
    }

    fn enter(&mut self, writer: &mut FrameWriter, label: Label, look: Look) {
        let difference = Difference::between(&Actor::default(), look, None, self.tick);
        self.held.push(writer.enter(
            std::mem::replace(&mut self.last_label, label),
            label,
            difference,
        ));
    }

    fn draw_look(&mut self) -> Look {
        let dice = &mut self.dice;
        Look {
            position: Position {
                x: dice.random_range(0..1 << 26),
                y: dice.random_range(0..1 << 26),
            },
            kind: KindId(dice.random_range(0..300)),
            motion: Motion { heading: Heading(dice.random()), speed: dice.random() },
            action: ActionId(dice.random_range(0..9)),
            pools: Pools::showing(dice.random(), &dice.random()),
        }
    }

    fn draw_knowledge(&mut self) -> Part {
        let record =
            Custom { name: format!("note {}", self.dice.random_range(0..4)), ..awkward_record() };
        let expires = self.dice.random::<bool>().then(|| self.tick.after(20));
        let fact = match self.dice.random::<bool>() {
            true => {
                Fact::Board(Entry { expires, ..Entry::new(self.tick, Payload::Custom(record)) })
            }
            false => Fact::Note(record),
        };
        let changes = vec![(fact.key(), self.dice.random_ratio(3, 4).then_some(fact))];
        Part::Knowledge { version: self.tick.0, clear_board: self.dice.random_ratio(1, 5), changes }
    }
}

fn awkward_details() -> Details {
    let (name, notes) = (Some("\u{feff}Ash".into()), vec![awkward_record()]);
    Details { ally: true, name, member_of: None, carries: vec![OWN], effects: vec![], notes }
}

/// JavaScript orders these keys otherwise than Rust does, or treats them specially.
fn awkward_record() -> Custom {
    let keys = ["10", "9", "__proto__", "\u{ff5e}", "🐺"];
    keys.into_iter().fold(Custom::new("note"), |record, key| record.with(key, true))
}
