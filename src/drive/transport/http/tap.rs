//! A stream that tells how far the exchange on it has come, which the HTTP library keeps to itself.

use std::cell::RefCell;
use std::io;
use std::pin::Pin;
use std::rc::Rc;
use std::task::{Context, Poll, ready};

use rustix::io::Errno;
use rustix::net::{RecvFlags, recv};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

use super::super::stream::Stream;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Progress {
    Unwritten,
    Writing,
    Written,
    /// Some of the response has been read.
    Answered,
}

/// A clone is the same stream.
#[derive(Clone)]
pub struct Tap(Rc<RefCell<(Stream, Progress)>>);

impl Tap {
    pub fn new(stream: Stream) -> Self {
        Self(Rc::new(RefCell::new((stream, Progress::Unwritten))))
    }

    pub fn progress(&self) -> Progress {
        self.0.borrow().1
    }

    pub fn begin_exchange(&self) {
        self.0.borrow_mut().1 = Progress::Unwritten;
    }

    /// Whether there is nothing to read, nor a close. Asks the system, since the runtime may lag.
    pub fn is_quiet(&self) -> bool {
        let flags = RecvFlags::PEEK | RecvFlags::DONTWAIT;
        recv(self.0.borrow().0.get_ref(), &mut [0; 1], flags).err() == Some(Errno::AGAIN)
    }
}

impl AsyncRead for Tap {
    fn poll_read(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        let (stream, progress) = &mut *self.0.borrow_mut();
        let before = buffer.filled().len();
        ready!(Pin::new(stream).poll_read(context, buffer))?;
        if buffer.filled().len() > before {
            *progress = Progress::Answered;
        }
        Poll::Ready(Ok(()))
    }
}

impl AsyncWrite for Tap {
    fn poll_write(
        self: Pin<&mut Self>,
        context: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        let (stream, progress) = &mut *self.0.borrow_mut();
        let is_head = *progress == Progress::Unwritten && bytes.starts_with(b"GET ");
        // A server with a handshake of its own making looks for these headers as browsers spell them.
        let head = is_head.then(|| str::from_utf8(bytes).ok()).flatten();
        let head = head.map(|head| head.replace("\nSec-Websocket-", "\nSec-WebSocket-"));
        if *progress != Progress::Answered {
            *progress = Progress::Writing;
        }
        Pin::new(stream).poll_write(context, head.as_ref().map_or(bytes, String::as_bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        let (stream, progress) = &mut *self.0.borrow_mut();
        ready!(Pin::new(stream).poll_flush(context))?;
        if *progress == Progress::Writing {
            *progress = Progress::Written;
        }
        Poll::Ready(Ok(()))
    }

    fn poll_shutdown(self: Pin<&mut Self>, context: &mut Context<'_>) -> Poll<io::Result<()>> {
        Pin::new(&mut self.0.borrow_mut().0).poll_shutdown(context)
    }
}
