//! `mutants` and `audit` on a maker's document with rule code.

use serde_json::{Value, json};

use super::committed;
use crate::support::{Folder, column, item};

/// Two ids are those of built-in decisions.
pub const HEAP: &str = "\
```yaml
game: {name: heap, seats: 2}
```

## The heap [decision: deal.heap]

The heap has six counters.

```js rule
rule.start(() => ({seat: 0, heap: 6, taken: []}));
```

```yaml
ours: Made up.
examples:
  - {ask: {op: game.try}, expect: {position: {seat: 0, heap: 6}}}
```

## Taking [decision: play.follow-suit]

Players take turns to take one, two or three counters.

```js rule
rule.offer(() => [1, 2, 3]);
rule.effect((p, count) => {
  p.heap -= count;
  p.taken.push(count);
  p.seat = 1 - p.seat;
});
```

```yaml
ours: Made up.
examples:
  - {ask: {op: game.try, moves: [2]}, expect: {legal: [1, 2, 3], position: {seat: 1, heap: 4}}}
```

## No debts [decision: take.limit]

Nobody takes more than there is.

```js rule
rule.forbid((p, count) => count > p.heap);
```

```yaml
ours: Made up.
examples:
  - {ask: {op: game.try, position: {heap: 5}}, expect: {legal: [1, 2, 3]}}
  # more
```

## The prize [decision: score.last-trick]

Whoever takes the last counter wins the prize. In a variant the other player does.

```js rule
const prize = () => rule.value('score.last-trick');
```

```yaml
value: 5
ours: Made up.
examples:
  - {ask: {op: game.try, position: {heap: 0, seat: 1}}, expect: {result: {scores: [5, 0]}}}
  - {when: {end.winner: other}, ask: {op: game.try, position: {heap: 0, seat: 1}}, expect: {result: {scores: [0, 5]}}}
```

## The winner [decision: end.winner]

The last to take wins.

```js rule
rule.result((p) => {
  if (p.heap > 0) return null;
  const winner = rule.value('end.winner') === 'last' ? 1 - p.seat : Math.min(p.seat, 1);
  return {scores: [0, 1].map((seat) => (seat === winner ? prize() : 0))};
});
```

```yaml
value: last
options: [last, other]
ours: Made up.
examples:
  - {ask: {op: game.try, position: {heap: 0, seat: 1}}, expect: {result: {scores: [{$min: 1}, 0]}}}
  # others
```
";

pub fn project(rules: &str) -> Folder {
    let folder = Folder::new();
    folder.write("spec/rules.md", rules);
    folder
}

pub fn decision(id: &str, code: &str, yaml: &str) -> String {
    format!(
        "\n## A rule [decision: {id}]\n\n```js rule\n{code}\n```\n\n```yaml\nours: Made up.\n{yaml}\n```\n"
    )
}

pub fn report(folder: &Folder, words: &str, exit_code: i32) -> Value {
    let words = format!("{words} --format json");
    folder.shell(&words).exits(exit_code).json()
}

/// Puts every example that the terminal shows where the document has `mark`.
fn paste_examples(folder: &Folder, words: &str, mark: &str) -> String {
    let run = folder
        .shell(words)
        .exits(1)
        .says("check it against the sources");
    let lines = run.stdout.lines().map(str::trim);
    let examples: Vec<_> = lines
        .filter(|line| line.starts_with("- {name: derived"))
        .collect();
    assert!(!examples.is_empty());
    folder.edit("spec/rules.md", mark, &examples.join("\n  "));
    examples.join("\n")
}

#[test]
fn a_pasted_example_passes_and_kills_its_survivor() {
    let folder = project(HEAP);
    let before = report(&folder, "mutants --hands 40 --only take.limit", 1);
    assert_eq!(before["game"], "heap");
    let mut mutants = before["mutants"].as_array().unwrap().iter();
    let boundary = mutants.find(|one| one["plant"].as_str().unwrap().contains("`>=`"));
    let search = &boundary.unwrap()["search"];
    assert_eq!(search["request"]["position"]["taken"], json!([]));
    let heap = search["request"]["position"]["heap"].as_u64().unwrap();
    assert_eq!(search["rules"]["legal"], json!(Vec::from_iter(1..=heap)));
    assert_eq!(search["mutant"]["legal"], json!(Vec::from_iter(1..heap)));

    paste_examples(&folder, "mutants --hands 40 --only take.limit", "# more");
    folder.shell("check --only take.limit").exits(0);
    folder
        .shell("mutants --hands 40 --only take.limit")
        .exits(0)
        .says("0 survived");
}

#[test]
fn the_code_of_another_option_gets_an_example_with_when() {
    for flags in ["", "--set end.winner=other"] {
        let folder = project(HEAP);
        let other =
            "  - {when: other, ask: {op: game.try, position: {heap: 1}}, expect: {result: null}}";
        folder.edit(
            "spec/rules.md",
            "  # others",
            &format!("{other}\n  # others"),
        );
        let words = format!("mutants --hands 40 --only end.winner {flags}");
        let pasted = paste_examples(&folder, &words, "# others");
        assert!(pasted.contains("when: {end.winner: other}"), "{pasted}");
        folder.shell(&words).exits(0).says("no difference found");
        for value in ["last", "other"] {
            folder
                .shell(&format!("check --only end.winner --set end.winner={value}"))
                .exits(0);
        }
    }
}

#[test]
fn a_decision_with_the_id_of_one_of_ours_meets_nothing_of_ours() {
    for rules in [HEAP, HEAP.split_once("```\n\n").unwrap().1] {
        let folder = project(rules);
        let found = report(&folder, "mutants --hands 40 --only score.last-trick", 0);
        assert_eq!(column(&found["mutants"], "plant"), ["4", "6"]);
        let found = folder
            .shell("mutants --hands 40 --only play.follow-suit --format json")
            .json();
        let mutants = found["mutants"].as_array().unwrap();
        assert!(!mutants.is_empty() && mutants.iter().all(|one| one["description"].is_null()));
        folder
            .shell("audit --set cante.per-trick=2")
            .exits(2)
            .complains("cante.per-trick");
        let found = report(&folder, "audit --set score.last-trick=7 --hands 20", 1);
        assert_ne!(found["game"], Value::Null);
        assert_eq!(
            column(&found["games"], "game"),
            [found["game"].as_str().unwrap()]
        );
    }
    let valueless = project(&decision("cante.per-trick", "rule.always(() => true);", ""));
    assert_eq!(
        report(&valueless, "audit", 0)["decisions"][0]["value"],
        Value::Null
    );
}

#[test]
fn an_example_that_fails_anyway_kills_nothing() {
    project(&HEAP.replace("value: 5", "value: 6"))
        .shell("mutants")
        .exits(2)
        .complains("this test fails with nothing planted");
}

#[test]
fn a_slip_in_a_scenario_does_not_stop_the_mutants_of_code() {
    let yaml = "scenarios:\n  - {name: slip, steps: [{nonsense: 1}]}";
    let kick =
        format!("\n## Kick [decision: table.kick]\n\n```yaml\nours: Made up.\n{yaml}\n```\n");
    let folder = project(&(HEAP.to_owned() + &kick));
    folder.shell("check").exits(2).complains("nonsense");
    let found = report(&folder, "mutants --hands 40 --only score.last-trick", 0);
    assert_eq!(column(&found["mutants"], "plant"), ["4", "6"]);
}

#[test]
fn an_operation_gets_the_smallest_request_that_it_can_draw() {
    let code = "rule.answer('dice.bonus', ({a, b}) => ({bonus: a === b && a >= 3}));\n\
                rule.inputs('dice.bonus', (draw) => ({a: draw.int(1, 6), b: draw.int(1, 6)}));";
    let yaml =
        "examples:\n  - {ask: {op: dice.bonus, a: 6, b: 6}, expect: {bonus: true}}\n  # more";
    let folder = project(&decision("double", code, yaml));
    let pasted = paste_examples(&folder, "mutants", "# more");
    assert!(
        pasted.contains("ask: {op: dice.bonus, a: 3, b: 3}, expect: {bonus: true}"),
        "{pasted}"
    );
    folder.shell("mutants").exits(0);
}

#[test]
fn what_no_example_can_show_is_listed_apart_and_what_was_not_searched_fails() {
    let die = "rule.start((draw) => ({seat: 0, roll: draw.int(1, 6)}));";
    let yaml = "examples: [{ask: {op: game.try}, expect: {position: {seat: 0, roll: 1}}}]";
    project(&decision("die", die, yaml))
        .shell("mutants")
        .exits(0)
        .says("it changes only what a draw can give");
    project(&decision(
        "limit",
        "rule.forbid((p, count) => count > p.heap);",
        "",
    ))
    .shell("mutants")
    .exits(1)
    .says("There was no position or request to try it on");
}

#[test]
fn a_new_value_is_measured_with_no_engine() {
    let folder = project(HEAP);
    let found = report(&folder, "audit --set score.last-trick=7 --hands 200", 1);
    assert_eq!(
        column(&found["failing_tests"], "decision"),
        ["score.last-trick"]
    );
    let (position, play) = (&found["games"][0]["position"], &found["games"][0]["play"]);
    assert_eq!(position["request"]["position"]["heap"], 0);
    let total = |side: &str| {
        let scores = position[side]["result"]["scores"]
            .as_array()
            .unwrap()
            .iter();
        scores.map(|score| score.as_u64().unwrap()).sum::<u64>()
    };
    assert_eq!([total("old"), total("new")], [5, 7]);
    let number = |value: &Value| value["value"].as_f64().unwrap();
    let shares = ["game_changes", "play_changes", "winner_changes"];
    assert_eq!(shares.map(|share| number(&play[share])), [1.0, 0.0, 0.0]);
    let change = |name| number(&item(&play["figures"], "name", name)["change"]);
    assert!((change("score of seat 0") + change("score of seat 1") - 2.0).abs() < 1e-6);
    assert_eq!(change("moves played"), 0.0);
}

#[test]
fn code_and_wording_that_change_apart_are_flagged() {
    let folder = committed(project(HEAP));
    folder.edit(
        "spec/rules.md",
        "(p, count) => count > p.heap);",
        "\n  (p, count) => count>p.heap, // why\n)",
    );
    folder
        .shell("audit --base HEAD")
        .exits(0)
        .says("No decision changed")
        .never_says("rule code did");
    folder.edit("spec/rules.md", "has six counters", "has seven counters");
    folder.edit(
        "spec/rules.md",
        "count>p.heap",
        "count > Math.min(p.heap, 1)",
    );
    let record =
        |moves: &str| format!(r#"{{"format": 1, "game": "heap", "seed": "0", "moves": {moves}}}"#);
    folder.write("fixtures/slow.json", record("[1, 1, 1, 1, 1, 1]"));
    folder.write("fixtures/quick.json", record("[1, 3, 2]"));

    let found = report(&folder, "audit --base HEAD --hands 50", 0);
    let review = |id| &item(&found["changes"], "id", id)["review"];
    assert_eq!(
        review("deal.heap"),
        "the wording changed, but the code did not"
    );
    assert_eq!(
        review("take.limit"),
        "the code changed, but the wording did not"
    );
    assert_eq!(found["records_replayed"], 2);
    assert_eq!(
        column(&found["failing_records"], "file"),
        ["fixtures/quick.json"]
    );
    assert_eq!(found["failing_records"][0]["move"], 2);
    let length = item(
        &found["games"][0]["play"]["figures"],
        "name",
        "moves played",
    );
    assert_eq!(length["new"]["value"].as_f64(), Some(6.0));
}

/// Plays the heap one position at a time. Its arguments are the prize, 1 if the last to take wins
/// or else 0, and the moves that it lists at a heap of two.
const ENGINE: &str = r#"
field() { value=${line#*\"$1\":}; value=${value%%[!0-9]*}; }
while read -r line; do
  field id; id=$value; field seat; seat=$value; field heap; heap=$value
  case $line in
    *'"hello"'*) reply='"name":"heap","ops":["game.new","game.legal","game.apply","game.result"]' ;;
    *game.new*) reply='"state":{"seat":0,"heap":6}' ;;
    *game.legal*) case $heap in
        0) reply='"seat":null,"moves":[]' ;;
        1) reply="\"seat\":$seat,\"moves\":[1]" ;;
        2) reply="\"seat\":$seat,\"moves\":[$3]" ;;
        *) reply="\"seat\":$seat,\"moves\":[1,2,3]" ;;
      esac ;;
    *game.apply*) value=${line#*\"move\":}; value=${value%%[,\}]*}
      case $heap:$value in
        [1-6]:1 | [2-6]:2 | [3-6]:3) reply="\"state\":{\"seat\":$((1 - seat)),\"heap\":$((heap - value))}" ;;
        *) reply='"error":"no"' ;;
      esac ;;
    *) reply='"result":null'
      [ "$heap" = 0 ] && reply="\"result\":{\"scores\":[$((seat == $2 ? $1 : 0)),$((seat == $2 ? 0 : $1))]}" ;;
  esac
  printf '{"id":%s,%s}\n' "$id" "$reply"
done
"#;

fn with_engine() -> Folder {
    let folder = project(
        &HEAP
            .replace(", taken: []", "")
            .replace("  p.taken.push(count);\n", ""),
    );
    folder.write("engine.sh", ENGINE);
    folder
}

#[test]
fn the_options_that_an_engine_plays_are_found_by_the_code() {
    let folder = with_engine();
    folder.write("spec/profiles/misere.yaml", "values: {end.winner: other}\n");
    let audit = |engine: &str, exit_code| {
        let words = format!("audit --hands 20 --engine 'sh engine.sh {engine}'");
        report(&folder, &words, exit_code)["engine"].take()
    };
    let played = |found: &Value, id| item(&found["decisions"], "id", id).clone();
    for (engine, prize, winner) in [
        ("5 1 1,2", 5, "last"),
        ("5 0 1,2", 5, "other"),
        ("6 1 1,2", 6, "last"),
    ] {
        let found = audit(engine, 0);
        assert_eq!(played(&found, "score.last-trick")["plays"], prize);
        assert_eq!(played(&found, "end.winner")["plays"], winner);
    }
    let found = audit("5 0 1", 1);
    assert_eq!(played(&found, "end.winner")["plays"], "other");
    assert_eq!(found["nearest_profiles"][0]["profile"], "misere");
    assert_ne!(found["failures"], json!([]));
    assert_eq!(
        column(&audit("9 1 1,2", 1)["decisions"], "status"),
        ["no-option", "untold"]
    );
}

#[test]
fn code_that_cannot_deal_is_searched_in_an_engines_games() {
    let folder = with_engine();
    folder.edit(
        "spec/rules.md",
        "rule.start(() => ({seat: 0, heap: 6}));",
        "",
    );
    folder
        .shell("mutants --hands 10 --only take.limit --engine 'sh engine.sh 5 1 1,2'")
        .exits(1)
        .says("name: derived from the code");
}

#[test]
fn a_value_has_mutants_only_if_the_code_may_read_it() {
    let unread = "\n## Tables [decision: room.tables]\n\n```yaml\nvalue: 4\nours: Made up.\n```\n";
    let computed = decision(
        "room.name",
        "const tables = rule.value('room.' + 'tables');",
        "",
    );
    for (code, is_read) in [("", false), (computed.as_str(), true)] {
        let folder = project(&format!("{HEAP}{code}{unread}"));
        let run = folder.shell("mutants --hands 5 --only room.tables,deal.heap --format json");
        let mutated = column(&run.json()["mutants"], "id").contains(&"room.tables");
        assert_eq!(mutated, is_read, "{run}");
    }
}
