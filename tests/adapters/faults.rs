//! Runs the table of docs/planted-faults.md, and so keeps it true.

use std::collections::BTreeSet;
use std::fs;

use serde_json::Value;

use super::with_engine;
use crate::support::repo;

/// The decisions that a JSON report blames.
fn blamed(report: &Value) -> BTreeSet<&str> {
    let list = |name: &str| report[name].as_array().into_iter().flatten();
    let failed = list("decisions").filter(|tested| tested["status"] == "fail");
    let ids = failed.map(|tested| &tested["id"]);
    let ids = ids.chain(list("failures").map(|found| &found["decision"]));
    ids.filter_map(Value::as_str).collect()
}

/// A cell is `no`, or `yes` if the command fails and blames the row's decision, or
/// as `ID` if it blames that one.
fn column_is_true(column: usize, words: &str) {
    let page = fs::read_to_string(repo("docs/planted-faults.md")).unwrap();
    let rows = page.lines().filter(|line| line.starts_with("| `"));
    let rows: Vec<Vec<&str>> = rows
        .map(|row| {
            row.split('|')
                .map(|cell| cell.trim().trim_matches('`'))
                .collect()
        })
        .collect();
    assert!(rows.len() >= 15);
    for cells in rows {
        let (fault, decision, answers) = (cells[1], cells[3], &cells[4..7]);
        assert!(answers.contains(&"yes"), "nothing catches {fault}");
        let engine = format!("node fixtures/faults/cuatrola.mjs {fault}");
        let bot = match fault.starts_with("bot-") && !words.starts_with("prove") {
            true => format!("--bot '{engine}'"),
            false => String::new(),
        };
        let is_caught = answers[column] != "no";
        let decision = answers[column].strip_prefix("as `").unwrap_or(decision);
        let run =
            with_engine(&format!("{words} {bot} --format json"), &engine).exits(is_caught.into());
        assert_eq!(blamed(&run.json()).contains(decision), is_caught, "{run}");
    }
}

#[test]
#[ignore = "needs Node"]
fn what_the_examples_catch() {
    column_is_true(0, "check --hands 0");
}

#[test]
#[ignore = "needs Node"]
fn what_the_fuzz_catches() {
    column_is_true(1, "fuzz --hands 1000");
}

#[test]
#[ignore = "needs Node"]
fn what_the_quick_proof_catches() {
    column_is_true(2, "prove --quick");
}

#[test]
#[ignore = "needs Node"]
fn a_fault_in_a_single_hand_is_caught_by_the_full_proof_alone() {
    let engine = "node fixtures/faults/cuatrola.mjs one-hand";
    with_engine("prove --quick", engine).exits(0);
    with_engine("prove --shard 5/28964", engine)
        .exits(1)
        .says("play.follow-suit");
}

#[test]
#[ignore = "needs Node"]
fn a_reply_with_no_reason_is_no_evidence_for_a_mutant_that_changes_only_the_reason() {
    for (fault, decision) in [
        ("forced-undertrump", "play.cannot-overtrump"),
        ("no-duty-to-overtrump", "play.must-overtrump"),
        ("last-need-not-beat", "play.must-beat"),
    ] {
        let engine = format!("node fixtures/faults/cuatrola.mjs {fault}");
        let words = "fuzz --op cuatrola.legal --hands 2000 --format json";
        let report = with_engine(words, &engine).exits(1).json();
        assert_eq!(blamed(&report), [decision].into(), "{fault}");
    }
}
