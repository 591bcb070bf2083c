//! `hearsay serve`: a [`Server`] with a logger, start-up messages and signal handling.

use std::{fmt, io::IsTerminal};

use clap::Args;
use hearsay_replication::DEFAULT_BUDGET_BYTES;
use hearsay_sim::GameBox;
use serde::Serialize;

use super::{WorldArgs, agones::Agones, log::Log, report, resume};
use crate::{
    http::Tokens,
    serve::{Options, Server},
    store::{Settings, Store},
    watch,
};

/// The arguments of `hearsay serve`.
#[derive(Args, Clone, Debug)]
pub struct Serve {
    #[command(flatten)]
    world: WorldArgs,
    #[command(flatten)]
    options: Options,
    #[command(flatten)]
    storage: Settings,
    /// Bytes a tick for each player, past which less urgent changes in sight wait.
    #[arg(long, env = "HEARSAY_BUDGET", default_value_t = DEFAULT_BUDGET_BYTES, value_name = "BYTES")]
    budget: usize,
    #[command(flatten)]
    log: Log,
    #[command(flatten)]
    agones: Agones,
}

#[derive(Serialize)]
struct Started {
    address: String,
    pin: String,
    http: String,
    guests: bool,
    /// Holds the operator's token, so it is shown only on a terminal.
    #[serde(skip)]
    operator_link: Option<String>,
}

impl Serve {
    /// Starts the server that these arguments describe, with no logger and no signal handler.
    pub fn start(self, game: GameBox) -> anyhow::Result<Server> {
        let (mut realm, folder) =
            resume::open(&self.options.home.data, &self.world, &self.storage, game.clone())?;
        realm.set_budget(self.budget);
        let server = Server::open(realm, self.options, |realm| {
            Ok(Some(Box::new(Store::start(folder, realm.world(), &self.storage)?)))
        })?;
        if let Some(world) = &self.world.world {
            watch::start(server.handle(), world, &self.world.settings, game)?;
        }
        Ok(server)
    }

    pub(super) fn run(mut self, game: GameBox, json: bool) -> anyhow::Result<()> {
        self.log.install()?;
        let is_json_log = self.log.is_json();
        let sidecar = self.agones.sidecar();
        if let Some(sidecar) = sidecar.as_ref().filter(|_| self.options.advertise.is_none()) {
            self.options.advertise = Some(sidecar.await_address()?);
        }
        let signals = tokio::runtime::Builder::new_current_thread().enable_all().build()?;
        let asked_to_stop = {
            let _entered = signals.enter();
            listen_for_stop()?
        };
        let server = self.start(game)?;
        let started = Started::of(&server)?;
        tracing::info!(started.address, started.http, started.pin, started.guests, "serving");
        report::print(&started, json || is_json_log)?;
        if let Some((sidecar, server)) = sidecar.clone().map(|sidecar| (sidecar, server.handle())) {
            std::thread::Builder::new()
                .name("hearsay-agones".into())
                .spawn(move || sidecar.report(&server))?;
        }
        signals.block_on(async {
            tokio::select! {
                () = asked_to_stop => tracing::info!("stopping"),
                () = server.stopping() => {}
            }
        });
        server.stop();
        let stopped = server.wait().map(drop);
        sidecar.inspect(|sidecar| sidecar.report_shutdown());
        stopped
    }
}

/// Starts listening at once, so that a signal which comes while the world loads is not fatal.
#[cfg(unix)]
fn listen_for_stop() -> std::io::Result<impl Future<Output = ()>> {
    use tokio::signal::unix::{SignalKind, signal};
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    Ok(async move {
        tokio::select! { _ = interrupt.recv() => {}, _ = terminate.recv() => {} }
    })
}

#[cfg(windows)]
fn listen_for_stop() -> std::io::Result<impl Future<Output = ()>> {
    let mut interrupt = tokio::signal::windows::ctrl_c()?;
    Ok(async move { interrupt.recv().await.unwrap_or_default() })
}

impl Started {
    fn of(server: &Server) -> anyhow::Result<Started> {
        let (options, certificates) = (server.options(), server.certificates());
        let scheme = if certificates.is_self_made() { "http" } else { "https" };
        let http = match server.http_address() {
            address if address.ip().is_unspecified() => {
                format!("{scheme}://localhost:{}/", address.port())
            }
            address => format!("{scheme}://{address}/"),
        };
        let admin = Tokens::open(options)?.admin;
        Ok(Started {
            address: options.advertise.clone().unwrap_or_else(|| server.address().to_string()),
            pin: certificates.pin(),
            guests: options.lets_guests_in(),
            operator_link: std::io::stdout()
                .is_terminal()
                .then(|| format!("{http}inspect#{admin}")),
            http,
        })
    }
}

impl fmt::Display for Started {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        writeln!(out, "Play     {}", self.http)?;
        if let Some(link) = &self.operator_link {
            writeln!(out, "Inspect  {link}")?;
        }
        let entry = if self.guests { "guests are welcome" } else { "players need a token" };
        write!(out, "Address  {} (UDP; {entry})\nPin      {}", self.address, self.pin)
    }
}
