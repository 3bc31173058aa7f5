//! The examples that `mutants` offers for the survivors of a maker's document.

use std::collections::BTreeSet;

use serde_json::Value;

use super::code::{HEAP, decision, project, report};
use crate::support::{Folder, column};

const MUTANTS: &str = "mutants --hands 30";

/// The heap with two more rules. In place of its examples, each decision has its id in a comment.
fn untested() -> String {
    let streak =
        "rule.forbid((p, count) => p.taken.length >= 2 && count === 2 && p.taken.at(-1) === 2);";
    let tally = "rule.start(() => ({odd: 0, big: [0, 0]}));\n\
                 rule.effect((p, count) => { p.odd += count % 2; if (count > 2) p.big[p.seat] += 1; });";
    let more = [("streak", streak), ("tally", tally)];
    let more = more
        .map(|(id, code)| decision(id, code, "examples:"))
        .concat();
    let (mut rules, mut id) = (String::new(), "");
    for line in HEAP.lines().chain(more.lines()) {
        if let Some((_, tag)) = line.split_once("[decision: ") {
            id = tag.trim_end_matches(']');
        }
        if line == "examples:" {
            rules += &format!("examples: [\n  # {id}\n  ]\n");
        } else if !line.starts_with("  - {") {
            rules += &format!("{line}\n");
        }
    }
    rules
}

fn paste(folder: &Folder, example: &Value) {
    let mark = format!("# {}\n", example["id"].as_str().unwrap());
    let item = example["example"].as_str().unwrap().strip_prefix("- ");
    folder.edit(
        "spec/rules.md",
        &mark,
        &format!("{},\n  {mark}", item.unwrap()),
    );
}

/// The index of each mutant that is held against the tests.
fn survivors(report: &Value) -> BTreeSet<u64> {
    let mutants = (0..).zip(report["mutants"].as_array().unwrap());
    let missed = mutants.filter(|(_, one)| one["search"]["status"] == "differs");
    missed.map(|(index, _)| index).collect()
}

#[test]
fn each_example_kills_what_it_claims_and_together_they_leave_no_survivor() {
    let folder = project(&untested());
    let first = report(&folder, MUTANTS, 1);
    let examples = first["examples"].as_array().unwrap();
    let kills = |example: &Value| example["kills"].as_array().unwrap().clone();
    assert!(examples.is_sorted_by(|one, next| kills(one).len() >= kills(next).len()));
    let mut left = survivors(&first);
    let mutants = first["mutants"].as_array().unwrap().iter();
    let own =
        mutants.filter_map(|one| Some((one["id"].as_str(), one["search"]["example"].as_str()?)));
    assert!(examples.len() < BTreeSet::from_iter(own).len());
    for example in examples {
        paste(&folder, example);
        for index in kills(example) {
            assert!(left.remove(&index.as_u64().unwrap()));
        }
        let run = folder.shell(&format!("{MUTANTS} --format json"));
        assert_eq!(survivors(&run.json()), left, "{example}");
    }
    folder.shell(MUTANTS).exits(0);
}

#[test]
fn one_example_expects_all_the_fields_that_its_mutants_change() {
    let start = "rule.start(() => ({seat: 0, heap: 6, pot: 3, name: 'idle'}));";
    let found = report(&project(&decision("deal", start, "")), MUTANTS, 1);
    assert_eq!(
        column(&found["examples"], "example"),
        [
            "- {name: derived from the code, ask: {op: game.try}, expect: {position: {pot: 3, seat: 0, heap: 6}}}"
        ]
    );
}

#[test]
fn a_long_report_leads_with_the_best_examples_and_sums_up_each_decision() {
    let folder = project(&untested());
    let found = report(&folder, MUTANTS, 1);
    let examples = column(&found["examples"], "example");
    let run = folder.shell(MUTANTS).exits(1).never_says("SURVIVED");
    let (leading, rest) = run.stdout.split_once("The rest").unwrap();
    for (place, example) in examples.iter().enumerate() {
        let part = if place < 5 { leading } else { rest };
        assert!(part.contains(example), "{example}\n{run}");
    }
    assert_eq!(run.stdout.matches("- {name: ").count(), examples.len());
    run.says("score.last-trick 0 2 0");
    let mutants = found["mutants"].as_array().unwrap();
    let names = mutants
        .iter()
        .map(|one| (one["id"].as_str(), one["plant"].as_str()));
    assert_eq!(BTreeSet::from_iter(names).len(), mutants.len());
    let csv = folder.shell(&format!("{MUTANTS} --format csv"));
    assert_eq!(csv.stdout.lines().count(), 1 + mutants.len());
}

#[test]
fn an_example_gets_the_when_of_those_that_would_run_in_its_place() {
    let marked = "{when: last, ask: {op: game.try}, expect: {result: null}},\n  # end.winner";
    let folder = project(&untested().replace("# end.winner", marked));
    let words = format!("{MUTANTS} --only end.winner");
    for example in report(&folder, &words, 1)["examples"].as_array().unwrap() {
        paste(&folder, example);
    }
    folder.shell(&words).exits(0);
}

#[test]
fn no_example_is_offered_that_would_fail_under_the_values_of_the_run() {
    let folder = project(&untested());
    let words = format!("{MUTANTS} --only end.winner --set end.winner=other");
    for example in report(&folder, &words, 1)["examples"].as_array().unwrap() {
        paste(&folder, example);
    }
    folder
        .shell("check --only end.winner --set end.winner=other")
        .exits(0);
}

#[test]
fn only_a_position_that_a_game_reached_is_left_for_the_engine() {
    let found = report(&project(&untested()), MUTANTS, 1);
    let mut kinds = BTreeSet::new();
    for mutant in found["mutants"].as_array().unwrap() {
        let search = &mutant["search"];
        let position = &search["request"]["position"];
        let (Some(taken), Some(example)) =
            (position["taken"].as_array(), search["example"].as_str())
        else {
            continue;
        };
        let taken: u64 = taken.iter().filter_map(Value::as_u64).sum();
        let is_whole = position["heap"] == 6 - taken;
        assert_eq!(example.contains("engine: false"), !is_whole, "{example}");
        kinds.insert(is_whole);
    }
    assert_eq!(kinds.len(), 2);
}

#[test]
fn the_number_of_jobs_changes_no_report() {
    let folder = project(&untested());
    for words in [MUTANTS, "audit --set end.winner=other --hands 60"] {
        let [one, three] = [1, 3].map(|jobs| report(&folder, &format!("{words} --jobs {jobs}"), 1));
        assert_eq!(one, three);
    }
}

#[test]
fn a_request_is_shrunk_past_choices_on_which_its_generator_throws() {
    let code = "rule.answer('sum', ({a, b}) => ({sum: a + b + 1}));\n\
                rule.inputs('sum', (draw) => {\n\
                  const [a, b] = [draw.int(0, 100000), draw.int(0, 100000)];\n\
                  if (a < 500 || b < 500) throw new Error('too low');\n\
                  return {a, b};\n\
                });";
    project(&decision("sum", code, ""))
        .shell("mutants --hands 5")
        .exits(1)
        .says("ask: {op: sum, a: 500, b: 500}");
}
