//! The arguments of every command that takes a world.

use clap::Args;
use hearsay_sim::{Diagnostics, GameBox, World};

use crate::worlds::{self, Written};

/// Which world, and how to vary it.
#[derive(Args, Clone, Debug)]
pub struct WorldArgs {
    /// A TOML or JSON file, or the name of a shipped world [default: the game's own, or vale].
    #[arg(env = "HEARSAY_WORLD")]
    pub world: Option<String>,
    /// The seed of a new world [default: random].
    #[arg(long, env = "HEARSAY_SEED", value_name = "N")]
    pub seed: Option<u64>,
    /// Change a value of the world file, as in `kinds.deer.speed=4`.
    #[arg(long = "set", env = "HEARSAY_SET", value_name = "PATH=VALUE")]
    pub settings: Vec<String>,
}

impl WorldArgs {
    /// The same world, laid out for this many players unless a setting says otherwise.
    #[must_use]
    pub fn for_players(mut self, players: usize) -> WorldArgs {
        self.settings.insert(0, format!("players={players}"));
        self
    }

    /// Reads the world's file.
    pub fn open(&self, game: &GameBox) -> Result<Written, Diagnostics> {
        worlds::open(
            self.world.as_deref().unwrap_or(worlds::default_for(game)),
            &self.settings,
            game,
        )
    }

    /// Makes the world anew.
    pub fn create(&self, game: GameBox) -> Result<World, Diagnostics> {
        self.open(&game)?.create(self.seed(), game)
    }

    /// The seed that was given, or else a random one.
    pub(super) fn seed(&self) -> u64 {
        self.seed.unwrap_or_else(rand::random)
    }
}
