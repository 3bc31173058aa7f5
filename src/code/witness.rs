//! Accounts for a disagreement by a change to the code, which must fit the engine's other steps too.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::Value;

use super::blame::{Change, MAX_OTHER_STEPS, Suspects};
use super::error::CodeError;
use super::evidence::{Claim, Evidence};
use super::follow::{Disagreement, Mismatch, Moment, Step};
use super::machine::Machine;
use super::runtime::Position;
use super::script::{MutantKind, Origin};

/// So many of the sample's disagreements are looked into for the engine's habits.
const MAX_HABITS: usize = 6;

/// How a change bears on a disagreement, from the weakest way.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Fit {
    /// It changes what the code says there.
    Touches,
    /// The engine does what this many times the change would do to a number.
    Scaled(f64),
    Exact,
}

impl Fit {
    fn strength(self) -> u8 {
        match self {
            Self::Touches => 0,
            Self::Scaled(_) => 1,
            Self::Exact => 2,
        }
    }

    fn is_like(self, other: Self) -> bool {
        match (self, other) {
            (Self::Scaled(one), Self::Scaled(other)) => is_near(one, other),
            _ => self.strength() <= other.strength(),
        }
    }
}

/// A change to the code that accounts for what an engine does. Its decision is the one to blame.
#[derive(Clone, Copy)]
pub struct Account<'a> {
    pub change: &'a Change,
    /// Its place among the suspects.
    pub number: usize,
    fit: Fit,
}

impl Account<'_> {
    /// The other value of the decision by which the engine plays.
    pub fn plays(&self) -> Option<Value> {
        match (self.change, self.fit) {
            (Change::Value { value, .. }, Fit::Exact) => Some(value.clone()),
            _ => None,
        }
    }

    /// What the engine is like.
    pub fn likeness(&self) -> String {
        match (self.change, self.fit) {
            (_, Fit::Exact) => self.change.likeness(),
            (Change::Value { .. }, _) => "it goes wrong just where this value counts".to_owned(),
            (Change::Code { mutant, .. }, Fit::Scaled(_)) => {
                let line = mutant.origin.line;
                format!("it plays as if line {line} had another number")
            }
            (Change::Code { mutant, .. }, Fit::Touches) => {
                let line = mutant.origin.line;
                format!("it goes wrong just where line {line} counts")
            }
        }
    }
}

/// One thing that an engine said: of a position, or by making a move from it.
#[derive(Clone, Copy)]
struct Answer {
    step: usize,
    is_move: bool,
}

/// Steps of an engine, and what the unchanged code holds against each of its answers.
struct Testimony {
    positions: Vec<Position>,
    answers: Vec<(Answer, Vec<Disagreement>)>,
}

impl Testimony {
    fn take(suspects: &Suspects, steps: &[Step]) -> Option<Self> {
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

    fn judge(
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
    fn is_disturbed(&self, machine: &Machine, steps: &[Step]) -> bool {
        let mut agreed = self.answers.iter().filter(|(_, found)| found.is_empty());
        agreed.any(|(answer, _)| {
            let found = self.judge(machine, steps, *answer);
            !found.is_ok_and(|found| found.is_empty())
        })
    }

    /// How a changed machine fits each answer that is wrong in the way of `found`.
    fn fits(&self, machine: &Machine, steps: &[Step], found: &Disagreement) -> Vec<Option<Fit>> {
        let fit_of = |(answer, before): &(Answer, Vec<Disagreement>)| {
            let like = before.iter().find(|one| one.is_like(found))?;
            let after = self.judge(machine, steps, *answer).ok();
            Some(after.and_then(|after| fit(like, before, &after)))
        };
        self.answers.iter().filter_map(fit_of).collect()
    }
}

/// `before` is all that the unchanged code holds against an answer, and `after` the changed.
fn fit(found: &Disagreement, before: &[Disagreement], after: &[Disagreement]) -> Option<Fit> {
    let Some(still) = after.iter().find(|one| one.is_like(found)) else {
        return (after.len() < before.len()).then_some(Fit::Exact);
    };
    if still.mismatch == found.mismatch {
        return None;
    }
    let gaps = gaps(&found.mismatch).zip(gaps(&still.mismatch));
    let scale = gaps.and_then(|(was, is)| {
        let steps: Vec<f64> = was.iter().zip(&is).map(|(was, is)| was - is).collect();
        let place = steps.iter().position(|&step| step != 0.0)?;
        let scale = was[place] / steps[place];
        let mut pairs = was.iter().zip(&steps);
        (was.len() == is.len() && pairs.all(|(was, step)| is_near(*was, scale * step)))
            .then_some(scale)
    });
    Some(scale.map_or(Fit::Touches, Fit::Scaled))
}

fn count_like(fit: Fit, others: &[Option<Fit>]) -> usize {
    let fitting = others.iter().flatten();
    fitting.filter(|&&other| fit.is_like(other)).count()
}

fn is_near(one: f64, other: f64) -> bool {
    (one - other).abs() <= 1e-9 * one.abs().max(1.0)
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

fn is_of_move(found: &Disagreement) -> bool {
    matches!(found.mismatch, Mismatch::Position { .. })
}

/// The suspects, and a sample of the engine's games against which each can be tried.
pub struct Witness {
    pub suspects: Suspects,
    /// Whole games, one after another.
    sample: Vec<Moment>,
    testimony: Option<Testimony>,
    /// By the number of a change: whether the sample speaks against it.
    refuted: RefCell<HashMap<usize, bool>>,
    habits: OnceCell<Vec<Habit>>,
}

/// A fault that the sample shows, and the change that accounts for it.
struct Habit {
    found: Disagreement,
    number: usize,
    fit: Fit,
    /// For each like fault of the sample, whether it is this one.
    explains: Vec<bool>,
}

impl Witness {
    pub fn new(suspects: Suspects, sample: Vec<Moment>) -> Self {
        let steps: Vec<Step> = sample.iter().map(Moment::step).collect();
        Self {
            testimony: Testimony::take(&suspects, &steps),
            suspects,
            sample,
            refuted: RefCell::default(),
            habits: OnceCell::new(),
        }
    }

    fn steps(&self) -> Vec<Step<'_>> {
        self.sample.iter().map(Moment::step).collect()
    }

    fn account(&self, number: usize, fit: Fit) -> Account<'_> {
        let change = &self.suspects.changes[number];
        Account {
            change,
            number,
            fit,
        }
    }

    /// `machine` plays by the change of this number.
    fn refutes(&self, number: usize, machine: &Machine) -> bool {
        let disturbs = |testimony: &Testimony| testimony.is_disturbed(machine, &self.steps());
        let mut refuted = self.refuted.borrow_mut();
        *(refuted.entry(number)).or_insert_with(|| self.testimony.as_ref().is_some_and(disturbs))
    }

    /// Holds each value for which the engine is seen to play none of the others.
    pub fn hold_values(&self, wanted: &[Origin], evidence: &mut Evidence) {
        for (number, change) in self.suspects.changes.iter().enumerate() {
            let is_its = |origin: &&Origin| origin.decision.as_deref() == change.decision();
            if let (Change::Value { .. }, Some(origin)) = (change, wanted.iter().find(is_its)) {
                let refutes = |machine: &Machine| Ok(self.refutes(number, machine));
                let is_refuted = self.suspects.under(change, refutes) == Some(true);
                evidence.hold(origin, Claim::Value, is_refuted.into());
            }
        }
    }

    /// The change that accounts for what was found at a step. It must not disturb any step, of this
    /// game or of the sample, on which the code and the engine agree.
    pub fn explain(
        &self,
        steps: &[Step],
        index: usize,
        found: &Disagreement,
    ) -> Option<Account<'_>> {
        let first = index.saturating_sub(MAX_OTHER_STEPS);
        let steps = &steps[first..steps.len().min(index + MAX_OTHER_STEPS)];
        let nearby = Testimony::take(&self.suspects, steps)?;
        let is_here =
            |answer: &Answer| (answer.step, answer.is_move) == (index - first, is_of_move(found));
        let (here, before) = nearby.answers.iter().find(|(answer, _)| is_here(answer))?;
        // The quick search for draws may have come nearest in another way.
        let found = before
            .iter()
            .find(|one| one.is_like(found))
            .unwrap_or(found);
        let blamed = found.blamed.as_ref().and_then(|at| at.decision.as_deref());

        let score = |number: usize, change: &Change, machine: &Machine| {
            let fit = fit(found, before, &nearby.judge(machine, steps, *here).ok()?)?;
            if nearby.is_disturbed(machine, steps) || self.refutes(number, machine) {
                return None;
            }
            let others = self.fits_in_sample(machine, found);
            let like = |fit: Fit| count_like(fit, &others);
            let is_number = match change {
                Change::Value { value, .. } => value.is_number(),
                Change::Code { mutant, .. } => mutant.kind == MutantKind::Constant,
            };
            let fit = match fit {
                Fit::Scaled(_) if !is_number || like(fit) < others.len() => Fit::Touches,
                other => other,
            };
            let is_blamed = change.decision() == blamed;
            let is_telling = match fit {
                Fit::Touches => {
                    like(fit) == others.len() && (is_blamed || self.only_defines(change))
                }
                _ => {
                    let is_typical = is_blamed || 2 * (like(fit) + 1) > others.len();
                    is_typical && self.may_explain(change, found, is_blamed)
                }
            };
            let rank = match fit {
                Fit::Exact => change.rank(),
                _ => 0,
            };
            let mended = like(fit) + count_like(fit, &nearby.fits(machine, steps, found));
            is_telling.then(|| (fit, (fit.strength(), mended, Reverse(rank), is_blamed)))
        };
        let changes = self.suspects.changes.iter().enumerate();
        let scored = changes.filter_map(|(number, change)| {
            let score = |machine: &Machine| Ok(score(number, change, machine));
            Some((number, self.suspects.under(change, score)??))
        });
        let (number, (fit, (.., is_blamed))) =
            scored.min_by_key(|(_, (_, score))| Reverse(*score))?;
        (fit != Fit::Touches || !is_blamed).then(|| self.account(number, fit))
    }

    /// How a changed machine fits the sample's like faults, apart from those that a habit explains.
    fn fits_in_sample(&self, machine: &Machine, found: &Disagreement) -> Vec<Option<Fit>> {
        let fits = (self.testimony.iter()).flat_map(|all| all.fits(machine, &self.steps(), found));
        let mut habits = self.habits.get().into_iter().flatten();
        let habit = habits.find(|habit| habit.found.is_like(found));
        let is_left = |place: usize| habit.is_none_or(|habit| !habit.explains[place]);
        let left = fits.enumerate().filter(|(place, _)| is_left(*place));
        left.map(|(_, fit)| fit).collect()
    }

    /// Whether a change is to a decision that states no rule, and is only a function or a constant.
    fn only_defines(&self, change: &Change) -> bool {
        let rules = self.suspects.machine.rules();
        (rules.iter()).all(|rule| rule.origin.decision.as_deref() != change.decision())
    }

    fn may_explain(&self, change: &Change, found: &Disagreement, is_blamed: bool) -> bool {
        let is_value = matches!(change, Change::Value { .. });
        let is_near = is_blamed || self.only_defines(change);
        match found.mismatch {
            Mismatch::Always | Mismatch::Seat { .. } => false,
            Mismatch::Forbidden { .. } => is_near,
            // With no deal only what is written is compared, so any rule that writes less would fit.
            Mismatch::Position { drawn, .. } => {
                (is_near || !drawn)
                    && (self.suspects.is_whole_game || is_value || self.only_defines(change))
            }
            _ => true,
        }
    }

    /// As [`Self::explain`], but quick: it tries only the changes that account for faults in the
    /// sample. That sets a common fault apart from a rare one in the same place.
    pub fn recognise(&self, steps: &[Step], found: &Disagreement) -> Option<Account<'_>> {
        let habits = self.habits.get_or_init(|| self.find_habits());
        let habit = habits.iter().find(|habit| habit.found.is_like(found))?;
        let (here, account) = (
            Testimony::take(&self.suspects, steps)?,
            self.account(habit.number, habit.fit),
        );
        let fits = |machine: &Machine| Ok(here.fits(machine, steps, found));
        let fits = self.suspects.under(account.change, fits)?;
        habit.fit.is_like((*fits.first()?)?).then_some(account)
    }

    fn find_habits(&self) -> Vec<Habit> {
        let mut first_of_each: Vec<(usize, &Disagreement)> = Vec::new();
        for (answer, all) in self.testimony.iter().flat_map(|all| &all.answers) {
            for found in all {
                if first_of_each
                    .iter()
                    .all(|(_, earlier)| !earlier.is_like(found))
                {
                    first_of_each.push((answer.step, found));
                }
            }
        }
        let habit = |(step, found): (usize, &Disagreement)| {
            let Account {
                change,
                number,
                fit,
            } = self.explain(&self.steps(), step, found)?;
            let fits = |machine: &Machine| Ok(self.fits_in_sample(machine, found));
            let fits = self.suspects.under(change, fits)?.into_iter();
            Some(Habit {
                found: found.clone(),
                number,
                fit,
                explains: fits.map(|other| count_like(fit, &[other]) > 0).collect(),
            })
        };
        let faults = first_of_each.into_iter().take(MAX_HABITS);
        faults.filter_map(habit).collect()
    }
}
