//! The watch searches all that a client gets, and not only its frames.
//!
//! Each case has `??` where a card could stand. It is played with the secret, and with another word.

use super::canned::{BINARY, CLOSE, Canned, PING, PONG, TEXT};
use super::puppet::scenario;
use crate::support::Folder;

fn assert_searched(settings: &str, steps: &str, server: impl Fn(&str) -> Canned) {
    assert_searched_with(settings, steps, |word| {
        vec!["--server".into(), server(word).start()]
    });
}

fn assert_searched_with(settings: &str, steps: &str, flags: impl Fn(&str) -> Vec<String>) {
    let folder = Folder::new();
    let watch = "watch: [{decision: puppet.hidden, secrets: [QS, 2c]}]";
    let block =
        format!("```yaml\nserver: {{timeout: 60s, tolerance: 50ms, {watch}, {settings}}}\n```\n");
    folder.write("rules.md", block + &scenario("hidden", steps));
    let check = |word| {
        let flags = flags(word);
        let mut words = vec!["check", "--spec", "rules.md", "--no-strict"];
        words.extend(flags.iter().map(String::as_str));
        folder.renuncio(&words)
    };
    check("QS").exits(1).says("which ana may not see");
    check("no").exits(0);
}

fn sending(messages: &[(u8, &[u8])], word: &str) -> Canned {
    let fill = |payload: &[u8]| {
        let mut payload = payload.to_vec();
        if let Some(at) = payload.windows(2).position(|pair| pair == b"??") {
            payload[at..at + 2].copy_from_slice(word.as_bytes());
        }
        payload
    };
    let messages = messages.iter().map(|&(opcode, it)| (opcode, fill(it)));
    Canned {
        messages: messages.collect(),
        ..Canned::default()
    }
}

const UNTIL_CLOSED: &str = "ana connects\nana is dropped";

#[test]
fn on_a_websocket() {
    for message in [
        (CLOSE, &b"\x03\xe8they held ??"[..]),
        (PING, b"??"),
        (PONG, b"next: ??"),
        (TEXT, br#"{"a": [{"b": ["??"], "b": null}]}"#),
        (BINARY, br#"{"b": "??", "b": 1}"#),
    ] {
        assert_searched("", UNTIL_CLOSED, |word| {
            sending(&[message, (CLOSE, b"")], word)
        });
    }
    assert_searched("", "ana connects", |word| Canned {
        upgrade: format!("X-Debug: {word}\r\n"),
        ..Canned::default()
    });
}

#[test]
fn under_socket_io() {
    let sound = ["0{}", r#"40{"sid":"s"}"#, "6", "41"];
    for (place, packet) in [
        (0, r#"0{"sid":"e","top":"??"}"#),
        (1, r#"40{"sid":"s","top":"??"}"#),
        (2, "2??"),
        (2, r#"42["deal",{"top":"??","top":null}]"#),
        (3, r#"41{"top":"??"}"#),
    ] {
        let mut packets = sound;
        packets[place] = packet;
        let messages = packets.map(|packet| (TEXT, packet.as_bytes()));
        assert_searched("transport: socket.io", UNTIL_CLOSED, |word| {
            sending(&messages, word)
        });
    }
    let refusal = [(TEXT, &b"0{}"[..]), (TEXT, br#"44{"message":"??"}"#)];
    let steps = "ana connects\nana is refused";
    assert_searched("transport: socket.io", steps, |word| {
        sending(&refusal, word)
    });
}

#[test]
fn in_a_response() {
    let checksum = "ETag: W/\"2c-Ai2R8hgEarLmHKwesT1qcY913ys\"";
    let request = "ana requests: /x";
    for (steps, response) in [
        (
            request,
            "200 OK\r\nX-Debug: ??\r\nContent-Length: 0\r\n\r\n",
        ),
        (
            request,
            "200 OK\r\nSet-Cookie: top=x%20??\r\nContent-Length: 0\r\n\r\n",
        ),
        (request, "200 Dealt ??\r\nContent-Length: 0\r\n\r\n"),
        (
            request,
            "200 OK\r\nContent-Length: 16\r\n\r\n{\"a\":\"??\",\"a\":1}",
        ),
        (
            request,
            "200 OK\r\nTransfer-Encoding: chunked\r\n\r\n0\r\nX-Debug: ??\r\n\r\n",
        ),
        (
            request,
            "302 Found\r\nLocation: /y\r\nContent-Length: 2\r\n\r\n??",
        ),
        (
            "ana connects: /x\nana is refused",
            "403 Forbidden\r\nContent-Length: 2\r\n\r\n??",
        ),
    ] {
        let response = response.replacen("\r\n", &format!("\r\n{checksum}\r\n"), 1);
        assert_searched("", steps, |word| Canned {
            response: format!("HTTP/1.1 {}", response.replace("??", word)),
            ..Canned::default()
        });
    }
}

#[test]
fn through_a_bridge() {
    for line in [
        r#"{"op": "aside", "headers": {"X-Debug": "??"}}"#,
        r#"{"op": "aside", "frame": {"metadata": "??"}}"#,
        r#"{"op": "aside", "ping": "!!"}"#,
        r#"{"op": "frame", "frame": {"a": "??", "a": 1}}"#,
        r#"{"op": "closed", "reason": "??"}"#,
    ] {
        assert_searched_with("transport: bridge", UNTIL_CLOSED, |word| {
            let line = line.replace("??", word).replace("!!", &hex::encode(word));
            let script = format!(
                r#"echo '{{"op": "connected"}}'; echo '{line}'; echo '{{"op": "closed"}}'; cat"#
            );
            let bridge = shell_words::join(["sh", "-c", &script]);
            vec![
                "--server".into(),
                Canned::default().start(),
                "--client".into(),
                bridge,
            ]
        });
    }
}
