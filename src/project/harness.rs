//! What a run tests, and under which rules.

use std::sync::Arc;

use crate::adapter::{Greeting, Program};
use crate::play::{self, GeneralCheck};
use crate::spec::{Decision, Spec, Values};

/// Told things that a user who is waiting would want to know.
pub type Notify = Arc<dyn Fn(&str) + Send + Sync>;

#[derive(Clone)]
pub struct Harness<'a> {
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
    /// The words that give another run the same rules and programs.
    pub flags: Vec<String>,
}

impl<'a> Harness<'a> {
    /// The built-in engines and bots, with nothing planted, on every core.
    pub fn plain(spec: &'a Spec, values: &'a Values) -> Self {
        Self {
            spec,
            values,
            planted: values.clone(),
            engine: None,
            bot: None,
            reference: None,
            jobs: std::thread::available_parallelism().map_or(1, usize::from),
            thorough: false,
            notify: None,
            flags: Vec::new(),
        }
    }

    pub fn tests_outsiders(&self) -> bool {
        self.engine.is_some() || self.bot.is_some()
    }

    /// A decision of these documents, or else of the built-in ones that they fall back on.
    pub fn decision(&self, id: &str) -> Option<&'a Decision> {
        self.spec
            .decision(id)
            .or_else(|| self.spec.defaults().decision(id))
    }

    /// The words of a decision or of a general check.
    pub fn rule(&self, id: &str) -> Option<String> {
        let general = || GeneralCheck::named(id).map(|check| check.rule().to_owned());
        self.decision(id).map(Decision::wording).or_else(general)
    }

    /// A command to paste, with the same rules and programs as this run.
    pub fn command(&self, words: impl IntoIterator<Item = impl Into<String>>) -> String {
        crate::base::command_line::command(
            words
                .into_iter()
                .map(Into::into)
                .chain(self.flags.iter().cloned()),
        )
    }
}

/// What an outside program is told of these rules.
pub fn greeting(spec: &Spec, values: &Values) -> Greeting {
    let ids = spec.decisions.iter().map(|decision| &decision.id);
    let taken = play::all().filter(|&game| !play::is_ours(spec, game));
    Greeting {
        values: ids
            .filter_map(|id| Some((id.clone(), values.get(id)?.clone())))
            .collect(),
        taken_names: taken.map(|game| game.name()).collect(),
    }
}
