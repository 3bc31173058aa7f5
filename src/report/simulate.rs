//! What a document's crowd reached on a server, and what it broke.

use serde::Serialize;

use super::{Case, Outline, Report, Status, Table, count, plural, scenario};
use crate::base::Seed;
use crate::drive::crowd;
use crate::play::language::Language;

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
        if let Some(games) = found.games {
            outline.note(format!(
                "The server took {}, and {} of {} played out.",
                plural(games.moves, "legal move"),
                count(games.played_out),
                plural(self.runs, "game")
                    + if games.played_out == 1 {
                        " was"
                    } else {
                        " were"
                    },
            ));
        }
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
