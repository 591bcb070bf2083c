//! What an operator may read of the true world, and of any actor's picture of it. Nothing here
//! changes the world, so watching changes no player's bytes.

use hearsay_knowledge::Handle;
use hearsay_protocol::{Fact, Length, Position};

use crate::{Body, World, crew, guild};

impl World {
    /// The standing actors within `radius` of a point, hidden ones too, in no meaningful order.
    pub fn bodies_near(&self, centre: Position, radius: Length) -> impl Iterator<Item = &Body> {
        self.near_unordered(centre, radius)
    }

    /// The standing actors that the side of `viewer` sees.
    pub fn bodies_seen_by(&self, viewer: &Body) -> impl Iterator<Item = &Body> {
        let mut slots = Vec::new();
        self.gather_seen(viewer, &mut slots);
        let bodies = slots.into_iter().map(|slot| &self.state.actors.bodies[slot as usize]);
        bodies.filter(|body| body.is_standing())
    }

    /// What an actor's party or crew knows together, apart from a board's entries.
    pub fn shared_facts(&self, body: &Body) -> Vec<Fact<Handle>> {
        let mut facts = Vec::new();
        if let Some(side) = body.side {
            guild::facts(self, side, &mut facts);
            crew::facts(self, side, &mut facts);
        }
        facts
    }

    /// Differs whenever the map or the catalogue may have been replaced.
    pub fn setting_epoch(&self) -> u32 {
        self.scene.epoch
    }
}
