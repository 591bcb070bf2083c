//! `hearsay health`: asks a server on this machine how it is, for images that have no other program.

use std::{
    net::{Ipv4Addr, Ipv6Addr, SocketAddr},
    time::Duration,
};

use anyhow::Context;
use clap::Args;

#[derive(Args)]
pub struct Health {
    /// The server's HTTP address.
    #[arg(long, env = "HEARSAY_HTTP", default_value = "127.0.0.1:4480", value_name = "ADDR")]
    http: SocketAddr,
}

impl Health {
    pub fn run(mut self, json: bool) -> anyhow::Result<()> {
        if self.http.ip().is_unspecified() {
            self.http.set_ip(if self.http.is_ipv4() {
                Ipv4Addr::LOCALHOST.into()
            } else {
                Ipv6Addr::LOCALHOST.into()
            });
        }
        let url = format!("http://{}/healthz", self.http);
        local_client().get(&url).call().with_context(|| format!("{url} is not healthy"))?;
        println!("{}", if json { r#"{"healthy":true}"# } else { "healthy" });
        Ok(())
    }
}

/// An HTTP client for programs on this machine, which no proxy setting applies to.
pub(super) fn local_client() -> ureq::Agent {
    ureq::Agent::config_builder()
        .proxy(None)
        .timeout_global(Some(Duration::from_secs(4)))
        .build()
        .into()
}
