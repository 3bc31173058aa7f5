use serde_json::{Value, json};

use super::{committed, project};
use crate::support::{Folder, column, item, repo, run, shell};

const RULES: &str = "spec/rules.md";

/// The changes that `audit --base HEAD` finds after these edits.
#[track_caller]
fn changes(edits: &[(&str, &str)], exit_code: i32) -> Value {
    let folder = committed(project());
    edits
        .iter()
        .for_each(|(old, new)| folder.edit(RULES, old, new));
    folder
        .shell("audit --base HEAD --format json")
        .exits(exit_code)
        .json()["changes"]
        .take()
}

#[test]
fn rewrapping_and_reformatting_are_no_change() {
    let edits = [
        ("three\ncounters from", "*three* counters\nfrom"),
        ("{most: 3}", "{ most:   3 }"),
    ];
    assert_eq!(changes(&edits, 0), json!([]));
}

#[test]
fn wording_and_tests_that_change_apart_are_flagged() {
    let reworded = changes(&[("at most three", "at most four")], 0);
    assert_eq!(
        reworded[0]["review"],
        "the wording changed, but the value and the tests did not"
    );
    let retested = changes(&[("{seat: 0}", "{seat: 1}")], 0);
    assert_eq!(
        retested[0]["review"],
        "the tests changed, but the wording did not"
    );
    let both = changes(&[("younger", "older"), ("{seat: 0}", "{seat: 1}")], 0);
    assert_eq!(
        [&both[0]["changed"], &both[0]["review"]],
        [&json!(["wording", "tests"]), &Value::Null]
    );
}

#[test]
fn a_move_against_the_sources_needs_an_override() {
    let outvoted = changes(&[("value: 3", "value: 4")], 1);
    assert_eq!(outvoted[0]["objection"], "most witnesses are against it");
    assert_eq!(
        column(&outvoted[0]["old"]["for"], "source"),
        ["club", "book"]
    );
    assert_eq!(column(&outvoted[0]["new"]["for"], "source"), ["aunt"]);
    assert_eq!(
        changes(&[("value: 3", "value: 5")], 1)[0]["objection"],
        "no source backs it"
    );
    let overridden = changes(
        &[("value: 3", "value: 5\noverride: Games ran too long.")],
        0,
    );
    assert_eq!(overridden[0]["override"], "Games ran too long.");
}

#[test]
fn an_override_covers_only_the_value_that_it_was_written_for() {
    let folder = project();
    folder.edit(RULES, "value: 3", "value: 5\noverride: Games ran too long.");
    folder.shell("audit --set take.most=6").exits(1);
    let folder = committed(folder);
    folder.edit(RULES, "value: 5", "value: 6");
    folder
        .shell("audit --base HEAD")
        .exits(1)
        .says("no source backs it");
}

#[test]
fn added_and_removed_decisions_are_listed() {
    let renamed = changes(&[("decision: start", "decision: first")], 0);
    assert_eq!(item(&renamed, "id", "first")["changed"], json!(["added"]));
    assert_eq!(item(&renamed, "id", "start")["changed"], json!(["removed"]));
    changes(
        &[(
            "## Starting",
            "No talking. [decision: silence]\n\n## Starting",
        )],
        1,
    );
}

#[test]
fn tests_that_nothing_could_run_are_not_shown_as_holding() {
    project()
        .shell("audit --set take.most=4")
        .exits(1)
        .says("skip 2 tests that only `check` can run");
}

#[test]
fn a_game_of_ones_own_may_use_the_id_of_a_built_in_decision() {
    let folder = project();
    folder.edit(RULES, "decision: take.most", "decision: deck.order");
    folder.edit(RULES, "decision: start", "decision: play.follow-suit");
    let reply =
        r#"s/.*"id":([0-9]+).*/{"id":\1,"name":"heap","ops":["most","first"],"most":3,"seat":0}/"#;
    let engine = shell_words::join(["sed", "-u", "-E", reply]);
    folder.write("renuncio.toml", format!("engine = {}", json!(engine)));
    let folder = committed(folder);
    folder.edit(RULES, "value: 3", "value: 4");
    folder.edit(RULES, "{most: 3}", "{most: 4}");
    let report = folder
        .shell("audit --base HEAD --format json")
        .exits(1)
        .json();
    assert_eq!(column(&report["failing_tests"], "decision"), ["deck.order"]);
    assert_eq!(
        [&report["games"], &report["skipped_tests"]],
        [&json!([]), &json!(0)]
    );
    folder
        .renuncio(&["audit", "--engine", &engine])
        .exits(1)
        .says("FAIL deck.order");
    folder
        .shell("mutants")
        .exits(2)
        .complains("nothing could be checked");
}

#[test]
fn no_repository_and_an_unknown_ref_are_exit_2() {
    let folder = project();
    let mut outside = folder.command(&["audit", "--base", "HEAD"]);
    outside.env("GIT_CEILING_DIRECTORIES", folder.root().parent().unwrap());
    run(outside, "")
        .exits(2)
        .complains("not in a git repository");
    let folder = committed(folder);
    folder
        .shell("audit --base nowhere")
        .exits(2)
        .complains("unknown git ref");
    folder
        .shell("audit --base=--output=x")
        .exits(2)
        .complains("unknown git ref");
}

#[test]
fn an_edit_to_a_built_in_rule_names_the_examples_that_it_left_behind() {
    let folder = Folder::new();
    folder.copy("spec/cuatrola.md");
    folder.copy("fixtures/pinned/cuatrola/trump-kept.json");
    let folder = committed(folder);
    folder.edit("spec/cuatrola.md", "value: 10\n", "value: 5\n");
    let report = folder
        .shell("audit --base HEAD --hands 50 --format json")
        .exits(1)
        .json();
    assert_eq!(
        item(&report["failing_tests"], "decision", "score.last-trick")["replaced"],
        false
    );
    assert_eq!(
        column(&report["failing_records"], "id"),
        ["pinned.cuatrola.trump-kept"]
    );
    assert_eq!(
        report["games"][0]["position"]["request"]["op"],
        "cuatrola.score"
    );
    assert_eq!(report["games"][0]["legal_inputs"]["differing"], 0);
}

#[test]
fn an_edit_to_a_variant_is_measured() {
    let prsi = std::fs::read(repo("spec/variants/prsi.yaml")).unwrap();
    for file in ["spec/variants/prsi.yaml", "spec/variants/Prsi.yaml"] {
        let folder = Folder::new();
        folder.copy("spec/shedding.md");
        folder.write(file, &prsi);
        let folder = committed(folder);
        folder.edit(file, "initial_cards: 4", "initial_cards: 5");
        let report = folder
            .shell("audit --base HEAD --hands 30 --format json")
            .exits(0)
            .json();
        assert_eq!(column(&report["games"], "game"), ["shedding:prsi"]);
        assert!(report["games"][0]["play"]["play_changes"]["value"].as_f64() > Some(0.9));
    }
}

#[test]
fn a_change_to_the_server_names_the_scenarios_that_fail() {
    let words = "audit --spec spec/online.md --set online.turn-seconds=21 --format json";
    let report = shell(words).exits(1).json();
    assert_eq!(
        item(&report["failing_tests"], "decision", "online.turn-seconds")["kind"],
        "scenario"
    );
    assert_eq!(report["games"], json!([]));
}

#[test]
fn every_game_shows_a_position_on_which_the_rules_differ() {
    for (game, set) in [
        ("checkers", "checkers.forced-capture=optional"),
        ("escoba", "escoba.capture.compulsory=compulsory"),
        ("shedding:mau-mau", "shedding.action.change-color=must-fit"),
    ] {
        let document = format!("spec/{}.md", game.split(':').next().unwrap());
        let run = shell(&format!(
            "audit --spec {document} --game {game} --set {set} --hands 4 --format json"
        ));
        let position = &run.json()["games"][0]["position"];
        assert!(
            position["old"].is_object() && position["old"] != position["new"],
            "{run}"
        );
    }
}

#[test]
fn markdown_is_a_comment_with_its_verdict_first() {
    let run = project()
        .shell("audit --set take.most=4 --format markdown")
        .exits(1);
    assert!(
        run.stdout
            .starts_with("## renuncio audit\n\n❌ **1 decision changed: 1 against the sources**"),
        "{run}"
    );
}
