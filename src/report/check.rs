//! The verdict of `check`: a line for each document and run, and each failure in full.

use std::collections::{BTreeMap, BTreeSet};

use super::{Case, Outline, Report, Status, code, finding, plural, scenario};
use crate::commands::check::{Check, Failure, Run, Skipped, Tested, Unrun, WrongReply};
use crate::drive::Status as Played;
use crate::finding::known::Stale;
use crate::finding::{Finding, TestStatus};
use crate::play::GeneralCheck;
use crate::play::language::Language;

const ALONE: &str = "No engine or server is under test, so the documents are checked alone.";

/// With no more decisions than this, each gets a line even when it passes.
const FEW: usize = 12;
/// A decision shows this many of its failing tests. The JSON has them all.
const SHOWN_FAILURES: usize = 2;

fn status(standing: TestStatus) -> Status {
    match standing {
        TestStatus::Pass => Status::Pass,
        TestStatus::Fail => Status::Fail,
        TestStatus::Skip => Status::Skip,
        TestStatus::Known => Status::Known,
    }
}

/// "1 failed, 40 passed", and the status that stands for them all.
fn tally(standings: impl Iterator<Item = TestStatus> + Clone) -> (Status, String) {
    let kinds = [
        (TestStatus::Fail, "failed"),
        (TestStatus::Known, "known"),
        (TestStatus::Pass, "passed"),
        (TestStatus::Skip, "skipped"),
    ];
    let counted = kinds.map(|(kind, word)| {
        (
            kind,
            standings
                .clone()
                .filter(|&standing| standing == kind)
                .count(),
            word,
        )
    });
    let present: Vec<_> = counted
        .iter()
        .filter(|(_, number, _)| *number > 0)
        .collect();
    let words: Vec<_> = present
        .iter()
        .map(|(_, number, word)| format!("{number} {word}"))
        .collect();
    (
        present
            .first()
            .map_or(Status::Skip, |(kind, ..)| status(*kind)),
        words.join(", "),
    )
}

impl Report for Check {
    fn outline(&self, _: Language) -> Outline {
        let mut outline = Outline::new();
        if self.alone {
            outline.note(ALONE);
        }
        for (label, name) in [("Engine", &self.engine), ("Bot", &self.bot)] {
            if let Some(name) = name {
                outline.fact(label, name);
            }
        }
        let is_stale = |tested: &&Tested| {
            self.stale
                .iter()
                .any(|stale| stale.id.eq_ignore_ascii_case(&tested.id))
        };
        for tested in self.decisions.iter().filter(|tested| !is_stale(tested)) {
            outline.case(self.decision_case(tested));
        }
        let is_stray = |found: &&Finding| {
            !self
                .decisions
                .iter()
                .any(|tested| tested.id == found.decision)
        };
        for found in self.failures.iter().filter(is_stray) {
            outline.case(finding::case(found));
        }
        for Unrun { file, line, cause } in &self.unrun {
            outline.case(
                Case::new(Status::Fail, "unrun")
                    .at(file, *line)
                    .summary(cause),
            );
        }
        for stale in &self.stale {
            outline.case(finding::stale_case(stale));
        }
        self.add_skips(&mut outline);
        if self.decisions.len() > FEW {
            for document in self.documents().filter(|document| !is_untouched(document)) {
                let (status, words) = tally(document.iter().map(|tested| tested.status));
                outline.status(status, format!("{}: {words}", document[0].file));
            }
        }
        self.add_runs(&mut outline);
        self.add_untouched(&mut outline);
        self.add_tolerance(&mut outline);
        if let Some(searched) = &self.search {
            code::search(&mut outline, searched, self.engine.is_some());
        }
        if let Some(coverage) = &self.code {
            code::gaps(&mut outline, coverage, !self.failures.is_empty());
        }
        for warning in &self.warnings {
            outline.warning(warning);
        }
        if self.interrupted {
            outline.warning("The run was interrupted. Use --only to run a part of it.");
        }
        outline.documents().verdict(self.verdict());
        outline
    }

    fn passed(&self) -> bool {
        self.holds()
    }
}

/// Nothing under test has a part in this document, and the maker wrote none of its tests.
fn is_untouched(document: &[Tested]) -> bool {
    document.iter().all(|tested| {
        tested.status == TestStatus::Skip && tested.skipped.iter().all(|skip| !skip.must_run)
    })
}

/// The game of a run that was skipped because nothing under test plays it.
fn unplayed_game(run: &Run) -> Option<&str> {
    run.summary
        .strip_prefix(Run::UNPLAYED)
        .filter(|_| run.status == TestStatus::Skip)
}

impl Check {
    fn documents(&self) -> impl Iterator<Item = &[Tested]> {
        self.decisions.chunk_by(|one, next| one.file == next.file)
    }

    /// One line for all the documents and games in which nothing under test has a part.
    fn add_untouched(&self, outline: &mut Outline) {
        let documents = self
            .documents()
            .filter(|document| self.decisions.len() > FEW && is_untouched(document));
        let files: Vec<&str> = documents
            .map(|document| document[0].file.as_str())
            .collect();
        let games: BTreeSet<&str> = self.runs.iter().filter_map(unplayed_game).collect();
        let mut parts = Vec::new();
        if !files.is_empty() {
            parts.push(files.join(", "));
        }
        if !games.is_empty() {
            parts.push(format!(
                "the fuzz and records of {}",
                Vec::from_iter(games).join(", ")
            ));
        }
        if !parts.is_empty() {
            let why = if self.has_trouble() {
                "not reached"
            } else {
                "not played by what is under test"
            };
            outline.status(Status::Skip, format!("{why}: {}", parts.join("; ")));
        }
    }

    fn decision_case(&self, tested: &Tested) -> Case {
        let case = Case::new(status(tested.status), &tested.id).at(&tested.file, tested.line);
        let findings: Vec<&Finding> = self
            .failures
            .iter()
            .filter(|found| found.decision == tested.id)
            .collect();
        match tested.status {
            TestStatus::Fail => case
                .summary(what_failed(tested, &findings))
                .body(failure_body(tested, &findings)),
            TestStatus::Known => case.summary(what_failed(tested, &findings)),
            TestStatus::Pass | TestStatus::Skip => {
                let counted = self
                    .code
                    .as_ref()
                    .and_then(|code| code.decision(&tested.id));
                let tests = match (tested.passed, tested.skipped.as_slice()) {
                    _ if tested.switched_off => Some("switched off by its option".to_owned()),
                    (_, [.., last]) if last.is_untested() => Some(last.reason.clone()),
                    (0, []) if counted.is_some() => None,
                    (0, []) if self.alone => Some("the code plays by its value".to_owned()),
                    (0, []) => Some("another value would not fit what was played".to_owned()),
                    (0, [first, ..]) => Some(first.reason.clone()),
                    (_, []) => Some(self.passed_tests(tested)),
                    (_, skipped) => Some(format!(
                        "{}, and {} skipped",
                        self.passed_tests(tested),
                        skipped.len()
                    )),
                };
                let counted =
                    counted.filter(|_| tested.status == TestStatus::Pass && !tested.switched_off);
                let parts: Vec<_> = tests
                    .into_iter()
                    .chain(counted.map(code::summary))
                    .chain(
                        tested
                            .tolerance_ms
                            .map(|ms| format!("timers to within {ms} ms")),
                    )
                    .collect();
                let case = case
                    .summary(parts.join("; "))
                    .unreached(counted.map(code::never_taken).unwrap_or_default());
                // A program's breakdown is the news, and not each decision that it left untested.
                let is_left = self.has_trouble() && tested.status == TestStatus::Skip;
                if self.decisions.len() > FEW || is_left {
                    case.quiet()
                } else {
                    case
                }
            }
        }
    }

    /// With who answered them, if the code did and an engine might have.
    fn passed_tests(&self, tested: &Tested) -> String {
        let tests = plural(tested.passed as u64, "test");
        match tested.passed_by_code {
            _ if self.engine.is_none() => tests,
            0 if self.code.is_none() => tests,
            0 => format!("{tests} of the engine"),
            all if all == tested.passed => format!("{tests} of the code alone"),
            some => format!("{tests}, {some} of the code alone"),
        }
    }

    fn add_tolerance(&self, outline: &mut Outline) {
        let tolerances = (self.decisions.iter()).filter_map(|tested| tested.tolerance_ms);
        if let Some(ms) = tolerances.clone().max() {
            outline.note(format!(
                "The timers of {} were checked on the wall clock, to within {ms} ms. \
                 A virtual clock checks them to the millisecond.",
                plural(tolerances.count() as u64, "decision")
            ));
        }
    }

    /// Skipped tests by reason, with their decisions. A document that nothing under test has any
    /// part in is left to [`Self::add_untouched`].
    fn add_skips(&self, outline: &mut Outline) {
        let mut by_reason = BTreeMap::<&str, Vec<String>>::new();
        // In a short run, a document that is skipped whole already has a line for each decision.
        let concerned = self
            .documents()
            .filter(|document| match self.decisions.len() > FEW {
                true => !is_untouched(document),
                false => {
                    self.has_trouble()
                        || document
                            .iter()
                            .any(|tested| tested.status != TestStatus::Skip)
                }
            });
        for tested in concerned.flatten() {
            let has_line = |skip: &&Skipped| skip.is_untested() && self.decisions.len() <= FEW;
            for skip in tested.skipped.iter().filter(|skip| !has_line(skip)) {
                let is_partial =
                    tested.status != TestStatus::Skip && !skip.test.starts_with("line ");
                let name = if is_partial {
                    format!("{} ({})", tested.id, skip.test)
                } else {
                    tested.id.clone()
                };
                by_reason.entry(&skip.reason).or_default().push(name);
            }
        }
        for (reason, mut names) in by_reason {
            let tests = plural(names.len() as u64, "test");
            names.dedup();
            match self.has_trouble() {
                true => outline.status(Status::Skip, format!("{tests}: {reason}")),
                false => outline.status(
                    Status::Skip,
                    format!("{tests}, as {reason}: {}", names.join(", ")),
                ),
            };
        }
    }

    fn add_runs(&self, outline: &mut Outline) {
        let is_brief = self.decisions.len() + self.runs.len() > FEW;
        let is_fuzz = |run: &&Run| run.id.starts_with("fuzz.");
        for run in &self.runs {
            let case = Case::new(status(run.status), &run.id).summary(run_summary(&[run]));
            let is_quiet = is_brief || unplayed_game(run).is_some();
            outline.case(if is_quiet { case.quiet() } else { case });
        }
        if !is_brief {
            return;
        }
        let played = self.runs.iter().filter(|run| unplayed_game(run).is_none());
        let (fuzzed, pinned): (Vec<&Run>, Vec<&Run>) = played.partition(is_fuzz);
        let kind = |run: &Run| run.id.splitn(3, '.').take(2).collect::<Vec<_>>().join(".");
        for group in fuzzed.chunk_by(|one, next| kind(one) == kind(next)) {
            let (status, _) = tally(group.iter().map(|run| run.status));
            outline.status(
                status,
                format!("{}: {}", kind(group[0]), run_summary(group)),
            );
        }
        if !pinned.is_empty() {
            let (status, words) = tally(pinned.iter().map(|run| run.status));
            outline.status(status, format!("pinned records: {words}"));
        }
        for run in pinned.iter().filter(|run| run.status == TestStatus::Fail) {
            outline.status(
                Status::Fail,
                format!("{}: breaks {}", run.id, run.breaks.join(", ")),
            );
        }
    }

    fn verdict(&self) -> String {
        let (_, decisions) = tally(self.decisions.iter().map(|tested| tested.status));
        let mut parts = Vec::new();
        if !self.decisions.is_empty() {
            parts.push(format!(
                "{}: {decisions}",
                plural(self.decisions.len() as u64, "decision")
            ));
        }
        let is_other = |found: &&Finding| {
            !found.known
                && self
                    .decisions
                    .iter()
                    .all(|tested| tested.id != found.decision)
        };
        let others: BTreeSet<&str> = (self.failures.iter().filter(is_other))
            .map(|found| found.decision.as_str())
            .collect();
        let general = others
            .iter()
            .filter(|id| GeneralCheck::named(id).is_some())
            .count();
        let is_listed = |stale: &&Stale| {
            (self.decisions.iter()).any(|tested| tested.id.eq_ignore_ascii_case(&stale.id))
        };
        let stale = self.stale.iter().filter(|stale| !is_listed(stale)).count();
        for (number, noun) in [
            (general, "general check"),
            (
                others.len() - general + stale + self.unrun.len(),
                "other check",
            ),
        ] {
            parts.extend((number > 0).then(|| format!("{} failed", plural(number as u64, noun))));
        }
        for (start, noun, verb) in [
            ("fuzz.", "hand", "fuzzed"),
            ("pinned.", "record", "replayed"),
        ] {
            let hands = self
                .runs
                .iter()
                .filter(|run| run.id.starts_with(start))
                .map(|run| run.hands)
                .sum();
            if hands > 0 {
                parts.push(format!("{} {verb}", plural(hands, noun)));
            }
        }
        parts.extend(
            self.alone
                .then(|| "the documents alone, with nothing under test".to_owned()),
        );
        parts.join("; ")
    }
}

fn run_summary(runs: &[&Run]) -> String {
    let sum = |part: fn(&Run) -> u64| runs.iter().copied().map(part).sum::<u64>();
    let played = (sum(|run| run.hands) > 0).then(|| {
        format!(
            "{}, {}",
            plural(sum(|run| run.hands), "hand"),
            plural(sum(|run| run.moves), "move")
        )
    });
    let mut breaks: Vec<&str> = runs
        .iter()
        .flat_map(|run| &run.breaks)
        .map(String::as_str)
        .collect();
    breaks.sort_unstable();
    breaks.dedup();
    let breaks = (!breaks.is_empty()).then(|| format!("broken: {}", breaks.join(", ")));
    let remark = runs
        .iter()
        .map(|run| run.summary.clone())
        .find(|summary| !summary.is_empty());
    [played, breaks, remark]
        .into_iter()
        .flatten()
        .collect::<Vec<_>>()
        .join("; ")
}

fn is_skip(failure: &Failure) -> bool {
    matches!(failure, Failure::Skipped(_))
}

fn what_failed(tested: &Tested, findings: &[&Finding]) -> String {
    let by_examples = tested.failures.iter().find_map(|failure| match failure {
        Failure::Example(wrong) => wrong.plays.as_ref(),
        _ => None,
    });
    let plays = findings
        .iter()
        .find_map(|found| found.plays.as_ref())
        .or(by_examples);
    match (plays, tested.failures.as_slice(), findings) {
        (Some(value), ..) => finding::plays(value),
        (_, [Failure::Untested { cause }], _) => cause.clone(),
        (_, [Failure::Skipped(skip), ..], []) if tested.failures.iter().all(is_skip) => {
            format!(
                "{} did not run, as {}",
                plural(tested.failures.len() as u64, "test"),
                skip.reason
            )
        }
        (_, [], [found, ..]) => finding::summary(found),
        (_, failures, _) => format!(
            "{} of {} failed",
            failures.len(),
            plural((tested.passed + failures.len()) as u64, "test")
        ),
    }
}

fn failure_body(tested: &Tested, findings: &[&Finding]) -> Outline {
    let mut body = Outline::new();
    if matches!(tested.failures.as_slice(), [Failure::Untested { .. }]) && findings.is_empty() {
        return body;
    }
    if let Some(rule) = finding::first_paragraph(&tested.rule) {
        body.quote(rule);
    }
    for failure in tested.failures.iter().take(SHOWN_FAILURES) {
        match failure {
            Failure::Untested { cause } => body.paragraph(cause),
            Failure::Skipped(skip) => body.paragraph(format!(
                "This test did not run ({}): {}. --no-strict lets it be skipped",
                skip.test, skip.reason
            )),
            Failure::Example(wrong) => body.append(wrong_reply(wrong)),
            Failure::Scenario(outcome) => match &outcome.status {
                Played::Fail(failure) => body.append(scenario::failure(outcome, failure)),
                _ => &mut body,
            },
        };
    }
    if tested.failures.len() > SHOWN_FAILURES {
        body.note(format!(
            "{} more in the JSON report.",
            tested.failures.len() - SHOWN_FAILURES
        ));
    }
    if !tested.failures.is_empty() {
        body.command("Rerun", &tested.rerun);
    }
    for found in findings {
        if !tested.failures.is_empty() {
            body.paragraph(format!("In play: {}", finding::summary(found)));
        }
        body.append(finding::evidence(found));
    }
    body
}

fn wrong_reply(wrong: &WrongReply) -> Outline {
    let mut body = Outline::new();
    let name = wrong
        .name
        .as_ref()
        .filter(|&name| *name != wrong.file)
        .map(|name| format!(" ({name})"))
        .unwrap_or_default();
    body.paragraph(format!(
        "The example at {}:{}{name}{}",
        wrong.file,
        wrong.line,
        if wrong.by_code {
            " and the document's own code disagree"
        } else {
            ""
        }
    ));
    if let Some(picture) = &wrong.picture {
        body.picture(picture.clone());
    }
    body.fact("Request", finding::json(&wrong.request))
        .fact("Expected", finding::json(&wrong.expected))
        .fact("Actual", finding::json(&wrong.actual))
        .fact("Cause", &wrong.cause);
    body
}
