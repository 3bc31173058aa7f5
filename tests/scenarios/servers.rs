//! What happens with a server that lacks control, is not there, or does not start.

use std::net::TcpListener;
use std::process::Stdio;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process, test_kill_process};

use super::puppet::{TOKEN, check, decision, status};
use crate::support::{BINARY, Folder, Run};

fn check_with(flag: &str, server: &str) -> Run {
    let folder = Folder::new();
    folder.write("rules.md", decision("any", "mark"));
    folder.renuncio(&["check", "--spec", "rules.md", flag, server])
}

#[test]
fn without_control_the_wall_clock_is_used_and_the_rest_is_skipped_by_name() {
    let document = [
        decision(
            "short",
            "ana hears: {frame: 1, delay: 50}\nwithin 1m, ana gets: 1",
        ),
        decision("long", "wait 3m"),
        decision("rigged", "control sends: {say: 1}"),
    ]
    .concat();
    let report = check(&document, "", &["--format", "json", "--no-strict"])
        .exits(0)
        .json();
    let statuses = ["short", "long", "rigged"].map(|id| status(&report, id));
    assert_eq!(statuses, ["pass", "skip", "skip"]);
    check(&document, "", &[])
        .says("over two minutes")
        .says("RENUNCIO_CONTROL_TOKEN is not set");
}

#[test]
fn a_scenario_is_skipped_where_control_does_not_offer_what_it_needs() {
    let needing = |word| {
        decision(word, "mark").replace("- steps:", &format!("- needs: [{word}]\n    steps:"))
    };
    let report = check(
        &(needing("deal") + &needing("rating")),
        TOKEN,
        &["--format", "json", "--no-strict"],
    )
    .json();
    assert_eq!(
        ["deal", "rating"].map(|id| status(&report, id)),
        ["pass", "skip"]
    );
}

#[test]
fn a_server_that_cannot_be_reached_or_started_is_no_verdict() {
    // It accepts no WebSocket: the handshake times out.
    let silent = TcpListener::bind("127.0.0.1:0").unwrap();
    check_with(
        "--server",
        &format!("ws://{}", silent.local_addr().unwrap()),
    )
    .exits(2)
    .complains("cannot connect to ws://127.0.0.1:");
    check_with("--server", "127.0.0.1")
        .exits(2)
        .complains("is not a WebSocket address");
    check_with("--server-cmd", "./no-such-server")
        .exits(2)
        .complains("cannot start the server");
    check_with("--server-cmd", "sh -c 'echo no database >&2; exit 3'")
        .exits(2)
        .complains("no database");
}

#[test]
fn ctrl_c_leaves_no_server_behind() {
    let folder = Folder::new();
    let server = "echo $$ > pid.new; mv pid.new pid; exec \"$0\" serve --listen 127.0.0.1:0";
    let server = shell_words::join(["sh", "-c", server, BINARY]);
    folder.write("rules.md", decision("slow", "wait 100s"));
    let mut command = folder.command(&["check", "--spec", "rules.md", "--server-cmd", &server]);
    let mut check = command
        .stdout(Stdio::null())
        .stderr(Stdio::null())
        .spawn()
        .unwrap();
    while !folder.root().join("pid").exists() {
        assert_eq!(check.try_wait().unwrap(), None);
        std::thread::sleep(Duration::from_millis(10));
    }
    let server = Pid::from_raw(folder.read("pid").trim().parse().unwrap()).unwrap();
    assert!(test_kill_process(server).is_ok());

    kill_process(Pid::from_child(&check), Signal::INT).unwrap();
    assert_eq!(check.wait().unwrap().code(), Some(130));
    assert!(test_kill_process(server).is_err());
}
