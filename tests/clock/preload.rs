//! Holds each way of keeping time in `servers/` to the millisecond, or sees it refused.
//!
//! The tests that need Node and Python are ignored here, and run by `ci/servers.sh`.

use std::io::{Read, Write};
use std::net::TcpListener;
use std::time::Duration;

use super::decisions_that;
use crate::support::{BINARY, Folder, Run, repo, run};

const SERVER_BLOCK: &str = "
```yaml
server:
  clock: preload
  sequences:
    asks:
      takes: [path, done]
      steps:
        - ana requests: {path: $path}
        - ana gets: {json: {done: $done}}
```
";

const NODE_WAYS: &str = "timeout imported promise promisified scheduler abort socket interval \
    refreshed cleared zero work context service stored now date subclass performance hrtime \
    bigint uptime intl vm sandbox";
const PYTHON_WAYS: &str = "sleep timer event join lock queue simple-queue future select poll \
    epoll socket sched deadline asyncio wait-for work service stored time time-ns monotonic \
    perf-counter gettime datetime aware today logging sqlite untrusted";

fn node() -> String {
    shell_words::join(["node", &repo("tests/clock/servers/ways.mjs")])
}

fn python() -> String {
    shell_words::join(["python3", &repo("tests/clock/servers/ways.py")])
}

fn decision(way: &str) -> String {
    let midway = match way {
        "stored" => "server restarts",
        _ => "asks: {path: /done, done: false}",
    };
    format!(
        "
## Twenty seconds [decision: {way}]

```yaml
scenarios:
  - steps:
      - asks: {{path: /start/{way}, done: false}}
      - wait 12345ms
      - {midway}
      - wait until just before 20s
      - asks: {{path: /done, done: false}}
      - wait until 20s
      - asks: {{path: /done, done: true}}
```
"
    )
}

/// Stands for a database: it replies late, on the wall clock.
fn slow_service() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("http://{}/", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        for mut client in listener.incoming().flatten() {
            let _ = client.read(&mut [0; 4096]);
            std::thread::sleep(Duration::from_millis(100));
            let _ = client.write_all(b"HTTP/1.1 200 OK\r\ncontent-length: 2\r\n\r\nok");
        }
    });
    url
}

fn check_in(folder: &Folder, server: &str, ways: &str) -> Run {
    let decisions: String = ways.split(' ').map(decision).collect();
    folder.write("spec/rules.md", SERVER_BLOCK.to_owned() + &decisions);
    let mut command = folder.command(&["check", "--format", "json", "--server-cmd", server]);
    command.env("SLOW_SERVICE", slow_service());
    run(command, "")
}

fn check(server: &str, ways: &str) -> Run {
    check_in(&Folder::new(), server, ways)
}

#[track_caller]
fn assert_all(status: &str, run: Run, ways: &str) {
    let report = run.exits(i32::from(status == "fail")).json();
    assert_eq!(decisions_that(status, &report).join(" "), ways);
}

#[track_caller]
fn assert_no_verdict(run: Run, reason: &str) {
    run.exits(2).complains("no verdict").complains(reason);
}

#[test]
#[ignore = "needs Node"]
fn each_way_of_node_is_exact() {
    assert_all("pass", check(&node(), NODE_WAYS), NODE_WAYS);
}

#[test]
#[ignore = "needs Python"]
fn each_way_of_python_is_exact() {
    assert_all("pass", check(&python(), PYTHON_WAYS), PYTHON_WAYS);
}

#[test]
#[ignore = "needs Node and Python"]
fn one_millisecond_early_or_late_fails() {
    for (server, ways) in [(node(), "timeout now"), (python(), "asyncio timer time")] {
        for error_ms in [-1, 1] {
            assert_all("fail", check(&format!("{server} {error_ms}"), ways), ways);
        }
    }
}

#[test]
#[ignore = "needs Node and Python"]
fn the_clock_reaches_through_wrappers() {
    let folder = Folder::new();
    let manifest = serde_json::json!({"scripts": {"start": node()}});
    folder.write("package.json", manifest.to_string());
    let in_shell = shell_words::join(["sh", "-c", &format!("{}; exit", python())]);
    let spawn = "import subprocess, sys; subprocess.run(sys.argv[1:])";
    let from_python = format!("python3 -c '{spawn}' {}", node());
    for server in ["npm start --no-update-notifier", &in_shell, &from_python] {
        assert_all("pass", check_in(&folder, server, "stored"), "stored");
    }
}

#[test]
#[ignore = "needs Node and Python"]
fn a_clock_out_of_reach_gives_no_verdict() {
    for (server, way, reason) in [
        (node(), "worker", "worker thread"),
        (node(), "child", "another process, `sleep 20`"),
        (node(), "command", "another process, `date`"),
        (node(), "atomics", "Atomics.wait"),
        (python(), "signal", "with a signal"),
        (
            python(),
            "unseen",
            "wrote to a client while the clock stood",
        ),
        (python(), "child", "another process"),
        (python(), "ctypes", "`sleep` in the C library"),
        (python(), "foreign", "has timers of its own"),
    ] {
        assert_no_verdict(check(&server, way), reason);
    }
}

#[test]
#[ignore = "needs Node"]
fn a_wrapper_that_drops_the_preload_gives_no_verdict() {
    let server = format!("env NODE_OPTIONS= {}", node());
    assert_no_verdict(check(&server, "timeout"), "the preload is not in");
}

#[test]
#[ignore = "needs Python"]
fn a_port_that_two_processes_share_gives_no_verdict() {
    // The second listens while the clock still waits for the first to finish its work.
    let script = "import os, select, socket
listener = socket.socket()
listener.bind(('127.0.0.1', int(os.environ['PORT'])))
first, second = socket.socketpair()
if os.fork():
    second.recv(1), listener.listen(), second.send(b'!')
else:
    listener.listen(), first.send(b'!')
    while not select.select([first], [], [], 0)[0]: pass
select.select([], [], [])";
    let server = shell_words::join(["python3", "-c", script]);
    assert_no_verdict(check(&server, "sleep"), "several processes");
}

#[test]
fn a_server_in_another_language_gives_no_verdict() {
    let server = shell_words::join([BINARY, "serve", "--listen", "{port}"]);
    assert_no_verdict(check(&server, "timeout"), "must be Node or Python");
}

#[test]
#[ignore = "needs Node"]
fn a_service_on_the_wall_clock_is_named() {
    check(&node(), "service")
        .exits(0)
        .says("does not reach the service at 127.0.0.1:");
}

#[test]
fn the_wall_clock_gives_the_tolerance_of_each_decision_that_it_timed() {
    let folder = Folder::new();
    let decision = |id: &str, step: &str| {
        format!("## {id} [decision: {id}]\n\n```yaml\nscenarios: [{{steps: [{step}]}}]\n```\n\n")
    };
    let document = "```yaml\nserver: {tolerance: 30ms}\n```\n\n".to_owned()
        + &decision("timed", "wait until 10ms")
        + &decision("untimed", "mark");
    folder.write("spec/rules.md", document);
    folder
        .shell("check --realtime")
        .exits(0)
        .says("1 test; timers to within 30 ms")
        .says("The timers of 1 decision were checked on the wall clock, to within 30 ms");
    let report = folder.shell("check --realtime --format json").json();
    assert_eq!(report["decisions"][0]["tolerance_ms"], 30);
    assert!(report["decisions"][1].get("tolerance_ms").is_none());
}
