//! The heaps after each move are 4 3, then 3 2 2 1, then 2 1 1 0 1 0 0, then 1 0 0 0 0, then 0.

use serde_json::{Value, json};

use super::{PROTOCOLS, documented, failure, folder, report};
use crate::support::{column, shell};

fn counts(report: &Value) -> Vec<u64> {
    let levels = report["levels"].as_array().unwrap().iter();
    levels.map(|it| it["nodes"].as_u64().unwrap()).collect()
}

#[test]
fn every_depth_is_counted_over_either_protocol() {
    let folder = folder();
    for protocol in PROTOCOLS {
        let perft = format!("perft --engine 'sh t.sh {protocol}'");
        let run = |words: &str| report(&folder, &format!("{perft} {words}"), 0);
        assert_eq!(counts(&run("--depth 8")), [2, 4, 7, 5, 1, 0, 0, 0]);
        let divided = json!([{"move": 1, "nodes": 4}, {"move": 2, "nodes": 3}]);
        assert_eq!(run("--depth 3 -j 3")["moves"], divided);
        assert_eq!(run("--depth 0")["nodes"], 1);
        for start in ["--position 31", "--moves '1 1'", "--moves [2]"] {
            assert_eq!(counts(&run(&format!("--depth 3 {start}"))), [2, 3, 1]);
        }
        assert_eq!(counts(&run("--depth 2 --moves '2 2 1'")), [0, 0]);
    }
}

#[test]
fn a_document_alone_is_counted_under_its_values() {
    let folder = documented();
    let run = |words: &str| counts(&report(&folder, &format!("perft --depth 3 {words}"), 0));
    assert_eq!(run(""), [2, 4, 7]);
    // The heaps are 4 3 2, then 3 2 1 2 1 0 1 0.
    assert_eq!(run("--set take.most=3"), [3, 8, 10]);
    folder.write("saved.json", "\u{feff}{\"seat\": 1,\r\n\"heap\": 3}\r\n");
    assert_eq!(run("--position saved.json"), [2, 3, 1]);
}

/// Depth first, the heap of two would be met after 1 1 1.
#[test]
fn the_shallowest_difference_from_a_reference_is_found() {
    let folder = folder();
    for (engine, reference, jobs) in [("stepwise", "whole", 1), ("whole", "stepwise", 4)] {
        let perft = |depth: u32| {
            format!(
                "perft --depth {depth} -j {jobs} --engine 'sh t.sh {engine} hasty' \
                 --reference 'sh t.sh {reference}'"
            )
        };
        let agreed = folder.shell(&perft(2)).exits(0);
        agreed.says("4 nodes at depth 2, and takeaway agrees");
        let found = failure(&folder, &perft(5));
        assert_eq!(found["record"]["moves"], json!([{"move": 1}, {"move": 2}]));
        assert_eq!(found["fault"], "missing-move");
        assert_eq!(found["position"], 20);
    }
}

#[test]
fn an_engine_that_dies_on_the_way_fails() {
    let found = failure(
        &folder(),
        "perft --depth 4 --engine 'sh t.sh stepwise dies'",
    );
    assert_eq!(found["decision"], "adapter.protocol");
}

#[test]
fn a_built_in_game_is_counted_from_a_deal_and_held_to_its_reference() {
    let record = shell("replay 7 --game escoba --format json").json();
    let count = shell("perft --game escoba --seed 7 --depth 1 --format json").json();
    let legal = record["moves"][0]["legal"].as_array().unwrap();
    assert_eq!(column(&count["moves"], "move"), *legal);
    shell("perft --game cuatrola --depth 8 --plant play.must-beat=optional")
        .exits(1)
        .says("play.must-beat");
}

#[test]
fn a_start_that_cannot_be_used_is_refused() {
    let folder = folder();
    for (words, cause) in [
        ("--moves '1 3'", "--moves, move 2"),
        ("--moves [1", "--moves"),
        ("--position nowhere.json", "neither a file nor JSON"),
        ("--fen B:W32:B1", "--fen is for the built-in checkers"),
    ] {
        let words = format!("perft --depth 1 --engine 'sh t.sh whole' {words}");
        folder.shell(&words).exits(2).complains(cause);
    }
    for (words, cause) in [
        ("--seed 1", "takes no --seed"),
        ("--game escoba --position {}", "--position"),
    ] {
        let words = format!("perft --depth 1 {words}");
        folder.shell(&words).exits(2).complains(cause);
    }
}
