//! Reports to the Agones sidecar over its REST API: ready, health, players and shutdown.

use std::{
    thread::sleep,
    time::{Duration, Instant},
};

use anyhow::Context;
use clap::{Args, builder::BoolishValueParser};
use serde_json::{Value, json};

use super::health::local_client;
use crate::serve::Handle;

const REPORT_INTERVAL: Duration = Duration::from_secs(1);

/// The sidecar starts beside the server, and learns its address only once the pod is placed.
const ADDRESS_TRIES: u32 = 120;

/// How a server behaves in an Agones fleet.
#[derive(Args, Clone, Debug)]
pub struct Agones {
    /// Report to the Agones sidecar, and advertise the address that it gives.
    #[arg(long, env = "HEARSAY_AGONES", value_parser = BoolishValueParser::new())]
    agones: bool,
    /// The sidecar's port on this machine.
    #[arg(long, env = "AGONES_SDK_HTTP_PORT", default_value_t = 9358, value_name = "PORT")]
    agones_port: u16,
    /// Shut down once allocated and without players for this long.
    #[arg(long, env = "HEARSAY_AGONES_EMPTY_SECONDS", default_value_t = 300, value_name = "S")]
    agones_empty_seconds: u64,
}

#[derive(Clone)]
pub(super) struct Sidecar {
    client: ureq::Agent,
    port: u16,
    longest_empty: Duration,
}

impl Agones {
    pub(super) fn sidecar(&self) -> Option<Sidecar> {
        let longest_empty = Duration::from_secs(self.agones_empty_seconds);
        self.agones.then(|| Sidecar {
            client: local_client(),
            port: self.agones_port,
            longest_empty,
        })
    }
}

impl Sidecar {
    /// The node's address and the port that Agones chose.
    pub fn await_address(&self) -> anyhow::Result<String> {
        for _ in 1..ADDRESS_TRIES {
            if let Ok(address) = self.address() {
                return Ok(address);
            }
            sleep(REPORT_INTERVAL);
        }
        self.address()
            .with_context(|| format!("the Agones sidecar on port {} gave no address", self.port))
    }

    /// Reports until the server stops, and stops it when it has been left empty. A failed report
    /// is tried again, since Agones itself ends a server that stays silent.
    pub fn report(&self, server: &Handle) {
        let (mut is_ready, mut last_needed) = (false, Instant::now());
        while !server.is_stopping() {
            let outcome = if is_ready {
                self.report_players(server)
            } else {
                self.report_ready(server).map(|()| true)
            };
            match outcome {
                Ok(true) => (is_ready, last_needed) = (true, Instant::now()),
                Ok(false) if last_needed.elapsed() >= self.longest_empty => {
                    tracing::info!("stopping: allocated, and no player is left");
                    return server.stop();
                }
                Ok(false) => {}
                Err(error) => tracing::warn!("cannot reach the Agones sidecar: {error:#}"),
            }
            sleep(REPORT_INTERVAL);
        }
    }

    /// Tells Agones to remove the pod. Call it once the world is saved.
    pub fn report_shutdown(&self) {
        if let Err(error) = self.send("POST", "shutdown", &json!({})) {
            tracing::warn!("cannot report the shutdown to Agones: {error:#}");
        }
    }

    fn report_ready(&self, server: &Handle) -> anyhow::Result<()> {
        // An allocation returns annotations, which is how a matchmaker learns what to pin.
        let certificates = server.certificates();
        for (key, value) in [("pin", certificates.pin()), ("certificate-hash", certificates.hash())]
        {
            self.send("PUT", "metadata/annotation", &json!({ "key": key, "value": value }))?;
        }
        self.send("POST", "ready", &json!({}))
    }

    /// Returns whether the server is still needed: it has players, or waits to be allocated.
    fn report_players(&self, server: &Handle) -> anyhow::Result<bool> {
        if server.is_healthy() {
            self.send("POST", "health", &json!({}))?;
        }
        let (status, players) = (self.status()?, server.players().len());
        // The API writes 64-bit numbers as strings. A list would hold only 1,000 players.
        let count = players.to_string();
        if status["counters"]["players"]["count"].as_str().unwrap_or("0") != count {
            self.send("PATCH", "v1beta1/counters/players", &json!({ "count": count }))?;
        }
        Ok(players > 0 || status["state"] != "Allocated")
    }

    fn address(&self) -> anyhow::Result<String> {
        let status = self.status()?;
        let host = status["address"]
            .as_str()
            .filter(|host| !host.is_empty())
            .context("the pod is not placed yet")?;
        let port = status["ports"][0]["port"].as_u64().context("the game server has no port")?;
        Ok(if host.contains(':') { format!("[{host}]:{port}") } else { format!("{host}:{port}") })
    }

    fn status(&self) -> anyhow::Result<Value> {
        let text = self.client.get(self.url("gameserver")).call()?.body_mut().read_to_string()?;
        Ok(serde_json::from_str::<Value>(&text)?.get("status").cloned().unwrap_or_default())
    }

    fn send(&self, method: &str, path: &str, body: &Value) -> anyhow::Result<()> {
        let request = ureq::http::Request::builder().method(method).uri(self.url(path));
        self.client
            .run(request.header("content-type", "application/json").body(body.to_string())?)?;
        Ok(())
    }

    fn url(&self, path: &str) -> String {
        format!("http://127.0.0.1:{}/{path}", self.port)
    }
}
