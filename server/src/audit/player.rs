//! The audit's [`Player`]s: who they are, and when they speak.

use hearsay_protocol::{Change, ClientMessage, Label, Order, Replica};
use hearsay_sim::{PlayerId, World, chance::Dice, twin::AuditPlan};

use super::maker::Maker;

/// Orders a second, and as many questions.
const ORDERS_PER_SECOND: u32 = 5;

pub(super) struct Player {
    pub name: String,
    /// An index into the world's roles.
    role: usize,
    last_order: u64,
    /// Whether it leaves the walking to its actor's mind, which meets more of the world.
    is_passenger: bool,
    has_begun: bool,
    may_resync: bool,
    /// Labels of actors that have left sight.
    lost: Vec<Label>,
}

impl Player {
    pub fn new(index: usize, world: &World, dice: &mut Dice) -> Player {
        let name = format!("auditor {}", index + 1);
        Player {
            last_order: world.player(PlayerId::named(&name)).map_or(0, |player| player.last_order),
            name,
            role: index % world.rules().roles.len().max(1),
            is_passenger: dice.below(3) == 0,
            has_begun: false,
            may_resync: true,
            lost: Vec::new(),
        }
    }

    pub fn note(&mut self, changes: &[Change]) {
        self.lost.extend(changes.iter().filter_map(|change| match change {
            Change::Left(label) => Some(*label),
            _ => None,
        }));
    }

    /// This tick's order, if it gives one, and its number.
    pub fn order(
        &mut self,
        world: &World,
        held: &Replica,
        plan: &AuditPlan,
        dice: &mut Dice,
    ) -> Option<(u64, Order)> {
        let is_first = !std::mem::replace(&mut self.has_begun, true);
        if !is_first && !is_due(world, dice) {
            return None;
        }
        let mut maker = self.maker(world, held, plan, dice);
        let order = match maker.own {
            None => Order::Take { role: world.rules().names.roles.get(self.role)?.clone() },
            Some(_) if is_first && self.is_passenger => Order::Auto,
            Some(_) if self.is_passenger => maker.deed(),
            Some(_) => maker.order(),
        };
        self.last_order += 1;
        Some((self.last_order, order))
    }

    /// This tick's question, or now and then a request for a fresh copy.
    pub fn aside(
        &mut self,
        world: &World,
        held: &Replica,
        plan: &AuditPlan,
        dice: &mut Dice,
    ) -> Option<ClientMessage> {
        if !is_due(world, dice) {
            return None;
        }
        if dice.below(40) == 0 && std::mem::take(&mut self.may_resync) {
            return Some(ClientMessage::Resync);
        }
        let question = self.maker(world, held, plan, dice).question();
        Some(ClientMessage::Question { number: world.tick().0, question })
    }

    fn maker<'a>(
        &'a self,
        world: &'a World,
        held: &'a Replica,
        plan: &'a AuditPlan,
        dice: &'a mut Dice,
    ) -> Maker<'a> {
        let own =
            world.player(PlayerId::named(&self.name)).and_then(|player| world.body(player.actor()));
        Maker { world, own, held, lost: &self.lost, plan, dice }
    }
}

fn is_due(world: &World, dice: &mut Dice) -> bool {
    dice.below(world.rules().tick_rate) < ORDERS_PER_SECOND
}
