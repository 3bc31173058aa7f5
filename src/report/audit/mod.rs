//! The result of `audit`: the sources, then the change, then the engine.

mod change;
mod engine;
mod impact;

use super::{Case, Outline, Report, Status, Table, plural};
use crate::base::text::abridged;
use crate::commands::audit::{Audit, Backing, Ruling, SourceProblem, Standing, Witness};
use crate::play::language::Language;
use crate::spec::show;

/// The longest value that a table shows whole.
const VALUE_WIDTH: usize = 24;

const STANDINGS: [(Standing, &str); 4] = [
    (Standing::Agreed, "agreed"),
    (Standing::Contested, "contested"),
    (Standing::Ours, "ours"),
    (Standing::Unsupported, "unsupported"),
];

impl Report for Audit {
    fn outline(&self, _: Language) -> Outline {
        let mut outline = Outline::new();
        let mut verdict = Vec::new();
        if let Some(game) = &self.game {
            outline.fact("Game", game);
        }
        if self.judges_every_decision() {
            self.add_rulings(&mut outline);
            verdict.push(self.tally());
        }
        if !self.figures.is_empty() {
            outline.heading("Figures, with 95 % intervals");
            impact::add_figures(&mut outline, &self.figures);
        }
        if let Some(comparison) = &self.comparison {
            outline.append(change::outline(comparison));
            for game in &comparison.games {
                outline.append(impact::outline(game));
            }
            verdict.push(change::verdict(comparison));
        }
        if let Some(survey) = &self.engine {
            outline.append(engine::outline(survey));
            verdict.push(engine::verdict(survey));
        }
        if !self.sources.is_empty() {
            outline.heading("Sources");
            for problem in &self.sources {
                outline.case(problem_case(problem));
            }
        }
        let unsound = self.sources.iter().filter(|problem| problem.kind.fails());
        verdict.extend(match unsound.count() as u64 {
            0 => None,
            number => Some(format!(
                "{} cannot be confirmed",
                plural(number, "citation")
            )),
        });
        if self.interrupted {
            outline.warning("The run was interrupted, so its figures cover fewer deals.");
        }
        outline.documents().verdict(verdict.join("; "));
        outline
    }

    fn passed(&self) -> bool {
        self.holds()
    }
}

impl Audit {
    fn add_rulings(&self, outline: &mut Outline) {
        let row = |ruling: &Ruling| {
            let Ruling { id, backing, .. } = ruling;
            let value = backing.value.as_ref().map(show).unwrap_or_default();
            [
                id.clone(),
                abridged(&value, VALUE_WIDTH),
                standing(backing).to_owned(),
                grounds(backing),
            ]
        };
        let table = |rulings: &[Ruling]| {
            Table::new(["Decision", "Value", "Standing", "Witnesses"]).rows(rulings.iter().map(row))
        };
        for document in self.decisions.chunk_by(|one, next| one.file == next.file) {
            outline.heading(&document[0].file).table(table(document));
        }
        if self.figures.is_empty() {
            outline.data(table(&self.decisions));
        }
        for Ruling {
            id,
            file,
            line,
            backing,
        } in &self.decisions
        {
            let is_supported = backing.standing != Standing::Unsupported;
            let case = Case::new(Status::of(is_supported), id).at(file, *line);
            outline.case(match is_supported {
                true => case.summary(standing(backing)).quiet(),
                false => {
                    case.summary("unsupported: cite a source for it, or give the reason in `ours`")
                }
            });
        }
    }

    fn tally(&self) -> String {
        let counts = STANDINGS.map(|(standing, word)| {
            let rulings = self
                .decisions
                .iter()
                .filter(|ruling| ruling.backing.standing == standing);
            format!("{} {word}", rulings.count())
        });
        format!(
            "{}: {}",
            plural(self.decisions.len() as u64, "decision"),
            counts.join(", ")
        )
    }
}

fn standing(backing: &Backing) -> &'static str {
    let named = STANDINGS
        .iter()
        .find(|(standing, _)| *standing == backing.standing);
    named.map_or("", |(_, word)| word)
}

/// "for: baza, family-table (through baza); against: ludoteka (says 2)".
fn grounds(backing: &Backing) -> String {
    let side = |label: &str, witnesses: &[Witness]| {
        let names: Vec<_> = witnesses.iter().map(witness).collect();
        (!names.is_empty()).then(|| format!("{label}: {}", names.join(", ")))
    };
    let parts = [
        side("for", &backing.in_favour),
        side("against", &backing.against),
        backing
            .reason
            .as_ref()
            .map(|reason| format!("reason: {reason}")),
    ];
    parts.into_iter().flatten().collect::<Vec<_>>().join("; ")
}

fn witness(witness: &Witness) -> String {
    let remarks = [
        witness
            .supports
            .as_ref()
            .map(|value| format!("says {}", show(value))),
        witness
            .reported_by
            .as_ref()
            .map(|id| format!("second-hand, through {id}")),
        (!witness.copies.is_empty())
            .then(|| format!("one witness with {}", witness.copies.join(" and "))),
    ];
    match remarks.into_iter().flatten().collect::<Vec<_>>().join("; ") {
        none if none.is_empty() => witness.source.clone(),
        remarks => format!("{} ({remarks})", witness.source),
    }
}

fn problem_case(problem: &SourceProblem) -> Case {
    let status = if problem.kind.fails() {
        Status::Fail
    } else {
        Status::Warn
    };
    Case::new(status, &problem.source)
        .at(&problem.file, problem.line)
        .summary(&problem.cause)
}
