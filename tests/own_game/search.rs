//! The search: what it finds, what it must not blame, and what it says.

use serde_json::{Value, json};

use crate::support::{Folder, Run, paste};
use crate::{column, this_as};

const RULES: &str = include_str!("derby.md");

/// The last move of a game in which nothing stops a score at 116.
const LATE_POSITION: &str = "{seat: 1, hands: [['1a', '1b', '1c', '1d'], ['2a', '2b', '2c', '2d']], stock: ['3a'], scores: [40, 119]}";

fn project(more: &str) -> Folder {
    let folder = Folder::new();
    folder.write("spec/rules.md", format!("{RULES}\n{more}"));
    folder
}

fn vouching(position: &str) -> Folder {
    project(&format!(
        "```js rule\nrule.positions((draw) => ({position}));\n```\n"
    ))
}

fn run(folder: &Folder, words: &str, habits: &str) -> Run {
    folder.shell(&format!("{words} --engine {}", this_as("--derby", habits)))
}

fn fuzz(folder: &Folder, habits: &str) -> Run {
    // These take the longest to find: edits give no lead to a deal, nor to what ends the process.
    let is_slow = habits.contains("nines") || habits.contains("crashes");
    let hands = if is_slow { 1200 } else { 500 };
    run(
        folder,
        &format!("fuzz --hands {hands} --format json"),
        habits,
    )
}

/// The one failure, which only the search found, and which its command shows again.
#[track_caller]
fn found(folder: &Folder, habits: &str) -> Value {
    let run = fuzz(folder, habits).exits(1);
    let failures = run.json()["failures"].take();
    assert_eq!(column(&failures, "searched"), json!([true]), "{run}");
    let reproduce = failures[0]["reproduce"].as_str().unwrap();
    paste(reproduce, folder.root()).exits(1);
    failures[0].clone()
}

fn moves(failure: &Value) -> usize {
    failure["record"]["moves"].as_array().unwrap().len()
}

crate::tests! {
    fn a_rare_deal_is_found_and_needs_no_move() {
        let failure = found(&project(""), "nines");
        assert_eq!((&failure["decision"], moves(&failure)), (&json!("nines"), 0));
    }

    fn a_score_exactly_on_the_target_is_found() {
        let failure = found(&project(""), "exact");
        assert_eq!(failure["decision"], "end");
        assert!(failure["position"]["scores"].as_array().unwrap().contains(&json!(103)));
    }

    fn a_fault_with_no_case_in_the_document_is_found() {
        let failure = found(&project(""), "byte");
        assert_eq!((&failure["decision"], moves(&failure)), (&json!("turn"), 1));
    }

    fn the_engine_is_made_to_roll_what_the_document_did() {
        assert_eq!(found(&project(""), "six")["decision"], "turn");
    }

    fn a_crash_has_a_command_that_brings_it_back() {
        assert_eq!(found(&project(""), "crashes")["decision"], "adapter.protocol");
    }

    fn a_field_of_the_engines_own_is_given_back_to_its_load() {
        assert_eq!(found(&project(""), "needs-table nines")["decision"], "nines");
    }

    fn a_right_engine_is_held_to_the_rare_decisions_too() {
        run(&project(""), "check --hands 1200", "").exits(0).says("The search for rare positions tried").never_says("only the moves");
    }

    fn a_position_that_no_game_reaches_fails_nothing() {
        let report = fuzz(&project(""), "beyond").exits(0).json();
        assert_eq!(column(&report["search"]["unreached"], "decision"), json!(["turn"]));
    }

    fn a_load_that_loses_something_is_not_trusted() {
        let folder = project("");
        run(&folder, "fuzz --hands 200", "load-forgets").exits(0).says("the engine does not go on as it did");
    }

    fn with_no_load_only_the_moves_are_changed_and_the_report_says_so() {
        let report = fuzz(&project(""), "no-load").exits(0).json();
        assert_eq!(report["search"]["lack"], "the engine does not start from a position");
        assert!(report["search"]["subject_moves"].as_u64().unwrap() > 1000);
    }

    fn the_bots_reach_what_random_play_cannot() {
        let folder = project("");
        fuzz(&folder, "no-load streak").exits(0);
        assert_eq!(moves(&found(&folder, "no-load streak bot")), 16);
    }

    fn a_maker_may_vouch_for_further_starts() {
        let failure = found(&vouching(LATE_POSITION), "beyond");
        assert!(failure["cause"].as_str().unwrap().contains("`rule.positions`"));
        fuzz(&vouching(LATE_POSITION), "").exits(0);
        fuzz(&vouching("{hands: [[], []]}"), "").exits(2).complains("breaks the `rule.always` at line 20");
    }

    fn an_example_is_a_start_only_if_it_is_whole_and_meant_for_the_engine() {
        let example = |position: &str, engine: bool| {
            let ask = format!("{{op: game.try, position: {position}, engine: {engine}}}");
            project(&format!("```yaml\nexamples:\n  - ask: {ask}\n    expect: {{result: null}}\n```\n"))
        };
        let cause = found(&example(LATE_POSITION, true), "beyond")["cause"].take();
        assert!(cause.as_str().unwrap().contains("the example of spec/rules.md:"), "{cause}");
        fuzz(&example(LATE_POSITION, false), "beyond").exits(0);
        fuzz(&example("{scores: [119, 119]}", true), "beyond").exits(0);
    }

    fn a_pinned_record_is_a_start() {
        let folder = project("");
        let hands = [["1a", "1b", "1c", "1d"], ["2a", "2b", "2c", "2d"]];
        let position = json!({"seat": 1, "hands": hands, "stock": ["3a"], "scores": [40, 119]});
        let record = json!({"game": "derby", "position": position, "moves": []}).to_string();
        folder.write("elsewhere/late.json", &record);
        run(&folder, "check --hands 500 --fixtures elsewhere", "beyond").exits(1).says("FAIL turn");
        run(&folder, "check --hands 500", "beyond").never_says("FAIL");
        folder.write("fixtures/late.json", record);
        assert_eq!(found(&folder, "beyond")["decision"], "turn");
    }

    fn a_branch_that_was_not_taken_says_how_near_it_came() {
        let folder = project("");
        folder.write("spec/rules.md", RULES.replace("p.stock.length < 16", "p.stock.length > 19 || p.stock.length < 16"));
        let words = "line 29: `p.stock.length > 19` is true; the sides of `p.stock.length > 19` came within 3";
        folder.shell("fuzz --hands 200").exits(0).says(words);
    }

    fn a_document_alone_is_searched_for_what_must_always_hold() {
        let folder = project("```js rule\nrule.always((p) => p.scores[0] < 100);\n```\n");
        folder.shell("fuzz --hands 500 --no-search").exits(0);
        folder.shell("fuzz --hands 500").exits(1).says("breaks what must always hold");
    }

    fn the_report_is_the_same_for_any_jobs_and_from_shards() {
        let folder = vouching(LATE_POSITION);
        let report = |flags: &str| run(&folder, &format!("fuzz --hands 400 --format json {flags}"), "beyond");
        let whole = report("--jobs 1").exits(1).json();
        assert_eq!(report("--jobs 3").json(), whole);
        for shard in 1..=3 {
            folder.write(&format!("{shard}.json"), report(&format!("--shard {shard}/3")).stdout);
        }
        let merged = folder.shell("merge 1.json 2.json 3.json --format json").exits(1).json();
        for field in ["hands", "moves", "search", "failures"] {
            assert_eq!(merged[field], whole[field], "{field}");
        }
    }

    fn given_time_check_goes_on_unless_it_has_failed() {
        let folder = vouching(LATE_POSITION);
        let hands = |words: &str, habits| run(&folder, &format!("check --format json {words}"), habits).json()["runs"][0]["hands"].take();
        assert_eq!(hands("--seconds 0", ""), 200);
        assert_eq!(hands("--seconds 200", "beyond"), 200);
        folder.write("spec/rules.md", "# Seats [decision: seats]\n```js rule\nrule.always((p) => p.seat < 2);\n```\n");
        assert_eq!(hands("--seconds 200", ""), 10_000);
    }
}
