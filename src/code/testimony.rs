//! What an engine said in some steps, and how a change to the code bears on that.

use serde_json::Value;

use super::blame::Suspects;
use super::error::CodeError;
use super::follow::{Disagreement, Mismatch, Step};
use super::machine::{Machine, Reason};
use super::runtime::Position;

/// How a change bears on a disagreement.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    /// It changes what the code says there. So many times the change may be what the engine does.
    Touches {
        scale: Option<f64>,
    },
    Exact,
}

/// One thing that an engine said: of a position, or by making a move from it.
#[derive(Clone, Copy)]
pub struct Answer {
    pub step: usize,
    pub is_move: bool,
}

/// Steps of an engine, and what the unchanged code holds against each of its answers.
pub struct Testimony {
    positions: Vec<Position>,
    pub answers: Vec<(Answer, Vec<Disagreement>)>,
}

impl Testimony {
    pub fn take(suspects: &Suspects, steps: &[Step]) -> Option<Self> {
        let machine = &suspects.machine;
        machine.switch(&suspects.values, None).ok()?;
        let positions = steps
            .iter()
            .map(|step| machine.position(step.position).ok());
        let mut testimony = Self {
            positions: positions.collect::<Option<_>>()?,
            answers: Vec::new(),
        };
        for step in 0..steps.len() {
            let has_move = steps[step].played.is_some() && step + 1 < steps.len();
            for is_move in [false, true].into_iter().take(1 + usize::from(has_move)) {
                let answer = Answer { step, is_move };
                let found = testimony.judge(machine, steps, answer).ok();
                testimony.answers.extend(found.map(|found| (answer, found)));
            }
        }
        Some(testimony)
    }

    pub fn judge(
        &self,
        machine: &Machine,
        steps: &[Step],
        Answer { step, is_move }: Answer,
    ) -> Result<Vec<Disagreement>, CodeError> {
        let position = &self.positions[step];
        match steps[step].played.filter(|_| is_move) {
            Some(played) => machine.judge_move(position, played, &self.positions[step + 1], true),
            None => machine.judge_position(position, steps[step].claims, None),
        }
    }

    /// Whether a changed machine disagrees with an answer that the unchanged code agrees with.
    pub fn is_disturbed(&self, machine: &Machine, steps: &[Step]) -> bool {
        let mut agreed = self.answers.iter().filter(|(_, found)| found.is_empty());
        agreed.any(|(answer, _)| {
            let found = self.judge(machine, steps, *answer);
            !found.is_ok_and(|found| found.is_empty())
        })
    }

    /// How many lists of moves a changed machine disagrees with, that the unchanged code agrees with.
    /// None if that is over a third of them, as a change that forbids nearly everything explains nothing.
    pub fn disturbed_lists(&self, machine: &Machine, steps: &[Step]) -> Option<usize> {
        let agreed =
            (self.answers.iter()).filter(|(answer, found)| !answer.is_move && found.is_empty());
        let is_disturbed = |(answer, _): &&(Answer, _)| {
            !self
                .judge(machine, steps, *answer)
                .is_ok_and(|found| found.is_empty())
        };
        Some(agreed.clone().filter(is_disturbed).count())
            .filter(|count| 3 * count <= agreed.count())
    }

    /// For each list that lacks a move, why a changed machine rules that move out, if it does.
    pub fn reasons_for_missing(&self, machine: &Machine) -> Vec<Option<Reason>> {
        let all = self.answers.iter();
        let all = all
            .flat_map(|(answer, found)| found.iter().map(move |one| (answer.step, &one.mismatch)));
        let reason = |(step, mismatch): (usize, &Mismatch)| {
            let Mismatch::Missing { r#move, .. } = mismatch else {
                return None;
            };
            let exclusion = machine.exclusion(&self.positions[step], r#move);
            Some(exclusion.unwrap_or_default().map(|one| one.reason))
        };
        all.filter_map(reason).collect()
    }

    /// How a changed machine fits each answer that is wrong in the way of `found`.
    pub fn fits(
        &self,
        machine: &Machine,
        steps: &[Step],
        found: &Disagreement,
    ) -> Vec<Option<Fit>> {
        let fit_of = |(answer, before): &(Answer, Vec<Disagreement>)| {
            let like = before.iter().find(|one| one.is_like(found))?;
            let after = self.judge(machine, steps, *answer).ok();
            Some(after.and_then(|after| fit(like, before, &after)))
        };
        self.answers.iter().filter_map(fit_of).collect()
    }
}

/// `before` is all that the unchanged code holds against an answer, and `after` the changed.
pub fn fit(found: &Disagreement, before: &[Disagreement], after: &[Disagreement]) -> Option<Fit> {
    let Some(still) = after.iter().find(|one| one.is_like(found)) else {
        let is_old = |one: &Disagreement| before.iter().any(|old| old.mismatch == one.mismatch);
        return after.iter().all(is_old).then_some(Fit::Exact);
    };
    let scale = || {
        let mut pairs = gaps(&found.mismatch)?
            .into_iter()
            .zip(gaps(&still.mismatch)?);
        pairs.find_map(|(was, is)| (was != is).then(|| was / (was - is)))
    };
    (still.mismatch != found.mismatch).then(|| Fit::Touches { scale: scale() })
}

/// By how much each of the engine's numbers is too high, if it differs in nothing else.
fn gaps(mismatch: &Mismatch) -> Option<Vec<f64>> {
    fn add(expected: &Value, actual: &Value, gaps: &mut Vec<f64>) -> Option<()> {
        match (expected, actual) {
            (Value::Number(_), _) => gaps.push(actual.as_f64()? - expected.as_f64()?),
            (Value::Array(ours), Value::Array(theirs)) if ours.len() == theirs.len() => {
                for (one, other) in ours.iter().zip(theirs) {
                    add(one, other, gaps)?;
                }
            }
            (Value::Object(ours), Value::Array(_)) => add(ours.get("scores")?, actual, gaps)?,
            (Value::Object(ours), _) => {
                for (name, one) in ours {
                    add(one, &actual[name], gaps)?;
                }
            }
            _ if expected == actual => {}
            _ => return None,
        }
        Some(())
    }
    let mut gaps = Vec::new();
    match mismatch {
        Mismatch::Result { expected, actual } => add(expected, actual, &mut gaps)?,
        Mismatch::Position { differences, .. } => {
            for one in differences {
                add(&one.expected, &one.actual, &mut gaps)?;
            }
        }
        _ => return None,
    }
    Some(gaps)
}
