//! Data folders that earlier releases stored. Each must open for good: never change or delete one.

use std::{
    fs,
    path::{Path, PathBuf},
};

use hearsay_protocol::{Position, board::Known};
use hearsay_server::{Harness, World, knowledge::View};
use serde_json::{Value, json};

use super::stage::{Ledger, Stage, ledger, resume, stored_files};

fn fixtures() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/store/fixtures")
}

/// What must survive. The hash need not, since a release whose state has a new field has another.
fn summary(world: &World) -> Value {
    let actors = world.bodies().map(|body| {
        let Position { x, y } = body.position;
        let memories = world.actor(body.handle).unwrap().memory.pieces().len();
        let tracked = world.crew_knowledge(body.handle).map_or(0, |crew| crew.facts().count());
        format!(
            "{} at {x},{y} has {:?}, knows {memories} and {tracked}",
            world.name_of(body.handle),
            &body.pools[..2]
        )
    });
    let players = world.players().map(|(id, player)| {
        let mut slots = Vec::new();
        let board =
            world.view(id, &mut slots).and_then(|view| Some(view.board()?.entries("").count()));
        json!([player.identity.name, player.last_order, world.name_of(player.actor()), board])
    });
    json!({
        "tick": world.tick(),
        "actors": Vec::from_iter(actors),
        "players": Vec::from_iter(players),
        "sides": Vec::from_iter(world.sides().map(|(_, side)| json!([side.name, side.members.len()]))),
        "game": world.game::<Ledger>(),
    })
}

fn copy_world(from: &Path, to: &Path) {
    fs::create_dir_all(to.join("world")).unwrap();
    for (path, bytes) in stored_files(from) {
        fs::write(to.join("world").join(path.file_name().unwrap()), bytes).unwrap();
    }
}

#[test]
fn what_every_earlier_release_stored_opens_and_plays_on() {
    let fixtures =
        Vec::from_iter(fs::read_dir(fixtures()).unwrap().map(|entry| entry.unwrap().path()));
    assert!(!fixtures.is_empty());
    for fixture in fixtures {
        let data = tempfile::tempdir().unwrap();
        copy_world(&fixture, data.path());
        let world =
            resume(data.path(), &ledger()).unwrap_or_else(|error| panic!("{fixture:?}: {error:#}"));
        let expected: Value =
            serde_json::from_slice(&fs::read(fixture.join("summary.json")).unwrap()).unwrap();
        assert_eq!(summary(&world), expected, "{fixture:?}");

        let mut stage = Stage::with(Harness::new(world)).stored_in(data.path());
        stage.play(40);
        stage.crash();
        assert_eq!(resume(data.path(), &ledger()).unwrap().hash(), stage.world().hash());
    }
}

#[test]
#[ignore = "run once for each release, as docs/storage.md says"]
fn add_the_fixture_of_this_release() {
    let fixture = fixtures().join(env!("CARGO_PKG_VERSION"));
    assert!(!fixture.exists(), "{fixture:?} exists, and a fixture is never replaced");
    let mut stage = Stage::of::<Ledger>("vale");
    for role in stage.world().rules().names.roles.clone().iter() {
        stage.test.join_as(&format!("first {role}"), role);
    }
    stage.play(1200);
    let data = tempfile::tempdir().unwrap();
    let mut stage = stage.stored_in(data.path());
    stage.play(20);
    stage.stop();

    let (world, summary) = (stage.world(), summary(stage.world()));
    assert!(world.bodies().any(|body| world.crew_knowledge(body.handle).is_some()), "no crew");
    assert!(
        summary["players"].as_array().unwrap().iter().any(|player| player[3].as_u64() > Some(0)),
        "no board"
    );
    assert!(!world.game::<Ledger>().unwrap().entries.is_empty(), "no game state");
    copy_world(data.path(), &fixture);
    fs::write(fixture.join("summary.json"), format!("{summary:#}\n")).unwrap();
}
