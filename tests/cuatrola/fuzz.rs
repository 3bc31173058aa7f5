use serde_json::json;

use super::undertrumping_engine;
use crate::support::{column, item, paste, repo, shell};

#[test]
fn the_result_is_the_same_on_any_number_of_jobs() {
    let on = |jobs| {
        shell(&format!(
            "fuzz --hands 600 --jobs {jobs} --plant play.must-beat=optional"
        ))
    };
    assert_eq!(on(1).exits(1).stdout, on(5).exits(1).stdout);
}

#[test]
fn the_summary_says_what_was_never_reached() {
    shell("fuzz --hands 3000")
        .exits(0)
        .says("Never reached: none.");
    shell("fuzz --hands 300 --bots strong")
        .exits(0)
        .says("declined (cante)");
}

#[test]
fn replay_shows_the_very_hand_that_was_fuzzed() {
    let fuzzed = shell("fuzz --seed 918270 --hands 4 --format json")
        .exits(0)
        .json();
    let length = |seed| {
        let record = shell(&format!("replay {seed} --format json"))
            .exits(0)
            .json();
        record["moves"].as_array().unwrap().len()
    };
    assert_eq!(
        fuzzed["moves"],
        (918_270..918_274).map(length).sum::<usize>()
    );
}

#[test]
fn each_check_of_the_fuzz_catches_its_fault_with_a_command_that_shows_it() {
    for (plant, broken) in [
        ("bots.legal=bot-does-not-beat", "play.must-beat"),
        ("bots.legal=bot-ignores-cap", "bid.cap"),
        ("play.follow-suit=need-not-follow", "play.follow-suit"),
        (
            "trick.highest-card=last-follower-wins",
            "trick.highest-card",
        ),
        ("play.next-lead=leader-keeps-lead", "play.next-lead"),
        ("cante.once=sings-twice", "cante.once"),
        ("score.last-trick=11", "score.last-trick"),
        ("contract.failed=failure-is-free", "contract.failed"),
        ("play.inference=follow-proves-void", "play.inference"),
        (
            "play.cannot-overtrump=discard-proves-no-trumps",
            "play.cannot-overtrump",
        ),
    ] {
        let report = shell(&format!("fuzz --hands 400 --plant {plant} --format json"))
            .exits(1)
            .json();
        let failure = item(&report["failures"], "decision", broken);
        assert!(failure["seed"].is_string());
        paste(failure["reproduce"].as_str().unwrap(), repo(""))
            .exits(1)
            .says(broken);
    }
}

#[test]
fn one_fault_of_an_outside_engine_is_one_small_entry() {
    let run = shell(&format!(
        "fuzz --hands 150 --format json {}",
        undertrumping_engine()
    ))
    .exits(1);
    let failures = &run.json()["failures"];
    assert_eq!(column(failures, "decision"), ["play.cannot-overtrump"]);
    assert_eq!(failures[0]["plays"], "must-trump");
    assert!(failures[0]["count"].as_u64().unwrap() > 5);
    assert_eq!(failures[0]["request"]["trick"].as_array().unwrap().len(), 2);
}

#[test]
fn the_quick_proof_says_what_it_is_and_sees_a_planted_fault() {
    shell("prove --quick --shard 1/8")
        .exits(0)
        .says("This is not the full proof");
    for plant in [
        "play.after-ruff=must-beat",
        "trick.discard=discard-wins",
        "bid.cap=cap-one-short",
    ] {
        let report = shell(&format!(
            "prove --quick --shard 1/7 --plant {plant} --format json"
        ))
        .exits(1)
        .json();
        assert_ne!(report["mismatches"], 0);
        item(
            &report["failures"],
            "decision",
            plant.split('=').next().unwrap(),
        );
    }
}

#[test]
fn a_shard_of_the_proof_counts_the_positions_that_it_visits() {
    // One trump and the empty trick: C(20,1) + ... + C(20,5) hands.
    let report = shell("prove --shard 1/100000 --format json")
        .exits(0)
        .json();
    assert_eq!(
        [&report["positions"], &report["mismatches"]],
        [&json!(21_699), &json!(0)]
    );
}
