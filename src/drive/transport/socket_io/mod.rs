//! Socket.IO 3 and 4, over the WebSocket transport of Engine.IO 4.

mod client;
mod packet;

use std::collections::VecDeque;
use std::task::{Context, Poll, ready};

use hyper::HeaderMap;

use self::client::Client;
use super::codec::Codec;
use super::websocket::{Read, Socket};
use super::{Arrival, ConnectError, Connection, Handshake, Outgoing};
pub use client::EMIT_KEYS;
#[cfg(any(test, fuzzing))]
pub use client::read_any_message;

pub const SOCKET_IO_PATH: &str = "/socket.io/";

pub struct SocketIo {
    socket: Socket,
    client: Client,
    /// What the last message gave, in order.
    arrivals: VecDeque<Arrival>,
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
        for (key, value) in [("EIO", "4"), ("transport", "websocket")] {
            if url.query_pairs().all(|(given, _)| given != key) {
                url.query_pairs_mut().append_pair(key, value);
            }
        }
        let (socket, headers) = Socket::open(&handshake).await?;
        let client = Client::new(codec, handshake.namespace.as_deref(), handshake.auth);
        let arrivals = VecDeque::new();
        Ok((
            Self {
                socket,
                client,
                arrivals,
            },
            headers,
        ))
    }

    fn queue_outbox(&mut self) {
        for message in self.client.outbox.drain(..) {
            self.socket.queue(message);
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
        self.socket.poll_flush(context)
    }

    fn poll_receive(&mut self, context: &mut Context<'_>) -> Poll<Arrival> {
        loop {
            if let Some(arrival) = self.arrivals.pop_front() {
                return Poll::Ready(arrival);
            }
            let arrival = match ready!(self.socket.poll_read(context)) {
                Read::Text(text) => self.client.take_text(&text),
                Read::Bytes(bytes) => self.client.take_bytes(&bytes),
                Read::Control(Arrival::Closed(mut how)) => {
                    if how["reason"].as_str().is_none_or(str::is_empty) {
                        how["reason"] = "transport close".into();
                    }
                    Some(Arrival::Closed(how))
                }
                Read::Control(arrival) => Some(arrival),
            };
            self.queue_outbox();
            let _ = self.socket.poll_flush(context);
            // Nothing is read after a close.
            (self.arrivals).extend(self.client.asides.drain(..).map(Arrival::Aside));
            self.arrivals.extend(arrival);
        }
    }

    fn poll_hang_up(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.socket.poll_hang_up(context)
    }
}
