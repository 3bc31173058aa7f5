//! Makes one rule wrong at a time, and asks whether the tests of that very decision notice. Ours is
//! planted in the built-in engines, bots and server, and a maker's in the document's own code.

mod code;

pub use self::code::Survival;

use std::collections::BTreeMap;

use serde::Serialize;

use self::code::{Fate, Mutator};
use super::check::run_example;
use crate::base::error::Error;
use crate::base::interrupt;
use crate::base::jobs::{Progress, Queue, on_threads};
use crate::base::selection::only_words;
use crate::builtin::{BuiltIn, online};
use crate::code::{Change, CodeError};
use crate::drive::{Server, Suite};
use crate::play::{self, Setting};
use crate::project::harness::Harness;
use crate::project::own_tests::{FailedTest, Meant, Results, is_built_in, is_makers};
use crate::spec::variations::other_values;
use crate::spec::{Decision, Values, show};

/// A scenario that fails often does so by waiting for a frame that never comes.
const THREADS_PER_CORE: usize = 4;

#[derive(Serialize)]
pub struct Mutants {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    pub mutants: Vec<Mutant>,
    /// Near misses that the engine or the server refuses to start with, as `ID=VALUE`.
    pub refused: Vec<String>,
    /// Decisions with no value or code to change and no fault to plant, or that only an outside engine plays.
    pub unmutated: Vec<String>,
    pub interrupted: bool,
    /// Nothing plays the maker's game, so the only positions searched are those of the examples.
    #[serde(skip)]
    pub lacks_games: bool,
}

#[derive(Serialize)]
pub struct Mutant {
    pub id: String,
    pub file: String,
    pub line: usize,
    /// The other value, the name of the fault, or the change to the code.
    pub plant: String,
    /// What a named fault does.
    pub description: Option<&'static str>,
    /// The first of the decision's own tests that fails. None if the mutant survives.
    pub killed_by: Option<FailedTest>,
    pub reproduce: String,
    /// For a survivor in a maker's document.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<Box<Survival>>,
}

impl Mutant {
    /// A survivor that no example could kill is not held against the tests.
    pub fn is_missed(&self) -> bool {
        let search = self.search.as_deref();
        self.killed_by.is_none()
            && !matches!(
                search,
                Some(Survival::OnlyByChance | Survival::NoDifference { .. })
            )
    }
}

/// A mutant that has not been tried yet.
struct Candidate<'a> {
    decision: &'a Decision,
    plant: String,
    description: Option<&'static str>,
    values: Values,
}

impl Candidate<'_> {
    fn assignment(&self) -> String {
        format!("{}={}", self.decision.id, self.plant)
    }
}

pub struct MutantsPlan<'a> {
    decisions: Vec<&'a Decision>,
    candidates: Vec<Candidate<'a>>,
    game: Option<String>,
    mutator: Option<Mutator<'a>>,
    /// The mutants of a maker's decisions.
    changes: Vec<(&'a Decision, Change)>,
    lacks_games: bool,
    refused: Vec<String>,
    unmutated: Vec<String>,
}

impl<'a> MutantsPlan<'a> {
    /// `games` are played to find what a survivor in a maker's document changes.
    pub fn new(
        harness: &'a Harness<'a>,
        meant: Meant,
        games: u64,
        mut decisions: Vec<&'a Decision>,
    ) -> Result<Self, Error> {
        let is_makers = |decision: &Decision| is_makers(harness.spec, decision);
        let mutator = match decisions.iter().any(|decision| is_makers(decision)) {
            true => Mutator::new(harness, meant.own, games)?,
            false => None,
        };
        let machines = mutator.as_ref().map(Mutator::machines).transpose()?;
        let code = mutator.as_ref().zip(machines.as_ref());
        let mut changes = Vec::new();
        let faults = crate::builtin::faults(online::FAULTS);
        let (mut candidates, mut refused, mut unmutated) = (Vec::new(), Vec::new(), Vec::new());
        for &decision in &decisions {
            if let Some((mutator, machines)) = code.filter(|_| is_makers(decision)) {
                if let Some(failed) = mutator.failing(machines, decision)? {
                    return Err(fails_anyway(harness, &failed));
                }
                let (playable, unplayable): (Vec<_>, Vec<_>) =
                    (mutator.changes(decision).into_iter())
                        .partition(|change| mutator.can_start(machines, change));
                unmutated.extend(playable.is_empty().then(|| decision.id.clone()));
                let assignment = |change| format!("{}={}", decision.id, plant(change));
                refused.extend(unplayable.iter().map(assignment));
                changes.extend(playable.into_iter().map(|change| (decision, change)));
                continue;
            }
            if !is_built_in(harness.spec, decision) {
                unmutated.push(decision.id.clone());
                continue;
            }
            let others = other_values(harness.spec, harness.values, &decision.id);
            let values = others.into_iter().map(|value| Candidate {
                decision,
                plant: show(&value),
                description: None,
                values: harness.values.with_value(&decision.id, value),
            });
            let named = faults.iter().filter(|fault| fault.decision == decision.id);
            let named = named.map(|fault| Candidate {
                decision,
                plant: fault.name.to_owned(),
                description: Some(fault.description),
                values: harness.values.with_fault(fault.name),
            });
            let (playable, unplayable): (Vec<_>, Vec<_>) = values
                .chain(named)
                .partition(|candidate| can_start(harness, candidate));
            if playable.is_empty() {
                unmutated.push(decision.id.clone());
            }
            refused.extend(unplayable.iter().map(Candidate::assignment));
            candidates.extend(playable);
        }
        if candidates.is_empty() && changes.is_empty() {
            return Err(Error::new(
                "nothing could be checked: no decision here has rule code to change, or a value or a fault that rule code, a built-in engine or the server plays by",
            ));
        }
        decisions.retain(|decision| is_built_in(harness.spec, decision));
        Ok(Self {
            decisions,
            candidates,
            game: meant.name,
            lacks_games: code.is_some_and(|(mutator, machines)| mutator.lacks_games(machines)),
            mutator,
            changes,
            refused,
            unmutated,
        })
    }

    pub fn count(&self) -> u64 {
        (self.candidates.len() + self.changes.len()) as u64
    }
}

fn plant(change: &Change) -> String {
    match change {
        Change::Value { value, .. } => show(value),
        Change::Code { mutant, .. } => mutant.description.clone(),
    }
}

/// A command that keeps to one decision.
fn command(harness: &Harness<'_>, name: &str, id: &str, more: &[&str]) -> String {
    let words = [name.to_owned()].into_iter().chain(only_words(id));
    harness.command(words.chain(more.iter().map(|&word| word.to_owned())))
}

/// Such a test would seem to kill every mutant.
fn fails_anyway(harness: &Harness<'_>, failed: &FailedTest) -> Error {
    Error::new(format!(
        "{}:{}: this test fails with nothing planted. Mend it first: {}",
        failed.file,
        failed.line,
        command(harness, "check", &failed.decision, &[])
    ))
}

fn can_start(harness: &Harness<'_>, candidate: &Candidate<'_>) -> bool {
    let setting = Setting::plain(harness.spec, &candidate.values);
    let mut games = play::ruled_by(harness.spec, &candidate.decision.id);
    games.all(|game| game.table(&setting).is_ok()) && online::validate(&candidate.values).is_ok()
}

pub fn mutants(
    harness: &Harness<'_>,
    plan: MutantsPlan<'_>,
    progress: Progress<'_>,
) -> Result<Mutants, Error> {
    let mut mutants = in_built_ins(harness, &plan, progress)?;
    mutants.extend(in_code(harness, &plan, progress)?);
    Ok(Mutants {
        game: plan.game,
        mutants,
        refused: plan.refused,
        unmutated: plan.unmutated,
        interrupted: interrupt::requested(),
        lacks_games: plan.lacks_games,
    })
}

fn in_code(
    harness: &Harness<'_>,
    plan: &MutantsPlan<'_>,
    progress: Progress<'_>,
) -> Result<Vec<Mutant>, Error> {
    let Some(mutator) = &plan.mutator else {
        return Ok(Vec::new());
    };
    let attempt = |machines: &mut Result<_, CodeError>, place: usize| {
        let (decision, change) = &plan.changes[place];
        let machines = machines.as_ref().map_err(Clone::clone)?;
        let (killed_by, search) = match mutator.attempt(machines, decision, change)? {
            Fate::Killed(test) => (Some(test), None),
            Fate::Survives(survival) => (None, Some(survival)),
        };
        progress(1);
        Ok(Mutant {
            id: decision.id.clone(),
            file: decision.file.clone(),
            line: match change {
                Change::Value { .. } => decision.line,
                Change::Code { mutant, .. } => mutant.origin.line,
            },
            plant: plant(change),
            description: None,
            killed_by,
            reproduce: command(harness, "mutants", &decision.id, &[]),
            search,
        })
    };
    try_each(
        plan.changes.len(),
        harness.jobs,
        || mutator.machines(),
        attempt,
    )
}

fn in_built_ins(
    harness: &Harness<'_>,
    plan: &MutantsPlan<'_>,
    progress: Progress<'_>,
) -> Result<Vec<Mutant>, Error> {
    if plan.candidates.is_empty() {
        return Ok(Vec::new());
    }
    let suite = Suite::compile(harness.spec)?;
    let failures = |decisions: &[&Decision], planted: &Values, plant: Option<String>| {
        let mut results = Results::default();
        let mut adapter = BuiltIn::new(harness.spec, harness.values, planted);
        let reply = |_: &_, example: &_| run_example(&mut adapter, example);
        (results.add_examples(decisions, harness.values, reply))
            .map_err(|trouble| Error::new(trouble.cause))?;
        let server = Server::built_in(&harness.flags, plant.as_slice())?;
        results.add_scenarios(&suite, &server, decisions, harness.values)?;
        Ok::<_, Error>(results.failed)
    };
    if let Some(failed) = failures(&plan.decisions, harness.values, None)?.first() {
        return Err(fails_anyway(harness, failed));
    }
    let attempt = |_: &mut (), place: usize| {
        let candidate = &plan.candidates[place];
        let Candidate { decision, .. } = *candidate;
        let assignment = candidate.assignment();
        let reproduce = command(harness, "check", &decision.id, &["--plant", &assignment]);
        let failed = failures(&[decision], &candidate.values, Some(assignment));
        progress(1);
        failed.map(|failed| Mutant {
            id: decision.id.clone(),
            file: decision.file.clone(),
            line: decision.line,
            plant: candidate.plant.clone(),
            description: candidate.description,
            killed_by: failed.into_iter().find(|test| test.decision == decision.id),
            reproduce,
            search: None,
        })
    };
    let threads = THREADS_PER_CORE * harness.jobs;
    try_each(plan.candidates.len(), threads, || (), attempt)
}

/// Each thread has a `Job` of its own. The mutants come in the order of their places.
fn try_each<Job>(
    count: usize,
    threads: usize,
    new_job: impl Fn() -> Job + Sync,
    attempt: impl Fn(&mut Job, usize) -> Result<Mutant, Error> + Sync,
) -> Result<Vec<Mutant>, Error> {
    let queue = Queue::new(0..count as u64);
    let work = || {
        let mut job = new_job();
        let places = std::iter::from_fn(|| queue.take(1)).map(|next| next.start as usize);
        let tried = places.map(|place| (place, attempt(&mut job, place)));
        // A mutant whose tests were cut short is neither killed nor a survivor.
        tried
            .filter(|_| !interrupt::requested())
            .collect::<Vec<_>>()
    };
    let tried: BTreeMap<_, _> = on_threads(threads, work).into_iter().flatten().collect();
    tried.into_values().collect()
}
