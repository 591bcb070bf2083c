//! Reading what the player knows.

use std::{ffi::c_char, time::Instant};

use hearsay_client::{
    Session,
    protocol::{Label, PlaceCategory},
};

use crate::{
    HearsayClient,
    boundary::{Failure, fill, with},
};

/// A seen actor, as it should be drawn now.
#[repr(C)]
pub struct HearsayActor {
    /// This connection's name for it.
    pub label: u64,
    /// Metres east. The player's own actor is predicted.
    pub x: f64,
    /// Metres south.
    pub y: f64,
    /// Amounts in the order of its kind's pools in the catalogue, or -1 where there is none to see.
    pub pools: [i32; 8],
    /// An index into the catalogue's kinds.
    pub kind: u16,
    /// An index into the catalogue's actions.
    pub action: u16,
    /// Where it faces: 0 is east, 64 south, 128 west and 192 north.
    pub heading: u8,
    /// Whether it is moving.
    pub is_moving: bool,
    /// Whether it is on the player's side.
    pub is_ally: bool,
    /// Whether the player controls it.
    pub is_own: bool,
}

/// What a remembered place is good for.
#[repr(C)]
pub enum HearsayPlace {
    /// There was something to eat.
    Food,
    /// There were others of the animal's species.
    Company,
}

/// The way from the player's actor to a remembered place.
#[repr(C)]
pub struct HearsayArrow {
    /// The place, in metres east.
    pub x: f64,
    /// The place, in metres south.
    pub y: f64,
    /// How far it is, in metres.
    pub distance: f64,
    /// What it is good for.
    pub place: HearsayPlace,
    /// Which way it is.
    pub heading: u8,
}

/// Writes up to `capacity` seen actors, and returns how many are seen in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hearsay_actors(
    client: Option<&mut HearsayClient>,
    out: *mut HearsayActor,
    capacity: usize,
) -> usize {
    with(client, |client| {
        let own = client.client.view().seat().map(|seat| seat.actor);
        let actors = client.client.positions(Instant::now()).map(|(actor, [x, y])| HearsayActor {
            label: actor.label.0,
            x,
            y,
            pools: std::array::from_fn(|pool| actor.look.pools.get(pool).unwrap_or(-1)),
            kind: actor.look.kind.0,
            action: actor.look.action.0,
            heading: actor.look.motion.heading.0,
            is_moving: actor.look.motion.speed > 0,
            is_ally: actor.details.as_ref().is_some_and(|details| details.ally),
            is_own: own == Some(actor.label),
        });
        // SAFETY: the caller's array has room for `capacity` items.
        Ok(unsafe { fill(out, capacity, actors) })
    })
}

/// Writes up to `capacity` arrows, one to the nearest remembered place of each category, and
/// returns how many there are in all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hearsay_arrows(
    client: Option<&mut HearsayClient>,
    out: *mut HearsayArrow,
    capacity: usize,
) -> usize {
    with(client, |client| {
        let categories = [
            (PlaceCategory::Food, HearsayPlace::Food),
            (PlaceCategory::Company, HearsayPlace::Company),
        ];
        let arrows = categories.into_iter().filter_map(|(category, place)| {
            let arrow = client.client.arrows(category, 1, Instant::now()).pop()?;
            let [x, y] = arrow.place.at.metres();
            Some(HearsayArrow {
                x,
                y,
                distance: arrow.distance.metres(),
                place,
                heading: arrow.heading.0,
            })
        });
        // SAFETY: the caller's array has room for `capacity` items.
        Ok(unsafe { fill(out, capacity, arrows) })
    })
}

/// The tick of the latest frame.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_tick(client: Option<&mut HearsayClient>) -> u64 {
    with(client, |client| Ok(client.client.view().tick().0))
}

fn lend(
    client: Option<&mut HearsayClient>,
    text: impl FnOnce(&Session) -> Result<String, Failure>,
) -> *const c_char {
    with(client, |client| client.lend(text(&client.client)?))
}

/// The name of a kind, or null if there is none such. This and the texts below are lent until
/// the next call that returns text for this client.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_kind_name(
    client: Option<&mut HearsayClient>,
    kind: u16,
) -> *const c_char {
    lend(client, |session| {
        let kind = session
            .view()
            .setting()
            .and_then(|setting| setting.catalogue.kinds.get(usize::from(kind)));
        Ok(kind.ok_or("this world has no such kind")?.name.clone())
    })
}

/// The map and the catalogue as JSON, or null before the first join.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_setting_json(client: Option<&mut HearsayClient>) -> *const c_char {
    lend(client, |session| {
        Ok(serde_json::to_string(session.view().setting().ok_or("not connected")?)?)
    })
}

/// A JSON list of what the side knows beyond its sight: remembered places, the party's board, a
/// crew's trackers, open choices and the game's own notes.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_facts_json(client: Option<&mut HearsayClient>) -> *const c_char {
    lend(client, |session| {
        Ok(serde_json::to_string(&Vec::from_iter(session.view().facts().values()))?)
    })
}

/// A seen actor's name, side, load, effects and notes as JSON, which is `null` if it has none.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_details_json(
    client: Option<&mut HearsayClient>,
    label: u64,
) -> *const c_char {
    lend(client, |session| {
        Ok(serde_json::to_string(
            &session.view().actor(Label(label)).ok_or("no seen actor has that label")?.details,
        )?)
    })
}
