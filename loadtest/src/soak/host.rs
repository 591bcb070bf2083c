//! A soak's server: this program run again, so that it can be killed and weighed apart.

use std::{
    io::{BufRead, BufReader, Write},
    net::SocketAddr,
    path::Path,
    process::{Child, ChildStdout, Command, Stdio},
};

use anyhow::{Context, ensure};
use hearsay_client::{Config, Trust};
use hearsay_server::{cli::Serve, sim::GameBox};
use serde::de::DeserializeOwned;
use serde_json::json;

use super::{STORAGE, Stage, levels::Sample};

pub(super) const ANY_PORT: &str = "127.0.0.1:0";

/// Dropping it kills it with no warning, as `kill -9` does.
pub(super) struct Host {
    child: Child,
    replies: BufReader<ChildStdout>,
}

impl Host {
    pub fn spawn(stage: &Stage, data: &Path, listen: &str) -> anyhow::Result<Host> {
        let mut command = Command::new(std::env::current_exe()?);
        command
            .args(["soak", "host", "--guests", "--listen", listen, "--http", ANY_PORT])
            .arg(format!("--seed={}", stage.seed))
            .arg(format!("--snapshot-seconds={}", STORAGE.snapshot_seconds))
            .arg(format!("--history-seconds={}", STORAGE.history_seconds))
            .args(stage.settings().iter().map(|change| format!("--set={change}")))
            .arg("--data")
            .arg(data)
            .args(["--", &stage.world]);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        Ok(Host { replies: BufReader::new(child.stdout.take().expect("it is piped")), child })
    }

    /// Waits until it listens. Call it once.
    pub fn ready(&mut self) -> anyhow::Result<Config> {
        let (address, pin): (SocketAddr, String) = self.reply()?;
        Ok(Config::new(address, Trust::Pin(pin.parse().map_err(anyhow::Error::msg)?)))
    }

    pub fn sample(&mut self) -> anyhow::Result<Sample> {
        writeln!(self.child.stdin.as_mut().expect("it is piped"))
            .context("the server has stopped")?;
        self.reply()
    }

    fn reply<T: DeserializeOwned>(&mut self) -> anyhow::Result<T> {
        let mut line = String::new();
        ensure!(self.replies.read_line(&mut line)? > 0, "the server has stopped");
        Ok(serde_json::from_str(&line)?)
    }
}

impl Drop for Host {
    fn drop(&mut self) {
        self.child.kill().and_then(|()| self.child.wait()).ok();
    }
}

/// Answers each line of input with a sample, and stops when the input ends.
pub(super) fn serve(arguments: Serve) -> anyhow::Result<()> {
    let server = arguments.start(GameBox::default())?;
    println!("{}", json!((server.address(), server.certificates().pin())));
    for _ in std::io::stdin().lines().map_while(Result::ok) {
        let data = server.options().home.data.clone();
        let sample = server.with_realm_blocking(move |realm| Sample::take(realm.world(), &data));
        println!("{}", json!(sample??));
    }
    Ok(())
}
