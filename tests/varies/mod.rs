//! Games whose settings vary, and the shapes of game beside them, through every command and from Rust.

mod documents;
mod rust;
mod settings;
mod sweep;

use serde_json::Value;

use crate::support::{Folder, Run, repo};

const RULES: &str = include_str!("../../examples/lots/rules.md");

/// The same rules with no deal, which is slow to weigh.
fn undealt() -> String {
    RULES.replace("rule.start(", "void (")
}

fn project(rules: &str) -> Folder {
    let folder = Folder::new();
    folder.write("spec/rules.md", rules);
    folder
}

/// The flag of the JavaScript engine with these habits.
fn engine(habits: &str) -> String {
    let script = repo("fixtures/faults/lots.mjs");
    let command = format!("node {} {habits}", shell_words::quote(&script));
    format!("--engine {}", shell_words::quote(command.trim_end()))
}

fn with_engine(words: &str, habits: &str) -> Run {
    project(&undealt()).shell(&format!("{words} {}", engine(habits)))
}

/// The one failure of a run, after seeing that the command which it gives fails too.
#[track_caller]
fn only_failure(rules: &str, words: &str, habits: &str) -> Value {
    let folder = project(rules);
    let run = folder
        .shell(&format!("{words} --format json {}", engine(habits)))
        .exits(1);
    let failures = run.json()["failures"].take();
    assert_eq!(failures.as_array().map(Vec::len), Some(1), "{run}");
    crate::support::paste(failures[0]["reproduce"].as_str().unwrap(), folder.root()).exits(1);
    failures[0].clone()
}
