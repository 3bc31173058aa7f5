//! Results that name their winner, beside scores or with none.

use serde_json::{Value, json};

use super::{documented, report};
use crate::support::Folder;

/// The last to take is `1 - p.seat`. No source backs another value, so an `audit` of one exits 1.
fn with_result(result: &str) -> Folder {
    let folder = documented();
    folder.edit("spec/rules.md", "{ scores: [p.seat, 1 - p.seat] }", result);
    folder
}

const NAMED: [&str; 4] = [
    "{ scores: [3, 3], winner: 1 - p.seat }",
    "{ scores: [1 - p.seat, p.seat], winner: 1 - p.seat }",
    "{ winner: 1 - p.seat }",
    "{ winners: [1 - p.seat] }",
];

#[test]
fn a_named_winner_counts_as_the_best_score_does() {
    let figures = |folder: &Folder| -> [Value; 4] {
        let stats = report(folder, "stats --games 40", 0);
        let arena = "arena --deals 12 --bot 'sh t.sh whole' --bots random";
        let audit = report(folder, "audit --set take.most=3 --hands 40", 1);
        [
            stats["seats"][1]["wins"].clone(),
            stats["draws"].clone(),
            report(folder, arena, 0)["pairings"][0]["quarters"].take(),
            audit["games"][0]["play"]["winner_changes"].clone(),
        ]
    };
    let by_scores = figures(&documented());
    assert!(by_scores[3]["value"].as_f64() > Some(0.1), "{by_scores:?}");
    for result in NAMED {
        assert_eq!(figures(&with_result(result)), by_scores, "{result}");
    }
}

#[test]
fn a_tie_break_changes_every_winner_and_a_bonus_none() {
    for (result, share) in [
        ("{ scores: [3, 3], winner: rule.value('tie') }", 1.0),
        ("{ scores: [3, 3], winner: 'XO'[rule.value('tie')] }", 1.0),
        ("{ winner: p.seat, bonus: rule.value('tie') }", 0.0),
    ] {
        let folder = with_result(result);
        let tie = "## Ties [decision: tie]\n```yaml\nvalue: 0\nours: Made up.\n```\n";
        folder.write("spec/ties.md", tie);
        let audit = report(&folder, "audit --set tie=1 --hands 10", 1);
        assert_eq!(
            audit["games"][0]["play"]["winner_changes"]["value"], share,
            "{result}"
        );
    }
}

#[test]
fn what_the_result_does_not_say_is_not_measured() {
    let unscored = with_result("{ winner: 1 - p.seat }");
    let stats = report(&unscored, "stats --games 5", 0);
    assert_eq!(stats["seats"][0]["score"]["value"], json!(null));
    for words in ["stats --games 5", "arena --deals 2 --bot 'sh t.sh whole'"] {
        unscored
            .shell(words)
            .exits(0)
            .says("not measured")
            .never_says("NaN");
    }
    with_result("{ over: true }")
        .shell("audit --set take.most=3 --hands 10")
        .exits(1)
        .says("a change of winner is not measured")
        .never_says("winner changes");
}

#[test]
fn thirty_wins_of_thirty_leave_wilsons_doubt() {
    let engine = "--engine 'sh t.sh stepwise'";
    super::folder()
        .shell(&format!("arena --deals 30 --bots perfect,slow {engine}"))
        .says("100.0 % (88.6 to 100.0) 1.00 (0.77 to 1.00)");
    super::folder()
        .shell(&format!("stats --games 30 --bots perfect {engine}"))
        .says("100.0 % (88.6 to 100.0) 1.00 (0.89 to 1.00)");
}
