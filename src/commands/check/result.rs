//! What `check` found, and how known failures change its verdict.

use serde::Serialize;
use serde_json::Value;

use crate::base::Seed;
use crate::base::text::fold;
use crate::code::CodeCoverage;
use crate::drive;
use crate::finding::known::{CHECK, Known, Stale};
use crate::finding::search::Searched;
use crate::finding::{Finding, TestStatus};
use crate::play::Picture;
use crate::project::Owner;

#[derive(Default, Serialize)]
pub struct Check {
    /// Where the fuzz started.
    pub seed: Seed,
    pub engine: Option<String>,
    pub bot: Option<String>,
    pub decisions: Vec<Tested>,
    /// The fuzz of each game, and each pinned record.
    pub runs: Vec<Run>,
    /// What those found, once for each decision.
    pub failures: Vec<Finding>,
    /// What the fuzz made of the documents' rule code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<CodeCoverage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<Searched>,
    /// Known failures that now pass.
    pub stale: Vec<Stale>,
    /// About the run as a whole. They never fail it.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    /// Tests that a document holds, and that nothing can run.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unrun: Vec<Unrun>,
    /// No engine and no server was under test, so the documents were checked alone.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub alone: bool,
    pub interrupted: bool,
    /// `--only` or `--hands` left tests out.
    #[serde(skip)]
    pub partial: bool,
    /// The general checks that some whole fuzz passed.
    #[serde(skip)]
    pub general_checks: Vec<String>,
}

/// One decision and its own tests.
#[derive(Serialize)]
pub struct Tested {
    pub id: String,
    pub file: String,
    pub line: usize,
    pub status: TestStatus,
    /// How many of its tests passed.
    pub passed: usize,
    /// How many of those only the documents' own code answered.
    pub passed_by_code: usize,
    /// Why the engine was not asked the first of them.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub not_asked: Option<String>,
    /// Under the values of this run, its code says nothing.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub switched_off: bool,
    pub skipped: Vec<Skipped>,
    pub failures: Vec<Failure>,
    /// How far off its timers could have been, if they were checked on the wall clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub tolerance_ms: Option<u64>,
    /// The command that runs only this decision.
    pub rerun: String,
    #[serde(skip)]
    pub rule: String,
    #[serde(skip)]
    pub owner: Owner,
    /// What to say if it turns out to have neither a test nor code.
    #[serde(skip)]
    pub lacks: String,
}

#[derive(Serialize)]
pub struct Unrun {
    pub file: String,
    pub line: usize,
    pub cause: String,
}

#[derive(Serialize)]
pub struct Skipped {
    pub test: String,
    pub reason: String,
    /// The maker wrote the test, and so meant it to run.
    #[serde(skip)]
    pub must_run: bool,
}

const UNTESTED: &str = "untested: ";

impl Skipped {
    /// It stands for a whole decision. `advice` says what would test that.
    pub(super) fn untested(line: usize, advice: &str) -> Self {
        Self::new(None, line, format!("{UNTESTED}{advice}"), true)
    }

    pub fn is_untested(&self) -> bool {
        self.reason.starts_with(UNTESTED)
    }

    pub(super) fn new(
        name: Option<&str>,
        line: usize,
        reason: impl Into<String>,
        must_run: bool,
    ) -> Self {
        Self {
            test: name.map_or_else(|| format!("line {line}"), str::to_owned),
            reason: reason.into(),
            must_run,
        }
    }
}

#[derive(Serialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
pub enum Failure {
    /// Nothing held the subject to the decision.
    Untested {
        cause: String,
    },
    /// A test of the maker's own did not run.
    Skipped(Skipped),
    Example(Box<WrongReply>),
    Scenario(Box<drive::Outcome>),
}

#[derive(Serialize)]
pub struct WrongReply {
    pub name: Option<String>,
    pub file: String,
    pub line: usize,
    pub request: Value,
    pub expected: Value,
    pub actual: Value,
    /// Where the two first differ.
    pub cause: String,
    /// Another value of the decision, whose examples the engine passes.
    pub plays: Option<Value>,
    /// The reply is that of the document's own code, and the engine was not asked.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub by_code: bool,
    /// Of a `game.try` that the engine was asked: the position that it started from.
    #[serde(skip)]
    pub start: Option<Value>,
    /// The options of varying decisions that it was asked under, where they are not the usual ones.
    #[serde(skip)]
    pub setting: serde_json::Map<String, Value>,
    #[serde(skip)]
    pub picture: Option<Picture>,
}

#[derive(Serialize)]
pub struct Run {
    pub id: String,
    pub status: TestStatus,
    /// What was played, or why nothing was.
    pub summary: String,
    pub hands: u64,
    pub moves: u64,
    /// The decisions that it found broken.
    pub breaks: Vec<String>,
}

impl Run {
    /// How the reason starts when a run is skipped for its game. The game's name follows.
    pub const UNPLAYED: &str = "nothing under test plays ";

    pub fn skipped(id: String, reason: impl Into<String>) -> Self {
        Self {
            id,
            status: TestStatus::Skip,
            summary: reason.into(),
            hands: 0,
            moves: 0,
            breaks: Vec::new(),
        }
    }
}

impl Check {
    /// Adds a run. A decision keeps the first finding of each fault.
    pub(super) fn add_run(
        &mut self,
        id: String,
        summary: String,
        (hands, moves): (u64, u64),
        findings: Vec<Finding>,
    ) {
        let mut breaks: Vec<_> = findings
            .iter()
            .map(|finding| finding.decision.clone())
            .collect();
        breaks.dedup();
        let status = if breaks.is_empty() {
            TestStatus::Pass
        } else {
            TestStatus::Fail
        };
        self.runs.push(Run {
            id,
            status,
            summary,
            hands,
            moves,
            breaks,
        });
        for finding in findings {
            if !self
                .failures
                .iter()
                .any(|old| (old.known_as(), old.party) == (finding.known_as(), finding.party))
            {
                self.failures.push(finding);
            }
        }
    }

    pub fn has_trouble(&self) -> bool {
        self.failures
            .iter()
            .any(|finding| finding.trouble.is_some())
    }

    /// What a known-failures file would have to list.
    pub fn failing(&self) -> Vec<String> {
        let has_faults = |id: &str| {
            self.failures
                .iter()
                .any(|found| found.decision == id && found.fault.is_some())
        };
        let decisions = self
            .decisions
            .iter()
            .filter(|tested| tested.status == TestStatus::Fail)
            .filter(|tested| !tested.failures.is_empty() || !has_faults(&tested.id))
            .map(|tested| &tested.id);
        let others = self
            .failures
            .iter()
            .filter(|finding| finding.trouble.is_none())
            .map(Finding::known_as);
        decisions.cloned().chain(others).collect()
    }

    /// Those of them that only the time left over showed. A run that misses one has not cleared it.
    pub fn failing_late(&self) -> Vec<String> {
        let fails_anyway = |id: &str| {
            self.decisions
                .iter()
                .any(|it| it.id == id && !it.failures.is_empty())
        };
        let late = self
            .failures
            .iter()
            .filter(|found| found.is_late && found.trouble.is_none());
        late.filter(|found| !fails_anyway(&found.decision))
            .map(Finding::known_as)
            .collect()
    }

    /// Whether this run shows that a known failure has gone. A part of a run cannot: the failure may
    /// be one that only the fuzz finds.
    pub fn clears(&self, folded_id: &str) -> bool {
        let decisions = self
            .decisions
            .iter()
            .map(|tested| (&tested.id, tested.status));
        let mut tests = decisions.chain(self.runs.iter().map(|run| (&run.id, run.status)));
        let is_whole = !self.partial && !self.interrupted && !self.has_trouble();
        let holds_in_fuzz = self.general_checks.iter().any(|id| id == folded_id)
            && self
                .failures
                .iter()
                .all(|found| found.decision != folded_id);
        is_whole
            && (holds_in_fuzz
                || tests.any(|(id, status)| fold(id) == folded_id && status == TestStatus::Pass))
    }

    pub fn excuse(&mut self, known: &Known) {
        self.stale = Stale::list(known, CHECK, |id| self.clears(id));
        known.excuse(&mut self.failures);
        self.warnings.extend(known.too_wide(&self.failures));
        for run in self
            .runs
            .iter_mut()
            .filter(|run| run.status == TestStatus::Fail)
        {
            let is_known = |id: &String| {
                self.failures
                    .iter()
                    .all(|finding| finding.decision != *id || finding.known)
            };
            if run.breaks.iter().all(is_known) {
                run.status = TestStatus::Known;
            }
        }
        for tested in &mut self.decisions {
            let broke_down = self
                .failures
                .iter()
                .any(|finding| finding.decision == tested.id && !finding.known);
            let is_stale = self
                .stale
                .iter()
                .any(|stale| fold(&stale.id) == fold(&tested.id));
            let is_listed = tested.failures.is_empty() || known.lists(&tested.id);
            if tested.status == TestStatus::Fail && !broke_down && is_listed {
                tested.status = TestStatus::Known;
            } else if is_stale {
                tested.status = TestStatus::Fail;
            }
        }
    }

    pub fn holds(&self) -> bool {
        let mut statuses = self
            .decisions
            .iter()
            .map(|tested| tested.status)
            .chain(self.runs.iter().map(|run| run.status));
        statuses.all(|status| status != TestStatus::Fail)
            && self.failures.iter().all(|finding| finding.known)
            && self.stale.is_empty()
            && self.unrun.is_empty()
            && !self.interrupted
    }
}
