//! What a fuzz reached, and what it found.

use super::{Case, Outline, Report, Status, Table, code, count, finding, plural};
use crate::base::text::excerpt;
use crate::commands::fuzz::Fuzz;
use crate::finding::TestStatus;
use crate::finding::verdict::Subject;
use crate::play::language::Language;
use crate::play::own::UNNAMED;

impl Report for Fuzz {
    fn outline(&self, _: Language) -> Outline {
        let mut outline = Outline::new();
        let shard = self
            .shard
            .map(|shard| format!(", shard {shard}"))
            .unwrap_or_default();
        let game = self.engine.as_ref().filter(|_| self.game == UNNAMED);
        let game = excerpt(game.unwrap_or(&self.game));
        outline.heading(format!("Fuzz of {game} from seed {}{shard}", self.seed));
        let engine = self.engine.as_ref().filter(|_| self.game != UNNAMED);
        let engine = engine.map(|engine| match self.replies {
            0 => engine.clone(),
            replies => format!("{engine}, {} compared", plural(replies, "answer")),
        });
        for (label, name) in [
            ("Engine", &engine),
            ("Bot", &self.bot),
            ("Reference", &self.reference),
        ] {
            if let Some(name) = name {
                outline.fact(label, name);
            }
        }
        if !self.settings.is_empty() {
            outline.fact("With", &self.settings);
        }
        if self.is_table {
            outline.fact("Server", "at a live table");
        }
        code::operations(&mut outline, &self.operations);
        if let Some(coverage) = &self.code {
            code::cases(
                &mut outline,
                coverage,
                match (&self.engine, self.is_table) {
                    (Some(_), _) => Subject::Games,
                    (None, true) => Subject::Table,
                    (None, false) => Subject::Nothing,
                },
                &self.failures,
            );
        }
        if !self.coverage.is_empty() {
            self.show_coverage(&mut outline);
        }
        // Where an outside engine only answers questions, these checks are of ours, and say nothing of it.
        if self.replies == 0 {
            self.show_checks(&mut outline);
        }
        if !self.skipped.is_empty() {
            let skipped = plural(self.skipped.len() as u64, "operation");
            outline.status(
                Status::Skip,
                format!(
                    "{skipped} skipped, as the engine does not offer them: {}",
                    self.skipped.join(", ")
                ),
            );
        }
        for found in &self.failures {
            outline.case(finding::case(found));
        }
        if let Some(searched) = &self.search {
            code::search(&mut outline, searched, self.engine.is_some());
        }
        if let Some(coverage) = &self.code {
            code::gaps(&mut outline, coverage, !self.failures.is_empty());
            outline.documents();
        }
        if self.failures.is_empty() && !self.interrupted {
            outline.case(Case::new(Status::Pass, format!("fuzz.{}", self.game)).quiet());
        }
        if !self.unplayed.is_empty() {
            outline.warning(format!("Too few games to play {}.", self.unplayed));
        }
        if self.interrupted {
            outline.warning("The run was interrupted.");
        } else if !self.complete && self.checks.iter().any(|checked| checked.count > 0) {
            outline.warning("The run stopped early, so not every game was played.");
        }
        if let Some(resume) = &self.resume {
            outline.command("Resume", resume);
        }
        let found = finding::tally(&self.failures).unwrap_or_else(|| "no failure".to_owned());
        let requests: u64 = self.operations.iter().map(|op| op.inputs).sum();
        let mut done = Vec::new();
        if self.hands > 0 || requests == 0 {
            done.extend([plural(self.hands, self.unit()), plural(self.moves, "move")]);
        }
        done.extend((requests > 0).then(|| plural(requests, "request")));
        outline.verdict(format!("{}: {found}", done.join(", ")));
        outline
    }

    fn passed(&self) -> bool {
        !self.interrupted && self.failures.iter().all(|finding| finding.known)
    }
}

impl Fuzz {
    /// A maker's game is played whole, and may have no hands.
    fn unit(&self) -> &'static str {
        if self.coverage.is_empty() {
            "game"
        } else {
            "hand"
        }
    }

    fn show_coverage(&self, outline: &mut Outline) {
        let (reached, missed): (Vec<_>, Vec<_>) =
            self.coverage.iter().partition(|point| point.count > 0);
        if !reached.is_empty() {
            let rows = reached
                .iter()
                .map(|point| [point.group.clone(), point.name.clone(), count(point.count)]);
            outline.table(Table::new(["Kind", "Reached", "Times"]).rows(rows));
        }
        let missed: Vec<_> = missed
            .iter()
            .map(|point| format!("{} ({})", point.name, point.group))
            .collect();
        match missed.is_empty() {
            true => outline.note("Never reached: none."),
            false => outline.warning(format!("Never reached: {}.", missed.join(", "))),
        };
    }

    /// A check that failed is shown by its finding.
    fn show_checks(&self, outline: &mut Outline) {
        for checked in &self.checks {
            let (status, summary) = match checked.status {
                TestStatus::Fail | TestStatus::Known => continue,
                TestStatus::Pass => (Status::Pass, plural(checked.count, checked.check.unit())),
                TestStatus::Skip if self.hands == 0 => {
                    (Status::Skip, "no game was finished".to_owned())
                }
                TestStatus::Skip => (Status::Skip, format!("needs {}", checked.check.needs())),
            };
            outline.case(Case::new(status, checked.check.id()).summary(summary));
        }
        if self.lacks_redeals() {
            outline.status(
                Status::Skip,
                "encoded leaks: the engine could not be started from a position with other secrets",
            );
        }
        if (1..self.hands).contains(&self.inspected) && !self.is_table {
            outline.note(format!(
                "Views, loading, near misses and a second playing were checked in {} of {}; --thorough checks all.",
                count(self.inspected),
                plural(self.hands, self.unit()),
            ));
        }
    }
}
