//! WebSocket (RFC 6455): by itself, and as the socket under Socket.IO.

use std::collections::VecDeque;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures_util::{SinkExt, StreamExt};
use hyper::HeaderMap;
use hyper::header::{
    CONNECTION, HeaderName, HeaderValue, SEC_WEBSOCKET_ACCEPT, SEC_WEBSOCKET_KEY,
    SEC_WEBSOCKET_PROTOCOL, SEC_WEBSOCKET_VERSION, UPGRADE,
};
use serde_json::json;
use tokio::io::AsyncWrite;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::Message;
use tokio_tungstenite::tungstenite::handshake::client::generate_key;
use tokio_tungstenite::tungstenite::handshake::derive_accept_key;
use tokio_tungstenite::tungstenite::protocol::{Role, WebSocketConfig};
use url::Url;

use super::codec::{Codec, Received};
use super::http::{Line, Request, Tap};
use super::{Arrival, ConnectError, Connection, Handshake, MAX_MESSAGE_BYTES, Outgoing, aside};

/// The library's default would cost 128 KiB for each of thousands of connections.
const READ_BUFFER_BYTES: usize = 4096;
/// Tells the answer to our ping from a pong that the server sends unasked.
const PING: &[u8] = b"barrier";

pub struct Socket {
    stream: WebSocketStream<Tap>,
    outbox: VecDeque<Message>,
    /// The payload of the ping that was given last.
    next: Option<Arrival>,
}

/// What a socket read: data for the layer above, or something that it has dealt with.
pub enum Read {
    Text(String),
    Bytes(Vec<u8>),
    Control(Arrival),
}

/// Carries messages both ways: a WebSocket, or what stands in for one. See [`Connection`].
pub trait Carrier {
    fn queue(&mut self, message: Outgoing);
    fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<()>;
    fn poll_read(&mut self, context: &mut Context<'_>) -> Poll<Read>;
    fn poll_hang_up(&mut self, context: &mut Context<'_>) -> Poll<()>;
    fn poll_go_silent(&mut self, _: &mut Context<'_>) -> Poll<()> {
        Poll::Ready(())
    }
}

impl Socket {
    /// The upgrade is a request like any other, so that a refusal is read whole.
    pub async fn open(handshake: &Handshake, url: &Url) -> Result<(Self, HeaderMap), ConnectError> {
        let (key, offered) = (generate_key(), handshake.protocols.join(", "));
        let mut headers = HeaderMap::new();
        for (name, value) in [
            (CONNECTION, "Upgrade"),
            (UPGRADE, "websocket"),
            (SEC_WEBSOCKET_VERSION, "13"),
            (SEC_WEBSOCKET_KEY, &key),
            (SEC_WEBSOCKET_PROTOCOL, &offered),
        ] {
            let value = HeaderValue::try_from(value).map_err(|_| {
                ConnectError::Unfit("`protocols` holds a sign that HTTP does not allow".into())
            })?;
            headers.extend((!value.is_empty()).then_some((name, value)));
        }
        headers.extend(handshake.headers.clone());
        let (request, mut line) = (Request::get(url.clone(), headers), Line::open(url).await?);
        let response = line.exchange(&request, &handshake.cookies).await?;
        if response.status != 101 {
            return Err(ConnectError::Refused(Box::new(response)));
        }
        if let Some(header) = wrong_header(&request.headers, &response.headers) {
            let cause = format!("the upgrade's `{header}` is missing or wrong");
            return Err(ConnectError::Handshake(cause));
        }
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_frame_size(Some(MAX_MESSAGE_BYTES))
            .max_message_size(Some(MAX_MESSAGE_BYTES));
        let (tap, rest) = (line.tap, line.rest.into());
        let socket = Self {
            stream: WebSocketStream::from_partially_read(tap, rest, Role::Client, Some(config))
                .await,
            outbox: VecDeque::new(),
            next: None,
        };
        Ok((socket, response.headers))
    }
}

/// A header of the server's answer for which a browser would fail the connection.
fn wrong_header(request: &HeaderMap, response: &HeaderMap) -> Option<HeaderName> {
    let words = |headers: &HeaderMap, name: &HeaderName| {
        let lines = headers
            .get_all(name)
            .iter()
            .filter_map(|it| it.to_str().ok());
        Vec::from_iter(
            lines
                .flat_map(|it| it.split(','))
                .map(|it| it.trim().to_owned()),
        )
    };
    let is_right = |name: &HeaderName| match (words(response, name), words(request, name)) {
        (given, _) if name == SEC_WEBSOCKET_ACCEPT => {
            given == [derive_accept_key(request[SEC_WEBSOCKET_KEY].as_bytes())]
        }
        (given, offered) if offered.is_empty() => given.is_empty(),
        (given, offered) => {
            (given.iter()).any(|it| offered.iter().any(|one| one.eq_ignore_ascii_case(it)))
        }
    };
    let names = [
        UPGRADE,
        CONNECTION,
        SEC_WEBSOCKET_ACCEPT,
        SEC_WEBSOCKET_PROTOCOL,
    ];
    names.into_iter().find(|name| !is_right(name))
}

impl Carrier for Socket {
    fn queue(&mut self, message: Outgoing) {
        self.outbox.push_back(match message {
            Outgoing::Frame(frame) => Message::text(frame.to_string()),
            Outgoing::Text(text) => Message::text(text),
            Outgoing::Bytes(bytes) => Message::binary(bytes),
            Outgoing::Ping => Message::Ping(PING.into()),
        });
    }

    fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<()> {
        while !self.outbox.is_empty() {
            let is_ready = ready!(self.stream.poll_ready_unpin(context)).is_ok();
            let message = self.outbox.pop_front().filter(|_| is_ready);
            if message.is_none_or(|message| self.stream.start_send_unpin(message).is_err()) {
                self.outbox.clear();
            }
        }
        self.stream.poll_flush_unpin(context).map(drop)
    }

    fn poll_read(&mut self, context: &mut Context<'_>) -> Poll<Read> {
        if let Some(arrival) = self.next.take() {
            return Poll::Ready(Read::Control(arrival));
        }
        let arrival = loop {
            break match ready!(self.stream.poll_next_unpin(context)) {
                Some(Ok(Message::Text(text))) => return Read::Text(text.as_str().into()).into(),
                Some(Ok(Message::Binary(bytes))) => return Read::Bytes(bytes.into()).into(),
                Some(Ok(Message::Ping(payload))) => {
                    self.next = aside::of_ping(&payload).map(Arrival::Aside);
                    Arrival::Heartbeat
                }
                Some(Ok(Message::Pong(payload))) if payload == PING => Arrival::Pong,
                Some(Ok(Message::Pong(payload))) => match aside::of_ping(&payload) {
                    Some(aside) => Arrival::Aside(aside),
                    None => continue,
                },
                Some(Ok(Message::Frame(_))) => continue,
                Some(Ok(Message::Close(Some(frame)))) => Arrival::Closed(
                    json!({"code": u16::from(frame.code), "reason": frame.reason.as_str()}),
                ),
                Some(Ok(Message::Close(None))) | None => Arrival::Closed(json!({})),
                Some(Err(error)) => Arrival::Closed(json!({"error": error.to_string()})),
            };
        };
        // The library has only queued its answer to a Ping or a Close.
        let _ = self.poll_flush(context);
        Poll::Ready(Read::Control(arrival))
    }

    fn poll_hang_up(&mut self, context: &mut Context<'_>) -> Poll<()> {
        ready!(self.poll_flush(context));
        // A socket that cannot be shut down is already gone.
        let stream = Pin::new(self.stream.get_mut());
        stream.poll_shutdown(context).map(drop)
    }
}

/// One frame to a message.
pub struct Plain {
    socket: Socket,
    codec: Codec,
    is_new: bool,
}

impl Plain {
    pub fn new(socket: Socket, codec: Codec) -> Self {
        Self {
            socket,
            codec,
            is_new: true,
        }
    }
}

impl Connection for Plain {
    fn queue(&mut self, message: Outgoing) -> Result<(), String> {
        let encoded = match &message {
            Outgoing::Frame(frame) => self.codec.encode(frame)?,
            _ => None,
        };
        self.socket.queue(encoded.map_or(message, Outgoing::Bytes));
        Ok(())
    }

    fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.socket.poll_flush(context)
    }

    fn poll_receive(&mut self, context: &mut Context<'_>) -> Poll<Arrival> {
        if std::mem::take(&mut self.is_new) {
            return Poll::Ready(Arrival::Accepted(None));
        }
        self.socket.poll_read(context).map(|read| match read {
            Read::Text(text) => Arrival::Frame(Received::of_text(&text)),
            Read::Bytes(bytes) => Arrival::Frame(self.codec.decode(&bytes)),
            Read::Control(arrival) => arrival,
        })
    }

    fn poll_hang_up(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.socket.poll_hang_up(context)
    }
}
