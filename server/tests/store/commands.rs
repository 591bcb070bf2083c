//! `serve` on an existing folder, `replay`, `backup`, `export` and `import`, as an operator runs them.

use std::fs;

use hearsay_client::Fate;
use hearsay_protocol::Order;
use hearsay_server::{
    realm::Realm,
    serve::{Options, Server},
    store::{Folder, Settings, Store},
};
use hearsay_sim::GameBox;
use tempfile::TempDir;

use super::{
    process::{ANY_PORT, Served, YARD, assert_refused, hearsay},
    stage::{Stage, resume, snapshot_path, stored_files},
};
use crate::network::rig::wait_for;

/// A folder in which `hearsay-data` holds 30 ticks of a world, and that world's hash.
fn played(world: &str) -> (TempDir, String) {
    let folder = tempfile::tempdir().unwrap();
    let mut stage = Stage::of::<()>(world).stored_in(&folder.path().join("hearsay-data"));
    stage.play(30);
    stage.crash();
    (folder, format!("{:016x}", stage.world().hash()))
}

#[test]
fn an_exported_world_is_imported_with_the_same_hash() {
    let (folder, hash) = played("derelict");
    let run = |arguments: &[&str]| hearsay(folder.path(), arguments).unwrap();
    let replayed = run(&["replay", "hearsay-data"]);
    assert!(replayed["ticks"] == 30 && replayed["hash"] == hash, "{replayed}");
    assert_eq!(run(&["export", "save.json"])["hash"], hash);
    assert_eq!(run(&["export"])["hash"], hash);
    assert_eq!(run(&["import", "save.json", "--data=copy"])["hash"], hash);
    assert_eq!(run(&["replay", "--data=copy"])["hash"], hash);

    let snapshot = snapshot_path(&folder.path().join("copy"), hearsay_protocol::Tick(30));
    assert_eq!(run(&["import", snapshot.to_str().unwrap(), "--data=rescued"])["hash"], hash);
}

#[test]
fn no_command_overwrites_a_world_or_a_file() {
    let (folder, _) = played("meadow");
    hearsay(folder.path(), &["export", "save.json"]).unwrap();
    assert_refused(folder.path(), &["export", "save.json"], "exists");
    assert_refused(folder.path(), &["import", "save.json"], "already holds a world");
    assert_refused(folder.path(), &["backup", "hearsay-data"], "already holds a world");
    assert_refused(folder.path(), &["replay", "nowhere"], "holds no world");
}

#[test]
fn a_start_that_fails_names_its_cause_and_stores_no_world() {
    let folder = tempfile::tempdir().unwrap();
    let taken = std::net::UdpSocket::bind(ANY_PORT).unwrap();
    for (slip, words) in [
        (&*format!("--listen={}", taken.local_addr().unwrap()), "choose another with --listen"),
        ("--token-key=gone", "no key file"),
        ("--log=warning", "is not a level"),
        ("--advertise=game.example", "a host and a port"),
        (".", "give it as --data"),
    ] {
        let (_, errors) = hearsay(folder.path(), &["serve", "--set=players=30", slip]).unwrap_err();
        assert!(errors.contains(words), "{errors}");
        assert_refused(folder.path(), &["replay"], "holds no world");
    }
}

#[test]
fn a_changed_save_is_imported_only_when_the_change_is_said_to_be_meant() {
    let (folder, hash) = played("meadow");
    let save = folder.path().join("save.json");
    hearsay(folder.path(), &["export", "save.json"]).unwrap();
    let text = fs::read_to_string(&save).unwrap();
    fs::write(&save, &text[..text.len() / 2]).unwrap();
    assert_refused(
        folder.path(),
        &["import", "save.json", "--data=copy", "--edited"],
        "not a whole save",
    );
    fs::write(&save, text.replace("\"seed\":7", "\"seed\":8")).unwrap();
    assert_refused(folder.path(), &["import", "save.json", "--data=copy"], "--edited");
    let imported = hearsay(folder.path(), &["import", "save.json", "--data=copy", "--edited"]);
    assert_ne!(imported.unwrap()["hash"], hash);
}

#[test]
fn a_live_backup_takes_over_from_its_server_with_the_same_keys_and_players() {
    let folder = tempfile::tempdir().unwrap();
    let server = Served::start(folder.path(), ANY_PORT, &[YARD]);
    let mut player = server.guest();
    let shown = player.view().tick().0;
    assert!(hearsay(folder.path(), &["backup", "copy"]).unwrap()["tick"].as_u64() >= Some(shown));
    assert!(matches!(player.ask(Order::Stop), Fate::Done(_)));

    let restored = Served::start(folder.path(), ANY_PORT, &["--data=copy"]);
    assert_eq!(restored.pin, server.pin);
    for secret in fs::read_dir(folder.path().join("hearsay-data")).unwrap().map(Result::unwrap) {
        let copy = folder.path().join("copy").join(secret.file_name());
        assert_eq!(fs::read(copy).ok(), fs::read(secret.path()).ok(), "{secret:?}");
    }
    drop(restored);
    let world = resume(&folder.path().join("copy"), &GameBox::default()).unwrap();
    assert_eq!(world.players().count(), 1);
}

#[test]
fn another_world_or_an_edit_that_cannot_apply_is_refused_and_changes_nothing() {
    let (folder, _) = played(YARD);
    let before = stored_files(&folder.path().join("hearsay-data"));
    assert_refused(folder.path(), &["serve", "meadow"], "holds the world \"yard\"");
    let without_strollers = fs::read_to_string(YARD).unwrap().replace("stroller", "rambler");
    fs::write(folder.path().join("yard.toml"), without_strollers).unwrap();
    assert_refused(folder.path(), &["serve", "yard.toml"], "`stroller`");
    assert!(stored_files(&folder.path().join("hearsay-data")) == before);
}

#[test]
fn an_edited_world_file_applies_as_a_recorded_input() {
    let (folder, _) = played(YARD);
    fs::write(
        folder.path().join("yard.toml"),
        fs::read_to_string(YARD).unwrap() + "\n[kinds.statue]\n",
    )
    .unwrap();
    let server = Served::start(folder.path(), ANY_PORT, &["yard.toml"]);
    assert!(server.guest().view().setting().unwrap().catalogue.kind("statue").is_some());
    drop(server);

    assert_eq!(hearsay(folder.path(), &["replay"]).unwrap()["from_tick"], 0);
    let world = resume(&folder.path().join("hearsay-data"), &GameBox::default()).unwrap();
    assert!(world.rules().names.kind("statue").is_ok());
}

#[test]
fn a_server_tells_its_save_lag_and_size() {
    let (folder, _) = played(YARD);
    let data = folder.path().join("hearsay-data");
    let world = resume(&data, &GameBox::default()).unwrap();
    let store = Store::start(Folder::lock(&data).unwrap(), &world, &Settings::default()).unwrap();
    let server =
        Server::start_with(Realm::new(world), Options::local(data), Some(Box::new(store))).unwrap();
    let gauges = server.storage().unwrap();
    let (bytes, mut lag) = (gauges.bytes(), gauges.save_lag());
    wait_for(|| std::mem::replace(&mut lag, gauges.save_lag()) > lag);
    wait_for(|| gauges.bytes() > bytes);
}
