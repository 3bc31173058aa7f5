//! The documents' rule code under the values of a run, and what a run made of it.

use std::collections::BTreeSet;
use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Change, CodeError, Coverage, Evidence, Machine, Nearest, Script, Suspects};
use crate::spec::{Spec, SpecError, Values};

/// Shared between jobs, each of which makes a machine of its own.
#[derive(Clone)]
pub struct RuleCode {
    pub script: Arc<Script>,
    pub values: Values,
    changes: Arc<[Change]>,
}

impl RuleCode {
    /// None if the documents have no code.
    pub fn of(spec: &Spec, values: &Values) -> Result<Option<Self>, SpecError> {
        Ok(Script::compile(spec)?.map(|script| Self {
            changes: Change::of_script(spec, values, &script).into(),
            values: values.clone(),
            script,
        }))
    }

    /// The same, if the code makes a machine of which `wanted` holds.
    pub fn that(
        spec: &Spec,
        values: &Values,
        wanted: impl FnOnce(&Machine) -> bool,
    ) -> Result<Option<Self>, SpecError> {
        let Some(code) = Self::of(spec, values)? else {
            return Ok(None);
        };
        let machine = code.machine().map_err(|error| error.at().clone())?;
        Ok(wanted(&machine).then_some(code))
    }

    pub fn machine(&self) -> Result<Machine, CodeError> {
        Machine::new(&self.script, &self.values)
    }

    pub fn suspects(&self) -> Result<Suspects, CodeError> {
        Suspects::new(&self.script, &self.values, self.changes.to_vec())
    }
}

/// What a run made of the code, as reports have it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct CodeCoverage {
    pub decisions: Vec<Exercised>,
    /// Moves after which the engine's draws were neither found nor ruled out.
    pub unconfirmed: u64,
    /// Fields that the engine changes, and that the code of a whole game never mentions.
    pub ignored_fields: BTreeSet<String>,
    /// Fields that the code read, and that no position had.
    pub absent_fields: BTreeSet<String>,
    pub present_fields: BTreeSet<String>,
    pub evidence: Evidence,
    /// Only a report of the first release has one. It warned of such a deal, which now fails.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub stray_deal: Option<Value>,
}

/// One decision that has code.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Exercised {
    pub decision: String,
    pub file: String,
    pub line: usize,
    /// How often its code decided something.
    pub decided: u64,
    pub branches: usize,
    pub never_taken: Vec<MissedBranch>,
    /// If it only defines something: the decisions that use that, or null for code under none.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub used_by: Vec<Option<String>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct MissedBranch {
    pub line: usize,
    pub branch: String,
    /// Where the search could measure it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nearest: Option<Nearest>,
}

impl CodeCoverage {
    pub fn of(spec: &Spec, script: &Script, coverage: Coverage) -> Self {
        Self::after_search(spec, script, coverage, &[])
    }

    /// `lowest` has the lowest value of each signal that the search saw.
    pub fn after_search(spec: &Spec, script: &Script, coverage: Coverage, lowest: &[f64]) -> Self {
        let decisions = coverage
            .by_decision(script)
            .into_iter()
            .filter_map(|counted| {
                let decision = spec.decision(&counted.decision)?;
                let missed = counted.never_taken.into_iter().map(|branch| MissedBranch {
                    nearest: script.nearest(&branch, lowest),
                    line: branch.origin.line,
                    branch: branch.description,
                });
                let users = script.users_of(&counted.decision).into_iter();
                Some(Exercised {
                    used_by: users.map(|user| user.map(str::to_owned)).collect(),
                    decision: counted.decision,
                    file: decision.file.clone(),
                    line: decision.line,
                    decided: counted.decided,
                    branches: counted.branches,
                    never_taken: missed.collect(),
                })
            });
        Self {
            decisions: decisions.collect(),
            unconfirmed: coverage.unconfirmed,
            absent_fields: coverage.never_present(script).into_iter().collect(),
            ignored_fields: coverage.ignored,
            present_fields: coverage.present,
            evidence: coverage.evidence,
            stray_deal: None,
        }
    }

    /// Adds another run of the same code, such as another shard.
    pub fn join(sum: &mut Option<Self>, more: Option<Self>) {
        let (Some(ours), Some(theirs)) = (sum.as_mut(), &more) else {
            *sum = sum.take().or(more);
            return;
        };
        for (one, other) in ours.decisions.iter_mut().zip(&theirs.decisions) {
            one.decided += other.decided;
            one.never_taken.retain_mut(|ours| {
                let is_same =
                    |it: &&MissedBranch| (it.line, &it.branch) == (ours.line, &ours.branch);
                let theirs = other.never_taken.iter().find(is_same);
                let both = [
                    ours.nearest.take(),
                    theirs.and_then(|it| it.nearest.clone()),
                ];
                ours.nearest = Nearest::of(both.into_iter().flatten());
                theirs.is_some()
            });
        }
        ours.unconfirmed += theirs.unconfirmed;
        ours.stray_deal = ours.stray_deal.take().or(theirs.stray_deal.clone());
        ours.evidence.add(theirs.evidence.clone());
        ours.ignored_fields = &ours.ignored_fields | &theirs.ignored_fields;
        ours.present_fields = &ours.present_fields | &theirs.present_fields;
        ours.absent_fields = &(&ours.absent_fields | &theirs.absent_fields) - &ours.present_fields;
    }

    pub fn decision(&self, id: &str) -> Option<&Exercised> {
        self.decisions.iter().find(|one| one.decision == id)
    }
}
