//! The example adapters pass, and what they leave out is skipped.

use std::fs;
use std::process::Command;

use serde_json::Value;

use super::{in_folder, with_engine};
use crate::support::{Folder, adapter, repo, run};

const JAVASCRIPT: &str = "node fixtures/adapters/js/adapter.mjs";
const PYTHON: &str = "python3 fixtures/adapters/python/adapter.py";
const EUCHRE: &str = "python3 fixtures/adapters/openspiel/euchre.py";

fn status<'a>(report: &'a Value, id: &str) -> &'a Value {
    let mut decisions = report["decisions"].as_array().unwrap().iter();
    &decisions.find(|decision| decision["id"] == id).unwrap()["status"]
}

fn manual() -> String {
    fs::read_to_string(repo("docs/adapters.md")).unwrap()
}

#[test]
fn the_manual_shows_the_minimal_adapter_as_it_is() {
    let source = fs::read_to_string(repo("fixtures/adapters/minimal/adapter.mjs")).unwrap();
    assert!(manual().contains(&source));
}

#[test]
#[ignore = "needs Node and Python"]
fn the_commands_of_the_manual_pass() {
    let manual = manual();
    let commands: Vec<&str> = manual
        .lines()
        .filter(|line| line.starts_with("renuncio "))
        .collect();
    assert_eq!(commands.len(), 4);
    for line in commands {
        in_folder(repo(""), line).exits(0);
    }
}

#[test]
#[ignore = "needs Node and Python"]
fn both_engines_pass_with_their_own_bots() {
    for (engine, cantes) in [(JAVASCRIPT, "pass"), (PYTHON, "skip")] {
        let words = format!("check --format json --bot '{engine}'");
        let report = with_engine(&words, engine).exits(0).json();
        assert_eq!(status(&report, "play.must-beat"), "pass");
        assert_eq!(status(&report, "cante.per-trick"), cantes);
        with_engine(&format!("replay 42 --bot '{engine}'"), engine).exits(0);
        with_engine("prove --quick", engine).exits(0);
    }
}

#[test]
#[ignore = "needs Node"]
fn one_operation_is_enough_to_be_fuzzed_and_proved() {
    for op in ["cuatrola.legal", "cuatrola.allows"] {
        let engine = |fault| format!("node fixtures/faults/cuatrola.mjs {fault} {op}");
        with_engine("fuzz --hands 300", &engine("none")).exits(0);
        with_engine("prove --quick --shard 1/20", &engine("none")).exits(0);
        for words in ["fuzz --hands 300", "prove --quick"] {
            with_engine(words, &engine("forced-undertrump"))
                .exits(1)
                .says("play.cannot-overtrump")
                .says("this engine plays `must-trump`");
        }
    }
}

#[test]
#[ignore = "needs Python with OpenSpiel"]
fn an_outside_library_passes_its_own_document() {
    let words = "check --spec fixtures/adapters/openspiel/euchre.md --format json";
    let report = with_engine(words, EUCHRE)
        .exits(0)
        .never_says("cuatrola")
        .json();
    assert_eq!(status(&report, "play.left-bower"), "pass");
    let report = with_engine("fuzz --game euchre --hands 200 --format json", EUCHRE)
        .exits(0)
        .json();
    assert_eq!(report["hands"], 200);
}

#[test]
#[ignore = "needs Python with jsonschema"]
fn real_traffic_is_valid_under_the_schema() {
    let folder = Folder::new();
    let [requests, replies] = ["requests", "replies"].map(|name| folder.path(name));
    let validate = || {
        let mut python = Command::new("python3");
        python.args([
            &repo("tests/adapters/validate.py"),
            &repo("docs/adapter.schema.json"),
            &requests,
            &replies,
        ]);
        run(python, "")
    };
    for engine in ["node fixtures/faults/pile.mjs".to_owned(), adapter("")] {
        // Only the first process to start is recorded, since two would write over each other.
        let script = format!(
            "if mkdir {requests}.lock; then tee {requests} | {engine} | tee {replies}; else {engine}; fi"
        );
        let _ = fs::remove_dir(format!("{requests}.lock"));
        with_engine(
            "fuzz --hands 5 --jobs 1",
            &shell_words::join(["sh", "-c", &script]),
        )
        .exits(0);
        validate().exits(0);
    }
    folder.write(
        "replies",
        folder.read("replies").replace(r#""1o""#, r#""7z""#),
    );
    validate().exits(1).complains("7z");
}
