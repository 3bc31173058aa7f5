//! Accepts sockets, and cuts off any that does not become a WebSocket in time.

use std::io;
use std::net::SocketAddr;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::net::{TcpListener, TcpSocket, TcpStream};
use tokio::time::{Sleep, sleep};

use crate::base::error::Error;
use crate::base::sockets::raise_socket_limit;

const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
const BACKLOG: u32 = 4096;
/// Left to itself, the system keeps megabytes for a client that does not read.
const SEND_BUFFER_BYTES: u32 = 64 * 1024;

pub struct Listener(TcpListener);

impl Listener {
    pub fn bind(address: SocketAddr) -> Result<Self, Error> {
        raise_socket_limit();
        let listen = || {
            let socket = if address.is_ipv4() {
                TcpSocket::new_v4()
            } else {
                TcpSocket::new_v6()
            }?;
            socket.set_reuseaddr(true)?;
            socket.set_send_buffer_size(SEND_BUFFER_BYTES)?;
            socket.bind(address)?;
            socket.listen(BACKLOG)
        };
        listen()
            .map(Self)
            .map_err(|cause| Error::new(format!("cannot listen on {address}: {cause}")))
    }

    pub fn address(&self) -> io::Result<SocketAddr> {
        self.0.local_addr()
    }
}

impl axum::serve::Listener for Listener {
    type Io = Stream;
    type Addr = SocketAddr;

    async fn accept(&mut self) -> (Stream, SocketAddr) {
        let (tcp, peer) = axum::serve::Listener::accept(&mut self.0).await;
        // This fails only on a socket that is already gone.
        let _ = tcp.set_nodelay(true);
        (
            Stream {
                tcp,
                handshake: Some(Box::pin(sleep(HANDSHAKE_LIMIT))),
            },
            peer,
        )
    }

    fn local_addr(&self) -> io::Result<SocketAddr> {
        self.address()
    }
}

/// axum has no time limit for a request, so the socket keeps one until the upgrade is sent.
pub struct Stream {
    tcp: TcpStream,
    handshake: Option<Pin<Box<Sleep>>>,
}

impl Stream {
    fn in_time(&mut self, context: &mut Context<'_>) -> io::Result<Pin<&mut TcpStream>> {
        match self
            .handshake
            .as_mut()
            .map(|limit| limit.as_mut().poll(context))
        {
            Some(Poll::Ready(())) => Err(io::ErrorKind::TimedOut.into()),
            _ => Ok(Pin::new(&mut self.tcp)),
        }
    }
}

impl AsyncRead for Stream {
    fn poll_read(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.in_time(context)?.poll_read(context, buffer)
    }
}

impl AsyncWrite for Stream {
    fn poll_write(
        mut self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        if bytes.starts_with(b"HTTP/1.1 101 ") {
            self.handshake = None;
        }
        self.in_time(context)?.poll_write(context, bytes)
    }

    fn poll_flush(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.tcp).poll_flush(context)
    }

    fn poll_shutdown(mut self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.tcp).poll_shutdown(context)
    }
}
