//! Plain `check` on the market game, through each library: wrong engines are red, and right ones green.

use super::command;
use crate::support::{self, Folder, Run, column, item, repo};

const ENGINES: [&str; 2] = [
    "python3 fixtures/faults/market.py",
    "node fixtures/faults/market.mjs",
];

fn run(words: &str, engine: &str, habits: &str) -> Run {
    let mut words = shell_words::split(words).unwrap();
    words.extend(["--spec", "fixtures/faults/market.md", "--engine"].map(str::to_owned));
    words.push(format!("{engine} {habits}"));
    let mut command = command(repo(""), &Vec::from_iter(words.iter().map(String::as_str)));
    command.env("PYTHONPATH", repo("packages/python"));
    support::run(command, "")
}

/// The decisions and general checks that fail, in the order of the alphabet.
fn failing(run: &Run) -> String {
    let lines = run.stdout.lines();
    let names = lines.filter_map(|line| line.strip_prefix("FAIL")?.split_whitespace().next());
    let mut names = Vec::from_iter(names.filter(|name| !name.starts_with("fuzz.")));
    names.sort_unstable();
    names.dedup();
    names.join(" ")
}

#[track_caller]
fn assert_verdicts(words: &str, cases: &[(&str, &str, &str)]) {
    for engine in ENGINES {
        for (habits, blamed, said) in cases {
            let run = run(words, engine, habits);
            assert_eq!(failing(&run), *blamed, "{engine} {habits}\n{run}");
            run.exits(i32::from(!blamed.is_empty())).says(said);
        }
    }
}

#[test]
#[ignore = "needs Node and Python"]
fn a_right_engine_passes_with_null_for_a_move_and_with_ids_and_times_of_its_own() {
    assert_verdicts(
        "check",
        &[
            ("", "", "switched off by its option"),
            ("stamped", "", "1 test of the engine"),
            ("stamped blind-bot", "", "8 decisions: 8 passed"),
        ],
    );
}

#[test]
#[ignore = "needs Node and Python"]
fn a_rule_that_play_never_reaches_is_tested_by_its_example_or_is_untested() {
    let only = "check --only last-good --hands 20";
    assert_verdicts(
        only,
        &[
            ("last-pass", "last-good", "The example at"),
            ("no-load", "last-good", "untested: its `rule.forbid` never"),
        ],
    );
    assert_verdicts(
        &format!("{only} --no-strict"),
        &[("no-load", "", "skip last-good")],
    );
    assert_verdicts(
        "check --only no-credit",
        &[("credit", "no-credit", "Extra")],
    );
}

#[test]
#[ignore = "needs Node and Python"]
fn every_bot_is_asked_at_every_turn() {
    const BOT: &str = "game.bot-is-legal";
    assert_verdicts(
        "check",
        &[
            ("bot-greedy stamped", BOT, "the bot `greedy` plays"),
            ("bot-throws", BOT, "no plan"),
            ("bot-rare", BOT, "the bot `rare` plays 9"),
            ("blind-bot", BOT, "needs a `view`"),
            ("bot-passes last-pass", "last-good", "1 failed"),
        ],
    );
    for engine in ENGINES {
        let slow = run("check --hands 30", engine, "slow-bot");
        slow.exits(0).complains("the bot `sound` is slow");
        let report = run("fuzz --hands 40 --format json", engine, "").json();
        assert_eq!(item(&report["checks"], "id", BOT)["count"], report["moves"]);
    }
}

#[test]
#[ignore = "needs Node and Python"]
fn illegal_moves_and_positions_are_put_to_the_engine() {
    assert_verdicts(
        "check",
        &[
            ("lends-one", "no-credit", "is accepted, though"),
            ("takes-text", "game.refuses-illegal", "\" is accepted"),
            (
                "fines",
                "game.refuses-illegal",
                "is refused, but `buyers` changes",
            ),
            (
                "load-forgets",
                "game.loads-position",
                "1 general check failed",
            ),
            ("load-throws", "game.loads-position last-good", "no shelf"),
        ],
    );
    let folder = Folder::new();
    let log = r#"{"position": {"seat": 1, "stall": [1], "passes": 0, "buyers": [{"coins": 3, "goods": 1}, {"coins": 3, "goods": 1}]}, "moves": [{"seat": 1, "move": 1}]}"#;
    let replay = format!("replay {}", folder.write("log.json", log));
    assert_verdicts(
        &replay,
        &[
            ("", "", "Seat 1"),
            ("load-forgets", "game.loads-position", "`seat` is 0"),
        ],
    );
}

#[test]
#[ignore = "needs Node and Python"]
fn the_fault_is_blamed_on_its_own_decision() {
    assert_verdicts(
        "check",
        &[
            ("dear-two", "price", "had another number"),
            ("stops-when-poor", "buy", "the engine has no move"),
            ("keeps-turn", "turns", "`seat` is 0"),
            (
                "keeps-turn two-goods swaps-scores",
                "buy end turns",
                "3 failed",
            ),
        ],
    );
    for engine in ENGINES {
        run("check", engine, "nan").exits(1).says("NaN");
        let report = run("fuzz --timeout 1 --jobs 1 --format json", engine, "hangs").json();
        let moves = report["failures"][0]["trouble"]["moves"]
            .as_array()
            .unwrap();
        assert_eq!(
            moves.iter().filter(|made| !made.is_null()).count(),
            2,
            "{report}"
        );
    }
}

#[test]
#[ignore = "needs Node and Python"]
fn a_known_failure_excuses_its_decision_alone() {
    let folder = Folder::new();
    let known = format!("check --known {}", folder.write("turns.txt", "turns\n"));
    assert_verdicts(
        &known,
        &[
            ("keeps-turn", "", "1 known"),
            ("keeps-turn swaps-scores", "end", "the result is"),
        ],
    );
    let known = format!(
        "check --no-strict --format json --known {}",
        folder.write("last.txt", "last-good\n")
    );
    for (habits, stale) in [("", vec!["last-good"]), ("no-load", vec![])] {
        let report = run(&known, ENGINES[0], habits).json();
        assert_eq!(column(&report["stale"], "id"), stale);
    }
}
