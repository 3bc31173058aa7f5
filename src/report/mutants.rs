//! The examples that would kill the survivors, and the test that killed each other mutant.

use super::finding::json;
use super::{Case, Outline, Report, Status, Table, count, plural};
use crate::base::text::abridged;
use crate::commands::mutants::{Mutant, Mutants, Suggestion, Survival};
use crate::play::language::Language;

/// The longest plant that the table shows whole.
const PLANT_WIDTH: usize = 28;
/// The same in a maker's game, where a plant quotes code.
const CODE_WIDTH: usize = 64;
/// A run of more mutants of code, in several decisions, is summed up by decision.
const MOST_LISTED: usize = 40;
/// So many examples stand first, whatever their decisions.
const LEADING: usize = 5;

impl Report for Mutants {
    fn outline(&self, _: Language) -> Outline {
        let mut outline = Outline::new();
        if let Some(game) = &self.game {
            outline.fact("Game", game);
        }
        let quotes_code = self.mutants.iter().any(|mutant| mutant.plant.contains('`'));
        let is_long =
            quotes_code && self.mutants.len() > MOST_LISTED && self.by_decision().count() > 1;
        self.add_examples(&mut outline);
        let each = self.each_mutant(if quotes_code { CODE_WIDTH } else { PLANT_WIDTH });
        if is_long {
            let mut folded = Outline::new();
            folded.table(each.clone());
            outline
                .table(self.each_decision())
                .data(each)
                .details("Each mutant", folded)
                .note("To see each mutant of a decision, name it with --only.");
        } else {
            outline.table(each);
        }
        for (index, mutant) in self.mutants.iter().enumerate() {
            let example = self.examples.iter().find(|one| one.kills.contains(&index));
            outline.case(case(mutant, example));
        }
        self.add_unkillable(&mut outline, is_long);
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
        let unmutated = match self.unmutated.len() as u64 {
            0 => String::new(),
            1 => "; 1 decision has no mutant".to_owned(),
            many => format!("; {} have no mutant", plural(many, "decision")),
        };
        let [killed, survivors, unkillable] = tally(&self.mutants);
        let unkillable = match unkillable {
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
        !self.interrupted && !self.mutants.iter().any(Mutant::is_missed)
    }
}

impl Mutants {
    fn by_decision(&self) -> impl Iterator<Item = &[Mutant]> {
        self.mutants.chunk_by(|one, other| one.id == other.id)
    }

    fn each_mutant(&self, width: usize) -> Table {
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
        Table::new(["Decision", "Mutant", "Killed by"]).rows(rows)
    }

    fn each_decision(&self) -> Table {
        let rows = self.by_decision().map(|mutants| {
            let [killed, survived, unkillable] = tally(mutants).map(|number| count(number as u64));
            [mutants[0].id.clone(), killed, survived, unkillable]
        });
        Table::new(["Decision", "Killed", "Survived", "No example found"]).rows(rows)
    }

    fn add_examples(&self, outline: &mut Outline) {
        if self.examples.is_empty() {
            return;
        }
        let (leading, others) = self.examples.split_at(self.examples.len().min(LEADING));
        let worth = |examples: &[Suggestion]| {
            let kills = examples.iter().map(|one| one.kills.len() as u64).sum();
            let number = plural(examples.len() as u64, "example");
            format!("{number} to kill {}", plural(kills, "survivor"))
        };
        outline.heading(format!("Start here: {}", worth(leading))).note(
            "Each is derived from the code, so check it against the sources. Then paste it into the `examples` of its decision.",
        );
        self.add_by_decision(outline, leading);
        if !others.is_empty() {
            outline.heading(format!("The rest: {}", worth(others)));
            self.add_by_decision(outline, others);
        }
    }

    /// A block of YAML for each decision, in the order of their first examples.
    fn add_by_decision(&self, outline: &mut Outline, examples: &[Suggestion]) {
        let mut left = Vec::from_iter(examples);
        while let Some(&Suggestion { id, file, line, .. }) = left.first() {
            let lines = left.extract_if(.., |one| one.id == *id).map(|one| {
                // A comment must stay on one line.
                let plant =
                    Vec::from_iter(self.mutants[one.kills[0]].plant.split_whitespace()).join(" ");
                let kills = and_more(&abridged(&plant, CODE_WIDTH), one.kills.len());
                format!("# kills: {kills}\n{}", one.example)
            });
            let yaml = Vec::from_iter(lines).join("\n");
            outline
                .status(Status::Fail, format!("{id}  {file}:{line}"))
                .code(yaml);
        }
    }

    fn add_unkillable(&self, outline: &mut Outline, is_long: bool) {
        let mut groups: Vec<(String, Vec<&Mutant>)> = Vec::new();
        for mutant in &self.mutants {
            let Some(why) = why_unkillable(mutant) else {
                continue;
            };
            let mut known = groups.iter_mut();
            match known.find(|(same, all)| is_long && *same == why && all[0].id == mutant.id) {
                Some((_, all)) => all.push(mutant),
                None => groups.push((why, vec![mutant])),
            }
        }
        if groups.is_empty() {
            return;
        }
        let bullets = groups.iter().map(|(why, all)| {
            let Mutant {
                id,
                file,
                line,
                plant,
                ..
            } = all[0];
            format!(
                "{id} ({file}:{line}), {}: {why}",
                and_more(plant, all.len())
            )
        });
        outline
            .heading("Survivors that no example was found to kill")
            .bullets(bullets)
            .note("Such code may be redundant, or may matter only where the search did not reach.");
        if self.lacks_games {
            outline.warning(
                "No game was played, so the only positions searched were those of the examples. Give the code a `rule.start`, or name an engine with --engine.",
            );
        }
    }
}

/// How many were killed, how many survived, and how many no example could kill.
fn tally(mutants: &[Mutant]) -> [usize; 3] {
    let killed = mutants.iter().filter(|one| one.killed_by.is_some()).count();
    let missed = mutants.iter().filter(|one| one.is_missed()).count();
    [killed, missed, mutants.len() - killed - missed]
}

/// The first of `number` mutants, and how many others there are.
fn and_more(first: &str, number: usize) -> String {
    match number - 1 {
        0 => first.to_owned(),
        more => format!("{first}, and {more} more"),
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

/// A survivor that has an example is shown with that, and has its case only for other tools.
fn case(mutant: &Mutant, example: Option<&Suggestion>) -> Case {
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
            ..
        }) => {
            if example.is_none() {
                body.fact("Request", json(request));
            }
            body.fact("The rules", json(rules))
                .fact("The mutant", json(mutant));
            if let Some(example) = example {
                body.note("This example kills it. It is derived from the code, so check it against the sources before you paste it:")
                    .code(&example.example);
            }
        }
        Some(_) => {
            body.note("There was no position or request to try it on. Write a first example, or give the code a `rule.start` or a `rule.inputs`.");
        }
        None => {
            body.command("This should fail, and passes", &mutant.reproduce);
        }
    }
    let case = case(Status::Fail)
        .summary("it survives: add a test of this decision that tells the two apart")
        .body(body);
    match example {
        Some(_) => case.quiet(),
        None => case,
    }
}
