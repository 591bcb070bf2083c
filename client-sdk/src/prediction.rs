//! Where to draw each actor between frames, and the player's own ahead of the server.
//!
//! The player's actor is drawn as far ahead as an order takes to be answered, so it obeys at once.
//! When a frame shows that the guess was wrong, the difference fades away instead of jumping.

use std::time::Instant;

use hearsay_protocol::{Actor, Heading, Length, Map, Motion, Order, Position, Replica, walk};

use crate::{
    clock::Clock,
    orders::{Orders, Sent},
};

/// A correction shrinks to about a third in this time.
const FADE_SECONDS: f64 = 0.1;
/// A larger difference is a leap, such as a switch of actor, and is shown at once.
const MAX_CORRECTION_METRES: f64 = 4.0;
const MAX_LEAD_SECONDS: f64 = 0.5;
/// The weight of each new answer in the average delay.
const LEAD_GAIN: f64 = 0.1;

/// How the player last asked their actor to move.
#[derive(Clone, Copy, Debug, Default)]
enum Course {
    /// Whatever the server shows.
    #[default]
    Unknown,
    Along(Heading),
    Toward(Position),
    Still,
}

impl Course {
    fn set_by(order: &Order) -> Option<Course> {
        match order {
            Order::Walk(heading) => Some(Course::Along(*heading)),
            Order::GoTo(place) => Some(Course::Toward(*place)),
            Order::Stop => Some(Course::Still),
            Order::Auto | Order::Take { .. } | Order::Release => Some(Course::Unknown),
            _ => None,
        }
    }

    fn step(self, map: &Map, from: Position, pace: u16, shown: Motion) -> Motion {
        match self {
            Course::Along(heading) => walk(map, from, heading, pace),
            Course::Toward(place) => {
                let left = u16::try_from(from.distance(place).0).unwrap_or(u16::MAX);
                walk(map, from, from.heading_to(place), pace.min(left))
            }
            Course::Unknown if shown.speed > 0 => {
                let possible = walk(map, from, shown.heading, pace.max(shown.speed));
                Motion { speed: possible.speed.min(shown.speed), ..possible }
            }
            Course::Unknown | Course::Still => Motion::default(),
        }
    }
}

#[derive(Debug, Default)]
pub(crate) struct Prediction {
    clock: Option<Clock>,
    lead_seconds: Option<f64>,
    /// The heading of the last movement order carried out, if it was a walk. The motion in frames
    /// loses it while the actor slides along a wall.
    walking: Option<Heading>,
    correction: Option<([f64; 2], Instant)>,
}

impl Prediction {
    /// Starts the clock again, for a new connection or new rules.
    pub fn restart(&mut self, view: &Replica, now: Instant) {
        self.clock = view.setting().map(|setting| Clock::new(setting.tick_rate, view.tick(), now));
    }

    pub fn handle_frame(&mut self, view: &Replica, now: Instant) {
        if let Some(clock) = &mut self.clock {
            clock.handle_frame(view.tick(), now);
        }
    }

    pub fn handle_done(&mut self, sent: &Sent, now: Instant) {
        let delay = now.saturating_duration_since(sent.at).as_secs_f64().min(MAX_LEAD_SECONDS);
        let lead = self.lead_seconds.get_or_insert(delay);
        *lead += (delay - *lead) * LEAD_GAIN;
        match Course::set_by(&sent.order) {
            Some(Course::Along(heading)) => self.walking = Some(heading),
            Some(_) => self.walking = None,
            None => {}
        }
    }

    /// Keeps the player's actor where it was `drawn` before the latest frame, for a moment.
    pub fn correct(
        &mut self,
        drawn: Option<[f64; 2]>,
        view: &Replica,
        orders: &Orders,
        now: Instant,
    ) {
        self.correction = None;
        self.correction = (drawn.zip(self.own_position(view, orders, now)))
            .map(|(old, new)| ([old[0] - new[0], old[1] - new[1]], now))
            .filter(|([x, y], _)| x.hypot(*y) < MAX_CORRECTION_METRES);
    }

    /// Where a seen actor's motion has brought it, in metres.
    pub fn position(&self, actor: &Actor, now: Instant) -> [f64; 2] {
        let ticks = self.clock.map_or(0.0, |clock| clock.ticks_past(actor.since, now));
        advance(actor.look.position.metres(), actor.look.motion, ticks)
    }

    /// Where the player's actor is, given the orders that the server has yet to answer.
    pub fn own_position(&self, view: &Replica, orders: &Orders, now: Instant) -> Option<[f64; 2]> {
        let (clock, seat, map) = (self.clock?, view.seat()?, &view.setting()?.map);
        let actor = view.actor(seat.actor)?;
        let shown = actor.look.motion;
        let lead_ticks = clock.ticks_in(self.lead_seconds.unwrap_or(0.0));
        let end = clock.ticks_past(view.tick(), now) + lead_ticks;
        let turns = orders.unanswered().filter_map(|sent| {
            let ticks_ago = clock.ticks_in(now.saturating_duration_since(sent.at).as_secs_f64());
            Some((end - ticks_ago, Course::set_by(&sent.order)?))
        });

        let walking = self.walking.filter(|_| shown.speed > 0 && !seat.automatic);
        let mut course = walking.map_or(Course::Unknown, Course::Along);
        let mut at = advance(actor.position_at(view.tick()).metres(), shown, end.min(0.0));
        let mut ticks = 0.0;
        for (until, next) in turns.chain([(end, Course::Unknown)]) {
            while ticks < until {
                let step = course.step(map, Position::from_metres(at[0], at[1]), seat.pace, shown);
                at = advance(at, step, (until - ticks).min(1.0));
                ticks = until.min(ticks + 1.0);
            }
            course = next;
        }

        let ([x, y], since) = self.correction.unwrap_or(([0.0; 2], now));
        let left = (-now.saturating_duration_since(since).as_secs_f64() / FADE_SECONDS).exp();
        Some([at[0] + x * left, at[1] + y * left])
    }
}

fn advance([x, y]: [f64; 2], motion: Motion, ticks: f64) -> [f64; 2] {
    let (dx, dy) = motion.heading.offset(Length(motion.speed.into()));
    [x + Length(dx).metres() * ticks, y + Length(dy).metres() * ticks]
}
