//! The public Rust API: `check`, with closures or a trait in place of a child process.

mod game;
mod in_process;
mod panics;
mod play;

use std::collections::BTreeMap;
use std::fmt;
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Value};

pub use self::game::Game;

use self::in_process::InProcess;
use crate::adapter::{Program, protocol};
use crate::base::Seed;
use crate::base::error::Error;
use crate::commands::check::{CheckOptions, USUAL_TIME, check};
use crate::drive::Clock;
use crate::finding::known::Known;
use crate::play::language::Locale;
use crate::project::{BuiltIns, Harness, Project};
use crate::report::Sheet;
use crate::spec::Values;

/// It gets a request, and the values of the run.
type Handler =
    dyn Fn(&Value, &Map<String, Value>) -> Result<Value, serde_json::Error> + Send + Sync;

/// A game's engine and bots, as a whole [`Game`], or as one function for each operation that its rules
/// document asks about, or both.
#[derive(Clone, Default)]
pub struct Engine {
    handlers: BTreeMap<String, Arc<Handler>>,
    /// Those of the whole game, if there is one.
    bots: Option<Vec<String>>,
    sets: Vec<String>,
    no_strict: bool,
    time: Option<Duration>,
}

impl Engine {
    /// An engine that offers no operation yet.
    pub fn new() -> Self {
        Self::default()
    }

    /// Offers the operation `op`. An example that asks for one not offered fails.
    ///
    /// `answer` takes the fields of an example's `ask`, and returns those that `expect` names.
    /// A reply with an `error` field refuses the request. So does a request that cannot be read as
    /// `Request`. A panic is reported as a crash, with the request that caused it.
    #[must_use]
    pub fn on<Request: DeserializeOwned, Reply: Serialize>(
        mut self,
        op: &str,
        answer: impl Fn(Request) -> Reply + Send + Sync + 'static,
    ) -> Self {
        let handler = move |request: &Value, _: &Map<String, Value>| {
            serde_json::to_value(answer(Request::deserialize(request)?))
        };
        self.handlers.insert(op.to_owned(), Arc::new(handler));
        self
    }

    /// Offers a whole game, which is then fuzzed and searched under the document's rule code.
    #[must_use]
    pub fn game<G: Game>(mut self) -> Self {
        let handler =
            |request: &Value, values: &Map<String, Value>| Ok(play::reply::<G>(request, values));
        self.handlers
            .insert(protocol::PLAY.to_owned(), Arc::new(handler));
        self.bots = Some(G::BOTS.iter().map(|&name| name.to_owned()).collect());
        self
    }

    /// Changes a decision's value, as `--set ID=VALUE` does. One that varies then has only that.
    #[must_use]
    pub fn set(mut self, id: &str, value: impl fmt::Display) -> Self {
        self.sets.push(format!("{id}={value}"));
        self
    }

    /// Fails a decision that is untested, as `--strict` does. This is the default.
    #[must_use]
    pub fn strict(mut self) -> Self {
        self.no_strict = false;
        self
    }

    /// Lets an untested decision be skipped, as `--no-strict` does.
    #[must_use]
    pub fn no_strict(mut self) -> Self {
        self.no_strict = true;
        self
    }

    /// How long a whole game is fuzzed and searched after its first hands, as `--seconds` says.
    #[must_use]
    pub fn seconds(mut self, seconds: u64) -> Self {
        self.time = Some(Duration::from_secs(seconds));
        self
    }

    /// Does what `renuncio check --spec RULES --engine ...` does, in this process.
    ///
    /// # Errors
    /// If the run cannot be made: `rules` is missing or malformed, or every test was skipped.
    /// A broken rule is no error, and is in the [`Report`].
    pub fn check(&self, rules: impl AsRef<Path>) -> Result<Report, Error> {
        let project = Project::load(Some(rules.as_ref()), built_ins())?;
        let values = Values::resolve(&project.spec, None, &self.sets)?;
        let ids = project.spec.decisions.iter().map(|decision| &decision.id);
        let told = Map::from_iter(ids.filter_map(|id| Some((id.clone(), values.get(id)?.clone()))));
        let (engine, operations) = (
            self.clone(),
            [protocol::operations(), &project.operations()].concat(),
        );
        let program = Program::new(move || {
            Ok(Box::new(InProcess::new(
                engine.clone(),
                told.clone(),
                operations.clone(),
            )))
        });
        let has_bot = self.handlers.keys().any(|op| op.ends_with(".move"));
        let harness = Harness {
            bot: has_bot.then(|| program.clone()),
            engine: Some(program),
            ..Harness::plain(&project, &values)
        };
        let known = Known::load(&harness, None, false)?;
        let options = CheckOptions {
            only: &[],
            server: None,
            clock: Clock::Virtual,
            seed: Seed::default(),
            hands: None,
            time: self.time.unwrap_or(USUAL_TIME),
            known: &known,
            writes_known: false,
            fixtures: &[],
            strict: !self.no_strict,
            flags: Vec::new(),
            server_flags: Vec::new(),
        };
        let mut found = check(&harness, &options)?;
        found.excuse(&known);
        // No command line can reach these closures.
        found
            .decisions
            .iter_mut()
            .for_each(|tested| tested.rerun.clear());
        found
            .failures
            .iter_mut()
            .for_each(|finding| finding.reproduce.clear());
        let english = project.built_ins.messages.language(Locale::En);
        let sheet = Sheet::new(&found, "check", &values.fingerprint(), english)?;
        Ok(Report {
            passed: sheet.passed(),
            text: sheet.text(false),
        })
    }
}

fn built_ins() -> &'static BuiltIns {
    #[cfg(not(feature = "builtin"))]
    return Box::leak(Box::default());
    #[cfg(feature = "builtin")]
    crate::builtin::of_library()
}

impl fmt::Debug for Engine {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Engine")
            .field(&self.handlers.keys())
            .finish()
    }
}

/// What [`Engine::check`] found. It displays as the text that `renuncio check` prints.
#[derive(Clone, Debug)]
#[must_use = "a report fails no test until it is asserted"]
pub struct Report {
    passed: bool,
    text: String,
}

impl Report {
    /// Whether everything that was checked holds.
    pub fn passed(&self) -> bool {
        self.passed
    }

    /// Ends a test.
    ///
    /// # Panics
    /// With the whole report, unless it [`passed`](Self::passed).
    #[track_caller]
    pub fn assert_passed(&self) {
        assert!(self.passed, "the engine breaks its rules\n\n{self}");
    }
}

impl fmt::Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text)
    }
}
