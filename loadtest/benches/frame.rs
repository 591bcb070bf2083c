//! What the Rust SDK costs a game for each frame of `meadow`: taking the frame in, placing every
//! seen actor, and pointing arrows at remembered places.

use std::{
    hint::black_box,
    time::{Duration, Instant},
};

use criterion::{Criterion, criterion_group, criterion_main};
use hearsay_client::{
    Login, Session,
    protocol::{Greeting, PlaceCategory, Secret, codec},
};
use hearsay_server::Harness;

const TICK: Duration = Duration::from_millis(50);
const WARM_UP_TICKS: u32 = 400;
const FRAMES: usize = 400;
const PLACES: usize = 16;
const USUALLY_SEEN: usize = 50;

/// One player's stream, as a real world wrote it.
struct Recording {
    /// The greeting and the warm-up.
    opening: Vec<u8>,
    /// Each later frame, with its tick's number. Ticks that sent nothing are left out.
    frames: Vec<(u32, Vec<u8>)>,
}

impl Recording {
    fn make() -> Recording {
        let mut test = Harness::shipped::<()>("meadow", &["players=1000"], 1);
        let players: Vec<_> =
            (0..20).map(|index| test.join_as(&format!("scout {index}"), "scout")).collect();
        test.run_seconds((TICK * WARM_UP_TICKS).as_secs_f64());
        // A player near the edge sees few actors, and would be too cheap.
        let oddness =
            |&player: &_| test.client(player).replica.actors().len().abs_diff(USUALLY_SEEN);
        let player = players.into_iter().min_by_key(oddness).expect("there are players");
        let greeting = Greeting { name: "scout".into(), last_order: 1, answers: Vec::new() };
        let mut opening = Vec::new();
        codec::write_message(&greeting, &mut opening);
        opening.append(&mut test.client(player).bytes);
        let ticks = (1..).map(|tick| {
            test.tick();
            (tick, std::mem::take(&mut test.client(player).bytes))
        });
        let frames = ticks.filter(|(_, frame)| !frame.is_empty()).take(FRAMES).collect();
        Recording { opening, frames }
    }

    /// The time that `count` frames take, with `draw` after each. Joining is not timed.
    fn time(&self, count: u64, draw: impl Fn(&Session, Instant)) -> Duration {
        let mut total = Duration::ZERO;
        for done in (0..count as usize).step_by(FRAMES) {
            let joined = Instant::now();
            let mut session = Session::new(Login::default(), Secret(Default::default()), joined);
            session.handle_stream(&self.opening, joined).expect("the stream is whole");
            session.take_updates();
            assert!(session.positions(joined).count().abs_diff(USUALLY_SEEN) <= 5);
            assert_eq!(session.arrows(PlaceCategory::Food, PLACES, joined).len(), PLACES);
            let started = Instant::now();
            for (tick, frame) in self.frames.iter().take(count as usize - done) {
                let now = joined + TICK * *tick;
                session.handle_stream(frame, now).expect("the stream is whole");
                black_box(session.take_updates());
                draw(&session, now);
            }
            total += started.elapsed();
        }
        total
    }
}

fn draw(session: &Session, now: Instant) {
    for position in session.positions(now) {
        black_box(position);
    }
    black_box(session.arrows(PlaceCategory::Food, PLACES, now));
}

fn frame(criterion: &mut Criterion) {
    let recording = Recording::make();
    criterion.bench_function("apply a frame", |bencher| {
        bencher.iter_custom(|count| recording.time(count, |_, _| ()));
    });
    criterion.bench_function("apply a frame, then positions and arrows", |bencher| {
        bencher.iter_custom(|count| recording.time(count, draw));
    });
}

criterion_group!(benches, frame);
criterion_main!(benches);
