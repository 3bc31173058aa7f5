//! Makes one rule wrong at a time, and asks whether the tests of that very decision notice. Ours is
//! planted in the built-in engines, bots and server, and a maker's in the document's own code.

mod code;
mod native;

pub use self::code::Survival;

use serde::Serialize;

use self::code::CodeMutator;
use self::native::NativeMutator;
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
                    require_sound(harness, mutator.failing(machines, decision)?)?;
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
        let work = |machines: &mut Option<_>, place: u64| {
            let (decision, plant) = &self.plants[place as usize];
            let tried = self.attempt(machines, decision, plant);
            progress(1);
            // A mutant whose tests were cut short is neither killed nor a survivor.
            (
                tried.is_ok(),
                Some(tried).filter(|_| !interrupt::requested()),
            )
        };
        let threads = self.harness.jobs
            * if self.code.is_some() {
                1
            } else {
                THREADS_PER_CORE
            };
        let mut tried = Vec::new();
        in_order(
            self.count(),
            threads,
            || None,
            work,
            |one| tried.extend(one),
        );
        Ok(Mutants {
            mutants: tried.into_iter().collect::<Result<_, _>>()?,
            interrupted: interrupt::requested(),
            ..self.report
        })
    }

    fn attempt(
        &self,
        machines: &mut Option<code::Machines<'a>>,
        decision: &Decision,
        plant: &Plant,
    ) -> Result<Mutant, Error> {
        let (harness, id) = (self.harness, &decision.id);
        let (fate, reproduce) = match (&self.code, plant) {
            (Some(mutator), Plant::Change(change)) if harness.project.owner(id) == Owner::Maker => {
                let machines = match machines {
                    Some(machines) => machines,
                    None => machines.insert(mutator.machines()?),
                };
                (
                    mutator.attempt(machines, decision, change)?,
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
