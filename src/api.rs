//! The public Rust API: `check`, with closures in place of a child process.

use std::any::Any;
use std::collections::{BTreeMap, VecDeque};
use std::fmt;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::Path;
use std::sync::Arc;
use std::time::Duration;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::adapter::{Adapter, Operation, Program, Trouble, TroubleKind, op_of, protocol, refusal};
use crate::base::Seed;
use crate::base::error::Error;
use crate::commands::check::{CheckOptions, USUAL_TIME, check};
use crate::drive::Clock;
use crate::finding::known::Known;
use crate::play::language::Locale;
use crate::project::{BuiltIns, Harness, Project};
use crate::report::Sheet;
use crate::spec::Values;

type Handler = dyn Fn(&Value) -> Result<Value, serde_json::Error> + Send + Sync;

/// A game's engine and bots, as one function for each operation that its rules document asks about.
#[derive(Clone, Default)]
pub struct Engine {
    handlers: BTreeMap<String, Arc<Handler>>,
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
        let handler =
            move |request: &Value| serde_json::to_value(answer(Request::deserialize(request)?));
        self.handlers.insert(op.to_owned(), Arc::new(handler));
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
        let values = Values::of(&project.spec);
        let (engine, operations) = (
            self.clone(),
            [protocol::operations(), &project.operations()].concat(),
        );
        let program =
            Program::new(move || Ok(Box::new(InProcess::new(engine.clone(), operations.clone()))));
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

struct InProcess {
    engine: Engine,
    ops: Vec<String>,
    /// Those whose replies have a known shape.
    operations: Vec<Operation>,
    requests: VecDeque<Value>,
    trouble: Option<Trouble>,
}

impl InProcess {
    fn new(engine: Engine, operations: Vec<Operation>) -> Self {
        Self {
            ops: engine.handlers.keys().cloned().collect(),
            operations,
            engine,
            requests: VecDeque::new(),
            trouble: None,
        }
    }

    fn answer(&self, request: &Value) -> Result<Value, Trouble> {
        let op = op_of(request);
        let Some(handler) = self.engine.handlers.get(op) else {
            return Ok(json!({ "error": format!("unknown operation `{op}`") }));
        };
        let trouble = |kind, cause: String| Trouble::new(kind, cause, request.clone());
        let reply = catch_unwind(AssertUnwindSafe(|| handler(request)))
            .map_err(|panic| trouble(TroubleKind::Crash, panic_message(panic.as_ref())))?
            .unwrap_or_else(|error| json!({ "error": error.to_string() }));
        let shape = match Operation::named(&self.operations, op) {
            _ if !reply.is_object() => Err(format!("{reply} is not a struct or a map")),
            Some(known) if refusal(&reply).is_none() => (known.check_reply)(&reply),
            _ => Ok(()),
        };
        shape.map_err(|cause| trouble(TroubleKind::BadReply, cause))?;
        Ok(reply)
    }
}

fn panic_message(panic: &(dyn Any + Send)) -> String {
    let formatted = panic.downcast_ref::<String>().map(String::as_str);
    let message = formatted.or_else(|| panic.downcast_ref::<&str>().copied());
    format!("it panicked: {}", message.unwrap_or("no message"))
}

impl Adapter for InProcess {
    fn name(&self) -> &str {
        "in process"
    }

    fn ops(&self) -> &[String] {
        &self.ops
    }

    fn bots(&self) -> &[String] {
        &[]
    }

    fn submit(&mut self, request: &Value) {
        self.requests.push_back(request.clone());
    }

    fn collect(&mut self) -> Result<Value, Trouble> {
        if let Some(trouble) = &self.trouble {
            return Err(trouble.clone());
        }
        let request = self
            .requests
            .pop_front()
            .expect("a request awaits its reply");
        self.answer(&request)
            .map_err(|trouble| self.trouble.insert(trouble).clone())
    }
}
