//! Under even chances, the player on turn wins from heaps of 1 to 5 with a chance of 1, 1/2, 1/4,
//! 5/8 and 9/16, and the game goes on for a mean of 1, 3/2, 9/4, 23/8 and 57/16 moves.

use serde_json::{Value, json};

use super::{PROTOCOLS, documented, failure, folder, report};

#[track_caller]
fn brackets(estimate: &Value, exact: f64, most_width: f64) {
    let [low, high] = ["low", "high"].map(|end| estimate[end].as_f64().unwrap());
    assert!(low <= exact && exact <= high, "{estimate}");
    assert!(high - low < most_width, "{estimate}");
}

#[test]
fn random_play_brackets_the_exact_figures() {
    let stats = report(&documented(), "stats --games 4000", 0);
    brackets(&stats["length"]["mean"], 57.0 / 16.0, 0.05);
    brackets(&stats["seats"][0]["wins"], 9.0 / 16.0, 0.04);
    brackets(&stats["seats"][0]["advantage"], 1.0 / 16.0, 0.04);
    brackets(&stats["seats"][1]["advantage"], -1.0 / 16.0, 0.04);
}

#[test]
fn random_play_is_the_same_by_any_protocol_and_any_jobs() {
    let words = "stats --games 40 --bots random --game takeaway";
    let alone = report(&documented(), words, 0);
    for (protocol, jobs) in [("stepwise", 1), ("whole", 4)] {
        let words = format!("{words} -j {jobs} --engine 'sh t.sh {protocol}'");
        let stats = report(&folder(), &words, 0);
        for field in ["length", "branching", "seats"] {
            assert_eq!(stats[field], alone[field]);
        }
    }
}

#[test]
fn a_named_bot_takes_every_seat() {
    for protocol in PROTOCOLS {
        let words = format!("stats --games 3 --bots slow --engine 'sh t.sh {protocol}'");
        let stats = report(&folder(), &words, 0);
        assert_eq!(stats["length"]["counts"], json!({"5": 3}));
        assert_eq!(stats["branching"]["mean"]["value"], 1.8);
        assert_eq!(stats["seats"][1]["advantage"]["value"], -0.5);
    }
}

#[test]
fn the_report_says_what_it_did_not_measure() {
    folder()
        .shell("stats --games 3 --engine 'sh t.sh whole scoreless'")
        .exits(0)
        .says("5 to 5")
        .says("the moves that `game.play` chose")
        .says("the seats are not compared");
}

#[test]
fn a_fault_ends_the_run() {
    let words = "stats --engine 'sh t.sh stepwise hasty' --reference 'sh t.sh whole'";
    assert_eq!(failure(&folder(), words)["decision"], "game.reference");
}

#[test]
fn checkers_is_measured_from_its_opening() {
    let stats = report(&folder(), "stats --game checkers --games 60", 0);
    let counts = stats["length"]["counts"].as_object().unwrap();
    let games: u64 = counts.values().filter_map(Value::as_u64).sum();
    assert_eq!(games, 60, "{stats}");
    let mut lengths = counts.keys();
    // A side has twelve pieces to lose, and scattered ones can be lost in a move or two.
    assert!(lengths.all(|moves| moves.parse::<u32>().unwrap() >= 20));
}
