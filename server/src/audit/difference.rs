//! Names the first field in which two frames for the same client differ.

use std::fmt::Debug;

use hearsay_protocol::{Actor, Change, MAX_FRAME_BYTES, Reason, Replica, codec};

/// A client after one more frame, or after a tick without one.
pub(super) struct Decoded {
    pub replica: Replica,
    pub changes: Vec<Change>,
}

impl Decoded {
    pub fn after(mut replica: Replica, frame: Option<&[u8]>) -> Decoded {
        let mut changes = Vec::new();
        if let Some(mut frame) = frame {
            let body = codec::take_prefixed(&mut frame, MAX_FRAME_BYTES).ok().flatten();
            let applied = body.map(|body| replica.apply(body, &mut changes));
            applied.and_then(Result::ok).expect("the server's frames decode");
        }
        Decoded { replica, changes }
    }
}

pub(super) fn describe(field: &str, one: &impl Debug, other: &impl Debug) -> String {
    format!("{field}: {one:?} without the change, and {other:?} with it")
}

fn compare<T: Debug + PartialEq>(field: &str, one: T, other: T) -> Option<String> {
    (one != other).then(|| describe(field, &one, &other))
}

fn compare_items<T: Debug + PartialEq>(field: &str, one: &[T], other: &[T]) -> Option<String> {
    (0..one.len().max(other.len()))
        .find_map(|index| compare(field, one.get(index), other.get(index)))
}

pub(super) fn first(one: &Decoded, other: &Decoded, frames: &[Option<Vec<u8>>; 2]) -> String {
    let (a, b) = (&one.replica, &other.replica);
    let tick = a.tick().max(b.tick());
    let labels = |copy: &Replica| copy.actors().iter().map(|actor| actor.label).collect::<Vec<_>>();
    let in_actor = |(a, b): (&Actor, &Actor)| {
        let field = |name: &str| format!("the {name} of actor {}", a.label.0);
        let pools = |actor: &Actor| {
            std::array::from_fn::<_, { hearsay_protocol::MAX_POOLS }, _>(|pool| {
                actor.look.pools.get(pool)
            })
        };
        compare(&field("kind"), a.look.kind, b.look.kind)
            .or_else(|| compare(&field("motion"), a.look.motion, b.look.motion))
            .or_else(|| compare(&field("position"), a.position_at(tick), b.position_at(tick)))
            .or_else(|| compare(&field("action"), a.look.action, b.look.action))
            .or_else(|| compare_items(&field("pool"), &pools(a), &pools(b)))
            .or_else(|| compare(&field("details"), &a.details, &b.details))
    };
    let facts = |copy: &Replica| copy.facts().values().cloned().collect::<Vec<_>>();
    compare_items("an actor's label", &labels(a), &labels(b))
        .or_else(|| a.actors().iter().zip(b.actors()).find_map(in_actor))
        .or_else(|| compare("the seat", a.seat(), b.seat()))
        .or_else(|| compare_items("a fact", &facts(a), &facts(b)))
        .or_else(|| compare("the version", a.version(), b.version()))
        .or_else(|| compare_items("an item of the frame", &one.changes, &other.changes))
        .or_else(|| compare("whether a frame is sent", frames[0].is_some(), frames[1].is_some()))
        .unwrap_or_else(|| describe("the bytes of the same contents", &frames[0], &frames[1]))
}

/// Whether an order is refused, and in what words, follows from what the side knew when it gave
/// it. The only exception is "not now".
pub(super) fn in_refusal(one: &Decoded, other: &Decoded, order: u64) -> Option<String> {
    let refusals = [one, other].map(|decoded| {
        decoded.changes.iter().find_map(|change| match change {
            Change::Answer(answer) if answer.order == order => answer.outcome.as_ref().err(),
            _ => None,
        })
    });
    let is_excused = refusals.iter().flatten().any(|refusal| refusal.reason == Reason::NotNow);
    compare("the refusal", refusals[0], refusals[1]).filter(|_| !is_excused)
}
