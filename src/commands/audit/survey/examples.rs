//! What the examples of a game that is not built in say of an engine's values.

use serde_json::{Map, Value};

use super::Verdict;
use crate::adapter::{Adapter, Trouble};
use crate::finding::example::{Reply, request_of, run_example};
use crate::project::{Harness, Owner, Project};
use crate::spec::variations::alternatives;
use crate::spec::{Decision, Example, Spec, Values};

/// A verdict on each of the maker's own decisions that has a value or is broken.
pub fn verdicts<'a>(
    harness: &Harness<'a>,
    adapter: &mut dyn Adapter,
    replies: &mut u64,
) -> Result<Vec<(&'a Decision, Verdict)>, Trouble> {
    let (project, spec) = (harness.project, harness.spec);
    let mut verdicts = Vec::new();
    let mut played = harness.values.clone();
    let has_no_reference = |decision: &&Decision| {
        project.owner(&decision.id) == Owner::Maker
            || project.games_ruled_by(&decision.id).next().is_none()
    };
    for decision in spec.decisions.iter().filter(has_no_reference) {
        let verdict = verdict(project, decision, harness.values, adapter, replies)?;
        match &verdict {
            Some(Verdict::Plays { plays }) => {
                played = played.with_value(&decision.id, plays.clone())
            }
            // Nobody expects an engine to play by the built-in server's rules.
            Some(Verdict::NotTested) if project.owner(&decision.id) != Owner::Maker => continue,
            _ => {}
        }
        verdicts.push((decision, verdict));
    }
    // Another option of one decision may bring other examples of a second into force.
    for (decision, found) in &mut verdicts {
        let lines = |values| -> Vec<_> {
            let examples = decision.examples_under(values).into_iter();
            examples.map(|example| example.line).collect()
        };
        if matches!(found, Some(Verdict::NoOption { .. }))
            && lines(&played) != lines(harness.values)
        {
            *found = verdict(project, decision, &played, adapter, replies)?;
        }
    }
    let verdicts = verdicts.into_iter();
    Ok(verdicts
        .filter_map(|(decision, verdict)| Some((decision, verdict?)))
        .collect())
}

fn verdict(
    project: &Project,
    decision: &Decision,
    in_force: &Values,
    adapter: &mut dyn Adapter,
    replies: &mut u64,
) -> Result<Option<Verdict>, Trouble> {
    let mut ask = |values: &Values| ask(project, decision, values, adapter, replies);
    let plays = |plays: &Value| Verdict::Plays {
        plays: plays.clone(),
    };
    let (value, outcome) = (project.value(in_force, &decision.id), ask(in_force)?);
    if let Outcome::Agrees = outcome {
        return Ok(value.map(plays));
    }
    let mut others = value.map_or(Vec::new(), |value| alternatives(decision, value));
    let own = decision.value.clone();
    others.extend(own.filter(|own| Some(own) != value && !others.contains(own)));
    let mut untested = Vec::new();
    for other in others {
        match ask(&in_force.with_value(&decision.id, other.clone()))? {
            Outcome::Agrees => return Ok(Some(plays(&other))),
            Outcome::NotAsked if decision.options.contains(&other) => untested.push(other),
            _ => {}
        }
    }
    Ok(match outcome {
        Outcome::Differs(example, actual) => Some(Verdict::NoOption {
            request: request_of(project, example),
            expected: Box::new(example.expect.clone()),
            under: foreign_conditions(&project.spec, decision, example),
            actual: Box::new(actual),
            untested,
            cause: None,
            reproduce: None,
        }),
        _ => value.map(|_| Verdict::NotTested),
    })
}

enum Outcome<'a> {
    Agrees,
    /// The first example that fails, and the reply to it.
    Differs(&'a Example, Value),
    NotAsked,
}

/// Puts to the engine the examples that were written for the decision's value in `values`.
fn ask<'a>(
    project: &Project,
    decision: &'a Decision,
    values: &Values,
    adapter: &mut dyn Adapter,
    replies: &mut u64,
) -> Result<Outcome<'a>, Trouble> {
    // An example that names no value of its decision speaks for the document's own.
    let is_own = values.get(&decision.id) == decision.value.as_ref();
    let mut examples = decision.examples_under(values);
    examples.retain(|example| is_own || decision.conditions(example).contains_key(&decision.id));
    let mut outcome = Outcome::NotAsked;
    for example in examples {
        outcome = match (outcome, run_example(project, adapter, example)?) {
            (so_far, Reply::Skipped(_)) => {
                outcome = so_far;
                continue;
            }
            (first @ Outcome::Differs(..), _) => first,
            (_, Reply::Differs(actual, _)) => Outcome::Differs(example, actual),
            (_, _) => Outcome::Agrees,
        };
        *replies += 1;
    }
    Ok(outcome)
}

/// The values that an example is written for, where they are not the documents' own.
fn foreign_conditions(spec: &Spec, decision: &Decision, example: &Example) -> Map<String, Value> {
    let (mut values, own) = (decision.conditions(example), Values::of(spec));
    values.retain(|id, value| own.get(id) != Some(value));
    values
}
