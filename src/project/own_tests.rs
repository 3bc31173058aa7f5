//! For `audit` and `mutants`: whose each decision is, and which of its tests fail.

use serde::Serialize;
use serde_json::Value;

use super::choice::{GameChoice, SharedGame};
use super::harness::Harness;
use crate::base::error::Error;
use crate::commands::check::Reply;
use crate::drive::{Clock, Server, Status, Suite};
use crate::play;
use crate::play::own::UNNAMED;
use crate::spec::{Decision, Example, Spec, Values};

/// Whether a decision is one of the built-in server's.
pub fn is_served(spec: &Spec, decision: &Decision) -> bool {
    let built_in = spec.defaults().decision(&decision.id);
    built_in.is_some_and(|built_in| !built_in.scenarios.is_empty())
        && !decision.scenarios.is_empty()
        && spec.game.is_none()
}

/// Whether a built-in engine or the built-in server plays by a decision.
pub fn is_built_in(spec: &Spec, decision: &Decision) -> bool {
    is_served(spec, decision)
        || play::ruled_by(spec, &decision.id).any(|game| play::is_subject_of(spec, game))
}

/// Whether a decision is one of the built-in documents', and does not just share its id.
pub fn is_copy_of_ours(spec: &Spec, decision: &Decision) -> bool {
    let built_in = spec.defaults().decision(&decision.id);
    spec.game.is_none() && built_in.is_some_and(|built_in| built_in.wording() == decision.wording())
}

pub fn is_makers(spec: &Spec, decision: &Decision) -> bool {
    !is_built_in(spec, decision) && !is_copy_of_ours(spec, decision)
}

/// A decision's value in force. A maker's that has none does not get that of our namesake.
pub fn value_of<'v>(spec: &Spec, values: &'v Values, id: &str) -> Option<&'v Value> {
    let has_none = |own: &Decision| own.value.is_none() && is_makers(spec, own);
    values
        .get(id)
        .filter(|_| !spec.decision(id).is_some_and(has_none))
}

/// Whether the documents are about no built-in game.
pub fn is_makers_project(spec: &Spec) -> bool {
    !play::all().any(|game| play::is_subject_of(spec, game))
}

/// The game that `audit` or `mutants` works on. Unlike other commands, they need none to be played.
#[derive(Default)]
pub struct Meant {
    /// What `--game` names, if it is one of ours.
    pub built_in: Option<GameChoice>,
    /// The maker's game, if the documents play it alone, or else the harness's engine does.
    pub own: Option<GameChoice>,
    /// None for the built-in documents as a whole.
    pub name: Option<String>,
}

impl Meant {
    pub fn choose(harness: &Harness<'_>, named: Option<&str>) -> Result<Self, Error> {
        let spec = harness.spec;
        let declared = spec.game.as_ref().map(|game| game.name.as_str());
        let is_own = |name: &&str| {
            let mut names = declared.into_iter().chain([UNNAMED]);
            names.any(|own| own.eq_ignore_ascii_case(name.trim()))
        };
        let alone = Harness {
            engine: None,
            ..harness.clone()
        };
        if let Some(name) = named.filter(|name| !is_own(name)) {
            let choice = (alone.game(named, name)).or_else(|_| harness.game(named, name))?;
            let name = Some(choice.label());
            let (built_in, own) = match choice.game {
                SharedGame::BuiltIn(_) => (Some(choice), None),
                SharedGame::Own(_) => (None, Some(choice)),
            };
            return Ok(Self {
                built_in,
                own,
                name,
            });
        }
        let is_coded = |decision: &Decision| decision.has_code && is_makers(spec, decision);
        if !is_makers_project(spec) && named.is_none() && !spec.decisions.iter().any(is_coded) {
            return Ok(Self::default());
        }
        // The engine is not started for a document with no code, which can do nothing with it.
        let mut players = [&alone, harness]
            .into_iter()
            .filter(|_| !spec.code.is_empty());
        let is_named = declared.is_some() || (!spec.code.is_empty() && is_makers_project(spec));
        Ok(Self {
            built_in: None,
            own: players.find_map(|player| player.own_game(None, None).ok().flatten()),
            name: is_named.then(|| declared.unwrap_or(UNNAMED).to_owned()),
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Example,
    Scenario,
}

#[derive(Clone, Debug, Serialize)]
pub struct FailedTest {
    pub decision: String,
    pub kind: Kind,
    pub file: String,
    pub line: usize,
}

impl FailedTest {
    pub fn of(decision: &Decision, example: &Example) -> Self {
        Self {
            decision: decision.id.clone(),
            kind: Kind::Example,
            file: decision.file.clone(),
            line: example.line,
        }
    }
}

#[derive(Debug, Default)]
pub struct Results {
    pub failed: Vec<FailedTest>,
    pub skipped: u64,
}

impl Results {
    /// Puts the examples that these decisions have under `values` to `reply`.
    pub fn add_examples<E>(
        &mut self,
        decisions: &[&Decision],
        values: &Values,
        mut reply: impl FnMut(&Decision, &Example) -> Result<Reply, E>,
    ) -> Result<(), E> {
        for decision in decisions {
            for example in decision.examples_under(values) {
                match reply(decision, example)? {
                    Reply::Agrees => {}
                    Reply::Skipped => self.skipped += 1,
                    Reply::Differs(_) => self.failed.push(FailedTest::of(decision, example)),
                }
            }
        }
        Ok(())
    }

    /// The same for their scenarios. A breached watch counts against the watch's own decision.
    pub fn add_scenarios(
        &mut self,
        suite: &Suite,
        server: &Server,
        decisions: &[&Decision],
        values: &Values,
    ) -> Result<(), Error> {
        for outcome in suite.run(decisions, values, server, Clock::Virtual)? {
            match outcome.status {
                Status::Pass => {}
                Status::Skip(_) => self.skipped += 1,
                Status::Fail(_) => self.failed.push(FailedTest {
                    decision: outcome.decision,
                    kind: Kind::Scenario,
                    file: outcome.file,
                    line: outcome.line,
                }),
            }
        }
        Ok(())
    }
}
