//! Other people's engines, bots and games, through the real commands.
//!
//! A test that needs Node or Python is ignored by `cargo test`, and run by ci/adapters.sh.

mod examples;
mod faults;
mod init;
mod misbehaving;
mod protocol;
mod verdicts;

use std::path::Path;
use std::process::Command;

use crate::support::{self, Run};

/// The binary in `$RENUNCIO`, which CI builds for speed, or else the one that Cargo built.
fn command(folder: impl AsRef<Path>, args: &[&str]) -> Command {
    let binary = std::env::var("RENUNCIO").unwrap_or(support::BINARY.into());
    let mut command = Command::new(binary);
    command.args(args).current_dir(folder);
    command
        .env_remove("GITHUB_ACTIONS")
        .env_remove("CLICOLOR_FORCE");
    command
}

/// Runs `renuncio WORDS --engine ENGINE` in the repository.
fn with_engine(words: &str, engine: &str) -> Run {
    in_folder(
        support::repo(""),
        &format!("renuncio {words} --engine {}", shell_words::quote(engine)),
    )
}

/// Runs a command as a report or a document prints it.
fn in_folder(folder: impl AsRef<Path>, line: &str) -> Run {
    let words = shell_words::split(line).unwrap();
    let words: Vec<&str> = words.iter().map(String::as_str).collect();
    assert!(words[0].ends_with("renuncio"), "not our command: {line}");
    support::run(command(folder, &words[1..]), "")
}
