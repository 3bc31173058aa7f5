//! What `check` passes, warns of and refuses, with an engine that gives one fixed reply.

mod ownership;

use crate::support::{self, Folder, Run, item, paste};
use renuncio::Engine;
use serde_json::Value;

/// Offers the operation `x`, logs each request and always replies with the fields in `reply.txt`.
const ENGINE: &str = r#"
while read -r line; do
  printf '%s\n' "$line" >> requests.txt
  id=$(printf '%s' "$line" | sed 's/.*"id":\([0-9]*\).*/\1/')
  case $line in
    *'"hello"'*) printf '{"id":%s,"name":"fixed","ops":["x"]}\n' "$id" ;;
    *) printf '{"id":%s,%s}\n' "$id" "$(cat reply.txt)" ;;
  esac
done
"#;

fn decision(id: &str, op: &str, expect: &str) -> String {
    format!(
        "# A [decision: {id}]\n\n```yaml\nexamples:\n  - ask: {{op: {op}}}\n    expect: {expect}\n```\n\n"
    )
}

fn project(rules: &str, reply: &str) -> Folder {
    let folder = Folder::new();
    folder.write("spec/rules.md", rules);
    folder.write("engine.sh", ENGINE);
    folder.write("reply.txt", reply);
    folder.write("renuncio.toml", "engine = 'sh engine.sh'\n");
    folder
}

fn scenario(server: &str, step: &str) -> String {
    format!(
        "# S [decision: s]\n\n```yaml\nscenarios:\n  - steps:\n      - a connects\n      - {step}\n```\n\n\
         ```yaml\nserver:\n  {server}\n```\n"
    )
}

fn rerun(run: &Run, id: &str, folder: &Folder) -> Run {
    let report = run.json();
    paste(
        item(&report["decisions"], "id", id)["rerun"]
            .as_str()
            .unwrap(),
        folder.root(),
    )
}

#[test]
fn a_failure_says_where_the_reply_differs() {
    let folder = project(
        &decision("a", "x", "{board: [X, X, O]}"),
        r#""board":["X","O","O"]"#,
    );
    folder
        .shell("check")
        .exits(1)
        .says(r#"`board` lacks ["X"] and has the extra ["O"]"#);
}

#[test]
fn a_near_miss_fails_with_what_to_write() {
    for (expect, reply, advice) in [
        (
            "{rank: [a, b]}",
            r#""rank":["b","a"]"#,
            r#"write `{$set: ["a","b"]}`"#,
        ),
        ("{winer: null}", r#""winner":"X""#, "did you mean `winner`?"),
        (
            "{melds: {}, n: 1}",
            r#""melds":{"a":1},"n":1"#,
            "`{$exactly: {}}`",
        ),
    ] {
        let folder = project(&decision("a", "x", expect), reply);
        let lax = folder.shell("check --no-strict --format json").exits(1);
        rerun(&lax, "a", &folder).exits(1).says(advice);
    }
}

#[test]
fn strict_fails_the_makers_skipped_tests() {
    let passing = decision("a", "x", "{n: 1}");
    for (skipped, reason) in [
        (decision("b", "xx", "{n: 2}"), "`xx` is not offered"),
        (
            scenario("path: /", "a gets nothing"),
            "no server is under test",
        ),
    ] {
        let folder = project(&format!("{passing}{skipped}"), r#""n":1"#);
        folder.shell("check").exits(1).says(reason);
        folder.shell("check --no-strict").exits(0).says("skip");
        folder.shell("check --only a").exits(0);
        folder.write("renuncio.toml", "engine = 'sh engine.sh'\nstrict = false\n");
        folder.shell("check").exits(0).says(reason);
        folder.shell("check --strict").exits(1);
    }
}

#[test]
fn what_the_engine_does_not_play_takes_one_line_and_passes_under_strict() {
    let folder = Folder::new();
    folder.write(
        "engine.sh",
        ENGINE.replace(r#"["x"]"#, r#"["cuatrola.daily"]"#),
    );
    folder.write("reply.txt", r#""seed":"1""#);
    folder
        .shell("check --engine 'sh engine.sh' --write-known")
        .exits(0);
    let run = folder
        .shell("check --engine 'sh engine.sh' --strict")
        .exits(0);
    let run = run
        .says("the fuzz and records of checkers, cuatrola, escoba, shedding")
        .never_says("fuzz.escoba");
    assert_eq!(run.stdout.matches("not played by").count(), 1, "{run}");
    run.never_says("escoba.md:").says("escoba.md");
}

#[test]
fn failed_records_are_named() {
    support::shell("check --only 'pinned.*' --plant play.partner-winning=follow-only")
        .exits(1)
        .says("FAIL pinned.cuatrola.");
}

#[test]
fn a_test_that_cannot_fail_is_refused_at_its_line() {
    let watch = |keys: &str| {
        scenario(
            &format!("watch: [{{decision: s, {keys}}}]"),
            "a gets nothing",
        )
    };
    for (rules, line) in [
        (decision("a", "x", "{index:1}"), 6),
        (
            decision("a", "x", "\n      n: 1\n      seat: {points: 1,000}"),
            8,
        ),
        (decision("a", "x", "{state: {}}"), 6),
        (decision("a", "x, card:1o", "{error: true}"), 5),
        (
            decision(
                "a",
                "cuatrola.legal, trump: o, hand: [1o]",
                "{cards: {$not: [13o]}}",
            ),
            5,
        ),
        (scenario("path: /", "a gets no: {type=welcome}"), 7),
        (scenario("path: /", "a gets no: {type: “welcome”}"), 7),
        (scenario("path: /", "a gets no: type:welcome"), 7),
        (scenario("path: /", "a gets no:"), 7),
        (scenario("path: /", "a gets: {}"), 7),
        (scenario("path: /", "a sends: {type:guest}"), 7),
        (watch("never: [{type:deal}]"), 12),
        (watch("never: [type:deal]"), 12),
        (watch("secrets: [“1o”]"), 12),
        (watch("secrets: [1o], reset: [{}]"), 12),
    ] {
        project(&rules, r#""index":0"#)
            .shell("check")
            .exits(2)
            .complains(&format!("rules.md:{line}:"));
    }
}

#[test]
fn a_built_in_games_example_takes_matchers() {
    let ask = "cuatrola.legal, trump: o, trick: [], hand: [1o, 3c]";
    for (expect, code) in [
        ("{cards: {$contains: 1o, $length: 2}}", 0),
        ("{cards: {$not: {$contains: 3c}}}", 1),
    ] {
        let folder = Folder::new();
        folder.write("spec/rules.md", decision("a", ask, expect));
        folder.shell("check").exits(code);
    }
}

#[test]
fn a_rerun_command_runs_whatever_the_id() {
    let folder = project(&decision("-a", "x", "{n: 2}"), r#""n":1"#);
    rerun(&folder.shell("check --format json").exits(1), "-a", &folder).exits(1);

    let folder = Folder::new();
    folder.write(
        "spec/rules.md",
        decision("a", "cuatrola.points, cards: [1o]", "{points: 11}"),
    );
    folder.write(
        "fixtures/case.json",
        r#"{"format": 1, "game": "cuatrola", "decision": "one, two ",
            "ask": {"op": "cuatrola.points", "cards": ["1o"]}, "expect": {"points": 0}}"#,
    );
    rerun(
        &folder.shell("check --format json").exits(1),
        "one, two ",
        &folder,
    )
    .exits(1);
}

#[test]
fn long_numbers_keep_every_digit() {
    const LONG: &str = "340282366920938463463374607431768211455";
    let rules = decision(
        "a",
        &format!("x, rng: !!int {LONG}, board: {LONG}"),
        &format!("{{rng: {LONG}}}"),
    );
    let folder = project(&rules, &format!(r#""rng":{LONG}"#));
    folder.shell("check").exits(0);
    assert!(
        folder
            .read("requests.txt")
            .contains(&format!(r#""rng":{LONG},"board":"{LONG}""#))
    );
    folder.edit("reply.txt", "455", "454");
    folder.shell("check").exits(1).says("768211454");
}

#[test]
fn an_engines_state_comes_back_to_it_exactly() {
    const STATE: &str =
        r#""state":{"rng":303000000000000000000000000000000000001,"luck":0.18500000000000000123}"#;
    let folder = project(
        &decision("a", "x", "{n: 1}"),
        &format!(r#"{STATE},"seats":1,"seat":0,"moves":[1]"#),
    );
    folder.edit(
        "engine.sh",
        r#"["x"]"#,
        r#"["game.new","game.legal","game.apply"]"#,
    );
    // It exits at the first move, since this game would never end.
    folder.edit("engine.sh", "    *) ", "    *game.apply*) exit ;;\n    *) ");
    folder.shell("fuzz --hands 1").exits(1);
    assert!(folder.read("requests.txt").contains(STATE));
}

#[test]
fn the_rust_api_is_strict_unless_it_is_told_not_to_be() {
    let folder = Folder::new();
    let rules = decision("a", "x", "{op: x}") + &decision("b", "y", "{n: 1}");
    let rules = folder.write("rules.md", rules);
    let engine = Engine::new().on("x", |request: Value| request);
    assert!(!engine.check(&rules).unwrap().passed());
    let lax = engine.no_strict();
    assert!(lax.check(&rules).unwrap().passed());
    assert!(!lax.strict().check(&rules).unwrap().passed());
}
