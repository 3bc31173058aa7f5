//! Turns a ledger into findings.

use serde_json::Value;

use super::ledger::{Kind, Mismatch};
use super::replies::{Ask, Blames, WrongReply, faults, size};
use super::{Finding, Ledger, Party, TableOracle, line};
use crate::adapter::Program;
use crate::play::{GeneralCheck, Table};
use crate::project::{GameChoice, Harness};

/// Shrinking a line plays many games, so of an engine with more faults the later are shown as found.
const SHRUNK_LINES: usize = 8;

/// One finding for each party and decision, with the first case that shows it, in that order.
pub fn diagnose(
    harness: &Harness<'_>,
    choice: &GameChoice,
    table: &dyn Table,
    ledger: Ledger,
) -> Vec<(u64, Finding)> {
    let (oracle, mut findings) = (TableOracle::new(harness, choice, table), Vec::new());
    // Fresh programs, which are started only if they are asked.
    let programs = [&harness.engine, &harness.bot].map(Option::as_ref);
    let mut adapters = [None, None];
    for (place, kind) in ledger.into_kinds().iter().enumerate() {
        let first = &kind.first[0];
        let of_game = |game: &Mismatch| {
            let line = game.line.as_ref()?;
            let found = line::finding(harness, choice, table, line, place < SHRUNK_LINES);
            Some((game.case, found))
        };
        let side = usize::from(first.party == Party::Bot);
        let mut ask = |request: &Value| match programs[side].filter(|_| first.actual.is_some()) {
            Some(program) => {
                let adapter = adapters[side].get_or_insert_with(|| Program::start(program).ok());
                adapter.as_mut()?.ask(request).ok()
            }
            None => Some(oracle.table().reply(request)),
        };
        match of_game(first) {
            Some(shortest) => {
                let (case, found) = typical(kind, shortest, of_game);
                add(
                    &mut findings,
                    case,
                    Finding {
                        count: kind.count,
                        settings: kind.settings.clone(),
                        ..found
                    },
                );
            }
            None => add_replies(&mut findings, harness, &oracle, kind, &mut ask),
        }
    }
    findings
}

/// The same for a ledger that holds only the wrong replies of one engine.
pub fn diagnose_replies(
    harness: &Harness<'_>,
    oracle: &impl Blames,
    ledger: Ledger,
    ask: Ask<'_>,
) -> Vec<(u64, Finding)> {
    let mut findings = Vec::new();
    for kind in ledger.into_kinds() {
        add_replies(&mut findings, harness, oracle, &kind, ask);
    }
    findings
}

fn add_replies(
    findings: &mut Vec<(u64, Finding)>,
    harness: &Harness<'_>,
    oracle: &impl Blames,
    kind: &Kind,
    ask: Ask<'_>,
) {
    let confirmed = |mismatch: &Mismatch| {
        let input = mismatch.input.clone()?;
        let asked = || ask(&input.request).filter(|reply| oracle.rejects(&input.request, reply));
        Some(WrongReply {
            actual: mismatch.actual.clone().or_else(asked)?,
            case: mismatch.case,
            party: mismatch.party,
            decision: Some(mismatch.decision.clone()).filter(|id| !id.is_empty()),
            input,
        })
    };
    let wrong: Vec<_> = kind.first.iter().filter_map(confirmed).collect();
    let (first, mut found) = (&kind.first[0], faults(harness, oracle, &wrong, ask));
    if found.is_empty() {
        found.push((
            first.case,
            Finding::new(harness, &first.decision, first.party, &first.cause),
        ));
    }
    // Only a few were kept. If those are of one decision, the others are taken to be too.
    let decision = &found[0].1.decision;
    if found.iter().all(|(_, other)| other.decision == *decision) {
        found[0].1.count += kind.count - found.iter().map(|(_, one)| one.count).sum::<u64>();
    }
    for (case, finding) in found {
        add(findings, case, finding);
    }
}

fn add(findings: &mut Vec<(u64, Finding)>, case: u64, found: Finding) {
    let is_same = |(_, other): &&mut (u64, Finding)| {
        (other.known_as(), other.party) == (found.known_as(), found.party)
    };
    match findings.iter_mut().find(is_same) {
        Some((_, earlier)) => merge(earlier, found),
        None => findings.push((case, found)),
    }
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

fn merge(earlier: &mut Finding, mut later: Finding) {
    let count = earlier.count + later.count;
    if size(later.request.as_ref()) < size(earlier.request.as_ref()) {
        std::mem::swap(earlier, &mut later);
    }
    earlier.count = count;
    earlier.settings.add(&later.settings);
    earlier.plays = earlier.plays.take().or(later.plays);
}
