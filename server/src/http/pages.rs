//! The play page, the inspector's page and the JavaScript SDK, all built into the binary. None of
//! these files holds anything about the world.

use axum::{
    Router,
    extract::{Path, State},
    http::{StatusCode, header},
    response::{Html, IntoResponse, Response},
    routing::get,
};

use crate::serve::Handle;

macro_rules! files {
    ($($name:literal),* $(,)?) => {
        &[$(($name, include_str!(concat!("../../pages/", $name)))),*]
    };
}

const FILES: &[(&str, &str)] = files![
    "belief.js",
    "dom.js",
    "drawing/camera.js",
    "drawing/figures.js",
    "drawing/fog.js",
    "drawing/gestures.js",
    "drawing/hearsay.js",
    "drawing/marks.js",
    "drawing/palette.js",
    "drawing/terrain.js",
    "icon.svg",
    "inspect/api.js",
    "inspect/controls.js",
    "inspect/log.js",
    "inspect/main.js",
    "inspect/maps.js",
    "inspect/plots.js",
    "inspect/style.css",
    "inspect/subject.js",
    "inspect/watch.js",
    "panels/board.js",
    "panels/parts.js",
    "panels/rooms.js",
    "play/chart.js",
    "play/controls.js",
    "play/game.js",
    "play/main.js",
    "play/panels.js",
    "play/picture.js",
    "play/style.css",
    "style.css",
    "words.js",
];

/// Trusted types make the browser refuse any text that is handed to it as markup.
const POLICY: &str = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; \
    base-uri 'none'; form-action 'none'; frame-ancestors 'none'; \
    require-trusted-types-for 'script'; connect-src 'self'";

pub(super) fn routes() -> Router<Handle> {
    Router::new()
        .route("/", get(play))
        .route("/inspect", get(async || inspector()))
        .route("/pages/{*name}", get(async |Path(name): Path<String>| file(FILES, &name)))
        .route(
            "/sdk/{name}",
            get(async |Path(name): Path<String>| file(hearsay_web::MODULES, &name)),
        )
}

async fn play(State(server): State<Handle>) -> Response {
    // A policy cannot name an IPv6 address, so it allows the players' port on any host.
    let advertised = server.options().advertise.as_deref();
    let port = advertised.and_then(|address| address.rsplit(':').next()?.parse().ok());
    let policy = format!("{POLICY} https://*:{}", port.unwrap_or(server.address().port()));
    let page = Html(include_str!("../../pages/play/index.html"));
    ([(header::CONTENT_SECURITY_POLICY, policy)], page).into_response()
}

/// The inspector's empty shell, which asks for the token and then calls `/api` with it.
pub(super) fn inspector() -> Response {
    let page = Html(include_str!("../../pages/inspect/index.html"));
    ([(header::CONTENT_SECURITY_POLICY, POLICY)], page).into_response()
}

fn file(files: &[(&str, &'static str)], name: &str) -> Response {
    let Some(&(_, text)) = files.iter().find(|(known, _)| *known == name) else {
        return StatusCode::NOT_FOUND.into_response();
    };
    let media = match name.rsplit('.').next() {
        Some("css") => "text/css; charset=utf-8",
        Some("svg") => "image/svg+xml",
        _ => "text/javascript; charset=utf-8",
    };
    ([(header::CONTENT_TYPE, media)], text).into_response()
}
