//! A child [`Process`] that is spoken to in lines of JSON, and cannot make its parent wait for ever.

use std::{
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver, RecvTimeoutError},
    time::Instant,
};

use anyhow::{Context, anyhow};
use serde::{Serialize, de::DeserializeOwned};

use crate::cores::{self, CoreSplit};

/// It is ended when dropped.
pub(super) struct Process {
    name: &'static str,
    child: Child,
    lines: Receiver<String>,
    deadline: Instant,
}

impl Process {
    /// Starts a command, on the server's core if a split is given. No reply is awaited past the
    /// deadline.
    pub fn start(
        name: &'static str,
        mut command: Command,
        split: Option<&CoreSplit>,
        deadline: Instant,
    ) -> anyhow::Result<Process> {
        command.stdin(Stdio::piped()).stdout(Stdio::piped());
        let mut child = cores::spawn(&mut command, split)?;
        let output = BufReader::new(child.stdout.take().expect("it is piped"));
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || {
            output.lines().map_while(Result::ok).try_for_each(|line| sender.send(line))
        });
        Ok(Process { name, child, lines, deadline })
    }

    pub fn tell(&mut self, request: impl Serialize) -> anyhow::Result<()> {
        let input = self.child.stdin.as_mut().expect("it is piped");
        let line = serde_json::to_string(&request)? + "\n";
        input.write_all(line.as_bytes()).with_context(|| format!("{} stopped", self.name))
    }

    pub fn hear<T: DeserializeOwned>(&mut self) -> anyhow::Result<T> {
        let patience = self.deadline.saturating_duration_since(Instant::now());
        let line = self.lines.recv_timeout(patience).map_err(|error| match error {
            RecvTimeoutError::Timeout => anyhow!("{} took too long", self.name),
            RecvTimeoutError::Disconnected => anyhow!("{} stopped", self.name),
        })?;
        serde_json::from_str(&line).with_context(|| format!("{} said {line:?}", self.name))
    }

    pub fn ask<T: DeserializeOwned>(&mut self, request: impl Serialize) -> anyhow::Result<T> {
        self.tell(request)?;
        self.hear()
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.child.kill().ok();
        self.child.wait().ok();
    }
}
