//! What a run made of the code: how often each decision decided, and which branches it missed.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use super::evidence::Evidence;
use super::script::{Branch, Script};

/// Counts that add up over machines and shards, to the same sum however the work was split.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Coverage {
    /// For each block, then for each branch.
    counts: Vec<u64>,
    /// Steps whose draws were neither found nor ruled out, so that only a part was compared.
    pub unconfirmed: u64,
    /// Fields that the engine changed, and that the code of a whole game never mentions.
    pub ignored: BTreeSet<String>,
    lacking: BTreeSet<String>,
    pub present: BTreeSet<String>,
    #[serde(default)]
    pub evidence: Evidence,
    /// The counters that the script's own run reached, before any rule was called.
    #[serde(default)]
    pub(super) at_load: BTreeSet<usize>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
pub struct DecisionCoverage {
    pub decision: String,
    /// Moves offered or forbidden, positions changed or checked, results and replies given. For a
    /// decision that only defines something, the uses of it.
    pub decided: u64,
    pub branches: usize,
    pub never_taken: Vec<Branch>,
}

impl Coverage {
    pub fn add(&mut self, other: Self) {
        let length = self.counts.len().max(other.counts.len());
        self.counts.resize(length, 0);
        for (sum, count) in self.counts.iter_mut().zip(other.counts) {
            *sum += count;
        }
        self.unconfirmed += other.unconfirmed;
        self.ignored.extend(other.ignored);
        self.lacking.extend(other.lacking);
        self.present.extend(other.present);
        self.evidence.add(other.evidence);
        self.at_load.extend(other.at_load);
    }

    /// Fields that the code read, and that no position had: most likely slips of the pen.
    pub fn never_present(&self) -> Vec<String> {
        self.lacking.difference(&self.present).cloned().collect()
    }

    /// Each decision that has code, in document order.
    pub fn by_decision(&self, script: &Script) -> Vec<DecisionCoverage> {
        let ran = self.counts.iter().any(|&count| count > 0);
        let count = |counter: usize| {
            let counted = self.counts.get(counter).copied().unwrap_or(0);
            counted.max((ran && self.at_load.contains(&counter)).into())
        };
        let of = |id: &str| {
            let blocks = script.blocks.iter().enumerate();
            let blocks = blocks.filter(|(_, block)| block.decision.as_deref() == Some(id));
            let branches = (script.blocks.len()..).zip(&script.branches);
            let branches = branches.filter(|(_, at)| at.origin.decision.as_deref() == Some(id));
            let missed = branches.clone().filter(|&(counter, _)| count(counter) == 0);
            DecisionCoverage {
                decision: id.to_owned(),
                decided: blocks.map(|(counter, _)| count(counter)).sum(),
                branches: branches.count(),
                never_taken: missed.map(|(_, branch)| branch.clone()).collect(),
            }
        };
        script.decisions().into_iter().map(of).collect()
    }
}
