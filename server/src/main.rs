//! The `hearsay` command: the server with no rules beyond those of its world file.

fn main() -> std::process::ExitCode {
    hearsay_server::main::<()>()
}
