//! A maker's own game, through the real commands. Each general check is seen to pass, and to fail.
//!
//! This program is also the engine under test, so that these tests need nothing but Rust.

#[path = "../support"]
mod support {
    mod binary;
    mod folder;
    mod run;

    pub use folder::{Folder, repo};
    pub use run::{Run, paste};
}

mod derby;
mod general;
mod pile;
mod project;
mod records;
mod reference;
mod search;
mod whole;

use libtest_mimic::{Arguments, Trial};
use serde_json::Value;
use support::{Folder, Run};

/// Declares a module's tests.
macro_rules! tests {
    ($(fn $name:ident() $body:block)+) => {
        $(fn $name() $body)+
        pub const TESTS: &[(&str, fn())] = &[$((stringify!($name), $name)),+];
    };
}
use tests;

fn main() {
    let words: Vec<String> = std::env::args().skip(1).collect();
    match words.first().map(String::as_str) {
        Some("--pile") => return pile::serve(&words[1..]),
        Some("--derby") => return derby::serve(&words[1..]),
        _ => {}
    }
    let modules = [
        ("general", general::TESTS),
        ("project", project::TESTS),
        ("records", records::TESTS),
        ("reference", reference::TESTS),
        ("search", search::TESTS),
        ("whole", whole::TESTS),
    ];
    let trials = modules.into_iter().flat_map(|(module, tests)| {
        tests.iter().map(move |&(name, test)| {
            Trial::test(format!("{module}::{name}"), move || {
                test();
                Ok(())
            })
        })
    });
    libtest_mimic::run(&Arguments::from_args(), trials.collect()).exit();
}

/// The command of one of this program's games with these habits, quoted as one word.
fn this_as(game: &str, habits: &str) -> String {
    let this = std::env::current_exe().unwrap();
    let this = shell_words::quote(this.to_str().unwrap());
    shell_words::quote(&format!("{this} {game} {habits}")).into_owned()
}

fn pile(habits: &str) -> String {
    this_as("--pile", habits)
}

/// The smallest game, in `sh`.
fn countdown(habit: &str) -> String {
    let script = support::repo("fixtures/faults/countdown.sh");
    shell_words::quote(&format!("sh {} {habit}", shell_words::quote(&script))).into_owned()
}

/// Runs `renuncio WORDS --engine ENGINE` in an empty folder.
fn with_engine(words: &str, engine: &str) -> Run {
    Folder::new().shell(&format!("{words} --engine {engine}"))
}

fn column(list: &Value, field: &str) -> Value {
    let items = list.as_array().unwrap().iter();
    items.map(|item| item[field].clone()).collect()
}

/// The one failure of a JSON report, after seeing that its `reproduce` command fails too.
#[track_caller]
fn only_failure(run: Run) -> Value {
    let run = run.exits(1);
    let failures = run.json()["failures"].take();
    assert_eq!(failures.as_array().map(Vec::len), Some(1), "{run}");
    let reproduce = failures[0]["reproduce"].as_str().unwrap();
    support::paste(reproduce, Folder::new().root()).exits(1);
    failures[0].clone()
}

fn moves_of(failure: &Value) -> Value {
    column(&failure["record"]["moves"], "move")
}

fn replay_record(record: &Value, flags: &str, engine: &str) -> Run {
    let folder = Folder::new();
    folder.write("game.json", format!("{record:#}"));
    folder.shell(&format!("replay game.json {flags} --engine {engine}"))
}
