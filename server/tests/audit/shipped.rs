//! The command, on the shipped worlds.

use std::process::Command;

use serde_json::Value;

fn audit(arguments: &[&str]) -> (Option<i32>, Value) {
    let mut command = Command::new(env!("CARGO_BIN_EXE_hearsay"));
    let output = command.args(["audit", "--json", "--seed", "1"]).args(arguments).output().unwrap();
    (output.status.code(), serde_json::from_slice(&output.stdout).unwrap())
}

#[track_caller]
fn assert_sound(world: &[&str], changes: &[&str]) {
    let (code, report) = audit(&[world, &["--pairs", "30"]].concat());
    assert_eq!(
        (code, &report["leaks"], &report["pairs"]),
        (Some(0), &0.into(), &30.into()),
        "{report}"
    );
    for change in ["unseen births", "hidden draws", "others' choices"].iter().chain(changes) {
        let kind =
            report["changes"].as_array().unwrap().iter().find(|kind| kind["change"] == *change);
        assert!(kind.unwrap()["bytes"].as_u64() > Some(0), "{change}: {report}");
    }
}

#[test]
fn the_vale_leaks_nothing() {
    assert_sound(
        &["vale", "--set", "players=30"],
        &["unseen deaths", "private pools", "BAD memories"],
    );
}

#[test]
fn the_troll_worlds_leak_nothing() {
    assert_sound(&["troll"], &["unread posts"]);
    assert_sound(&["troll-town"], &["unread posts"]);
}

#[test]
fn the_derelict_leaks_nothing() {
    assert_sound(&["derelict"], &["moved loot", "locked doors"]);
}

#[test]
fn a_world_in_which_nothing_can_be_compared_fails() {
    let folder = tempfile::tempdir().unwrap();
    let file = folder.path().join("empty.toml");
    std::fs::write(&file, "name = \"empty\"\nmap.size = [20, 20]").unwrap();
    let (code, report) = audit(&[file.to_str().unwrap()]);
    assert_eq!((code, &report["bytes_compared"]), (Some(1), &0.into()));
}
