//! Settings, several seats, ranges and an engine with no list, under the commands that measure.

use serde_json::{Value, json};

use super::{RULES, engine, project, undealt, with_engine};
use crate::support::{item, repo};

const SMALL: &str = "--set table.players=2 --set purse.coins=10";

/// No engine, one that lists its moves, and one that does not.
fn subjects() -> [String; 3] {
    [String::new(), engine(""), engine("no-list")]
}

#[test]
#[ignore = "needs Node"]
fn perft_counts_each_amount_and_each_order_of_the_seats() {
    for subject in subjects() {
        // Either seat passes or bids from 1 to 10, and then the other does.
        let run = project(RULES).shell(&format!("perft --depth 2 {SMALL} {subject}"));
        run.exits(0).says(&format!("{} nodes", 2 * 11 * 11));
    }
    let vast = project(RULES).shell("perft --depth 1 --set purse.coins=1000000");
    vast.exits(2).complains("more than 10000 moves");
}

#[test]
#[ignore = "needs Node"]
fn stats_counts_a_seat_only_in_the_games_that_have_it() {
    let games = |report: Value| {
        let seats = report["seats"].as_array().unwrap().iter();
        Value::from_iter(seats.map(|seat| seat["games"].clone()))
    };
    for subject in subjects() {
        let run = project(RULES).shell(&format!("stats --games 8 --format json {subject}"));
        let report = run.exits(0).json();
        assert_eq!(report["branching"]["most"], 2);
        assert_eq!(games(report), json!([8, 8, 6, 4, 2]));
    }
    let unscored = project(&RULES.replace("rule.result(", "void ("));
    let run = unscored.shell(&format!(
        "stats --games 8 --format json {}",
        engine("winner-alone")
    ));
    assert_eq!(games(run.exits(0).json()), json!([8, 8, 6, 4, 2]));
}

#[test]
#[ignore = "needs Node"]
fn a_fault_that_stops_stats_names_its_setting() {
    let report = with_engine("stats --games 8 --format json", "no-fifth-chair")
        .exits(1)
        .json();
    assert_eq!(
        report["failures"][0]["settings"]["table.players"],
        json!([5])
    );
}

#[test]
#[ignore = "needs Node"]
fn an_outside_bot_is_asked_for_its_own_seats_moves() {
    let folder = project(RULES);
    let bot = |amount: &str| {
        let library = json!(repo("packages/javascript/renuncio.mjs"));
        folder.write(
            "bot.mjs",
            format!(
                "import {{ serve }} from {library};\n\
                 const bid = (moves) => moves.find((move) => move.bid)?.bid;\n\
                 const move = ({{ moves }}) => ({{ move: bid(moves) ? {{ bid: {amount} }} : 'pass' }});\n\
                 serve({{ name: 'bidder', ops: {{ 'game.move': move }} }});\n"
            ),
        );
    };
    for subject in subjects() {
        let arena = || {
            folder.shell(&format!(
                "arena --deals 4 --bot 'node bot.mjs' --bots random {subject}"
            ))
        };
        bot("bid(moves).$max");
        arena().exits(0);
        bot("bid(moves).$max + 1");
        arena().exits(1).says("the bot plays");
    }
}

#[test]
#[ignore = "needs Node"]
fn audit_finds_a_change_that_only_one_option_shows() {
    let rules = RULES.replace(
        "wished.length === 3 ? 10 : 0)",
        "wished.length === 3 ? 10 : 0) + crowd()",
    ) + "\n## A crowd [decision: crowd]\n```yaml\nvalue: 0\nours: Made up.\n```\n```js rule\n\
           const crowd = () => (rule.value('table.players') === 5 ? rule.value('crowd') : 0);\n```\n";
    let report = project(&rules)
        .shell("audit --set crowd=1 --hands 8 --format json")
        .json();
    let impact = &report["games"][0];
    assert_eq!(
        impact["position"]["settings"]["table.players"],
        json!([5]),
        "{impact}"
    );
    assert_eq!(impact["play"]["game_changes"]["value"], 0.25);
}

#[test]
#[ignore = "needs Node"]
fn audit_compares_two_options_of_a_decision_that_varies() {
    let report = project(RULES)
        .shell("audit --set table.players=5 --hands 8 --format json")
        .json();
    let impact = &report["games"][0];
    let length = item(&impact["play"]["figures"], "name", "moves played");
    assert_eq!(
        length["change"]["value"], 8.0,
        "four lots, and two more bids for each"
    );
    assert!(
        impact["replay_old"]
            .as_str()
            .unwrap()
            .ends_with("--set table.players=3")
    );
}

#[test]
#[ignore = "needs Node"]
fn audit_tells_which_value_an_engine_plays_with_a_list_or_without() {
    let rules = undealt().replace("wished.length === 3 ? 10 : 0", "rule.value('gift')")
        + "\n## A gift [decision: gift]\n```yaml\nvalue: 1\nours: Made up.\n```\n";
    for habits in ["", "no-list"] {
        let words = format!("audit --hands 4 {SMALL} --format json {}", engine(habits));
        let report = project(&rules).shell(&words).json();
        assert_eq!(
            item(&report["engine"]["decisions"], "id", "gift")["plays"],
            0,
            "{report}"
        );
    }
}

#[test]
fn the_examples_that_mutants_prints_pass_and_kill() {
    let rule = "\n## Five [decision: five]\n```js rule\n\
                rule.forbid((p, move, seat) => seat === 4 && move.bid > 5);\n```\n";
    let folder = project(&format!("{RULES}{rule}"));
    let mutants = || folder.shell("mutants --only five --hands 8 --format json");
    let report = mutants().exits(1).json();
    let examples = report["examples"].as_array().unwrap().iter();
    let lines =
        String::from_iter(examples.map(|it| format!("  {}\n", it["example"].as_str().unwrap())));
    assert!(
        lines.contains("{seat: 4, move: {bid: {$min: 1, $max: 5}}}"),
        "{lines}"
    );
    folder.write(
        "spec/rules.md",
        format!("{RULES}{rule}```yaml\nexamples:\n{lines}```\n"),
    );
    mutants().exits(0);
    folder
        .shell("check --only five --hands 8")
        .exits(0)
        .says("pass five");
}
