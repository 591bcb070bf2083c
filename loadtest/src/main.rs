//! The `hearsay-loadtest` command.

use std::{fmt::Display, process::ExitCode};

use clap::{Parser, Subcommand};
use hearsay_loadtest::{Compare, Plan, Ramp, Soak, host_if_asked, run, take_part_if_asked};
use serde::Serialize;

/// Plays on a Hearsay server with many simulated players, and checks what they are sent.
#[derive(Parser)]
#[command(version, args_conflicts_with_subcommands = true)]
struct Arguments {
    #[command(subcommand)]
    command: Option<Command>,
    #[command(flatten)]
    plan: Plan,
    #[command(flatten)]
    ramp: Ramp,
    /// Prints the report as one JSON object.
    #[arg(long, global = true)]
    json: bool,
}

#[derive(Subcommand)]
enum Command {
    /// Runs meadow and swarm on Hearsay and on Colyseus, with bare quinn as the floor.
    Compare(Compare),
    /// Runs one of the faults that take too long to be tests.
    #[command(subcommand)]
    Soak(Soak),
}

fn main() -> ExitCode {
    if let Some(exit) = host_if_asked().or_else(take_part_if_asked) {
        return exit;
    }
    let Arguments { command, plan, ramp, json } = Arguments::parse();
    if let Some(Command::Soak(soak)) = command {
        let outcome = soak.run(json).inspect_err(|error| eprintln!("error: {error:#}"));
        return if outcome.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    let outcome = match command {
        Some(Command::Compare(compare)) => {
            compare.run().map(|found| print(&found, json, found.has_passed()))
        }
        _ if ramp.is_asked => ramp.run(&plan).map(|found| print(&found, json, found.has_passed())),
        _ => run(&plan).map(|report| print(&report, json, report.has_passed())),
    };
    outcome.unwrap_or_else(|error| {
        eprintln!("error: {error:#}");
        ExitCode::from(2)
    })
}

fn print(report: &(impl Serialize + Display), json: bool, has_passed: bool) -> ExitCode {
    if json {
        println!("{}", serde_json::json!(report));
    } else {
        print!("{report}");
    }
    if has_passed { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
