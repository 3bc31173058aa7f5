//! The ways to talk to a server. Each turns its wire format into frames, which are JSON values.
//!
//! Start with [`Connection`]. Nothing here knows a scenario.

pub mod aside;
mod bridge;
mod codec;
pub mod http;
mod socket_io;
mod stream;
mod websocket;

use std::task::{Context, Poll};
use std::time::Duration;

use hyper::HeaderMap;
use serde_json::{Map, Value};
use url::Url;

pub use codec::{Codec, Received, bytes_of_hex};
pub use socket_io::{EMIT_KEYS, SOCKET_IO_PATH};
pub use stream::connect as connect_stream;

const MAX_MESSAGE_BYTES: usize = 16 << 20;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub enum Transport {
    #[default]
    WebSocket,
    SocketIo,
    /// The bridge that ships with Renuncio.
    Colyseus,
    /// The user's own bridge, with its command once `--client` has given one.
    Bridge(Option<String>),
}

/// One client's line to the server.
pub trait Connection {
    /// Takes a message for the next flush. Fails if this transport cannot carry it.
    fn queue(&mut self, message: Outgoing) -> Result<(), String>;
    /// A line that has broken counts as flushed: the break shows in `poll_receive`.
    fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<()>;
    /// Also answers the server's heartbeats.
    fn poll_receive(&mut self, context: &mut Context<'_>) -> Poll<Arrival>;
    /// Ends the client's side with no goodbye. The server's side stays readable.
    fn poll_hang_up(&mut self, context: &mut Context<'_>) -> Poll<()>;
    /// Comes before the connection is put aside, never to be polled again.
    fn poll_go_silent(&mut self, _: &mut Context<'_>) -> Poll<()> {
        Poll::Ready(())
    }
    /// If heartbeats are the client's to send: queues one if it is due, and says when the next is.
    fn keep_alive(&mut self, _now_ms: u64) -> Option<u64> {
        None
    }
}

#[derive(Clone, Debug)]
pub enum Outgoing {
    /// In the transport's own encoding.
    Frame(Value),
    Text(String),
    Bytes(Vec<u8>),
    /// A round trip that the server's application does not see. It ends in [`Arrival::Pong`].
    Ping,
}

#[derive(Debug)]
pub enum Arrival {
    /// The handshake is over. Socket.IO has then given the client an id.
    Accepted(Option<String>),
    Refused(Value),
    Frame(Received),
    /// See [`aside`].
    Aside(Value),
    /// The server was given a sign of life.
    Heartbeat,
    /// Comes before a pong if the client has made a request since the last. The server may have kept
    /// frames back for that request, so this pong does not show that all have come.
    Polled,
    Pong,
    /// With the `code` and `reason` that the server gave, if it gave any.
    Closed(Value),
    /// We cannot go on, which says nothing about the server's rules.
    Broken(String),
}

/// All that is said to a server in order to connect.
#[derive(Debug)]
pub struct Handshake {
    pub url: Url,
    /// The step gave the path, and so may mean one at which nothing is.
    pub has_own_path: bool,
    /// How long it may all take.
    pub patience: Duration,
    pub headers: HeaderMap,
    pub cookies: http::Cookies,
    pub protocols: Vec<String>,
    pub namespace: Option<String>,
    pub auth: Option<Value>,
    /// For a bridge to read as it likes.
    pub options: Option<Value>,
}

#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    /// The server answered with this response.
    #[error("HTTP status {}", .0.status)]
    Refused(Box<http::Response>),
    /// Something listens, and hung up or spoke another protocol.
    #[error("{0}")]
    Handshake(String),
    #[error("{0}")]
    Unreachable(String),
    /// We cannot speak to it, which says nothing about its rules.
    #[error("{0}")]
    Unfit(String),
}

impl From<std::io::Error> for ConnectError {
    fn from(error: std::io::Error) -> Self {
        Self::Unreachable(error.to_string())
    }
}

impl From<http::Cause> for ConnectError {
    fn from(cause: http::Cause) -> Self {
        Self::Handshake(cause.to_string())
    }
}

impl Transport {
    /// The keys that `connects` takes.
    pub fn connect_keys(&self) -> &'static [&'static str] {
        match self {
            Self::WebSocket => &["path", "query", "headers", "protocols"],
            Self::SocketIo => &["path", "query", "headers", "protocols", "namespace", "auth"],
            Self::Colyseus => &["path", "query", "headers", "auth", "options"],
            Self::Bridge(_) => &CONNECT_KEYS,
        }
    }

    pub fn is_bridge(&self) -> bool {
        matches!(self, Self::Colyseus | Self::Bridge(_))
    }

    /// Begins to connect. The connection is ready once it gives [`Arrival::Accepted`].
    /// The headers are those of the server's answer.
    pub async fn open(
        &self,
        handshake: Handshake,
        codec: Codec,
    ) -> Result<(Box<dyn Connection>, HeaderMap), ConnectError> {
        let bridged = |command| {
            let bridge = bridge::Bridge::start(command, &handshake)?;
            Ok((Box::new(bridge) as Box<dyn Connection>, HeaderMap::new()))
        };
        match self {
            Self::WebSocket => {
                let (socket, headers) = websocket::Socket::open(&handshake, &handshake.url).await?;
                Ok((Box::new(websocket::Plain::new(socket, codec)), headers))
            }
            Self::SocketIo => {
                let (connection, headers) = socket_io::SocketIo::open(handshake, codec).await?;
                Ok((Box::new(connection), headers))
            }
            Self::Colyseus => bridged(bridge::colyseus()),
            Self::Bridge(line) => bridged(bridge::command(line.as_deref())?),
        }
    }
}

/// The keys that `connects` takes under one transport or another.
pub const CONNECT_KEYS: [&str; 7] = [
    "path",
    "query",
    "headers",
    "protocols",
    "namespace",
    "auth",
    "options",
];

/// An object of those fields that have a value.
fn object<const N: usize>(fields: [(&str, Option<Value>); N]) -> Value {
    let given = fields
        .into_iter()
        .filter_map(|(key, value)| Some((key.to_owned(), value?)));
    given.collect::<Map<_, _>>().into()
}

/// For the fuzzer: `bytes` as each thing that a server may send.
#[cfg(any(test, fuzzing))]
pub fn read_any_message(bytes: &[u8]) {
    socket_io::read_any_message(bytes);
    http::read_any_response(bytes);
}
