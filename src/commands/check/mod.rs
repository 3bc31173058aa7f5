//! The main job: every decision's tests, the fuzz, the pinned records and the server's scenarios.

mod built_ins;
mod example;
mod programs;
mod reassign;
mod result;
mod runs;
mod settle;
mod validate;

pub use example::{Reply, request_of, run_example};
pub use result::{Check, Failure, Run, Skipped, Tested, Unrun, WrongReply};
pub use validate::{validate, validate_built_in};

use std::path::PathBuf;

use self::built_ins::BuiltIns;
use self::programs::Programs;
use self::runs::{Runner, fuzzed_games, operation_id};
use self::settle::settle;
use self::validate::refuse_slips;
use super::inputs::{Operations, is_built_in};
use crate::adapter::TroubleKind;
use crate::base::error::Error;
use crate::base::selection::{Selection, only_words};
use crate::base::text::fold;
use crate::base::{Seed, interrupt};
use crate::code::CodeCoverage;
use crate::drive::{self, Clock, Outcome, Server, Suite};
use crate::finding::verdict::Subject;
use crate::finding::{Finding, TestStatus};
use crate::play::{Setting, is_mentioned};
use crate::project::fixtures::{Fixtures, SavedCase};
use crate::project::harness::Harness;
use crate::project::own_tests;
use crate::spec::{Decision, Example, Values, show};

pub struct CheckPlan<'a> {
    /// Globs over ids. None selects everything.
    pub only: &'a [String],
    /// With none, scenarios are skipped.
    pub server: Option<Server>,
    pub clock: Clock,
    pub seed: Seed,
    /// For each game's fuzz, in place of its own number.
    pub hands: Option<u64>,
    /// Folders of fixtures besides the project's own.
    pub fixtures: &'a [PathBuf],
    /// An untested decision fails, and so does a test of the maker's own that is skipped.
    pub strict: bool,
    /// The words that give a rerun the same server, clock, fixtures and strictness.
    pub flags: Vec<String>,
}

impl CheckPlan<'_> {
    /// Once an engine, a bot or a server is named, only what is named is tested.
    fn tests_built_in(&self, harness: &Harness<'_>) -> bool {
        !harness.tests_outsiders()
            && !matches!(self.server, Some(Server::Url(_) | Server::Command(_)))
    }

    fn rerun(&self, harness: &Harness<'_>, id: &str) -> String {
        self.command(harness, only_words(id))
    }

    /// The command that repeats this run with other words for what to select.
    fn command(&self, harness: &Harness<'_>, selection: Vec<String>) -> String {
        let words = ["check".to_owned()].into_iter().chain(selection);
        harness.command(words.chain(self.flags.iter().cloned()))
    }
}

pub fn check(harness: &Harness<'_>, plan: &CheckPlan<'_>) -> Result<Check, Error> {
    let spec = harness.spec;
    let suite = Suite::compile(spec)?;
    let mut programs = Programs::open(harness, plan.tests_built_in(harness))?;
    validate(spec, &|op| programs.may_know(op))?;
    for game in BuiltIns::meant_by(spec)
        .games()
        .filter(|game| is_mentioned(spec, game.name()))
    {
        game.table(&Setting {
            planted: &harness.planted,
            ..Setting::plain(spec, harness.values)
        })?;
    }
    let fixtures = Fixtures::of_games_in(spec, plan.fixtures)?;
    let own = harness.own_game(None, None).ok().flatten();
    let own = own.filter(|_| programs.trouble.is_none());
    programs.try_examples_in(own.as_ref())?;
    let mut tables = fuzzed_games(spec, own.as_ref())?;
    let own_records = fixtures.own.iter().filter(|_| own.is_some());
    let records: Vec<_> = own_records.chain(&fixtures.pinned).collect();
    let operations = Operations::of(harness, &[])?.and_then(|all| {
        // A built-in game's own fuzz asks its operations.
        all.keeping(|op| {
            !is_built_in(harness, op) && (plan.tests_built_in(harness) || harness.engine.is_some())
        })
    });
    let operation_ids: Vec<String> = operations
        .iter()
        .flat_map(|all| &all.names)
        .map(|op| operation_id(op))
        .collect();
    let run_ids = tables
        .iter()
        .map(|(id, _)| id)
        .chain(records.iter().map(|pinned| &pinned.id));
    programs.require_usable_bot(&tables)?;
    let selection = Selection::new(plan.only);
    selection.require_matches(
        spec.decisions
            .iter()
            .map(|decision| &decision.id)
            .chain(fixtures.cases.iter().map(|case| &case.decision))
            .chain(&operation_ids)
            .chain(run_ids),
    )?;
    let selects = |id: &str| selection.selects(id);
    let decisions: Vec<&Decision> = spec
        .decisions
        .iter()
        .filter(|decision| selects(&decision.id))
        .collect();
    // An engine is held to rule code, and to the values that it reads, in games.
    let needs_fuzz = decisions
        .iter()
        .any(|decision| decision.has_code || programs.is_read_by_code(&decision.id));
    let own_label = own.as_ref().map(|own| own.label());
    tables.retain(|(id, choice)| selects(id) || (needs_fuzz && own_label == Some(choice.label())));
    let operations =
        operations.and_then(|all| all.keeping(|op| needs_fuzz || selects(&operation_id(op))));

    let mut report = Check {
        seed: plan.seed,
        engine: programs
            .engine
            .as_ref()
            .map(|adapter| adapter.name().to_owned()),
        bot: programs
            .bot
            .as_ref()
            .map(|adapter| adapter.name().to_owned()),
        partial: !plan.only.is_empty() || plan.hands.is_some() || plan.seed != Seed::default(),
        ..Check::default()
    };
    let drive = || match &plan.server {
        Some(server) => suite.run(&decisions, harness.values, server, plan.clock),
        None => Ok(Vec::new()),
    };
    let outcomes = std::thread::scope(|scope| {
        // On the wall clock, the fuzz must not compete with the server for a core.
        let driving = (plan.clock == Clock::Virtual).then(|| scope.spawn(drive));
        for decision in &decisions {
            report.decisions.push(test_examples(
                harness,
                plan,
                &mut programs,
                decision,
                &fixtures.cases,
                &suite,
            )?);
        }
        let strays = fixtures
            .cases
            .iter()
            .filter(|case| spec.decision(&case.decision).is_none());
        for case in strays.filter(|case| selects(&case.decision) && is_mentioned(spec, &case.game))
        {
            let stand_in = Decision {
                id: case.decision.clone(),
                file: case.file.clone(),
                line: 1,
                ..Decision::default()
            };
            report.decisions.push(test_examples(
                harness,
                plan,
                &mut programs,
                &stand_in,
                std::slice::from_ref(case),
                &suite,
            )?);
        }
        let runner = Runner {
            harness,
            plan,
            programs: &programs,
        };
        for (id, choice) in tables {
            runner.fuzz(id, choice, &mut report)?;
        }
        if let Some(own) = &own {
            reassign::reassign(harness, own, &mut report);
        }
        if let Some(operations) = &operations {
            runner.operations(operations, &mut report)?;
        }
        runner.name_unrun(&fixtures, own.is_some(), &mut report);
        for pinned in records.iter().filter(|pinned| selects(&pinned.id)) {
            runner.pinned(pinned, &mut report)?;
        }
        driving.map_or_else(drive, |driving| {
            driving
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    });
    report.interrupted = interrupt::requested();
    for outcome in outcomes.or_else(|error| {
        if report.interrupted {
            Ok(Vec::new())
        } else {
            Err(error)
        }
    })? {
        add_scenario(harness, plan, &mut report, outcome);
    }
    let mut code = programs.claims()?;
    if let Some((party, trouble, decision)) = programs
        .trouble
        .filter(|(_, trouble, _)| trouble.kind != TroubleKind::Interrupted)
    {
        let reproduce = decision.as_ref().map_or_else(
            || plan.command(harness, Vec::new()),
            |id| plan.rerun(harness, id),
        );
        let mut finding = Finding::of_trouble(party, trouble, reproduce);
        finding.decision = decision.unwrap_or(finding.decision);
        report.failures.push(finding);
    }
    let subject = subject(harness, plan, &report);
    let is_by_code = |tested: &Tested| tested.passed == tested.passed_by_code;
    report.alone = subject == Subject::Nothing
        && code.is_some()
        && report.decisions.iter().all(is_by_code)
        && (report.code.is_some() || report.decisions.iter().any(|tested| tested.passed > 0));
    CodeCoverage::join(&mut code, report.code.clone());
    settle(&mut report, subject, &code.unwrap_or_default(), plan.strict);
    require_some_test(&report)?;
    Ok(report)
}

fn subject(harness: &Harness<'_>, plan: &CheckPlan<'_>, report: &Check) -> Subject {
    let has_played = report.code.is_some()
        && report
            .runs
            .iter()
            .any(|run| run.id.starts_with("fuzz.") && run.hands > 0);
    match (&harness.engine, &plan.server) {
        (Some(_), _) if has_played => Subject::Games,
        (Some(_), _) => Subject::Answers,
        (_, Some(Server::Url(_) | Server::Command(_))) => Subject::Server,
        _ => Subject::Nothing,
    }
}

fn untested(harness: &Harness<'_>, plan: &CheckPlan<'_>, decision: &Decision) -> Tested {
    Tested {
        id: decision.id.clone(),
        file: decision.file.clone(),
        line: decision.line,
        status: TestStatus::Skip,
        passed: 0,
        skipped: Vec::new(),
        failures: Vec::new(),
        passed_by_code: 0,
        not_asked: None,
        switched_off: false,
        is_makers: (harness.spec.decision(&decision.id))
            .is_some_and(|written| own_tests::is_makers(harness.spec, written)),
        lacks: "it has no examples, no scenarios and no code".to_owned(),
        tolerance_ms: None,
        rerun: plan.rerun(harness, &decision.id),
        rule: decision.wording(),
    }
}

fn test_examples(
    harness: &Harness<'_>,
    plan: &CheckPlan<'_>,
    programs: &mut Programs<'_>,
    decision: &Decision,
    cases: &[SavedCase],
    suite: &Suite,
) -> Result<Tested, Error> {
    let mut tested = untested(harness, plan, decision);
    let (examples, scenarios) = (
        decision.examples_under(harness.values),
        decision.scenarios_under(harness.values),
    );
    for example in &examples {
        programs.test(&mut tested, &decision.file, example)?;
    }
    if let Some(Failure::Example(first)) = tested.failures.first_mut()
        && !first.by_code
    {
        first.plays = programs.option_played(decision);
    }
    for case in cases
        .iter()
        .filter(|case| fold(&case.decision) == fold(&decision.id))
    {
        let example = Example {
            name: Some(case.file.clone()),
            when: None,
            line: 1,
            ask: case.ask.clone(),
            expect: case.expect.clone(),
            node: None,
        };
        refuse_slips(&case.file, &example)?;
        if Values::of(harness.spec).fingerprint() != harness.values.fingerprint()
            && programs.contradicts(&example)
        {
            let reason = "--profile or --set changes this case";
            tested
                .skipped
                .push(Skipped::new(Some(&case.file), 1, reason, false));
        } else {
            programs.test(&mut tested, &case.file, &example)?;
        }
    }
    if plan.server.is_none() {
        for scenario in &scenarios {
            let is_makers = is_makers_scenario(harness, &decision.id, scenario.line);
            let reason = "no server is under test";
            let skipped = Skipped::new(scenario.name.as_deref(), scenario.line, reason, is_makers);
            tested.skipped.push(skipped);
        }
    }
    let has_no_test = examples.is_empty() && scenarios.is_empty();
    if has_no_test && suite.guards(&decision.id) {
        "no scenario gave its watch or its `rule.frames` anything to look at"
            .clone_into(&mut tested.lacks);
        if plan.server.is_none() {
            let skipped = Skipped::new(None, decision.line, "no server is under test", true);
            tested.skipped.push(skipped);
        }
    } else if let Some(value) = harness.values.get(&decision.id)
        && !(decision.examples.is_empty() && decision.scenarios.is_empty())
    {
        tested.lacks = format!("none of its tests runs when its value is `{}`", show(value));
    }
    Ok(tested)
}

/// Whether the scenario or the watch at this line is other than those of the built-in server.
fn is_makers_scenario(harness: &Harness<'_>, id: &str, line: usize) -> bool {
    let [written, built_in] = [harness.spec, harness.spec.defaults()].map(|spec| spec.decision(id));
    let Some((written, built_in)) = written.zip(built_in) else {
        return true;
    };
    match written
        .scenarios
        .iter()
        .find(|scenario| scenario.line == line)
    {
        Some(scenario) => {
            (built_in.scenarios.iter()).all(|ours| ours.node.to_json() != scenario.node.to_json())
        }
        None => written.wording() != built_in.wording(),
    }
}

/// A breached watch may belong to a decision that `--only` left out. It is reported all the same.
fn add_scenario(harness: &Harness<'_>, plan: &CheckPlan<'_>, report: &mut Check, outcome: Outcome) {
    let place = report
        .decisions
        .iter()
        .position(|tested| tested.id == outcome.decision)
        .unwrap_or_else(|| {
            let stand_in = Decision {
                id: outcome.decision.clone(),
                file: outcome.file.clone(),
                line: outcome.line,
                ..Decision::default()
            };
            let decision = harness.decision(&outcome.decision).unwrap_or(&stand_in);
            report.decisions.push(untested(harness, plan, decision));
            report.decisions.len() - 1
        });
    if let Some(warning) = &outcome.warning
        && !report.warnings.contains(warning)
    {
        report.warnings.push(warning.clone());
    }
    let tested = &mut report.decisions[place];
    tested.tolerance_ms = tested.tolerance_ms.max(outcome.tolerance_ms);
    match &outcome.status {
        drive::Status::Pass => tested.passed += 1,
        drive::Status::Skip(reason) => {
            let is_makers =
                !report.interrupted && is_makers_scenario(harness, &outcome.decision, outcome.line);
            let skipped = Skipped::new(Some(&outcome.scenario), outcome.line, reason, is_makers);
            tested.skipped.push(skipped);
        }
        drive::Status::Fail(_) => {
            // A watch is breached in a scenario of any decision, and only that scenario shows it.
            let host = harness.spec.decisions.iter().find(|decision| {
                decision.file == outcome.file
                    && decision
                        .scenarios
                        .iter()
                        .any(|scenario| scenario.line == outcome.line)
            });
            if let Some(host) = host.filter(|_| tested.failures.is_empty()) {
                tested.rerun = plan.rerun(harness, &host.id);
            }
            tested.failures.push(Failure::Scenario(Box::new(outcome)));
        }
    }
}

fn require_some_test(report: &Check) -> Result<(), Error> {
    let mut statuses = report
        .decisions
        .iter()
        .map(|tested| tested.status)
        .chain(report.runs.iter().map(|run| run.status));
    if report.interrupted
        || !report.failures.is_empty()
        || !report.unrun.is_empty()
        || report.decisions.iter().any(|tested| tested.passed > 0)
        || statuses.any(|status| status != TestStatus::Skip)
    {
        return Ok(());
    }
    let skipped = report
        .decisions
        .iter()
        .flat_map(|tested| tested.skipped.iter().map(|skip| (&tested.id, &skip.reason)));
    let first = skipped
        .chain(report.runs.iter().map(|run| (&run.id, &run.summary)))
        .next();
    let example = first
        .map(|(id, reason)| format!(" ({id}: {reason})"))
        .unwrap_or_default();
    Err(Error::new(format!(
        "nothing could be checked: every test was skipped{example}"
    )))
}
