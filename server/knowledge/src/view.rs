//! A [`View`]: all that one player may know at the end of one tick.

use std::sync::Arc;

use hearsay_protocol::{Answer, Details, Event, Fact, Look, Seat, Setting, Tick};

use crate::{Handle, board::Picture};

/// Where a seen actor is stored: the [`Handle::slot`] of its handle.
pub type Slot = u32;

/// How much of an actor may have changed in one tick, other than by keeping its motion.
///
/// It counts changes that the viewer cannot see too, so it may save a comparison but must never
/// decide what is sent.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Touched {
    /// Nothing.
    #[default]
    No,
    /// Its look.
    Look,
    /// Its look and its details, or the slot's tenant.
    Details,
}

/// What one player's side sees and knows. Frames are made from this and from nothing else.
///
/// Details, events and answers can name actors outside [`seen`](View::seen). The player gets
/// "unseen" for each of those. An actor named in a fact counts as remembered and gets a label.
pub trait View {
    /// The tick that has just run.
    fn tick(&self) -> Tick;

    /// The map and catalogue. After a reload this is another `Arc`.
    fn setting(&self) -> &Arc<Setting>;

    /// Differs whenever [`touched`](View::touched) and checksums say too little, as when
    /// the player changes sides.
    fn standpoint(&self) -> u64;

    /// Whom the player controls.
    fn seat(&self) -> Option<Seat<Handle>>;

    /// The actors in sight, each once, in no meaningful order.
    fn seen(&self) -> &[Slot];

    /// For every slot, what may have changed since the end of the tick before.
    fn touched(&self) -> &[Touched];

    /// The seen actor in a slot.
    fn handle(&self, slot: Slot) -> Handle;

    /// How a seen actor looks to this side.
    fn look(&self, slot: Slot) -> Look;

    /// A seen actor's details as this side may know them, if it has any.
    fn details(&self, slot: Slot) -> Option<Details<Handle>>;

    /// Stays the same for as long as the side's knowledge does. It is never sent.
    fn knowledge_checksum(&self) -> u64;

    /// Appends what the player may be told of their side's knowledge. Actors are given labels
    /// in this order, so it must follow from what the side knows.
    fn facts(&self, facts: &mut Vec<Fact<Handle>>);

    /// What the player's party knows of its guild's board. It is apart from [`facts`](View::facts)
    /// and their checksum, since the server keeps no copy of it for a player.
    fn board(&self) -> Option<Picture<'_>> {
        None
    }

    /// Calls `witness` with each of this tick's events that the player may know, in order.
    fn events(&self, witness: impl FnMut(Event<Handle>));

    /// Calls `answer` with the kept answers to orders numbered above `order`, oldest first.
    fn answers_after(&self, order: u64, answer: impl FnMut(Answer<Handle>));
}
