//! A server that answers with the bytes that it is given, and so can hide a card anywhere in them.

use std::io::{Read, Write};
use std::net::TcpListener;

use tokio_tungstenite::tungstenite::handshake::derive_accept_key;

use super::web::read_request;

pub const TEXT: u8 = 1;
pub const BINARY: u8 = 2;
pub const CLOSE: u8 = 8;
pub const PING: u8 = 9;
pub const PONG: u8 = 10;

#[derive(Clone, Default)]
pub struct Canned {
    /// The whole response to `/x`. Any other request gets an empty one.
    pub response: String,
    /// More header lines for the upgrade.
    pub upgrade: String,
    /// The opcode and payload of each message after it.
    pub messages: Vec<(u8, Vec<u8>)>,
}

impl Canned {
    /// Listens until the test process ends. Returns its address.
    pub fn start(self) -> String {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let url = format!("ws://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let Some(request) = read_request(&stream) else {
                    continue;
                };
                let _ = stream.write_all(&match request["headers"]["sec-websocket-key"].as_str() {
                    _ if request["target"] == "/x" => self.response.clone().into_bytes(),
                    Some(key) => self.accept(key),
                    None => b"HTTP/1.1 204 No Content\r\n\r\n".to_vec(),
                });
                std::thread::spawn(move || stream.read_to_end(&mut Vec::new()));
            }
        });
        url
    }

    fn accept(&self, key: &str) -> Vec<u8> {
        let head = format!(
            "HTTP/1.1 101 Switching\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n\
             Sec-WebSocket-Accept: {}\r\n{}\r\n",
            derive_accept_key(key.as_bytes()),
            self.upgrade
        );
        let mut bytes = head.into_bytes();
        for (opcode, payload) in &self.messages {
            assert!(payload.len() < 126, "a longer one has a longer head");
            bytes.extend([0x80 | opcode, payload.len() as u8]);
            bytes.extend(payload);
        }
        bytes
    }
}
