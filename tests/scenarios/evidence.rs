//! A step, a watch or an invariant passes only where the server could have failed it.

use std::net::TcpListener;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use tokio_tungstenite::tungstenite::{self, Message};

use super::puppet::{self, TOKEN, check, decision, scenario, status};
use crate::support::{BINARY, Folder, Run};

/// Each of `cases` has steps, and the status that they must get.
fn assert_statuses(token: &str, cases: &[(&str, &str)]) {
    let numbered = || cases.iter().enumerate();
    let document: String = numbered()
        .map(|(n, (steps, _))| decision(&format!("n{n}"), steps))
        .collect();
    let report = check(&document, token, &["--format", "json"]).json();
    for (n, (steps, expected)) in numbered() {
        assert_eq!(status(&report, &format!("n{n}")), *expected, "{steps}");
    }
}

fn check_at(url: &str, document: &str) -> Run {
    let folder = Folder::new();
    folder.write("rules.md", document);
    folder.renuncio(&["check", "--spec", "rules.md", "--server", url])
}

#[test]
fn no_frame_is_no_evidence_on_a_closed_connection() {
    for token in [TOKEN, ""] {
        assert_statuses(
            token,
            &[
                (
                    "ana gets no: 1\nana gets nothing\nfor 10ms, ana gets no: 1",
                    "pass",
                ),
                ("ana sends: {close: 1011}\nana gets no: 1", "fail"),
                ("ana sends: {close: 1011}\nfor 1m, ana gets nothing", "fail"),
                ("ana drops\nana gets no: 1", "fail"),
                (
                    "ben connects\nana sends: {close: 1011}\nall get no: 1",
                    "fail",
                ),
                (
                    "ben connects\nana sends: {close: 1011}\nana is dropped\nall get no: 1",
                    "pass",
                ),
            ],
        );
    }
}

#[test]
fn on_the_wall_clock_the_whole_time_is_waited() {
    let document = |unwanted| {
        let steps = format!("ana hears: {{frame: 1, delay: 50}}\nfor 2s, ana gets no: {unwanted}");
        let block = "```yaml\nserver:\n  tolerance: 2s\n  sequences: {hears: {takes: [frame, delay], steps: [$me sends: {say: $frame, in: $delay}]}}\n```\n";
        block.to_owned() + &decision("quiet", &steps)
    };
    check_at(&puppet::start(), &document(1))
        .exits(1)
        .says("ana gets no 1 until");
    check_at(&puppet::start(), &document(2)).exits(0);
}

#[test]
fn with_no_barrier_a_gets_no_stays_short_of_the_moment() {
    let document = |moment| {
        let steps = format!(
            "ana sends: {{say: 1, in: 2000}}\nwait until just before {moment}\nana gets no: 1"
        );
        "```yaml\nserver: {tolerance: 1s}\n```\n".to_owned() + &decision("edge", &steps)
    };
    check_at(&puppet::start(), &document("2200ms")).exits(0);
    check_at(&puppet::start(), &document("4s")).exits(1);
}

#[test]
fn a_last_gets_no_also_holds_for_the_next_tick() {
    assert_statuses(
        TOKEN,
        &[
            ("ana hears: {frame: 1, delay: 50}\nana gets no: 1", "fail"),
            ("ana hears: {frame: 1, delay: 501}\nana gets no: 1", "pass"),
            (
                "ana hears: {frame: 1, delay: 50}\nana gets no: 1\nana hears: 2",
                "pass",
            ),
            (
                "ana hears: {frame: 1, delay: 50}\nwait until just before 50ms\nana gets no: 1",
                "pass",
            ),
        ],
    );
}

/// Takes 50 ms over `"slow"`, and answers `"who"` with the first thing that it dealt with.
fn start_slow_server() -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    let first = Arc::new(Mutex::new(None));
    std::thread::spawn(move || {
        for mut socket in listener.incoming().flatten().flat_map(tungstenite::accept) {
            let first = Arc::clone(&first);
            std::thread::spawn(move || {
                while let Ok(Message::Text(text)) = socket.read() {
                    if text.contains("slow") {
                        std::thread::sleep(Duration::from_millis(50));
                    }
                    let first = first.lock().unwrap().get_or_insert(text.clone()).clone();
                    if text.contains("who") {
                        let _ = socket.send(Message::Text(first));
                    }
                }
            });
        }
    });
    url
}

#[test]
fn with_no_barrier_a_send_is_not_overtaken() {
    let check = |first: &str| {
        let steps =
            format!("ana, ben connect\nana sends: slow\nben sends: who\nben gets next: {first}");
        let block = "```yaml\nserver: {tolerance: 1s}\n```\n";
        check_at(
            &start_slow_server(),
            &(block.to_owned() + &scenario("order", &steps)),
        )
    };
    check("slow").exits(0);
    check("who")
        .exits(1)
        .says("in keeping the clients' sends in order");
}

#[test]
fn a_running_server_that_dies_fails_even_a_scenario_that_expects_a_drop() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    std::thread::spawn(move || {
        let mut sockets = listener.incoming().flatten().flat_map(tungstenite::accept);
        let last = sockets.find_map(|mut it| it.read().is_ok().then_some(it));
        drop(listener);
        drop(last);
    });
    check_at(&url, &decision("fatal", "ana sends: 1\nana is dropped"))
        .exits(1)
        .says("the server stopped listening");
}

#[test]
fn a_trace_on_stderr_is_shown_by_every_command() {
    let script = r#"printf 'Error: no seat for sessionId=0123456789\n    at sit (a.js:1:2)\n' >&2
        exec "$0" serve --listen 127.0.0.1:$PORT"#;
    let server = shell_words::join(["sh", "-c", script, BINARY]);
    let folder = Folder::new();
    let block = "```yaml
server:
  tolerance: 10ms
  crowd: {players: [ana], start: ana connects, actions: {pings: 1}}
  sequences: {pings: [$me sends: {type: ping}, $me gets: {type: pong}]}
```\n";
    folder.write(
        "spec/rules.md",
        block.to_owned() + &decision("any", "ana pings"),
    );
    for command in [
        "check",
        "simulate --runs 1 --actions 2",
        "load --tables 1 --seconds 1 --think-ms 50",
    ] {
        let words = Vec::from_iter(command.split(' ').chain(["--server-cmd", &server]));
        (folder.renuncio(&words).exits(0))
            .says("Error: no seat for sessionId=*** at sit (a.js:1:2)");
    }
}

#[test]
fn a_watch_that_saw_no_secret_is_untested_beside_a_scenario_that_passes() {
    let run = |card: &str| {
        let watch = "\n```yaml\nserver: {watch: [{decision: puppet.hidden, secrets: [KH], own: [{hand: as $shown}]}]}\n```\n";
        let steps = format!("ana sends: {{say: {{hand: {card}}}}}");
        check(
            &(watch.to_owned() + &decision("hidden", &steps)),
            TOKEN,
            &["--strict"],
        )
    };
    run("KH")
        .exits(0)
        .never_says("spell them as the server does");
    run("51").says("spell them as the server does");
}

#[test]
fn an_invariant_is_untested_until_a_frame_that_it_is_about_has_come() {
    let once = "frames.filter((f) => f.ev === 'rated').length <= 1";
    for (rule, step, expected) in [
        (once, "ana sends: {say: {ev: rated}}", "pass"),
        (once, "repeat 2: [ana sends: {say: {ev: rated}}]", "fail"),
        (once, "ana sends: {say: {ev: rating}}", "skip"),
        ("frames.length < 5", "mark", "skip"),
        ("frames.length < 5", "ana hears: 1", "pass"),
        (
            "frames.every((f) => f.ev !== 'error')",
            "ana hears: 1",
            "pass",
        ),
        (
            "frames.every((f) => f.seat.by !== 'bot')",
            "ana sends: {say: {seat: {by: me}}}",
            "pass",
        ),
    ] {
        let document = format!(
            "\n## Always [decision: puppet.rule]\n\n```js rule\nrule.frames((clients) => Object.values(clients).every((frames) => {rule}));\n```\n{}",
            decision("host", step) + &decision("idle", "mark")
        );
        // The other decision's scenario is played all the same.
        let flags = [
            "--only",
            "puppet.rule,puppet.idle",
            "--no-strict",
            "--format",
            "json",
        ];
        let report = check(&document, TOKEN, &flags).json();
        assert_eq!(status(&report, "rule"), expected, "{rule} after {step}");
    }
}
