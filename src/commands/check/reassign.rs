//! An example's moves pass through many rules, so its failure may be another decision's.

use serde_json::Map;

use super::result::{Check, Failure, WrongReply};
use crate::base::Seed;
use crate::finding::Finding;
use crate::play::walk::{Case, GameRunner};
use crate::play::{Origin, Party, Purpose, Record, RecordedMove};
use crate::project::{GameChoice, Harness};

/// Plays each `game.try` that the engine failed under the referee. If that blames only other
/// decisions, the failure becomes theirs, and the example tells nothing of its own.
pub fn reassign(harness: &Harness<'_>, own: &GameChoice, report: &mut Check) {
    let mut failures = report.decisions.iter().flat_map(|tested| &tested.failures);
    if !failures.any(|failure| tried(failure).is_some()) {
        return;
    }
    let Ok(table) = harness.table(own) else {
        return;
    };
    let Ok(runner) = GameRunner::open(None, &*own.game, table.as_ref()) else {
        return;
    };
    for tested in &mut report.decisions {
        tested.failures.retain(|failure| {
            let Some(wrong) = tried(failure) else {
                return true;
            };
            let blamed = blamed(&runner, own, wrong);
            let Some((decision, cause)) = blamed
                .first()
                .filter(|_| blamed.iter().all(|(id, _)| *id != tested.id))
            else {
                return true;
            };
            tested.passed += 1;
            tested.passed_by_code += 1;
            tested.not_asked = Some(format!("the engine breaks {decision} on the way"));
            if report
                .failures
                .iter()
                .all(|found| found.decision != *decision)
            {
                let cause = format!("in the example at {}:{}, {cause}", wrong.file, wrong.line);
                report.failures.push(Finding {
                    request: Some(wrong.request.clone()),
                    expected: Some(wrong.expected.clone()),
                    actual: Some(wrong.actual.clone()),
                    reproduce: tested.rerun.clone(),
                    ..Finding::new(harness, decision, Party::Engine, cause)
                });
            }
            false
        });
    }
}

fn tried(failure: &Failure) -> Option<&WrongReply> {
    match failure {
        Failure::Example(wrong) if wrong.start.is_some() => Some(wrong),
        _ => None,
    }
}

/// Each decision that the engine breaks in the example's moves, and how.
fn blamed(runner: &GameRunner<'_>, own: &GameChoice, wrong: &WrongReply) -> Vec<(String, String)> {
    let setup = wrong
        .start
        .clone()
        .map(|start| ("position".to_owned(), start));
    let mut record = Record::new(own.game.name(), Map::from_iter(setup));
    if !wrong.setting.is_empty() {
        record
            .setup
            .insert("values".to_owned(), wrong.setting.clone().into());
    }
    let moves = wrong.request["moves"]
        .as_array()
        .cloned()
        .unwrap_or_default();
    record.seed = Some(Seed(0));
    record.moves = moves.iter().cloned().map(RecordedMove::bare).collect();
    let game = runner.play_one(Case::of(Origin {
        purpose: Purpose::Narrate,
        is_reviewed: true,
        ..Origin::of_record(&record, &moves)
    }));
    let failures = game.into_iter().flat_map(|game| game.failures);
    failures
        .filter(|one| one.check().is_none() && one.attempt.is_none())
        .filter(|one| one.breach.party == Party::Engine)
        .map(|one| match one.breach.explanation {
            Some(explained) => (explained.decision, explained.cause),
            None => (one.breach.decision, one.breach.cause),
        })
        .collect()
}
