//! One client of a scenario: the frames that it has got, and the state of its connection.

use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Instant;

use serde_json::Value;

use super::super::outcome::{Kind, clip};
use super::super::script::CONTROL;
use super::super::transport::http::Cookies;
use crate::spec::pattern::{Locals, Pattern, Scope, Template};

pub struct Frame {
    pub at_ms: u64,
    pub arrived: Instant,
    pub value: Rc<Value>,
}

impl std::fmt::Display for Frame {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(
            out,
            "{} at {} ms",
            clip(&self.value.to_string()),
            self.at_ms
        )
    }
}

/// What the driver itself is waiting for on a connection.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Awaited {
    Handshake,
    Barrier,
    Pong,
    /// The server's side, after the client has hung up.
    Close,
}

/// What an `answers` step has told a client to send by itself.
struct Answer {
    on: Pattern<Value>,
    with: Template,
    locals: Locals,
}

impl Answer {
    fn reply_to(&self, frame: &Value, scope: &Scope) -> Result<Option<Value>, String> {
        let Some(saves) = self.on.matches(frame) else {
            return Ok(None);
        };
        let mut scope = scope.clone();
        scope.locals = self.locals.clone();
        scope.save_all(saves)?;
        self.with.fill(&scope).map(Some)
    }
}

#[derive(Default)]
pub struct Client {
    name: String,
    unread: VecDeque<Frame>,
    /// On all its connections, and as responses.
    frames_got: usize,
    closing: Option<Frame>,
    refusal: Option<Frame>,
    cookies: Cookies,
    answers: Vec<Answer>,
    replies_due: VecDeque<Value>,
    awaits: Option<Awaited>,
    is_silent: bool,
    has_connected: bool,
    is_missed: bool,
}

impl Client {
    pub fn new(name: &str, cookies: Cookies) -> Self {
        Self {
            name: name.to_owned(),
            cookies,
            ..Self::default()
        }
    }

    pub fn name(&self) -> &str {
        &self.name
    }

    pub fn is_control(&self) -> bool {
        self.name == CONTROL
    }

    pub fn unread(&self) -> &VecDeque<Frame> {
        &self.unread
    }

    pub fn frames_got(&self) -> usize {
        self.frames_got
    }

    /// With those that were discarded.
    pub fn frames_read(&self) -> usize {
        self.frames_got - self.unread.len()
    }

    /// How the server closed the connection, if it did.
    pub fn closing(&self) -> Option<&Frame> {
        self.closing.as_ref()
    }

    /// Why the server did not let it connect.
    pub fn refusal(&self) -> Option<&Frame> {
        self.refusal.as_ref()
    }

    pub fn cookies(&self) -> &Cookies {
        &self.cookies
    }

    pub fn awaits(&self) -> Option<Awaited> {
        self.awaits
    }

    pub fn is_silent(&self) -> bool {
        self.is_silent
    }

    /// It only makes requests, and has responses to look at.
    pub fn has_only_responses(&self) -> bool {
        !self.has_connected && !self.unread.is_empty()
    }

    /// The server closed its connection, and no step has expected that.
    pub fn is_missed(&self) -> bool {
        self.is_missed
    }

    /// Only its cookies and its count of frames outlive a connection.
    pub fn begin_connecting(&mut self) {
        *self = Self {
            awaits: Some(Awaited::Handshake),
            has_connected: true,
            frames_got: self.frames_got,
            ..Self::new(&self.name, self.cookies.clone())
        };
    }

    pub fn set_awaited(&mut self, what: Option<Awaited>) {
        self.awaits = what;
    }

    pub fn stop_awaiting(&mut self, what: Awaited) {
        self.awaits.take_if(|awaited| *awaited == what);
    }

    pub fn take_frame(&mut self, frame: Frame, scope: &Scope) -> Result<(), String> {
        for answer in &self.answers {
            self.replies_due
                .extend(answer.reply_to(&frame.value, scope)?);
        }
        self.take_unanswered(frame);
        Ok(())
    }

    /// As a response is.
    pub fn take_unanswered(&mut self, frame: Frame) {
        self.frames_got += 1;
        self.unread.push_back(frame);
    }

    pub fn take_refusal(&mut self, why: Frame) {
        (self.refusal, self.awaits) = (Some(why), None);
    }

    /// Says what the close amounts to. None if the client itself hung up.
    pub fn take_closing(&mut self, how: Frame) -> Option<Kind> {
        self.replies_due.clear();
        match self.awaits.take() {
            Some(Awaited::Close) => None,
            Some(Awaited::Handshake) if how.value.get("error").is_none() => {
                self.take_refusal(how);
                Some(Kind::Refused)
            }
            _ => {
                (self.closing, self.is_missed) = (Some(how), true);
                Some(Kind::Closed)
            }
        }
    }

    pub fn read(&mut self, frames: usize) {
        self.unread.drain(..frames);
    }

    pub fn catch_up(&mut self) {
        self.unread.clear();
    }

    /// The scenario knows that its connection is over.
    pub fn excuse(&mut self) {
        self.is_missed = false;
    }

    pub fn forget_frames(&mut self) {
        self.unread.clear();
        self.replies_due.clear();
    }

    pub fn go_silent(&mut self) {
        self.is_silent = true;
        self.answers.clear();
        self.replies_due.clear();
    }

    /// Its dead connection stays as it is, but it may log in again.
    pub fn end_silence(&mut self) {
        self.is_silent = false;
    }

    /// The last such frame that is still unread is answered too.
    pub fn start_answering(
        &mut self,
        on: Pattern<Value>,
        with: Template,
        scope: &Scope,
    ) -> Result<(), String> {
        let last = self
            .unread
            .iter()
            .rfind(|frame| on.matches(&frame.value).is_some());
        let locals = scope.locals.clone();
        let answer = Answer { on, with, locals };
        if let Some(frame) = last {
            self.replies_due
                .extend(answer.reply_to(&frame.value, scope)?);
        }
        self.answers.push(answer);
        Ok(())
    }

    pub fn stop_answering(&mut self) {
        self.answers.clear();
    }

    pub fn is_answering(&self) -> bool {
        !self.answers.is_empty()
    }

    pub fn owes_reply(&self) -> bool {
        !self.replies_due.is_empty()
    }

    pub fn next_reply(&mut self) -> Option<Value> {
        self.replies_due.pop_front()
    }
}
