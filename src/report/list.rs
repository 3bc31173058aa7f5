//! The decisions of the documents, and what tests each.

use serde::Serialize;
use serde_json::Value;

use super::{Outline, Report, Table, plural};
use crate::play::language::Language;
use crate::spec::{Spec, Values, show};

#[derive(Serialize)]
pub struct List<'a> {
    decisions: Vec<Listed<'a>>,
}

#[derive(Serialize)]
struct Listed<'a> {
    id: &'a str,
    file: &'a str,
    line: usize,
    title: &'a str,
    value: Option<&'a Value>,
    options: &'a [Value],
    sources: Vec<&'a str>,
    /// How many run under the present values.
    examples: usize,
    scenarios: usize,
    /// Whether it has rule code, which the fuzz tests.
    code: bool,
}

impl<'a> List<'a> {
    pub fn new(spec: &'a Spec, values: &'a Values) -> Self {
        let decisions = spec.decisions.iter().map(|decision| Listed {
            id: &decision.id,
            file: &decision.file,
            line: decision.line,
            title: &decision.title,
            value: values.get(&decision.id),
            options: &decision.options,
            sources: decision
                .sources
                .iter()
                .map(|citation| citation.source.as_str())
                .collect(),
            examples: decision.examples_under(values).len(),
            scenarios: decision.scenarios_under(values).len(),
            code: decision.has_code,
        });
        Self {
            decisions: decisions.collect(),
        }
    }
}

impl Listed<'_> {
    fn tests(&self) -> String {
        let kinds = [(self.examples, "example"), (self.scenarios, "scenario")];
        let kinds: Vec<_> = kinds
            .into_iter()
            .filter(|(number, _)| *number > 0)
            .map(|(number, kind)| plural(number as u64, kind))
            .chain(self.code.then(|| "code".to_owned()))
            .collect();
        if kinds.is_empty() {
            "untested".to_owned()
        } else {
            kinds.join(", ")
        }
    }
}

impl Report for List<'_> {
    fn outline(&self, _: Language) -> Outline {
        let rows = self.decisions.iter().map(|listed| {
            [
                listed.id.to_owned(),
                format!("{}:{}", listed.file, listed.line),
                listed.tests(),
                listed.value.map(show).unwrap_or_default(),
            ]
        });
        let untested = self
            .decisions
            .iter()
            .filter(|listed| listed.examples + listed.scenarios == 0 && !listed.code)
            .count();
        let untested = if untested > 0 {
            format!(", {untested} untested")
        } else {
            String::new()
        };
        let mut outline = Outline::new();
        outline
            .table(Table::new(["Decision", "Where", "Tests", "Value"]).rows(rows))
            .documents()
            .verdict(format!(
                "{}{untested}",
                plural(self.decisions.len() as u64, "decision")
            ));
        outline
    }

    fn passed(&self) -> bool {
        true
    }
}
