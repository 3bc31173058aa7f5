//! `simulate` and `load` on a server that is not ours, from a document's crowd.

use serde_json::Value;

use super::puppet::scenario;
use super::table::{SERVER_BLOCK, against};
use crate::support::{Folder, item, run};

const CROWD: &str = "
```yaml
server:
  crowd:
    players: [ana, ben]
    start: a game
    actions: {plays: 6, resigns: 2, drops: 1, sits: 3, wait 20s: 1}
  watch:
    - {decision: table.hidden, secrets: [KH]}
```

## Cards are hidden [decision: table.hidden]

## A game ends once [decision: table.once]

```js rule
rule.frames((clients) =>
  Object.values(clients).every((frames) => frames.filter((frame) => frame.ev === 'over').length <= 1));
```
";

fn steps(failure: &Value) -> Vec<&str> {
    let lines = failure["scenario"].as_str().unwrap().lines().skip(3);
    lines
        .map(|line| line.trim_start_matches([' ', '-']))
        .collect()
}

fn found(fault: &'static str, crowd: &str) -> Value {
    let report = against(fault, crowd, "simulate --format json")
        .exits(1)
        .json();
    assert_eq!(report["failure"]["failed_replays"], 3, "{report}");
    report["failure"].clone()
}

#[test]
fn a_sound_server_passes_and_a_seed_always_gives_the_same_run() {
    let run = |seed| {
        let words = format!("simulate --runs 6 --seed {seed} --no-strict --format json");
        against("none", CROWD, &words).exits(0).json()
    };
    let report = run(1);
    let mut counts = report["reached"].as_object().unwrap().values();
    assert!(counts.all(|times| times.as_u64() > Some(0)), "{report}");
    assert!(report["races"].as_u64() > Some(0));
    assert_eq!(report["reached"], run(1)["reached"]);
    assert_ne!(report["reached"], run(9)["reached"]);
}

#[test]
fn a_race_is_found_and_shrunk_to_a_scenario_that_check_fails() {
    let failure = found("race", CROWD);
    assert_eq!(failure["decision"], "table.once");
    let steps = steps(&failure);
    assert_eq!(steps[..2], ["a game", "together:"]);
    assert!(
        steps.len() == 4 && steps[2..].iter().all(|step| step.ends_with("resigns")),
        "{steps:?}"
    );

    let pasted = format!(
        "{CROWD}\n```yaml\n{}```\n",
        failure["scenario"].as_str().unwrap()
    );
    let status = |fault| {
        let report = against(fault, &pasted, "check --only table.once --format json").json();
        item(&report["decisions"], "id", "table.once")["status"].clone()
    };
    assert_eq!([status("race"), status("none")], ["fail", "pass"]);
}

#[test]
fn a_leak_on_return_is_found_by_the_watch() {
    let failure = found("leak", CROWD);
    assert_eq!(failure["decision"], "table.hidden");
    assert_eq!(failure["shrunk_actions"], 3, "{failure}");
}

#[test]
fn a_card_in_a_random_id_is_a_leak_only_if_it_comes_again() {
    let document = CROWD.to_owned() + &scenario("seats", "a game");
    for words in ["check --no-strict", "simulate --runs 1 --no-strict"] {
        against("lucky-id", &document, words).exits(0);
        against("leak-in-id", &document, words)
            .exits(1)
            .says("got KH at `note`");
    }
}

#[test]
fn a_step_that_fails_for_one_choice_keeps_that_choice() {
    let failure = found("deaf-to-three", CROWD);
    assert_eq!(failure["decision"], Value::Null);
    let steps = steps(&failure);
    assert!(
        matches!(
            steps[..],
            ["a game", .., "let: {pick: 2}", "ana plays" | "ben plays"]
        ),
        "{steps:?}"
    );
}

#[test]
fn a_crowd_that_cannot_play_is_no_pass() {
    let block = "\n```yaml\nserver:\n  sequences:\n    bids: [$me gets: {ev: auction}, $me sends: 1]\n```\n";
    let with = |actions| CROWD.replace("plays: 6, resigns: 2, drops: 1, sits: 3", actions) + block;
    against("none", &with("bids: 1"), "simulate --runs 1")
        .exits(2)
        .complains("nothing was tested");
    against("none", &with("bids: 1"), "load --tables 1 --seconds 2")
        .exits(2)
        .complains("nothing was timed");
    against("none", &with("bids: 1, plays: 2"), "simulate --runs 1")
        .exits(1)
        .says("bids untested: it was never taken");
    against("none", &with("plais: 1"), "simulate")
        .exits(2)
        .complains("unknown step or sequence");
    against("none", &with("plays: 0"), "simulate")
        .exits(2)
        .complains("rules.md:");
}

#[test]
fn load_times_every_move_and_keeps_the_checks() {
    let crowd = CROWD.replace(
        "resigns: 2, drops: 1, sits: 3, wait 20s: 1}",
        "wait 1s: 1}\n    until: {ev: over}",
    );
    let words = "load --tables 3 --think-ms 0 --seconds 200 --no-strict --format json";
    let report = against("none", &crowd, words).exits(0).json();
    assert_eq!(report["runs"][0]["played_out"], 3);
    assert_eq!(report["runs"][0]["move_latency"]["count"], 3 * 6);
    against("none", &crowd, &words.replace(" --no-strict", ""))
        .exits(1)
        .says("its watch saw no frame");
    against("none", &crowd.replace("<= 1", "=== 0"), words)
        .exits(1)
        .says("table 3: table.once");
    against("none", &crowd.replace("[KH]", "[ben]"), words)
        .exits(1)
        .says("table 3: table.hidden");
}

#[test]
fn load_fails_a_timer_that_is_early() {
    let stalls = "\n```yaml\nserver:\n  sequences:\n    stalls:\n      - $me sends: {do: resign}\n      - after 100s, $me gets: {ev: resigned}\n```\n";
    let crowd = CROWD.replace("plays: 6, resigns: 2, drops: 1, sits: 3", "stalls: 1") + stalls;
    against("none", &crowd, "load --tables 1 --think-ms 0")
        .exits(1)
        .says("ms early");
}

#[test]
fn a_watch_that_never_saw_a_secret_is_not_shown_as_passed() {
    let report = against("none", CROWD, "simulate --runs 6 --seed 1 --format json")
        .exits(1)
        .json();
    assert_eq!(
        [&report["checked"][0], &report["unchecked"][0]],
        ["table.once", "table.hidden"]
    );
    let document = CROWD.to_owned() + &scenario("plain", "a game\nana resigns");
    let report = against("none", &document, "check --no-strict --format json").json();
    let status = |id| item(&report["decisions"], "id", id)["status"].clone();
    assert_eq!(
        [status("table.once"), status("table.hidden")],
        ["pass", "skip"]
    );
}

#[test]
fn in_a_makers_project_our_server_is_not_tested_unasked() {
    let folder = Folder::new();
    folder.write("renuncio.toml", "spec = 'rules.md'");
    for document in [scenario("plain", "mark"), format!("{SERVER_BLOCK}{CROWD}")] {
        folder.write("rules.md", document);
        for command in ["simulate", "load"] {
            folder.shell(command).exits(2).complains("name your server");
        }
    }
    folder
        .shell("simulate --built-in --players 4 --hours 0.05")
        .exits(0);
    against("none", &scenario("plain", "mark"), "load")
        .exits(2)
        .complains("a `crowd`");
}

#[test]
fn a_crowd_goes_to_no_other_machine_unless_allowed() {
    // The unset variable would end the run before any connection, were the guard not there.
    let unset = "\n```yaml\nserver: {values: {key: $env.UNSET_KEY}}\n```\n";
    let folder = Folder::new();
    folder.write("rules.md", format!("{SERVER_BLOCK}{CROWD}{unset}"));
    for words in [
        "load --server ws://game.invalid",
        "simulate --server ws://game.invalid",
        "load --server-cmd true --http https://game.invalid",
    ] {
        let mut command = folder.command(&words.split(' ').collect::<Vec<_>>());
        command.args(["--spec", "rules.md"]).env_remove("UNSET_KEY");
        run(command, "")
            .exits(2)
            .complains("game.invalid is not this machine");
    }
}
