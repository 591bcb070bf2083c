//! How the server is doing, and who is on it.

use axum::{Json, extract::State};
use hearsay_sim::World;
use serde_json::{Value, json};

use super::{Answer, id_of, read};
use crate::serve::Handle;

pub(super) async fn status(State(server): State<Handle>) -> Answer<Value> {
    let copy = |world: &World| (world.tick(), world.actor_count(), world.setting_epoch());
    let (tick, actors, setting_epoch) = read(&server, copy).await?;
    let (stats, pace) = (server.stats(), server.pace());
    Ok(Json(json!({
        "tick": tick,
        "actors": actors,
        "players": server.players().len(),
        "setting_epoch": setting_epoch,
        "paused": pace.paused,
        "speed": pace.speed,
        "ticks": stats.ticks,
        "late_ticks": stats.late_ticks,
        "busy_seconds": (stats.stages.simulate + stats.stages.replicate).as_secs_f64(),
        "frame_bytes": server.counters().frame_bytes.get(),
    })))
}

pub(super) async fn players(State(server): State<Handle>) -> Answer<Value> {
    let copy = |world: &World| {
        let here = world.players().filter(|(_, player)| player.absent_since.is_none());
        let players = here.map(|(_, player)| {
            let actor = world.body(player.actor()).map(|body| id_of(body.handle));
            (player.identity.name.clone(), player.identity.guest, player.role, actor)
        });
        let bans = world.bans().map(|(name, reason)| (name.to_owned(), reason.to_owned()));
        (Vec::from_iter(players), Vec::from_iter(bans))
    };
    let (mut players, bans) = read(&server, copy).await?;
    players.sort();
    let players = players.into_iter().map(|(name, guest, role, actor)| {
        json!({ "name": name, "guest": guest, "role": role, "actor": actor })
    });
    let bans = bans.into_iter().map(|(name, reason)| json!({ "name": name, "reason": reason }));
    Ok(Json(json!({ "players": Value::from_iter(players), "bans": Value::from_iter(bans) })))
}
