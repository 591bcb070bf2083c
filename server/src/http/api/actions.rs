//! What an operator can do: set the pace, and queue an [`Operation`] for the next tick.

use axum::{Json, extract::State, http::StatusCode};
use hearsay_protocol::{Label, Position, Refusal};
use hearsay_sim::{Gift, Input, Operation};
use serde::Deserialize;
use serde_json::{Value, json};

use super::{Answer, Failure, actor_with, read};
use crate::{
    realm::Realm,
    serve::{Handle, Pace},
};

const MAX_STEPS: u32 = 10_000;

fn refuse(text: String) -> Failure {
    Failure(StatusCode::UNPROCESSABLE_ENTITY, text)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct NewPace {
    paused: Option<bool>,
    speed: Option<f64>,
}

pub(super) async fn pace(State(server): State<Handle>, Json(new): Json<NewPace>) -> Answer<Value> {
    let old = server.pace();
    let (paused, speed) = (new.paused.unwrap_or(old.paused), new.speed.unwrap_or(old.speed));
    if !Pace::SPEEDS.contains(&speed) {
        let (least, most) = Pace::SPEEDS.into_inner();
        return Err(refuse(format!("the speed must be from {least} to {most}")));
    }
    server.set_pace(Pace { paused, speed });
    Ok(Json(json!({ "paused": paused, "speed": speed })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Steps {
    ticks: u32,
}

/// Pauses and runs the ticks one at a time, so that other calls get their turn.
pub(super) async fn step(
    State(server): State<Handle>,
    Json(Steps { ticks }): Json<Steps>,
) -> Answer<Value> {
    if !(1..=MAX_STEPS).contains(&ticks) {
        return Err(refuse(format!("ticks must be from 1 to {MAX_STEPS}")));
    }
    server.set_pace(Pace { paused: true, ..server.pace() });
    let mut tick = None;
    for _ in 0..ticks {
        server.step()?;
        tick = Some(read(&server, |world| world.tick()).await?);
    }
    Ok(Json(json!({ "tick": tick })))
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Named {
    player: String,
    #[serde(default)]
    reason: String,
}

pub(super) async fn kick(
    server: State<Handle>,
    Json(Named { player, reason }): Json<Named>,
) -> Answer<Value> {
    queue(&server, Operation::Kick { player, reason }).await
}

pub(super) async fn ban(
    server: State<Handle>,
    Json(Named { player, reason }): Json<Named>,
) -> Answer<Value> {
    queue(&server, Operation::Ban { player, reason }).await
}

pub(super) async fn unban(server: State<Handle>, Json(named): Json<Named>) -> Answer<Value> {
    queue(&server, Operation::Unban(named.player)).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Move {
    actor: Label,
    to: Position,
}

pub(super) async fn relocate(
    server: State<Handle>,
    Json(Move { actor, to }): Json<Move>,
) -> Answer<Value> {
    queue(&server, Operation::Move(actor_with(actor), to)).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Grant {
    actor: Label,
    gift: Gift,
}

pub(super) async fn grant(
    server: State<Handle>,
    Json(Grant { actor, gift }): Json<Grant>,
) -> Answer<Value> {
    queue(&server, Operation::Grant(actor_with(actor), gift)).await
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Announcement {
    text: String,
}

pub(super) async fn announce(
    server: State<Handle>,
    Json(said): Json<Announcement>,
) -> Answer<Value> {
    queue(&server, Operation::Announce(said.text)).await
}

/// Answers with the tick that will apply and record the operation.
async fn queue(server: &Handle, operation: Operation) -> Answer<Value> {
    let queue = |realm: &mut Realm| {
        realm.world().check_operation(&operation)?;
        realm.input(Input::Operator(operation));
        Ok(realm.world().tick().after(1))
    };
    let tick = server.with_realm(queue).await?.map_err(|refusal: Refusal| refuse(refusal.text))?;
    Ok(Json(json!({ "tick": tick })))
}
