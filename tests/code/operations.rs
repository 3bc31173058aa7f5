//! Operations with a `rule.inputs`.

use super::{decision, project};
use crate::support::{Folder, item, paste};

/// Adds two dice, with a bonus for a double. The arguments are the bonus, and the least face that earns it.
const ENGINE: &str = r#"
while read -r line; do
  id=${line#*\"id\":}; id=${id%%[!0-9]*}
  case $line in
    *'"hello"'*) printf '{"id":%s,"name":"dice","ops":["dice.score"]}\n' "$id"; continue ;;
  esac
  a=${line#*\"a\":}; a=${a%%[!0-9]*}; b=${line#*\"b\":}; b=${b%%[!0-9]*}
  printf '{"id":%s,"score":%s}\n' "$id" $((a + b + (a == b && a >= $2 ? $1 : 0)))
done
"#;

fn dice() -> Folder {
    let rules = decision(
        "double",
        "const bonus = (a, b) => (a === b && a >= 3 ? rule.value('double') : 0);",
    ) + "```yaml\nvalue: 10\noptions: [10, 20]\n```\n"
        + &decision(
            "score",
            "rule.answer('dice.score', ({a, b}) => ({score: a + b + bonus(a, b)}));
             rule.inputs('dice.score', (draw) => ({a: draw.int(1, 6), b: draw.int(1, 6)}));",
        );
    let project = project(&rules);
    project.write("engine.sh", ENGINE);
    project
}

#[test]
fn a_right_engine_passes_every_command() {
    let project = dice();
    project
        .shell("prove --engine 'sh engine.sh 10 3'")
        .exits(0)
        .says("36 inputs compared, no mismatch");
    project
        .shell("fuzz --hands 300 --engine 'sh engine.sh 10 3'")
        .exits(0)
        .says("300 requests: no failure");
    project
        .shell("check --strict --engine 'sh engine.sh 10 3'")
        .exits(0)
        .says("2 decisions: 2 passed");
    (project.shell("prove").exits(0))
        .says("compared with nothing")
        .never_says("no mismatch");
}

#[test]
fn a_wrong_reply_is_shrunk_and_blamed_by_option_or_mutant() {
    let project = dice();
    for command in ["prove", "fuzz --hands 300", "check"] {
        for (arguments, smallest, plays) in [("20 3", 3, Some(20)), ("10 2", 2, None)] {
            let run = project.shell(&format!(
                "{command} --format json --engine 'sh engine.sh {arguments}'"
            ));
            let report = run.exits(1).json();
            let found = item(&report["failures"], "decision", "double");
            assert_eq!(found["plays"].as_u64(), plays, "{found}");
            assert_eq!(found["request"]["a"], smallest, "{found}");
            paste(found["reproduce"].as_str().unwrap(), project.root())
                .exits(1)
                .says("FAIL double");
        }
    }
}

#[test]
fn a_comparison_is_the_same_for_any_number_of_jobs() {
    let project = dice();
    for command in ["prove", "fuzz --hands 600"] {
        let report = |jobs| {
            let words = format!("{command} -j {jobs} --format json --engine 'sh engine.sh 10 2'");
            project.shell(&words).exits(1).stdout
        };
        assert_eq!(report(1), report(3));
    }
}

#[test]
fn no_request_is_drawn_for_an_operation_that_is_not_offered() {
    let engine = crate::support::adapter("");
    let words = ["fuzz", "--hands", "1000000000000000", "--engine", &engine];
    (dice().renuncio(&words).exits(2)).complains("the engine offers none of dice.score");
}

#[test]
fn the_shards_of_a_proof_add_up() {
    let project = dice();
    for shard in 1..=3 {
        let run = project.shell(&format!(
            "prove --shard {shard}/3 --format json --engine 'sh engine.sh 20 3'"
        ));
        project.write(&format!("{shard}.json"), run.stdout);
    }
    let whole = project
        .shell("merge 1.json 2.json 3.json --format json")
        .exits(1)
        .json();
    assert_eq!(
        (whole["positions"].as_u64(), whole["mismatches"].as_u64()),
        (Some(36), Some(4))
    );
}

#[test]
fn a_proof_that_is_too_large_is_refused_with_an_estimate() {
    let project = dice();
    project.edit("spec/rules.md", "a: draw.int(1, 6)", "a: draw.int(1, 1e8)");
    project
        .shell("prove")
        .exits(2)
        .complains("about 600 million inputs")
        .complains("--shard I/6");
    project
        .shell("prove --op dice.scor")
        .exits(2)
        .complains("did you mean `dice.score`?");
}

#[test]
fn the_codes_own_reply_is_no_pass_for_an_engine_that_was_not_asked() {
    let example = "```yaml\nexamples: [{ask: {op: other}, expect: {n: 1}}]\n```\n";
    let project = project(&(decision("x", "rule.answer('other', () => ({n: 1}));") + example));
    project.write("engine.sh", ENGINE);
    project.shell("check").exits(0);
    project.shell("check --engine 'sh engine.sh 10 3'").exits(1);
    project
        .shell("check --engine 'sh engine.sh 10 3' --no-strict")
        .exits(2)
        .complains("nothing could be checked");
}

#[test]
fn the_cards_of_a_shrunk_request_are_drawn() {
    let project = project(&decision(
        "count",
        "rule.answer('cards.count', ({hand}) => ({count: hand.length}));
         rule.inputs('cards.count', (draw) => ({hand: draw.subset(['AH', 'KS', 'QD'], 2)}));",
    ));
    let engine = renuncio::Engine::new().on(
        "cards.count",
        |_: serde_json::Value| serde_json::json!({"count": 3}),
    );
    let report = engine.check(project.path("spec/rules.md")).unwrap();
    assert!(report.to_string().contains("A♥"), "{report}");
}
