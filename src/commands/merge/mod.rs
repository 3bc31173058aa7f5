//! Joins the JSON reports of a run's shards into the report of the whole run.

mod sums;

use std::path::Path;

use serde::de::IgnoredAny;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::fuzz::Fuzz;
use super::prove::Prove;
use crate::base::error::Error;
use crate::base::jobs::Shard;
use crate::base::text;
use crate::finding::Finding;
use crate::spec::SpecError;

/// The commands whose runs have shards.
pub const COMMANDS: [&str; 2] = ["fuzz", "prove"];

/// An error names no more missing shards than this.
const MAX_NAMED: usize = 10;

/// A report of one shard, or of several together, with the stamp that it was written under.
#[derive(Serialize)]
pub struct Merged {
    #[serde(flatten)]
    pub run: ShardReport,
    pub passed: bool,
    command: String,
    version: String,
    pub rules: String,
    /// The reports of the first release have none.
    #[serde(skip_serializing_if = "Option::is_none")]
    rule_code: Option<String>,
}

#[derive(Serialize)]
#[serde(untagged)]
#[expect(clippy::large_enum_variant, reason = "there is one for each file")]
pub enum ShardReport {
    Fuzz(Fuzz),
    Prove(Prove),
}

/// What is read first, to tell which kind of report a file holds.
#[derive(Deserialize)]
struct Heading {
    command: String,
    version: String,
    rules: String,
    rule_code: Option<String>,
    passed: bool,
    #[serde(rename = "failures")]
    _failures: Vec<IgnoredAny>,
}

/// The report of one shard.
pub struct Part {
    file: String,
    shard: Shard,
    report: Merged,
}

impl Part {
    pub fn read(path: &Path) -> Result<Self, SpecError> {
        let file = path.display().to_string();
        let refuse = |line: usize, cause: &str| SpecError::new(&file, line, cause);
        let malformed = |error: serde_json::Error| {
            let cause = format!("not the output of `--format json`: {error}");
            refuse(error.line(), &cause)
        };
        let foreign = || refuse(0, "not a report of `fuzz` or `prove`");
        let text = text::read(path)?;
        if text.trim().is_empty() {
            return Err(refuse(
                0,
                "it is empty: its run ended before it could report",
            ));
        }
        let heading: Heading =
            serde_json::from_str(&text).map_err(|error| match error.is_data() {
                true => foreign(),
                false => malformed(error),
            })?;
        let run = match heading.command.as_str() {
            "fuzz" => serde_json::from_str(&text).map(ShardReport::Fuzz),
            "prove" => serde_json::from_str(&text).map(ShardReport::Prove),
            _ => return Err(foreign()),
        };
        let mut run = run.map_err(malformed)?;
        if run.was_interrupted() {
            return Err(refuse(0, "its run was interrupted: run that shard again"));
        }
        Ok(Self {
            shard: run.take_shard().unwrap_or(Shard::WHOLE),
            file,
            report: Merged {
                run,
                passed: heading.passed,
                command: heading.command,
                version: heading.version,
                rules: heading.rules,
                rule_code: heading.rule_code,
            },
        })
    }
}

/// Fields of a report, by their names in JSON.
type Fields = Vec<(&'static str, Value)>;

impl Merged {
    /// What every shard of one run agrees on.
    fn settings(&self) -> Fields {
        let mut fields = vec![
            ("command", json!(self.command)),
            ("version", json!(self.version)),
            ("rules", json!(self.rules)),
            ("rule_code", json!(self.rule_code)),
            ("game", json!(self.run.game())),
        ];
        fields.extend(match &self.run {
            ShardReport::Fuzz(fuzz) => vec![
                ("seed", json!(fuzz.seed)),
                ("planned", json!(fuzz.planned)),
                ("bots", json!(fuzz.bots)),
            ],
            ShardReport::Prove(prove) => vec![("quick", json!(prove.quick))],
        });
        fields
    }

    /// The same, except that a program which broke down may never have given its name.
    fn names(&self) -> Fields {
        match &self.run {
            ShardReport::Fuzz(fuzz) => vec![
                ("engine", json!(fuzz.engine)),
                ("bot", json!(fuzz.bot)),
                ("reference", json!(fuzz.reference)),
            ],
            ShardReport::Prove(Prove { engine, .. }) => {
                vec![("engine", json!(engine))]
            }
        }
    }
}

impl ShardReport {
    pub fn game(&self) -> &str {
        let (Self::Fuzz(Fuzz { game, .. }) | Self::Prove(Prove { game, .. })) = self;
        game
    }

    pub fn failures_mut(&mut self) -> &mut [Finding] {
        let (Self::Fuzz(Fuzz { failures, .. }) | Self::Prove(Prove { failures, .. })) = self;
        failures
    }

    fn broke_down(&self) -> bool {
        let (Self::Fuzz(Fuzz { failures, .. }) | Self::Prove(Prove { failures, .. })) = self;
        failures.iter().any(|failure| failure.trouble.is_some())
    }

    fn take_shard(&mut self) -> Option<Shard> {
        let (Self::Fuzz(Fuzz { shard, .. }) | Self::Prove(Prove { shard, .. })) = self;
        shard.take()
    }

    fn was_interrupted(&self) -> bool {
        match self {
            // Only a report that lists its checks says whether it is complete.
            Self::Fuzz(fuzz) => {
                fuzz.interrupted
                    || (!fuzz.complete && !fuzz.checks.is_empty() && fuzz.failures.is_empty())
            }
            Self::Prove(prove) => prove.interrupted,
        }
    }
}

/// The whole run, if these are all its shards, once each.
pub fn merge(mut parts: Vec<Part>) -> Result<Merged, Error> {
    parts.sort_by_key(|part| part.shard.index);
    require_same(parts.iter(), Merged::settings)?;
    let named = parts.iter().filter(|part| !part.report.run.broke_down());
    require_same(named, Merged::names)?;
    require_each_once(&parts)?;
    let mut parts = parts.into_iter();
    let first = parts
        .next()
        .ok_or_else(|| Error::new("there is no report to merge"))?;
    let mut whole = first.report;
    for Part { file, report, .. } in parts {
        whole.passed &= report.passed;
        match (&mut whole.run, report.run) {
            (ShardReport::Fuzz(whole), ShardReport::Fuzz(later)) => whole.merge(later),
            (ShardReport::Prove(whole), ShardReport::Prove(later)) => whole.merge(later),
            _ => {
                let files = format!("{} and {file}", first.file);
                return Err(Error::new(format!(
                    "{files} are reports of different kinds"
                )));
            }
        }
    }
    Ok(whole)
}

fn require_same<'a>(
    mut parts: impl Iterator<Item = &'a Part>,
    fields: fn(&Merged) -> Fields,
) -> Result<(), Error> {
    let Some(first) = parts.next() else {
        return Ok(());
    };
    for part in parts {
        let mut pairs = fields(&first.report).into_iter().zip(fields(&part.report));
        if let Some(((field, one), (_, other))) = pairs.find(|(one, other)| one != other) {
            let difference = format!("`{field}` is {one} and {other}");
            return Err(of_two_runs(first, part, difference));
        }
    }
    Ok(())
}

fn of_two_runs(one: &Part, other: &Part, difference: String) -> Error {
    let files = format!("{} and {}", one.file, other.file);
    Error::new(format!("{files} are not of the same run: {difference}"))
}

/// `parts` are in order of index.
fn require_each_once(parts: &[Part]) -> Result<(), Error> {
    for (one, next) in parts.iter().zip(parts.iter().skip(1)) {
        if one.shard.count != next.shard.count {
            let difference = format!("they are shards {} and {}", one.shard, next.shard);
            return Err(of_two_runs(one, next, difference));
        }
        if one.shard == next.shard {
            let files = format!("{} and {}", one.file, next.file);
            return Err(Error::new(format!(
                "shard {} is repeated: {files}",
                one.shard
            )));
        }
    }
    let count = parts.first().map_or(1, |part| part.shard.count);
    let is_missing = |index: &u64| {
        parts
            .binary_search_by_key(index, |part| part.shard.index)
            .is_err()
    };
    let missing: Vec<String> = (1..=count)
        .filter(is_missing)
        .take(MAX_NAMED)
        .map(|index| Shard { index, count }.to_string())
        .collect();
    let named = missing.join(", ");
    match count - parts.len() as u64 {
        0 => Ok(()),
        1 => Err(Error::new(format!("shard {named} is missing"))),
        many => Err(Error::new(format!(
            "{many} shards are missing, among them {named}"
        ))),
    }
}
