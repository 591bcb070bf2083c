//! The bearer [`Tokens`] that stand before everything that shows the true world.

use std::{path::PathBuf, sync::Arc};

use axum::{
    extract::{Request, State},
    http::{StatusCode, header},
    middleware::Next,
    response::{IntoResponse, Response},
};
use subtle::ConstantTimeEq;

use crate::{access::private_file, serve::Options};

/// Paths that need the operator's token, with everything under them.
const GUARDED: [&str; 3] = ["api", "inspect", "metrics"];

/// The operator's two secrets.
#[derive(Clone)]
pub struct Tokens {
    /// Opens everything. It is kept in `admin-token` in the data folder.
    pub admin: Arc<str>,
    /// Opens only `/metrics`. It is kept in `metrics-token`.
    pub metrics: Arc<str>,
}

impl Tokens {
    /// Reads a server's tokens, making any that is missing.
    pub fn open(options: &Options) -> anyhow::Result<Tokens> {
        let open = |path: &Option<PathBuf>, name| {
            private_file::secret(&path.clone().unwrap_or_else(|| options.home.data.join(name)))
                .map(Arc::from)
        };
        Ok(Tokens {
            admin: open(&options.admin_token, "admin-token")?,
            metrics: open(&options.metrics_token, "metrics-token")?,
        })
    }
}

pub(super) async fn check(State(tokens): State<Tokens>, request: Request, next: Next) -> Response {
    let path = request.uri().path();
    let is_guarded = path.split('/').nth(1).is_some_and(|first| GUARDED.contains(&first));
    let given = bearer(&request).unwrap_or_default();
    let is = |token: &str| bool::from(token.as_bytes().ct_eq(given.as_bytes()));
    if !is_guarded || is(&tokens.admin) || (path == "/metrics" && is(&tokens.metrics)) {
        return next.run(request).await;
    }
    let advice =
        "send the text of admin-token, in the data folder, as `Authorization: Bearer TOKEN`\n";
    // A browser cannot put a token on a link, so its refusal is the page that asks for one.
    let body = if path == "/inspect" { super::pages::inspector() } else { advice.into_response() };
    (StatusCode::UNAUTHORIZED, [(header::WWW_AUTHENTICATE, "Bearer")], body).into_response()
}

fn bearer(request: &Request) -> Option<&str> {
    let (scheme, token) =
        request.headers().get(header::AUTHORIZATION)?.to_str().ok()?.split_once(' ')?;
    scheme.eq_ignore_ascii_case("bearer").then(|| token.trim())
}
