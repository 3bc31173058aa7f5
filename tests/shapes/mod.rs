//! Games with dice, ranges, several seats on turn or no list of moves, and their players' own logs.

mod engines;
mod logs;

use std::collections::BTreeSet;

use crate::support::{Folder, Run, column, paste, repo};

fn project(game: &str) -> Folder {
    let folder = Folder::new();
    let rules = std::fs::read(repo(&format!("tests/shapes/{game}.md"))).unwrap();
    folder.write("spec/rules.md", rules);
    folder
}

/// `habits` start with the game's name.
fn engine(habits: &str) -> String {
    let script = repo("tests/shapes/engine.mjs");
    let command = format!("node {} {habits}", shell_words::quote(&script));
    format!("--engine {}", shell_words::quote(&command))
}

fn run(words: &str, habits: &str) -> Run {
    let game = habits.split(' ').next().unwrap();
    project(game).shell(&format!("{words} {}", engine(habits)))
}

/// Sees that a fuzz blames just these, and that the command of each failure fails too.
#[track_caller]
fn blames(habits: &str, wanted: &[&str]) {
    let folder = project(habits.split(' ').next().unwrap());
    let words = format!("fuzz --hands 30 --format json {}", engine(habits));
    let run = folder.shell(&words).exits(1);
    let failures = run.json()["failures"].take();
    let blamed = BTreeSet::from_iter(column(&failures, "decision"));
    assert_eq!(
        blamed,
        BTreeSet::from_iter(wanted.iter().copied()),
        "{habits}: {run}"
    );
    for command in column(&failures, "reproduce") {
        paste(command, folder.root()).exits(1);
    }
}
