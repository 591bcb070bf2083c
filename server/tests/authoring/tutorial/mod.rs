//! The tutorial, followed step by step. Its two programs are the modules here.

#[expect(dead_code, reason = "its `main` is for readers")]
mod client;
#[expect(dead_code, reason = "its `main` is for readers")]
mod game;

use std::sync::mpsc::channel;

use super::{
    commands::hearsay,
    manual::blocks,
    watching::{PATIENCE, Served},
};

#[test]
fn its_programs_are_the_tested_ones() {
    let game = include_str!("game.rs").replace("../../../worlds/starter.toml", "../keep.toml");
    assert_eq!(blocks("tutorial.md", "rust"), [include_str!("client.rs"), &game]);
}

#[test]
fn its_commands_lead_from_a_new_world_to_a_client_that_sees_a_goblin() {
    let folder = tempfile::tempdir().unwrap();
    let script = blocks("tutorial.md", "sh").concat();
    let commands = script.lines().filter_map(|line| line.strip_prefix("hearsay "));
    for command in commands.filter(|command| !command.starts_with("serve")) {
        let (code, _, errors) = hearsay(folder.path(), command);
        assert_eq!(code, 0, "{command}: {errors}");
    }
    let path = folder.path().join("keep.toml");
    let edited = std::fs::read_to_string(&path).unwrap() + &blocks("tutorial.md", "toml")[0];
    // A quick hero who sees far keeps the test short, wherever the goblins stand.
    let edited = edited.replace("speed = 4", "speed = 20").replace("sight = 25", "sight = 80");
    std::fs::write(path, edited).unwrap();

    let server = Served::start(folder.path(), "keep.toml");
    let (address, pin, (tell, told)) = (server.address.clone(), server.pin.clone(), channel());
    std::thread::spawn(move || tell.send(client::scout(&address, &pin).unwrap()));
    assert!(told.recv_timeout(PATIENCE).unwrap().starts_with("a goblin at"));
}
