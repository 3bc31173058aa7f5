//! Judges `gets` and `is dropped`: did the frame come, and at its time?

use std::time::Instant;

use serde_json::Value;

use super::super::outcome::{Stop, clip};
use super::super::script::{Expectation, Marks, Timing};
use super::client::{Client, Frame};
use super::network::Network;
use crate::spec::pattern::{Difference, Pattern, Saves};

const LONG_FRAME_BYTES: usize = 200;

/// An expectation of one client, with its values and times filled in.
pub struct Wanted<'a> {
    what: &'a Expectation,
    pattern: Option<Pattern<Value>>,
    timing: &'a Timing,
    /// When the step began.
    since_ms: u64,
    due_ms: u64,
    tolerance_ms: u64,
}

impl<'a> Wanted<'a> {
    pub fn new(
        what: &'a Expectation,
        timing: &'a Timing,
        marks: &Marks,
        since_ms: u64,
        network: &Network,
    ) -> Result<Self, String> {
        let scope = network.scope();
        Ok(Self {
            what,
            pattern: what.pattern().map(|it| it.fill(scope)).transpose()?,
            timing,
            since_ms,
            due_ms: match timing {
                Timing::Now => since_ms,
                Timing::At(moment) => marks.resolve(moment, scope)?,
                Timing::After(span) | Timing::Within(span) | Timing::For(span) => {
                    since_ms + span.millis(scope)?
                }
            },
            tolerance_ms: network.time().tolerance_ms(),
        })
    }

    pub fn what(&self) -> &Expectation {
        self.what
    }

    pub fn due_ms(&self) -> u64 {
        self.due_ms
    }

    fn earliest_ms(&self) -> u64 {
        self.due_ms.saturating_sub(self.tolerance_ms)
    }

    pub fn latest_ms(&self) -> u64 {
        self.due_ms + self.tolerance_ms
    }

    pub fn into_pattern(self) -> Option<Pattern<Value>> {
        self.pattern
    }

    /// Whether the client has what decides the step.
    pub fn has_come(&self, client: &Client) -> bool {
        self.verdict(client).is_some()
    }

    /// Reads the client's frames up to the wanted one. Gives when that arrived, and what it saves.
    pub fn read(&self, client: &mut Client) -> Result<(Instant, Saves), Stop> {
        let Some((frame, count)) = self.verdict(client) else {
            return Err(self.mismatch(client, self.absence(client)));
        };
        let Some(saves) = (self.pattern.as_ref()).and_then(|it| it.matches(&frame.value)) else {
            return Err(self.mismatch(client, self.miss(frame)));
        };
        let window = match self.timing {
            Timing::Now | Timing::For(_) => 0..=u64::MAX,
            Timing::Within(_) => 0..=self.latest_ms(),
            Timing::At(_) | Timing::After(_) => self.earliest_ms()..=self.latest_ms(),
        };
        if !window.contains(&frame.at_ms) {
            let is_early = frame.at_ms < self.due_ms;
            let side = if is_early { "early" } else { "late" };
            let off_ms = frame.at_ms.abs_diff(self.due_ms);
            return Err(self.mismatch(client, format!("{frame}, {off_ms} ms {side}")));
        }
        let arrived = frame.arrived;
        client.read(count);
        if let Expectation::Closing(_) = self.what {
            client.excuse();
        }
        Ok((arrived, saves))
    }

    /// For `gets no`.
    pub fn judge_silence(&self, client: &Client, is_open: bool) -> Result<(), Stop> {
        let start_ms = self.earliest_ms();
        let is_near_the_end = |frame: &Frame| {
            start_ms > self.since_ms && (start_ms..self.due_ms).contains(&frame.at_ms)
        };
        let could_come =
            is_open || (client.has_only_responses() && matches!(self.timing, Timing::Now));
        let actual = match (self.verdict(client), client.closing()) {
            (Some((frame, _)), _) if is_near_the_end(frame) => format!(
                "{frame}; if it is due just after that time, write `at` or `after`, which allow for the tolerance"
            ),
            (Some((frame, _)), _) => frame.to_string(),
            _ if could_come => return Ok(()),
            (None, Some(closing)) => {
                format!("a closed connection, on which nothing can come: {closing}")
            }
            (None, None) => "no connection, so nothing could come".into(),
        };
        Err(self.mismatch(client, actual))
    }

    /// The failure of a frame that was missing at the barrier's answer, if it has come since.
    pub fn straggler(&self, client: &Client) -> Option<Stop> {
        let (frame, _) = self.verdict(client)?;
        let actual = format!("{frame}, but only after the barrier's answer, which must come last");
        Some(self.mismatch(client, actual))
    }

    fn mismatch(&self, client: &Client, actual: String) -> Stop {
        let (wanted, due_ms) = (self.describe(client), self.due_ms);
        let expected = match self.timing {
            Timing::Now => wanted,
            Timing::For(_) => format!("{wanted} until {due_ms} ms"),
            Timing::Within(_) => format!("{wanted} by {due_ms} ms"),
            Timing::At(_) | Timing::After(_) => format!("{wanted} at {due_ms} ms"),
        };
        Stop::mismatch(expected, actual)
    }

    fn fits(&self, frame: &Frame) -> bool {
        let pattern = self.pattern.as_ref();
        pattern.is_none_or(|pattern| pattern.matches(&frame.value).is_some())
    }

    /// The frame that decides the step, and how many frames are read with it.
    fn verdict<'c>(&self, client: &'c Client) -> Option<(&'c Frame, usize)> {
        match self.what {
            Expectation::Closing(_) => Some((client.closing()?, 0)),
            Expectation::Refusal(_) => Some((client.refusal()?, 0)),
            Expectation::NextFrame(_) => Some((client.unread().front()?, 1)),
            Expectation::LastFrame(_) => {
                let index = client.unread().iter().rposition(|frame| self.fits(frame))?;
                Some((&client.unread()[index], index + 1))
            }
            Expectation::Frame(_) | Expectation::Silence(_) => client
                .unread()
                .iter()
                .zip(1..)
                .find(|(frame, _)| self.fits(frame)),
        }
    }

    fn describe(&self, client: &Client) -> String {
        let name = client.name();
        let Some(pattern) = &self.pattern else {
            return format!("{name} gets nothing");
        };
        let shown = clip(&pattern.to_json().to_string());
        match self.what {
            Expectation::Frame(_) => format!("{name} gets {shown}"),
            Expectation::NextFrame(_) => format!("{name} gets next {shown}"),
            Expectation::LastFrame(_) => format!("{name} gets last {shown}"),
            Expectation::Refusal(Pattern::Any) => format!("{name} is refused"),
            Expectation::Refusal(_) => format!("{name} is refused with {shown}"),
            Expectation::Silence(_) => format!("{name} gets no {shown}"),
            Expectation::Closing(Pattern::Any) => format!("{name} is dropped"),
            Expectation::Closing(_) => format!("{name} is dropped with {shown}"),
        }
    }

    /// What came instead.
    fn absence(&self, client: &Client) -> String {
        match self.what {
            Expectation::Closing(_) => return "a connection that is still open".into(),
            Expectation::Refusal(_) => return "a connection that was accepted".into(),
            _ => {}
        }
        let closeness = |frame: &&Frame| {
            let closeness = self.pattern.as_ref().map(|p| p.closeness(&frame.value));
            (self.differs_in_type(frame), closeness)
        };
        match (
            client.unread().iter().max_by_key(closeness),
            client.closing(),
        ) {
            (Some(nearest), _) => format!("no such frame; the nearest is {}", self.miss(nearest)),
            (None, Some(closing)) => format!("a closed connection: {closing}"),
            (None, None) => "no frame".into(),
        }
    }

    fn difference(&self, frame: &Frame) -> Option<Difference> {
        self.pattern.as_ref()?.difference(&frame.value)
    }

    fn differs_in_type(&self, frame: &Frame) -> bool {
        self.difference(frame).is_some_and(|it| it.is_of_type())
    }

    /// A frame that does not match, with the reason where the eye would not find it.
    fn miss(&self, frame: &Frame) -> String {
        let is_long = frame.value.to_string().len() > LONG_FRAME_BYTES;
        match self.difference(frame) {
            Some(difference) if is_long || difference.is_of_type() => {
                format!("{frame}; {}", clip(&difference.to_string()))
            }
            _ => frame.to_string(),
        }
    }
}
