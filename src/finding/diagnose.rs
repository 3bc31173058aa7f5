//! Turns a ledger into findings.

use serde_json::Value;

use super::ledger::{Kind, Mismatch, blame};
use super::options::{explain, follows};
use super::suspect::{Shown, Suspect};
use super::{Finding, Ledger, Party, REFUSAL, line};
use crate::adapter::op_of;
use crate::play::{GeneralCheck, Table};
use crate::project::choice::GameChoice;
use crate::project::harness::Harness;

/// Shrinking a line plays many games, so of an engine with more faults the later are shown as found.
const SHRUNK_LINES: usize = 8;

/// One finding for each party and decision, with the first case that shows it, in that order.
pub fn diagnose(
    harness: &Harness<'_>,
    choice: &GameChoice,
    table: &dyn Table,
    ledger: Ledger,
) -> Vec<(u64, Finding)> {
    let mut findings: Vec<(u64, Finding)> = Vec::new();
    let mut kinds: Vec<Kind> = ledger.0.into_values().collect();
    kinds.sort_by_key(|kind| kind.first[0].case);
    let suspect = |program| Suspect::new(table, program);
    let [mut engine, mut bot, mut built_in] =
        [harness.engine.as_ref(), harness.bot.as_ref(), None].map(suspect);
    for (place, kind) in kinds.into_iter().enumerate() {
        let first = &kind.first[0];
        let suspect = match first.party {
            _ if first.actual.is_none() => &mut built_in,
            Party::Bot => &mut bot,
            _ => &mut engine,
        };
        let of_game = |game: &Mismatch| {
            let line = game.line.as_ref()?;
            let found = line::finding(harness, choice, table, line, place < SHRUNK_LINES);
            Some((game.case, found))
        };
        let (case, mut found) = match of_game(first) {
            Some(shortest) => typical(&kind, shortest, of_game),
            None => (first.case, diagnose_kind(harness, choice, &kind, suspect)),
        };
        found.count = kind.count;
        let same = |(_, other): &&mut (u64, Finding)| {
            (other.known_as(), other.party) == (found.known_as(), found.party)
        };
        match findings.iter_mut().find(same) {
            Some((_, earlier)) => merge(earlier, found),
            None => findings.push((case, found)),
        }
    }
    findings
}

/// Another decision's mutant may explain the shortest game by chance, or for a rarer fault. So
/// other games of the kind vote between that decision and the kind's own, until one leads by two.
fn typical(
    kind: &Kind,
    shortest: (u64, Finding),
    of_game: impl Fn(&Mismatch) -> Option<(u64, Finding)>,
) -> (u64, Finding) {
    let (own, other) = (&kind.first[0].decision, &shortest.1.decision);
    if own == other || GeneralCheck::named(own).is_some() {
        return shortest;
    }
    let (mut lead, mut first_own) = (-1_i32, None);
    let voters = kind.sample.iter().filter(|game| game.case != shortest.0);
    for (case, found) in voters.filter_map(of_game) {
        if found.decision == *own {
            lead += 1;
            first_own.get_or_insert((case, found));
        } else if found.decision == *other {
            lead -= 1;
        }
        if lead.abs() == 2 {
            break;
        }
    }
    first_own.filter(|_| lead > 0).unwrap_or(shortest)
}

fn size(request: Option<&Value>) -> usize {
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

fn merge(earlier: &mut Finding, mut later: Finding) {
    let count = earlier.count + later.count;
    if size(later.request.as_ref()) < size(earlier.request.as_ref()) {
        std::mem::swap(earlier, &mut later);
    }
    earlier.count = count;
    earlier.plays = earlier.plays.take().or(later.plays);
}

fn diagnose_kind(
    harness: &Harness<'_>,
    choice: &GameChoice,
    kind: &Kind,
    suspect: &mut Suspect<'_>,
) -> Finding {
    let (first, table) = (&kind.first[0], suspect.table);
    let shown: Vec<Shown> = kind
        .first
        .iter()
        .filter_map(|mismatch| suspect.confirm(mismatch))
        .collect();
    // Another value may fit a special case by chance, where shrinking shows a wider fault.
    let mut is_wider = |shown: &Shown| {
        let smallest = suspect.shrink(shown, |_, _| true);
        !table.is_special_case(&blame(table, &smallest.request, &smallest.actual))
    };
    let is_wider = table.is_special_case(&first.decision) && shown.iter().all(&mut is_wider);
    let explanation = (first.party == Party::Engine && !shown.is_empty() && !is_wider)
        .then(|| explain(harness, choice, &first.decision, &shown, suspect))
        .flatten();
    let mut shrunk: Vec<(String, Shown)> = Vec::new();
    for shown in &shown {
        let mut decision = explanation
            .as_ref()
            .map_or(&first.decision, |found| &found.decision)
            .clone();
        let smallest = suspect.shrink(shown, |request, reply| match &explanation {
            Some(found) => follows(found.table.as_ref(), request, reply),
            None => {
                let blamed = blame(table, request, reply);
                let alike = blamed == decision || table.is_special_case(&decision);
                alike.then(|| decision = blamed).is_some()
            }
        });
        shrunk.push((decision, smallest));
    }
    // A special case stands only if none of its positions turned out to be the wider fault.
    let best = shrunk.into_iter().min_by_key(|(decision, shown)| {
        (
            table.is_special_case(decision),
            !suspect.is_plainly_wrong(&shown.request, &shown.actual),
            size(Some(&shown.request)),
        )
    });
    let Some((decision, Shown { request, actual })) = best else {
        return Finding::new(harness, &first.decision, first.party, &first.cause);
    };
    let cause = match (first.party, crate::adapter::refusal(&actual)) {
        (party, Some(_)) => format!("the {} refuses a sound request", party.name()),
        (Party::Bot, None) => "the bot makes an illegal move".to_owned(),
        (_, None) => format!(
            "the engine's reply to `{}` breaks the rule",
            op_of(&request)
        ),
    };
    Finding {
        fault: (decision == REFUSAL).then(|| op_of(&request).to_owned()),
        plays: explanation.map(|found| found.value),
        expected: table.referee(&request).ok().flatten(),
        picture: table.draw(&request),
        request: Some(request),
        actual: Some(actual),
        ..Finding::new(harness, &decision, first.party, cause)
    }
}
