//! Socket.IO 2, 3 and 4, on a WebSocket or by long polling.

mod client;
mod complaint;
mod opening;
mod packet;
mod payload;
mod polling;

use std::collections::VecDeque;
use std::task::{Context, Poll, ready};

use hyper::HeaderMap;

use self::client::Client;
use super::codec::Codec;
use super::websocket::{Carrier, Read};
use super::{Arrival, ConnectError, Connection, Handshake, Outgoing};
pub use client::EMIT_KEYS;

pub const SOCKET_IO_PATH: &str = "/socket.io/";

/// Of Engine.IO. Socket.IO 2 runs on the third, and Socket.IO 3 and 4 on the fourth.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Version {
    Three,
    Four,
}

pub struct SocketIo {
    carrier: Box<dyn Carrier>,
    client: Client,
    /// What the last message gave, in order.
    arrivals: VecDeque<Arrival>,
    next_heartbeat_ms: Option<u64>,
}

impl SocketIo {
    pub async fn open(
        mut handshake: Handshake,
        codec: Codec,
    ) -> Result<(Self, HeaderMap), ConnectError> {
        let url = &mut handshake.url;
        if !url.path().ends_with('/') {
            url.set_path(&format!("{}/", url.path()));
        }
        let opened = opening::open(&handshake).await?;
        let (namespace, auth) = (handshake.namespace.as_deref(), handshake.auth);
        let mut connection = Self {
            carrier: opened.carrier,
            client: Client::new(codec, opened.version, namespace, auth),
            arrivals: VecDeque::new(),
            next_heartbeat_ms: None,
        };
        for message in opened.first {
            connection.take(message.into());
        }
        Ok((connection, opened.headers))
    }

    fn take(&mut self, read: Read) {
        let arrival = self.client.take(read);
        // Nothing is read after a close.
        (self.arrivals).extend(self.client.asides.drain(..).map(Arrival::Aside));
        self.arrivals.extend(arrival);
    }

    fn queue_outbox(&mut self) {
        for message in self.client.outbox.drain(..) {
            self.carrier.queue(message);
        }
    }
}

impl Connection for SocketIo {
    fn queue(&mut self, message: Outgoing) -> Result<(), String> {
        match message {
            Outgoing::Frame(frame) => self.client.emit(&frame)?,
            raw => self.client.outbox.push(raw),
        }
        self.queue_outbox();
        Ok(())
    }

    fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.carrier.poll_flush(context)
    }

    fn poll_receive(&mut self, context: &mut Context<'_>) -> Poll<Arrival> {
        loop {
            if !self.client.outbox.is_empty() {
                self.queue_outbox();
                let _ = self.carrier.poll_flush(context);
            }
            if let Some(arrival) = self.arrivals.pop_front() {
                return Poll::Ready(arrival);
            }
            let read = ready!(self.carrier.poll_read(context));
            self.take(read);
        }
    }

    fn poll_hang_up(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.carrier.poll_hang_up(context)
    }

    fn poll_go_silent(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.carrier.poll_go_silent(context)
    }

    fn keep_alive(&mut self, now_ms: u64) -> Option<u64> {
        let later_ms = now_ms.saturating_add(self.client.heartbeat_ms()?);
        if now_ms >= *self.next_heartbeat_ms.get_or_insert(later_ms) {
            self.arrivals.push_back(self.client.send_heartbeat());
            self.next_heartbeat_ms = Some(later_ms);
        }
        self.next_heartbeat_ms
    }
}

/// For the fuzzer: each line is a message, which is binary unless it starts with a digit, and then
/// each is the body of a poll.
#[cfg(any(test, fuzzing))]
pub fn read_any_message(lines: &[u8]) {
    let lines = || lines.split(|&byte| byte == b'\n');
    for codec in [Codec::Json, Codec::MessagePack, Codec::Hex] {
        for version in [None, Some(Version::Three), Some(Version::Four)] {
            let mut client = Client::new(codec, version, None, None);
            let asked = client.emit(&serde_json::json!({"event": "sit", "ack": true}));
            asked.expect("a sound frame");
            let messages = lines().map(|line| match str::from_utf8(line) {
                Ok(text) if text.starts_with(|it: char| it.is_ascii_digit()) => {
                    Read::Text(text.into())
                }
                _ => Read::Bytes(line.into()),
            });
            let polled = lines().filter_map(|body| payload::read(body, version?));
            for read in messages.chain(polled.flatten().map(Read::from)) {
                client.take(read);
            }
        }
    }
}
