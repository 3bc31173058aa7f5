//! WebSocket (RFC 6455): by itself, and as the socket under Socket.IO.

use std::collections::VecDeque;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use futures_util::{SinkExt, StreamExt};
use hyper::HeaderMap;
use hyper::header::{HeaderValue, SEC_WEBSOCKET_PROTOCOL};
use serde_json::json;
use tokio::io::AsyncWrite;
use tokio_tungstenite::WebSocketStream;
use tokio_tungstenite::tungstenite::client::IntoClientRequest;
use tokio_tungstenite::tungstenite::protocol::WebSocketConfig;
use tokio_tungstenite::tungstenite::{Error, Message};

use super::codec::{Codec, Received};
use super::stream::{self, Stream};
use super::{
    Arrival, ConnectError, Connection, Handshake, MAX_MESSAGE_BYTES, Outgoing, aside, http,
};

/// The library's default would cost 128 KiB for each of thousands of connections.
const READ_BUFFER_BYTES: usize = 4096;
/// Tells the answer to our ping from a pong that the server sends unasked.
const PING: &[u8] = b"barrier";

pub struct Socket {
    stream: WebSocketStream<Stream>,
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

impl Socket {
    pub async fn open(handshake: &Handshake) -> Result<(Self, HeaderMap), ConnectError> {
        let mut request = handshake.url.as_str().into_client_request()?;
        request.headers_mut().extend(handshake.headers.clone());
        if !handshake.protocols.is_empty() {
            let offered = HeaderValue::try_from(handshake.protocols.join(", "));
            let offered = offered.map_err(Error::from)?;
            (request.headers_mut()).insert(SEC_WEBSOCKET_PROTOCOL, offered);
        }
        let config = WebSocketConfig::default()
            .read_buffer_size(READ_BUFFER_BYTES)
            .max_frame_size(Some(MAX_MESSAGE_BYTES))
            .max_message_size(Some(MAX_MESSAGE_BYTES));
        let stream = stream::connect(&handshake.url).await.map_err(Error::Io)?;
        let (stream, response) =
            tokio_tungstenite::client_async_with_config(request, stream, Some(config)).await?;
        let outbox = VecDeque::new();
        let next = None;
        Ok((
            Self {
                stream,
                outbox,
                next,
            },
            response.into_parts().0.headers,
        ))
    }

    pub fn queue(&mut self, message: Outgoing) {
        self.outbox.push_back(match message {
            Outgoing::Frame(frame) => Message::text(frame.to_string()),
            Outgoing::Text(text) => Message::text(text),
            Outgoing::Bytes(bytes) => Message::binary(bytes),
            Outgoing::Ping => Message::Ping(PING.into()),
        });
    }

    pub fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<()> {
        while !self.outbox.is_empty() {
            let is_ready = ready!(self.stream.poll_ready_unpin(context)).is_ok();
            let message = self.outbox.pop_front().filter(|_| is_ready);
            if message.is_none_or(|message| self.stream.start_send_unpin(message).is_err()) {
                self.outbox.clear();
            }
        }
        self.stream.poll_flush_unpin(context).map(drop)
    }

    pub fn poll_read(&mut self, context: &mut Context<'_>) -> Poll<Read> {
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

    pub fn poll_hang_up(&mut self, context: &mut Context<'_>) -> Poll<()> {
        ready!(self.poll_flush(context));
        // A socket that cannot be shut down is already gone.
        let stream = Pin::new(self.stream.get_mut());
        stream.poll_shutdown(context).map(drop)
    }
}

impl From<Error> for ConnectError {
    fn from(error: Error) -> Self {
        match error {
            Error::Http(response) => {
                let (head, body) = response.into_parts();
                Self::Refused(Box::new(http::Response {
                    status: head.status.as_u16(),
                    reason: None,
                    headers: head.headers,
                    body: body.unwrap_or_default(),
                }))
            }
            Error::Protocol(_) => Self::Handshake(error.to_string()),
            Error::Io(error) if error.kind() == io::ErrorKind::ConnectionReset => {
                Self::Handshake(error.to_string())
            }
            Error::Io(error) => Self::Unreachable(error.to_string()),
            other => Self::Unreachable(other.to_string()),
        }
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
            return Poll::Ready(Arrival::Accepted);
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
