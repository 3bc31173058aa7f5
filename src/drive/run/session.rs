//! The state of one running scenario, and the way from each step to the code that takes it.

use std::cell::OnceCell;
use std::collections::VecDeque;
use std::rc::Rc;
use std::time::Instant;

use serde_json::{Map, Value};
use url::Url;

use super::super::Clock;
use super::super::outcome::{Kind, Stop, clip};
use super::super::script::{
    Act, Breach, CONTROL, ENVIRONMENT, Halt, Marks, Protocol, Stage, Timing, Wait, Watcher, walk,
};
use super::super::server::Running;
use super::super::socket::random_word;
use super::super::transport::http::{Cookies, Request};
use super::super::transport::{Outgoing, Transport};
use super::ending::Silences;
use super::invariants::{Invariants, Log};
use super::mask::Mask;
use super::order::Order;
use super::timeline::{Event, Timeline};
use super::wire::Wire;
use crate::code::Machine;
use crate::spec::pattern::{Locals, Pattern, Scope, Template};

/// The longest that a scenario may wait on the wall clock.
pub const REAL_LIMIT_MS: u64 = 120_000;

/// What a scenario is played against.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub protocol: &'a Protocol,
    pub server: &'a Running,
    /// The document's, or the bridge that `--client` names.
    pub transport: &'a Transport,
    /// Where requests go, if not to the server's own address.
    pub http: Option<&'a Url>,
    /// The variables that the document reads.
    pub environment: &'a Map<String, Value>,
    pub invariants: Option<&'a Invariants>,
    pub clock: Clock,
    pub under_control: bool,
    /// Of the credentials that are known before any scenario.
    pub mask: &'a Mask,
}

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

#[derive(Default)]
pub struct Client {
    pub name: String,
    pub unread: VecDeque<Frame>,
    /// How the server closed the connection, if it did.
    pub closing: Option<Frame>,
    /// Why the server did not let it connect.
    pub refusal: Option<Frame>,
    pub cookies: Cookies,
    pub answers: Vec<Answer>,
    pub replies_due: VecDeque<Value>,
    pub awaits: Option<Awaited>,
    pub is_silent: bool,
    /// One that has not only makes requests.
    pub has_connected: bool,
    /// The server closed its connection, and no step has expected that.
    pub is_missed: bool,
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

pub struct Answer {
    pub on: Pattern<Value>,
    pub with: Template,
    pub locals: Locals,
}

/// What a client can do at the same moment as another.
pub enum Output {
    Message(Outgoing),
    Request(Box<Request>),
    Drop,
}

pub struct Session<'a> {
    pub setting: Setting<'a>,
    pub scope: Scope,
    pub clients: Vec<Client>,
    pub timeline: Timeline,
    pub mask: Mask,
    /// Each with its first breach, and the frames that led to that.
    pub watchers: Vec<(Watcher<'a>, Option<(Breach, Timeline)>)>,
    /// Kept only for invariants.
    pub log: Option<Log>,
    pub machine: OnceCell<Machine>,
    pub started: Instant,
    /// How long it may take on the wall clock.
    pub real_limit_ms: u64,
    /// When the frame that a step last read had arrived.
    pub last_read: Option<Instant>,
    /// Under load, the frame that ends the game, and whether a player has got it.
    pub last_frame: Option<Pattern<Value>>,
    pub has_last_frame: bool,
    /// Off while a load is measured, which the barrier's frames would add to.
    pub uses_barrier: bool,
    pub virtual_ms: u64,
    /// While the driver itself uses `control`. Those frames are kept off the timeline.
    pub is_backstage: bool,
    /// Whether an advance of the clock ends at the server's next timer.
    pub stops_at_timers: bool,
    /// Nothing was sent since the last barrier, so under a virtual clock nothing more can come.
    pub is_settled: bool,
    /// The server may not yet have read all that was written to it.
    pub has_written: bool,
    /// Whether a step has judged when something came.
    pub has_timed: bool,
    /// Inside `together`: what goes out at its end.
    pub held: Option<Vec<(usize, Output)>>,
    pub order: Order,
    pub silences: Silences,
    /// A scenario says who is dropped. In a crowd anybody may be.
    pub is_scripted: bool,
    pub has_seen_close: bool,
    pub wire: Wire,
    pub barrier_reply: Option<Pattern<Value>>,
    pub barriers: u64,
    pub frames: usize,
    pub received_bytes: usize,
}

impl<'a> Session<'a> {
    pub fn new(setting: Setting<'a>) -> std::io::Result<Self> {
        let token = setting.server.address.token.clone().unwrap_or_default();
        let mut mask = setting.mask.clone();
        mask.add(&token, "$token");
        let mut scope = Scope::default();
        scope.set("world", random_word(12)?);
        scope.set("token", token);
        scope.set("clock", setting.clock.name());
        scope.set(ENVIRONMENT, setting.environment.clone());
        let watches = setting.protocol.watches.iter();
        Ok(Self {
            setting,
            scope,
            clients: Vec::new(),
            timeline: Timeline::default(),
            mask,
            watchers: watches.map(|watch| (Watcher::new(watch), None)).collect(),
            log: setting.invariants.map(|_| Log::default()),
            machine: OnceCell::new(),
            started: Instant::now(),
            real_limit_ms: REAL_LIMIT_MS,
            last_read: None,
            last_frame: None,
            has_last_frame: false,
            uses_barrier: true,
            virtual_ms: 0,
            is_backstage: false,
            stops_at_timers: setting.server.preload().is_some(),
            is_settled: true,
            has_written: false,
            has_timed: false,
            held: None,
            order: Order::default(),
            silences: Silences::default(),
            is_scripted: false,
            has_seen_close: false,
            wire: Wire::new(setting.protocol.timeout)?,
            barrier_reply: None,
            barriers: 0,
            frames: 0,
            received_bytes: 0,
        })
    }

    /// What comes before a scenario's first step: the document's `values`, and test control.
    pub fn begin(&mut self) -> Result<(), Halt<'a>> {
        let protocol = self.setting.protocol;
        walk(&protocol.values, protocol, self)?;
        Ok(self.open_control()?)
    }

    /// Connects `control` and leads it through `open`.
    pub fn open_control(&mut self) -> Result<(), Stop> {
        let protocol = self.setting.protocol;
        let Some(control) = protocol.control().filter(|_| self.setting.under_control) else {
            return Ok(());
        };
        self.connect(CONTROL, None, false)?;
        walk(&control.open, protocol, self).map_err(|halt| halt.stop)
    }

    pub fn event(
        &mut self,
        client: usize,
        kind: Kind,
        words: &str,
        frame: Option<Rc<Value>>,
    ) -> Event {
        frame.iter().for_each(|frame| self.mask.learn(frame));
        Event {
            at_ms: self.now_ms(),
            client: self.clients[client].name.clone(),
            kind,
            words: words.to_owned(),
            frame,
        }
    }

    pub fn note(&mut self, client: usize, kind: Kind, words: &str, frame: Option<Rc<Value>>) {
        if !(self.is_backstage && self.clients[client].name == CONTROL) {
            let event = self.event(client, kind, words, frame);
            self.record(event);
        }
    }

    pub fn record(&mut self, event: Event) {
        if let Some(log) = self.log.as_mut().filter(|_| event.client != CONTROL) {
            log.add(&event);
        }
        self.timeline.note(event, false);
    }

    pub fn number_of(&self, name: &str) -> Option<usize> {
        self.clients.iter().position(|client| client.name == name)
    }

    /// The number of a client, who may be new.
    pub fn enrol(&mut self, name: &str) -> usize {
        self.number_of(name).unwrap_or_else(|| {
            self.scope.introduce(name);
            self.clients.push(Client {
                name: name.to_owned(),
                ..Client::default()
            });
            self.clients.len() - 1
        })
    }

    pub fn is_open(&self, client: usize) -> bool {
        self.wire.is_open(client)
    }

    /// The connected clients, but for `control`.
    pub fn players(&self) -> Vec<usize> {
        let plays = |&client: &usize| self.is_open(client) && self.clients[client].name != CONTROL;
        (0..self.clients.len()).filter(plays).collect()
    }

    pub fn timeout_from_now(&self) -> Instant {
        Instant::now() + self.setting.protocol.timeout
    }

    /// Answers are given before the next step, so that a run does not depend on when frames are read.
    fn let_clients_answer(&mut self) -> Result<(), Stop> {
        let is_answering = self.clients.iter().any(|client| !client.answers.is_empty());
        if is_answering && self.has_barrier() && !self.is_backstage && self.held.is_none() {
            self.settle()?;
        }
        Ok(())
    }
}

impl Stage for Session<'_> {
    fn scope(&mut self) -> &mut Scope {
        &mut self.scope
    }

    fn everyone(&self) -> Vec<String> {
        // Or else a server would meet `all get no` by throwing a player out.
        let is_among = |&(number, client): &(usize, &Client)| {
            client.name != CONTROL
                && (self.is_open(number) || (client.is_missed && self.is_scripted))
        };
        let clients = self.clients.iter().enumerate().filter(is_among);
        clients.map(|(_, client)| client.name.clone()).collect()
    }

    fn now_ms(&self) -> u64 {
        match self.setting.clock {
            Clock::Virtual => self.virtual_ms,
            Clock::Real => self.started.elapsed().as_millis() as u64,
        }
    }

    fn wait(&mut self, wait: &Wait, marks: &Marks) -> Result<(), Stop> {
        self.silences.note_wait();
        self.silences.is_just_before = matches!(wait, Wait::UntilJustBefore(_));
        self.wait_out(wait, marks)
    }

    fn hold(&mut self) {
        self.held = Some(Vec::new());
    }

    fn release(&mut self) -> Result<(), Stop> {
        let held = self.held.take().unwrap_or_default();
        self.dispatch_in_order(held)?;
        self.let_clients_answer()
    }

    fn restart(&mut self) -> Result<(), Stop> {
        self.restart_server()
    }

    fn act(
        &mut self,
        name: Option<&str>,
        act: &Act,
        marks: &Marks,
        since_ms: u64,
    ) -> Result<(), Stop> {
        let name = name.unwrap_or_default();
        let known = self.number_of(name);
        let client = match known {
            Some(client) if self.clients[client].is_silent => {
                Err(format!("`{name}` has gone silent, and must connect again"))
            }
            _ => known.ok_or_else(|| format!("`{name}` has not connected")),
        };
        if !matches!(act, Act::Expect(Timing::Now, _)) {
            self.silences.lift();
        }
        match act {
            Act::Connect {
                how,
                may_be_refused,
            } => {
                self.keep_order(None)?;
                self.connect(name, how.as_ref(), *may_be_refused)?;
            }
            Act::Request(request) => self.request(name, request)?,
            Act::Drop => self.emit(client?, Output::Drop)?,
            Act::GoSilent => self.go_silent(client?)?,
            Act::Send(framing, template) => self.send(client?, *framing, template)?,
            Act::Expect(timing, what) => self.expect(client?, timing, what, marks, since_ms)?,
            Act::CatchUp => {
                self.settle()?;
                self.clients[client?].unread.clear();
            }
            Act::Answer { on, with } => self.start_answering(client?, on, with)?,
            Act::StopAnswering => self.clients[client?].answers.clear(),
        }
        // A control request is left to its own `gets`, as no barrier orders it.
        if name == CONTROL && matches!(act, Act::Send(..)) {
            return Ok(());
        }
        self.let_clients_answer()
    }
}
