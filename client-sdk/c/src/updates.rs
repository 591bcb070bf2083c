//! Polling, and what a poll found.

use std::ffi::c_char;

use hearsay_client::{Fate, Update, protocol::Change};

use crate::{
    HearsayClient,
    boundary::{Failure, with},
};

/// What an update is about.
#[repr(C)]
#[derive(Default)]
pub enum HearsayUpdateKind {
    /// Something that only `hearsay_update_json` describes, or no such update.
    #[default]
    Other,
    /// The client is playing, for the first time or again.
    Joined,
    /// The connection was lost, and the SDK is making another.
    Interrupted,
    /// The connection has ended for good.
    Closed,
    /// The view starts afresh. Forget every label.
    Reset,
    /// The map and catalogue arrived or were replaced.
    Setting,
    /// The player's actor or its steering changed.
    Seat,
    /// The actor with the label `id` came into sight.
    Entered,
    /// The actor with the label `id` changed.
    Changed,
    /// The actor with the label `id` left sight.
    Left,
    /// A fact was learnt, replaced or forgotten.
    Facts,
    /// A row for the journal.
    Event,
    /// The order numbered `id` was carried out.
    Done,
    /// The order numbered `id` was refused.
    Refused,
    /// The order numbered `id` never reached the world.
    NotApplied,
    /// The client closed before the order numbered `id` was answered.
    Unanswered,
    /// The question numbered `id` got its reply.
    Reply,
}

/// One thing that a poll found.
#[repr(C)]
#[derive(Default)]
pub struct HearsayUpdate {
    /// What it is about.
    pub kind: HearsayUpdateKind,
    /// A label, or the number of an order or a question, as `kind` says. Otherwise 0.
    pub id: u64,
}

/// Applies whatever has arrived, and returns how many updates that made. It never blocks. Call it
/// every frame.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_poll(client: Option<&mut HearsayClient>) -> usize {
    with(client, |client| {
        client.updates = client.client.poll();
        Ok(client.updates.len())
    })
}

fn update_at(client: &HearsayClient, index: usize) -> Result<&Update, Failure> {
    Ok(client.updates.get(index).ok_or("the latest poll found no such update")?)
}

/// One of the latest poll's updates.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_update(
    client: Option<&mut HearsayClient>,
    index: usize,
) -> HearsayUpdate {
    use HearsayUpdateKind as Kind;
    with(client, |client| {
        let (kind, id) = match update_at(client, index)? {
            Update::Joined => (Kind::Joined, 0),
            Update::Interrupted(_) => (Kind::Interrupted, 0),
            Update::Closed(_) => (Kind::Closed, 0),
            Update::View(Change::Reset) => (Kind::Reset, 0),
            Update::View(Change::Setting) => (Kind::Setting, 0),
            Update::View(Change::Seat) => (Kind::Seat, 0),
            Update::View(Change::Entered(label)) => (Kind::Entered, label.0),
            Update::View(Change::Changed(label)) => (Kind::Changed, label.0),
            Update::View(Change::Left(label)) => (Kind::Left, label.0),
            Update::View(Change::Learnt(_) | Change::Forgot(_)) => (Kind::Facts, 0),
            Update::View(Change::Event(_)) => (Kind::Event, 0),
            Update::View(_) => (Kind::Other, 0),
            Update::Order(order, Fate::Done(_)) => (Kind::Done, order.0),
            Update::Order(order, Fate::Refused(_)) => (Kind::Refused, order.0),
            Update::Order(order, Fate::NotApplied) => (Kind::NotApplied, order.0),
            Update::Order(order, Fate::Unknown) => (Kind::Unanswered, order.0),
            Update::Reply(question, _) => (Kind::Reply, question.0),
        };
        Ok(HearsayUpdate { kind, id })
    })
}

/// The cause of a refusal or a lost connection in words, and empty for other updates. It is lent
/// until the next call that returns text for this client.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_update_text(
    client: Option<&mut HearsayClient>,
    index: usize,
) -> *const c_char {
    with(client, |client| {
        let text = match update_at(client, index)? {
            Update::Interrupted(close) | Update::Closed(close) => close.text.clone(),
            Update::Order(_, Fate::Refused(refusal)) | Update::Reply(_, Err(refusal)) => {
                refusal.text.clone()
            }
            _ => String::new(),
        };
        client.lend(text)
    })
}

/// The whole of an update as JSON. It is lent until the next call that returns text for this client.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_update_json(
    client: Option<&mut HearsayClient>,
    index: usize,
) -> *const c_char {
    with(client, |client| client.lend(serde_json::to_string(update_at(client, index)?)?))
}
