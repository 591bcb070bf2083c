//! Each player's allowance for orders that cost the server much more than they cost to send.
//!
//! It is counted in the work done and not in time taken, so that a replay agrees, and from the
//! player's own orders alone, so that a refusal tells nothing.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Length, Position, Reason, Refusal};

use crate::{PlayerId, World, guild};

/// How much unspent allowance a player can save up.
const SAVED_SECONDS: u32 = 10;

/// The tiles that a second's allowance lets a route search open.
const TILES_PER_SECOND: u64 = 10_000;

impl World {
    /// Sends a player's actor to a point, and charges for any search.
    pub(crate) fn go_to_by_order(
        &mut self,
        id: PlayerId,
        actor: Handle,
        goal: Position,
    ) -> Result<(), Refusal> {
        self.rules
            .tiles
            .tile_at(goal)
            .ok_or_else(|| Reason::Invalid.because("that point is off the map"))?;
        self.require_allowance(id)?;
        self.take_reins(actor);
        // A mind keeps its route when the goal shifts a little. A player means the very point.
        self.rest_mut(actor).route.take_if(|route| route.goal != goal);
        self.routes.opened = 0;
        guild::go_to(self, actor, goal, Length(0));
        let ticks =
            (self.routes.opened * u64::from(self.rules.tick_rate)).div_ceil(TILES_PER_SECOND);
        self.spend_allowance(id, ticks as u32);
        Ok(())
    }

    pub(crate) fn require_allowance(&mut self, id: PlayerId) -> Result<(), Refusal> {
        let debt_ticks = self.player_mut(id).spent_until.since(self.state.tick);
        if debt_ticks > u64::from(SAVED_SECONDS * self.rules.tick_rate) {
            return Err(Reason::TooSoon.because("too many costly orders: wait a moment"));
        }
        Ok(())
    }

    pub(crate) fn spend_allowance(&mut self, id: PlayerId, ticks: u32) {
        let now = self.tick();
        let spent_until = &mut self.player_mut(id).spent_until;
        *spent_until = now.max(*spent_until).after(ticks);
    }
}
