//! Gives each decision its status, once every test has run.

use super::result::{Check, Failure, Skipped, Tested};
use crate::code::CodeCoverage;
use crate::finding::TestStatus;
use crate::finding::verdict::{Passed, Subject, Verdict, verdict};

/// `code` has every claim of the rule code, whether or not a game was played by it.
pub fn settle(report: &mut Check, subject: Subject, code: &CodeCoverage, strict: bool) {
    // A run that was cut short is red already, and its gaps say nothing.
    let strict = strict && !report.interrupted && !report.has_trouble();
    for tested in &mut report.decisions {
        let is_blamed = (report.failures.iter()).any(|found| found.decision == tested.id);
        let has_failed = is_blamed || !tested.failures.is_empty();
        let is_whole = has_failed || weigh(tested, subject, code);
        if strict {
            let gaps = tested.skipped.extract_if(.., |skip| skip.is_makers);
            tested.failures.extend(gaps.map(failure));
        }
        tested.status = match is_whole {
            _ if is_blamed || !tested.failures.is_empty() => TestStatus::Fail,
            true => TestStatus::Pass,
            false => TestStatus::Skip,
        };
    }
}

/// Whether a decision that broke nothing may pass. If not, its `skipped` say why.
fn weigh(tested: &mut Tested, subject: Subject, code: &CodeCoverage) -> bool {
    if tested.skipped.iter().any(|skip| skip.is_makers) {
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
        Verdict::Untested(_) if !tested.is_makers && !tested.skipped.is_empty() => return false,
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
