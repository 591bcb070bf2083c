//! One actor's picture of the world, and why its mind chooses as it does.

use axum::{
    Json,
    extract::{Path, State},
    http::StatusCode,
};
use hearsay_knowledge::board::Threat;
use hearsay_protocol::{ActionId, Fact, KindId, Label, Position, Relabel, Tick, board::Known};
use hearsay_sim::{Aim, Body, Explanation, World, ecology::Recollection};
use serde::Serialize;

use super::{Answer, Failure, actor_with, id_of, read, truth::Crowd};
use crate::serve::Handle;

const MAX_ENTRIES: usize = 2000;

#[derive(Serialize)]
pub(super) struct Belief {
    tick: Tick,
    id: Label,
    name: String,
    kind: KindId,
    at: Position,
    action: ActionId,
    pools: Vec<i32>,
    player: Option<String>,
    side: Option<String>,
    allies: Vec<Label>,
    seen: Crowd,
    memory: Vec<Recollection>,
    facts: Vec<Fact>,
    threats: Vec<Threat>,
    mind: Vec<Score>,
}

#[derive(Serialize)]
struct Score {
    action: String,
    target: Option<String>,
    at: Option<Position>,
    score: f32,
    is_chosen: bool,
    factors: Vec<(String, f32, f32)>,
}

pub(super) async fn belief(State(server): State<Handle>, Path(id): Path<Label>) -> Answer<Belief> {
    let belief =
        read(&server, move |world| Some(Belief::of(world, world.body(actor_with(id))?))).await?;
    belief.map(Json).ok_or_else(|| Failure(StatusCode::NOT_FOUND, "there is no such actor".into()))
}

impl Belief {
    fn of(world: &World, body: &Body) -> Belief {
        let actor = body.handle;
        let player = world.actor(actor).and_then(|actor| world.player(actor.player?));
        let mut facts = world.shared_facts(body).relabel(&mut id_of);
        if let Some(picture) = body.side.and_then(|side| world.picture(side)) {
            facts.extend(picture.entries("").take(MAX_ENTRIES).cloned().map(Fact::Board));
        }
        Belief {
            tick: world.tick(),
            id: id_of(actor),
            name: world.name_of(actor).into(),
            kind: body.kind,
            at: body.position,
            action: body.action,
            pools: body.pools[..world.rules().kind(body.kind).info.pools.len()].into(),
            player: player.map(|player| player.identity.name.clone()),
            side: body.side.and_then(|side| world.side(side)).map(|side| side.name.clone()),
            allies: world.allies(body).iter().copied().map(id_of).collect(),
            seen: Crowd::of(world, world.bodies_seen_by(body)),
            memory: world.recollections(actor).collect(),
            facts,
            threats: body.side.and_then(|side| world.threat_map(side)).unwrap_or_default().threats,
            mind: world.explain(actor).into_iter().map(|line| Score::of(world, line)).collect(),
        }
    }
}

impl Score {
    fn of(
        world: &World,
        Explanation { action, target, score, is_chosen, factors }: Explanation,
    ) -> Score {
        let (target, at) = match target {
            Some(Aim::Actor(actor)) => {
                (Some(world.name_of(actor).into()), world.body(actor).map(|body| body.position))
            }
            Some(Aim::Place(at)) => (None, Some(at)),
            None => (None, None),
        };
        Score { action, target, at, score, is_chosen, factors }
    }
}
