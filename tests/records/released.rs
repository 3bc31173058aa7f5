//! What the first release wrote still opens, and means the same.

use serde_json::Value;

use crate::support::{Folder, column, repo};

const FAULT: &str = "--plant play.must-trump=need-not-trump";

/// A folder with these files of the release under `within`.
fn released(within: &str, names: &[&str]) -> Folder {
    let folder = Folder::new();
    for name in names {
        let written = std::fs::read(repo(&format!("fixtures/released/records/{name}.v1")));
        folder.write(&format!("{within}/{name}"), written.unwrap());
    }
    folder
}

#[test]
fn a_record_replays_to_the_json_that_the_release_printed() {
    for (name, printed) in [
        ("cuatrola.json", "cuatrola.json"),
        ("checkers.json", "checkers.json"),
        ("escoba.json", "escoba.json"),
        ("shedding.json", "shedding.json"),
        ("collection.pdn", "collection.json"),
    ] {
        let folder = released(".", &[name, printed]);
        let run = folder.shell(&format!("replay {name} --format json"));
        let now = run.exits(0).never_says("did you mean").json();
        let then: Value = serde_json::from_str(&folder.read(printed)).unwrap();
        let fields = then.as_object().unwrap().iter();
        for (field, value) in
            fields.filter(|(field, _)| !["version", "rules"].contains(&field.as_str()))
        {
            assert_eq!(now[field], *value, "{name}: {field}");
        }
    }
}

#[test]
fn exported_pdn_gives_the_moves_and_the_result_of_its_record() {
    let folder = released(".", &["checkers.pdn", "checkers.json"]);
    let now = folder
        .shell("replay checkers.pdn --format json")
        .exits(0)
        .json();
    let then: Value = serde_json::from_str(&folder.read("checkers.json")).unwrap();
    assert_eq!(
        (&now["moves"], &now["result"]),
        (&then["moves"], &then["result"])
    );
}

#[test]
fn check_runs_every_record() {
    let names = [
        "cuatrola.json",
        "checkers.pdn",
        "escoba.json",
        "shedding.json",
        "collection.json",
    ];
    let folder = Folder::new();
    for name in names {
        folder.write(
            &format!("fixtures/old-{name}"),
            released(".", &[name]).read(name),
        );
    }
    let report = folder
        .shell("check --only 'pinned.*.old-*' --format json")
        .exits(0)
        .json();
    assert_eq!(column(&report["runs"], "status"), ["pass"; 6]);
}

#[test]
fn a_makers_records_pass_a_right_engine_and_catch_the_fault_that_they_saved() {
    let folder = released("fixtures", &["own.json", "own-failure.json"]);
    let engine = |fault| {
        format!(
            "--engine 'sh {} {fault}'",
            repo("fixtures/faults/countdown.sh")
        )
    };
    for command in [
        "replay fixtures/own-failure.json",
        "check --only 'pinned.own.*'",
    ] {
        folder.shell(&format!("{command} {}", engine(""))).exits(0);
        let faulty = folder.shell(&format!("{command} {}", engine("lax")));
        faulty.exits(1).says("game.refuses-illegal");
    }
    let run = folder.shell(&format!(
        "replay fixtures/own.json --format json {}",
        engine("")
    ));
    assert_eq!(run.exits(0).json()["moves"][2]["move"], 2);
}

#[test]
fn a_saved_case_catches_its_fault() {
    let folder = released("fixtures", &["case.json"]);
    let check = "check --only play.must-trump --format json";
    folder.shell(check).exits(0);
    folder
        .shell(&format!("{check} {FAULT}"))
        .exits(1)
        .says("fixtures/case.json");
}

#[test]
fn a_known_failure_is_excused() {
    let fuzz = format!("fuzz --hands 60 {FAULT}");
    Folder::new().shell(&fuzz).exits(1);
    released(".", &["renuncio-known.txt"])
        .shell(&fuzz)
        .exits(0)
        .says("known");
}
