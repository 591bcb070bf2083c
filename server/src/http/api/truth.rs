//! The true world: its map, the actors in an area, its sides and its guilds' logs.

use std::{collections::BTreeMap, sync::Arc};

use axum::{
    Json,
    extract::{Path, Query, State},
    http::StatusCode,
};
use hearsay_knowledge::board::{Record, Version};
use hearsay_protocol::{
    Heading, KindId, Label, Length, Position, Setting, Tick,
    rooms::{Area, DoorId, DoorState},
};
use hearsay_sim::{Body, World};
use serde::{Deserialize, Serialize};

use super::{Answer, Failure, id_of, read};
use crate::serve::Handle;

/// These bound the time that one call takes from the tick thread.
const MAX_ACTORS: usize = 20_000;
const MAX_SIDES: usize = 2000;
const MAX_RECORDS: usize = 200;

/// Actors as it takes to draw them.
#[derive(Default, Serialize)]
pub(super) struct Crowd {
    actors: Vec<Row>,
    names: BTreeMap<u64, Box<str>>,
}

/// Id, kind, x, y, heading, speed, and how full its first public pool is as a percentage.
#[derive(Serialize)]
struct Row(Label, KindId, i32, i32, Heading, u16, i64);

impl Crowd {
    pub fn of<'a>(world: &World, bodies: impl Iterator<Item = &'a Body>) -> Crowd {
        let mut crowd = Crowd::default();
        for &Body { handle, kind, position: at, motion, pools, .. } in bodies.take(MAX_ACTORS) {
            let id = id_of(handle);
            let mut all = world.rules().kind(kind).info.pools.iter().zip(pools);
            let percent = (all.find(|(pool, _)| pool.public))
                .map_or(100, |(pool, amount)| i64::from(amount) * 100 / i64::from(pool.max.max(1)));
            crowd.actors.push(Row(id, kind, at.x, at.y, motion.heading, motion.speed, percent));
            if let Some(name) = world.actor(handle).and_then(|actor| actor.name.clone()) {
                crowd.names.insert(id.0, name);
            }
        }
        crowd
    }
}

pub(super) async fn setting(State(server): State<Handle>) -> Answer<Arc<Setting>> {
    read(&server, |world| world.rules().setting.clone()).await.map(Json)
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Bounds {
    west: Option<i32>,
    north: Option<i32>,
    east: Option<i32>,
    south: Option<i32>,
}

impl Bounds {
    fn within(&self, extent: Position) -> Area {
        let corner = |x: Option<i32>, y: Option<i32>, default: Position| Position {
            x: x.unwrap_or(default.x).clamp(0, extent.x),
            y: y.unwrap_or(default.y).clamp(0, extent.y),
        };
        let from = corner(self.west, self.north, Position::default());
        Area { from, to: corner(self.east, self.south, extent) }
    }
}

#[derive(Serialize)]
pub(super) struct Scene {
    tick: Tick,
    #[serde(flatten)]
    crowd: Crowd,
    cut_short: bool,
    doors: Vec<(DoorId, DoorState)>,
}

pub(super) async fn actors(
    State(server): State<Handle>,
    Query(bounds): Query<Bounds>,
) -> Answer<Scene> {
    let copy = move |world: &World| {
        let map = &world.rules().setting.map;
        let area @ Area { from, to } = bounds.within(map.extent());
        let centre = Position { x: from.x.midpoint(to.x), y: from.y.midpoint(to.y) };
        let near = world.bodies_near(centre, Length(centre.distance(to).0 + 1));
        let mut inside = near.filter(|body| area.contains(body.position));
        let crowd = Crowd::of(world, inside.by_ref());
        let doors =
            (0..).map(DoorId).zip(&map.layout.doors).filter(|(_, door)| area.contains(door.at));
        let doors = doors.filter_map(|(id, _)| Some((id, world.door(id)?))).collect();
        Scene { tick: world.tick(), crowd, cut_short: inside.next().is_some(), doors }
    };
    read(&server, copy).await.map(Json)
}

#[derive(Serialize)]
pub(super) struct Side {
    name: String,
    is_party: bool,
    members: Vec<Label>,
}

pub(super) async fn sides(State(server): State<Handle>) -> Answer<Vec<Side>> {
    let copy = |world: &World| {
        Vec::from_iter(world.sides().take(MAX_SIDES).map(|(id, side)| Side {
            name: side.name.clone(),
            is_party: world.picture(id).is_some(),
            members: side.members.iter().copied().map(id_of).collect(),
        }))
    };
    let mut sides = read(&server, copy).await?;
    sides.sort_by(|a, b| a.name.cmp(&b.name));
    Ok(Json(sides))
}

pub(super) async fn guilds(State(server): State<Handle>) -> Answer<Vec<String>> {
    read(&server, |world| world.guilds().map(|(name, _)| name.into()).collect()).await.map(Json)
}

#[derive(Serialize)]
pub(super) struct Log {
    head: Version,
    held: usize,
    records: Vec<Record>,
    readers: Vec<Reader>,
}

#[derive(Serialize)]
struct Reader {
    party: String,
    watermark: Version,
    has_snapshot: bool,
}

pub(super) async fn log(State(server): State<Handle>, Path(guild): Path<String>) -> Answer<Log> {
    let copy = move |world: &World| {
        let (_, board) = world.guilds().find(|(name, _)| *name == guild)?;
        let held = board.records().count();
        let records = board.records().skip(held.saturating_sub(MAX_RECORDS)).cloned().collect();
        let parties = world.sides().filter(|(id, _)| {
            world.party_status(*id).is_some_and(|party| party.guild.as_ref() == Some(&guild))
        });
        let readers = parties.take(MAX_SIDES).filter_map(|(id, side)| {
            let picture = world.picture(id)?;
            let (watermark, has_snapshot) = (picture.watermark(), picture.snapshot().is_some());
            Some(Reader { party: side.name.clone(), watermark, has_snapshot })
        });
        Some(Log { head: board.head(), held, records, readers: readers.collect() })
    };
    let log = read(&server, copy).await?;
    log.map(Json).ok_or_else(|| Failure(StatusCode::NOT_FOUND, "there is no such guild".into()))
}
