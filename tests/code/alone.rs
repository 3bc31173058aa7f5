//! A document with no engine.

use super::{decision, high_card, project};
use crate::support::{item, paste};

#[test]
fn a_decision_with_no_example_is_tested_by_the_fuzz() {
    let report = project(high_card())
        .shell("check --hands 50 --format json")
        .exits(0)
        .json();
    assert_eq!(
        item(&report["decisions"], "id", "trick.winner")["status"],
        "pass"
    );
    // Three tricks and a result in each game.
    assert_eq!(
        item(&report["code"]["decisions"], "decision", "trick.winner")["decided"],
        200
    );
    project(high_card())
        .shell("check --only trick.winner --hands 5")
        .exits(0)
        .says("decided 20 times")
        .says("No engine or server is under test")
        .says("the documents alone, with nothing under test");
}

#[test]
fn a_rule_that_nothing_reaches_is_not_shown_as_passed() {
    let rare = decision("rare", "rule.forbid((p) => p.won[0] > 3);")
        + &decision(
            "half",
            "rule.effect((p) => { p.won[0] += p.won[1] > 3 ? 1 : 0; });",
        );
    let project = project(&(high_card().to_owned() + &rare));
    let report = project
        .shell("check --hands 20 --no-strict --format json")
        .exits(0)
        .json();
    assert_eq!(item(&report["decisions"], "id", "rare")["status"], "skip");
    project.shell("check --hands 20").exits(1).says("FAIL rare");
    project
        .shell("fuzz --hands 20")
        .exits(0)
        .says("skip rare")
        .says("`p.won[1] > 3` is true");
    project
        .shell("check --hands 20 --no-strict --html page.html")
        .exits(0);
    let page = project.read("page.html");
    assert!(page.contains("Never taken:") && page.contains("p.won[1] &gt; 3</code> is true"));
}

#[test]
fn an_example_tests_the_code() {
    let project = project(high_card());
    project.edit("spec/rules.md", "p.trick.length > 0 &&", "false &&");
    project
        .shell("check --hands 0")
        .exits(1)
        .says("FAIL play.follow-suit")
        .says("the document's own code disagree");
}

#[test]
fn an_example_may_leave_out_fields_and_order() {
    let examples = "```yaml\nexamples:
  - {ask: {op: game.try, moves: [1a]}, expect: {position: {hands: [[3a, 2a], [2b, 1b, 4a]], x: null}, view: {trick: [1a]}}}
  - {ask: {op: game.try, moves: [1a, 1b]}, expect: {error: play.follow-suit}}
  - {ask: {op: game.try, position: {hands: [[], []], won: [2, 1]}}, expect: {result: {scores: [2, 1]}, legal: []}}\n```\n";
    let project = project(&(high_card().to_owned() + examples));
    project
        .shell("check --hands 5 --strict")
        .exits(0)
        .says("3 tests");
    project.edit("spec/rules.md", "moves: [1a]", "move: [1a]");
    project
        .shell("check")
        .exits(2)
        .complains("did you mean `moves`?");
}

#[test]
fn a_broken_always_is_shrunk_and_can_be_replayed() {
    let project = project(
        &(high_card().to_owned() + &decision("low", "rule.always((p) => p.won[1] === 0);")),
    );
    let report = project
        .shell("fuzz --hands 30 --format json")
        .exits(1)
        .json();
    let found = item(&report["failures"], "decision", "low");
    assert_eq!(found["record"]["moves"].as_array().unwrap().len(), 2);
    paste(found["reproduce"].as_str().unwrap(), project.root())
        .exits(1)
        .says("FAIL low");
}

#[test]
fn a_fault_of_the_code_is_exit_2_with_its_line_position_and_seed() {
    let rules =
        high_card().to_owned() + &decision("slip", "rule.always((p) => p.tricks.length < 3);");
    let line = 1 + rules
        .lines()
        .position(|line| line.contains("p.tricks"))
        .unwrap();
    for command in ["fuzz", "check"] {
        project(&rules)
            .shell(&format!("{command} --seed 7"))
            .exits(2)
            .complains(&format!(
                "rules.md:{line}: the code uses the field `tricks`"
            ))
            .complains("Position {\"seat\":0")
            .complains("Seed 7");
    }
}

#[test]
fn jobs_and_shards_change_no_result() {
    let project = project(high_card());
    let fuzz = |flags: &str| {
        project
            .shell(&format!("fuzz --hands 300 --format json {flags}"))
            .exits(0)
    };
    let whole = fuzz("--jobs 1");
    assert_eq!(fuzz("--jobs 3").stdout, whole.stdout);
    project.write("1.json", fuzz("--shard 1/2").stdout);
    project.write("2.json", fuzz("--shard 2/2").stdout);
    let merged = project
        .shell("merge 1.json 2.json --format json")
        .exits(0)
        .json();
    let winner = |report: &serde_json::Value| {
        item(&report["code"]["decisions"], "decision", "trick.winner").clone()
    };
    assert_eq!(winner(&merged), winner(&whole.json()));
}

#[test]
#[ignore = "takes 12 seconds"]
fn code_that_is_stuck_in_one_built_in_call_ends_the_run() {
    let stuck = "rule.always(() => Array.prototype.concat.call([], {length: 2 ** 53 - 1, [Symbol.isConcatSpreadable]: true}) === 0);";
    project(&(high_card().to_owned() + &decision("stuck", stuck)))
        .shell("fuzz --hands 1")
        .exits(2)
        .complains("spec/rules.md:")
        .complains("longer than the limit of 10 seconds");
}

#[test]
fn list_does_not_call_a_decision_with_code_untested() {
    let rules = high_card().to_owned() + "\n## Manners [decision: manners]\n\nBe kind.\n";
    project(&rules)
        .shell("list")
        .exits(0)
        .says("1 example, code")
        .says("5 decisions, 1 untested");
}
