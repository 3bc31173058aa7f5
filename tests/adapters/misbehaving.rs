//! Children that break as processes. Each is a finding with its cause, and never a hang of ours.

use std::process::{Command, Stdio};
use std::time::Duration;

use super::{command, with_engine};
use crate::support::{Folder, Run, repo};

const COMMANDS: [&str; 4] = ["check", "fuzz --hands 50", "replay 1", "prove --quick"];

fn engine(habit: &str) -> String {
    format!("python3 fixtures/misbehaving/engine.py {habit}")
}

fn fuzz(habit: &str, timeout_seconds: u32) -> Run {
    let words = format!("fuzz --hands 50 --jobs 1 --timeout {timeout_seconds}");
    with_engine(&words, &engine(habit))
}

#[test]
fn an_engine_that_is_not_there_is_exit_2() {
    for words in COMMANDS {
        with_engine(words, "no-such-engine")
            .exits(2)
            .complains("no-such-engine");
    }
}

#[test]
fn a_crash_at_start_up_is_exit_1_with_the_end_of_stderr() {
    for words in COMMANDS {
        with_engine(words, "sh -c 'echo cannot $((6 * 7)) >&2; exit 3'")
            .exits(1)
            .says("exited with code 3")
            .says("cannot 42");
    }
}

#[test]
fn an_engine_that_offers_nothing_is_exit_2() {
    let idle = r#"sh -c 'read -r hello; echo "{\"id\":1,\"ops\":[]}"; cat >/dev/null'"#;
    for words in COMMANDS {
        with_engine(words, idle).exits(2);
    }
}

#[test]
#[ignore = "needs Python"]
fn every_command_names_a_crash_its_request_and_its_last_words() {
    for words in COMMANDS {
        with_engine(words, &engine("crash"))
            .exits(1)
            .says("crash")
            .says("cuatrola.legal")
            .says("RuntimeError: two cards are too many");
    }
}

#[test]
#[ignore = "needs Python"]
fn the_request_behind_a_crash_is_found_though_earlier_replies_were_lost() {
    let words = "fuzz --hands 50 --jobs 1 --format json";
    let report = with_engine(words, &engine("crash-with-replies-unsent"))
        .exits(1)
        .json();
    let trick = &report["failures"][0]["trouble"]["request"]["trick"];
    assert_eq!(trick.as_array().map(Vec::len), Some(2), "{report:#}");
}

#[test]
#[ignore = "needs Python"]
fn each_habit_that_shows_at_once_is_named() {
    for (habit, cause) in [
        ("crash-leaving-a-child", "exited with code 4"),
        ("flood-one-line", "a line of over 16 MiB"),
        ("flood-lines", "MiB of output and no reply"),
        ("flood-stderr", "MiB of output and no reply"),
        ("close-stdout", "closed its stdout"),
        ("wrong-id", "the reply has id 3"),
        ("wrong-type", "bad reply"),
        ("unknown-card", "7z"),
    ] {
        fuzz(habit, 60).exits(1).says(cause).says("cuatrola.legal");
    }
}

#[test]
#[ignore = "needs Python"]
fn silence_is_a_hang_with_a_hint_and_no_broken_rule() {
    for (habit, clue) in [
        ("hang", "thinking"),
        ("no-flush", "hang"),
        ("python-repr", "{'id': "),
    ] {
        fuzz(habit, 2)
            .exits(1)
            .says("no reply within")
            .says("flushing")
            .says(clue)
            .never_says("play.");
    }
}

#[test]
#[ignore = "needs Python"]
fn banners_debug_prints_crlf_and_a_bom_are_harmless() {
    fuzz("chatty", 60).exits(0).never_says("Welcome");
}

fn assert_all_are_gone(pids: &str) {
    assert_eq!(pids.split_whitespace().count(), 3);
    for pid in pids.split_whitespace() {
        let state = Command::new("ps").args(["-o", "stat=", "-p", pid]).output();
        let state = String::from_utf8(state.unwrap().stdout).unwrap();
        assert!(
            state.trim().is_empty() || state.contains('Z'),
            "{pid} lives on"
        );
    }
}

#[test]
#[ignore = "needs Python, and Linux to reach the daemon"]
fn no_descendant_outlives_the_run() {
    let folder = Folder::new();
    fuzz(&format!("descendants '{}'", folder.path("pids")), 60).exits(0);
    assert_all_are_gone(&folder.read("pids"));
}

#[test]
#[ignore = "needs Python, and Linux to reach the daemon"]
fn no_descendant_outlives_ctrl_c() {
    let folder = Folder::new();
    let engine = engine(&format!("descendants '{}'", folder.path("pids")));
    let mut prove = command(repo(""), &["prove", "--jobs", "1", "--engine", &engine]);
    let mut prove = prove.stdout(Stdio::null()).spawn().unwrap();
    let listed = || std::fs::read(folder.path("pids")).is_ok_and(|pids| pids.ends_with(b"\n"));
    while !listed() && prove.try_wait().unwrap().is_none() {
        std::thread::sleep(Duration::from_millis(20));
    }
    let pid = rustix::process::Pid::from_child(&prove);
    rustix::process::kill_process(pid, rustix::process::Signal::INT).unwrap();
    assert_eq!(prove.wait().unwrap().code(), Some(130));
    assert_all_are_gone(&folder.read("pids"));
}
