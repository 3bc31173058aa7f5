//! Records that tell what chance did, seeds of a game's own, and its own logs.

use super::{engine, project};
use crate::support::{Folder, Run};

const START: &str = r#""position": {"seat": 0, "die": 3, "heights": [0, 0]}"#;
const CLIMB: &str = r#"{"type": "climb"}"#;
const PUSH: &str = r#"{"type": "push"}"#;

fn then(made: &str, die: u32) -> String {
    format!(r#"{{"move": {made}, "position": {{"die": {die}}}}}"#)
}

fn replay(folder: &Folder, moves: &[&str], flags: &str) -> Run {
    folder.write(
        "log.json",
        format!(r#"{{{START}, "moves": [{}]}}"#, moves.join(", ")),
    );
    folder.shell(&format!("replay log.json {flags}"))
}

/// No engine, and engines of every kind.
fn judges() -> Vec<String> {
    let ways = ["", "stepwise", "no-list", "no-load"];
    let engines = ways.map(|way| engine(&format!("climb {way}")));
    [String::new()].into_iter().chain(engines).collect()
}

#[test]
#[ignore = "needs Node"]
fn the_dice_of_a_log_decide_whether_its_move_is_legal() {
    let folder = project("climb");
    for flags in judges() {
        for die in 1..=3 {
            replay(&folder, &[&then(CLIMB, die), PUSH], &flags).exits(0);
        }
        replay(&folder, &[&then(CLIMB, 4), PUSH], &flags)
            .exits(1)
            .says("FAIL  ground");
    }
}

#[test]
#[ignore = "needs Node"]
fn an_outcome_that_cannot_come_fails() {
    let folder = project("climb");
    let moved = format!(r#"{{"move": {CLIMB}, "position": {{"heights": [4, 0]}}}}"#);
    for flags in judges() {
        for made in [then(CLIMB, 5), moved.clone()] {
            replay(&folder, &[&made], &flags)
                .exits(1)
                .says("FAIL  turn")
                .says("cannot come");
        }
    }
}

#[test]
#[ignore = "needs Node"]
fn a_log_that_lacks_its_dice_is_neither_passed_nor_blamed() {
    let folder = project("climb");
    for flags in judges() {
        for next in [CLIMB, PUSH] {
            replay(&folder, &[CLIMB, next], &flags)
                .exits(2)
                .complains("move 2 cannot be judged");
        }
        replay(&folder, &[PUSH, CLIMB], &flags)
            .exits(1)
            .says("FAIL  ground");
    }
}

#[test]
#[ignore = "needs Node"]
fn with_no_rule_code_the_engine_shows_that_chance_has_a_part() {
    let folder = project("climb");
    folder.write(
        "spec/rules.md",
        "# Climb\n## Up [decision: up]\nWe climb.\n",
    );
    let flags = engine("climb");
    let long = [CLIMB, PUSH, CLIMB, PUSH, PUSH, PUSH];
    replay(&folder, &long, &flags)
        .exits(2)
        .complains("cannot be judged");
    let runs = (1..=4).map(|die| replay(&folder, &[&then(CLIMB, die), PUSH], &flags));
    for (run, code) in runs.zip([0, 0, 0, 1]) {
        run.exits(code);
    }
}

#[test]
#[ignore = "needs Node"]
fn going_on_from_a_log_does_not_hide_the_engines_own_fault() {
    let care = r#"{"move": {"type": "care"}, "position": {"die": 2, "heights": [1, 0]}}"#;
    replay(&project("climb"), &[care, CLIMB], &engine("climb hasty"))
        .exits(1)
        .says("FAIL  turn");
}

#[test]
#[ignore = "needs Node"]
fn a_replayed_log_is_printed_as_one_that_replays() {
    let folder = project("climb");
    let json = replay(&folder, &[&then(CLIMB, 2), PUSH], "--format json")
        .exits(0)
        .json();
    assert_eq!(json["moves"][0]["position"]["die"], 2);
    folder.write("again.json", json.to_string());
    folder.shell("replay again.json").exits(0);
}

#[test]
#[ignore = "needs Node"]
fn a_spare_field_is_named() {
    for flags in judges() {
        for kind in ["climb", "push"] {
            let made = format!(r#"{{"type": "{kind}", "at": 1700000000}}"#);
            replay(&project("climb"), &[&made], &flags)
                .exits(2)
                .complains("has no `at`");
        }
    }
}

#[test]
#[ignore = "needs Node"]
fn a_seed_of_the_games_own_reaches_the_engine_as_it_is() {
    let (folder, flags) = (project("climb"), engine("climb"));
    folder.write(
        "spec/rules.md",
        "# Climb\n## Up [decision: up]\nWe climb.\n",
    );
    folder.write(
        "log.json",
        r#"{"seed": "head start", "moves": [{"type": "care"}], "result": {"scores": [1, 0]}}"#,
    );
    let json = folder
        .shell(&format!("replay log.json --format json {flags}"))
        .exits(0)
        .json();
    assert_eq!(
        (&json["seed"], &json["result"]["scores"][0]),
        (&"head start".into(), &1.into())
    );
    folder
        .shell(&format!("replay 'head start' {flags}"))
        .exits(0)
        .says("[8,0]");
    folder
        .shell(&format!("replay lgo.json {flags}"))
        .exits(2)
        .complains("no such file");

    let alone = project("climb");
    alone
        .shell(r#"replay '{"seed": "head start", "moves": []}'"#)
        .exits(2)
        .complains("--engine");
    let ours = r#"replay '{"game": "escoba", "seed": "head start", "moves": []}'"#;
    Folder::new()
        .shell(ours)
        .exits(2)
        .complains("is not a seed");
}

#[test]
#[ignore = "needs Node"]
fn moves_made_at_the_same_time_may_be_logged_in_any_order() {
    let folder = project("bids");
    let replay = |moves: &str, flags: &str| {
        folder.shell(&format!(
            r#"replay '{{"seed": 0, "moves": [{moves}]}}' {flags}"#
        ))
    };
    let by = |seat: u32, bid: u32| format!(r#"{{"seat": {seat}, "move": {{"bid": {bid}}}}}"#);
    for flags in [
        String::new(),
        engine("bids"),
        engine("bids no-list stepwise"),
    ] {
        for order in [[0, 1, 2], [2, 0, 1], [1, 2, 0]] {
            let round = order.map(|seat| by(seat, 10 + seat)).join(", ");
            replay(&format!("{round}, {}", by(0, 9)), &flags).exits(0);
            replay(&format!("{round}, {}", by(2, 9)), &flags)
                .exits(1)
                .says("FAIL  leader");
        }
        let twice = format!("{}, {}", by(1, 5), by(1, 6));
        replay(&twice, &flags)
            .exits(1)
            .says("when seats [0,2] were on turn");
        replay(r#""pass""#, &flags)
            .exits(2)
            .complains("who plays pass");
        replay(&by(1, 777), &format!("--seat 0 {flags}"))
            .exits(0)
            .never_says("777");
    }
}

const SOUND: &str = "[Event \"Evening\"]\n3 climb\n2 push\n4 climb\n";
const CHEATED: &str = "3 climb\n4 push\n";

#[test]
#[ignore = "needs Node"]
fn the_adapter_reads_the_games_own_log() {
    let (folder, flags) = (project("climb"), engine("climb reads"));
    let replay = |text: &str, flags: &str| {
        folder.write("sent.pgn", text);
        folder.shell(&format!("replay sent.pgn {flags}"))
    };
    replay(SOUND, &flags).exits(0);
    replay(&format!("\u{feff}{}", SOUND.replace('\n', "\r\n")), &flags).exits(0);
    replay(&format!("{SOUND}\n{CHEATED}"), &flags)
        .exits(1)
        .says("sent.pgn, game 2: move 2");
    replay("\n", &flags).exits(2).complains("it is empty");
    replay("climb\n", &flags)
        .exits(2)
        .complains("sent.pgn: the adapter's `read` refuses it");
    for flags in [String::new(), engine("climb")] {
        replay(SOUND, &flags)
            .exits(2)
            .complains("give the adapter a `read`");
    }
}

#[test]
#[ignore = "needs Node"]
fn a_games_own_log_is_pinned_as_it_is() {
    let folder = project("climb");
    let check = || folder.shell(&format!("check --hands 20 {}", engine("climb reads")));
    folder.write("fixtures/sound.turns", SOUND);
    folder.write("fixtures/notes.csv", "name,score\n");
    check().exits(0).says("pinned.own.sound").says("notes.csv");
    folder.write("fixtures/sent.turns", CHEATED);
    check().exits(1).says("FAIL  ground");
    folder.write("fixtures/sent.turns", "climb\n");
    check().exits(1).says("sent.turns  this log is not run");
}
