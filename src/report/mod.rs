//! Results as people and programs read them.
//!
//! A [`Report`] is its JSON plus an [`Outline`]. Every other format is drawn from the outline,
//! and only the renderers escape text.

mod code;
mod figures;
mod html;
mod junit;
mod markdown;
mod outline;
mod picture;
mod stamp;
#[cfg(test)]
mod tests;
mod text;

pub mod arena;
pub mod audit;
pub mod check;
pub mod finding;
pub mod fuzz;
pub mod github;
pub mod init;
pub mod list;
pub mod load;
pub mod merge;
pub mod mutants;
pub mod perft;
pub mod prove;
pub mod replay;
pub mod scenario;
pub mod simulate;
pub mod stats;

use serde::Serialize;
use serde_json::{Map, Value};

use crate::base::error::Error;
use crate::play::language::Language;
use crate::spec::{Spec, Values};
pub use figures::{Chart, Interval, Table, count, duration, percent, plural};
use outline::Block;
pub use outline::{Case, Event, EventKind, Outline, Status, Step};
use stamp::Stamp;

/// The result of a command. It serializes as a JSON object.
pub trait Report: Serialize {
    fn outline(&self, language: Language) -> Outline;

    /// Everything that was checked holds.
    fn passed(&self) -> bool;
}

/// A report with its stamp, ready to be drawn in any format.
pub struct Sheet {
    json: Map<String, Value>,
    outline: Outline,
    stamp: Stamp,
    passed: bool,
    language: Language,
}

impl Sheet {
    /// `rules` is the fingerprint of the rules that `command` ran under.
    pub fn new(
        report: &impl Report,
        command: &str,
        rules: &str,
        language: Language,
    ) -> Result<Self, Error> {
        let Ok(Value::Object(mut json)) = serde_json::to_value(report) else {
            return Err(Error::new(format!(
                "the report of `{command}` is not a JSON object"
            )));
        };
        let passed = report.passed();
        json.entry("passed").or_insert(passed.into());
        Ok(Self {
            stamp: Stamp::apply(&mut json, command, rules),
            outline: report.outline(language),
            json,
            passed,
            language,
        })
    }

    /// Lets `merge` tell the shards of different rule code apart.
    pub fn stamp_rule_code(&mut self, fingerprint: String) {
        self.json.insert("rule_code".to_owned(), fingerprint.into());
    }

    pub fn passed(&self) -> bool {
        self.passed
    }

    pub fn json(&self) -> String {
        let mut text = serde_json::to_string_pretty(&self.json).expect("JSON values serialize");
        text.push('\n');
        text
    }

    pub fn text(&self, colour: bool) -> String {
        text::render(self, colour)
    }

    pub fn markdown(&self) -> String {
        markdown::render(self, markdown::MAX_COMMENT_BYTES)
    }

    pub fn junit(&self) -> String {
        junit::render(self)
    }

    pub fn html(&self, spec: &Spec, values: &Values) -> String {
        html::render(self, spec, values)
    }

    /// The report's data, or else its first table.
    pub fn csv(&self) -> Result<String, Error> {
        let tables = self.outline.blocks.iter().filter_map(|block| match block {
            Block::Data(table) => Some((0, table)),
            Block::Table(table) => Some((1, table)),
            _ => None,
        });
        match tables.min_by_key(|(rank, _)| *rank) {
            Some((_, table)) => Ok(table.to_csv()),
            None => Err(Error::new(format!(
                "this report of `{}` has no table to print as CSV: try `--format json`",
                self.stamp.command
            ))),
        }
    }
}

/// Text on one line, with its control characters made visible.
fn one_line(text: &str) -> String {
    let lines: Vec<_> = text.lines().map(crate::base::text::printable).collect();
    lines.join(" ")
}

/// Text line by line, with its other control characters made visible.
fn clean_lines(text: &str) -> impl Iterator<Item = String> {
    text.lines()
        .map(|line| crate::base::text::printable(&line.replace('\t', "    ")).into_owned())
}
