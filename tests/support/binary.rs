//! The binary that Cargo built.

use std::process::Command;

pub const BINARY: &str = env!("CARGO_BIN_EXE_renuncio");

/// The binary, not yet started, in the repository and free of the caller's CI settings.
pub fn command(args: &[&str]) -> Command {
    let mut command = Command::new(BINARY);
    command.args(args).current_dir(env!("CARGO_MANIFEST_DIR"));
    // `check` then plays the same games on any machine, and no longer than they take.
    command.env("RENUNCIO_SECONDS", "0");
    for name in [
        "GITHUB_ACTIONS",
        "GITHUB_STEP_SUMMARY",
        "GITHUB_WORKSPACE",
        "CLICOLOR_FORCE",
        "NO_COLOR",
    ] {
        command.env_remove(name);
    }
    command
}
