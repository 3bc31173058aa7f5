//! A client that misbehaves is told why or is dropped, and a table beside it plays on.

use std::io::{Read, Write};

use serde_json::json;
use tokio_tungstenite::tungstenite::Message;

use super::stage::{Client, Server};
use crate::support::Folder;

/// Runs `mischief` while a match waits for its first move, and then makes that move.
fn beside_a_table(sets: &[&str], mischief: impl FnOnce(&Server, &mut [Client; 4])) {
    let folder = Folder::new();
    let server = Server::start(&folder, &[sets, &["online.turn-seconds=600"]].concat());
    let mut players = server.full_table();
    mischief(&server, &mut players);
    assert_eq!(
        players[0].ask(json!({"type": "play", "move": "pass"}))["type"],
        "ok"
    );
    players[1].await_frame(|frame| frame["type"] == "turn" && frame["seat"] == 1);
}

#[test]
fn a_frame_that_claims_a_terabyte_is_refused_before_it_is_read() {
    beside_a_table(&[], |server, _| {
        let mut client = server.connect();
        let (text, masked_and_long, mask) = (0x81, 0xff, [0; 4]);
        let header = [
            &[text, masked_and_long][..],
            &(1u64 << 40).to_be_bytes(),
            &mask,
        ]
        .concat();
        client.0.get_mut().write_all(&header).unwrap();
        assert_eq!(client.await_type("closed")["reason"], "frame_too_large");
        assert_eq!(client.close_code(), Some(1009));
    });
}

#[test]
fn a_message_in_endless_small_fragments_is_refused() {
    beside_a_table(&[], |server, _| {
        let mut client = server.connect();
        let fragment = |opcode: u8| [&[opcode, 0x80 | 100, 0, 0, 0, 0][..], &[b' '; 100]].concat();
        client
            .0
            .get_mut()
            .write_all(&[fragment(1), fragment(0).repeat(400)].concat())
            .unwrap();
        assert_eq!(client.close_code(), Some(1009));
    });
}

#[test]
fn broken_framing_ends_that_connection_alone() {
    let unmasked = &b"\x81\x02{}"[..];
    let not_utf8 = b"\x81\x82\0\0\0\0\xff\xfe";
    let unknown_opcode = b"\x8f\x80\0\0\0\0";
    beside_a_table(&[], |server, _| {
        for bytes in [unmasked, not_utf8, unknown_opcode] {
            let mut client = server.connect();
            client.0.get_mut().write_all(bytes).unwrap();
            client.send(json!({"type": "ping"}));
            assert_eq!(client.next_frame(), None, "{bytes:?}");
        }
    });
}

#[test]
fn nonsense_gets_an_error_and_the_connection_stays_good() {
    beside_a_table(&[], |server, _| {
        let mut client = server.guest().0;
        let texts = [
            "",
            "[]",
            "{\"type\":",
            &"[".repeat(1000),
            r#"{"type":"search","target":1e999}"#,
        ];
        for message in texts
            .map(Message::text)
            .into_iter()
            .chain([Message::binary(vec![0, 255])])
        {
            client.0.send(message).unwrap();
            assert_eq!(client.next_frame().unwrap()["code"], "bad_request");
        }
        let unearned = json!({"type": "test.rating", "player": 1, "rating": 3000, "token": ""});
        assert_eq!(client.ask(unearned)["code"], "forbidden");
    });
}

#[test]
fn a_flood_is_cut_off_with_its_reason() {
    beside_a_table(&["online.request-window-seconds=600"], |server, _| {
        let mut client = server.connect();
        for _ in 0..1000 {
            client.send(json!({"type": "ping"}));
        }
        assert_eq!(client.await_type("closed")["reason"], "too_many_requests");
        assert_eq!(client.close_code(), Some(1008));
    });
}

#[test]
fn a_spectator_who_never_reads_is_dropped() {
    beside_a_table(&["online.request-limit=1000000"], |server, players| {
        let mut spectator = server.guest().0;
        spectator.ask(json!({"type": "watch", "table": 1}));
        let chat = json!({"type": "chat", "text": "♠".repeat(200)});
        // Sockets hold a few megabytes before the server's own queue starts to fill.
        let is_dropped = (0..500).any(|_| {
            let mut is_dropped = false;
            (0..100).for_each(|_| players[0].send(chat.clone()).unwrap());
            for player in players.iter_mut() {
                player.send(json!({"type": "ping"}));
                for frame in std::iter::from_fn(|| player.next_frame())
                    .take_while(|frame| frame["type"] != "pong")
                {
                    is_dropped |= frame["type"] == "spectators" && frame["count"] == 0;
                }
            }
            is_dropped
        });
        assert!(is_dropped);
    });
}

#[test]
fn a_handshake_that_never_ends_is_given_up() {
    beside_a_table(&[], |server, _| {
        let openings = [
            &b""[..],
            b"GET / HTTP/1.1\r\nHost:",
            b"GET / HTTP/1.1\r\nHost: a\r\n\r\n",
            b"\0\xff\0",
        ];
        let streams = openings.map(|opening| {
            let mut stream = server.stream();
            stream.write_all(opening).unwrap();
            stream
        });
        server.guest();
        for mut stream in streams {
            let ended = stream.read_to_end(&mut Vec::new());
            assert!(!ended.is_err_and(|error| error.kind() == std::io::ErrorKind::WouldBlock));
        }
    });
}
