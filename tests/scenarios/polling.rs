//! Socket.IO by long polling, in both versions of Engine.IO, against a server that has no WebSocket.

use std::io::Write;
use std::net::{TcpListener, TcpStream};
use std::sync::mpsc::{Receiver, Sender, channel};
use std::sync::{Arc, Mutex};

use super::puppet::scenario;
use super::web::read_request;
use crate::support::{Folder, Run};

/// For one client. It compares whole payloads as text, so it shares no code with the driver.
#[derive(Clone, Copy, Default)]
struct Polled {
    /// The response to a GET with no `sid`, from its status on, by a part of the request's target.
    openings: &'static [(&'static str, &'static str)],
    /// For the body of a POST, the responses to the next polls.
    replies: &'static [(&'static str, &'static [&'static str])],
}

type Queue = (Sender<&'static str>, Mutex<Receiver<&'static str>>);

impl Polled {
    fn check(self, settings: &str, steps: &str) -> Run {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("http://{}", listener.local_addr().unwrap());
        let (sender, receiver) = channel();
        let queue = Arc::new((sender, Mutex::new(receiver)));
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                let queue = Arc::clone(&queue);
                std::thread::spawn(move || while self.serve(&stream, &queue).is_some() {});
            }
        });
        let folder = Folder::new();
        let block = format!(
            "```yaml\nserver: {{transport: socket.io, timeout: 60s, tolerance: 10ms, {settings}}}\n```\n"
        );
        folder.write("rules.md", block + &scenario("polled", steps));
        folder.renuncio(&[
            "check",
            "--spec",
            "rules.md",
            "--no-strict",
            "--server",
            &url,
        ])
    }

    fn serve(self, mut stream: &TcpStream, (sender, receiver): &Queue) -> Option<()> {
        let request = read_request(stream)?;
        let target = request["target"].as_str()?;
        let response = if !target.contains("sid=e1") {
            let opening = self.openings.iter().find(|(part, _)| target.contains(part));
            opening.map_or("400 Transport unknown", |(_, response)| response)
        } else if target.contains("websocket") {
            "400 Session ID unknown"
        } else if request["headers"]["cookie"] != "node=7" {
            "400 Bad request"
        } else if request["method"] == "GET" {
            receiver.lock().ok()?.recv().ok()?
        } else {
            let replies = self
                .replies
                .iter()
                .filter(|(body, _)| request["body"] == *body);
            (replies.flat_map(|(_, polls)| *polls)).for_each(|poll| sender.send(poll).unwrap());
            "200 ok"
        };
        let (status, body) = response.split_once(' ')?;
        let length = body.len();
        let head = format!("HTTP/1.1 {status} \r\nSet-Cookie: node=7\r\nContent-Length: {length}");
        stream
            .write_all(format!("{head}\r\n\r\n{body}").as_bytes())
            .ok()
    }
}

const OPENING: (&str, &str) = ("polling", r#"200 0{"sid":"e1","upgrades":["websocket"]}"#);

#[test]
fn a_client_goes_on_polling_if_the_upgrade_fails() {
    let server = Polled {
        openings: &[OPENING],
        replies: &[
            (r#"40{"ticket":1}"#, &[r#"200 40{"sid":"s1"}"#]),
            (
                r#"42["sit"]"#,
                &[
                    "200 42[\"seats\",{\"s1\":\"a\\ud83c\"}]\u{1e}451-[\"photo\",{\"_placeholder\":true,\"num\":0}]",
                    "200 bMTI=\u{1e}2",
                ],
            ),
            ("3", &[r#"200 42["alive"]"#, "200 1"]),
        ],
    };
    let steps = r#"ana connects: {auth: {ticket: 1}}
        check $ana.socket_id: s1
        ana sends: {event: sit}
        ana gets next: {event: seats, args: [{$ana.socket_id: "a\ufffd"}]}
        ana gets next: {event: photo, args: [{hex: "3132", json: 12}]}
        ana gets next: {event: alive}
        ana is dropped: {reason: transport close}"#;
    server.check("", steps).exits(0);
}

#[test]
fn socket_io_2_is_tried_next_and_is_sent_heartbeats() {
    let server = Polled {
        openings: &[
            ("EIO=4", "400 The client is using an unsupported version"),
            ("EIO=3", r#"200 31:0{"sid":"e1","pingInterval":50}2:40"#),
        ],
        replies: &[
            ("8:40/side,", &["200 8:40/side,"]),
            ("1:2", &[r#"200 1:317:42/side,["alive"]12:44/side,"no""#]),
        ],
    };
    let steps = "ana connects: {namespace: /side}
        check $ana.socket_id: '/side#e1'
        ana gets: {event: alive}
        ana gets next: {event: error, args: ['no']}";
    server.check("", steps).exits(0);
    (server
        .check("", "ana connects: {auth: {ticket: 1}}")
        .exits(2))
    .complains("has no `auth`");
}

#[test]
fn only_a_refusal_of_the_player_is_a_refusal() {
    let check = |openings, steps| {
        Polled {
            openings,
            replies: &[],
        }
        .check("", steps)
    };
    let refused = "ana connects\nana is refused";
    check(
        &[("polling", "403 barred")],
        "ana connects\nana is refused: {text: barred}",
    )
    .exits(0);
    check(
        &[("websocket", "400 barred")],
        "ana connects\nana is refused: {text: barred}",
    )
    .exits(0);
    check(
        &[("", "404 no room")],
        "ana connects: /room\nana is refused: {status: 404}",
    )
    .exits(0);
    for (openings, cause) in [
        (&[][..], "takes no transport"),
        (
            &[("", "400 Unsupported protocol version")],
            "takes no version",
        ),
        (&[("", "404 Cannot GET")], "is not Socket.IO"),
        (&[("", "200 <html>")], "is not Socket.IO"),
    ] {
        check(openings, refused).exits(2).complains(cause);
    }
}

#[test]
fn a_poll_that_fails_ends_the_connection_and_is_watched() {
    let watch = "watch: [{decision: puppet.polled, secrets: [QS]}]";
    let steps = "ana connects\nana is dropped: {reason: transport error}";
    let check = |replies| {
        Polled {
            openings: &[OPENING],
            replies,
        }
        .check(watch, steps)
    };
    check(&[("40", &[r#"200 40{"sid":"s1"}"#, "500 no"])]).exits(0);
    (check(&[("40", &["400 Session ID unknown"])]).exits(2)).complains("several server processes");
    let leak = "which ana may not see";
    (check(&[("40", &[r#"200 40{"sid":"s1"}"#, "500 QS"])]).exits(1)).says(leak);
    (check(&[("40", &[r#"200 40{"sid":"s1"}"#, "200 top QS"])]).exits(1)).says(leak);
}
