//! What a run tests, and under which rules.

use std::sync::Arc;
use std::time::Duration;

use super::{Project, Role};
use crate::adapter::{Adapter, Child, Greeting, Operation, Program};
use crate::base::error::Error;
use crate::base::{command_line, jobs};
use crate::drive::Server;
use crate::play::{GeneralCheck, Party, Stop};
use crate::spec::{Decision, Spec, Values};

/// Told things that a user who is waiting would want to know.
pub type Notify = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone)]
pub struct Harness<'a> {
    pub project: &'a Project,
    /// The project's documents.
    pub spec: &'a Spec,
    pub values: &'a Values,
    /// `values` with whatever `--plant` changed.
    pub planted: Values,
    pub engine: Option<Program>,
    pub bot: Option<Program>,
    /// A second adapter, to which the engine is held.
    pub reference: Option<Program>,
    pub jobs: usize,
    /// Every game gets the costly checks, and not only a sample.
    pub thorough: bool,
    pub notify: Option<Notify>,
    pub rerun: Rerun,
}

/// The flags that give another run the same programs and rules.
#[derive(Clone, Default)]
pub struct Rerun {
    pub engine: Option<String>,
    pub bot: Option<String>,
    pub reference: Option<String>,
    pub timeout: Option<Duration>,
    pub plants: Vec<String>,
    /// `--spec`, `--profile` and `--set`, with their values.
    pub rules: Vec<String>,
}

impl Rerun {
    fn words(&self) -> impl Iterator<Item = String> {
        let programs = [
            ("--engine", self.engine.clone()),
            ("--bot", self.bot.clone()),
            ("--reference", self.reference.clone()),
            (
                "--timeout",
                self.timeout.map(|time| time.as_secs_f64().to_string()),
            ),
        ];
        let plants = self
            .plants
            .iter()
            .map(|plant| ("--plant", Some(plant.clone())));
        let flags = programs.into_iter().chain(plants);
        let flags = flags.filter_map(|(flag, value)| Some([flag.to_owned(), value?]));
        flags.flatten().chain(self.rules.iter().cloned())
    }
}

impl<'a> Harness<'a> {
    /// The built-in engines and bots, with nothing planted, on every core.
    pub fn plain(project: &'a Project, values: &'a Values) -> Self {
        Self {
            project,
            spec: &project.spec,
            values,
            planted: values.clone(),
            engine: None,
            bot: None,
            reference: None,
            jobs: jobs::cores(),
            thorough: false,
            notify: None,
            rerun: Rerun::default(),
        }
    }

    /// The same programs under other values, with nothing planted.
    pub fn under(&self, values: &'a Values) -> Self {
        Self {
            values,
            planted: values.clone(),
            ..self.clone()
        }
    }

    /// The same rules with no outside engine to play by them.
    pub fn without_engine(&self) -> Self {
        Self {
            engine: None,
            reference: None,
            ..self.clone()
        }
    }

    /// For the games of a live table, in which only the server is under test.
    pub fn at_table(&self) -> Self {
        Self {
            bot: None,
            planted: self.values.clone(),
            rerun: Rerun {
                rules: self.rerun.rules.clone(),
                ..Rerun::default()
            },
            ..self.without_engine()
        }
    }

    pub fn tests_outsiders(&self) -> bool {
        self.engine.is_some() || self.bot.is_some()
    }

    pub fn start_engine(&self) -> Result<Option<Box<dyn Adapter + 'a>>, Stop> {
        let started = self.engine.as_ref().map(Program::start).transpose();
        Ok(started
            .map_err(|error| Stop::of_start(Party::Engine, error))?
            .map(|engine| engine as _))
    }

    pub fn decision(&self, id: &str) -> Option<&'a Decision> {
        self.project.decision(id)
    }

    /// The words of a decision or of a general check.
    pub fn rule(&self, id: &str) -> Option<String> {
        let general = || GeneralCheck::named(id).map(|check| check.rule().to_owned());
        self.decision(id).map(Decision::wording).or_else(general)
    }

    /// A command to paste, with the same rules and programs as this run.
    pub fn command(&self, words: impl IntoIterator<Item = impl Into<String>>) -> String {
        command_line::command(words.into_iter().map(Into::into).chain(self.rerun.words()))
    }

    /// The built-in server under these rules, with these `ID=VALUE` planted.
    pub fn server(&self, plants: &[String]) -> Result<Server, Error> {
        let planted = self.project.plant(self.values, plants)?;
        self.project.built_ins.validate_server(&planted)?;
        Server::built_in(&self.rerun.rules, plants)
    }
}

impl Project {
    /// An outside engine or bot, which is told the values in force.
    pub fn program(&self, command: &str, timeout: Duration, values: &Values) -> Program {
        let ids = self.spec.decisions.iter().map(|decision| &decision.id);
        let greeting = Greeting {
            values: ids
                .filter_map(|id| Some((id.clone(), values.get(id)?.clone())))
                .collect(),
            operations: self.operations(),
        };
        let (command, games) = (command.to_owned(), Vec::from_iter(self.games(Role::Absent)));
        Program::new(move || {
            let child: Box<dyn Adapter> = Box::new(Child::start(&command, timeout, &greeting)?);
            Ok(games.iter().fold(child, |child, game| game.complete(child)))
        })
    }

    /// The operations of the built-in games, but for those whose names the maker has taken.
    pub fn operations(&self) -> Vec<Operation> {
        self.games(Role::Absent)
            .flat_map(|game| game.operations())
            .collect()
    }
}
