//! What a run made of the rule code: each decision's count, and the branches that it never took.

use super::{Case, Outline, Status, count, plural};
use crate::base::text::brief;
use crate::code::{CodeCoverage, Evidence, Exercised, MissedBranch, Nearest};
use crate::finding::search::Searched;
use crate::finding::verdict::{Passed, Subject, Verdict, verdict};
use crate::finding::{Finding, Visited};

/// A terminal gets so many of the branches. The JSON and the HTML have them all.
const SHOWN_BRANCHES: usize = 12;

/// Such as "decided 1,204 times, 5 of 6 branches".
pub fn summary(one: &Exercised) -> String {
    let taken = (one.branches - one.never_taken.len().min(one.branches)) as u64;
    match (one.decided, one.branches) {
        (0, _) => "its code decided nothing in this run".to_owned(),
        (times, 0) => format!("decided {}", plural(times, "time")),
        (times, all) => format!(
            "decided {}, took {taken} of {all} branches",
            plural(times, "time")
        ),
    }
}

pub fn never_taken(one: &Exercised) -> Vec<String> {
    let branches = one.never_taken.iter();
    let nearness = |Nearest { comparison, gap }: &Nearest| match gap {
        0.0 => format!("; the sides of {comparison} came level, and no further"),
        _ => format!(
            "; the sides of {comparison} came within {}",
            (gap * 1e4).round() / 1e4
        ),
    };
    branches
        .map(|missed| {
            let nearness = missed.nearest.as_ref().map(nearness).unwrap_or_default();
            format!("line {}: {}{nearness}", missed.line, missed.branch)
        })
        .collect()
}

pub fn search(outline: &mut Outline, searched: &Searched, has_engine: bool) {
    let mut done = Vec::new();
    if searched.moves > 0 {
        done.push(format!(
            "The search for rare positions tried {}",
            plural(searched.moves, "move")
        ));
        done.extend(has_engine.then(|| {
            format!(
                ", and had the engine make {}",
                count(searched.subject_moves)
            )
        }));
        done.push(". ".to_owned());
    }
    if searched.bot_games > 0 {
        done.push(format!(
            "The engine's bots played {}.",
            plural(searched.bot_games, "more game")
        ));
    }
    if !done.is_empty() {
        outline.note(done.concat().trim_end());
    }
    if let Some(lack) = &searched.lack {
        outline.note(format!(
            "The search could change only the moves, as {lack}. With a `load` that restores a whole \
             game it would change the deals and the draws too, and reach far more."
        ));
    }
}

/// A case for each decision that no finding speaks for.
pub fn cases(
    outline: &mut Outline,
    coverage: &CodeCoverage,
    subject: Subject,
    failures: &[Finding],
) {
    // A report of an earlier release has no evidence, and says only what its code decided.
    let subject = match coverage.evidence != Evidence::default() {
        true => subject,
        false => Subject::Nothing,
    };
    let is_sound = |one: &&Exercised| failures.iter().all(|found| found.decision != one.decision);
    for one in coverage.decisions.iter().filter(is_sound) {
        let (status, summary) = match verdict(&one.decision, Passed::default(), subject, coverage) {
            Verdict::Tested => (Status::Pass, summary(one)),
            Verdict::SwitchedOff => (Status::Pass, "switched off by its option".to_owned()),
            Verdict::Untested(_) if one.decided == 0 => (Status::Skip, summary(one)),
            Verdict::Untested(advice) => (Status::Skip, format!("untested: {advice}")),
        };
        let case = Case::new(status, &one.decision).at(&one.file, one.line);
        outline.case(case.summary(summary).unreached(never_taken(one)));
    }
}

pub fn operations(outline: &mut Outline, operations: &[Visited]) {
    for op in operations {
        match op.skipped {
            true => outline.status(
                Status::Skip,
                format!("the engine does not offer `{}`", op.op),
            ),
            false => outline.fact(&op.op, plural(op.inputs, "request")),
        };
    }
}

/// What went unchecked. A faulty engine misses branches for no reason of note.
pub fn gaps(outline: &mut Outline, coverage: &CodeCoverage, has_failures: bool) {
    let decisions = coverage.decisions.iter().filter(|_| !has_failures);
    let missed = decisions.flat_map(|one| {
        // Of code that never decided anything, the news is how near it came.
        let is_shown =
            |(missed, _): &(&MissedBranch, String)| one.decided > 0 || missed.nearest.is_some();
        let branches = one
            .never_taken
            .iter()
            .zip(never_taken(one))
            .filter(is_shown);
        branches.map(|(_, branch)| format!("{}, {branch}", one.decision))
    });
    let mut missed: Vec<String> = missed.collect();
    if !missed.is_empty() {
        let more = missed.len().saturating_sub(SHOWN_BRANCHES);
        missed.truncate(SHOWN_BRANCHES);
        missed.extend((more > 0).then(|| format!("and {more} more, in the JSON and HTML reports")));
        outline
            .note("Branches of the code that were never taken:")
            .bullets(missed);
    }
    let listed = |names: &std::collections::BTreeSet<String>| {
        let quoted: Vec<_> = names.iter().map(|name| format!("`{name}`")).collect();
        quoted.join(", ")
    };
    if let Some(deal) = &coverage.stray_deal {
        let (seed, cause) = (brief(&deal["seed"]), brief(&deal["cause"]));
        outline.warning(format!("With seed {seed}, {cause}."));
    }
    if !coverage.ignored_fields.is_empty() {
        outline.note(format!(
            "Not compared, as the code never mentions it: {}.",
            listed(&coverage.ignored_fields)
        ));
    }
}
