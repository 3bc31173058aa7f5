//! The steps of a scenario, as read.

use std::time::Duration;

use serde_json::Value;

use crate::spec::pattern::{Pattern, Reference, Scope, Template};

pub const REQUEST_KEYS: [&str; 8] = [
    "method", "path", "query", "headers", "json", "form", "text", "follow",
];

/// Ten years: far from overflow, whatever is added up.
const MAX_DURATION_MS: f64 = 3650.0 * 86_400_000.0;

#[derive(Clone, Debug)]
pub struct Step {
    pub file: String,
    pub line: usize,
    pub phrase: String,
    pub body: Body,
}

#[derive(Clone, Debug)]
pub enum Body {
    Let(Vec<(Reference, Template)>),
    Check(Template, Pattern),
    /// As `Check`, of what chance decides: where it does not hold, the scenario starts again.
    Suppose(Template, Pattern),
    Repeat(Template, Vec<Step>),
    For {
        name: String,
        items: Vec<Template>,
        steps: Vec<Step>,
    },
    Call {
        who: Vec<Template>,
        sequence: String,
        arguments: Option<Template>,
    },
    /// Notes the time, under a name if one is given.
    Mark(Option<String>),
    Wait(Wait),
    /// Steps whose sends go out with no barrier between them.
    Together(Vec<Step>),
    Restart,
    /// Each of these makes a move through the table.
    LegalMove(Vec<Template>),
    PlayOut,
    Act(Vec<Template>, Act),
}

/// What a client does.
#[derive(Clone, Debug)]
pub enum Act {
    Connect {
        how: Option<Template>,
        /// The next step is `is refused`, and judges that.
        may_be_refused: bool,
    },
    Request(Template),
    Drop,
    GoSilent,
    Send(Framing, Template),
    Expect(Timing, Expectation),
    CatchUp,
    Answer {
        on: Pattern,
        with: Template,
    },
    StopAnswering,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Framing {
    /// In the transport's own encoding.
    Frame,
    Text,
    Bytes,
}

#[derive(Clone, Debug)]
pub enum Expectation {
    Frame(Pattern),
    NextFrame(Pattern),
    LastFrame(Pattern),
    Closing(Pattern),
    Refusal(Pattern),
    /// No frame like this one, or none at all.
    Silence(Option<Pattern>),
}

impl Expectation {
    pub fn pattern(&self) -> Option<&Pattern> {
        match self {
            Self::Frame(pattern)
            | Self::NextFrame(pattern)
            | Self::LastFrame(pattern)
            | Self::Closing(pattern)
            | Self::Refusal(pattern) => Some(pattern),
            Self::Silence(pattern) => pattern.as_ref(),
        }
    }
}

#[derive(Clone, Debug)]
pub enum Timing {
    Now,
    At(Moment),
    After(Span),
    Within(Span),
    For(Span),
}

#[derive(Clone, Debug)]
pub enum Wait {
    For(Span),
    Until(Moment),
    UntilJustBefore(Moment),
}

/// A time, counted from the latest mark or a named one.
#[derive(Clone, Debug)]
pub struct Moment {
    pub span: Span,
    pub mark: Option<String>,
}

/// A length of time.
#[derive(Clone, Debug)]
pub struct Span(pub Template);

impl Span {
    pub fn of(duration: Duration) -> Self {
        Self(Template::Literal((duration.as_millis() as u64).into()))
    }

    /// A dry run counts a span that it cannot know as none.
    pub fn millis(&self, scope: &Scope) -> Result<u64, String> {
        match self.0.fill(scope)? {
            value if scope.is_unknown(&value) => Ok(0),
            value => millis(&value),
        }
    }
}

/// Reads `20s`, `1.5h`, or a number of milliseconds.
pub fn millis(value: &Value) -> Result<u64, String> {
    const UNITS: [(&str, f64); 5] = [
        ("ms", 1.0),
        ("s", 1e3),
        ("m", 60e3),
        ("h", 3600e3),
        ("d", 86_400e3),
    ];
    let with_unit = |text: &str| {
        UNITS
            .iter()
            .find_map(|(unit, scale)| Some(text.strip_suffix(unit)?.parse::<f64>().ok()? * scale))
    };
    match value.as_f64().or_else(|| with_unit(value.as_str()?)) {
        Some(ms) if (0.0..=MAX_DURATION_MS).contains(&ms) => Ok(ms.round() as u64),
        _ => Err(format!(
            "{value} is not a duration of up to ten years, such as 500ms, 20s, 30m, 1.5h or 7d"
        )),
    }
}
