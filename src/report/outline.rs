//! What a report says, apart from how it is drawn.
//!
//! Every string here is plain text and may come from anybody: the renderers escape it.
//!
//! ```text
//! let mut body = Outline::new();
//! body.quote(rule_text).picture(position).command("Reproduce", reproduce);
//!
//! let mut outline = Outline::new();
//! outline
//!     .case(Case::new(Status::Fail, id).at(file, line).summary("3 hands").body(body))
//!     .table(Table::new(["Reason", "Moves"]).row(["FREE".to_owned(), count(12_345)]))
//!     .verdict("1 decision fails");
//! ```

use super::figures::{Chart, Interval, Table};
use crate::play::Picture;

#[derive(Clone, Default)]
pub struct Outline {
    pub(super) blocks: Vec<Block>,
}

#[derive(Clone)]
pub(super) enum Block {
    Heading(String),
    Paragraph(String),
    Note(String),
    Warning(String),
    Quote(String),
    Bullets(Vec<String>),
    Facts(Vec<(String, String)>),
    Code(String),
    Command { label: String, command: String },
    Status(Status, String),
    Case(Case),
    Table(Table),
    Data(Table),
    Histogram(Chart),
    Intervals(String, Vec<Interval>),
    Picture(Picture),
    Replay(Vec<Step>),
    Timeline(Vec<Event>),
    Details(String, Outline),
    Documents,
    Verdict(String),
}

impl Outline {
    pub fn new() -> Self {
        Self::default()
    }

    fn push(&mut self, block: Block) -> &mut Self {
        self.blocks.push(block);
        self
    }

    pub fn heading(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Heading(text.into()))
    }

    pub fn paragraph(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Paragraph(text.into()))
    }

    /// A remark of less weight than a paragraph.
    pub fn note(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Note(text.into()))
    }

    pub fn warning(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Warning(text.into()))
    }

    /// Somebody else's words, such as the text of a rule.
    pub fn quote(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Quote(text.into()))
    }

    pub fn bullets(&mut self, items: impl IntoIterator<Item = impl Into<String>>) -> &mut Self {
        self.push(Block::Bullets(items.into_iter().map(Into::into).collect()))
    }

    /// A labelled value. Facts that follow each other line up.
    pub fn fact(&mut self, label: impl Into<String>, value: impl ToString) -> &mut Self {
        let fact = (label.into(), value.to_string());
        if let Some(Block::Facts(facts)) = self.blocks.last_mut() {
            facts.push(fact);
            return self;
        }
        self.push(Block::Facts(vec![fact]))
    }

    /// Lines kept as they are: JSON, a scenario, the end of a child's stderr.
    pub fn code(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Code(text.into()))
    }

    /// A command to paste, such as `command("Reproduce", ..)`. It is never wrapped. An empty one is left out.
    pub fn command(&mut self, label: impl Into<String>, command: impl Into<String>) -> &mut Self {
        match (label.into(), command.into()) {
            (_, command) if command.is_empty() => self,
            (label, command) => self.push(Block::Command { label, command }),
        }
    }

    /// A marked line that is no test of its own. For a test, see [`Outline::case`].
    pub fn status(&mut self, status: Status, text: impl Into<String>) -> &mut Self {
        self.push(Block::Status(status, text.into()))
    }

    pub fn case(&mut self, case: Case) -> &mut Self {
        self.push(Block::Case(case))
    }

    pub fn table(&mut self, table: Table) -> &mut Self {
        self.push(Block::Table(table))
    }

    /// What `--format csv` prints in place of the first table. No other format shows it.
    pub fn data(&mut self, table: Table) -> &mut Self {
        self.push(Block::Data(table))
    }

    /// One bar for each bin, in order.
    pub fn histogram(&mut self, chart: Chart) -> &mut Self {
        self.push(Block::Histogram(chart))
    }

    /// Estimates in one unit, drawn on one axis.
    pub fn intervals(
        &mut self,
        title: impl Into<String>,
        intervals: impl IntoIterator<Item = Interval>,
    ) -> &mut Self {
        self.push(Block::Intervals(
            title.into(),
            intervals.into_iter().collect(),
        ))
    }

    pub fn picture(&mut self, picture: Picture) -> &mut Self {
        self.push(Block::Picture(picture))
    }

    /// A game, move by move: a line each in text, stepped through by keyboard in HTML.
    pub fn replay(&mut self, steps: impl IntoIterator<Item = Step>) -> &mut Self {
        self.push(Block::Replay(steps.into_iter().collect()))
    }

    /// What each client sent and received, in order of time.
    pub fn timeline(&mut self, events: impl IntoIterator<Item = Event>) -> &mut Self {
        self.push(Block::Timeline(events.into_iter().collect()))
    }

    /// More than a terminal has room for: folded in HTML and Markdown, left out of text.
    pub fn details(&mut self, title: impl Into<String>, body: Outline) -> &mut Self {
        self.push(Block::Details(title.into(), body))
    }

    /// In HTML only: the rules documents, with each decision's witnesses and its case beside it.
    pub fn documents(&mut self) -> &mut Self {
        self.push(Block::Documents)
    }

    /// The one line that sums up the run: last in text, first in HTML and Markdown.
    pub fn verdict(&mut self, text: impl Into<String>) -> &mut Self {
        self.push(Block::Verdict(text.into()))
    }

    pub fn append(&mut self, other: Outline) -> &mut Self {
        self.blocks.extend(other.blocks);
        self
    }

    pub fn is_empty(&self) -> bool {
        self.blocks.is_empty()
    }

    pub(super) fn cases(&self) -> impl Iterator<Item = &Case> {
        self.blocks.iter().filter_map(|block| match block {
            Block::Case(case) => Some(case),
            _ => None,
        })
    }

    pub(super) fn shows_documents(&self) -> bool {
        self.blocks
            .iter()
            .rev()
            .any(|block| matches!(block, Block::Documents))
    }

    pub(super) fn verdict_text(&self) -> Option<&str> {
        self.blocks.iter().rev().find_map(|block| match block {
            Block::Verdict(text) => Some(text.as_str()),
            _ => None,
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Pass,
    Skip,
    /// A failure that the known-failures file lists.
    Known,
    Warn,
    Fail,
}

impl Status {
    pub fn of(passed: bool) -> Self {
        if passed { Self::Pass } else { Self::Fail }
    }

    pub(super) fn word(self) -> &'static str {
        match self {
            Self::Pass => "pass",
            Self::Skip => "skip",
            Self::Known => "known",
            Self::Warn => "warn",
            Self::Fail => "FAIL",
        }
    }
}

/// One thing that was checked. Each becomes a JUnit test case and, if it fails, a GitHub
/// annotation. Name it by its decision's id, where it has one.
#[derive(Clone)]
pub struct Case {
    pub(super) status: Status,
    pub(super) name: String,
    pub(super) place: Option<(String, usize)>,
    pub(super) summary: String,
    pub(super) body: Outline,
    pub(super) quiet: bool,
    pub(super) unreached: Vec<String>,
}

impl Case {
    pub fn new(status: Status, name: impl Into<String>) -> Self {
        Self {
            status,
            name: name.into(),
            place: None,
            summary: String::new(),
            body: Outline::new(),
            quiet: false,
            unreached: Vec::new(),
        }
    }

    pub fn at(mut self, file: impl Into<String>, line: usize) -> Self {
        self.place = Some((file.into(), line));
        self
    }

    /// One line: what went wrong, or why it was skipped.
    pub fn summary(mut self, text: impl Into<String>) -> Self {
        self.summary = text.into();
        self
    }

    pub fn body(mut self, body: Outline) -> Self {
        self.body = body;
        self
    }

    /// The branches of its code that were never taken. The HTML documents show them.
    pub fn unreached(mut self, branches: Vec<String>) -> Self {
        self.unreached = branches;
        self
    }

    /// Keeps the case out of text and Markdown. JUnit and the HTML documents still show it.
    pub fn quiet(mut self) -> Self {
        self.quiet = true;
        self
    }

    pub(super) fn location(&self) -> Option<String> {
        self.place.as_ref().map(|(file, line)| match line {
            0 => file.clone(),
            _ => format!("{file}:{line}"),
        })
    }
}

/// One move of a replay.
#[derive(Clone, Default)]
pub struct Step {
    /// The part of the game that starts with this move, such as "Trick 2".
    pub section: Option<String>,
    /// Who moves: "Seat 2".
    pub actor: String,
    /// The move that was made.
    pub action: String,
    /// The moves that were legal.
    pub legal: Vec<String>,
    /// Why those: "Must beat the 3 of copas".
    pub reason: String,
    /// What came of it: "Seat 2 takes the trick".
    pub remarks: Vec<String>,
    /// The table before the move.
    pub picture: Option<Picture>,
    /// The move breaks a rule.
    pub broken: bool,
}

/// One entry of a timeline.
#[derive(Clone)]
pub struct Event {
    pub at_ms: u64,
    /// The client. Empty for what concerns all of them, such as a wait.
    pub lane: String,
    pub kind: EventKind,
    pub text: String,
}

impl Event {
    pub(super) fn time(&self) -> String {
        format!("{}.{:03} s", self.at_ms / 1000, self.at_ms % 1000)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum EventKind {
    Sent,
    Received,
    /// A connection opened or dropped, or the clock moved.
    Note,
    /// Where the scenario failed.
    Failure,
}

impl EventKind {
    pub(super) fn sign(self) -> &'static str {
        match self {
            Self::Sent => "->",
            Self::Received => "<-",
            Self::Note => "..",
            Self::Failure => "!!",
        }
    }
}
