//! The [`Options`] of a server, each a command-line flag and a `HEARSAY_*` variable.

use std::{net::SocketAddr, num::NonZeroU8, path::PathBuf};

use clap::{Args, FromArgMatches, builder::BoolishValueParser};

use crate::{access::TokenKey, net::CertificateFiles};

/// Where a realm keeps its files, and what its join tokens must say.
#[derive(Args, Clone, Debug)]
pub struct Home {
    /// The folder for the world's state, keys and tokens.
    #[arg(long, env = "HEARSAY_DATA", default_value = "hearsay-data", value_name = "DIR")]
    pub data: PathBuf,
    /// The name that join tokens must be addressed to.
    #[arg(long, env = "HEARSAY_REALM", default_value = "default", value_name = "NAME")]
    pub realm: String,
    /// The file whose text signs join tokens [default: DIR/token-key].
    #[arg(long, env = "HEARSAY_TOKEN_KEY", value_name = "FILE")]
    pub token_key: Option<PathBuf>,
}

impl Home {
    /// The key for join tokens. One in the data folder is made if need be, but a named file must exist.
    pub fn open_token_key(&self) -> anyhow::Result<TokenKey> {
        match &self.token_key {
            Some(path) => TokenKey::read(path),
            None => TokenKey::open(&self.own_token_key()),
        }
    }

    pub(crate) fn own_token_key(&self) -> PathBuf {
        self.data.join("token-key")
    }
}

/// How a server meets the outside.
#[derive(Args, Clone, Debug)]
pub struct Options {
    /// The UDP address for players, native and in browsers.
    #[arg(long, env = "HEARSAY_LISTEN", default_value = "127.0.0.1:4433", value_name = "ADDR")]
    pub listen: SocketAddr,
    /// The TCP address for pages, health checks and the operator.
    #[arg(long, env = "HEARSAY_HTTP", default_value = "127.0.0.1:4480", value_name = "ADDR")]
    pub http: SocketAddr,
    /// The address that players should dial, if a NAT or a container hides the real one.
    #[arg(long, env = "HEARSAY_ADVERTISE", value_name = "HOST:PORT", value_parser = host_and_port)]
    pub advertise: Option<String>,
    /// The data folder and the realm's name.
    #[command(flatten)]
    pub home: Home,
    /// Whether players may join without a token [default: only on loopback].
    #[arg(
        long, env = "HEARSAY_GUESTS", value_name = "BOOL", value_parser = BoolishValueParser::new(),
        num_args = 0..=1, require_equals = true, default_missing_value = "true"
    )]
    pub guests: Option<bool>,
    /// A PEM certificate chain for QUIC and HTTPS, reloaded when it changes [default: self-made].
    #[arg(long, env = "HEARSAY_CERT", value_name = "FILE", requires = "key")]
    pub cert: Option<PathBuf>,
    /// Its PEM private key.
    #[arg(long, env = "HEARSAY_KEY", value_name = "FILE", requires = "cert")]
    pub key: Option<PathBuf>,
    /// The file that holds the operator's token [default: DIR/admin-token].
    #[arg(long, env = "HEARSAY_ADMIN_TOKEN", value_name = "FILE")]
    pub admin_token: Option<PathBuf>,
    /// The file that holds the token for /metrics alone [default: DIR/metrics-token].
    #[arg(long, env = "HEARSAY_METRICS_TOKEN", value_name = "FILE")]
    pub metrics_token: Option<PathBuf>,
    /// Another site whose pages may join, such as `https://game.example.com`.
    #[arg(long, env = "HEARSAY_ALLOW_ORIGIN", value_name = "ORIGIN", value_delimiter = ',')]
    pub allow_origin: Vec<String>,
    /// The most players connected at once.
    #[arg(long, env = "HEARSAY_MAX_PLAYERS", default_value_t = 10_000, value_name = "N")]
    pub max_players: usize,
    /// The most connections from one IPv4 address or IPv6 /64 [default: 256, and any from loopback].
    #[arg(long, env = "HEARSAY_MAX_PER_ADDRESS", value_name = "N")]
    pub max_per_address: Option<u32>,
    /// How long a connection may go without a packet.
    #[arg(
        long, env = "HEARSAY_IDLE_SECONDS", default_value_t = 10, value_name = "S",
        value_parser = clap::value_parser!(u64).range(2..=600)
    )]
    pub idle_seconds: u64,
    /// Threads for the network [default: one for each core, less one for the world].
    #[arg(long, env = "HEARSAY_NET_THREADS", value_name = "N")]
    pub net_threads: Option<NonZeroU8>,
    /// The size to ask of the system for each UDP buffer.
    #[arg(long, env = "HEARSAY_UDP_BUFFER_KIB", default_value_t = 4096, value_name = "KIB")]
    pub udp_buffer_kib: u16,
}

impl Options {
    /// The defaults, whatever the environment says, but on free loopback ports and in this folder.
    pub fn local(data: impl Into<PathBuf>) -> Options {
        let command = Options::augment_args(clap::Command::new("")).mut_args(|arg| arg.env(None));
        let matches = command.get_matches_from(["", "--listen=127.0.0.1:0", "--http=127.0.0.1:0"]);
        let mut options = Options::from_arg_matches(&matches).expect("the defaults are valid");
        options.home.data = data.into();
        options
    }

    /// Whether a player may join without a token.
    pub fn lets_guests_in(&self) -> bool {
        self.guests.unwrap_or(self.listen.ip().is_loopback())
    }

    pub(super) fn certificate_files(&self) -> Option<CertificateFiles> {
        Some(CertificateFiles { chain: self.cert.clone()?, key: self.key.clone()? })
    }

    pub(crate) fn shards(&self) -> u8 {
        let cores = std::thread::available_parallelism().map_or(1, usize::from);
        self.net_threads.map_or((cores - 1).clamp(1, 16) as u8, u8::from)
    }
}

fn host_and_port(text: &str) -> Result<String, &'static str> {
    match text.rsplit_once(':') {
        Some((host, port)) if !host.is_empty() && port.parse::<u16>().is_ok() => Ok(text.into()),
        _ => Err("give a host and a port, as in game.example.com:4433"),
    }
}
