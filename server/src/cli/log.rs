//! Where `hearsay serve` logs to, and how.

use std::io::{IsTerminal, stderr};

use clap::{Args, ValueEnum};
use tracing_subscriber::{EnvFilter, filter::LevelFilter};

use super::BadInput;

#[derive(Args, Clone, Debug)]
pub struct Log {
    /// What to log: a level, or a filter such as `warn,hearsay_server=debug`.
    #[arg(long, env = "HEARSAY_LOG", default_value = "info", value_name = "FILTER")]
    log: String,
    /// How to write each line of the log.
    #[arg(
        long,
        env = "HEARSAY_LOG_FORMAT",
        default_value = "text",
        ignore_case = true,
        value_name = "FORMAT"
    )]
    log_format: Format,
}

#[derive(Clone, Copy, Debug, PartialEq, ValueEnum)]
enum Format {
    Text,
    Json,
}

impl Log {
    pub fn is_json(&self) -> bool {
        self.log_format == Format::Json
    }

    /// A game's own `main` may have installed a logger already, and then that one stays.
    pub fn install(&self) -> Result<(), BadInput> {
        // The filter would take any other word for a module's name, and log nothing.
        let mut words = self.log.split(',').map(str::trim).filter(|part| !part.contains('='));
        if let Some(word) = words.find(|word| word.parse::<LevelFilter>().is_err()) {
            return Err(BadInput(format!(
                "--log: {word:?} is not a level; use off, error, warn, info, debug or trace"
            )));
        }
        let filter =
            EnvFilter::try_new(&self.log).map_err(|error| BadInput(format!("--log: {error}")))?;
        let logger = tracing_subscriber::fmt().with_env_filter(filter).with_writer(stderr);
        match self.log_format {
            Format::Text => logger.with_ansi(stderr().is_terminal()).try_init().ok(),
            Format::Json => logger.json().flatten_event(true).try_init().ok(),
        };
        Ok(())
    }
}
