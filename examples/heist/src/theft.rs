//! Stealing: an order that names an actor, and a score that only its player is told.

use hearsay_server::prelude::*;

use crate::Heist;

const REACH_METRES: f64 = 2.0;

impl Heist {
    pub(crate) fn steal(
        &mut self,
        world: &mut World,
        player: PlayerId,
        order: &Custom<Handle>,
    ) -> Result<(), Refusal> {
        let thief = world.active_actor(player)?;
        let jewel = order.actor("jewel").unwrap_or(Handle::NOBODY);
        // Whatever is out of sight gets one answer, so that asking is no way to look.
        world.seen_target(thief, jewel).ok_or_else(Refusal::unknown_target)?;
        if !world.is_a(jewel, "jewel") {
            return Err(Reason::Invalid.because("that is not a jewel"));
        }
        if !world.is_within(thief, REACH_METRES, jewel) {
            return Err(Reason::TooFar.because(format!("come within {REACH_METRES} m")));
        }
        world.remove(jewel);
        let haul = self.hauls.entry(player).or_default();
        *haul += 1;
        world.declare(Audience::Player(player), Custom::new("haul").with("jewels", *haul));
        Ok(())
    }
}
