//! `hearsay check`: loads a world file and says what is wrong with it.

use std::fmt;

use clap::Args;
use hearsay_sim::{Diagnostics, GameBox};
use serde::Serialize;
use serde_json::json;

use super::{WorldArgs, report};

#[derive(Args)]
pub struct Check {
    #[command(flatten)]
    world: WorldArgs,
}

#[derive(Serialize)]
struct Report {
    ok: bool,
    faults: [(); 0],
    warnings: Diagnostics,
    name: String,
    kinds: usize,
    actors: usize,
}

impl Check {
    pub fn run(self, game: GameBox, json: bool) -> anyhow::Result<()> {
        let checked =
            self.world.open(&game).and_then(|written| written.check(self.world.seed(), game));
        let (world, warnings) = checked.or_else(|faults| {
            if json {
                report::print(&json!({ "ok": false, "faults": faults }), json)?;
            }
            if faults.is_unread() {
                return Err(faults.into());
            }
            // Finding faults is a failed check, and not bad usage.
            eprintln!("{faults}\n");
            anyhow::bail!("the world does not load")
        })?;
        if !json && !warnings.0.is_empty() {
            eprintln!("{warnings}\n");
        }
        let file = &world.rules().file;
        let (name, kinds, actors) = (file.name.clone(), file.kinds.len(), world.actor_count());
        report::print(&Report { ok: true, faults: [], warnings, name, kinds, actors }, json)
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        write!(
            f,
            "{:?} is sound: {} kinds, and {} actors at the start",
            self.name, self.kinds, self.actors
        )
    }
}
