//! The main job: every decision's tests, the fuzz, the pinned records and the server's scenarios.
//!
//! `plan` says what is to be run, `run` runs it, and `settle` gives each decision its status.

mod decisions;
mod plan;
mod programs;
mod reassign;
mod result;
mod runs;
mod settle;
mod varied;

pub use plan::{CheckOptions, USUAL_TIME};
pub use result::{Check, Failure, Run, Skipped, Tested, Unrun, WrongReply};

use self::decisions::{add_scenario, test_examples};
use self::plan::Plan;
use self::programs::Programs;
use self::runs::Runner;
use self::settle::settle;
use crate::adapter::TroubleKind;
use crate::base::error::Error;
use crate::base::{Seed, interrupt};
use crate::drive::{Clock, Suite};
use crate::finding::Finding;
use crate::project::Harness;

pub fn check(harness: &Harness<'_>, options: &CheckOptions<'_>) -> Result<Check, Error> {
    let suite = Suite::compile(harness.spec)?;
    let mut programs = Programs::open(harness, options.tests_built_in(harness))?;
    let plan = Plan::new(harness, options, &programs)?;
    programs.try_examples_in(plan.own.as_ref())?;
    let mut report = Check {
        seed: options.seed,
        engine: programs
            .engine
            .as_ref()
            .map(|engine| engine.name().to_owned()),
        bot: programs.bot.as_ref().map(|bot| bot.name().to_owned()),
        partial: !options.only.is_empty()
            || options.hands.is_some()
            || options.seed != Seed::default(),
        ..Check::default()
    };

    let drive = || match &options.server {
        Some(server) => suite.run(&plan.decisions, harness.values, server, options.clock),
        None => Ok(Vec::new()),
    };
    let outcomes = std::thread::scope(|scope| {
        // On the wall clock, the fuzz must not compete with the server for a core.
        // Nor may a table's games share a server with the scenarios.
        let has_table = plan
            .games
            .iter()
            .any(|(_, choice)| choice.game.served().is_some());
        let driving = (options.clock == Clock::Virtual && !has_table).then(|| scope.spawn(drive));
        run(
            harness,
            options,
            (&plan, &suite),
            &mut programs,
            &mut report,
        )?;
        driving.map_or_else(drive, |driving| {
            driving
                .join()
                .unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })
    });
    report.interrupted = interrupt::requested();
    let outcomes = match outcomes {
        Err(_) if report.interrupted => Vec::new(),
        outcomes => outcomes?,
    };
    for outcome in outcomes {
        add_scenario(harness, options, &mut report, outcome);
    }

    let claims = programs.claims()?;
    let trouble = programs
        .trouble
        .filter(|(_, trouble, _)| trouble.kind != TroubleKind::Interrupted);
    if let Some((party, trouble, decision)) = trouble {
        let reproduce = match &decision {
            Some(id) => options.rerun(harness, id),
            None => options.command(harness, Vec::new()),
        };
        let mut finding = Finding::of_trouble(party, trouble, reproduce);
        finding.decision = decision.unwrap_or(finding.decision);
        report.failures.push(finding);
    }
    settle(harness, options, claims, &mut report)?;
    Ok(report)
}

/// All but the scenarios.
fn run(
    harness: &Harness<'_>,
    options: &CheckOptions<'_>,
    (plan, suite): (&Plan<'_>, &Suite),
    programs: &mut Programs<'_>,
    report: &mut Check,
) -> Result<(), Error> {
    for decision in plan.decisions.iter().copied().chain(&plan.stand_ins) {
        let tested = test_examples(
            harness,
            options,
            programs,
            decision,
            &plan.fixtures.cases,
            suite,
        );
        report.decisions.push(tested?);
    }
    varied::test_varied_examples(harness, plan.own.as_ref(), programs, report)?;
    let runner = Runner {
        harness,
        options,
        programs,
    };
    for (id, choice) in plan.games.clone() {
        runner.fuzz(id, choice, report)?;
    }
    if let Some(own) = &plan.own {
        reassign::reassign(harness, own, report);
    }
    if let Some(operations) = &plan.operations {
        runner.operations(operations, report)?;
    }
    runner.name_unrun(&plan.fixtures, plan.own.is_some(), report);
    plan.records
        .iter()
        .try_for_each(|pinned| runner.pinned(pinned, report))
}
