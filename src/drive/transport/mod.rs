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

use hyper::HeaderMap;
use serde_json::{Map, Value};
use url::Url;

pub use codec::{Codec, Received, bytes_of_hex};
#[cfg(any(test, fuzzing))]
pub use socket_io::read_any_message;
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
    /// Called before the connection is put aside, never to be polled again.
    fn go_silent(&mut self) {}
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
    /// The handshake is over.
    Accepted,
    Refused(Value),
    Frame(Received),
    /// See [`aside`].
    Aside(Value),
    /// The server asked for a sign of life, and was given one.
    Heartbeat,
    Pong,
    /// With the `code` and `reason` that the server gave, if it gave any.
    Closed(Value),
    /// A bridge failed, which says nothing about the server.
    Broken(String),
}

/// All that is said to a server in order to connect.
#[derive(Debug)]
pub struct Handshake {
    pub url: Url,
    pub headers: HeaderMap,
    pub protocols: Vec<String>,
    pub namespace: Option<String>,
    pub auth: Option<Value>,
    /// For a bridge to read as it likes.
    pub options: Option<Value>,
}

#[derive(Debug, thiserror::Error)]
pub enum ConnectError {
    /// The server answered the upgrade with this response.
    #[error("HTTP status {}", .0.status)]
    Refused(Box<http::Response>),
    /// Something listens, and hung up or spoke another protocol.
    #[error("{0}")]
    Handshake(String),
    #[error("{0}")]
    Unreachable(String),
    /// The fault is on our side, and says nothing about the server.
    #[error("{0}")]
    Bridge(String),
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
                let (socket, headers) = websocket::Socket::open(&handshake).await?;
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
