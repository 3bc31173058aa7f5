//! A running server, refereed by rule code. `ci/adapters.sh` runs the tests that need Node.

mod faults;
mod reports;
mod scenarios;
mod sound;

use std::collections::BTreeSet;

use crate::support::{Folder, Run, column, paste, repo};

fn project(game: &str) -> Folder {
    let folder = Folder::new();
    let rules = std::fs::read(repo(&format!("tests/table/servers/{game}.md"))).unwrap();
    folder.write("RULES.md", rules);
    folder.write("renuncio.toml", "spec = \"RULES.md\"");
    folder
}

/// `habits` start with the game's name.
fn server(habits: &str) -> String {
    let (game, habits) = habits.split_once(' ').unwrap_or((habits, ""));
    let script = repo(&format!("tests/table/servers/{game}.mjs"));
    let command = format!("node {} {habits}", shell_words::quote(&script));
    format!("--server-cmd {}", shell_words::quote(command.trim_end()))
}

fn run(words: &str, habits: &str) -> Run {
    project(habits.split(' ').next().unwrap()).shell(&format!("{words} {}", server(habits)))
}

/// Sees that a fuzz blames just this, in these words, and that each failure's command fails too.
#[track_caller]
fn blames(habits: &str, decision: &str, words: &str) {
    let folder = project(habits.split(' ').next().unwrap());
    let command = format!("fuzz --hands 40 --format json {}", server(habits));
    let run = folder.shell(&command).exits(1).says(words);
    let failures = run.json()["failures"].take();
    let blamed = BTreeSet::from_iter(column(&failures, "decision"));
    assert_eq!(blamed, BTreeSet::from([decision]), "{habits}: {run}");
    for command in column(&failures, "reproduce") {
        paste(command, folder.root()).exits(1).says(decision);
    }
}
