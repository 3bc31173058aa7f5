//! HTTP long polling: the server holds a GET until it has messages, and ours go in POSTs.
//!
//! At most one of each is out at a time, or else the server ends the session.

use std::collections::VecDeque;
use std::io;
use std::task::{Context, Poll};

use hyper::Method;
use hyper::header::{CONTENT_TYPE, HeaderValue};
use rustix::io::Errno;
use serde_json::json;

use super::super::http::{Cause, Cookies, Lane, Request, Response, headers_as_json};
use super::super::websocket::Read;
use super::super::{Arrival, Outgoing, aside};
use super::complaint::Complaint;
use super::payload::{self, Message};
use super::{Carrier, Version};

/// Python's server takes no more in one POST.
const MAX_MESSAGES: usize = 16;
const CLOSE: &str = "1";

pub struct Polling {
    /// The upgrade came to a process that did not know the session.
    pub has_strayed: bool,
    /// A GET with the session's id.
    request: Request,
    cookies: Cookies,
    version: Version,
    max_post_bytes: usize,
    gets: Lane,
    posts: Lane,
    outbox: VecDeque<Message>,
    inbox: VecDeque<Read>,
    /// Why no more is sent. The poll may still bring the server's last messages.
    failure: Option<Arrival>,
    has_hung_up: bool,
    is_pinged: bool,
    /// Whether a request has begun since the last pong.
    has_asked: bool,
}

impl Polling {
    pub fn new(
        request: Request,
        cookies: Cookies,
        version: Version,
        max_post_bytes: usize,
    ) -> Self {
        Self {
            has_strayed: false,
            request,
            cookies,
            version,
            max_post_bytes,
            gets: Lane::default(),
            posts: Lane::default(),
            outbox: VecDeque::new(),
            inbox: VecDeque::new(),
            failure: None,
            has_hung_up: false,
            is_pinged: false,
            has_asked: false,
        }
    }

    fn next_request(&mut self) -> Request {
        self.has_asked = true;
        uncached(self.request.clone())
    }

    fn is_posting(&self) -> bool {
        self.posts.is_busy() || !self.outbox.is_empty()
    }

    fn post(&mut self) {
        let mut body = String::new();
        for count in 0..MAX_MESSAGES {
            let Some(message) = self.outbox.front() else {
                break;
            };
            let part = payload::write(message, self.version, count == 0);
            // A server would skip the events that came together with a close.
            let is_apart = self.has_hung_up && self.outbox.len() == 1;
            if count > 0 && (is_apart || body.len() + part.len() > self.max_post_bytes) {
                break;
            }
            body += &part;
            self.outbox.pop_front();
        }
        let mut request = self.next_request();
        (request.method, request.body) = (Method::POST, body.into());
        let kind = HeaderValue::from_static("text/plain;charset=UTF-8");
        request.headers.insert(CONTENT_TYPE, kind);
        self.posts.start(request, self.cookies.clone());
    }

    fn advance_posts(&mut self, context: &mut Context<'_>) {
        while self.is_posting() {
            if !self.posts.is_busy() {
                self.post();
            }
            let Poll::Ready(response) = self.posts.poll(context) else {
                return;
            };
            match self.body_of(response) {
                Ok(body) if body.is_empty() || body.eq_ignore_ascii_case(b"ok") => {}
                Ok(body) => self.set_aside(&body),
                Err(failure) => {
                    self.outbox.clear();
                    self.failure.get_or_insert(failure);
                }
            }
        }
    }

    /// Stops at a response that brings something, so that a flood fills no memory.
    fn advance_gets(&mut self, context: &mut Context<'_>) {
        if !self.gets.is_busy() && !self.has_hung_up {
            let request = self.next_request();
            self.gets.start(request, self.cookies.clone());
        }
        let Poll::Ready(response) = self.gets.poll(context) else {
            return;
        };
        match self.body_of(response) {
            Ok(body) => match payload::read(&body, self.version) {
                Some(messages) => self.inbox.extend(messages.into_iter().map(Read::from)),
                None => {
                    self.set_aside(&body);
                    let failure = closed("a poll's response is no Engine.IO payload");
                    self.inbox.push_back(Read::Control(failure));
                }
            },
            Err(failure) => self.inbox.push_back(Read::Control(failure)),
        }
        // For the next poll.
        context.waker().wake_by_ref();
    }

    fn body_of(&mut self, response: Result<Response, Cause>) -> Result<Vec<u8>, Arrival> {
        let response = response.map_err(|cause| {
            match cause
                .downcast_ref::<io::Error>()
                .and_then(Errno::from_io_error)
            {
                Some(Errno::MFILE | Errno::ADDRNOTAVAIL) => Arrival::Broken(format!(
                    "this machine has no socket left for a poll: {cause}"
                )),
                _ => closed(&cause.to_string()),
            }
        })?;
        let headers = aside::headers(&headers_as_json(&response.headers));
        let headers = aside::of_fields("headers", headers).map(Arrival::Aside);
        self.inbox.extend(headers.map(Read::Control));
        if (200..300).contains(&response.status) {
            return Ok(response.body);
        }
        if self.has_strayed && !self.has_hung_up && Complaint::of(&response) == Complaint::Session {
            let cause = "a client's requests come to several server processes, which do not share its \
                         session: write `path: /socket.io/?transport=websocket`";
            return Err(Arrival::Broken(cause.into()));
        }
        self.set_aside(&response.body);
        Err(closed(&format!("HTTP status {}", response.status)))
    }

    fn set_aside(&mut self, body: &[u8]) {
        let aside = json!({"poll": aside::payload_of(&String::from_utf8_lossy(body))});
        self.inbox.push_back(Read::Control(Arrival::Aside(aside)));
    }

    /// What there is to tell once the server has answered every POST and holds the GET.
    fn at_rest(&mut self) -> Option<Arrival> {
        if self.is_posting() {
            None
        } else if self.has_hung_up {
            (!self.gets.is_busy()).then(|| Arrival::Closed(json!({})))
        } else if !((self.is_pinged || self.failure.is_some()) && self.gets.is_held()) {
            None
        } else if self.failure.is_some() {
            self.failure.take()
        } else if std::mem::take(&mut self.has_asked) {
            Some(Arrival::Polled)
        } else {
            self.is_pinged = false;
            Some(Arrival::Pong)
        }
    }
}

fn closed(error: &str) -> Arrival {
    Arrival::Closed(json!({"reason": "transport error", "error": error}))
}

/// With a new `t` in its query, so that no cache on the way answers it.
pub fn uncached(mut request: Request) -> Request {
    if request.url.query_pairs().all(|(key, _)| key != "t") {
        let stamp = format!("{:x}", chrono::Utc::now().timestamp_micros());
        request.url.query_pairs_mut().append_pair("t", &stamp);
    }
    request
}

impl Carrier for Polling {
    fn queue(&mut self, message: Outgoing) {
        self.outbox.push_back(match message {
            _ if self.has_hung_up || self.failure.is_some() => return,
            Outgoing::Frame(frame) => Message::Text(frame.to_string()),
            Outgoing::Text(text) => Message::Text(text),
            Outgoing::Bytes(bytes) => Message::Bytes(bytes),
            Outgoing::Ping => return self.is_pinged = true,
        });
    }

    /// Waits for no response, since the server is paused during a race.
    fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.advance_posts(context);
        match self.posts.is_writing() {
            true => Poll::Pending,
            false => Poll::Ready(()),
        }
    }

    fn poll_read(&mut self, context: &mut Context<'_>) -> Poll<Read> {
        if self.inbox.is_empty() {
            self.advance_posts(context);
            self.advance_gets(context);
        }
        let read = self.inbox.pop_front();
        (read.or_else(|| self.at_rest().map(Read::Control))).map_or(Poll::Pending, Poll::Ready)
    }

    /// There is no one connection to cut, and a Python server would not notice a poll that was. So
    /// this ends the Engine.IO session, which to Socket.IO is still no goodbye.
    fn poll_hang_up(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.queue(Outgoing::Text(CLOSE.into()));
        self.has_hung_up = true;
        self.poll_flush(context)
    }

    fn poll_go_silent(&mut self, context: &mut Context<'_>) -> Poll<()> {
        self.advance_posts(context);
        match self.is_posting() {
            true => Poll::Pending,
            false => Poll::Ready(()),
        }
    }
}
