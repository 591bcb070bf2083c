//! One simulated [`Player`], who takes a role, moves, acts, switches, leaves and returns.

use std::{
    collections::HashMap,
    sync::{Arc, Mutex, MutexGuard},
    time::{Duration, Instant},
};

use hearsay_client::{
    Client, Config, Fate, OrderId, State, Traffic, Update,
    protocol::{Change, Close, Heading, Order, PlaceCategory, Target, Tick},
};
use rand::rngs::ChaCha8Rng;
use rand::{RngExt, seq::IndexedRandom};
use tokio::time::{MissedTickBehavior, interval_at, sleep};

use crate::{quests, tally::Tally};

const ORDER_INTERVAL: Duration = Duration::from_millis(200);
const TIME_AWAY: Duration = Duration::from_millis(500);
/// A player draws a new course on one order in this many, which is every two seconds as the
/// creatures do. The other orders repeat it, as a held key would.
const ORDERS_PER_COURSE: u32 = 10;
const ORDERS_PER_ACT: u32 = 25;
const ORDERS_PER_SWITCH: u32 = 300;

pub(crate) struct Player {
    config: Config,
    random: ChaCha8Rng,
    tally: Arc<Mutex<Tally>>,
    mean_stay: Duration,
    /// Indexes the world's roles, modulo their number.
    role: usize,
    course: Order,
    has_joined: bool,
    has_sat: bool,
    is_interrupted: bool,
    sent_at: HashMap<OrderId, Instant>,
    counted: Traffic,
    seen: Tick,
    /// Their party's gold at the last turn.
    gold: Option<u64>,
}

impl Player {
    pub fn new(
        index: u32,
        config: Config,
        random: ChaCha8Rng,
        mean_stay: Duration,
        tally: Arc<Mutex<Tally>>,
    ) -> Player {
        Player {
            config,
            random,
            tally,
            mean_stay,
            role: index as usize,
            course: Order::Stop,
            has_joined: false,
            has_sat: false,
            is_interrupted: false,
            sent_at: HashMap::new(),
            counted: Traffic::default(),
            seen: Tick(0),
            gold: None,
        }
    }

    /// Plays until the task is dropped, or the player is lost for good.
    pub async fn play(mut self) {
        let cause = loop {
            if let Err(cause) = self.visit().await {
                break cause;
            }
            sleep(TIME_AWAY).await;
        };
        let mut tally = self.tally();
        tally.refused += u32::from(!self.has_joined);
        tally.disconnects += u32::from(self.has_joined && !self.is_interrupted);
        *tally.causes.entry(cause.to_string()).or_default() += 1;
    }

    async fn visit(&mut self) -> anyhow::Result<()> {
        let mut client =
            Client::connect_on(tokio::runtime::Handle::current(), self.config.clone())?;
        (self.counted, self.sent_at) = Default::default();
        let first_turn = Instant::now() + ORDER_INTERVAL.mul_f64(self.random.random());
        let mut turns = interval_at(first_turn.into(), ORDER_INTERVAL);
        turns.set_missed_tick_behavior(MissedTickBehavior::Skip);
        loop {
            let is_turn = tokio::select! { () = client.ready() => false, _ = turns.tick() => true };
            for update in client.poll() {
                self.handle(update)?;
            }
            self.count_arrivals(&client);
            if is_turn && *client.state() == State::Playing {
                if self.wants_to_leave() {
                    self.config.login.resume = client.resume();
                    return Ok(());
                }
                self.take_turn(&mut client);
            }
        }
    }

    fn handle(&mut self, update: Update) -> Result<(), Close> {
        match update {
            Update::Joined => {
                let had_joined = std::mem::replace(&mut self.has_joined, true);
                let was_interrupted = std::mem::take(&mut self.is_interrupted);
                let mut tally = self.tally();
                match (had_joined, was_interrupted) {
                    (false, _) => tally.joined += 1,
                    (true, true) => tally.count_reconnect(),
                    (true, false) => tally.returns += 1,
                }
            }
            Update::Interrupted(cause) => {
                let is_news = !std::mem::replace(&mut self.is_interrupted, true);
                let mut tally = self.tally();
                tally.interrupted += u32::from(is_news && self.has_joined);
                *tally.causes.entry(cause.text).or_default() += 1;
            }
            Update::Closed(cause) => return Err(cause),
            Update::Order(id, fate) => self.count_fate(id, &fate),
            Update::View(Change::Checked { matches }) => {
                let mut tally = self.tally();
                tally.checks += 1;
                tally.mismatches += u64::from(!matches);
            }
            Update::View(_) | Update::Reply(..) => {}
        }
        Ok(())
    }

    fn count_fate(&mut self, id: OrderId, fate: &Fate) {
        let sent_at =
            self.sent_at.remove(&id).filter(|_| matches!(fate, Fate::Done(_) | Fate::Refused(_)));
        if let (Some(sent_at), Some(window)) = (sent_at, &mut self.tally().window) {
            window.order_micros.saturating_record(sent_at.elapsed().as_micros() as u64);
            window.refusals += u64::from(matches!(fate, Fate::Refused(_)));
        }
    }

    fn count_arrivals(&mut self, client: &Client) {
        let (view, traffic) = (client.view(), client.traffic());
        let counted = std::mem::replace(&mut self.counted, traffic);
        let is_new_frame = std::mem::replace(&mut self.seen, view.tick()) != view.tick();
        let is_first_seat = view.seat().is_some() && !std::mem::replace(&mut self.has_sat, true);
        let mut tally = self.tally();
        tally.seated += u32::from(is_first_seat);
        if let Some(setting) = view.setting().filter(|_| is_new_frame) {
            tally.count_frame(
                view.tick(),
                setting.tick_rate,
                traffic.round_trip / 2,
                Instant::now(),
            );
        }
        if let Some(window) = &mut tally.window {
            window.payload_bytes += traffic.payload_bytes_received - counted.payload_bytes_received;
            window.udp_bytes += traffic.udp_bytes_received - counted.udp_bytes_received;
        }
    }

    fn wants_to_leave(&mut self) -> bool {
        !self.mean_stay.is_zero()
            && self.random.random::<f64>() < ORDER_INTERVAL.div_duration_f64(self.mean_stay)
    }

    fn take_turn(&mut self, client: &mut Client) {
        let gold = quests::gold(client);
        if std::mem::replace(&mut self.gold, gold).is_some_and(|before| gold > Some(before)) {
            self.tally().quests_finished += 1;
        }
        // An order is not sent while too many wait for answers, and the player then sits one out.
        if let Some(Ok(id)) = self.choose(client).map(|order| client.order(order)) {
            self.sent_at.insert(id, Instant::now());
        }
    }

    fn choose(&mut self, client: &Client) -> Option<Order> {
        let catalogue = &client.view().setting()?.catalogue;
        let (Some(seat), Some(actor)) = (client.view().seat(), client.own_actor()) else {
            // Each try is for the next role, in case one has no actor to spare.
            self.role += 1;
            let role = catalogue.roles.get(self.role.checked_rem(catalogue.roles.len())?)?;
            return (client.unanswered() == 0).then(|| Order::Take { role: role.name.clone() });
        };
        let role = catalogue.roles.get(usize::from(seat.role))?;
        if role.switch_ticks.is_some() && self.random.random_ratio(1, ORDERS_PER_SWITCH) {
            return Some(Order::Take { role: role.name.clone() });
        }
        if let Some(order) = quests::next_order(client, &mut self.random) {
            return Some(order);
        }
        let abilities = &catalogue.kinds.get(actor.look.kind.index())?.abilities;
        if self.random.random_ratio(1, ORDERS_PER_ACT)
            && let Some(&ability) = abilities.choose(&mut self.random)
        {
            return Some(Order::Act { ability, target: Target::Auto });
        }
        if self.random.random_ratio(1, ORDERS_PER_COURSE) {
            self.course = self.new_course(client);
        }
        Some(self.course.clone())
    }

    fn new_course(&mut self, client: &Client) -> Order {
        let food = client.arrows(PlaceCategory::Food, 1, Instant::now()).pop();
        match (self.random.random_range(0..10), food) {
            (0..3, _) => Order::Stop,
            (3, Some(arrow)) => Order::GoTo(arrow.place.at),
            _ => Order::Walk(Heading(self.random.random())),
        }
    }

    fn tally(&self) -> MutexGuard<'_, Tally> {
        self.tally.lock().expect("counting never panics")
    }
}
