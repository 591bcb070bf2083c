//! The operator's `/api`. Each call copies what it needs between two ticks, and is turned into JSON
//! on the HTTP thread.

mod actions;
mod belief;
mod status;
mod truth;

use axum::{
    Json, Router,
    http::StatusCode,
    response::{IntoResponse, Response},
    routing::{get, post},
};
use hearsay_knowledge::Handle as Actor;
use hearsay_protocol::Label;
use hearsay_sim::World;

use crate::serve::{Handle, Unavailable};

pub(super) fn routes() -> Router<Handle> {
    Router::new()
        .route("/status", get(status::status))
        .route("/players", get(status::players))
        .route("/setting", get(truth::setting))
        .route("/actors", get(truth::actors))
        .route("/actors/{id}", get(belief::belief))
        .route("/sides", get(truth::sides))
        .route("/guilds", get(truth::guilds))
        .route("/guilds/{name}", get(truth::log))
        .route("/pace", post(actions::pace))
        .route("/step", post(actions::step))
        .route("/kick", post(actions::kick))
        .route("/ban", post(actions::ban))
        .route("/unban", post(actions::unban))
        .route("/move", post(actions::relocate))
        .route("/grant", post(actions::grant))
        .route("/announce", post(actions::announce))
}

/// A status, and a line of text that says why.
struct Failure(StatusCode, String);

type Answer<T> = Result<Json<T>, Failure>;

impl IntoResponse for Failure {
    fn into_response(self) -> Response {
        (self.0, self.1 + "\n").into_response()
    }
}

impl From<Unavailable> for Failure {
    fn from(cause: Unavailable) -> Failure {
        Failure(StatusCode::SERVICE_UNAVAILABLE, cause.to_string())
    }
}

/// Runs `copy` between two ticks. It cannot change the world.
async fn read<T: Send + 'static>(
    server: &Handle,
    copy: impl FnOnce(&World) -> T + Send + 'static,
) -> Result<T, Failure> {
    Ok(server.with_realm(|realm| copy(realm.world())).await?)
}

/// An actor's id in the API. With the slot on top it stays under 2^53, which JSON readers need.
fn id_of(actor: Actor) -> Label {
    Label((actor.slot() as u64) << 32 | u64::from(actor.tag()))
}

fn actor_with(id: Label) -> Actor {
    Actor::new((id.0 >> 32) as usize, id.0 as u32)
}
