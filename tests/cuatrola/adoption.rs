//! A team adopts the harness with a fault still in its engine, and later mends it.

use super::undertrumping_engine;
use crate::support::{Folder, adapter, item};

fn project() -> Folder {
    let folder = Folder::new();
    folder.copy("spec/cuatrola.md");
    folder
}

#[test]
fn a_known_failure_passes_until_it_is_mended() {
    let (folder, faulty) = (project(), undertrumping_engine());
    folder.shell(&format!("check --hands 30 {faulty}")).exits(1);
    folder
        .shell(&format!("check --hands 30 --write-known {faulty}"))
        .exits(0);
    assert!(
        folder
            .read("renuncio-known.txt")
            .contains("\nplay.cannot-overtrump")
    );
    let report = folder
        .shell(&format!("check --hands 30 --format json {faulty}"))
        .exits(0)
        .json();
    assert_eq!(
        item(&report["decisions"], "id", "play.cannot-overtrump")["status"],
        "known"
    );

    // A small document is not fuzzed, so a whole run of it is quick.
    let rule = "[decision: play.cannot-overtrump]\n```yaml\nexamples:\n  - ask: {op: cuatrola.legal, \
                trump: o, trick: [1c, 3o], hand: [10o, 12e]}\n    expect: {cards: [10o, 12e]}\n```\n";
    folder.write("spec/cuatrola.md", rule);
    let mended = ["check", "--engine", &adapter("")];
    folder
        .renuncio(&mended)
        .exits(1)
        .says("take it off the known failures");
    folder
        .renuncio(&[&mended[..], &["--write-known"]].concat())
        .exits(0);
    assert!(!folder.read("renuncio-known.txt").contains("play."));
}

#[test]
fn a_saved_case_is_run_by_check() {
    let (folder, faulty) = (project(), undertrumping_engine());
    let tests_run = || {
        let report = folder
            .shell("check --only play.cannot-overtrump --format json")
            .exits(0)
            .json();
        report["decisions"][0]["passed"].as_u64().unwrap()
    };
    let before = tests_run();
    folder
        .shell(&format!("fuzz --hands 60 --save fixtures/found {faulty}"))
        .exits(1);
    assert_eq!(tests_run(), before + 1);
    folder
        .shell(&format!(
            "check --only play.cannot-overtrump --format json {faulty}"
        ))
        .exits(1)
        .says("fixtures/found/play.cannot-overtrump-");
}
