//! One [`Pair`] of twin realms, played in step while one player's frames are compared.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Change, ClientMessage, Order, Relabel, Replica, Tick, codec};
use hearsay_sim::{
    Identity, Input, PlayerId, World,
    chance::Dice,
    twin::{AuditPlan, Knowable},
};

use super::{
    difference::{self, Decoded},
    player::Player,
};
use crate::realm::{ConnectionId, Realm, Teller};

/// There are this many players, or one for each role if that is more.
const FEWEST_PLAYERS: usize = 6;

/// The twins run alike for up to this many ticks, so that the player has something to remember.
const MOST_LEAD_TICKS: u32 = 12;

/// What one pair came to.
#[derive(Default)]
pub(super) struct Outcome {
    /// An index into the plan's changes.
    pub kind: usize,
    pub change: String,
    pub ticks: u64,
    pub distant_ticks: u64,
    pub frames: u64,
    pub bytes: u64,
    /// Whether it ended because the side came to know a difference.
    pub became_known: bool,
    /// When the twins were told different things, and what differed.
    pub leak: Option<(Tick, String)>,
}

enum End {
    /// The side may know a difference, and nothing more can be compared.
    Known,
    Leak(String),
}

pub(super) struct Pair<'a, T> {
    /// The second gets the change.
    twins: [Realm; 2],
    connection: ConnectionId,
    watched: Player,
    others: Vec<Player>,
    /// The watched player's copy, which is the same in both twins.
    replica: Replica,
    frames_applied: u64,
    /// What that player might know after the last tick.
    knowable: Knowable,
    /// Whether the change was a distant one and everything near the player is still the same.
    is_out_of_reach: bool,
    /// Whether the change is one that the player must never learn of.
    is_secret: bool,
    outcome: Outcome,
    plan: &'a AuditPlan,
    teller: &'a T,
    dice: &'a mut Dice,
}

impl<'a, T: Teller> Pair<'a, T> {
    /// Two copies of a world, which every player is about to join. Only one of them gets frames.
    pub fn fork(world: &World, plan: &'a AuditPlan, teller: &'a T, dice: &'a mut Dice) -> Self {
        let count = FEWEST_PLAYERS.max(world.rules().roles.len());
        let mut others: Vec<_> = (0..count).map(|index| Player::new(index, world, dice)).collect();
        let watched = others.remove(dice.below(count as u32) as usize);
        let mut start = world.snapshot().into_world();
        if dice.below(2) == 0 {
            plan.lead_afield(&mut start, PlayerId::named(&watched.name), dice);
        }
        let mut twins = [start.snapshot().into_world(), start].map(Realm::new);
        let [connection, _] = twins.each_mut().map(|realm| {
            others.iter().for_each(|other| realm.input(Input::Join(Identity::local(&other.name))));
            realm
                .connect(Identity::local(&watched.name))
                .expect("the audit's names differ")
                .connection
        });
        Pair {
            twins,
            connection,
            watched,
            others,
            replica: Replica::default(),
            frames_applied: 0,
            knowable: Knowable::default(),
            is_out_of_reach: false,
            is_secret: false,
            outcome: Outcome::default(),
            plan,
            teller,
            dice,
        }
    }

    /// The twin without the change, as it is now.
    pub fn into_unchanged(self) -> World {
        let [unchanged, _] = self.twins;
        unchanged.into_world()
    }

    /// Makes the first change from `next_kind` on that has something to change, and compares for
    /// up to `ticks`. `None` if no change could be made unseen.
    pub fn run(&mut self, next_kind: &mut usize, ticks: u32) -> Option<Outcome> {
        let lead_ticks = 1 + self.dice.below(MOST_LEAD_TICKS);
        let end = match (0..lead_ticks).try_for_each(|_| self.tick()) {
            Ok(()) => {
                self.outcome = self.change(next_kind)?;
                (0..ticks).try_for_each(|_| self.tick()).err()
            }
            Err(end) => {
                self.outcome = Outcome {
                    change: "none yet, so the rules are not deterministic".into(),
                    kind: *next_kind,
                    ..Outcome::default()
                };
                Some(if let End::Leak(_) = end {
                    end
                } else {
                    End::Leak("what the side may know".into())
                })
            }
        };
        match end {
            Some(End::Known) => self.outcome.became_known = true,
            Some(End::Leak(field)) => {
                self.outcome.leak = Some((self.twins[0].world().tick(), field))
            }
            None => {}
        }
        Some(std::mem::take(&mut self.outcome))
    }

    fn player(&self) -> PlayerId {
        self.connection.player
    }

    fn change(&mut self, next_kind: &mut usize) -> Option<Outcome> {
        let (plan, player) = (self.plan, self.player());
        let world = self.twins[1].world_mut();
        let before = Knowable::of(world, player, plan, &self.knowable);
        let (kind, change) = (0..plan.changes().len()).find_map(|_| {
            let kind = std::mem::replace(next_kind, (*next_kind + 1) % plan.changes().len());
            Some((kind, plan.make(&plan.changes()[kind], world, player, self.dice)?))
        })?;
        let is_hidden = before == Knowable::of(world, player, plan, &self.knowable);
        self.is_out_of_reach = plan.changes()[kind].is_distant;
        self.is_secret = !plan.changes()[kind].is_discoverable;
        is_hidden.then(|| Outcome { kind, change, ..Outcome::default() })
    }

    fn agree<V: PartialEq>(&self, read: impl Fn(&World) -> V) -> bool {
        read(self.twins[0].world()) == read(self.twins[1].world())
    }

    fn tick(&mut self) -> Result<(), End> {
        let (plan, player) = (self.plan, self.player());
        self.is_out_of_reach =
            self.is_out_of_reach && self.agree(|world| plan.surroundings(world, player));
        let act = self.give_orders()?;
        let frames = self.twins.each_mut().map(|realm| {
            let output = realm.tick_with(self.teller);
            output.frames.iter().next().map(|(_, frame)| frame.to_vec())
        });
        let [one, other] = self
            .twins
            .each_ref()
            .map(|realm| Knowable::of(realm.world(), player, plan, &self.knowable));
        let may_know_same = one == other;
        self.knowable = one;
        if frames[0] != frames[1] {
            return Err(self.judge(&frames, may_know_same, act));
        }
        if !may_know_same {
            return Err(End::Known);
        }
        self.outcome.ticks += 1;
        self.outcome.distant_ticks += u64::from(self.is_out_of_reach);
        frames[0].iter().for_each(|frame| self.take_in(frame));
        Ok(())
    }

    /// The watched player's order goes first, so it meets the world as the reference last saw it.
    /// Returns its number if it uses an ability.
    fn give_orders(&mut self) -> Result<Option<u64>, End> {
        let (player, mut act) = (self.player(), None);
        let world = self.twins[0].world();
        let order = self.watched.order(world, &self.replica, self.plan, self.dice);
        let aside = self.watched.aside(world, &self.replica, self.plan, self.dice);
        if let Some((number, order)) = order {
            match order {
                Order::Act { .. } => act = Some(number),
                Order::GoTo(goal) => {
                    let [one, other] = self
                        .twins
                        .each_mut()
                        .map(|realm| realm.world_mut().rehearse_route(player, goal));
                    if one != other {
                        return Err(End::Leak(difference::describe("the route", &one, &other)));
                    }
                }
                _ => {}
            }
            self.send(&ClientMessage::Order { number, order });
        }
        aside.iter().for_each(|message| self.send(message));
        for other in &mut self.others {
            // These players get no frames, and so have no labels to name.
            let order =
                other.order(self.twins[0].world(), &Replica::default(), self.plan, self.dice);
            if let Some((number, order)) = order {
                let order = order.relabel(&mut |_| Handle::NOBODY);
                let input = Input::Order { player: PlayerId::named(&other.name), number, order };
                self.twins.iter_mut().for_each(|realm| realm.input(input.clone()));
            }
        }
        Ok(act)
    }

    fn send(&mut self, message: &ClientMessage) {
        for realm in &mut self.twins {
            realm
                .receive(self.connection, message.clone())
                .expect("the audit's player keeps to the limits");
        }
    }

    fn take_in(&mut self, frame: &[u8]) {
        let Decoded { replica, changes } =
            Decoded::after(std::mem::take(&mut self.replica), Some(frame));
        self.replica = replica;
        // The map and catalogue are the same for everybody, and would flatter the count.
        let setting = self.replica.setting().filter(|_| changes.contains(&Change::Setting));
        self.outcome.bytes += (frame.len() - setting.map_or(0, codec::encoded_len)) as u64;
        self.outcome.frames += 1;
        self.frames_applied += 1;
        self.watched.note(&changes);
        self.send(&ClientMessage::Progress { frames: self.frames_applied });
    }

    /// Whether different frames are a leak, or news that the side came by honestly.
    fn judge(&self, frames: &[Option<Vec<u8>>; 2], may_know_same: bool, act: Option<u64>) -> End {
        let [one, other] =
            frames.each_ref().map(|frame| Decoded::after(self.replica.clone(), frame.as_deref()));
        let field = || difference::first(&one, &other, frames);
        if may_know_same {
            return End::Leak(field());
        }
        if self.is_secret {
            return End::Leak(format!(
                "{}. If play may bring this to light, name it with `AuditPlan::discoverable_change`",
                field()
            ));
        }
        if let Some(refusal) = act.and_then(|order| difference::in_refusal(&one, &other, order)) {
            return End::Leak(refusal);
        }
        let was_moved = [&one, &other].iter().any(|each| {
            each.replica.seat().map(|seat| seat.actor) != self.replica.seat().map(|seat| seat.actor)
        });
        if self.is_out_of_reach && !was_moved && self.agree(World::news_hash) {
            return End::Leak(format!(
                "{}, though nothing within reach differed. Is a random stream or a counter shared? \
                 If a rule is meant to act from afar, say so with `AuditPlan::reaches`",
                field()
            ));
        }
        End::Known
    }
}
