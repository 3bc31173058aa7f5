//! The ways in which an adapter can fail to give a usable reply.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::base::error::Error;
use crate::base::text::printable;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum TroubleKind {
    /// The process ended with a request unanswered.
    Crash,
    /// No reply came in time.
    Hang,
    /// Output without end, and no reply in it.
    Flood,
    /// The process runs on, but can no longer reply.
    ClosedStdout,
    /// A reply to some other request.
    WrongId,
    /// A reply with a missing field, a field of the wrong type or a card that does not exist.
    BadReply,
    /// Ctrl-C stopped the process. This is not its fault, and not a finding.
    Interrupted,
}

impl fmt::Display for TroubleKind {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(match self {
            Self::Crash => "crash",
            Self::Hang => "hang",
            Self::Flood => "flood",
            Self::ClosedStdout => "closed stdout",
            Self::WrongId => "wrong id",
            Self::BadReply => "bad reply",
            Self::Interrupted => "interrupted",
        })
    }
}

/// A failure of the adapter itself, as opposed to a wrong answer about the rules.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Trouble {
    pub kind: TroubleKind,
    /// What happened, as a clause that can follow the kind.
    pub cause: String,
    /// The request as it was sent. Boxed to keep `Result<_, Trouble>` small.
    pub request: Box<Value>,
    /// The moves of the game that came before it.
    #[serde(default, skip_serializing_if = "<[_]>::is_empty")]
    pub moves: Box<[Value]>,
    /// The end of what the adapter wrote to stderr.
    pub stderr_tail: String,
    /// The end of what it wrote to stdout besides replies.
    pub log_tail: String,
}

impl Trouble {
    pub fn new(kind: TroubleKind, cause: impl Into<String>, request: Value) -> Self {
        Self {
            kind,
            cause: cause.into(),
            request: Box::new(request),
            moves: Box::default(),
            stderr_tail: String::new(),
            log_tail: String::new(),
        }
    }
}

impl fmt::Display for Trouble {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{}: {}", self.kind, printable(&self.cause))?;
        if !self.request.is_null() {
            write!(out, "\nrequest: {}", printable(&self.request.to_string()))?;
        }
        for (stream, tail) in [("stderr", &self.stderr_tail), ("stdout", &self.log_tail)] {
            if !tail.is_empty() {
                write!(out, "\nthe end of its {stream}:")?;
            }
            for line in tail.lines() {
                write!(out, "\n  {}", printable(line))?;
            }
        }
        Ok(())
    }
}

impl std::error::Error for Trouble {}

/// Why an adapter never became ready.
#[derive(Debug, thiserror::Error)]
pub enum StartError {
    /// The command could not be run at all: exit code 2.
    #[error(transparent)]
    NotFound(#[from] Error),
    /// It ran, and failed to answer `hello`: exit code 1.
    #[error(transparent)]
    Broke(#[from] Trouble),
}
