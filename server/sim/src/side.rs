//! A [`Side`]: several actors who share their eyes, such as a party or a crew.

use std::num::NonZeroU32;

use hearsay_knowledge::Handle;
use serde::{Deserialize, Serialize};

use crate::{Body, World, chance::Purpose, crew, guild, notes::Notes};

/// Names a [`Side`]. It comes from a hash and not a counter, so sides made elsewhere do not
/// change the order of any two.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct SideId(pub(crate) NonZeroU32);

/// Actors who share their eyes. A side ends when its last member goes.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Side {
    /// Its name, which whoever sees a member is told.
    pub name: String,
    /// In the order that they joined.
    pub members: Vec<Handle>,
    /// The game's state that this side's players are told.
    pub(crate) notes: Notes,
}

impl World {
    /// Every side of several actors.
    pub fn sides(&self) -> impl Iterator<Item = (SideId, &Side)> {
        self.state.sides.iter().map(|(id, side)| (*id, side))
    }

    /// A side, unless it has ended.
    pub fn side(&self, side: SideId) -> Option<&Side> {
        self.state.sides.get(&side)
    }

    /// Makes a new side whose one member is `founder`.
    pub fn found_side(&mut self, founder: Handle, name: &str) -> Option<SideId> {
        self.body(founder)?;
        let mut dice = self.dice(founder, Purpose::named("side"));
        let id = std::iter::repeat_with(|| NonZeroU32::new(dice.bits() as u32))
            .flatten()
            .map(SideId)
            .find(|id| !self.state.sides.contains_key(id))?;
        self.state.sides.insert(
            id,
            Side { name: name.to_owned(), members: Vec::new(), notes: Default::default() },
        );
        self.set_side(founder, Some(id));
        Some(id)
    }

    /// Moves an actor to a side, or makes it a side of its own.
    pub fn set_side(&mut self, actor: Handle, side: Option<SideId>) {
        let side = side.filter(|side| self.state.sides.contains_key(side));
        let Some(old) = self.body(actor).map(|body| body.side).filter(|old| *old != side) else {
            return;
        };
        self.body_mut(actor).side = side;
        self.edit_details(actor);
        for item in self.rest_of(actor).carries.clone() {
            self.edit_details(item);
        }
        if let Some(new) = side.and_then(|side| self.state.sides.get_mut(&side)) {
            new.members.push(actor);
        }
        if let Some(old) = old {
            self.leave_side(actor, old);
        }
    }

    fn leave_side(&mut self, actor: Handle, id: SideId) {
        let Some(side) = self.state.sides.get_mut(&id) else { return };
        side.members.retain(|member| *member != actor);
        if side.members.is_empty() {
            self.state.sides.remove(&id);
            guild::side_ended(self, id);
            crew::side_ended(self, id);
        }
    }

    /// Everybody on an actor's side, itself included.
    #[inline]
    pub fn allies<'a>(&'a self, body: &'a Body) -> &'a [Handle] {
        body.side
            .and_then(|side| self.side(side))
            .map_or(std::slice::from_ref(&body.handle), |side| &side.members)
    }

    /// Whether `body` counts `other` as an enemy.
    #[inline]
    pub fn is_enemy(&self, body: &Body, other: &Body) -> bool {
        self.rules.kind(body.kind).enemies.contains(&other.kind) && !body.is_ally_of(other)
    }
}
