//! Somebody else's engine or bot, running as a child process.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::connection::Connection;
use super::protocol::{self, HelloReply};
use super::{Adapter, StartError, Trouble, TroubleKind, excerpt, refusal};
use crate::adapter::{op_of, parse_request};

const LEGAL: &str = "cuatrola.legal";
const ALLOWS: &str = "cuatrola.allows";

/// The longest search for the request behind a crash or a hang.
const PINPOINT_TIME: Duration = Duration::from_secs(1);

/// What a child is told, and how its replies are read.
#[derive(Clone, Default)]
pub struct Greeting {
    /// The value in force of each of the documents' decisions that has one.
    pub values: Map<String, Value>,
    /// Built-in games whose names the maker uses for operations of their own.
    pub taken_names: Vec<&'static str>,
}

pub struct Child {
    command: String,
    timeout: Duration,
    greeting: Greeting,
    connection: Connection,
    hello: HelloReply,
    /// The engine only validates single cards, so `legal` is derived from `allows`.
    derives_legal: bool,
    /// For each request not yet collected, the cards that were asked about in its place.
    derived: VecDeque<Option<Vec<Value>>>,
    trouble: Option<Trouble>,
}

impl Child {
    /// Runs `command` and greets it. `timeout` is for each reply, and start-up gets longer.
    pub fn start(
        command: &str,
        timeout: Duration,
        greeting: &Greeting,
    ) -> Result<Self, StartError> {
        let (connection, mut hello) = greet(command, timeout, greeting)?;
        if hello.name.trim().is_empty() {
            hello.name = command.to_owned();
        }
        let lists = |op| hello.ops.iter().any(|listed| listed == op);
        Ok(Self {
            command: command.to_owned(),
            timeout,
            greeting: greeting.clone(),
            connection,
            derives_legal: lists(ALLOWS)
                && !lists(LEGAL)
                && !greeting.taken_names.contains(&"cuatrola"),
            hello,
            derived: VecDeque::new(),
            trouble: None,
        })
    }

    /// The operations that its `hello` listed.
    pub fn ops(&self) -> &[String] {
        &self.hello.ops
    }

    fn submit_each_card(&mut self, legal: &Value) -> Option<Vec<Value>> {
        let hand = legal.get("hand")?.as_array()?;
        let mut allows = legal.clone();
        allows["op"] = ALLOWS.into();
        for card in hand {
            allows["card"] = card.clone();
            self.connection.send(&allows);
        }
        Some(hand.clone())
    }

    fn collect_each_card(&mut self, hand: Vec<Value>) -> Result<Value, Trouble> {
        let mut cards = Vec::new();
        let mut refused = None;
        for card in hand {
            let reply = self.connection.receive(self.timeout)?;
            if refusal(&reply).is_some() {
                refused.get_or_insert(reply);
            } else if reply["allowed"] == true {
                cards.push(card);
            }
        }
        Ok(refused.unwrap_or_else(|| json!({ "cards": cards })))
    }

    /// A child that writes its replies in batches loses some when it crashes or hangs, so the
    /// oldest unanswered request may be innocent. This asks a fresh child one request at a time.
    fn pinpoint(&mut self, trouble: &Trouble) -> Option<Trouble> {
        let loses_replies = matches!(trouble.kind, TroubleKind::Crash | TroubleKind::Hang);
        if !loses_replies || self.connection.unanswered().nth(1).is_none() {
            return None;
        }
        let (mut fresh, _) = greet(&self.command, self.timeout, &self.greeting).ok()?;
        let start = Instant::now();
        let found = self
            .connection
            .unanswered()
            .take_while(|_| start.elapsed() < PINPOINT_TIME)
            .find_map(|request| {
                fresh.send(&request);
                fresh.receive(self.timeout.min(PINPOINT_TIME)).err()
            })?;
        (found.kind == trouble.kind).then(|| Trouble {
            cause: trouble.cause.clone(),
            ..found
        })
    }
}

impl Adapter for Child {
    fn name(&self) -> &str {
        &self.hello.name
    }

    fn offers(&self, op: &str) -> bool {
        self.ops().iter().any(|listed| listed == op) || (self.derives_legal && op == LEGAL)
    }

    fn bots(&self) -> &[String] {
        self.hello.bots.as_deref().unwrap_or_default()
    }

    fn seats_players(&self) -> bool {
        self.hello.seats_players == Some(true)
    }

    fn submit(&mut self, request: &Value) {
        if self.trouble.is_some() {
            return;
        }
        let derive = self.derives_legal && op_of(request) == LEGAL;
        let hand = derive.then(|| self.submit_each_card(request)).flatten();
        if hand.is_none() {
            self.connection.send(request);
        }
        self.derived.push_back(hand);
    }

    fn collect(&mut self) -> Result<Value, Trouble> {
        if let Some(trouble) = &self.trouble {
            return Err(trouble.clone());
        }
        match self.derived.pop_front().flatten() {
            Some(hand) => self.collect_each_card(hand),
            None => self.connection.receive(self.timeout),
        }
        .map_err(|trouble| {
            let trouble = self.pinpoint(&trouble).unwrap_or(trouble);
            self.trouble.insert(trouble).clone()
        })
    }
}

/// How long `hello` may take: a runtime has to load, and perhaps to compile.
fn start_up_time(timeout: Duration) -> Duration {
    timeout
        .saturating_mul(3)
        .saturating_add(Duration::from_secs(5))
}

fn greet(
    command: &str,
    timeout: Duration,
    greeting: &Greeting,
) -> Result<(Connection, HelloReply), StartError> {
    let mut connection = Connection::open(command, &greeting.taken_names)?;
    let request =
        json!({"op": protocol::HELLO, "protocol": protocol::VERSION, "values": greeting.values});
    connection.send(&request);
    let reply = connection.receive(start_up_time(timeout))?;
    let hello = match refusal(&reply) {
        Some(reason) => Err(format!("it refused `hello`: {}", excerpt(reason))),
        None => parse_request(&reply),
    };
    let hello = hello.map_err(|cause| Trouble::new(TroubleKind::BadReply, cause, request))?;
    Ok((connection, hello))
}
