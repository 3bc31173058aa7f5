//! What became of a scenario.

use serde::Serialize;

use super::run::guards::Guard;
use crate::base::Seed;
use crate::base::error::Error;
pub use crate::play::timeline::{Entry, Kind};

pub(super) const STAYING_UP: &str = "a server that keeps running";

#[derive(Clone, Debug, Serialize)]
pub struct Outcome {
    pub decision: String,
    pub scenario: String,
    /// Where the scenario stands.
    pub file: String,
    pub line: usize,
    /// Wall-clock time spent on it.
    pub millis: u64,
    /// How far off a timer could have been and still passed, if it was timed on the wall clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance_ms: Option<u64>,
    /// What the server used that the preloaded clock does not reach, or a trace on its stderr.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warning: Option<String>,
    /// That of the server's chance, in a failure under the preload.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
    #[serde(flatten)]
    pub status: Status,
}

impl Outcome {
    /// Of a watch or an invariant that no scenario breached.
    pub(super) fn of_guard(guard: &Guard, has_judged: bool) -> Self {
        Self {
            decision: guard.decision.clone(),
            scenario: "in every scenario".into(),
            file: guard.file.clone(),
            line: guard.line,
            millis: 0,
            tolerance_ms: None,
            warning: None,
            seed: None,
            status: match has_judged {
                true => Status::Pass,
                false => Status::Skip(guard.lack.clone()),
            },
        }
    }
}

#[derive(Clone, Debug, Serialize)]
#[serde(tag = "status", content = "why", rename_all = "lowercase")]
pub enum Status {
    Pass,
    Fail(Box<ScenarioFailure>),
    /// Not run, for this reason.
    Skip(String),
}

#[derive(Clone, Debug, Serialize)]
pub struct ScenarioFailure {
    /// Where the scenario's failing step stands, or the watch that was breached.
    pub file: String,
    pub line: usize,
    /// That step's phrase; then, after each ` > `, the step inside it that failed.
    pub step: String,
    pub expected: String,
    pub actual: String,
    /// The last frames of each client, in the order in which they happened.
    pub timeline: Vec<Entry>,
}

impl ScenarioFailure {
    /// Of a server that ended by itself, in the way that `death` tells.
    pub(super) fn of_death(file: &str, line: usize, death: &str) -> Self {
        Self {
            file: file.to_owned(),
            line,
            step: String::new(),
            expected: STAYING_UP.into(),
            actual: death.to_owned(),
            timeline: Vec::new(),
        }
    }
}

/// Why a scenario ended before its last step.
#[derive(Debug)]
pub(super) enum Stop {
    Mismatch {
        expected: String,
        actual: String,
    },
    /// The scenario itself is at fault, as with a value that was never saved.
    Script(String),
    Skip(String),
    /// What a `suppose` step asks for did not come about.
    Unsuited(String),
    /// The means of testing failed, such as the virtual clock or a bridge. The whole run ends.
    NoVerdict(String),
}

impl From<Error> for Stop {
    fn from(error: Error) -> Self {
        Self::NoVerdict(error.to_string())
    }
}

impl Stop {
    pub fn mismatch(expected: impl Into<String>, actual: impl Into<String>) -> Self {
        Self::Mismatch {
            expected: expected.into(),
            actual: actual.into(),
        }
    }

    pub fn interrupted() -> Self {
        Self::Skip("interrupted".into())
    }
}

impl std::fmt::Display for Stop {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Mismatch { expected, actual } => write!(out, "expected {expected}; got {actual}"),
            Self::Script(cause)
            | Self::Skip(cause)
            | Self::Unsuited(cause)
            | Self::NoVerdict(cause) => out.write_str(cause),
        }
    }
}

const SHOWN_CHARS: usize = 600;

/// `text`, cut to a length that a report can show.
pub(super) fn clip(text: &str) -> String {
    clip_around(text, 0)
}

/// As [`clip`], but keeps the part around byte `focus` in view.
pub(super) fn clip_around(text: &str, focus: usize) -> String {
    if text.chars().nth(SHOWN_CHARS).is_none() {
        return text.to_owned();
    }
    let before = text[..text.floor_char_boundary(focus)].char_indices();
    let start = before.rev().nth(SHOWN_CHARS / 2).map_or(0, |(at, _)| at);
    let end = text[start..].char_indices().nth(SHOWN_CHARS);
    let end = end.map_or(text.len(), |(at, _)| start + at);
    let dots = |is_cut| if is_cut { "…" } else { "" };
    let (head, tail) = (dots(start > 0), dots(end < text.len()));
    format!("{head}{}{tail} ({} bytes)", &text[start..end], text.len())
}
