//! The operator's API: watching changes nothing, and each action is an input like any other.

use std::{
    io::{Read, Write},
    net::TcpStream,
};

use hearsay_client::{Login, State};
use hearsay_knowledge::Handle;
use hearsay_protocol::{CloseCode, Order, Position};
use hearsay_server::{
    harness::Harness,
    http::Tokens,
    realm::{Identity, Input, Realm},
};
use hearsay_sim::{Gift, Operation, World};
use serde_json::{Value, json};

use super::rig::{self, Rig};

/// A call's status, and its JSON or else its text. A null body makes it a GET.
fn call(rig: &Rig, path: &str, body: Value) -> (u16, Value) {
    let token = Tokens::open(rig.server.options()).unwrap().admin;
    let (method, body) =
        if body.is_null() { ("GET", String::new()) } else { ("POST", body.to_string()) };
    let mut stream = TcpStream::connect(rig.server.http_address()).unwrap();
    let head = format!(
        "Authorization: Bearer {token}\r\nContent-Type: application/json\r\nContent-Length: {}",
        body.len()
    );
    write!(stream, "{method} {path} HTTP/1.0\r\n{head}\r\n\r\n{body}").unwrap();
    let mut response = String::new();
    stream.read_to_string(&mut response).unwrap();
    let text = response.split_once("\r\n\r\n").unwrap().1;
    (
        response[9..12].parse().unwrap(),
        serde_json::from_str(text).unwrap_or_else(|_| text.trim().into()),
    )
}

#[track_caller]
fn get(rig: &Rig, path: &str) -> Value {
    let (status, json) = call(rig, path, Value::Null);
    assert_eq!(status, 200, "{path}: {json}");
    json
}

fn small_vale() -> World {
    Harness::shipped::<()>("vale", &["players=10"], 1).world().snapshot().into_world()
}

/// The frames of a player in each role and the world's last hash, with `between` called each tick.
fn play_vale(between: impl Fn(&Rig, usize)) -> (Vec<Vec<u8>>, u64) {
    let rig = Rig::start();
    assert_eq!(call(&rig, "/api/step", json!({ "ticks": 1 })).0, 200);
    let seat_everybody = |realm: &mut Realm| {
        *realm = Realm::new(small_vale());
        for role in realm.world().rules().setting.catalogue.roles.clone() {
            let player = realm.connect(Identity::local(&role.name)).unwrap().connection.player;
            realm.input(Input::Order { player, number: 1, order: Order::Take { role: role.name } });
        }
    };
    rig.server.with_realm_blocking(seat_everybody).unwrap();
    let tick = |realm: &mut Realm| {
        Vec::from_iter(realm.tick().frames.iter().map(|(_, frame)| frame.to_vec()))
    };
    let frames = (0..40).flat_map(|round| {
        between(&rig, round);
        rig.server.with_realm_blocking(tick).unwrap()
    });
    (frames.collect(), rig.server.with_realm_blocking(|realm| realm.world().hash()).unwrap())
}

#[test]
fn watching_changes_no_players_bytes() {
    let watched = play_vale(|rig, round| {
        for path in ["/api/status", "/api/setting", "/api/sides"] {
            get(rig, path);
        }
        for guild in get(rig, "/api/guilds").as_array().unwrap() {
            get(rig, &format!("/api/guilds/{}", guild.as_str().unwrap().replace(' ', "%20")));
        }
        let (players, scene) = (get(rig, "/api/players"), get(rig, "/api/actors"));
        let played = players["players"].as_array().unwrap().iter().map(|player| &player["actor"]);
        let others =
            scene["actors"].as_array().unwrap().iter().skip(round).step_by(40).map(|row| &row[0]);
        for id in played.chain(others).filter(|id| !id.is_null()) {
            get(rig, &format!("/api/actors/{id}"));
        }
    });
    assert!(watched.0.len() > 40);
    assert!(watched == play_vale(|_, _| {}));
}

#[test]
fn an_area_holds_exactly_the_actors_inside_it() {
    let rig = Rig::start();
    call(&rig, "/api/step", json!({ "ticks": 1 }));
    let rows = |query: &str| {
        let mut rows: Vec<[i64; 7]> =
            serde_json::from_value(get(&rig, &format!("/api/actors{query}"))["actors"].take())
                .unwrap();
        rows.sort();
        rows
    };
    let mut inside = rows("");
    assert_eq!(inside.len(), 60);
    inside.retain(|[_, _, x, y, ..]| (20_000..70_000).contains(x) && *y < 90_000);
    assert!(!inside.is_empty());
    assert_eq!(rows("?west=20000&east=70000&south=90000&north=-2147483648"), inside);
}

#[test]
fn operations_replay_from_the_inputs_of_their_tick() {
    let mut harness = Harness::new(small_vale());
    let player = harness.join_as("ash", "adventurer");
    let (actor, mut twin) = (harness.actor(player), harness.world().snapshot().into_world());
    let (gold, to) = (twin.gold(actor).unwrap(), Position::from_metres(100.0, 100.0));
    for operation in [
        Operation::Move(actor, to),
        Operation::Move(Handle::new(999_999, 1), to),
        Operation::Grant(actor, Gift::Gold(25)),
        Operation::Grant(actor, Gift::Kind("clover".into())),
        Operation::Grant(actor, Gift::Kind("clover".into())),
        Operation::Announce("hello".into()),
        Operation::Ban { player: "birch".into(), reason: String::new() },
    ] {
        harness.realm().input(Input::Operator(operation));
    }
    let inputs = harness.tick().inputs;
    twin.step(&inputs);
    assert_eq!(twin.hash(), harness.world().hash());
    assert_eq!(twin.gold(actor), Some(gold + 25));
    let gifts = twin.bodies().filter(|body| body.position == to && body.handle != actor);
    assert_eq!(std::collections::BTreeSet::from_iter(gifts.map(|body| body.handle.tag())).len(), 2);
    assert!(Realm::new(twin).connect(Identity::local("birch")).is_err());
}

#[test]
fn a_kicked_player_may_return_and_a_banned_one_may_not_until_the_ban_is_lifted() {
    let mut rig = Rig::start();
    let ash = Login { name: Some("ash".into()), ..Login::default() };
    let mut player = rig.dial(ash.clone()).joined();
    let ash = Login { resume: player.resume(), ..ash };
    for action in ["/api/kick", "/api/ban"] {
        assert_eq!(call(&rig, action, json!({ "player": "ash", "reason": "shouting" })).0, 200);
        let close = player.until(|player| match player.state() {
            State::Closed(close) => Some(close.clone()),
            _ => None,
        });
        assert!(close.code == CloseCode::Kicked && close.text.ends_with(": shouting"), "{close:?}");
        drop(player);
        rig = rig.restart();
        player = rig.dial(ash.clone());
        assert_eq!(player.outcome().is_ok(), action == "/api/kick");
    }
    assert_eq!(call(&rig, "/api/unban", json!({ "player": "ash" })).0, 200);
    rig::wait_for(|| get(&rig, "/api/players")["bans"] == json!([]));
    rig.dial(ash).joined();
}

#[test]
fn a_call_that_cannot_work_is_refused_with_its_cause() {
    let rig = Rig::start();
    let actor = get(&rig, "/api/actors")["actors"][0][0].clone();
    for (path, body, cause) in [
        ("/api/kick", json!({ "player": "nobody" }), "no player of that name"),
        (
            "/api/move",
            json!({ "actor": actor, "to": { "x": i32::MIN, "y": i32::MAX } }),
            "nobody can stand",
        ),
        ("/api/move", json!({ "actor": u64::MAX, "to": { "x": 1, "y": 1 } }), "no such actor"),
        ("/api/grant", json!({ "actor": actor, "gift": { "kind": "dragon" } }), "dragon"),
        ("/api/grant", json!({ "actor": actor, "gift": { "gold": 1 } }), "only an adventurer"),
        ("/api/announce", json!({ "text": "x".repeat(501) }), "500 bytes"),
        ("/api/pace", json!({ "speed": 0 }), "from 0.05 to 64"),
        ("/api/pace", json!({ "pause": true }), "unknown field"),
        ("/api/step", json!({ "ticks": 0 }), "from 1 to"),
    ] {
        let (status, text) = call(&rig, path, body);
        assert!(status == 422 && text.as_str().unwrap().contains(cause), "{path}: {status} {text}");
    }
}
