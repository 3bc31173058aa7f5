//! One fault, as `check`, `fuzz`, `replay` and `prove` all show it.

use serde_json::Value;

use super::{Case, Outline, Status, count, plural};
use crate::adapter::{Trouble, excerpt};
use crate::base::text::brief;
use crate::finding::known::Stale;
use crate::finding::{Finding, Party};
use crate::spec::pattern::only_in;
use crate::spec::show;

/// Of a longer list of moves, only the end is shown.
const SHOWN_MOVES: usize = 24;

pub fn case(finding: &Finding) -> Case {
    let mut body = Outline::new();
    if let Some(rule) = finding.rule.as_deref().and_then(first_paragraph) {
        body.quote(rule);
    }
    body.append(evidence(finding));
    let status = if finding.known {
        Status::Known
    } else {
        Status::Fail
    };
    let case = Case::new(status, &finding.decision).summary(summary(finding));
    let case = if finding.known { case } else { case.body(body) };
    match (&finding.file, finding.line) {
        (Some(file), Some(line)) => case.at(file, line),
        _ => case,
    }
}

pub fn first_paragraph(rule: &str) -> Option<&str> {
    rule.split("\n\n").next().filter(|text| !text.is_empty())
}

pub fn plays(value: &Value) -> String {
    format!("this engine plays `{}`", show(value))
}

pub fn summary(finding: &Finding) -> String {
    match (&finding.plays, &finding.trouble) {
        (Some(value), _) if finding.party == Party::Server => {
            format!("this server plays `{}`", show(value))
        }
        (Some(value), _) => plays(value),
        (_, Some(_)) => format!("the {} broke down: {}", finding.party.name(), finding.cause),
        _ => finding.cause.clone(),
    }
}

/// The smallest position, and how to see it again.
pub fn evidence(finding: &Finding) -> Outline {
    let mut body = Outline::new();
    if let Some(picture) = &finding.picture {
        body.picture(picture.clone());
    }
    if let Some(record) = &finding.record {
        let moves = record["moves"].as_array().into_iter().flatten();
        body.fact(
            "After",
            last_moves(&Vec::from_iter(moves.map(|made| made["move"].clone()))),
        );
    }
    let lists =
        [&finding.expected, &finding.actual].map(|reply| reply.as_ref()?["moves"].as_array());
    let mut facts = vec![
        ("Position", finding.position.clone()),
        ("Request", finding.request.clone()),
    ];
    match lists {
        // The JSON report has both lists whole.
        [Some(expected), Some(actual)] if finding.request.is_none() && expected != actual => {
            let some = |moves: Vec<Value>| (!moves.is_empty()).then(|| moves.into());
            facts.push(("Extra", some(only_in(actual, expected))));
            facts.push(("Missing", some(only_in(expected, actual))));
        }
        _ => facts.extend([
            ("Expected", finding.expected.clone()),
            ("Actual", finding.actual.clone()),
        ]),
    }
    for (label, message) in facts {
        if let Some(message) = message {
            body.fact(label, json(&message));
        }
    }
    if finding.count > 1 {
        body.fact("Seen", format!("{} times", count(finding.count)));
    }
    if !finding.settings.is_empty() {
        body.fact("With", &finding.settings);
    }
    if let Some(seed) = finding.seed {
        body.fact("Seed", seed);
    }
    if let Some(trouble) = &finding.trouble {
        body.append(last_words(trouble));
    }
    if !finding.frames.is_empty() {
        body.timeline(finding.frames.iter().map(super::scenario::event));
    }
    if finding.unseeded {
        body.note("No seed makes the server deal this game again, so the command replays it by the document alone.");
    }
    body.command("Reproduce", &finding.reproduce);
    body
}

/// How many moves there are, and the last of them.
fn last_moves(moves: &[Value]) -> String {
    let left_out = moves.len().saturating_sub(SHOWN_MOVES);
    let shown: Vec<String> = moves[left_out..].iter().map(brief).collect();
    let count = plural(moves.len() as u64, "move");
    match (shown.is_empty(), left_out) {
        (true, _) => count,
        (false, 0) => format!("{count}: {}", shown.join(", ")),
        (false, _) => format!("{count}, ending {}", shown.join(", ")),
    }
}

/// A request or a reply on one line. A reply may be huge, and the JSON report has all of it.
pub fn json(message: &Value) -> String {
    const MOST_BYTES: usize = 2_000;
    let text = message.to_string();
    if text.len() > MOST_BYTES {
        excerpt(&text)
    } else {
        text
    }
}

/// The request that broke a program, and the end of what it wrote.
pub fn last_words(trouble: &Trouble) -> Outline {
    let mut body = Outline::new();
    if !trouble.moves.is_empty() {
        body.fact("After", last_moves(&trouble.moves));
    }
    if !trouble.request.is_null() {
        body.fact("Request", json(&trouble.request));
    }
    for (stream, tail) in [
        ("stderr", &trouble.stderr_tail),
        ("stdout", &trouble.log_tail),
    ] {
        if !tail.is_empty() {
            body.note(format!("The end of its {stream}:")).code(tail);
        }
    }
    body
}

pub fn stale_case(stale: &Stale) -> Case {
    Case::new(Status::Fail, &stale.id)
        .at(&stale.file, stale.line)
        .summary("it passes now: take it off the known failures")
}

/// "2 failures, 1 known", or nothing if there is none.
pub fn tally(findings: &[Finding]) -> Option<String> {
    let known = findings.iter().filter(|finding| finding.known).count() as u64;
    let new = findings.len() as u64 - known;
    let parts = [
        (new, plural(new, "failure")),
        (known, plural(known, "known failure")),
    ];
    let parts: Vec<_> = parts
        .into_iter()
        .filter(|(number, _)| *number > 0)
        .map(|(_, words)| words)
        .collect();
    (!parts.is_empty()).then(|| parts.join(", "))
}
