//! From an operation's wrong replies to findings: each is shrunk, and blamed on the decision whose
//! other option, or whose mutant, replies as the engine does.

use serde_json::Value;

use super::Operations;
use super::requests::{Request, Requests};
use crate::adapter::{Adapter, refusal};
use crate::base::Seed;
use crate::code::{Change, Choices, CodeError, Machine, RuleKind, shrink_choices};
use crate::finding::Finding;
use crate::play::drawing::Drawing;
use crate::play::{GeneralCheck, Party};
use crate::spec::pattern::difference;

/// So many other requests show which of several explanations is the engine's.
const OTHER_REQUESTS: u64 = 150;
const MOST_SHRUNK: usize = 4;

pub struct Wrong {
    pub part: u64,
    pub request: Request,
    pub actual: Value,
}

/// A request, and the engine's reply.
type Exchange = (Value, Value);

/// One finding for each decision, with the first wrong reply that led to it.
pub fn diagnose<'w>(
    operations: &Operations<'_>,
    op: &str,
    engine: &mut (dyn Adapter + '_),
    wrong: &'w [Wrong],
    count: u64,
) -> Result<Vec<(&'w Wrong, Finding)>, CodeError> {
    let (machine, suspects) = (operations.code.machine()?, operations.code.suspects()?);
    machine.set_strict(false);
    let fits = |machine: &Machine, (request, actual): &Exchange| {
        Ok::<_, CodeError>(operations.agrees(op, &machine.answer(op, request)?, actual))
    };
    let exchange = |one: &Wrong| (one.request.json.clone(), one.actual.clone());
    let mut evidence: Vec<Exchange> = wrong.iter().map(exchange).collect();
    let mut others = Requests::Drawn(Seed(0), 0..OTHER_REQUESTS);
    while let Some(request) = others.next(&machine, op)? {
        evidence.extend(
            engine
                .ask(&request.json)
                .ok()
                .map(|reply| (request.json, reply)),
        );
    }
    machine.set_seed(None);
    let agreement = |machine: &Machine| {
        let agreeing = evidence
            .iter()
            .filter(|one| fits(machine, one).unwrap_or(false));
        agreeing.count()
    };
    let unchanged = agreement(&machine);

    let mut findings: Vec<(&Wrong, Finding)> = Vec::new();
    let mut left: Vec<&Wrong> = wrong.iter().collect();
    for _ in 0..MOST_SHRUNK {
        let Some(&first) = left.first() else { break };
        let mut smallest = exchange(first);
        let shrunk = shrink_choices(first.request.choices.clone(), |choices| {
            let request = machine.inputs(op, choices)?;
            let Ok(actual) = engine.ask(&request) else {
                return Ok(false);
            };
            let is_alike = refusal(&actual).is_some() == refusal(&first.actual).is_some();
            Ok::<_, CodeError>(is_alike && !fits(&machine, &(request, actual))?)
        })?;
        let request = machine.inputs(op, &mut Choices::replay(shrunk))?;
        if let Ok(actual) = engine.ask(&request) {
            smallest = (request, actual);
        }
        let change = suspects.likeliest(
            |machine| fits(machine, &smallest),
            |_, machine| Some(agreement(machine)).filter(|&agreeing| agreeing >= unchanged),
        );
        let before = left.len();
        left.remove(0);
        match change {
            Some(change) => left.retain(|one| {
                suspects.under(change, |machine| fits(machine, &exchange(one))) != Some(true)
            }),
            None => left.clear(),
        }
        let mut found = finding(operations, &machine, op, smallest, change)?;
        found.count = (before - left.len()) as u64;
        match findings
            .iter_mut()
            .find(|(_, other)| other.decision == found.decision)
        {
            Some((_, earlier)) => earlier.count += found.count,
            None => findings.push((first, found)),
        }
    }
    if let [(_, only)] = findings.as_mut_slice() {
        only.count = count;
    }
    Ok(findings)
}

fn finding(
    operations: &Operations<'_>,
    machine: &Machine,
    op: &str,
    (request, actual): Exchange,
    change: Option<&Change>,
) -> Result<Finding, CodeError> {
    let expected = machine.answer(op, &request)?;
    let mut answers = machine.rules().into_iter();
    let answer =
        answers.find(|rule| rule.kind == RuleKind::Answer && rule.op.as_deref() == Some(op));
    let answering = answer.and_then(|rule| rule.origin.decision);
    let decision = change.and_then(Change::decision).or(answering.as_deref());

    let mut shown = operations.code.script.aligned(&expected, actual.clone());
    if let Value::Object(fields) = &mut shown {
        fields.retain(|name, _| expected.get(name).is_some());
    }
    let mut cause = match (refusal(&actual), difference(&expected, &shown, &[])) {
        (Some(_), _) => format!("the engine refuses a sound `{op}`"),
        (None, Some(found)) => format!("a wrong reply to `{op}`: {found}"),
        (None, None) => format!("a wrong reply to `{op}`"),
    };
    let mut plays = None;
    match change {
        Some(Change::Value { value, .. }) => plays = Some(value.clone()),
        Some(change) => cause += &format!("; {}", change.likeness()),
        None => {}
    }
    let decision = decision.unwrap_or(GeneralCheck::Reference.id());
    Ok(Finding {
        picture: Drawing::of(operations.harness.spec, [&request]).picture(&request, None),
        request: Some(request),
        expected: Some(expected),
        actual: Some(actual),
        plays,
        ..Finding::new(operations.harness, decision, Party::Engine, cause)
    })
}
