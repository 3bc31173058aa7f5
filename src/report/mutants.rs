//! Each mutant, and the test that killed it.

use super::finding::json;
use super::{Case, Outline, Report, Status, Table, count, plural};
use crate::base::text::abridged;
use crate::commands::mutants::{Mutant, Mutants, Survival};
use crate::play::language::Language;

/// The longest plant that the table shows whole.
const PLANT_WIDTH: usize = 28;
/// The same in a maker's game, where a plant quotes code.
const CODE_WIDTH: usize = 64;

impl Report for Mutants {
    fn outline(&self, _: Language) -> Outline {
        let mut outline = Outline::new();
        if let Some(game) = &self.game {
            outline.fact("Game", game);
        }
        let quotes_code = self.mutants.iter().any(|mutant| mutant.plant.contains('`'));
        let width = if quotes_code { CODE_WIDTH } else { PLANT_WIDTH };
        let rows = self.mutants.iter().map(|mutant| {
            let killer = mutant.killed_by.as_ref();
            [
                mutant.id.clone(),
                abridged(&mutant.plant, width),
                killer.map_or(survivor_mark(mutant).to_owned(), |test| {
                    format!("{}:{}", test.file, test.line)
                }),
            ]
        });
        outline.table(Table::new(["Decision", "Mutant", "Killed by"]).rows(rows));
        for (place, mutant) in self.mutants.iter().enumerate() {
            // One example to paste is shown once, with all that it kills.
            let (earlier, later) = (&self.mutants[..place], &self.mutants[place + 1..]);
            let is_alike = |other: &&Mutant| has_same_example(mutant, other);
            let alike: Vec<_> = later.iter().filter(is_alike).collect();
            outline.case(match earlier.iter().find(is_alike) {
                Some(_) => case(mutant, &[]).quiet(),
                None => case(mutant, &alike),
            });
        }
        self.add_unkillable(&mut outline);
        if !self.refused.is_empty() {
            outline.note(format!(
                "Not counted: {} that the rules refuse to start with.",
                plural(
                    self.refused.len() as u64,
                    if quotes_code { "mutant" } else { "value" }
                )
            ));
        }
        if !self.unmutated.is_empty() {
            let number = plural(self.unmutated.len() as u64, "decision");
            let mut ids = Outline::new();
            ids.paragraph(self.unmutated.join(", "));
            outline
                .note(format!(
                    "The tests of {number} were not tried: a mutant needs rule code to change, or a value or a named fault that rule code, a built-in engine or the server plays by."
                ))
                .details("Decisions with no mutant", ids);
        }
        if self.interrupted {
            outline.warning("The run was interrupted. Use --only to run a part of it.");
        }
        let survivors = self.survivors();
        let unmutated = match self.unmutated.len() as u64 {
            0 => String::new(),
            1 => "; 1 decision has no mutant".to_owned(),
            many => format!("; {} have no mutant", plural(many, "decision")),
        };
        let killed = self
            .mutants
            .iter()
            .filter(|one| one.killed_by.is_some())
            .count();
        let unkillable = match self.mutants.len() - killed - survivors {
            0 => String::new(),
            number => format!(", {number} with no difference that an example could show"),
        };
        outline.verdict(format!(
            "{}: {killed} killed, {survivors} survived{unkillable}{unmutated}",
            plural(self.mutants.len() as u64, "mutant"),
        ));
        outline
    }

    fn passed(&self) -> bool {
        !self.interrupted && self.survivors() == 0
    }
}

impl Mutants {
    fn survivors(&self) -> usize {
        self.mutants.iter().filter(|one| one.is_missed()).count()
    }

    fn add_unkillable(&self, outline: &mut Outline) {
        let unkillable = self.mutants.iter().filter_map(|mutant| {
            let Mutant {
                id,
                file,
                line,
                plant,
                ..
            } = mutant;
            Some(format!(
                "{id} ({file}:{line}), {plant}: {}",
                why_unkillable(mutant)?
            ))
        });
        let unkillable: Vec<_> = unkillable.collect();
        if unkillable.is_empty() {
            return;
        }
        outline
            .heading("Survivors that no example was found to kill")
            .bullets(unkillable)
            .note("Such code may be redundant, or may matter only where the search did not reach.");
        if self.lacks_games {
            outline.warning(
                "No game was played, so the only positions searched were those of the examples. Give the code a `rule.start`, or name an engine with --engine.",
            );
        }
    }
}

fn survivor_mark(mutant: &Mutant) -> &'static str {
    match mutant.search.as_deref() {
        Some(Survival::OnlyByChance) => "differs only by chance",
        Some(Survival::NoDifference { .. }) => "no difference found",
        _ => "SURVIVED",
    }
}

fn why_unkillable(mutant: &Mutant) -> Option<String> {
    match mutant.search.as_deref()? {
        Survival::OnlyByChance => Some(
            "it changes only what a draw can give, and an example makes each first choice"
                .to_owned(),
        ),
        Survival::NoDifference { searched } => Some(format!(
            "no difference in {} positions and requests",
            count(*searched as u64)
        )),
        _ => None,
    }
}

fn has_same_example(one: &Mutant, other: &Mutant) -> bool {
    fn example(mutant: &Mutant) -> Option<&String> {
        match mutant.search.as_deref()? {
            Survival::Differs { example, .. } => example.as_ref(),
            _ => None,
        }
    }
    example(one).is_some() && example(one) == example(other) && one.id == other.id
}

/// `alike` are the other survivors that this one's example kills.
fn case(mutant: &Mutant, alike: &[&Mutant]) -> Case {
    let name = format!("{}={}", mutant.id, mutant.plant);
    let case = |status| Case::new(status, name).at(&mutant.file, mutant.line);
    if mutant.killed_by.is_some() {
        return case(Status::Pass).quiet();
    }
    if let Some(reason) = why_unkillable(mutant) {
        return case(Status::Skip).summary(reason).quiet();
    }
    let mut body = Outline::new();
    if let Some(description) = mutant.description {
        body.fact("Fault", description);
    }
    match mutant.search.as_deref() {
        Some(Survival::Differs {
            request,
            rules,
            mutant,
            example,
        }) => {
            if example.is_none() {
                body.fact("Request", json(request));
            }
            body.fact("The rules", json(rules))
                .fact("The mutant", json(mutant));
            if let Some(example) = example {
                body.note("This example kills it. It is derived from the code, so check it against the sources before you paste it:")
                    .code(example);
            }
            if !alike.is_empty() {
                body.note("It also kills these survivors:")
                    .bullets(alike.iter().map(|other| other.plant.clone()));
            }
        }
        Some(_) => {
            body.note("There was no position or request to try it on. Write a first example, or give the code a `rule.start` or a `rule.inputs`.");
        }
        None => {
            body.command("This should fail, and passes", &mutant.reproduce);
        }
    }
    case(Status::Fail)
        .summary("it survives: add a test of this decision that tells the two apart")
        .body(body)
}
