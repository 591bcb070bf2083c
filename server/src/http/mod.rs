//! The HTTP side of a server: its routes, and which of them need which token.

mod api;
mod guard;
mod listener;
mod metrics;
mod pages;

use axum::{
    Json, Router,
    extract::State,
    http::{HeaderMap, HeaderValue, StatusCode, header, uri::Authority},
    middleware,
    response::Response,
    routing::get,
};
pub use guard::Tokens;
pub(crate) use listener::Thread;
use serde_json::{Value, json};

use crate::serve::Handle;

fn router(tokens: Tokens, server: Handle) -> Router {
    let routes = pages::routes()
        .nest("/api", api::routes())
        .route("/connect.json", get(connect))
        .route("/metrics", get(metrics::scrape))
        .route("/healthz", get(health))
        .route("/readyz", get(readiness));
    // The guard goes by path and stands before every route, so none can be added without it.
    routes
        .layer(middleware::from_fn_with_state(tokens, guard::check))
        .layer(middleware::map_response(add_safety_headers))
        .with_state(server)
}

/// What a client needs to connect. Other sites' pages cannot read it, as no CORS header lets them.
async fn connect(State(server): State<Handle>, headers: HeaderMap) -> Json<Value> {
    let certificates = server.certificates();
    let hashes = Vec::from_iter(certificates.is_self_made().then(|| certificates.hash()));
    Json(json!({
        "address": players_address(&server, &headers),
        "pin": certificates.pin(),
        "hashes": hashes,
        "guests": server.options().lets_guests_in(),
        "protocol": hearsay_protocol::PROTOCOL_VERSION,
    }))
}

/// A server that listens on every address is reached at whichever one this request came to.
fn players_address(server: &Handle, headers: &HeaderMap) -> String {
    let address = server.address();
    let host = headers.get(header::HOST).and_then(|host| Authority::try_from(host.as_bytes()).ok());
    match (&server.options().advertise, host) {
        (Some(advertised), _) => advertised.clone(),
        (None, Some(host)) if address.ip().is_unspecified() => {
            // Browsers try only one address of a name, and for this one it may be IPv6.
            let is_local = host.host() == "localhost" && address.is_ipv4();
            format!("{}:{}", if is_local { "127.0.0.1" } else { host.host() }, address.port())
        }
        (None, _) => address.to_string(),
    }
}

async fn health(State(server): State<Handle>) -> (StatusCode, &'static str) {
    if server.is_healthy() {
        (StatusCode::OK, "ok\n")
    } else {
        (StatusCode::SERVICE_UNAVAILABLE, "ticks have stopped\n")
    }
}

async fn readiness(State(server): State<Handle>) -> (StatusCode, &'static str) {
    if server.is_stopping() {
        return (StatusCode::SERVICE_UNAVAILABLE, "stopping\n");
    }
    health(State(server)).await
}

async fn add_safety_headers(mut response: Response) -> Response {
    for (name, value) in [
        (header::X_CONTENT_TYPE_OPTIONS, "nosniff"),
        (header::X_FRAME_OPTIONS, "DENY"),
        (header::REFERRER_POLICY, "no-referrer"),
        (header::CACHE_CONTROL, "no-store"),
    ] {
        response.headers_mut().entry(name).or_insert(HeaderValue::from_static(value));
    }
    response
}
