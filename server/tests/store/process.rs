//! The real `hearsay` program, as a server to kill and as commands to run.

use std::{
    io::{BufRead, BufReader, Read},
    path::Path,
    process::{Child, Command, Stdio},
};

use hearsay_client::{Config, Trust};
use serde_json::Value;

use crate::network::rig::Player;

pub const PROGRAM: &str = env!("CARGO_BIN_EXE_hearsay");
pub const YARD: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/network/world.toml");
pub const ANY_PORT: &str = "127.0.0.1:0";

/// Dropping it is `kill -9`.
pub struct Served {
    pub child: Child,
    pub address: String,
    pub pin: String,
}

impl Served {
    /// Serves with `folder` as its working directory.
    pub fn start(folder: &Path, listen: &str, more: &[&str]) -> Served {
        Served::start_by(Command::new(PROGRAM), folder, listen, more)
    }

    pub fn start_by(mut command: Command, folder: &Path, listen: &str, more: &[&str]) -> Served {
        command.args(["serve", "--json", "--log=error", "--http", ANY_PORT, "--listen", listen]);
        command.args(more).current_dir(folder).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut served =
            Served { child: command.spawn().unwrap(), address: String::new(), pin: String::new() };
        let line = BufReader::new(served.child.stdout.as_mut().unwrap()).lines().next();
        let line = line.unwrap_or_else(|| panic!("{:?}", served.end())).unwrap();
        let started: Value = serde_json::from_str(&line).unwrap();
        served.address = started["address"].as_str().unwrap().into();
        served.pin = started["pin"].as_str().unwrap().into();
        served
    }

    pub fn guest(&self) -> Player {
        Player::dial(Config::new(&self.address, Trust::Pin(self.pin.parse().unwrap()))).seated()
    }

    /// Waits for it to end by itself, and gives its exit code and errors.
    pub fn end(&mut self) -> (Option<i32>, String) {
        let mut errors = String::new();
        self.child.stderr.as_mut().unwrap().read_to_string(&mut errors).unwrap();
        (self.child.wait().unwrap().code(), errors)
    }
}

impl Drop for Served {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// Runs a command in a folder, and gives its report, or its exit code and errors.
pub fn hearsay(folder: &Path, arguments: &[&str]) -> Result<Value, (i32, String)> {
    let mut command = Command::new(PROGRAM);
    command
        .args(arguments)
        .arg("--json")
        .envs([("HEARSAY_LISTEN", ANY_PORT), ("HEARSAY_HTTP", ANY_PORT)]);
    let output = command.current_dir(folder).output().unwrap();
    match output.status.code().unwrap() {
        0 => Ok(serde_json::from_slice(&output.stdout).unwrap()),
        code => Err((code, String::from_utf8(output.stderr).unwrap())),
    }
}

#[track_caller]
pub fn assert_refused(folder: &Path, arguments: &[&str], expected: &str) {
    let (code, errors) = hearsay(folder, arguments).unwrap_err();
    assert!(code == 2 && errors.contains(expected), "{code}: {errors}");
}
