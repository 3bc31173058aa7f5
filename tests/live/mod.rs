//! Our own server at a table, refereed by the rule code of `examples/cuatrola`.

use crate::support::{BINARY, Run, renuncio};

/// The server runs in the repository, so it takes its rules from `spec/` and not from the example.
fn referee(command: &[&str], server_flags: &str) -> Run {
    let binary = shell_words::quote(BINARY);
    let server = format!("{binary} serve --test-control --listen {{port}} {server_flags}");
    let rules = "examples/cuatrola/RULES.md";
    renuncio(&[command, &["--spec", rules, "--server-cmd", &server]].concat())
}

#[track_caller]
fn blames(plant: &str, decision: &str) {
    let run = referee(&["fuzz", "--hands", "20"], &format!("--plant {plant}")).exits(1);
    run.says(&format!("FAIL {decision} "));
}

#[test]
fn the_sound_server_is_held_to_every_decision() {
    referee(&["check", "--hands", "100"], "")
        .exits(0)
        .says("38 passed");
}

#[test]
fn a_fault_in_its_engine_is_blamed_from_the_frames_alone() {
    blames("play.must-trump=need-not-trump", "play.must-trump");
    blames("play.next-lead=leader-keeps-lead", "play.next-lead");
}
