//! HTTP, Socket.IO, binary frames and bridges: what goes on the wire, and what stays out of reports.

use std::io::ErrorKind;
use std::net::TcpListener;

use tokio_tungstenite::tungstenite::{self, Message};

use super::canned::Canned;
use super::puppet::{scenario, status};
use super::web::{self, COOKIE, TICKET};
use crate::support::{Folder, Run, run};

const PASSWORD: &str = "open sesame";

/// `settings` are the fields of the server block.
fn check(settings: &str, decisions: &str, flags: &[&str]) -> Run {
    let folder = Folder::new();
    let block = format!("```yaml\nserver: {{timeout: 60s, tolerance: 10ms, {settings}}}\n```\n");
    folder.write("rules.md", format!("# Web\n\n{block}{decisions}"));
    let mut command = folder.command(&["check", "--spec", "rules.md", "--server", &web::start()]);
    command
        .args(flags)
        .env("GAME_PASSWORD", PASSWORD)
        .env_remove("UNSET_PASSWORD");
    run(command, "")
}

fn all_pass(settings: &str, scenarios: &[&str]) {
    let numbered = scenarios.iter().enumerate();
    let document: String = numbered
        .map(|(n, steps)| scenario(&format!("n{n}"), steps))
        .collect();
    let report = check(settings, &document, &["--format", "json"])
        .exits(0)
        .json();
    (0..scenarios.len()).for_each(|n| assert_eq!(status(&report, &format!("n{n}")), "pass"));
}

#[test]
fn requests_carry_their_body_and_each_clients_own_cookies() {
    all_pass(
        "",
        &[
            r#"ana requests: {method: put, path: /x, query: {q: "a&b"}, headers: {X-Seat: 1}, json: {n: 1}}
            ana gets: {status: 200, json: {method: PUT, target: "/x?q=a%26b", body: '{"n":1}', headers: {x-seat: "1", content-type: application/json}}}"#,
            "ana requests: {path: /x, form: {name: a b}}\nana gets: {json: {method: POST, body: name=a+b}}",
            "ana requests: /login
            ana, ben request: /x
            ana gets: {json: {headers: {cookie: {$contains: sid=}}}}
            ben gets: {json: {headers: {cookie: $absent}}}",
            "ana requests: {path: '/go?to=/home', json: 1}
            ana gets next: {json: {method: GET, target: /home, headers: {cookie: seen=yes}}}",
            "ana requests: {path: '/go?to=/home', follow: false}\nana gets: {status: 302, headers: {location: /home}}",
            "ana requests: /login
            ana connects: {path: /ws, headers: {Origin: 'https://game.example'}, protocols: [v2, v1]}
            ana gets: {target: /ws, headers: {origin: 'https://game.example', sec-websocket-protocol: 'v2, v1', cookie: $any}}",
            "ana connects: /private\nana is refused: {status: 401}",
            "ana requests: {method: POST, path: /x}\nana gets: {json: {headers: {content-length: '0'}}}",
            "ana requests: /login
            ana gets: {cookies: {sid: {$matches: '^c00kie-(?<rest>.+)'}}}
            check $rest: 0f-the-day
            ana requests: {path: '/go?to=/home', headers: {Cookie: 'seen=no; sid=forged; a=1'}}
            ana gets: {json: {headers: {cookie: 'sid=forged; a=1; seen=yes'}}}",
        ],
    );
    check("", &scenario("shut", "ana connects: /private"), &[])
        .exits(1)
        .says("401");
    check("", &scenario("open", "ana connects\nana is refused"), &[])
        .exits(1)
        .says("a connection that was accepted");
}

#[test]
fn the_body_of_a_refused_upgrade_is_read_whole() {
    let long = "x".repeat(100_000);
    for response in [
        format!("HTTP/1.1 403 No\r\nContent-Length: 100003\r\n\r\n{long}end"),
        format!(
            "HTTP/1.1 403 No\r\nTransfer-Encoding: chunked\r\n\r\n186a0\r\n{long}\r\n3\r\nend\r\n0\r\n\r\n"
        ),
        format!("HTTP/1.0 403 No\r\n\r\n{long}end"),
    ] {
        let steps = "ana connects: /x\nana is refused: {status: 403, text: {$length: 100003, $matches: xend$}}";
        let server = Canned {
            response,
            ..Canned::default()
        };
        let folder = Folder::new();
        folder.write("rules.md", scenario("refused", steps));
        (folder.renuncio(&["check", "--spec", "rules.md", "--server", &server.start()])).exits(0);
    }
}

#[test]
fn an_upgrade_that_a_browser_would_fail_lets_nobody_in() {
    let accept = "Sec-WebSocket-Accept: s3pPLMBiTxaQ9kYGzzhZRbK+xOo=";
    let response =
        format!("HTTP/1.1 101 \r\nConnection: Upgrade\r\nUpgrade: websocket\r\n{accept}\r\n\r\n");
    let url = Canned {
        response,
        ..Canned::default()
    }
    .start();
    for (step, header) in [
        ("ana connects: /x", "sec-websocket-accept"),
        ("ana connects: {protocols: [v1]}", "sec-websocket-protocol"),
    ] {
        let folder = Folder::new();
        folder.write("rules.md", scenario("in", step));
        (folder.renuncio(&["check", "--spec", "rules.md", "--server", &url]))
            .exits(1)
            .says(header);
    }
}

#[test]
fn nothing_goes_to_a_host_that_was_not_named() {
    let other = TcpListener::bind("127.0.0.1:0").unwrap();
    let host = other.local_addr().unwrap();
    all_pass(
        "",
        &[
            &format!("ana requests: '/go?to=http://{host}/'\nana gets: {{status: 302}}"),
            &format!("ana requests: '//{host}/'\nana gets: {{json: {{method: GET}}}}"),
        ],
    );
    check(
        "",
        &scenario("away", &format!("ana requests: 'http://{host}/'")),
        &[],
    )
    .exits(1)
    .says("is not the server under test");
    other.set_nonblocking(true).unwrap();
    assert_eq!(other.accept().unwrap_err().kind(), ErrorKind::WouldBlock);

    let url = web::start();
    let by_name = url.replace("127.0.0.1", "localhost");
    let steps =
        format!("ana requests: '{by_name}/go?to={by_name}/x'\nana gets: {{json: {{target: /x}}}}");
    check("", &scenario("named", &steps), &["--http", &url]).exits(0);

    let based = scenario(
        "based",
        "ana requests: /x\nana gets: {json: {target: /api/x}}",
    );
    let base = format!("{}/api", web::start());
    check(&format!("http: '{base}'"), &based, &[]).exits(0);
    check("", &based, &["--http", &base]).exits(0);
}

const SOCKET_IO: &str = "transport: socket.io, sequences: {logs in: [
    $me requests: {path: /login, json: {word: $env.GAME_PASSWORD}},
    $me gets: {json: {ticket: as $me.ticket}},
    $me connects: {namespace: /table, auth: {ticket: $me.ticket}}]}";

#[test]
fn socket_io_is_spoken_as_its_protocol_says() {
    all_pass(
        SOCKET_IO,
        &[
            "ana logs in\nana gets: {event: cookie, args: [{$contains: sid=}]}",
            "ana logs in\nana sends: {event: add, args: [1, 2], ack: true}\nana gets: {ack: add, args: [3]}",
            "ana logs in\nana sends: {event: beat}\nana gets: {event: alive, args: []}",
            "ana logs in
            ana sends: {event: ask}
            ana gets: {event: 'sure?', id: as $id}
            ana sends: {reply: $id, args: ['yes']}
            ana gets: {event: agreed}",
            "ana logs in\nana sends: {event: photo}\nana gets: {event: photo, args: [{hex: ff00}]}",
            "ana logs in\nana sends: {event: kick}\nana is dropped: {reason: io server disconnect}",
            "ana connects: {namespace: /table}\nana is refused: {message: no ticket}",
        ],
    );
}

#[test]
fn credentials_are_in_no_report() {
    let document = scenario("fails", "ana logs in\nana gets next: {event: other}");
    for format in ["text", "json", "markdown"] {
        let run = check(SOCKET_IO, &document, &["--format", format]).exits(1);
        let run = run.says("env.GAME").never_says(PASSWORD);
        run.never_says(COOKIE).never_says(TICKET);
    }
    let short = scenario("short", "ana requests: '/go?to=/x'\ncheck 1: 2");
    (check("", &short, &["--format", "json"]).exits(1))
        .says("seen")
        .never_says("yes");
}

#[test]
fn a_mistake_in_a_transports_step_is_named_before_the_run() {
    for (settings, step, cause) in [
        ("", "ana connects: {pth: /}", "unknown key `pth`"),
        (
            "",
            "ana connects: {auth: {a: 1}}",
            "goes with another `transport`",
        ),
        ("", "ana requests: {path: /, body: 1}", "unknown key `body`"),
        (
            "",
            "ana requests: /$env.UNSET_PASSWORD",
            "UNSET_PASSWORD is not set",
        ),
        ("", "ana sends hex: abc", "not pairs of hex digits"),
        ("", "ana is refused", "straight after `connects`"),
        (
            "transport: socket.io",
            "ana sends: {type: sit}",
            "unknown key `type`",
        ),
        (
            "transport: socket.io",
            "ana sends: {event: sit, args: 1}",
            "`args` is a list",
        ),
        (
            "transport: sockjs",
            "mark",
            "is not one of: websocket, socket.io",
        ),
    ] {
        let run = check(settings, &scenario("wrong", step), &[]).exits(2);
        run.complains("rules.md:").complains(cause);
    }
}

#[test]
fn binary_frames_are_kept_whole_and_watched() {
    all_pass(
        "",
        &["ana connects\nana sends hex: 'ff 00'\nana gets: {hex: ff00}"],
    );
    all_pass(
        "codec: hex",
        &["ana connects\nana sends: {hex: '4148'}\nana gets: {hex: '4148'}"],
    );
    let card = "ana connects\nana sends hex: 81a163a24148\nana gets: ";
    all_pass(
        "codec: msgpack",
        &[&format!("{card}{{c: AH}}\nana sends: [1]\nana gets: [1]")],
    );

    let watch = |more: &str| format!("watch: [{{decision: puppet.hidden, secrets: [AH], {more}}}]");
    let packed = scenario("hidden", &format!("{card}{{c: $any}}"));
    check(&format!("codec: msgpack, {}", watch("")), &packed, &[])
        .exits(1)
        .says("got AH at `c`");
    let raw = scenario("hidden", &format!("{card}{{hex: $any}}"));
    check(&watch(""), &raw, &[])
        .exits(1)
        .says("a frame that the watch can decode");
    check(&watch("opaque: [{hex: $any}]"), &raw, &["--no-strict"]).exits(0);
}

#[test]
fn a_close_frame_is_answered() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let url = format!("ws://{}", listener.local_addr().unwrap());
    let server = std::thread::spawn(move || {
        let sockets = listener
            .incoming()
            .map(|stream| tungstenite::accept(stream.unwrap()).unwrap());
        // The first connection only finds out that the server is there.
        let mut socket = sockets.take(2).last().unwrap();
        socket.close(None).unwrap();
        // A server that stopped listening would fail the scenario.
        (socket.read().ok(), listener)
    });
    let folder = Folder::new();
    folder.write(
        "rules.md",
        scenario("closed", "ana connects\nana is dropped"),
    );
    folder
        .renuncio(&["check", "--spec", "rules.md", "--server", &url])
        .exits(0);
    assert_eq!(server.join().unwrap().0, Some(Message::Close(None)));
}

#[test]
fn a_bridge_stands_in_for_the_socket() {
    let bridge = |script: &str| shell_words::join(["sh", "-c", script]);
    let mirror = bridge(
        r#"echo '{"op": "connected"}'
        while read -r line; do printf '{"op": "frame", "frame": %s}\n' "$line"; done"#,
    );
    let steps = "ana connects: {options: {room: duo}}
        ana gets: {op: connect, options: {room: duo}, url: {$contains: 'ws://127.0.0.1:'}}
        ana sends: {move: 1}
        ana gets: {op: send, frame: {move: 1}}
        ana drops";
    let document = scenario("bridged", steps);
    let with = |flags: &[&str]| check("transport: bridge", &document, flags);
    with(&["--client", &mirror]).exits(0);
    with(&[]).exits(2).complains("--client CMD");
    with(&["--client", &bridge("echo no library >&2")])
        .exits(2)
        .complains("no library");
    with(&["--client", &bridge("echo hello; cat")])
        .exits(2)
        .complains("no line of the bridge protocol");
}

#[test]
fn a_barrier_that_gets_no_answer_is_on_the_timeline() {
    let folder = Folder::new();
    let block =
        "```yaml\nserver: {timeout: 2s, barrier: {send: {ping: $n}, get: {pong: $n}}}\n```\n";
    folder.write(
        "rules.md",
        block.to_owned() + &scenario("mute", "ana connects\nana sends: 1"),
    );
    (folder.renuncio(&["check", "--spec", "rules.md", "--server", &web::start()]))
        .exits(1)
        .says(r#"ana -> (barrier) {"ping":1}"#);
}
