//! What a simulation of the built-in server reached, and each check of its model.

use serde::Serialize;

use crate::base::Seed;
use crate::builtin::simulation::{Check, Coverage, FailedRun, Topic};
use crate::play::language::Language;
use crate::report::{Case, Outline, Report, Status, Table, count, plural};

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
