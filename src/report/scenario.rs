//! A scenario that failed: the step, what came instead, and each client's frames.

use super::{Case, Event, EventKind, Outline, Status};
use crate::drive::{Entry, Kind, Outcome, ScenarioFailure};

/// A terminal gets the end of a timeline. HTML and Markdown fold all of it away beside that.
const LAST_EVENTS: usize = 24;

/// The body of the case of a failed scenario.
pub fn failure(outcome: &Outcome, failure: &ScenarioFailure) -> Outline {
    let mut body = Outline::new();
    body.fact("Scenario", &outcome.scenario);
    if let Some(seed) = outcome.seed {
        body.fact(
            "Seed",
            format!("`seed: {seed}` in the scenario deals the same again"),
        );
    }
    body.append(step(failure));
    body
}

/// The step that failed, and the frames before it.
pub fn step(failure: &ScenarioFailure) -> Outline {
    let mut body = Outline::new();
    if !failure.step.is_empty() {
        let ScenarioFailure {
            step, file, line, ..
        } = failure;
        body.fact("Step", format!("{step} ({file}:{line})"));
    }
    body.fact("Expected", &failure.expected)
        .fact("Actual", &failure.actual);
    let mut events: Vec<_> = failure.timeline.iter().map(event).collect();
    let last_ms = events.last().map(|last| last.at_ms);
    events.extend(last_ms.map(|at_ms| Event {
        at_ms,
        lane: String::new(),
        kind: EventKind::Failure,
        text: format!("after this, expected {}", failure.expected),
    }));
    let earlier = events.len().saturating_sub(LAST_EVENTS);
    if !events.is_empty() {
        body.timeline(events[earlier..].iter().cloned());
    }
    if earlier > 0 {
        body.note(format!(
            "{earlier} earlier frames are in the HTML, Markdown and JSON reports."
        ));
        let mut all = Outline::new();
        all.timeline(events);
        body.details("The last frames of each client", all);
    }
    body
}

/// An action of a crowd, or a decision, that a run did not put to the test.
pub fn untested(name: &str, reason: &str, strict: bool) -> Case {
    let status = if strict { Status::Fail } else { Status::Skip };
    Case::new(status, name).summary(format!("untested: {reason}"))
}

/// The end of a verdict.
pub fn count_untested(count: usize) -> String {
    match count {
        0 => String::new(),
        _ => format!("; {count} untested"),
    }
}

pub fn event(entry: &Entry) -> Event {
    let note = |what: &str| format!("{what} {}", entry.text).trim_end().to_owned();
    let (kind, text) = match entry.kind {
        Kind::Sent => (EventKind::Sent, entry.text.clone()),
        Kind::Got => (EventKind::Received, entry.text.clone()),
        Kind::Connected => (EventKind::Note, note("connects")),
        Kind::Dropped => (EventKind::Note, note("drops")),
        Kind::Closed => (EventKind::Note, note("is dropped")),
        Kind::Refused => (EventKind::Note, note("is refused")),
        Kind::Silent => (EventKind::Note, note("goes silent")),
        Kind::Restarted => (EventKind::Note, note("restarts")),
    };
    Event {
        at_ms: entry.at_ms,
        lane: entry.client.clone(),
        kind,
        text,
    }
}
