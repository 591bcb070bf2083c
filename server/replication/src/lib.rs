//! Turns what a side knows into one player's frames.
//!
//! The server keeps one [`LastSent`] record for each player. A frame is the difference between
//! that record and the player's [`View`], so skipped ticks and deferred changes need no special
//! case. This crate cannot reach the true world.

mod budget;
mod knowledge;
mod labels;
mod sight;

use std::sync::Arc;

use hearsay_knowledge::{Handle, View};
use hearsay_protocol::{
    CopyHash, FrameWriter, Label, Part, Relabel, Reply, Seat, Setting, Tick, codec,
};

use crate::{
    knowledge::KnowledgeMirror,
    labels::Labels,
    sight::{SightMirror, SightWork},
};

/// The bytes a tick that a player gets unless the operator says otherwise.
pub const DEFAULT_BUDGET_BYTES: usize = 1000;

/// Every heartbeat of this many carries a hash of the mirror.
const HEARTBEATS_PER_HASH: u64 = 4;

/// What one client holds, as far as the server has sent it.
#[derive(Debug)]
pub struct LastSent {
    /// The tick of the last frame, or `None` if the next must start the client afresh.
    tick: Option<Tick>,
    standpoint: u64,
    seat: Option<Seat<Handle>>,
    answered: u64,
    phase: u64,
    gap: Option<u64>,
    replies: Vec<Reply<Handle>>,
    setting: Option<Arc<Setting>>,
    sight: SightMirror,
    knowledge: KnowledgeMirror,
    labels: Labels,
}

impl LastSent {
    /// The record of a client that holds nothing. Its labels will follow `label_base`, and it
    /// has the answers up to order number `answered`.
    pub fn new(label_base: Label, answered: u64) -> LastSent {
        LastSent {
            tick: None,
            standpoint: 0,
            seat: None,
            answered,
            phase: 0,
            gap: None,
            replies: Vec::new(),
            setting: None,
            sight: SightMirror::default(),
            knowledge: KnowledgeMirror::default(),
            labels: Labels::after(label_base),
        }
    }

    /// Shifts the schedule of heartbeats, so that players' do not all fall in one tick. The client
    /// can work `phase` out, so it must be no secret.
    #[must_use]
    pub fn with_phase(self, phase: u32) -> LastSent {
        LastSent { phase: phase.into(), ..self }
    }

    /// Makes the next frame start the client afresh, with labels and versions that follow the old.
    pub fn start_afresh(&mut self) {
        let knowledge = self.knowledge.emptied();
        *self = LastSent {
            knowledge,
            gap: self.gap,
            phase: self.phase,
            ..LastSent::new(self.labels.latest(), self.answered)
        };
    }

    /// Makes the next frame say that frames were skipped, and orders up to this number ignored.
    pub fn mark_gap(&mut self, ignored_through: u64) {
        self.gap = Some(ignored_through);
    }

    /// Makes the next frame carry a reply.
    pub fn add_reply(&mut self, reply: Reply<Handle>) {
        self.replies.push(reply);
    }

    /// Turns the labels of an order or a question into handles. One that is not in use names nobody.
    pub fn resolve<M: Relabel<Label>>(&self, message: M) -> M::With<Handle> {
        message.relabel(&mut |label| self.labels.handle(label))
    }

    /// The label of an actor that the player sees or remembers, for tests and operators.
    pub fn label(&self, actor: Handle) -> Option<Label> {
        self.labels.of(actor)
    }

    /// The version of the last change in knowledge that was sent.
    pub fn version(&self) -> u64 {
        self.knowledge.version()
    }

    /// The tick since which the longest-deferred change has waited, or `None` if the client's
    /// copy equals its view.
    pub fn deferred_since(&self) -> Option<Tick> {
        self.sight.deferred_since()
    }

    /// Starts loading what the next frame will read.
    #[inline]
    pub fn prefetch(&self) {
        self.sight.prefetch();
    }

    fn hash(&self, view: &impl View) -> CopyHash {
        let mut hash = CopyHash::default();
        self.sight.add_to(&mut hash, view.tick());
        self.knowledge.add_to(&mut hash, view);
        hash
    }

    /// Whether a heartbeat is due, and whether it carries a hash.
    #[inline]
    fn heartbeat(&self, view: &impl View) -> (bool, bool) {
        let (ticks, tick_rate) = (view.tick().0 + self.phase, u64::from(view.setting().tick_rate));
        let is_due = ticks.is_multiple_of(tick_rate);
        (is_due, is_due && (ticks / tick_rate).is_multiple_of(HEARTBEATS_PER_HASH))
    }
}

/// Makes frames. It holds only working memory, so one serves any number of players in turn.
#[derive(Debug, Default)]
pub struct Replicator {
    writer: FrameWriter,
    parts: Vec<Part>,
    sight: SightWork,
}

impl Replicator {
    /// Appends the frame that takes a client from `last` to `view`, unless there is nothing to
    /// say, and returns whether it did.
    ///
    /// Changes in sight that would take the frame past `budget_bytes` wait for a later one.
    /// Everything else is sent at once, and leaves that much less room for sight.
    pub fn frame(
        &mut self,
        last: &mut LastSent,
        view: &impl View,
        budget_bytes: usize,
        out: &mut Vec<u8>,
    ) -> bool {
        let has_moved =
            std::mem::replace(&mut last.standpoint, view.standpoint()) != view.standpoint();
        self.parts.clear();
        self.sight.compare(&mut last.sight, &mut last.labels, view, has_moved);
        self.gather_parts(last, view, has_moved);
        last.labels.end_unused();
        let (is_heartbeat, has_hash) = last.heartbeat(view);
        if self.sight.is_empty() && self.parts.is_empty() && !is_heartbeat {
            return false;
        }
        self.writer.begin(last.tick.replace(view.tick()), view.tick());
        let room = budget_bytes.saturating_sub(self.parts_bytes(has_hash));
        self.sight.write(&mut last.sight, view, &mut self.writer, room);
        if has_hash {
            self.parts.push(Part::Hash(last.hash(view).0));
        }
        self.writer.finish(&self.parts, out);
        true
    }

    fn gather_parts(&mut self, last: &mut LastSent, view: &impl View, has_moved: bool) {
        let parts = &mut self.parts;
        if !last.setting.as_ref().is_some_and(|sent| Arc::ptr_eq(sent, view.setting())) {
            parts.push(Part::Setting(last.setting.insert(view.setting().clone()).clone()));
        }
        parts.extend(last.knowledge.catch_up(view, &mut last.labels, has_moved));
        let label = &mut |actor| last.labels.if_seen(actor);
        let seat = view.seat();
        if std::mem::replace(&mut last.seat, seat) != seat {
            parts.push(Part::Seat(seat.map(|Seat { actor, role, pace, automatic }| Seat {
                actor: label(actor),
                role,
                pace,
                automatic,
            })));
        }
        view.answers_after(last.answered, |answer| {
            last.answered = answer.order;
            parts.push(Part::Answer(answer.relabel(label)));
        });
        parts.extend(last.replies.drain(..).map(|reply| Part::Reply(reply.relabel(label))));
        parts.extend(last.gap.take().map(|ignored_through| Part::Gap { ignored_through }));
        view.events(|event| parts.push(Part::Event(event.relabel(label))));
    }

    /// The most that the parts take. The setting comes once and stands outside the budget.
    fn parts_bytes(&self, has_hash: bool) -> usize {
        const COUNT_BYTES: usize = 3;
        const HASH_BYTES: usize = 6;
        let counted = self.parts.iter().filter(|part| !matches!(part, Part::Setting(_)));
        COUNT_BYTES
            + usize::from(has_hash) * HASH_BYTES
            + counted.map(codec::encoded_len).sum::<usize>()
    }
}
