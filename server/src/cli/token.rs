//! `hearsay token`: signs a join token with a realm's key.

use std::{fmt, time::Duration};

use clap::Args;
use serde::Serialize;

use super::{BadInput, report};
use crate::{access::Claims, serve::Home};

#[derive(Args)]
pub struct Token {
    /// The player's name.
    player: String,
    /// A role that the player may take. Repeat it for more [default: any].
    #[arg(long = "role", value_name = "ROLE")]
    roles: Option<Vec<String>>,
    /// How long the token can be used to join.
    #[arg(long, default_value_t = 3600, value_name = "S")]
    seconds: u64,
    #[command(flatten)]
    home: Home,
}

#[derive(Serialize)]
struct Signed {
    token: String,
    /// In seconds since 1970.
    expires: u64,
}

impl Token {
    pub fn run(self, json: bool) -> anyhow::Result<()> {
        let claims = Claims {
            roles: self.roles,
            ..Claims::new(self.player, Duration::from_secs(self.seconds))
        };
        if self.home.token_key.is_none() && !self.home.own_token_key().exists() {
            eprintln!(
                "Making a new key in {}. For a realm that is kept elsewhere, give its --data or --token-key.",
                self.home.data.display()
            );
        }
        let token = self.home.open_token_key().and_then(|key| key.sign(&claims, &self.home.realm));
        let token = token.map_err(|error| BadInput(format!("{error:#}")))?;
        report::print(&Signed { token, expires: claims.exp }, json)
    }
}

impl fmt::Display for Signed {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        out.write_str(&self.token)
    }
}
