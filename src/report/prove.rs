//! What a proof visited, and what it found.

use super::{Case, Outline, Report, Status, code, count, finding};
use crate::commands::prove::Prove;
use crate::finding::verdict::Subject;
use crate::play::language::Language;

impl Report for Prove {
    fn outline(&self, _: Language) -> Outline {
        let mut outline = Outline::new();
        let shard = self
            .shard
            .map(|shard| format!(", shard {shard}"))
            .unwrap_or_default();
        let sides = match (self.engine.as_deref(), &self.code) {
            (Some(engine), Some(_)) => format!("{engine} against the documents' code"),
            (None, Some(_)) => "the documents' code alone, with no engine to compare".to_owned(),
            (engine, None) => format!(
                "{} against the reference",
                engine.unwrap_or("the built-in engine")
            ),
        };
        outline.heading(format!("{}: {sides}{shard}", self.game));
        for domain in &self.domains {
            match domain.skipped {
                true => outline.status(
                    Status::Skip,
                    format!(
                        "{}: the engine does not offer `{}`",
                        domain.summary, domain.op
                    ),
                ),
                false => outline.fact(
                    &domain.op,
                    format!("{} {}", count(domain.inputs), domain.summary),
                ),
            };
        }
        for found in &self.failures {
            outline.case(finding::case(found));
        }
        if let Some(coverage) = &self.code {
            // A proof is of some operations, and has nothing to say of the other decisions.
            let mut reached = coverage.clone();
            reached.decisions.retain(|one| one.decided > 0);
            code::cases(
                &mut outline,
                &reached,
                (self.engine.as_ref()).map_or(Subject::Nothing, |_| Subject::Games),
                &self.failures,
            );
            code::gaps(&mut outline, &reached, !self.failures.is_empty());
            outline.documents();
        }
        for stale in &self.stale {
            outline.case(finding::stale_case(stale));
        }
        let is_alone = self.engine.is_none() && self.code.is_some();
        if self.failures.is_empty() && !self.interrupted {
            let status = if is_alone { Status::Skip } else { Status::Pass };
            outline.case(Case::new(status, format!("prove.{}", self.game)).quiet());
        }
        let traced: u64 = self
            .failures
            .iter()
            .filter(|found| found.trouble.is_none())
            .map(|found| found.count)
            .sum();
        if traced < self.mismatches {
            outline.note(format!(
                "Every mismatch was counted, and {} of them were traced to a decision.",
                count(traced)
            ));
        }
        if self.quick {
            outline.warning("This is not the full proof: --quick tries every trick, with only a few hands each.");
        }
        if self.stopped_early {
            outline
                .warning("The proof stopped early, once it had shrunk the faults that it found.");
        }
        if self.interrupted {
            outline.warning("The proof was interrupted. Use --shard to run it in parts.");
        }
        let inputs: u64 = self.domains.iter().map(|domain| domain.inputs).sum();
        let mismatches = match self.mismatches {
            0 => "no mismatch".to_owned(),
            1 => "1 mismatch".to_owned(),
            many => format!("{} mismatches", count(many)),
        };
        let found = finding::tally(&self.failures)
            .map(|tally| format!(": {tally}"))
            .unwrap_or_default();
        let inputs = count(inputs);
        outline.verdict(match is_alone && self.failures.is_empty() {
            true => format!("{inputs} inputs answered by the code, and compared with nothing"),
            false => format!("{inputs} inputs compared, {mismatches}{found}"),
        });
        outline
    }

    fn passed(&self) -> bool {
        !self.interrupted
            && self.stale.is_empty()
            && self.failures.iter().all(|finding| finding.known)
    }
}
