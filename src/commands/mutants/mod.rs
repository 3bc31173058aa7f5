//! Makes one rule wrong at a time, and asks whether the tests of that very decision notice. Ours is
//! planted in the built-in engines, bots and server, and a maker's in the document's own code.

mod code;
mod cover;
mod native;
mod trial;

pub use self::code::Survival;
pub use self::cover::Suggestion;

use std::cmp::Reverse;

use serde::Serialize;

use self::code::CodeMutator;
use self::cover::{Survivor, cover};
use self::native::NativeMutator;
use self::trial::Machines;
use super::decision_tests::FailedTest;
use crate::base::error::Error;
use crate::base::interrupt;
use crate::base::jobs::{Progress, in_order};
use crate::base::selection::only_words;
use crate::code::Change;
use crate::project::{Focus, Harness, Owner};
use crate::spec::{Decision, Fault, show};

/// A scenario that fails often does so by waiting for a frame that never comes.
const THREADS_PER_CORE: usize = 4;

#[derive(Default, Serialize)]
pub struct Mutants {
    #[serde(skip_serializing_if = "Option::is_none")]
    pub game: Option<String>,
    pub mutants: Vec<Mutant>,
    /// Between them they kill the survivors in a maker's document. Those that kill the most come first.
    pub examples: Vec<Suggestion>,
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

/// What makes a mutant.
enum Plant {
    Change(Change),
    Fault(Fault),
}

impl Plant {
    fn name(&self) -> String {
        match self {
            Self::Change(Change::Value { value, .. }) => show(value),
            Self::Change(Change::Code { mutant, .. }) => mutant.description.clone(),
            Self::Fault(fault) => fault.name.to_owned(),
        }
    }

    fn assignment(&self, decision: &Decision) -> String {
        format!("{}={}", decision.id, self.name())
    }
}

enum Fate {
    Killed(FailedTest),
    /// With what a search of rule code made of it.
    Survives(Option<Box<Survival>>),
}

pub struct MutantsPlan<'a> {
    harness: &'a Harness<'a>,
    native: Option<NativeMutator<'a>>,
    code: Option<CodeMutator<'a>>,
    /// Those of built-in decisions come first.
    plants: Vec<(&'a Decision, Plant)>,
    /// With no mutant yet.
    report: Mutants,
}

impl<'a> MutantsPlan<'a> {
    /// `games` are played to find what a survivor in a maker's document changes.
    pub fn new(
        harness: &'a Harness<'a>,
        focus: Focus,
        games: u64,
        decisions: &[&'a Decision],
    ) -> Result<Self, Error> {
        let owner = |decision: &Decision| harness.project.owner(&decision.id);
        let mutator = match decisions
            .iter()
            .any(|decision| owner(decision) == Owner::Maker)
        {
            true => CodeMutator::new(harness, focus.own, games)?,
            false => None,
        };
        let machines = mutator.as_ref().map(CodeMutator::machines).transpose()?;
        let code = mutator.as_ref().zip(machines.as_ref());
        let mut report = Mutants {
            game: focus.name,
            lacks_games: code.is_some_and(|(mutator, machines)| mutator.lacks_games(machines)),
            ..Mutants::default()
        };
        let (mut plants, mut natives) = (Vec::new(), Vec::new());
        for &decision in decisions {
            let found = match (owner(decision), code) {
                (Owner::Maker, Some((mutator, machines))) => {
                    require_sound(harness, mutator.trial(machines, decision).failing()?)?;
                    mutator.plants(machines, decision)
                }
                (Owner::Game | Owner::Server, _) => {
                    natives.push(decision);
                    native::plants(harness, decision)
                }
                _ => Vec::new(),
            };
            let (playable, refused): (Vec<_>, Vec<_>) =
                found.into_iter().partition(|(_, starts)| *starts);
            report
                .unmutated
                .extend(playable.is_empty().then(|| decision.id.clone()));
            report
                .refused
                .extend(refused.iter().map(|(plant, _)| plant.assignment(decision)));
            plants.extend(playable.into_iter().map(|(plant, _)| (decision, plant)));
        }
        plants.sort_by_key(|(decision, _)| owner(decision) == Owner::Maker);
        let native = match plants.first() {
            None => {
                return Err(Error::new(
                    "nothing could be checked: no decision here has rule code to change, or a value or a fault that rule code, a built-in engine or the server plays by",
                ));
            }
            Some((first, _)) if owner(first) == Owner::Maker => None,
            Some(_) => {
                let native = NativeMutator::new(harness)?;
                require_sound(harness, native.failing(&natives)?)?;
                Some(native)
            }
        };
        Ok(Self {
            harness,
            native,
            code: mutator,
            plants,
            report,
        })
    }

    pub fn count(&self) -> u64 {
        self.plants.len() as u64
    }

    pub fn run(self, progress: Progress<'_>) -> Result<Mutants, Error> {
        let is_built_in = |(decision, _): &(&Decision, _)| {
            self.harness.project.owner(&decision.id) != Owner::Maker
        };
        let (built_in, own) = self
            .plants
            .split_at(self.plants.partition_point(is_built_in));
        let attempt = |machines: &mut _, (decision, plant): &(&Decision, Plant)| {
            let tried = self.attempt(machines, decision, plant);
            progress(1);
            tried
        };
        let jobs = self.harness.jobs;
        let mut mutants = share_out(built_in, jobs * THREADS_PER_CORE, attempt)?;
        mutants.extend(share_out(own, jobs, attempt)?);
        let examples = self.examples(&mutants)?;
        Ok(Mutants {
            mutants,
            examples,
            interrupted: interrupt::requested(),
            ..self.report
        })
    }

    fn examples(&self, mutants: &[Mutant]) -> Result<Vec<Suggestion>, Error> {
        let Some(mutator) = &self.code else {
            return Ok(Vec::new());
        };
        let mut groups: Vec<(&Decision, Vec<Survivor>)> = Vec::new();
        for (index, ((decision, plant), mutant)) in self.plants.iter().zip(mutants).enumerate() {
            let (Plant::Change(change), Some(Survival::Differs { clues, .. })) =
                (plant, mutant.search.as_deref())
            else {
                continue;
            };
            let survivor = Survivor {
                index,
                change,
                clues,
            };
            match groups.last_mut() {
                Some((last, survivors)) if last.id == decision.id => survivors.push(survivor),
                _ => groups.push((decision, vec![survivor])),
            }
        }
        let covers = share_out(
            &groups,
            self.harness.jobs,
            |machines, (decision, survivors)| {
                let trial = mutator.trial(mutator.machines_in(machines)?, decision);
                Ok(cover(&trial, survivors))
            },
        )?;
        let mut all = Vec::from_iter(covers.into_iter().flatten());
        all.sort_by_key(|example| Reverse(example.kills.len()));
        Ok(all)
    }

    fn attempt(
        &self,
        machines: &mut Option<Machines<'a>>,
        decision: &Decision,
        plant: &Plant,
    ) -> Result<Mutant, Error> {
        let (harness, id) = (self.harness, &decision.id);
        let (fate, reproduce) = match (&self.code, plant) {
            (Some(mutator), Plant::Change(change)) if harness.project.owner(id) == Owner::Maker => {
                let trial = mutator.trial(mutator.machines_in(machines)?, decision);
                (
                    mutator.attempt(&trial, change)?,
                    command(harness, "mutants", id, &[]),
                )
            }
            _ => {
                let native = self
                    .native
                    .as_ref()
                    .expect("a built-in mutant has its mutator");
                let flags = ["--plant", &plant.assignment(decision)];
                (
                    native.attempt(decision, plant)?,
                    command(harness, "check", id, &flags),
                )
            }
        };
        let (killed_by, search) = match fate {
            Fate::Killed(test) => (Some(test), None),
            Fate::Survives(survival) => (None, survival),
        };
        let (line, description) = match plant {
            Plant::Change(Change::Code { mutant, .. }) => (mutant.origin.line, None),
            Plant::Change(Change::Value { .. }) => (decision.line, None),
            Plant::Fault(fault) => (decision.line, Some(fault.description)),
        };
        Ok(Mutant {
            id: id.clone(),
            file: decision.file.clone(),
            line,
            plant: plant.name(),
            description,
            killed_by,
            reproduce,
            search,
        })
    }
}

/// The results in order, as far as Ctrl-C let them come. Each thread has a place for its machines.
fn share_out<'a, Item: Sync, T: Send>(
    items: &[Item],
    threads: usize,
    work: impl Fn(&mut Option<Machines<'a>>, &Item) -> Result<T, Error> + Sync,
) -> Result<Vec<T>, Error> {
    let work_on = |machines: &mut _, place: u64| {
        let result = work(machines, &items[place as usize]);
        // A mutant whose tests were cut short is neither killed nor a survivor.
        let is_whole = !interrupt::requested();
        (result.is_ok() && is_whole, is_whole.then_some(result))
    };
    let mut results = Vec::new();
    in_order(
        items.len() as u64,
        threads,
        || None,
        work_on,
        |one| results.extend(one),
    );
    results.into_iter().collect()
}

/// A command that keeps to one decision.
fn command(harness: &Harness<'_>, name: &str, id: &str, more: &[&str]) -> String {
    let words = [name.to_owned()].into_iter().chain(only_words(id));
    harness.command(words.chain(more.iter().map(|&word| word.to_owned())))
}

/// A test that fails anyway would seem to kill every mutant.
fn require_sound(harness: &Harness<'_>, failed: Option<FailedTest>) -> Result<(), Error> {
    failed.map_or(Ok(()), |failed| {
        Err(Error::new(format!(
            "{}:{}: this test fails with nothing planted. Mend it first: {}",
            failed.file,
            failed.line,
            command(harness, "check", &failed.decision, &[])
        )))
    })
}
