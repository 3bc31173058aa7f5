//! Drives any game server by the scenarios of a rules document.
//!
//! The driver knows no game: the document says what to send and what to expect. Start with
//! [`Suite`]. `script` reads the language of `docs/scenarios.md`, `run` plays it, and `transport`
//! carries its frames.

pub mod crowd;
pub mod load;
mod outcome;
mod run;
mod script;
mod server;
mod socket;
mod table;
mod transport;

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

pub use outcome::{Entry, Kind, Outcome, ScenarioFailure, Status};
#[cfg(feature = "builtin")]
pub use server::TOKEN_VARIABLE;
pub use server::{Outside, Server};
pub use table::ServerRoom;
#[cfg(any(test, fuzzing))]
pub use transport::read_any_message;

use self::run::{Invariants, Job, Runner, guards};
use self::script::{CrowdDemands, Protocol, dry_run_crowd, dry_run_protocol, dry_run_table};
use self::socket::{Address, http_base, is_loopback};
use crate::base::error::Error;
use crate::code;
use crate::spec::pattern::Yaml;
use crate::spec::{CodeBlock, Decision, Spec, SpecError, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Clock {
    /// The server's test control moves time. A server that cannot is run on the wall clock.
    Virtual,
    Real,
}

impl Clock {
    fn name(self) -> &'static str {
        match self {
            Self::Virtual => "virtual",
            Self::Real => "real",
        }
    }
}

/// Every scenario of a document, read and found sound.
#[derive(Debug)]
pub struct Suite {
    protocol: Protocol,
    /// By decision, in the order of its scenarios.
    jobs: HashMap<String, Vec<Job>>,
    /// The decisions that have a watch or an invariant.
    guarded: HashSet<String>,
    /// The decisions that have scenarios, which a guard needs even if they are not chosen.
    hosts: Vec<Decision>,
    crowd: Option<CrowdDemands>,
    code: Option<Arc<code::Script>>,
    blocks: Vec<CodeBlock>,
}

impl Suite {
    pub fn compile(spec: &Spec) -> Result<Self, SpecError> {
        let protocol = Protocol::read(spec)?;
        dry_run_protocol(&protocol)?;
        if let Some(table) = &protocol.table {
            dry_run_table(table, &protocol)?;
        }
        let mut jobs = HashMap::<_, Vec<_>>::new();
        for decision in &spec.decisions {
            for scenario in &decision.scenarios {
                let yaml = Yaml::new(&decision.file, &scenario.node);
                let job = Job::read(&protocol, &decision.id, scenario.name.as_deref(), yaml)?;
                jobs.entry(decision.id.clone()).or_default().push(job);
            }
        }
        let crowd = protocol.crowd.as_ref();
        let blocks = spec
            .code
            .iter()
            .filter(|block| block.text.contains("rule.frames"));
        let watched = protocol.watches.iter().map(|watch| &watch.decision);
        let hosts = spec.decisions.iter().filter(|it| !it.scenarios.is_empty());
        Ok(Self {
            hosts: hosts.cloned().collect(),
            blocks: spec.code.clone(),
            guarded: watched
                .chain(blocks.flat_map(|block| &block.decision))
                .cloned()
                .collect(),
            crowd: crowd
                .map(|crowd| dry_run_crowd(crowd, &protocol))
                .transpose()?,
            code: match protocol.table {
                Some(_) => code::Script::compile(spec)?,
                None => Invariants::compile(spec)?,
            },
            protocol,
            jobs,
        })
    }

    /// Runs the scenarios that `decisions` have under `values`.
    ///
    /// The breach of a watch comes as an outcome of the watch's own decision, even if that is
    /// not among `decisions`. An error means that the server could not be started or reached.
    pub fn run(
        &self,
        decisions: &[&Decision],
        values: &Values,
        server: &Server,
        clock: Clock,
    ) -> Result<Vec<Outcome>, Error> {
        let is_chosen = |id: &str| decisions.iter().any(|it| it.id == id);
        let has_no_scenario = |id: &str| {
            (decisions.iter()).any(|it| it.id == id && it.scenarios_under(values).is_empty())
        };
        let mut jobs = self.jobs_of(decisions.iter().copied(), values);
        let chosen = jobs.len();
        if self.guarded.iter().any(|id| has_no_scenario(id)) {
            jobs.extend(self.jobs_of(self.hosts.iter().filter(|it| !is_chosen(&it.id)), values));
        } else if jobs.is_empty() {
            return Ok(Vec::new());
        }
        let invariants = self.invariants(values)?;
        let guards = guards::all(&self.protocol, invariants.as_ref());
        let (mut outcomes, judged, traces) = match jobs.is_empty() {
            true => Default::default(),
            false => {
                let variables = jobs.iter().flat_map(|job| &job.script.environment);
                let mut runner =
                    Runner::start(&self.protocol, variables, invariants, server, clock)?;
                runner.code = self.code.clone().map(|code| (code, values.clone()));
                let (outcomes, judged) = run::run_all(&jobs, &runner)?;
                (outcomes, judged, runner.finish())
            }
        };
        // The others were played only for the guards.
        outcomes.drain(chosen..jobs.len());
        for (number, guard) in guards.iter().enumerate() {
            let has_failed = |it: &Outcome| {
                it.decision == guard.decision && matches!(it.status, Status::Fail(_))
            };
            let has_judged = judged.contains(&number);
            let is_told =
                has_no_scenario(&guard.decision) || (is_chosen(&guard.decision) && !has_judged);
            if is_told && !outcomes.iter().any(has_failed) {
                outcomes.push(Outcome::of_guard(guard, has_judged));
            }
        }
        if let Some(last) = outcomes.last_mut().filter(|_| !traces.is_empty()) {
            last.warning =
                Some(Vec::from_iter(last.warning.take().into_iter().chain(traces)).join("\n"));
        }
        Ok(outcomes)
    }

    fn jobs_of<'d>(
        &self,
        decisions: impl Iterator<Item = &'d Decision>,
        values: &Values,
    ) -> Vec<&Job> {
        let mut chosen = Vec::new();
        for decision in decisions {
            let in_force = decision.scenarios_under(values);
            let jobs = self.jobs.get(&decision.id).into_iter().flatten();
            let jobs = jobs.zip(&decision.scenarios);
            chosen.extend(jobs.filter_map(|(job, scenario)| {
                in_force
                    .iter()
                    .any(|other| std::ptr::eq(*other, scenario))
                    .then_some(job)
            }));
        }
        chosen
    }

    fn invariants(&self, values: &Values) -> Result<Option<Invariants>, Error> {
        self.code
            .as_ref()
            .map_or(Ok(None), |code| Invariants::new(code, &self.blocks, values))
    }

    /// Whether a decision has a watch or an invariant, which the scenarios of the others put to the test.
    pub fn guards(&self, decision: &str) -> bool {
        self.guarded.contains(decision)
    }

    pub fn has_crowd(&self) -> bool {
        self.crowd.is_some()
    }

    /// Starts the server for the document's crowd.
    pub fn crowd<'a>(
        &'a self,
        values: &Values,
        server: &'a Server,
        clock: Clock,
    ) -> Result<crowd::Driver<'a>, Error> {
        let Some((crowd, demands)) = self.protocol.crowd.as_ref().zip(self.crowd.as_ref()) else {
            return Err(Error::new(
                "the document does not say what players may do: give its server block a `crowd`, as docs/servers.md shows",
            ));
        };
        let mut runner =
            Runner::start(&self.protocol, [], self.invariants(values)?, server, clock)?;
        runner.code = self.code.clone().map(|code| (code, values.clone()));
        crowd::Driver::new(runner, crowd, demands)
    }

    /// A host other than this machine that clients would talk to.
    pub fn remote_host(&self, server: &Server) -> Result<Option<String>, Error> {
        let flagged = server.outside().and_then(|outside| outside.http.as_deref());
        let hide = |cause: String| Error::new(server.hide(&cause));
        let http = flagged.map(http_base).transpose().map_err(hide)?;
        let socket = match server {
            Server::Url(url) => {
                let address = Address::parse(&url.target, None);
                Some(address.map_err(|it| hide(it.to_string()))?.url(None))
            }
            _ => None,
        };
        let mut urls = socket
            .into_iter()
            .chain(http.or(self.protocol.http.clone()));
        Ok(urls
            .find(|url| !is_loopback(url))
            .map(|url| url.host_str().unwrap_or_default().to_owned()))
    }
}
