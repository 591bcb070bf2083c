//! A frame: one tick's changes for one player. [`FrameWriter`] makes one, and
//! [`Replica::apply`](crate::Replica::apply) reads it.
//!
//! A frame is the ticks since the last frame, the changes of held actors in the order held, the
//! entering actors, and then any [`Part`]s.

use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::{
    Actor, Answer, Catalogue, Event, Fact, FactKey, Label, Map, Reply, Tick,
    bits::BitWriter,
    board::Entry,
    codec,
    sight::{self, Difference},
};

/// The order of the number code for the actors skipped before a change. The value 0 ends the
/// changes, and any other is one more than the count.
pub(crate) const SKIP_ORDER: u32 = 1;

/// What a frame carries besides sight.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Part {
    /// The map and the catalogue. Sent first, and again after a reload.
    Setting(Arc<Setting>),
    /// Whom the player controls, if anybody.
    Seat(Option<Seat>),
    /// What became of an order.
    Answer(Answer),
    /// Changes in what the side knows.
    Knowledge {
        /// One more than that of the previous change on this connection.
        version: u64,
        /// Whether to drop every board entry first, as when the player changes party.
        clear_board: bool,
        /// New or replaced facts, and `None` for those forgotten.
        changes: Vec<(FactKey, Option<Fact>)>,
    },
    /// A row of the journal.
    Event(Event),
    /// The player read too slowly and got no frames for a while. Journal rows of that time are lost.
    Gap {
        /// Orders up to this number that have no answer by now were not applied.
        ignored_through: u64,
    },
    /// The [`CopyHash`] that the client's copy must have after this frame.
    Hash(u32),
    /// What became of a question.
    Reply(Reply),
}

/// What a client needs to draw any world.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Setting {
    /// The world's name.
    pub name: String,
    /// Ticks a second.
    pub tick_rate: u32,
    /// The ground.
    pub map: Map,
    /// What the numbers in frames stand for.
    pub catalogue: Catalogue,
}

/// A player's hold on an actor.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Seat<A = Label> {
    /// The actor.
    pub actor: A,
    /// An index into [`Catalogue::roles`].
    pub role: u16,
    /// The actor's pace in units a tick, for predicting its movement with [`walk`](crate::walk).
    pub pace: u16,
    /// Whether its mind is steering.
    pub automatic: bool,
}

/// Writes frames, and keeps the actors that it is given as the client will hold them.
///
/// For each frame call [`begin`](Self::begin), then [`change`](Self::change) and
/// [`leave`](Self::leave) with rising indices, [`end_changes`](Self::end_changes),
/// [`enter`](Self::enter), and [`finish`](Self::finish).
#[derive(Debug, Default)]
pub struct FrameWriter {
    bits: BitWriter,
    tick: Tick,
    next_index: usize,
    trial: BitWriter,
}

impl FrameWriter {
    /// Starts the frame for `tick`. `previous` is the tick of the last frame, or `None` to make
    /// the client drop its copy and start afresh.
    #[inline]
    pub fn begin(&mut self, previous: Option<Tick>, tick: Tick) {
        self.bits.clear();
        (self.tick, self.next_index) = (tick, 0);
        match previous {
            Some(previous) => self.bits.number(tick.since(previous), 1),
            None => {
                self.bits.number(0, 1);
                self.bits.number(tick.0, 0);
            }
        }
    }

    /// Writes the change of the held actor at `index`, and brings that actor up to date.
    #[inline]
    pub fn change(&mut self, index: usize, held: &mut Actor, difference: Difference) {
        self.skip_to(index);
        difference.write_change(&mut self.bits, held);
        difference.commit(held, self.tick);
    }

    /// Writes that the held actor at `index` left sight. Indices do not shift until the next frame.
    #[inline]
    pub fn leave(&mut self, index: usize) {
        self.skip_to(index);
        sight::write_leaving(&mut self.bits);
    }

    /// Ends the changes of held actors.
    #[inline]
    pub fn end_changes(&mut self) {
        self.bits.number(0, SKIP_ORDER);
    }

    /// Writes an entering actor, which the client will hold after all the others. `previous` is
    /// the label of the last actor to enter, or [`Label::UNSEEN`] if none has since starting afresh.
    pub fn enter(&mut self, previous: Label, label: Label, difference: Difference) -> Actor {
        self.bits.bits(1, 1);
        self.bits.signed(label.0.wrapping_sub(previous.0 + 1) as i64, 0);
        difference.write_entry(&mut self.bits);
        let mut actor = Actor { label, ..Actor::default() };
        difference.commit(&mut actor, self.tick);
        actor
    }

    /// The most bits that [`change`](Self::change) would write, apart from the actor's index.
    #[inline]
    pub fn change_bits(&mut self, held: &Actor, difference: &Difference) -> usize {
        match difference.short_code(held) {
            Some((_, width)) => width as usize,
            None => self.measure(|bits| difference.write_change(bits, held)),
        }
    }

    /// The most bits that [`enter`](Self::enter) would write for a label at most `label_spread`
    /// from the previous one.
    pub fn entry_bits(&mut self, label_spread: u64, difference: &Difference) -> usize {
        self.measure(|bits| {
            bits.signed(label_spread as i64 + 1, 0);
            difference.write_entry(bits);
        }) + 1
    }

    /// The most bits that a frame takes besides its changes, entries and parts, when `changed`
    /// and `left` of the `held` actors are named in it.
    #[inline]
    pub fn overhead_bits(&self, held: usize, changed: usize, left: usize) -> usize {
        /// The length prefix, both end marks and the padding.
        const FRAMING_BITS: usize = 24 + 3 + 7;
        // The code for a skip grows with its logarithm, so evenly spread skips cost the most.
        let named = changed + left;
        let skip_bits = (held / named.max(1) + 3).pow(2).ilog2() as usize + 1;
        self.bits.len_bits() + FRAMING_BITS + named * skip_bits + left * 3
    }

    fn measure(&mut self, write: impl FnOnce(&mut BitWriter)) -> usize {
        /// Details start at a whole byte, wherever the change does.
        const PADDING_BITS: usize = 7;
        self.trial.clear();
        write(&mut self.trial);
        self.trial.len_bits() + PADDING_BITS
    }

    /// Ends the frame with its parts and appends it to `out`, ready for the stream.
    pub fn finish(&mut self, parts: &[Part], out: &mut Vec<u8>) {
        self.bits.bits(0, 1);
        let body = self.bits.aligned();
        if !parts.is_empty() {
            codec::encode(parts, body);
        }
        codec::write_prefixed(body, out);
    }

    #[inline]
    fn skip_to(&mut self, index: usize) {
        self.bits.number((index - self.next_index + 1) as u64, SKIP_ORDER);
        self.next_index = index + 1;
    }
}

/// A hash of everything that a client holds: the sum of a 32-bit FNV-1a hash of each actor and
/// fact. It finds faults, and is simple enough for any client to repeat.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CopyHash(pub u32);

impl CopyHash {
    /// Adds a seen actor as it stands at `tick`.
    pub fn add_actor(&mut self, actor: &Actor, tick: Tick) {
        let (at, look) = (actor.position_at(tick), &actor.look);
        let mut item = Fnv::new();
        item.words([actor.label.0 as u32, at.x as u32, at.y as u32]);
        item.words(
            [look.kind.0, look.motion.heading.0.into(), look.motion.speed, look.action.0]
                .map(u32::from),
        );
        item.words([look.pools.shown.into()]);
        item.words(look.pools.amounts.map(|amount| amount as u32));
        if let Some(details) = &actor.details {
            codec::encode(details, &mut item);
        }
        self.0 = self.0.wrapping_add(item.0);
    }

    /// Adds a fact.
    pub fn add_fact(&mut self, fact: &Fact) {
        self.add_encoded(fact);
    }

    /// Adds a board's entry as the [`Fact::Board`] that holds it, without copying it into one.
    pub fn add_entry(&mut self, entry: &Entry) {
        const BOARD_VARIANT: u32 = 1;
        self.add_encoded(&(BOARD_VARIANT, entry));
    }

    fn add_encoded(&mut self, value: &impl Serialize) {
        let mut item = Fnv::new();
        codec::encode(value, &mut item);
        self.0 = self.0.wrapping_add(item.0);
    }
}

struct Fnv(u32);

impl Fnv {
    fn new() -> Fnv {
        Fnv(0x811c_9dc5)
    }

    fn words(&mut self, words: impl IntoIterator<Item = u32>) {
        self.0 =
            words.into_iter().fold(self.0, |hash, word| (hash ^ word).wrapping_mul(0x0100_0193));
    }
}

impl std::io::Write for Fnv {
    fn write(&mut self, bytes: &[u8]) -> std::io::Result<usize> {
        self.words(bytes.iter().map(|&byte| byte.into()));
        Ok(bytes.len())
    }

    fn flush(&mut self) -> std::io::Result<()> {
        Ok(())
    }
}
