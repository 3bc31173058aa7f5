//! Judges `gets` and `is dropped`: did the frame come, and at its time?

use std::time::{Duration, Instant};

use serde_json::Value;

use super::super::Clock;
use super::super::outcome::{Stop, clip};
use super::super::script::{CONTROL, Expectation, Marks, Stage, Timing};
use super::session::{Client, Frame, Session};
use crate::spec::pattern::{Difference, Pattern};

/// How long a failing step looks for a frame that the barrier should have waited for.
const STRAGGLER_WAIT: Duration = Duration::from_millis(50);
const LONG_FRAME_BYTES: usize = 200;

/// An expectation of one client, with its values filled in.
struct Wanted<'a> {
    what: &'a Expectation,
    pattern: Option<Pattern<Value>>,
}

impl Wanted<'_> {
    fn fits(&self, frame: &Frame) -> bool {
        let pattern = self.pattern.as_ref();
        pattern.is_none_or(|pattern| pattern.matches(&frame.value).is_some())
    }

    /// The frame that decides the step, and how many frames are read with it.
    fn verdict<'c>(&self, client: &'c Client) -> Option<(&'c Frame, usize)> {
        match self.what {
            Expectation::Closing(_) => Some((client.closing.as_ref()?, 0)),
            Expectation::Refusal(_) => Some((client.refusal.as_ref()?, 0)),
            Expectation::NextFrame(_) => Some((client.unread.front()?, 1)),
            Expectation::LastFrame(_) => {
                let index = client.unread.iter().rposition(|frame| self.fits(frame))?;
                Some((&client.unread[index], index + 1))
            }
            Expectation::Frame(_) | Expectation::Silence(_) => client
                .unread
                .iter()
                .zip(1..)
                .find(|(frame, _)| self.fits(frame)),
        }
    }

    fn describe(&self, client: &Client) -> String {
        let name = &client.name;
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
        match (client.unread.iter().max_by_key(closeness), &client.closing) {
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

impl Session<'_> {
    pub fn expect(
        &mut self,
        number: usize,
        timing: &Timing,
        what: &Expectation,
        marks: &Marks,
        since_ms: u64,
    ) -> Result<(), Stop> {
        let pattern = what
            .pattern()
            .map(|pattern| pattern.fill(&self.scope))
            .transpose()?;
        let wanted = Wanted { what, pattern };
        self.has_timed |= !matches!(timing, Timing::Now);
        let decided = |session: &Self| {
            wanted.verdict(&session.clients[number]).is_some() || !session.is_open(number)
        };
        let is_silence = matches!(what, Expectation::Silence(_));
        let tolerance_ms = self.tolerance_ms();
        let due_ms = match timing {
            Timing::Now => since_ms,
            Timing::At(moment) => marks.resolve(moment, &self.scope)?,
            Timing::After(span) | Timing::Within(span) | Timing::For(span) => {
                since_ms + span.millis(&self.scope)?
            }
        };
        let latest_ms = due_ms + tolerance_ms;
        let (window, when) = match timing {
            Timing::Now => (0..=u64::MAX, String::new()),
            Timing::For(_) => (0..=u64::MAX, format!(" until {due_ms} ms")),
            Timing::Within(_) => (0..=latest_ms, format!(" by {due_ms} ms")),
            Timing::At(_) | Timing::After(_) => (
                due_ms.saturating_sub(tolerance_ms)..=latest_ms,
                format!(" at {due_ms} ms"),
            ),
        };
        match timing {
            // To wait one more tolerance would be to reach the moment that the scenario stopped short of.
            Timing::Now if is_silence && self.silences.is_just_before && !self.has_barrier() => {
                self.keep_order(None)?;
            }
            Timing::Now if is_silence => self.settle()?,
            Timing::Now if matches!(what, Expectation::Refusal(_)) => {}
            Timing::Now => self.await_now(number, what, decided)?,
            Timing::For(_) => {
                self.silences.note_wait();
                self.pass_time(due_ms, decided)?;
            }
            _ => self.pass_time(latest_ms, decided)?,
        }
        let was_absent = wanted.verdict(&self.clients[number]).is_none();
        if was_absent && !is_silence && self.relies_on_barrier() {
            self.receive_until(Instant::now() + STRAGGLER_WAIT, decided)?;
        }

        let client = &self.clients[number];
        let fail = |actual: String| Err(Stop::mismatch(wanted.describe(client) + &when, actual));
        let is_near_the_end = |frame: &Frame| {
            let start_ms = due_ms.saturating_sub(tolerance_ms);
            start_ms > since_ms && (start_ms..due_ms).contains(&frame.at_ms)
        };
        let (frame, read) = match wanted.verdict(client) {
            None if is_silence => {
                // A client that only makes requests has its responses to look at.
                let has_responses = !client.has_connected && !client.unread.is_empty();
                if !(self.is_open(number) || (has_responses && matches!(timing, Timing::Now))) {
                    return fail(match &client.closing {
                        Some(closing) => {
                            format!("a closed connection, on which nothing can come: {closing}")
                        }
                        None => "no connection, so nothing could come".into(),
                    });
                }
                self.silences.add(number, wanted.pattern);
                return Ok(());
            }
            None => return fail(wanted.absence(client)),
            Some((frame, _)) if is_silence && is_near_the_end(frame) => {
                return fail(format!(
                    "{frame}; if it is due just after that time, write `at` or `after`, which allow for the tolerance"
                ));
            }
            Some((frame, _)) if is_silence => return fail(frame.to_string()),
            Some((frame, _)) if was_absent => {
                self.timeline.show_barriers();
                return fail(format!(
                    "{frame}, but only after the barrier's answer, which must come last"
                ));
            }
            Some(verdict) => verdict,
        };
        let saves = wanted
            .pattern
            .as_ref()
            .and_then(|pattern| pattern.matches(&frame.value));
        let Some(saves) = saves else {
            return fail(wanted.miss(frame));
        };
        if !window.contains(&frame.at_ms) {
            let side = if frame.at_ms < due_ms {
                "early"
            } else {
                "late"
            };
            return fail(format!(
                "{frame}, {} ms {side}",
                frame.at_ms.abs_diff(due_ms)
            ));
        }
        self.last_read = Some(frame.arrived);
        self.clients[number].unread.drain(..read);
        self.clients[number].is_missed &= !matches!(what, Expectation::Closing(_));
        Ok(self.scope.save_all(saves)?)
    }

    /// Waits for what needs no time to pass on the server's clock.
    fn await_now(
        &mut self,
        client: usize,
        what: &Expectation,
        decided: impl Fn(&Self) -> bool,
    ) -> Result<(), Stop> {
        let timeout_ms = self.setting.protocol.timeout.as_millis() as u64;
        let is_control = self.clients[client].name == CONTROL;
        if let Expectation::LastFrame(_) = what {
            self.take_what_is_due()?;
        }
        match self.setting.clock {
            _ if decided(self) => Ok(()),
            Clock::Real => self.listen(self.now_ms() + timeout_ms, decided),
            // No barrier orders `control`, or a close that follows the barrier's answer.
            Clock::Virtual if is_control || matches!(what, Expectation::Closing(_)) => {
                self.receive_until(self.timeout_from_now(), decided)
            }
            Clock::Virtual => self.settle(),
        }
    }
}
