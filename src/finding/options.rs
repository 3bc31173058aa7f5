//! Whether an engine that breaks a rule plays by another value of some decision.

use serde_json::Value;

use super::sample;
use super::suspect::{Shown, Suspect};
use crate::adapter::compare::agrees;
use crate::adapter::op_of;
use crate::play::Table;
use crate::project::choice::GameChoice;
use crate::project::harness::Harness;
use crate::spec::variations::alternatives;

/// How many of the positions that tell two values apart are asked.
const ASKED: usize = 200;

pub struct Explanation {
    pub decision: String,
    pub value: Value,
    /// The rules as the engine plays them.
    pub table: Box<dyn Table>,
}

/// A value that accounts for every reply in `shown`, and that the engine then follows wherever
/// else it makes a difference. Only decisions in the same document as `blamed` are tried.
pub fn explain(
    harness: &Harness<'_>,
    choice: &GameChoice,
    blamed: &str,
    shown: &[Shown],
    suspect: &mut Suspect<'_>,
) -> Option<Explanation> {
    let blamed = harness.spec.defaults().decision(blamed)?;
    let neighbours = harness
        .spec
        .defaults()
        .decisions
        .iter()
        .filter(|other| other.file == blamed.file && other.id != blamed.id);
    let mut positions = None;
    for decision in std::iter::once(blamed).chain(neighbours) {
        let Some(current) = harness.values.get(&decision.id) else {
            continue;
        };
        for value in alternatives(decision, current) {
            let values = harness.values.with_value(&decision.id, value.clone());
            let Ok(table) = choice.table(harness.spec, &values, &values) else {
                continue;
            };
            if !shown
                .iter()
                .all(|shown| follows(table.as_ref(), &shown.request, &shown.actual))
            {
                continue;
            }
            let positions = positions.get_or_insert_with(|| {
                sample(suspect.table, &*choice.game, &|op| {
                    op == op_of(&shown[0].request)
                })
            });
            let mut telling = positions
                .iter()
                .filter(|probe| !follows(table.as_ref(), &probe.request, &probe.expected))
                .take(ASKED);
            if telling.all(|probe| {
                suspect
                    .ask(&probe.request)
                    .is_some_and(|reply| follows(table.as_ref(), &probe.request, &reply))
            }) {
                return Some(Explanation {
                    decision: decision.id.clone(),
                    value,
                    table,
                });
            }
        }
    }
    None
}

/// Whether `reply` is what the reference says at this table.
pub fn follows(table: &dyn Table, request: &Value, reply: &Value) -> bool {
    matches!(table.referee(request), Ok(Some(expected)) if agrees(op_of(request), &expected, reply))
}
