//! Faults that an engine has under only some settings.

use serde_json::json;

use super::{RULES, engine, only_failure, project, undealt, with_engine};
use crate::support::item;

#[test]
#[ignore = "needs Node"]
fn a_right_engine_passes_under_every_setting() {
    project(RULES)
        .shell(&format!("check {}", engine("")))
        .exits(0)
        .says("8 passed");
}

#[test]
#[ignore = "needs Node"]
fn a_failure_names_its_settings_and_its_record_keeps_them() {
    let failure = only_failure(&undealt(), "fuzz --hands 99", "last-of-two-wins");
    assert_eq!(failure["decision"], "sale.winner");
    assert_eq!(failure["settings"]["table.players"], json!([2]));
    assert_eq!(failure["record"]["values"]["table.players"], 2);

    let folder = project(RULES);
    folder.write("fixtures/tie.json", failure["record"].to_string());
    let pinned = |habits| folder.shell(&format!("check --only 'pinned.*' {}", engine(habits)));
    pinned("last-of-two-wins")
        .exits(1)
        .says("sale.winner")
        .says("table.players = 2");
    pinned("").exits(0);
}

#[test]
#[ignore = "needs Node"]
fn set_pins_a_decision_and_the_others_go_on_varying() {
    let run = with_engine("fuzz --hands 40 --set table.players=4", "last-of-two-wins");
    run.exits(0)
        .says("purse.coins = 10, 1000000; table.players = 4");
}

#[test]
#[ignore = "needs Node"]
fn the_report_is_the_same_for_any_number_of_jobs() {
    let report = |jobs| {
        with_engine(
            &format!("fuzz --hands 100 --jobs {jobs} --format json"),
            "fifth-may-pass",
        )
        .exits(1)
        .json()
    };
    assert_eq!(report(1), report(3));
}

#[test]
#[ignore = "needs Node"]
fn an_engine_that_ignores_the_number_of_players_fails_that_decision() {
    let failure = only_failure(&undealt(), "fuzz --hands 8", "always-three");
    assert_eq!(failure["decision"], "table.players");
    assert_eq!(failure["settings"]["table.players"], json!([2, 4, 5]));
}

#[test]
#[ignore = "needs Node"]
fn a_game_that_cannot_be_dealt_names_its_setting() {
    let refused = only_failure(&undealt(), "fuzz --hands 8", "no-fifth-chair");
    assert_eq!(refused["settings"]["table.players"], json!([5]));
    assert_eq!(refused["record"]["values"]["table.players"], 5);
    let crashed = only_failure(&undealt(), "fuzz --hands 8", "crashes-at-two");
    assert_eq!(crashed["settings"]["table.players"], json!([2]));
}

#[test]
#[ignore = "needs Node"]
fn views_are_searched_under_every_option() {
    for seed in [0, 1001] {
        let failure = only_failure(
            &undealt(),
            &format!("fuzz --hands 8 --seed {seed}"),
            "fifth-wish-shown",
        );
        assert_eq!(failure["decision"], "view.secrets");
        assert_eq!(failure["settings"]["table.players"], json!([5]));
    }
}

#[test]
#[ignore = "needs Node"]
fn the_deal_is_weighed_under_every_option() {
    let run = project(RULES)
        .shell(&format!(
            "fuzz --hands 8 --format json {}",
            engine("stacked-for-four")
        ))
        .exits(1);
    let cause = item(&run.json()["failures"], "decision", "deal.cards")["cause"].clone();
    assert!(
        cause.as_str().unwrap().contains("table.players=4"),
        "{cause}"
    );
}

#[test]
#[ignore = "needs Node"]
fn the_search_reaches_a_rare_fault_of_one_setting() {
    with_engine("fuzz --hands 300 --no-search", "no-bonus-for-two").exits(0);
    // The first round is too short for most seeds. The run ends at the find.
    let failure = only_failure(RULES, "check --seconds 600", "no-bonus-for-two");
    assert_eq!(failure["decision"], "score.gems");
    assert_eq!(failure["searched"], true);
    assert_eq!(failure["record"]["values"]["table.players"], 2);
}

#[test]
#[ignore = "needs Node"]
fn an_option_that_was_never_played_is_not_passed() {
    with_engine("fuzz --hands 2", "").says("Too few games to play table.players =");
    with_engine("check --hands 2", "")
        .exits(1)
        .says("not all of its options were played");
}

#[test]
#[ignore = "needs Node"]
fn an_example_for_an_option_runs_under_that_option() {
    let example = "\n## Ties [decision: tie]\n```yaml\nexamples:\n  - when: {table.players: 2}\n    \
                   ask: {op: game.try, position: {seat: [1], bids: [4, null]}, moves: [{bid: 4}]}\n    \
                   expect: {position: {coins: [6, 10]}}\n```\n";
    let folder = project(&format!("{RULES}{example}"));
    let check = |habits| folder.shell(&format!("check --only tie {}", engine(habits)));
    check("").exits(0);
    check("last-of-two-wins")
        .exits(1)
        .says("FAIL sale.winner")
        .says("`coins` is [10,6], and should be [6,10]")
        .never_says("should be [0,1,2]");
}
