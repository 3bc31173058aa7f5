//! Accounts for a disagreement by a change to the code, which must fit the engine's other steps too.

use std::cell::{OnceCell, RefCell};
use std::cmp::Reverse;
use std::collections::HashMap;

use serde_json::Value;

use super::RuleKind;
use super::blame::{Change, Suspects};
use super::evidence::{Claim, Evidence};
use super::follow::{Disagreement, Mismatch, Moment, Step};
use super::machine::Machine;
use super::moves;
use super::script::{MutantKind, Origin};
use super::testimony::{Answer, Fit, Testimony, fit};

/// A change is tried on so many steps of the game on each side of a disagreement.
const MAX_OTHER_STEPS: usize = 60;

/// Fewer like faults in the sample say nothing of where they come.
const FEWEST_ALIKE: usize = 3;

/// A limit is moved no more than so many times as far as its mutant moves it.
const FARTHEST_LIMIT: u32 = 1000;

/// So many of the sample's disagreements are looked into for the engine's habits.
const MAX_HABITS: usize = 6;

/// A change to the code that accounts for what an engine does. Its decision is the one to blame.
#[derive(Clone, Debug)]
pub struct Account {
    pub change: Change,
    /// The change's place among the suspects.
    pub number: usize,
    /// A number in the code is moved so many times as far as the mutant moves it.
    scale: f64,
    /// The engine does just what the changed code does. If not, it goes wrong where the change counts.
    is_exact: bool,
}

impl Account {
    /// The other value of the decision by which the engine plays.
    pub fn plays(&self) -> Option<Value> {
        match &self.change {
            Change::Value { value, .. } if self.is_exact => Some(value.clone()),
            _ => None,
        }
    }

    /// What the engine is like.
    pub fn likeness(&self) -> String {
        match &self.change {
            change if self.is_exact && self.scale == 1.0 => change.likeness(),
            Change::Value { .. } => "it goes wrong just where this value counts".to_owned(),
            Change::Code { mutant, .. } => match (self.is_exact, mutant.origin.line) {
                (true, line) => format!("it plays as if line {line} had another number"),
                (false, line) => format!("it goes wrong just where line {line} counts"),
            },
        }
    }

    fn is_borne_out(&self, fit: Option<Fit>) -> bool {
        fit.is_some_and(|fit| fit == Fit::Exact || !self.is_exact)
    }
}

/// How well a change explains each like fault of the sample.
type Fits = Vec<Option<Fit>>;

/// A fault that the sample shows.
struct Habit {
    found: Disagreement,
    account: Account,
    /// For each like fault of the sample, whether it is this one.
    explains: Vec<bool>,
}

/// A disagreement, among the steps of its game.
struct Case<'a> {
    steps: &'a [Step<'a>],
    nearby: &'a Testimony,
    answer: Answer,
    found: &'a Disagreement,
    /// All that the unchanged code holds against that answer.
    before: &'a [Disagreement],
}

/// The suspects, and a sample of the engine's games against which each can be tried.
pub struct Witness {
    suspects: Suspects,
    /// Whole games, one after another.
    sample: Vec<Moment>,
    testimony: Option<Testimony>,
    /// By a change and its scale: whether the sample speaks against it.
    refuted: RefCell<HashMap<(String, u64), bool>>,
    /// By a change's number: how many of the sample's lists it disturbs, if it forbids most missing moves.
    nearness: RefCell<HashMap<usize, Option<usize>>>,
    habits: OnceCell<Vec<Habit>>,
    /// By a change, its scale and a like fault's first place in the sample.
    fits: RefCell<HashMap<(String, u64, usize), Fits>>,
}

impl Witness {
    pub fn new(suspects: Suspects, sample: Vec<Moment>) -> Self {
        let steps: Vec<Step> = sample.iter().map(Moment::step).collect();
        Self {
            testimony: Testimony::take(&suspects, &steps),
            suspects,
            sample,
            refuted: RefCell::default(),
            nearness: RefCell::default(),
            habits: OnceCell::new(),
            fits: RefCell::default(),
        }
    }

    fn steps(&self) -> Vec<Step<'_>> {
        self.sample.iter().map(Moment::step).collect()
    }

    /// Each suspect, as it is.
    fn accounts(&self) -> impl Iterator<Item = Account> {
        let changes = self.suspects.changes.iter().cloned().enumerate();
        changes.map(|(number, change)| Account {
            change,
            number,
            scale: 1.0,
            is_exact: true,
        })
    }

    /// None if the change makes the code fail.
    fn under<T>(&self, account: &Account, work: impl FnOnce(&Machine) -> Option<T>) -> Option<T> {
        self.suspects.machine.set_scale(account.scale);
        let value = self
            .suspects
            .under(&account.change, |machine| Ok(work(machine)));
        self.suspects.machine.set_scale(1.0);
        value?
    }

    /// `machine` plays by the account.
    fn refutes(&self, account: &Account, machine: &Machine) -> bool {
        let disturbs = |testimony: &Testimony| testimony.is_disturbed(machine, &self.steps());
        let (key, mut refuted) = (
            (account.change.to_string(), account.scale.to_bits()),
            self.refuted.borrow_mut(),
        );
        *(refuted.entry(key)).or_insert_with(|| self.testimony.as_ref().is_some_and(disturbs))
    }

    /// Holds each value for which the engine is seen to play none of the others.
    pub fn hold_values(&self, wanted: &[Origin], evidence: &mut Evidence) {
        let Suspects {
            machine, values, ..
        } = &self.suspects;
        let is_dealt = machine.switch(values, None).is_ok() && self.deals(machine) == Some(true);
        for account in self.accounts() {
            let is_its = |origin: &&Origin| origin.decision.as_deref() == account.change.decision();
            if let Some(origin) = wanted.iter().find(is_its) {
                let refuted = self.under(&account, |machine| {
                    let deals_otherwise = || is_dealt && self.deals(machine) == Some(false);
                    Some(self.refutes(&account, machine) || deals_otherwise())
                });
                evidence.hold(origin, Claim::Value, (refuted == Some(true)).into());
            }
        }
    }

    /// Whether `rule.start` can give the sample's first position, if that can be told.
    fn deals(&self, machine: &Machine) -> Option<bool> {
        let first = (self.sample.first()).filter(|_| machine.has(RuleKind::Start))?;
        let position = machine.position(&first.position).ok()?;
        match machine.follow_deal(&position, true).ok()? {
            None => Some(true),
            Some(found) => matches!(
                found.mismatch,
                Mismatch::Deal {
                    in_doubt: false,
                    ..
                }
            )
            .then_some(false),
        }
    }

    /// The change that accounts for what was found at a step. It must not disturb any step, of this
    /// game or of the sample, on which the code and the engine agree.
    pub fn explain(&self, steps: &[Step], index: usize, found: &Disagreement) -> Option<Account> {
        let first = index.saturating_sub(MAX_OTHER_STEPS);
        let steps = &steps[first..steps.len().min(index + MAX_OTHER_STEPS)];
        let nearby = &Testimony::take(&self.suspects, steps)?;
        let here = (
            index - first,
            matches!(found.mismatch, Mismatch::Position { .. }),
        );
        let mut answers = nearby.answers.iter();
        let (answer, before) = answers.find(|(one, _)| (one.step, one.is_move) == here)?;
        let case = Case {
            steps,
            nearby,
            answer: *answer,
            // The quick search for draws may have come nearest in another way.
            found: before
                .iter()
                .find(|one| one.is_like(found))
                .unwrap_or(found),
            before,
        };
        let candidates = self
            .accounts()
            .flat_map(|account| self.candidates(account, &case));
        let scored = candidates.filter_map(|account| {
            let score = self.under(&account, |machine| self.score(&account, machine, &case))?;
            Some((account, score))
        });
        let (account, (.., is_blamed)) = scored.min_by_key(|(_, score)| Reverse(*score))?;
        // Any change to the rule that was blamed touches what it says, which tells nothing new.
        (account.is_exact || !is_blamed).then_some(account)
    }

    /// For a missing move that no change explains in full: the decision that comes nearest to
    /// ruling it out, by a change that rules out most such moves and the fewest others, here and elsewhere.
    /// Of two that do as well, one that forbids the move goes before one that fails to offer it.
    pub fn nearest_to_forbidding(&self, step: Step<'_>) -> Option<String> {
        let here = Testimony::take(&self.suspects, &[step])?;
        let disturbed = |machine: &Machine| {
            let sample = self.testimony.as_ref()?;
            let reasons = sample.reasons_for_missing(machine);
            let hits = reasons.iter().flatten().count();
            (2 * (hits + 1) > reasons.len())
                .then(|| sample.disturbed_lists(machine, &self.steps()))?
        };
        let scored = self.accounts().filter_map(|account| {
            let disturbed = self.under(&account, |machine| {
                let reason = here
                    .reasons_for_missing(machine)
                    .into_iter()
                    .flatten()
                    .min()?;
                let legal = machine.legal(&machine.position(step.position).ok()?).ok()?;
                let listed = step.claims.moves.iter().flat_map(moves::ends);
                let lost_here = listed.filter(|one| !moves::is_among(one, &legal)).count();
                let mut known = self.nearness.borrow_mut();
                let elsewhere = *known
                    .entry(account.number)
                    .or_insert_with(|| disturbed(machine));
                Some((lost_here, elsewhere?, reason))
            })?;
            Some((disturbed, account.change))
        });
        let (_, nearest) = scored.min_by_key(|(disturbed, change)| (*disturbed, change.rank()))?;
        nearest.decision().map(str::to_owned)
    }

    /// For a wrong position that no change explains: a later effect than the one first blamed, if
    /// that one never goes wrong without it.
    pub fn likelier_writer(&self, found: &Disagreement) -> Option<String> {
        let writers = |one: &Disagreement| match &one.mismatch {
            Mismatch::Position { writers, .. } => writers.clone(),
            _ => Vec::new(),
        };
        let all = self
            .testimony
            .as_ref()?
            .answers
            .iter()
            .flat_map(|(_, all)| all);
        let alike = Vec::from_iter(all.filter(|one| one.is_like(found)).map(writers));
        let is_always_there = |block: &usize| alike.iter().all(|others| others.contains(block));
        let latest = writers(found).into_iter().filter(is_always_there).max()?;
        let decision = self.suspects.machine.script().blocks[latest]
            .decision
            .clone();
        let is_other = decision != found.blamed.as_ref()?.decision;
        decision.filter(|_| is_other && alike.len() >= FEWEST_ALIKE)
    }

    fn fit_here(machine: &Machine, case: &Case<'_>) -> Option<Fit> {
        let after = case.nearby.judge(machine, case.steps, case.answer).ok()?;
        fit(case.found, case.before, &after)
    }

    /// The ways in which one suspect might account for the case.
    fn candidates(&self, account: Account, case: &Case<'_>) -> Vec<Account> {
        match self.under(&account, |machine| Self::fit_here(machine, case)) {
            None => Vec::from_iter(self.nearest_limit(&account, case)),
            Some(Fit::Exact) => vec![account],
            Some(Fit::Touches { scale }) => {
                let scaled = scale.and_then(|scale| self.scaled(account.clone(), scale));
                let touching = Account {
                    is_exact: false,
                    ..account
                };
                scaled.into_iter().chain([touching]).collect()
            }
        }
    }

    /// For a game that ends too soon: the least move of a number that ends it here. A limit shows no
    /// gap from which that could be worked out.
    fn nearest_limit(&self, account: &Account, case: &Case<'_>) -> Option<Account> {
        let is_early = match &case.found.mismatch {
            Mismatch::Missing { stops, .. } => *stops,
            Mismatch::Result { expected, .. } => expected.is_null(),
            _ => false,
        };
        let fitting = |scale: u32| {
            let scaled = self.scaled(account.clone(), scale.into())?;
            let fit = self.under(&scaled, |machine| Self::fit_here(machine, case))?;
            (fit == Fit::Exact).then_some(scaled)
        };
        is_early.then(|| fitting(FARTHEST_LIMIT))??;
        let scales = Vec::from_iter(1..=FARTHEST_LIMIT);
        fitting(*scales.get(scales.partition_point(|&scale| fitting(scale).is_none()))?)
    }

    /// The same change to a number, made so many times as large.
    fn scaled(&self, mut account: Account, scale: f64) -> Option<Account> {
        match &mut account.change {
            Change::Code { mutant, .. } if mutant.kind == MutantKind::Constant => {
                account.scale = scale
            }
            Change::Code { .. } => return None,
            Change::Value { decision, value } => {
                let ours = self.suspects.values.get(decision)?.as_f64()?;
                let theirs = ours + scale * (value.as_f64()? - ours);
                *value = (theirs.fract() == 0.0).then_some(theirs as i64)?.into();
            }
        }
        Some(account)
    }

    /// Greater is likelier. The last part says whether the account is of the decision first blamed.
    fn score(
        &self,
        account: &Account,
        machine: &Machine,
        case: &Case<'_>,
    ) -> Option<(bool, usize, Reverse<u8>, bool)> {
        let Case {
            steps,
            nearby,
            found,
            ..
        } = case;
        let blamed = found.blamed.as_ref().and_then(|at| at.decision.as_deref());
        let (change, is_exact) = (&account.change, account.is_exact);
        let is_blamed = change.decision() == blamed;
        let is_candidate = match is_exact {
            true => self.may_explain(change, found, is_blamed),
            false => is_blamed || self.only_defines(change),
        };
        if !is_candidate
            || !account.is_borne_out(Self::fit_here(machine, case))
            || self.refutes(account, machine)
        {
            return None;
        }
        let count = |fits: &[Option<Fit>]| {
            fits.iter()
                .filter(|&&fit| account.is_borne_out(fit))
                .count()
        };
        let others = self.fits_in_sample(account, machine, found);
        let is_typical = match is_exact {
            true => is_blamed || 2 * (count(&others) + 1) > others.len(),
            false => count(&others) == others.len(),
        };
        // The sample's answers are kept, so this game's own come last.
        if !is_typical || nearby.is_disturbed(machine, steps) {
            return None;
        }
        let mended = count(&others) + count(&nearby.fits(machine, steps, found));
        let rank = match (is_exact, account.scale == 1.0) {
            (true, true) => change.rank(),
            _ => u8::MAX,
        };
        Some((is_exact, mended, Reverse(rank), is_blamed))
    }

    /// How a changed machine fits the sample's like faults, apart from those that a habit explains.
    fn fits_in_sample(
        &self,
        account: &Account,
        machine: &Machine,
        found: &Disagreement,
    ) -> Vec<Option<Fit>> {
        let Some(sample) = &self.testimony else {
            return Vec::new();
        };
        let mut all = sample.answers.iter().flat_map(|(_, all)| all);
        let Some(first) = all.position(|one| one.is_like(found)) else {
            return Vec::new();
        };
        let (key, mut known) = (
            (account.change.to_string(), account.scale.to_bits(), first),
            self.fits.borrow_mut(),
        );
        let fits = known
            .entry(key)
            .or_insert_with(|| sample.fits(machine, &self.steps(), found));
        let fits = fits.iter().copied();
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
    /// sample. That sets a common fault apart from a rare one in the same place, and keeps together
    /// the ways in which one fault shows.
    pub fn recognise(&self, steps: &[Step], found: &Disagreement) -> Option<Account> {
        let habits = self.habits.get_or_init(|| self.find_habits());
        habits.first()?;
        let here = Testimony::take(&self.suspects, steps)?;
        let fits = |habit: &&Habit| {
            let fit = |machine: &Machine| *here.fits(machine, steps, found).first()?;
            let is_candidate = habit.found.is_like(found)
                || (habit.account.is_exact && self.only_defines(&habit.account.change));
            is_candidate && habit.account.is_borne_out(self.under(&habit.account, fit))
        };
        Some(habits.iter().find(fits)?.account.clone())
    }

    fn find_habits(&self) -> Vec<Habit> {
        let mut first_of_each: Vec<(usize, &Disagreement)> = Vec::new();
        for (answer, all) in self.testimony.iter().flat_map(|all| &all.answers) {
            for found in all {
                if !first_of_each.iter().any(|(_, first)| first.is_like(found)) {
                    first_of_each.push((answer.step, found));
                }
            }
        }
        let habit = |(step, found): (usize, &Disagreement)| {
            let account = self.explain(&self.steps(), step, found)?;
            let fits = self.under(&account, |machine| {
                Some(self.fits_in_sample(&account, machine, found))
            })?;
            Some(Habit {
                found: found.clone(),
                explains: fits
                    .into_iter()
                    .map(|fit| account.is_borne_out(fit))
                    .collect(),
                account,
            })
        };
        let faults = first_of_each.into_iter().take(MAX_HABITS);
        let mut habits = Vec::from_iter(faults.filter_map(habit));
        habits.sort_by_key(|habit| !habit.account.is_exact);
        habits
    }
}
