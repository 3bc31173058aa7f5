//! What a simulation reached, and each check: of our server's model, or of a document's crowd.

use serde::Serialize;

use super::{Case, Outline, Report, Status, Table, count, plural, scenario};
use crate::base::Seed;
use crate::builtin::simulation::{Check, Coverage, FailedRun, Topic};
use crate::drive::crowd;
use crate::report::language::Language;

#[derive(Serialize)]
pub struct Simulated {
    /// Of the first run. Each further run has the next.
    pub seed: Seed,
    pub runs: u64,
    pub players: usize,
    pub hours: f64,
    pub reached: Coverage,
    pub longest_wait_ms: u64,
    pub failed_runs: u64,
    /// That of the lowest seed.
    pub failure: Option<Reproducible>,
}

#[derive(Serialize)]
pub struct Reproducible {
    #[serde(flatten)]
    pub failure: FailedRun,
    pub reproduce: String,
}

impl Reproducible {
    fn case(&self) -> Case {
        let FailedRun {
            seed,
            check,
            at_ms,
            actions,
            shrunk_actions,
            ..
        } = self.failure;
        let (id, claim) = check.words();
        let seconds = at_ms / 1000;
        let mut body = Outline::new();
        body.fact("Claim", claim)
            .fact("Seed", format!("{seed}, at {}:{:02}:{:02}", seconds / 3600, seconds / 60 % 60, seconds % 60))
            .fact("Shrunk", format!("from {} to {shrunk_actions}", plural(actions as u64, "action")))
            .paragraph(match self.failure.scenario_fails {
                true => "Paste this under a decision of spec/online.md, and `check` fails until the server is mended:",
                false => "This leads a server to the fault. No client is told of it, so no step fails:",
            })
            .code(&self.failure.scenario)
            .command("Reproduce", &self.reproduce);
        Case::new(Status::Fail, id)
            .summary(&self.failure.detail)
            .body(body)
    }
}

impl Simulated {
    fn coverage(&self, outline: &mut Outline) {
        let rows = self
            .reached
            .counts()
            .map(|(words, number)| [words.to_owned(), count(number)]);
        outline.table(Table::new(["Reached", "Times"]).rows(rows));
        let missed = self.reached.counts().filter(|&(_, number)| number == 0);
        let missed: Vec<_> = missed.map(|(words, _)| words).collect();
        if !missed.is_empty() {
            outline.warning(format!(
                "Never reached: {}. Try more players or hours.",
                missed.join(", ")
            ));
        }
        outline.fact(
            "Longest wait for one player",
            format!("{} s", self.longest_wait_ms as f64 / 1e3),
        );
    }
}

impl Report for Simulated {
    fn outline(&self, _: Language) -> Outline {
        let mut outline = Outline::new();
        if let Some(failure) = &self.failure {
            outline.case(failure.case());
            outline.verdict(format!(
                "{} of {} broke a check",
                count(self.failed_runs),
                plural(self.runs, "run")
            ));
            return outline;
        }
        self.coverage(&mut outline);
        for (id, claim) in Check::ALL.map(Check::words) {
            outline.case(Case::new(Status::Pass, id).summary(claim));
        }
        outline.verdict(format!(
            "Every check held through {}: {} of {} h with {}, from seed {}",
            plural(self.reached.of(Topic::Request), "request"),
            plural(self.runs, "run"),
            self.hours,
            plural(self.players as u64, "player"),
            self.seed,
        ));
        outline
    }

    fn passed(&self) -> bool {
        self.failure.is_none()
    }
}

/// A document's crowd on the user's own server.
#[derive(Serialize)]
pub struct Crowded {
    /// Of the first run. Each further run has the next.
    pub seed: Seed,
    pub runs: u64,
    /// The most in one run.
    pub actions: usize,
    #[serde(flatten)]
    pub found: crowd::Simulated,
    pub reproduce: Option<String>,
    /// What is untested fails the run.
    pub strict: bool,
}

impl Crowded {
    fn case(&self, found: &crowd::Found) -> Case {
        let mut body = scenario::step(&found.failure);
        let shrunk = format!(
            "from {} to {}",
            plural(found.actions as u64, "action"),
            found.shrunk_actions
        );
        body.fact("Seed", found.seed)
            .fact("Shrunk", shrunk)
            .paragraph(match (found.failed_replays, found.replays) {
                (_, 0) => "This is what led to it. It was not replayed, since the server is down:"
                    .to_owned(),
                (failed, replays) => format!(
                    "Paste this under a decision. It failed in {failed} of {}:",
                    plural(replays as u64, "replay")
                ),
            })
            .code(&found.scenario)
            .command("Reproduce", self.reproduce.clone().unwrap_or_default());
        Case::new(Status::Fail, found.decision.as_deref().unwrap_or("crowd"))
            .at(&found.failure.file, found.failure.line)
            .body(body)
    }

    fn coverage(&self, outline: &mut Outline) {
        let found = &self.found;
        let actions = found
            .reached
            .iter()
            .map(|(name, &times)| (name.as_str(), times));
        let rows = actions.chain([("two at once", found.races)]);
        let rows = rows.map(|(name, times)| [name.to_owned(), count(times)]);
        outline.table(Table::new(["Action", "Times"]).rows(rows));
        if found.checked.is_empty() && found.unchecked.is_empty() {
            outline.warning("The document has no watch and no `rule.frames`, so only the sequences' own steps were checked.");
        }
    }
}

impl Report for Crowded {
    fn outline(&self, _: Language) -> Outline {
        let mut outline = Outline::new();
        let runs = plural(self.runs, "run");
        for warning in &self.found.warnings {
            outline.warning(warning);
        }
        if let Some(found) = &self.found.failure {
            outline.case(self.case(found));
            outline.verdict(format!(
                "{} of {runs} broke a check",
                count(self.found.failed_runs)
            ));
            return outline;
        }
        self.coverage(&mut outline);
        for decision in &self.found.checked {
            outline.case(Case::new(Status::Pass, decision));
        }
        let untested = &self.found.untested;
        for (name, reason) in untested {
            outline.case(scenario::untested(name, reason, self.strict));
        }
        outline.verdict(format!(
            "{} through {}: {runs} on the {} clock, from seed {}{}",
            if untested.is_empty() {
                "Every check held"
            } else {
                "No check failed"
            },
            plural(self.found.reached.values().sum(), "action"),
            self.found.clock,
            self.seed,
            scenario::count_untested(untested.len()),
        ));
        outline
    }

    fn passed(&self) -> bool {
        self.found.failure.is_none() && (self.found.untested.is_empty() || !self.strict)
    }
}
