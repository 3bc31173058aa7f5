//! From wrong replies to findings. Each is shrunk, and then explained by the change to the rules
//! under which the oracle replies as the engine does, if there is one.

use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::Value;

use super::{Finding, Input, Oracle, Party};
use crate::adapter::{op_of, refusal};
use crate::code::Change;
use crate::project::Harness;

/// Of replies that are blamed alike, so many are shrunk, and the smallest is shown.
const SHRUNK_ALIKE: usize = 6;
/// Of replies that only a change can tell apart, so many faults are looked for.
const MOST_FAULTS: usize = 4;
/// How many of the inputs that tell a change from the rules are put to the engine.
const ASKED: usize = 200;

/// What an oracle knows of a wrong reply.
pub trait Blames: Oracle {
    /// The decision that is broken, if the reply alone tells.
    fn blame(&self, _request: &Value, _actual: &Value) -> Option<String> {
        None
    }

    /// See [`Table::is_special_case`](crate::play::Table::is_special_case).
    fn is_special_case(&self, _decision: &str) -> bool {
        false
    }

    fn finding(&self, harness: &Harness<'_>, wrong: WrongReply, change: Option<&Change>)
    -> Finding;
}

#[derive(Clone)]
pub struct WrongReply {
    pub case: u64,
    pub party: Party,
    pub input: Input,
    pub actual: Value,
    pub decision: Option<String>,
}

/// Asks the program at fault again. It gives `None` once that has broken down, which is no new
/// finding: a shrunk position may be one that no game reaches.
pub type Ask<'a> = &'a mut dyn FnMut(&Value) -> Option<Value>;

/// The faults behind some replies of one kind, each with its first case and how many of them it has.
pub fn faults<O: Blames>(
    harness: &Harness<'_>,
    oracle: &O,
    all: &[WrongReply],
    ask: Ask<'_>,
) -> Vec<(u64, Finding)> {
    let (mut left, mut found) = (all.to_vec(), Vec::new());
    while !left.is_empty() && found.len() < MOST_FAULTS {
        let (case, before, is_blamed) = (left[0].case, left.len(), left[0].decision.is_some());
        let alike = left.iter().take(if is_blamed { SHRUNK_ALIKE } else { 1 });
        // A special case stands only if none of its positions turns out to be a wider fault.
        let smallest = alike
            .map(|wrong| shrink(oracle, wrong, ask))
            .min_by_key(|wrong| {
                let is_special = wrong
                    .decision
                    .as_ref()
                    .is_some_and(|id| oracle.is_special_case(id));
                let request = &wrong.input.request;
                (
                    is_special,
                    !is_plainly_wrong(oracle, request, &wrong.actual),
                    size(Some(request)),
                )
            });
        let mut smallest = smallest.expect("a reply is left");
        let explained =
            (smallest.party == Party::Engine).then(|| explain(oracle, &smallest, all, ask));
        let (change, changed) = explained.flatten().unzip();
        left.remove(0);
        left.retain(|wrong| {
            changed
                .as_ref()
                .is_some_and(|changed| !changed.accepts(&wrong.input.request, &wrong.actual))
        });
        if let Some(decision) = change.as_ref().and_then(Change::decision) {
            smallest.decision = Some(decision.to_owned());
        }
        let finding = Finding {
            plays: change.as_ref().and_then(Change::value).cloned(),
            count: (before - left.len()) as u64,
            ..oracle.finding(harness, smallest, change.as_ref())
        };
        found.push((case, finding));
    }
    found
}

/// Wrong in more than its reason. Such a position shows a fault better, so shrinking keeps to it.
fn is_plainly_wrong(oracle: &impl Oracle, request: &Value, reply: &Value) -> bool {
    let mut reply = reply.clone();
    reply.as_object_mut().map(|fields| fields.remove("reason"));
    oracle.rejects(request, &reply)
}

/// The smallest request whose reply is still wrong in the same way.
fn shrink(oracle: &impl Blames, wrong: &WrongReply, ask: Ask<'_>) -> WrongReply {
    let is_plain = is_plainly_wrong(oracle, &wrong.input.request, &wrong.actual);
    let mut smallest = wrong.clone();
    let request = oracle.shrink(&wrong.input, &mut |request| {
        let is_wrong = |reply: &Value| {
            oracle.rejects(request, reply)
                && (!is_plain || is_plainly_wrong(oracle, request, reply))
        };
        let Some(reply) = oracle
            .answer(request)
            .and_then(|_| ask(request))
            .filter(is_wrong)
        else {
            return false;
        };
        let decision = oracle.blame(request, &reply);
        let is_alike = match &smallest.decision {
            Some(earlier) => decision.as_ref() == Some(earlier) || oracle.is_special_case(earlier),
            None => refusal(&reply).is_some() == refusal(&wrong.actual).is_some(),
        };
        if is_alike {
            (smallest.actual, smallest.decision) = (reply, decision);
        }
        is_alike
    });
    WrongReply {
        input: Input::of(request),
        ..smallest
    }
}

/// Of the changes that account for `smallest`, the one that fits the engine best elsewhere, unless
/// the rules fit it better. To overrule the oracle's own blame, a change must fit every reply.
fn explain<O: Oracle>(
    oracle: &O,
    smallest: &WrongReply,
    all: &[WrongReply],
    ask: Ask<'_>,
) -> Option<(Change, O)> {
    let (op, blamed) = (op_of(&smallest.input.request), smallest.decision.as_deref());
    let (mut inputs, mut replies) = (None, HashMap::new());
    let scored = oracle.changes().into_iter().filter_map(|change| {
        let changed = oracle.under(&change)?;
        let explains = |wrong: &&WrongReply| changed.accepts(&wrong.input.request, &wrong.actual);
        let mut lead = explains(&smallest).then(|| all.iter().filter(explains).count() as i64)?;
        if blamed.is_some() && lead < all.len() as i64 {
            return None;
        }
        let inputs: &Vec<Input> = inputs.get_or_insert_with(|| oracle.inputs(&|other| other == op));
        let answered = inputs
            .iter()
            .filter_map(|input| Some((&input.request, input.expected.as_ref()?)));
        let telling = answered
            .enumerate()
            .filter(|(_, (request, expected))| !changed.accepts(request, expected));
        for (place, (request, expected)) in telling.take(ASKED) {
            let reply = replies
                .entry(place)
                .or_insert_with(|| ask(request))
                .as_ref();
            let follows = reply.is_some_and(|reply| changed.accepts(request, reply));
            if blamed.is_some() && !follows {
                return None;
            }
            // A reply that leaves out the field in which the two differ fits both.
            let keeps = reply.is_some_and(|reply| oracle.agrees(request, expected, reply));
            lead += i64::from(follows) - i64::from(keeps);
        }
        let rank = (change.decision() != blamed, Reverse(lead), change.rank());
        (lead >= 0).then_some((rank, change, changed))
    });
    let (_, change, changed) = scored.min_by_key(|(rank, ..)| *rank)?;
    Some((change, changed))
}

pub(super) fn size(request: Option<&Value>) -> usize {
    fn values(value: &Value) -> usize {
        match value {
            Value::Array(items) => items.iter().map(values).sum(),
            Value::Object(fields) => fields.values().map(values).sum(),
            // A board is one string, and a card's length says nothing.
            Value::String(text) => 1 + text.len() / 8,
            _ => 1,
        }
    }
    request.map_or(usize::MAX, values)
}
