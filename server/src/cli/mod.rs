//! The command line. A game's own binary gets all of it from [`main`].

mod agones;
mod audit;
mod backup;
mod bench;
mod check;
mod explain;
mod export;
mod health;
mod import;
mod log;
mod new;
mod replay;
mod report;
mod resume;
mod run;
mod schema;
mod serve;
mod token;
mod world;

use std::process::ExitCode;

use clap::{CommandFactory, FromArgMatches, Parser, Subcommand};
use hearsay_sim::{Diagnostics, Game, GameBox};
pub use serve::Serve;
pub use world::WorldArgs;

/// An authoritative multiplayer server for games in which nobody knows everything.
#[derive(Parser)]
#[command(name = "hearsay", version, args_conflicts_with_subcommands = true)]
struct Cli {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    serve: Serve,
    /// Print one JSON object in place of the report.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Serve a world. This is what runs when no command is given.
    Serve(Box<Serve>),
    /// Sign a join token.
    Token(token::Token),
    /// Exit with 0 if the server on this machine is ticking.
    Health(health::Health),
    /// Simulate a world without a network, as fast as it goes.
    Run(run::Run),
    /// Time the tick and frame path with players in memory, and verify their copies.
    Bench(bench::Bench),
    /// Look for leaks of hidden things, with twin worlds.
    Audit(audit::Audit),
    /// Check a world file.
    Check(check::Check),
    /// Write a small world file to start from.
    New(new::New),
    /// Print the JSON Schema of world files, for editors.
    Schema,
    /// Show how an actor's mind scores each of its actions.
    Explain(explain::Explain),
    /// Run a data folder's recording again, and verify its hashes.
    Replay(replay::Replay),
    /// Copy a data folder, even while it is being served.
    Backup(backup::Backup),
    /// Write a data folder's world as text.
    Export(export::Export),
    /// Make a data folder from such a text.
    Import(import::Import),
}

/// Marks an error as the user's: bad usage or bad input. The exit code is then 2 and not 1.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct BadInput(pub String);

impl From<anyhow::Error> for BadInput {
    fn from(error: anyhow::Error) -> BadInput {
        BadInput(format!("{error:#}"))
    }
}

/// Runs the command line for a game. `()` is the game with no rules beyond its world file.
pub fn main<G: Game>() -> ExitCode {
    let arguments = Cli::command().name(G::NAME).get_matches();
    let Cli { command, serve, json } =
        Cli::from_arg_matches(&arguments).unwrap_or_else(|error| error.exit());
    let game = GameBox::of::<G>();
    let outcome = match command.unwrap_or(Command::Serve(Box::new(serve))) {
        Command::Serve(serve) => serve.run(game, json),
        Command::Token(token) => token.run(json),
        Command::Health(health) => health.run(json),
        Command::Run(run) => run.run(game, json),
        Command::Bench(bench) => bench.run(game, json),
        Command::Audit(audit) => audit.run(game, json),
        Command::Check(check) => check.run(game, json),
        Command::New(new) => new.run(json),
        Command::Schema => schema::run(),
        Command::Explain(explain) => explain.run(game, json),
        Command::Replay(replay) => replay.run(game, json),
        Command::Backup(backup) => backup.run(game, json),
        Command::Export(export) => export.run(game, json),
        Command::Import(import) => import.run(game, json),
    };
    match outcome {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) if error.is::<Diagnostics>() => {
            eprintln!("{error}");
            ExitCode::from(2)
        }
        Err(error) => {
            eprintln!("error: {error:#}");
            ExitCode::from(if error.is::<BadInput>() { 2 } else { 1 })
        }
    }
}
