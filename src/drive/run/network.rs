//! The clients of a session on their connections, and all that comes to them.

use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::super::Clock;
use super::super::outcome::{Kind, STAYING_UP, Stop};
use super::super::script::{CONTROL, SOCKET_ID};
use super::super::socket::unescaped;
use super::super::transport::http::Cookies;
use super::super::transport::{Arrival, Received, aside};
use super::client::{Awaited, Client, Frame};
use super::clock::Time;
use super::evidence::Evidence;
use super::intake::Intake;
use super::lookout::Sight;
use super::setting::Setting;
use super::timeline::Event;
use super::wire::Wire;
use crate::base::interrupt;
use crate::spec::pattern::{Pattern, Saves, Scope, Template};

/// How soon a wait notices Ctrl-C.
const LONGEST_NAP: Duration = Duration::from_millis(100);

/// What may still be under way since the last barrier.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Backlog {
    /// So under a virtual clock nothing more can come.
    #[default]
    None,
    /// The server may have more to say.
    Frames,
    /// Nor may it have read all that was written to it.
    Writes,
}

/// A frame or a response, kept for the table.
pub struct Heard {
    pub client: usize,
    pub frame: Rc<Value>,
    pub at_ms: u64,
    /// How many things the clients had sent by then.
    pub sends: u64,
}

pub struct Network<'a> {
    setting: Setting<'a>,
    clients: Vec<Client>,
    wire: Wire,
    time: Time,
    /// The saved values, with which clients answer frames as they come.
    scope: Scope,
    evidence: Evidence<'a>,
    intake: Intake,
    backlog: Backlog,
    barrier_reply: Option<Pattern<Value>>,
    is_backstage: bool,
    has_seen_close: bool,
    has_polled: bool,
    /// Kept only if the document has a table.
    heard: Vec<Heard>,
    sends: u64,
}

impl<'a> Network<'a> {
    pub fn new(setting: Setting<'a>) -> std::io::Result<Self> {
        Ok(Self {
            setting,
            clients: Vec::new(),
            scope: setting.scope()?,
            evidence: Evidence::new(setting),
            time: Time::new(setting),
            wire: Wire::new(setting.protocol.timeout)?,
            intake: Intake::default(),
            backlog: Backlog::None,
            barrier_reply: None,
            is_backstage: false,
            has_seen_close: false,
            has_polled: false,
            heard: Vec::new(),
            sends: 0,
        })
    }

    pub fn setting(&self) -> Setting<'a> {
        self.setting
    }

    pub fn wire(&mut self) -> &mut Wire {
        &mut self.wire
    }

    pub fn time(&self) -> &Time {
        &self.time
    }

    pub fn time_mut(&mut self) -> &mut Time {
        &mut self.time
    }

    pub fn scope(&self) -> &Scope {
        &self.scope
    }

    pub fn scope_mut(&mut self) -> &mut Scope {
        &mut self.scope
    }

    pub fn evidence(&self) -> &Evidence<'a> {
        &self.evidence
    }

    pub fn evidence_mut(&mut self) -> &mut Evidence<'a> {
        &mut self.evidence
    }

    pub fn intake(&self) -> &Intake {
        &self.intake
    }

    pub fn intake_mut(&mut self) -> &mut Intake {
        &mut self.intake
    }

    pub fn clients(&self) -> &[Client] {
        &self.clients
    }

    pub fn client_mut(&mut self, client: usize) -> &mut Client {
        &mut self.clients[client]
    }

    pub fn number_of(&self, name: &str) -> Option<usize> {
        self.clients.iter().position(|client| client.name() == name)
    }

    /// The number of a client, who may be new.
    pub fn enrol(&mut self, name: &str) -> usize {
        self.number_of(name).unwrap_or_else(|| {
            self.scope.introduce(name);
            self.clients
                .push(Client::new(name, Cookies::new(self.time.calendar())));
            self.clients.len() - 1
        })
    }

    pub fn is_open(&self, client: usize) -> bool {
        self.wire.is_open(client)
    }

    /// The connected clients, but for `control`.
    pub fn players(&self) -> Vec<usize> {
        let plays = |&client: &usize| self.is_open(client) && !self.clients[client].is_control();
        (0..self.clients.len()).filter(plays).collect()
    }

    /// While the driver itself uses `control`. Those frames are kept off the timeline.
    pub fn is_backstage(&self) -> bool {
        self.is_backstage
    }

    pub fn set_backstage(&mut self, is_backstage: bool) {
        self.is_backstage = is_backstage;
    }

    pub fn backlog(&self) -> Backlog {
        self.backlog
    }

    pub fn add_backlog(&mut self, backlog: Backlog) {
        self.backlog = self.backlog.max(backlog);
    }

    pub fn take_backlog(&mut self) -> Backlog {
        std::mem::take(&mut self.backlog)
    }

    /// See [`Arrival::Polled`].
    pub fn take_polled(&mut self) -> bool {
        std::mem::take(&mut self.has_polled)
    }

    /// Queues the clients' own heartbeats that are due, and says how long it is until the next.
    pub fn keep_alive(&mut self) -> Option<u64> {
        let now_ms = self.time.now_ms();
        self.wire.keep_alive(now_ms).map(|due_ms| due_ms - now_ms)
    }

    /// The frame that ends a client's wait for the barrier.
    pub fn expect_barrier(&mut self, reply: Pattern<Value>) {
        self.barrier_reply = Some(reply);
    }

    fn event(&self, client: usize, kind: Kind, words: &str, frame: Option<Rc<Value>>) -> Event {
        Event {
            at_ms: self.time.now_ms(),
            client: self.clients[client].name().to_owned(),
            kind,
            words: words.to_owned(),
            frame,
        }
    }

    pub fn take_heard(&mut self) -> Vec<Heard> {
        std::mem::take(&mut self.heard)
    }

    pub fn has_heard(&self) -> bool {
        !self.heard.is_empty()
    }

    pub fn note(&mut self, client: usize, kind: Kind, words: &str, frame: Option<Rc<Value>>) {
        if self.setting.protocol.table.is_some() && !self.clients[client].is_control() {
            self.sends += u64::from(kind == Kind::Sent);
            let (at_ms, sends) = (self.time.now_ms(), self.sends);
            let got = frame.clone().filter(|_| kind == Kind::Got);
            self.heard.extend(got.map(|frame| Heard {
                client,
                frame,
                at_ms,
                sends,
            }));
        }
        if !(self.is_backstage && self.clients[client].is_control()) {
            self.evidence
                .note(self.event(client, kind, words, frame), false);
        }
    }

    pub fn note_barrier(&mut self, client: usize, kind: Kind, frame: Rc<Value>) {
        self.evidence
            .note(self.event(client, kind, "", Some(frame)), true);
    }

    /// Takes in frames until `done` or the deadline.
    pub fn receive_until(
        &mut self,
        deadline: Instant,
        done: impl Fn(&Self) -> bool,
    ) -> Result<(), Stop> {
        // Frames that an advance brings are read after it, when their time is known.
        let only = self.number_of(CONTROL).filter(|_| self.is_backstage);
        while !done(self) {
            self.keep_alive();
            let left = deadline.saturating_duration_since(Instant::now());
            let arrival = self.wire.receive(only, left.min(LONGEST_NAP));
            if interrupt::requested() {
                return Err(Stop::interrupted());
            }
            match arrival {
                Some((client, arrival)) => self.take(client, arrival)?,
                None if left.is_zero() => break,
                None => {}
            }
        }
        Ok(())
    }

    /// For no time at all, it takes what has already come.
    pub fn receive_for(&mut self, time: Duration) -> Result<(), Stop> {
        self.receive_until(Instant::now() + time, |_| false)
    }

    /// Takes in frames until `done`, or for the document's `timeout`.
    pub fn wait_for(&mut self, done: impl Fn(&Self) -> bool) -> Result<(), Stop> {
        self.receive_until(Instant::now() + self.setting.protocol.timeout, done)
    }

    fn take(&mut self, client: usize, arrival: Arrival) -> Result<(), Stop> {
        match arrival {
            Arrival::Frame(frame) => return self.take_frame(client, frame),
            Arrival::Broken(cause) => return Err(Stop::NoVerdict(cause)),
            Arrival::Accepted(id) => {
                self.clients[client].stop_awaiting(Awaited::Handshake);
                if let Some(id) = id {
                    let name = self.clients[client].name();
                    self.scope.set_field(name, SOCKET_ID, Some(id.into()));
                }
            }
            Arrival::Polled => self.has_polled = true,
            Arrival::Pong => self.clients[client].stop_awaiting(Awaited::Pong),
            Arrival::Aside(Value::Null) => {}
            Arrival::Aside(aside) => {
                if aside["headers"].get("set-cookie").is_some() {
                    self.mask_cookies(client);
                }
                self.watch_asides(client, [aside]);
            }
            Arrival::Refused(why) => {
                self.watch_asides(client, [json!({"refused": why})]);
                self.take_refusal(client, why);
            }
            Arrival::Closed(how) => self.take_closing(client, how),
            // The server must have read our answer before its clock moves on.
            Arrival::Heartbeat if self.setting.clock == Clock::Virtual => {
                self.add_backlog(Backlog::Writes)
            }
            Arrival::Heartbeat => {}
        }
        Ok(())
    }

    fn frame(&self, value: Value) -> Frame {
        Frame {
            at_ms: self.time.now_ms(),
            arrived: Instant::now(),
            value: Rc::new(value),
        }
    }

    pub fn take_refusal(&mut self, client: usize, why: Value) {
        let refusal = self.frame(why);
        self.note(client, Kind::Refused, "", Some(Rc::clone(&refusal.value)));
        self.clients[client].take_refusal(refusal);
    }

    fn take_closing(&mut self, client: usize, how: Value) {
        self.has_seen_close = true;
        self.watch_asides(client, aside::of_closing(&how));
        // What the other clients are told of it is still to come.
        self.add_backlog(Backlog::Writes);
        let closing = self.frame(how);
        let how = Rc::clone(&closing.value);
        if let Some(kind) = self.clients[client].take_closing(closing) {
            self.note(client, kind, "", Some(how));
        }
    }

    fn take_frame(&mut self, client: usize, received: Received) -> Result<(), Stop> {
        self.intake.count(received.bytes)?;
        let frame = self.frame(received.value);
        let value = Rc::clone(&frame.value);
        let ends_barrier = self.clients[client].awaits() == Some(Awaited::Barrier)
            && (self.barrier_reply.as_ref()).is_some_and(|reply| reply.matches(&value).is_some());
        if ends_barrier {
            self.clients[client].stop_awaiting(Awaited::Barrier);
            self.note_barrier(client, Kind::Got, Rc::clone(&value));
        } else {
            self.note(client, Kind::Got, "", Some(Rc::clone(&value)));
            self.intake.look_at(&value);
            self.clients[client].take_frame(frame, &self.scope)?;
        }
        let sight = Sight {
            client: &self.clients[client],
            frame: value,
            is_opaque: received.is_opaque,
        };
        self.evidence.watch(&sight, ends_barrier, &mut self.scope);
        self.watch_asides(client, received.asides);
        Ok(())
    }

    pub fn take_response(&mut self, client: usize, received: Received) -> Result<(), Stop> {
        self.intake.count(received.bytes)?;
        let (mut response, cookies) = (received.value.clone(), self.clients[client].cookies());
        let pairs = cookies.pairs().into_iter();
        response["cookies"] = pairs
            .map(|(name, value)| (name, unescaped(&value)))
            .collect();
        let frame = self.frame(response);
        self.note(client, Kind::Got, "", Some(Rc::clone(&frame.value)));
        self.clients[client].take_unanswered(frame);
        self.watch_response(client, None, received);
        Ok(())
    }

    pub fn mask_cookies(&mut self, client: usize) {
        for (name, value) in self.clients[client].cookies().pairs() {
            self.evidence.mask_mut().add_cookie(&name, &value);
        }
    }

    /// One that is no frame of the client's is shown as `{NAME: response}`.
    pub fn watch_response(&mut self, client: usize, name: Option<&str>, response: Received) {
        let mut watched = response.value;
        self.evidence.mask_mut().learn(&watched);
        watched["headers"] = aside::headers(&watched["headers"]).into();
        if let Some(name) = name {
            watched = json!({name: watched});
        }
        self.watch(client, watched, response.is_opaque);
        self.watch_asides(client, response.asides);
    }

    pub fn watch_asides(&mut self, client: usize, asides: impl IntoIterator<Item = Value>) {
        for aside in asides {
            self.evidence.mask_mut().learn(&aside);
            self.watch(client, aside, false);
        }
    }

    fn watch(&mut self, client: usize, frame: Value, is_opaque: bool) {
        let sight = Sight {
            client: &self.clients[client],
            frame: Rc::new(frame),
            is_opaque,
        };
        self.evidence.watch(&sight, false, &mut self.scope);
    }

    /// Saves values from the frame that `client` has just read.
    pub fn save(&mut self, client: usize, saves: Saves) -> Result<(), String> {
        if !saves.is_empty() {
            self.scope.save_all(saves)?;
            (self.evidence).renew_watches(&self.clients[client], &mut self.scope);
        }
        self.resume_watches();
        Ok(())
    }

    /// Lets the watches judge the frames that need wait no longer.
    pub fn resume_watches(&mut self) {
        self.evidence.resume_watches(&self.clients, &mut self.scope);
    }

    pub fn start_answering(
        &mut self,
        client: usize,
        on: &Pattern,
        with: &Template,
    ) -> Result<(), String> {
        self.clients[client].start_answering(on.fill(&self.scope)?, with.clone(), &self.scope)
    }

    pub fn require_life(&self) -> Result<(), Stop> {
        // The preload has just answered, which a dead server does not.
        if self.has_seen_close || self.setting.server.preload().is_none() {
            self.look_for_death();
        }
        match self.setting.server.death() {
            Some(_) => Err(Stop::mismatch(STAYING_UP, "it stopped")),
            None => Ok(()),
        }
    }

    pub fn look_for_death(&self) {
        let server = self.setting.server;
        if self.has_seen_close {
            server.let_it_end();
        }
        // A server for one game may stop listening once its table is full.
        if self.players().is_empty() {
            server.look_for_death();
        }
    }
}
