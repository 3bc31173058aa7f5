//! A framework's own client library, in a child process that speaks JSON lines.
//!
//! Each connection is one process. `docs/scenarios.md` has the protocol.

use std::io;
use std::pin::Pin;
use std::process::{Command, Stdio};
use std::task::{Context, Poll, ready};

use rustix::process::{Pid, Signal, kill_process_group};
use serde::Deserialize;
use serde_json::value::RawValue;
use serde_json::{Value, json};
use tokio::io::{AsyncBufRead, AsyncWrite, BufReader};
use tokio::process::{ChildStderr, ChildStdin, ChildStdout};

use super::codec::{Received, well_formed};
use super::{
    Arrival, ConnectError, Connection, Handshake, MAX_MESSAGE_BYTES, Outgoing, aside, http, object,
};
use crate::base::process::{self, Process};

const KEPT_STDERR_BYTES: usize = 1500;

/// Given as text, a module finds its packages from the working folder.
pub fn colyseus() -> Command {
    let mut command = Command::new("node");
    command.args([
        "--input-type=module",
        "--eval",
        include_str!("colyseus.mjs"),
    ]);
    command
}

pub fn command(line: Option<&str>) -> Result<Command, ConnectError> {
    let line = line.ok_or_else(|| ConnectError::Unfit("a bridge needs `--client CMD`".into()))?;
    process::command(line).map_err(|error| ConnectError::Unfit(error.to_string()))
}

pub struct Bridge {
    /// `None` once the client has hung up.
    stdin: Option<ChildStdin>,
    stdout: BufReader<ChildStdout>,
    stderr: BufReader<ChildStderr>,
    outbox: Vec<u8>,
    line: Vec<u8>,
    last_words: Vec<u8>,
    process: Process,
}

/// A line from the bridge.
#[derive(Deserialize)]
struct Line<'a> {
    op: String,
    #[serde(borrow)]
    frame: Option<&'a RawValue>,
    #[serde(default)]
    opaque: bool,
    /// Of an aside.
    headers: Option<Value>,
    ping: Option<String>,
}

impl Bridge {
    pub fn start(mut command: Command, handshake: &Handshake) -> Result<Self, ConnectError> {
        let mut bridge = Self::spawn(&mut command).map_err(|cause| {
            let program = command.get_program().to_string_lossy();
            ConnectError::Unfit(format!("cannot start the client `{program}`: {cause}"))
        })?;
        let protocols = Some(&handshake.protocols).filter(|list| !list.is_empty());
        let mut headers = handshake.headers.clone();
        handshake.cookies.offer(&handshake.url, &mut headers);
        bridge.write(&object([
            ("op", Some("connect".into())),
            ("url", Some(handshake.url.as_str().into())),
            ("headers", Some(http::headers_as_json(&headers))),
            ("protocols", protocols.cloned().map(Value::from)),
            ("namespace", handshake.namespace.clone().map(Value::from)),
            ("auth", handshake.auth.clone()),
            ("options", handshake.options.clone()),
        ]));
        Ok(bridge)
    }

    fn spawn(command: &mut Command) -> io::Result<Self> {
        let piped = Stdio::piped;
        let mut process = Process::spawn(command.stdin(piped()).stdout(piped()).stderr(piped()))?;
        let pipes = (
            process.stdin.take(),
            process.stdout.take(),
            process.stderr.take(),
        );
        let (Some(stdin), Some(stdout), Some(stderr)) = pipes else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        Ok(Self {
            stdin: Some(ChildStdin::from_std(stdin)?),
            stdout: BufReader::new(ChildStdout::from_std(stdout)?),
            stderr: BufReader::new(ChildStderr::from_std(stderr)?),
            outbox: Vec::new(),
            line: Vec::new(),
            last_words: Vec::new(),
            process,
        })
    }

    fn write(&mut self, line: &Value) {
        self.outbox.extend(format!("{line}\n").bytes());
    }

    fn drain_stderr(&mut self, context: &mut Context<'_>) {
        while let Poll::Ready(Ok(bytes @ [_, ..])) =
            Pin::new(&mut self.stderr).poll_fill_buf(context)
        {
            let count = bytes.len();
            self.last_words.extend(bytes);
            Pin::new(&mut self.stderr).consume(count);
            let excess = self.last_words.len().saturating_sub(KEPT_STDERR_BYTES);
            self.last_words.drain(..excess);
        }
    }

    fn poll_line(&mut self, context: &mut Context<'_>) -> Poll<Result<Vec<u8>, &'static str>> {
        while self.line.len() <= MAX_MESSAGE_BYTES {
            let Ok(bytes @ [_, ..]) = ready!(Pin::new(&mut self.stdout).poll_fill_buf(context))
            else {
                return Poll::Ready(Err("ended with no `closed` line"));
            };
            let end = bytes.iter().position(|&byte| byte == b'\n');
            let count = end.map_or(bytes.len(), |end| end + 1);
            self.line.extend(&bytes[..count]);
            Pin::new(&mut self.stdout).consume(count);
            if end.is_some() {
                return Poll::Ready(Ok(std::mem::take(&mut self.line)));
            }
        }
        Poll::Ready(Err("wrote a line of over 16 MiB"))
    }

    fn broken(&mut self, what: &str, context: &mut Context<'_>) -> Arrival {
        self.drain_stderr(context);
        let words = String::from_utf8_lossy(&self.last_words);
        let words: String = words.lines().flat_map(|line| ["\n  ", line]).collect();
        Arrival::Broken(format!("the client {what}{words}"))
    }
}

fn read_line(bytes: &[u8]) -> Option<Arrival> {
    let text = well_formed(str::from_utf8(bytes).ok()?);
    let line: Line = serde_json::from_str(&text).ok()?;
    let details = || {
        let mut fields: serde_json::Map<_, _> = serde_json::from_str(&text).ok()?;
        fields.shift_remove("op");
        Some(fields.into())
    };
    let frame = Received::of_text(line.frame.map_or("null", RawValue::get));
    Some(match line.op.as_str() {
        "connected" => Arrival::Accepted(None),
        "refused" => Arrival::Refused(details()?),
        "closed" => Arrival::Closed(details()?),
        "heartbeat" => Arrival::Heartbeat,
        "pong" => Arrival::Pong,
        "frame" => Arrival::Frame(Received {
            is_opaque: line.opaque,
            bytes: bytes.len(),
            ..frame
        }),
        "aside" => {
            let ping = line.ping.and_then(|digits| hex::decode(digits).ok());
            let headers = line
                .headers
                .map(|it| json!({"headers": aside::headers(&it)}));
            let ping = ping.and_then(|payload| aside::of_ping(&payload));
            Arrival::Aside(ping.or(headers).unwrap_or(frame.value))
        }
        _ => return None,
    })
}

impl Connection for Bridge {
    fn queue(&mut self, message: Outgoing) -> Result<(), String> {
        self.write(&match message {
            Outgoing::Frame(frame) => json!({"op": "send", "frame": frame}),
            Outgoing::Text(text) => json!({"op": "send", "text": text}),
            Outgoing::Bytes(bytes) => json!({"op": "send", "hex": hex::encode(bytes)}),
            Outgoing::Ping => json!({"op": "ping"}),
        });
        Ok(())
    }

    fn poll_flush(&mut self, context: &mut Context<'_>) -> Poll<()> {
        while let (Some(stdin), false) = (&mut self.stdin, self.outbox.is_empty()) {
            match ready!(Pin::new(stdin).poll_write(context, &self.outbox)) {
                Ok(count @ 1..) => drop(self.outbox.drain(..count)),
                _ => self.outbox.clear(),
            }
        }
        Poll::Ready(())
    }

    fn poll_receive(&mut self, context: &mut Context<'_>) -> Poll<Arrival> {
        let _ = self.poll_flush(context);
        self.drain_stderr(context);
        Poll::Ready(loop {
            break match ready!(self.poll_line(context)) {
                Ok(line) if line.trim_ascii().is_empty() => continue,
                Ok(line) => read_line(&line).unwrap_or_else(|| {
                    let line =
                        crate::base::text::abridged(String::from_utf8_lossy(&line).trim(), 200);
                    let what = format!("wrote `{line}`, which is no line of the bridge protocol");
                    self.broken(&what, context)
                }),
                Err(_) if self.stdin.is_none() => Arrival::Closed(json!({})),
                Err(what) => self.broken(what, context),
            };
        })
    }

    fn poll_hang_up(&mut self, context: &mut Context<'_>) -> Poll<()> {
        ready!(self.poll_flush(context));
        self.stdin = None;
        Poll::Ready(())
    }

    /// A stopped process keeps its sockets, and neither reads nor answers.
    fn poll_go_silent(&mut self, _: &mut Context<'_>) -> Poll<()> {
        let leader = i32::try_from(self.process.id())
            .ok()
            .and_then(Pid::from_raw);
        if let Some(leader) = leader {
            let _ = kill_process_group(leader, Signal::STOP);
        }
        Poll::Ready(())
    }
}
