//! `simulate` passes a sound server, and turns each planted fault into a scenario that shows it.

use std::process::Command;

use serde_json::Value;

use crate::support::{BINARY, Folder, Run, paste, renuncio, repo, run};

/// Each fault, and the check of the model that must catch it.
const COMMON_FAULTS: &[(&str, &str)] = &[
    ("online.hidden-cards=leaked-card", "hidden-cards"),
    ("online.turn-seconds=21", "waiting"),
    ("online.bid-is-a-turn=untimed-bids", "waiting"),
    ("online.kick-costs-as-leaving=cheap-kick", "leaving-cost"),
];

const RARER_FAULTS: &[(&str, &str)] = &[
    ("online.automatic-move=illegal-timeout", "legal-moves"),
    ("online.own-turn-only=any-seat", "legal-moves"),
    (
        "online.substitute-never-cantes=substitute-cantes",
        "legal-moves",
    ),
    ("online.spectator-view=returning-spectator", "hidden-cards"),
    ("online.move-resets=misses-stay", "waiting"),
    ("online.reconnect-clock=clock-restarts", "waiting"),
    ("online.return-ends-hold=old-hold", "waiting"),
    ("online.leave-quote=low-quote", "leaving-cost"),
    (
        "online.durable-free-leaves=forgotten-leaves",
        "leaving-cost",
    ),
    ("online.leaver-loses=leaver-wins", "leaving-never-gains"),
    ("online.charged-once=charged-twice", "settled-once"),
    ("online.durable-results=unsaved-rating", "rating-sum"),
    ("online.private-unrated=rated-rooms", "leaving-cost"),
    ("online.one-at-a-time=second-seat", "one-seat"),
    ("online.forfeit=no-forfeit", "tables-end"),
];

fn simulate(flags: &str) -> Run {
    paste(
        &format!("renuncio simulate --format json {flags}"),
        repo(""),
    )
}

#[test]
fn a_sound_server_passes_and_a_seed_always_gives_the_same_run() {
    let run = |seed| {
        simulate(&format!("--players 40 --hours 0.3 --seed {seed}"))
            .exits(0)
            .json()
    };
    let report = run(1);
    assert_eq!(report["longest_wait_ms"], 28_000);
    assert_eq!(report["reached"], run(1)["reached"]);
    assert_ne!(report["reached"], run(2)["reached"]);
}

#[test]
fn the_model_follows_other_rules() {
    let sets = "--set online.turn-seconds=5 --set online.misses-to-kick=3 --set deal.throw-in=15 --set cante.per-trick=2";
    let report = simulate(&format!("--players 30 --hours 0.2 {sets}"))
        .exits(0)
        .json();
    assert_eq!(report["longest_wait_ms"], 5000 + 8000 + 8000);
}

#[test]
fn a_fault_is_caught_and_its_scenario_shows_it_over_websocket() {
    catch_and_paste(COMMON_FAULTS, BINARY);
}

#[test]
#[ignore = "slow without optimization: ci/servers.sh runs it on the release binary in $RENUNCIO"]
fn so_is_each_rarer_fault() {
    catch_and_paste(
        RARER_FAULTS,
        &std::env::var("RENUNCIO").unwrap_or(BINARY.into()),
    );
}

/// The scenario must pass on the sound server, and fail on the faulty one.
fn catch_and_paste(faults: &[(&str, &str)], binary: &str) {
    let folder = Folder::new();
    let renuncio = |words: &str| {
        let mut command = Command::new(binary);
        command
            .args(words.split(' '))
            .args(["--format", "json"])
            .current_dir(folder.root());
        run(command, "")
    };
    let mut document = std::fs::read_to_string(repo("spec/online.md")).unwrap();
    let mut pasted = Vec::new();
    for (number, (fault, check)) in faults.iter().enumerate() {
        let report = renuncio(&format!("simulate --players 12 --hours 24 --plant {fault}"))
            .exits(1)
            .json();
        let failure = &report["failure"];
        assert_eq!(failure["check"], *check, "{fault}: {failure}");
        let scenario = failure["scenario"].as_str().unwrap();
        document += &format!("\n## Found [decision: found.n{number}]\n\n```yaml\n{scenario}```\n");
        pasted.push((format!("found.n{number}"), fault));
    }
    folder.write("online.md", document);
    renuncio("check --spec online.md --only found.*").exits(0);
    for (id, fault) in pasted {
        let run = renuncio(&format!(
            "check --spec online.md --only {id} --plant {fault}"
        ))
        .exits(1);
        let has_failed = |one: &Value| one["id"] == id && one["status"] == "fail";
        assert!(
            run.json()["decisions"]
                .as_array()
                .unwrap()
                .iter()
                .any(has_failed),
            "{run}"
        );
    }
}

#[test]
fn the_command_in_a_failure_reproduces_it() {
    let first = simulate("--players 8 --seed 7 --runs 3 --plant online.seat-hold-seconds=10")
        .exits(1)
        .json();
    let command = first["failure"]["reproduce"].as_str().unwrap();
    let again = paste(&format!("{command} --format json"), repo(""))
        .exits(1)
        .json();
    assert_eq!(again["failure"], first["failure"]);
}

#[test]
fn a_run_that_is_too_large_is_refused() {
    simulate("--players 2000 --hours 100")
        .exits(2)
        .complains("--runs");
    simulate("--hours nan").exits(2).complains("give a number");
}

#[test]
fn load_plays_every_table_out_and_times_a_turn_at_each() {
    let flags = [
        "load",
        "--tables",
        "2",
        "--think-ms",
        "0",
        "--format",
        "json",
    ];
    let report = renuncio(&[&flags[..], &["--set", "online.turn-seconds=10"]].concat())
        .exits(0)
        .json();
    let run = &report["runs"][0];
    assert_eq!(run["timer_lateness"]["count"], 2);
    // A match to 5 with no bids has at least three hands of 24 moves.
    assert!(run["move_latency"]["count"].as_u64().unwrap() >= 2 * (3 * 24 - 1));
}

#[test]
fn the_report_is_the_same_at_any_number_of_jobs() {
    let run =
        |jobs: u8| simulate(&format!("--players 8 --hours 0.1 --runs 4 --jobs {jobs}")).exits(0);
    assert_eq!(run(1).stdout, run(3).stdout);
}
