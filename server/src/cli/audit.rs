//! `hearsay audit`: looks for leaks with twin worlds.

use anyhow::anyhow;
use clap::{Args, value_parser};
use hearsay_sim::GameBox;

use super::{WorldArgs, report};
use crate::audit;

#[derive(Args)]
pub struct Audit {
    #[command(flatten)]
    world: WorldArgs,
    /// How many pairs of twins to compare.
    #[arg(long, default_value_t = 200, value_name = "N", value_parser = value_parser!(u32).range(1..))]
    pairs: u32,
    /// The longest that a pair runs after its change, in game time.
    #[arg(long, default_value_t = audit::USUAL_SECONDS, value_name = "S", value_parser = value_parser!(u32).range(1..=3600))]
    seconds: u32,
}

impl Audit {
    pub fn run(self, game: GameBox, json: bool) -> anyhow::Result<()> {
        let world = self.world.create(game.clone())?;
        let audit =
            audit::Audit { pairs: self.pairs as usize, seconds: self.seconds, seed: world.seed() };
        let found = audit.run(world.rules(), &game);
        report::print(&found, json)?;
        found.failure().map_or(Ok(()), |failure| Err(anyhow!(failure)))
    }
}
