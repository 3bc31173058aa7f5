//! Numbered requests to one child, and its replies in order.

use std::collections::VecDeque;
use std::io::Write;
use std::time::{Duration, Instant};

use serde::Serializer;
use serde_json::{Map, Value};

use super::early::EarlyScript;
use super::pipes::Pipes;
use super::tail::Tail;
use super::{Trouble, TroubleKind, excerpt, protocol};
use crate::adapter::{Operation, op_of};
use crate::base::error::Error;
use crate::base::process;

const MIB: usize = 1 << 20;

pub const MAX_LINE_BYTES: usize = 16 * MIB;

/// This much logging before one reply is a flood, even inside the timeout.
const MAX_NOISE_BYTES: usize = 256 * MIB;

/// A timeout after this much logging is called a flood, and after less a hang.
const NOISY_BYTES: usize = MIB;

/// How often a wait looks at the process, whose pipes a grandchild may hold open after it died.
const WATCH_INTERVAL: Duration = Duration::from_millis(50);

/// How long a child gets to finish once one of its streams has closed.
const GRACE: Duration = Duration::from_millis(300);

const BYTE_ORDER_MARK: &[u8] = b"\xef\xbb\xbf";

/// A trouble, before the request and the child's last words are added.
type Cause = (TroubleKind, String);

type ReplyCheck = fn(&Value) -> Result<(), String>;

struct Waiting {
    line_length: usize,
    check_reply: Option<ReplyCheck>,
}

pub struct Connection {
    pipes: Pipes,
    operations: Vec<Operation>,
    /// The id of the oldest request that has no reply yet.
    oldest_id: u64,
    waiting: VecDeque<Waiting>,
    /// The lines of the waiting requests, kept to show which one did the harm.
    waiting_lines: VecDeque<u8>,
    line: Vec<u8>,
    log: Tail,
    _early: Option<EarlyScript>,
}

impl Connection {
    /// Replies to `operations` are checked, as are those to the general ones.
    pub fn open(command: &str, operations: &[Operation]) -> Result<Self, Error> {
        let mut child = process::command(command)?;
        let early = EarlyScript::give_to(&mut child);
        let pipes = Pipes::open(child)
            .map_err(|cause| Error::new(format!("cannot run `{command}`: {cause}")))?;
        Ok(Self {
            pipes,
            operations: [protocol::operations(), operations].concat(),
            oldest_id: 1,
            waiting: VecDeque::new(),
            waiting_lines: VecDeque::new(),
            line: Vec::new(),
            log: Tail::default(),
            _early: early,
        })
    }

    pub fn send(&mut self, request: &Value) {
        let id = self.oldest_id + self.waiting.len() as u64;
        self.line.clear();
        write_line(&mut self.line, &id.into(), request).expect("memory accepts every write");
        self.pipes.send(&self.line);
        self.waiting_lines.extend(&self.line);
        self.waiting.push_back(Waiting {
            line_length: self.line.len(),
            check_reply: Operation::named(&self.operations, op_of(request))
                .map(|known| known.check_reply),
        });
    }

    /// The reply to the oldest waiting request, without its `id`.
    pub fn receive(&mut self, timeout: Duration) -> Result<Value, Trouble> {
        let oldest = self.waiting.front().expect("a request awaits its reply");
        let (line_length, check_reply) = (oldest.line_length, oldest.check_reply);
        let reply = self
            .await_reply(timeout)
            .and_then(|fields| accept(fields, self.oldest_id, check_reply))
            .map_err(|cause| self.trouble(cause))?;
        self.waiting.pop_front();
        self.waiting_lines.drain(..line_length);
        self.oldest_id += 1;
        Ok(reply)
    }

    /// The requests that have no reply yet, oldest first.
    pub fn unanswered(&mut self) -> impl Iterator<Item = Value> {
        let lines = self.waiting_lines.make_contiguous();
        serde_json::Deserializer::from_slice(lines)
            .into_iter()
            .map_while(Result::ok)
    }

    fn await_reply(&mut self, timeout: Duration) -> Result<Map<String, Value>, Cause> {
        if let Some(reply) = self.arrived_reply() {
            return Ok(reply);
        }
        let (start, read_before) = (Instant::now(), self.pipes.bytes_read());
        loop {
            // Looked at before reading, so that all it wrote before it died is read first.
            let ending = self.pipes.process().ending();
            let late = start.elapsed() >= timeout;
            let heard = self.pipes.exchange(WATCH_INTERVAL.min(timeout));
            if let Some(reply) = self.arrived_reply() {
                return Ok(reply);
            }
            let noise = (self.pipes.bytes_read() - read_before) as usize;
            if crate::base::interrupt::requested() {
                return Err((TroubleKind::Interrupted, "the run was stopped".into()));
            } else if self.pipes.stdout_is_closed() || (ending.is_some() && (late || !heard)) {
                return Err(self.explain_silence());
            } else if self.pipes.unfinished_line().len() > MAX_LINE_BYTES {
                let cause = format!("it wrote a line of over {} MiB", MAX_LINE_BYTES / MIB);
                return Err((TroubleKind::Flood, cause));
            } else if noise > MAX_NOISE_BYTES || (late && noise > NOISY_BYTES) {
                let cause = format!("it wrote {} MiB of output and no reply", noise / MIB);
                return Err((TroubleKind::Flood, cause));
            } else if late {
                let hint = self.explain_hang();
                let cause = format!("no reply within the timeout of {timeout:?}. {hint}");
                return Err((TroubleKind::Hang, cause));
            }
        }
    }

    /// The next reply among the lines that have arrived. Other lines go to the log.
    fn arrived_reply(&mut self) -> Option<Map<String, Value>> {
        while let Some(line) = self.pipes.line() {
            match parse_line(line) {
                Some(fields) if fields.contains_key("id") => return Some(fields),
                _ => self.log.push(line),
            }
        }
        None
    }

    fn explain_silence(&mut self) -> Cause {
        // A dying process may close stdout first, and then have a long trace to write.
        let start = Instant::now();
        while self.pipes.process().ending().is_none() && start.elapsed() < 3 * GRACE {
            self.pipes.exchange(Duration::from_millis(5));
        }
        match self.pipes.process().ending() {
            Some(ending) => (TroubleKind::Crash, format!("it {ending} before it replied")),
            None => (
                TroubleKind::ClosedStdout,
                "it closed its stdout and went on running".into(),
            ),
        }
    }

    fn explain_hang(&mut self) -> &'static str {
        if parse_line(self.pipes.unfinished_line()).is_some() {
            return "It wrote JSON with no line break: end each reply with one, and flush stdout";
        }
        // A child that only buffers its output lets it go when its input ends.
        self.pipes.close_stdin();
        let start = Instant::now();
        while start.elapsed() < GRACE && !self.pipes.stdout_is_closed() {
            self.pipes.exchange(WATCH_INTERVAL);
            if self.arrived_reply().is_some() {
                return "The reply came once its stdin was closed, so it may not be flushing \
                        stdout, or it reads all its input before it replies";
            }
        }
        if self.log.text().lines().any(|line| line.contains('{')) {
            "It may not be flushing stdout. Or it meant a line below as the reply, \
             which must be one JSON object with the request's `id`, alone on its line"
        } else {
            "It may be stuck, or it may not be flushing stdout after each reply"
        }
    }

    fn trouble(&mut self, (kind, cause): Cause) -> Trouble {
        let request = self.unanswered().next().unwrap_or_default();
        self.log.push(self.pipes.unfinished_line());
        let trouble = Trouble {
            stderr_tail: self.pipes.stderr_tail(),
            log_tail: self.log.text(),
            ..Trouble::new(kind, cause, request)
        };
        self.pipes.process().kill();
        trouble
    }
}

impl Drop for Connection {
    /// Lets an idle child exit by itself, so that it can save its coverage or its profile.
    fn drop(&mut self) {
        if self.waiting.is_empty() {
            self.pipes.close_stdin();
            self.pipes.process().wait_for(GRACE);
        }
    }
}

/// Writes a request or a reply as one line. `id` comes first, in place of any in `message`.
pub fn write_line(out: &mut impl Write, id: &Value, message: &Value) -> std::io::Result<()> {
    let fields = message.as_object().into_iter().flatten();
    let fields = fields
        .map(|(key, value)| (key.as_str(), value))
        .filter(|&(key, _)| key != "id");
    serde_json::Serializer::new(&mut *out).collect_map([("id", id)].into_iter().chain(fields))?;
    out.write_all(b"\n")
}

/// The fields of a line that holds a JSON object.
pub fn parse_line(line: &[u8]) -> Option<Map<String, Value>> {
    let line = line.strip_prefix(BYTE_ORDER_MARK).unwrap_or(line);
    if !line.trim_ascii_start().starts_with(b"{") {
        return None;
    }
    // A console may write a name or an error's text in Latin-1. The strict reading is quicker.
    let text = str::from_utf8(line).map_or_else(|_| String::from_utf8_lossy(line), Into::into);
    serde_json::from_str(&text).ok()
}

/// Checks that a reply answers request `id`, with the types that its operation promises.
fn accept(
    mut fields: Map<String, Value>,
    id: u64,
    check_reply: Option<ReplyCheck>,
) -> Result<Value, Cause> {
    let given = fields.shift_remove("id").unwrap_or_default();
    // Some languages have only floating-point numbers, and write 7 as 7.0.
    if given.as_f64() != Some(id as f64) {
        let given = excerpt(&given.to_string());
        let cause = format!("the reply has id {given}, and the next one due has id {id}");
        return Err((TroubleKind::WrongId, cause));
    }
    match fields.get_mut("error") {
        None => {}
        // A typed language writes every field of its reply, set or not.
        Some(Value::Null) => drop(fields.shift_remove("error")),
        Some(error) => {
            if !error.is_string() {
                *error = error.to_string().into();
            }
            return Ok(fields.into());
        }
    }
    let reply = Value::Object(fields);
    match check_reply.map(|check| check(&reply)) {
        Some(Err(problem)) => Err((TroubleKind::BadReply, explain_bad_reply(&problem, &reply))),
        _ => Ok(reply),
    }
}

fn explain_bad_reply(problem: &str, reply: &Value) -> String {
    let hint = match reply.get("op") {
        Some(_) => ". If that is a debug print of the request, send it to stderr",
        None => "",
    };
    let (problem, reply) = (excerpt(problem), excerpt(&reply.to_string()));
    format!("{problem}, in the reply {reply}{hint}")
}
