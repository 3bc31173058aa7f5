//! The examples, scenarios and pinned records that fail under the new rules.

use serde::Serialize;

use super::Rules;
use crate::adapter::{Adapter, Program, StartError};
use crate::base::error::Error;
use crate::base::{Seed, interrupt};
use crate::code::{RuleCode, RuleKind};
use crate::commands::decision_tests::{FailedTest, Kind, Results};
use crate::commands::replay::{choice_of, divergence};
use crate::drive::{Server, Suite};
use crate::finding::Version;
use crate::finding::example::{Reply, run_example};
use crate::play::records::Entry;
use crate::project::fixtures::{Fixtures, Pinned};
use crate::project::{GameChoice, Harness, NativeAdapter, Owner};
use crate::spec::{Decision, Example};

/// What answers the tests. Whatever it is, it is taken to play the new rules.
pub struct Programs {
    /// With none, the built-in engines. It is not asked what the maker's rule code can answer.
    pub engine: Option<Program>,
    /// With none, scenarios are not run.
    pub server: Option<Server>,
}

#[derive(Default, Serialize)]
pub struct Breakage {
    pub failing_tests: Vec<BrokenTest>,
    /// Tests of the new rules that nothing here could answer.
    pub skipped_tests: u64,
    pub failing_records: Vec<BrokenRecord>,
    pub records_replayed: u64,
    /// Records of a maker's game that the old documents cannot play alone, such as an engine's seeds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub records_skipped: Option<u64>,
}

#[derive(Serialize)]
pub struct BrokenTest {
    #[serde(flatten)]
    pub test: FailedTest,
    /// It was edited, or a test marked `when` takes its place, so `check` no longer runs it.
    pub replaced: bool,
}

#[derive(Serialize)]
pub struct BrokenRecord {
    pub id: String,
    pub file: String,
    pub seed: Option<Seed>,
    /// The first move that differs, from 1. None for the deal or the result.
    #[serde(rename = "move")]
    pub number: Option<usize>,
    pub cause: String,
}

/// `own` is the maker's game, if there is one.
pub fn find(
    [old, new]: [&Rules; 2],
    programs: &Programs,
    own: Option<&GameChoice>,
) -> Result<Breakage, Error> {
    let code = RuleCode::of(new.spec, &new.values)?;
    let version = code
        .map(|code| Version::new(new.project, &code))
        .transpose()?;
    let has_adapter = programs.engine.is_some() || new.project.game_owner() != Owner::Maker;
    let mut adapter = None;
    let mut reply = |decision: &Decision, example: &Example| {
        let code = version
            .as_ref()
            .filter(|_| new.project.owner(&decision.id) == Owner::Maker);
        let place = (decision.file.as_str(), example.line);
        match code.map(|code| code.passes(&example.ask, &example.expect, place)) {
            Some(Ok(Some(true))) => return Ok(Reply::Agrees),
            Some(Ok(Some(false)) | Err(_)) => {
                return Ok(Reply::Differs(serde_json::Value::Null, String::new()));
            }
            _ if !has_adapter => return Ok(Reply::Skipped("no engine is under test".into())),
            _ => {}
        }
        let adapter = match &mut adapter {
            Some(adapter) => adapter,
            none => none.insert(start(new, programs)?),
        };
        run_example(new.project, adapter.as_mut(), example)
            .map_err(|trouble| broke_down(&trouble.cause))
    };
    let mut run = |rules: &Rules, decisions: &[&Decision]| {
        let mut results = Results::default();
        results.add_examples::<Error>(decisions, &rules.values, &mut reply)?;
        if let Some(server) = &programs.server {
            results.add_scenarios(
                &Suite::compile(rules.spec)?,
                server,
                decisions,
                &rules.values,
            )?;
        } else {
            let scenarios = decisions
                .iter()
                .map(|decision| decision.scenarios_under(&rules.values));
            results.skipped += scenarios.flatten().count() as u64;
        }
        Ok::<_, Error>(results)
    };
    let current = run(new, &new.spec.decisions.iter().collect::<Vec<_>>())?;
    let mut earlier = old.spec.decisions.iter().collect::<Vec<_>>();
    earlier
        .retain(|decision| tests_in_force(old, &decision.id) != tests_in_force(new, &decision.id));
    let mut replaced = run(old, &earlier)?.failed;
    replaced.retain(|failed| {
        let mut tests = tests_with_lines(old, &failed.decision).into_iter();
        let written = tests.find(|(place, _)| *place == (failed.kind, failed.line));
        written.is_some_and(|(_, test)| !tests_in_force(new, &failed.decision).contains(&test))
    });
    let mark = |tests: Vec<FailedTest>, replaced| {
        tests
            .into_iter()
            .map(move |test| BrokenTest { test, replaced })
    };

    if interrupt::requested() {
        return Err(Error::new(
            "the run was interrupted before every test had run",
        ));
    }
    let fixtures = Fixtures::of(&Harness::plain(new.project, &new.values), &[])?;
    let (mut failing_records, mut records_replayed) = (Vec::new(), 0);
    for pinned in &fixtures.pinned {
        for entry in pinned
            .entries()
            .filter(|entry| entry.tidied(&pinned.file).is_ok())
        {
            records_replayed += 1;
            if let Some(broken) = replay(new, pinned, &entry, None)?
                && !matches!(replay(old, pinned, &entry, None), Ok(Some(_)))
            {
                failing_records.push(broken);
            }
        }
    }
    let plays_alone = version.is_some_and(|code| code.machine.has(RuleKind::Start));
    let (own, mut records_skipped) = (own.filter(|_| plays_alone), 0);
    for pinned in &fixtures.own {
        for entry in pinned.entries() {
            if own.is_none() || !matches!(replay(old, pinned, &entry, own), Ok(None)) {
                records_skipped += 1;
                continue;
            }
            records_replayed += 1;
            failing_records.extend(replay(new, pinned, &entry, own)?);
        }
    }
    Ok(Breakage {
        failing_tests: mark(current.failed, false)
            .chain(mark(replaced, true))
            .collect(),
        skipped_tests: current.skipped,
        failing_records,
        records_replayed,
        records_skipped: Some(records_skipped).filter(|&skipped| skipped > 0),
    })
}

fn start<'a>(rules: &'a Rules, programs: &Programs) -> Result<Box<dyn Adapter + 'a>, Error> {
    match programs.engine.as_ref().map(Program::start) {
        None => Ok(Box::new(NativeAdapter::new(
            rules.project,
            &rules.values,
            &rules.values,
        ))),
        Some(Ok(adapter)) => Ok(adapter),
        Some(Err(StartError::NotFound(error))) => Err(error),
        Some(Err(StartError::Broke(trouble))) => Err(broke_down(&trouble.cause)),
    }
}

fn broke_down(cause: &str) -> Error {
    Error::new(format!(
        "the engine broke down, so no test could be run: {cause}"
    ))
}

/// The tests that a decision runs under these rules: where each stands, and what it says.
fn tests_with_lines(rules: &Rules, id: &str) -> Vec<((Kind, usize), serde_json::Value)> {
    let Some(decision) = rules.spec.decision(id) else {
        return Vec::new();
    };
    let examples = decision
        .examples_under(&rules.values)
        .into_iter()
        .map(|example| {
            (
                (Kind::Example, example.line),
                serde_json::json!([example.ask, example.expect]),
            )
        });
    let scenarios = decision.scenarios_under(&rules.values).into_iter();
    examples
        .chain(scenarios.map(|scenario| ((Kind::Scenario, scenario.line), scenario.node.to_json())))
        .collect()
}

fn tests_in_force(rules: &Rules, id: &str) -> Vec<serde_json::Value> {
    let tests = tests_with_lines(rules, id).into_iter();
    tests.map(|(_, test)| test).collect()
}

/// Where a record first departs from these rules, if it does.
fn replay(
    rules: &Rules,
    pinned: &Pinned,
    entry: &Entry,
    own: Option<&GameChoice>,
) -> Result<Option<BrokenRecord>, Error> {
    let Pinned { id, file, .. } = pinned;
    let choice = choice_of(&rules.harness(), entry, file, own)?;
    let (table, record) = (rules.table(&choice)?, entry.record(file, &*choice.game)?);
    let (number, cause) = match divergence(&*choice.game, table.as_ref(), &record, file) {
        Ok(None) => return Ok(None),
        Ok(Some(found)) => (found.number, found.breach.cause),
        Err(stop) => (None, stop.into_error().to_string()),
    };
    Ok(Some(BrokenRecord {
        id: id.clone(),
        file: file.clone(),
        seed: record.seed,
        number,
        cause,
    }))
}
