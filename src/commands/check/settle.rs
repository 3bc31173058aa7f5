//! Gives each decision its status, once every test has run.

use super::CheckOptions;
use super::result::{Check, Failure, Skipped, Tested};
use crate::base::error::Error;
use crate::code::CodeCoverage;
use crate::drive::Server;
use crate::finding::TestStatus;
use crate::finding::verdict::{Passed, Subject, Verdict, verdict};
use crate::project::{Harness, Owner};

/// `claims` are those of the rule code, whether or not a game was played by it.
pub fn settle(
    harness: &Harness<'_>,
    options: &CheckOptions<'_>,
    mut claims: Option<CodeCoverage>,
    report: &mut Check,
) -> Result<(), Error> {
    let subject = subject(harness, options, report);
    let is_by_code = |tested: &Tested| tested.passed == tested.passed_by_code;
    report.alone = subject == Subject::Nothing
        && claims.is_some()
        && report.decisions.iter().all(is_by_code)
        && (report.code.is_some() || report.decisions.iter().any(|tested| tested.passed > 0));
    CodeCoverage::join(&mut claims, report.code.clone());
    let code = &claims.unwrap_or_default();
    // A run that was cut short is red already, and its gaps say nothing.
    let strict = options.strict && !report.interrupted && !report.has_trouble();
    for tested in &mut report.decisions {
        let is_blamed = (report.failures.iter()).any(|found| found.decision == tested.id);
        let has_failed = is_blamed || !tested.failures.is_empty();
        let is_whole = has_failed || weigh(tested, subject, code);
        if strict {
            let gaps = tested.skipped.extract_if(.., |skip| skip.must_run);
            tested.failures.extend(gaps.map(failure));
        }
        tested.status = match is_whole {
            _ if is_blamed || !tested.failures.is_empty() => TestStatus::Fail,
            true => TestStatus::Pass,
            false => TestStatus::Skip,
        };
    }
    require_some_test(report)
}

fn subject(harness: &Harness<'_>, options: &CheckOptions<'_>, report: &Check) -> Subject {
    let games = || (report.runs.iter()).filter(|run| run.id.starts_with("fuzz.") && run.hands > 0);
    let has_played = |at_table| {
        report.code.is_some() && games().any(|run| run.id.ends_with(".table") == at_table)
    };
    match (&harness.engine, &options.server) {
        (Some(_), _) if has_played(false) => Subject::Games,
        (_, Some(_)) if has_played(true) => Subject::Table,
        (Some(_), _) => Subject::Answers,
        (_, Some(Server::Url(_) | Server::Command(_))) => Subject::Server,
        _ => Subject::Nothing,
    }
}

/// Whether a decision that broke nothing may pass. If not, its `skipped` say why.
fn weigh(tested: &mut Tested, subject: Subject, code: &CodeCoverage) -> bool {
    if tested.skipped.iter().any(|skip| skip.must_run) {
        return false;
    }
    let passed = Passed {
        by_subject: tested.passed - tested.passed_by_code,
        by_code: tested.passed_by_code,
    };
    let has_claims =
        code.decision(&tested.id).is_some() || !code.evidence.of(&tested.id).is_empty();
    let mut advice = match verdict(&tested.id, passed, subject, code) {
        // An engine may play only a part of a built-in game.
        Verdict::Untested(_) if tested.owner != Owner::Maker && !tested.skipped.is_empty() => {
            return false;
        }
        Verdict::Untested(_) if !has_claims && tested.passed == 0 => tested.lacks.clone(),
        Verdict::Untested(advice) => advice,
        other => {
            tested.switched_off = other == Verdict::SwitchedOff;
            return true;
        }
    };
    if let Some(reason) = tested.not_asked.as_ref().filter(|_| passed.by_subject == 0) {
        advice += &format!(". Only the code answered its example, as {reason}");
    }
    tested.skipped.push(Skipped::untested(tested.line, &advice));
    false
}

fn failure(gap: Skipped) -> Failure {
    match gap.is_untested() {
        true => Failure::Untested { cause: gap.reason },
        false => Failure::Skipped(gap),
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
