//! Somebody else's engine or bot, running as a child process.

use std::time::{Duration, Instant};

use serde_json::{Map, Value, json};

use super::connection::Connection;
use super::protocol::{self, HelloReply};
use super::{Adapter, StartError, Trouble, TroubleKind, excerpt, refusal};
use crate::adapter::{Operation, parse_request};

/// The longest search for the request behind a crash or a hang.
const PINPOINT_TIME: Duration = Duration::from_secs(1);

/// What a child is told, and how its replies are read.
#[derive(Clone, Default)]
pub struct Greeting {
    /// The value in force of each of the documents' decisions that has one.
    pub values: Map<String, Value>,
    /// The operations besides the general ones whose replies have a known shape.
    pub operations: Vec<Operation>,
}

pub struct Child {
    command: String,
    timeout: Duration,
    greeting: Greeting,
    connection: Connection,
    hello: HelloReply,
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
        Ok(Self {
            command: command.to_owned(),
            timeout,
            greeting: greeting.clone(),
            connection,
            hello,
            trouble: None,
        })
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

    fn ops(&self) -> &[String] {
        &self.hello.ops
    }

    fn bots(&self) -> &[String] {
        self.hello.bots.as_deref().unwrap_or_default()
    }

    fn seats_players(&self) -> bool {
        self.hello.seats_players == Some(true)
    }

    fn submit(&mut self, request: &Value) {
        if self.trouble.is_none() {
            self.connection.send(request);
        }
    }

    fn collect(&mut self) -> Result<Value, Trouble> {
        if let Some(trouble) = &self.trouble {
            return Err(trouble.clone());
        }
        self.connection.receive(self.timeout).map_err(|trouble| {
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
    let mut connection = Connection::open(command, &greeting.operations)?;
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
