//! The `heist` command: all of Hearsay's commands, with this game's rules and world.

fn main() -> std::process::ExitCode {
    hearsay_server::main::<heist::Heist>()
}
