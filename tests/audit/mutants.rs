use super::project;
use crate::support::{Folder, column, item, paste, shell};

fn with_document(name: &str, old: &str, new: &str) -> Folder {
    let folder = Folder::new();
    folder.copy(name);
    folder.edit(name, old, new);
    folder
}

#[test]
fn options_near_misses_and_faults_are_all_killed() {
    let only = "play.cannot-overtrump,score.last-trick,online.turn-seconds,online.hidden-cards";
    let report = shell(&format!("mutants --only {only} --format json"))
        .exits(0)
        .json();
    let plants = [
        "must-trump",
        "discard-proves-no-trumps",
        "9",
        "11",
        "19",
        "21",
        "leaked-card",
    ];
    assert_eq!(column(&report["mutants"], "plant"), plants);
    assert_eq!(
        item(&report["mutants"], "plant", "21")["killed_by"]["kind"],
        "scenario"
    );
}

#[test]
fn an_engine_that_is_named_is_not_handed_to_the_built_in_server() {
    let report = shell("mutants --only online.turn-seconds --engine true --format json").exits(0);
    assert_eq!(column(&report.json()["mutants"], "plant"), ["19", "21"]);
}

#[test]
fn a_boundary_tested_on_one_side_leaves_a_survivor() {
    let three_tricks = "tricks: [3, 2],\n          points: [75, 15]";
    let folder = with_document(
        "spec/cuatrola.md",
        three_tricks,
        "tricks: [2, 3],\n          points: [75, 15]",
    );
    let run = folder
        .shell("mutants --only contract.cuatrola")
        .exits(1)
        .says("contract.cuatrola 3 SURVIVED")
        .says("2 mutants: 1 killed, 1 survived");
    let command = run
        .stdout
        .lines()
        .find_map(|line| line.split_once("and passes: "));
    paste(command.unwrap().1, folder.root()).exits(0);
}

#[test]
fn a_kill_by_another_decision_does_not_count() {
    let own = "  - {ask: {op: cuatrola.winner, trump: o, trick: [10c, 1e, 3b, 1b]}, expect: {index: 0}}\n  \
               - {ask: {op: cuatrola.winner, trump: o, trick: [10c, 1e, 11c]}, expect: {index: 2}}";
    let weak =
        "  - {ask: {op: cuatrola.winner, trump: o, trick: [1c, 10e, 10b]}, expect: {index: 0}}";
    let folder = with_document("spec/cuatrola.md", own, weak);
    folder
        .shell("check --only fuzz.cuatrola --hands 100 --plant trick.discard=discard-wins")
        .exits(1);
    folder
        .shell("mutants")
        .exits(1)
        .says("discard-wins SURVIVED");
}

#[test]
fn a_test_that_fails_anyway_kills_nothing() {
    with_document("spec/cuatrola.md", "value: 10\n", "value: 12\n")
        .shell("mutants --only score.last-trick")
        .exits(2)
        .complains("this test fails with nothing planted");
}

#[test]
fn the_verdict_counts_the_decisions_with_no_mutant() {
    let folder = Folder::new();
    folder.copy("spec/cuatrola.md");
    folder.write("spec/rules.md", "[decision: take]\n```yaml\nvalue: 3\nexamples: [{ask: {op: most}, expect: {most: 3}}]\n```\n");
    let words = "mutants --only score.last-trick,play.lead,take";
    folder
        .shell(words)
        .exits(0)
        .says("2 mutants: 2 killed, 0 survived; 2 decisions have no mutant");
    let report = folder.shell(&format!("{words} --format json")).json();
    assert_eq!(
        report["unmutated"],
        serde_json::json!(["play.lead", "take"])
    );
}

#[test]
fn a_run_with_no_mutant_does_not_pass() {
    project()
        .shell("mutants")
        .exits(2)
        .complains("nothing could be checked");
}

#[test]
fn a_normal_server_takes_no_planted_fault() {
    shell("serve --listen 0 --plant online.hidden-cards=leaked-card")
        .exits(2)
        .complains("--test-control");
}
