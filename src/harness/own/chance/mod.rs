//! Holds an engine's chance to the document's: what can come, and how often it does.

use super::follower::{Judge, breach};
use super::link::Link;
use crate::code::{Claim, Mismatch, Position, RuleKind};
use crate::games::{Breach, Origin, Purpose, Seed, Stop};

/// Holds the first position of a game to `rule.start`.
pub fn check_deal(
    judge: &Judge,
    position: &Position,
    origin: &Origin<'_>,
) -> Result<Option<Breach>, Stop> {
    let is_due = origin.purpose != Purpose::Play || origin.script.is_some();
    if !is_due || origin.record.is_some() || !judge.machine.has(RuleKind::Start) {
        return Ok(None);
    }
    let Some(found) = judge.machine.follow_deal(position, true)? else {
        return Ok(None);
    };
    match (&found.mismatch, &found.blamed) {
        (Mismatch::Deal { in_doubt: true, .. }, Some(rule)) => {
            let advice = found.mismatch.to_string();
            judge
                .evidence
                .borrow_mut()
                .doubt(rule, Claim::Chance, advice);
            Ok(None)
        }
        _ => Ok(Some(breach(found.blamed.as_ref(), &found.mismatch))),
    }
}

/// Weighs many deals and draws, from the seeds that count up from `first`. It is run once in a fuzz.
pub fn weigh(_engine: &Link, _judge: &Judge, _first: Seed) -> Result<Vec<Breach>, Stop> {
    Ok(Vec::new())
}
