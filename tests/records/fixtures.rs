//! What `check` does with each file under `fixtures/`.

use serde_json::json;

use crate::support::{Folder, Run, column, repo};

const GOOD: &str = r#"{"format": 1, "game": "checkers", "moves": ["9-14"]}"#;
const BAD: &str = r#"{"format": 1, "game": "checkers", "moves": ["9-15"]}"#;

fn check(name: &str, contents: &str, flags: &str) -> Run {
    let folder = Folder::new();
    folder.write(&format!("fixtures/{name}"), contents);
    folder.write("fixtures/mine-too.json", GOOD);
    folder.shell(&format!("check --only 'pinned.*.mine*' {flags}"))
}

#[test]
fn every_form_that_replay_reads_is_run() {
    for (name, contents) in [
        ("mine.json", format!("[{GOOD}, {BAD}]")),
        ("mine.json", format!("{{\"records\": [{GOOD}, {BAD}]}}")),
        ("mine.json", format!("{GOOD}\n\u{feff}{BAD}")),
        (
            "mine.json",
            format!("[{GOOD}, {}]", BAD.replace("\"format\": 1,", "")),
        ),
        ("mine.jsonl", format!("{GOOD}\n{BAD}")),
        ("mine.NDJSON", format!("{GOOD}\n{BAD}")),
        ("mine.log", format!("[info] {GOOD}\n[info] {BAD}")),
        ("mine.pdn", "1. 9-14 *\n1. 9-15 *".to_owned()),
        ("mine.txt", "[Event \"a\"] 1. 9-14 *\n1. 9-15 *".to_owned()),
    ] {
        let report = check(name, &contents, "--format json").exits(1).json();
        assert_eq!(
            column(&report["runs"], "status"),
            ["pass", "fail", "pass"],
            "{contents}"
        );
    }
}

#[test]
fn a_record_that_cannot_be_read_fails_and_the_others_run() {
    for (name, contents) in [
        ("mine.jsonl", format!("{{\"format\": 1, \"game\n{GOOD}")),
        ("mine.pdn", "[FEN \"W:W2:B9\"] *\n1. 9-14 *".to_owned()),
    ] {
        let report = check(name, &contents, "--format json").exits(1).json();
        assert_eq!(column(&report["runs"], "status"), ["fail", "pass", "pass"]);
        assert_eq!(column(&report["failures"], "decision"), ["record.readable"]);
    }
    for alone in [&GOOD[..45], &GOOD.replace(": 1", ": 2")] {
        check("mine.json", alone, "")
            .exits(2)
            .complains("mine.json:1");
    }
}

#[test]
fn the_projects_other_data_is_named_and_fails_nothing() {
    for contents in [
        r#"{"users": ["ann"]}"#,
        "[1, 2]",
        r#"[{"name": "Sicilian", "moves": ["e4", "c5"]}]"#,
        r#"{"state": {"turn": 0, "moves": []}, "moves": 3}"#,
    ] {
        check("mine.json", contents, "")
            .exits(0)
            .says("fixtures/mine.json");
    }
    check("notes.txt", "Nothing here", "")
        .exits(0)
        .never_says("notes.txt");
}

#[test]
fn what_looks_like_a_test_and_is_not_run_fails() {
    let case = r#""ask": {"op": "x"}, "expect": {"a": 1}"#;
    for (contents, cause) in [
        (r#"{"seed": "42", "moves": ["pass"]}"#, "no built-in game"),
        (r#"{"game": "chekers", "moves": []}"#, "no built-in game"),
        (r#"{"postion": {}, "moves": [1]}"#, "give it a `seed`"),
        (
            r#"{"id": 7, "moves": [{"seat": 0, "move": 1}]}"#,
            "give it a `seed`",
        ),
        (r#"{"position": {}, "mvoes": [1]}"#, "did you mean `moves`"),
        (
            r#"{"games": [{"seed": 1, "moves": [1]}]}"#,
            "looks like a record",
        ),
        ("{'seed': 1, 'moves': [1]}", "looks like a record"),
        (r#"{"seed": 1, "moves": [1, "#, "looks like a record"),
        (
            r#"{"game": "checkers", "moves": ["9-14"], "results": {}}"#,
            "did you mean `result`",
        ),
        (&format!("{{{case}}}"), "a saved case needs"),
        (
            &format!(r#"{{"game": "", "decision": "gone", {case}}}"#),
            "no decision `gone`",
        ),
    ] {
        check("mine.json", contents, "")
            .exits(1)
            .says("fixtures/mine.json")
            .says(cause);
    }
}

#[test]
fn a_folder_that_is_marked_is_not_searched() {
    let folder = Folder::new();
    folder.write("fixtures/mine.json", GOOD);
    folder.write("fixtures/data/mine-too.json", BAD);
    folder.shell("check --only 'pinned.*.mine*'").exits(1);
    folder.write("fixtures/data/.renuncio-skip", "");
    folder.shell("check --only 'pinned.*.mine*'").exits(0);
}

#[test]
fn a_log_with_no_format_is_run() {
    let engine = format!("--engine 'sh {}'", repo("fixtures/faults/countdown.sh"));
    for (made, code) in [(1, 0), (77, 1)] {
        let log = json!({"seed": "1", "moves": [made], "table": "t7"}).to_string();
        let report = check("mine.json", &log, &format!("{engine} --format json"));
        let report = report.exits(code).json();
        assert_eq!(column(&report["runs"], "id")[0], "pinned.own.mine");
    }
}

#[test]
fn a_result_that_the_moves_do_not_reach_is_warned_of() {
    let record =
        |key: &str| json!({"game": "checkers", "moves": ["9-14"], key: {"outcome": "white"}});
    check("mine.json", &record("result").to_string(), "")
        .exits(0)
        .says("was not checked");
    for (key, warning) in [
        ("results", "did you mean `result`"),
        ("result", "was not checked"),
    ] {
        let folder = Folder::new();
        folder.write("hand.json", record(key).to_string());
        folder.shell("replay hand.json").exits(0).complains(warning);
    }
}

#[test]
fn the_later_records_of_a_long_file_share_their_runs() {
    let games = "1. 9-14 *\n".repeat(1010) + "1. 9-15 *";
    let report = check("mine.pdn", &games, "--format json").exits(1).json();
    let runs = report["runs"].as_array().unwrap();
    let hands: u64 = runs.iter().filter_map(|run| run["hands"].as_u64()).sum();
    assert_eq!((runs.len(), hands), (1003, 1012));
}

#[test]
fn saved_cases_may_stand_in_a_list() {
    let case = |moves| {
        json!({"format": 1, "game": "checkers", "decision": "checkers.men-step",
               "ask": {"op": "checkers.legal", "fen": "B:W32:B4"}, "expect": {"moves": moves}})
    };
    let folder = Folder::new();
    for (second, code) in [("4-8", 0), ("4-7", 1)] {
        folder.write(
            "fixtures/cases.json",
            json!([case(["4-8"]), case([second])]).to_string(),
        );
        folder.shell("check --only checkers.men-step").exits(code);
    }
}

#[test]
fn each_of_a_makers_records_is_run() {
    let engine = format!("--engine 'sh {}'", repo("fixtures/faults/countdown.sh"));
    let record = |made| json!({"format": 1, "seed": "1", "moves": [{"move": made}]});
    let unreached = json!({"seed": "1", "moves": [1], "result": 1});
    let records = format!("{}\n{}\n{unreached}", record(1), record(77));
    let run = check("mine.jsonl", &records, &format!("{engine} --format json"));
    let report = run.exits(1).json();
    assert_eq!(
        column(&report["runs"], "status")[..3],
        ["pass", "fail", "fail"]
    );
    assert!(
        report["failures"]
            .to_string()
            .contains("the moves give none")
    );
}

#[test]
fn a_makers_engine_is_not_given_the_records_of_built_in_games() {
    let engine = format!("--engine 'sh {}'", repo("fixtures/faults/countdown.sh"));
    (Folder::new()
        .shell(&format!("check --hands 5 {engine}"))
        .exits(0))
    .says("the fuzz and records of checkers")
    .never_says("replayed")
    .never_says("warning");
}
