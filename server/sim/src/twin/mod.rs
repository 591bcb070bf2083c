//! What the audit needs of a world: hidden changes to make in one twin, and a second opinion on
//! what a side may know. A game adds its own through an [`AuditPlan`].

mod changes;
mod line;
mod picking;
mod reference;
mod surroundings;

use hearsay_protocol::{Custom, Length, Replica};
pub use reference::Knowable;

use crate::{PlayerId, World, chance::Dice, rules::MAX_METRES};

type ChangeFn = dyn Fn(&mut picking::Twin) -> Option<String>;
type OrderFn = dyn Fn(&Replica, &mut Dice) -> Custom;
type EntitledFn = dyn Fn(&World, PlayerId) -> bool;

/// What `hearsay audit` tries on a world. [`Game::audit`](crate::Game::audit) adds to it.
pub struct AuditPlan {
    changes: Vec<HiddenChange>,
    orders: Vec<Box<OrderFn>>,
    restrictions: Vec<(String, Box<EntitledFn>)>,
    reach: Length,
}

/// One kind of change that a player should not be able to tell.
pub struct HiddenChange {
    /// Its name in the report.
    pub name: String,
    /// Whether the game named it. A built-in kind may find nothing to change in a given world.
    pub is_games_own: bool,
    /// Whether it is made out of the player's reach, to see whether it acts from afar.
    pub is_distant: bool,
    /// Whether play may honestly bring it to light.
    pub is_discoverable: bool,
    make: Box<ChangeFn>,
}

impl HiddenChange {
    fn games_own(
        name: &str,
        make: impl Fn(&mut World, PlayerId, &mut Dice) -> Option<String> + 'static,
    ) -> HiddenChange {
        HiddenChange {
            name: name.to_owned(),
            is_games_own: true,
            is_distant: false,
            is_discoverable: false,
            make: Box::new(move |twin| make(twin.world, twin.player, twin.dice)),
        }
    }
}

impl AuditPlan {
    /// The built-in changes and those of the world's game.
    pub fn of(world: &World) -> AuditPlan {
        let mut plan = AuditPlan {
            changes: changes::built_in(),
            orders: Vec::new(),
            restrictions: Vec::new(),
            reach: surroundings::longest_reach(world.rules()),
        };
        world.game.audit(&mut plan);
        plan
    }

    /// Adds a kind of hidden change. `make` changes something that the player is never meant to
    /// know and says what it did, or returns `None` if there is nothing to change just now. Any
    /// difference in the player's frames afterwards is a leak.
    pub fn change(
        &mut self,
        name: &str,
        make: impl Fn(&mut World, PlayerId, &mut Dice) -> Option<String> + 'static,
    ) {
        self.changes.push(HiddenChange::games_own(name, make));
    }

    /// The same for a secret that play may bring to light, as when a guard acts on it. Frames may
    /// then differ as far as what the side sees, or is declared to know, does.
    pub fn discoverable_change(
        &mut self,
        name: &str,
        make: impl Fn(&mut World, PlayerId, &mut Dice) -> Option<String> + 'static,
    ) {
        self.changes
            .push(HiddenChange { is_discoverable: true, ..HiddenChange::games_own(name, make) });
    }

    /// Adds an order for the audit's players to give and ask about, made up from what they hold.
    pub fn order(&mut self, make: impl Fn(&Replica, &mut Dice) -> Custom + 'static) {
        self.orders.push(Box::new(make));
    }

    /// Says who is meant to know the notes and events of this name. Without this the audit takes
    /// the audience of each on trust, and so cannot notice a wrong one.
    pub fn restrict(&mut self, name: &str, may_know: impl Fn(&World, PlayerId) -> bool + 'static) {
        self.restrictions.push((name.to_owned(), Box::new(may_know)));
    }

    /// Says that the game's rules carry a cause this far within a tick, or with `f64::INFINITY`
    /// anywhere. An effect from farther away is taken for a shared random stream or counter.
    pub fn reaches(&mut self, metres: f64) {
        self.reach = self.reach.max(Length::from_metres(metres.min(MAX_METRES)));
    }

    /// Every kind of change.
    pub fn changes(&self) -> &[HiddenChange] {
        &self.changes
    }

    /// Makes one of [`changes`](Self::changes) between two ticks, and says what it did.
    pub fn make(
        &self,
        change: &HiddenChange,
        world: &mut World,
        player: PlayerId,
        dice: &mut Dice,
    ) -> Option<String> {
        let own = *world.body(world.player(player)?.actor())?;
        let made = (change.make)(&mut picking::Twin { world, player, own, dice, plan: self });
        world.index();
        made
    }

    /// Puts the party of a player who is in touch with a board somewhere else. Random orders
    /// seldom lead out of the hall, where no post stays unread.
    pub fn lead_afield(&self, world: &mut World, player: PlayerId, dice: &mut Dice) -> Option<()> {
        let own = *world.body(world.player(player)?.actor())?;
        world.party_status(own.side?).filter(|status| status.out_of_touch_since.is_none())?;
        let at = picking::Twin { world, player, own, dice, plan: self }.place(|_, _| true)?;
        for member in world.allies(&own).to_vec() {
            world.teleport(member, at);
        }
        world.index();
        Some(())
    }

    /// One of the game's own orders, if it has named any.
    pub fn draw_order(&self, held: &Replica, dice: &mut Dice) -> Option<Custom> {
        self.orders.get(dice.below(self.orders.len() as u32) as usize).map(|make| make(held, dice))
    }

    fn allows(&self, name: &str, world: &World, player: PlayerId) -> bool {
        let mut rules = self.restrictions.iter().filter(|(restricted, _)| restricted == name);
        rules.all(|(_, may_know)| may_know(world, player))
    }
}
