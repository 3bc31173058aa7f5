//! A decision's own tests: its examples, its saved cases and its scenarios.

use super::CheckOptions;
use super::programs::Programs;
use super::result::{Check, Failure, Skipped, Tested};
use crate::base::error::Error;
use crate::base::text::fold;
use crate::drive::{self, Outcome, Suite};
use crate::finding::TestStatus;
use crate::project::fixtures::SavedCase;
use crate::project::{Harness, Owner, refuse_slips};
use crate::spec::{Decision, Example, Values, show};

fn untested(harness: &Harness<'_>, options: &CheckOptions<'_>, decision: &Decision) -> Tested {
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
        owner: harness.project.owner(&decision.id),
        lacks: "it has no examples, no scenarios and no code".to_owned(),
        tolerance_ms: None,
        rerun: options.rerun(harness, &decision.id),
        rule: decision.wording(),
    }
}

pub fn test_examples(
    harness: &Harness<'_>,
    options: &CheckOptions<'_>,
    programs: &mut Programs<'_>,
    decision: &Decision,
    cases: &[SavedCase],
    suite: &Suite,
) -> Result<Tested, Error> {
    let mut tested = untested(harness, options, decision);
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
    // A stand-in has only the case that it stands in for.
    let is_written = harness.spec.decision(&decision.id).is_some();
    let is_its = |case: &&SavedCase| {
        fold(&case.decision) == fold(&decision.id) && (is_written || case.file == decision.file)
    };
    for case in cases.iter().filter(is_its) {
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
    if options.server.is_none() {
        for scenario in &scenarios {
            let must_run =
                harness.project.scenario_owner(&decision.id, scenario.line) == Owner::Maker;
            let reason = "no server is under test";
            let skipped = Skipped::new(scenario.name.as_deref(), scenario.line, reason, must_run);
            tested.skipped.push(skipped);
        }
    }
    let has_no_test = examples.is_empty() && scenarios.is_empty();
    if has_no_test && suite.guards(&decision.id) {
        "no scenario gave its watch or its `rule.frames` anything to look at"
            .clone_into(&mut tested.lacks);
        if options.server.is_none() {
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

/// A breached watch may belong to a decision that `--only` left out. It is reported all the same.
pub fn add_scenario(
    harness: &Harness<'_>,
    options: &CheckOptions<'_>,
    report: &mut Check,
    outcome: Outcome,
) {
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
            report.decisions.push(untested(harness, options, decision));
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
            let must_run = !report.interrupted
                && harness
                    .project
                    .scenario_owner(&outcome.decision, outcome.line)
                    == Owner::Maker;
            let skipped = Skipped::new(Some(&outcome.scenario), outcome.line, reason, must_run);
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
                tested.rerun = options.rerun(harness, &host.id);
            }
            tested.failures.push(Failure::Scenario(Box::new(outcome)));
        }
    }
}
