//! Giving orders and asking questions. Each call returns a number that a later update bears, or 0
//! if nothing was sent.

use std::ffi::c_char;

use hearsay_client::protocol::{Heading, Label, Order, Position, Target};

use crate::{
    HearsayClient,
    boundary::{Failure, text, with},
};

fn send(
    client: Option<&mut HearsayClient>,
    order: impl FnOnce(&HearsayClient) -> Result<Order, Failure>,
) -> u64 {
    with(client, |client| {
        let order = order(client)?;
        Ok(client.client.order(order)?.0)
    })
}

/// Takes control of an actor in a role, or switches to another. Like every order, it returns the
/// order's number, or 0 if nothing was sent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hearsay_take(
    client: Option<&mut HearsayClient>,
    role: *const c_char,
) -> u64 {
    // SAFETY: the caller's text ends in a zero byte.
    send(client, |_| Ok(Order::Take { role: unsafe { text(role, "the role") }?.to_owned() }))
}

/// Lets go of the actor.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_release(client: Option<&mut HearsayClient>) -> u64 {
    send(client, |_| Ok(Order::Release))
}

/// Walks along a heading: 0 is east, 64 south, 128 west and 192 north.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_walk(client: Option<&mut HearsayClient>, heading: u8) -> u64 {
    send(client, |_| Ok(Order::Walk(Heading(heading))))
}

/// Walks to a point given in metres.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_go_to(client: Option<&mut HearsayClient>, x: f64, y: f64) -> u64 {
    let is_point = x.is_finite() && y.is_finite();
    send(client, |_| {
        Ok(is_point
            .then(|| Order::GoTo(Position::from_metres(x, y)))
            .ok_or("the point is not finite")?)
    })
}

/// Stands still.
#[unsafe(no_mangle)]
pub extern "C" fn hearsay_stop(client: Option<&mut HearsayClient>) -> u64 {
    send(client, |_| Ok(Order::Stop))
}

/// Uses the ability of this name on the actor with this label, or with 0 on the nearest that fits.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hearsay_act(
    client: Option<&mut HearsayClient>,
    ability: *const c_char,
    target: u64,
) -> u64 {
    send(client, |client| {
        // SAFETY: the caller's text ends in a zero byte.
        let name = unsafe { text(ability, "the ability") }?;
        let setting = client.client.view().setting().ok_or("not connected")?;
        let ability = setting
            .catalogue
            .ability(name)
            .ok_or_else(|| format!("this world has no ability named {name:?}"))?;
        Ok(Order::Act {
            ability,
            target: if target == 0 { Target::Auto } else { Target::Actor(Label(target)) },
        })
    })
}

/// Gives any order as JSON, such as `"Auto"` or
/// `{"Custom":{"name":"chat","fields":{"text":{"Text":"hello"}}}}`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hearsay_order_json(
    client: Option<&mut HearsayClient>,
    json: *const c_char,
) -> u64 {
    // SAFETY: the caller's text ends in a zero byte.
    send(client, |_| Ok(serde_json::from_str(unsafe { text(json, "the order") }?)?))
}

/// Asks a question as JSON, such as `{"Check":"Stop"}`. Returns its number, or 0 if nothing was sent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn hearsay_ask_json(
    client: Option<&mut HearsayClient>,
    json: *const c_char,
) -> u64 {
    // SAFETY: the caller's text ends in a zero byte.
    with(client, |client| {
        Ok(client.client.ask(serde_json::from_str(unsafe { text(json, "the question") }?)?)?.0)
    })
}
