//! What a fuzz found, as reports have it.

use serde::{Deserialize, Serialize};

use crate::base::jobs::Shard;
use crate::base::{Seed, interrupt};
use crate::code::CodeCoverage;
use crate::commands::comparison::Compared;
use crate::finding::known::Known;
use crate::finding::search::Searched;
use crate::finding::{Finding, Settings, TestStatus, Visited};
use crate::play::GeneralCheck;

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Fuzz {
    pub game: String,
    pub seed: Seed,
    /// The hands of the whole run, over all its shards.
    pub planned: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub shard: Option<Shard>,
    /// What `--bots` named.
    pub bots: Vec<String>,
    /// The options of the varying decisions that the planned games have, and those that they lack.
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub settings: Settings,
    #[serde(skip_serializing_if = "Settings::is_empty")]
    pub unplayed: Settings,
    /// The names that the outside programs gave themselves.
    pub engine: Option<String>,
    pub bot: Option<String>,
    /// The games were played on a server, at a live table.
    #[serde(rename = "table", skip_serializing_if = "std::ops::Not::not")]
    pub is_table: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub reference: Option<String>,
    /// Hands, or whole games where a game has no hands.
    pub hands: u64,
    pub moves: u64,
    /// How many of them had the costly checks.
    pub inspected: u64,
    /// How often the secrets that `rule.view` hides were dealt anew, to find a leak that is encoded.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub redeals: Option<u64>,
    /// Replies of an engine that answers single requests.
    pub replies: u64,
    /// Operations that such an engine does not offer, and that went unchecked.
    pub skipped: Vec<String>,
    pub coverage: Vec<Reached>,
    /// What the run made of the documents' rule code.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub code: Option<CodeCoverage>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub search: Option<Searched>,
    /// The operations whose requests were drawn from `rule.inputs`.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub operations: Vec<Visited>,
    pub checks: Vec<Checked>,
    pub failures: Vec<Finding>,
    /// Every game asked for was played.
    pub complete: bool,
    pub interrupted: bool,
    /// The command that plays the rest of an interrupted run.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub resume: Option<String>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Reached {
    pub group: String,
    pub name: String,
    pub count: u64,
}

/// How one general check fared in a whole run.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Checked {
    #[serde(rename = "id")]
    pub check: GeneralCheck,
    pub status: TestStatus,
    /// How often it was made.
    pub count: u64,
}

impl Fuzz {
    pub fn add_redeals(&mut self, more: Option<u64>) {
        if let Some(more) = more {
            self.redeals = Some(more.saturating_add(self.redeals.unwrap_or(0)));
        }
    }

    /// Views passed, but only a secret that stood in one as it is written would have been found.
    pub fn lacks_redeals(&self) -> bool {
        let has_passed = |checked: &Checked| {
            checked.check == GeneralCheck::KeepsSecrets && checked.status == TestStatus::Pass
        };
        self.redeals == Some(0) && self.checks.iter().any(has_passed)
    }

    /// Adds what the drawn requests of the documents' operations showed.
    pub fn add_operations(&mut self, compared: Compared, code: CodeCoverage) {
        self.engine = self.engine.take().or(compared.engine);
        self.operations = compared.domains;
        self.complete &= !compared.is_cut_short;
        self.interrupted |= compared.is_cut_short && interrupt::requested();
        CodeCoverage::join(&mut self.code, Some(code));
        for found in compared.failures {
            match self
                .failures
                .iter_mut()
                .find(|other| other.known_as() == found.known_as())
            {
                // One request shows a fault better than a game does.
                Some(other) => {
                    *other = Finding {
                        count: other.count + found.count,
                        ..found
                    }
                }
                None => self.failures.push(found),
            }
        }
    }

    /// Adds the games of a live table to whatever an engine played.
    pub fn add_table(&mut self, table: Self) {
        if self.hands == 0 && self.operations.is_empty() && self.failures.is_empty() {
            *self = table;
            return;
        }
        self.hands += table.hands;
        self.moves += table.moves;
        (self.is_table, self.complete) = (true, table.complete);
        (self.interrupted, self.resume) = (table.interrupted, table.resume);
        self.failures.extend(table.failures);
        CodeCoverage::join(&mut self.code, table.code);
        for more in table.checks {
            match self.checks.iter_mut().find(|it| it.check == more.check) {
                Some(sum) if sum.status == TestStatus::Fail || more.status == TestStatus::Skip => {
                    sum.count += more.count
                }
                Some(sum) => (sum.status, sum.count) = (more.status, sum.count + more.count),
                None => self.checks.push(more),
            }
        }
    }

    pub fn excuse(&mut self, known: &Known) {
        known.excuse(&mut self.failures);
        for checked in self
            .checks
            .iter_mut()
            .filter(|checked| checked.status == TestStatus::Fail)
        {
            let mut failures = self.failures.iter();
            if failures.all(|found| found.known || found.decision != checked.check.id()) {
                checked.status = TestStatus::Known;
            }
        }
    }
}
