//! What a run made of the code: how often each decision decided, and which branches it missed.

use std::collections::{BTreeMap, BTreeSet};
use std::hash::{DefaultHasher, Hash, Hasher};

use serde::{Deserialize, Serialize};

use super::error::CodeError;
use super::evidence::{Claim, Evidence};
use super::machine::{Machine, RuleKind, Told};
use super::script::{Branch, Origin, Script};
use crate::base::statistics::add_counts;
use crate::base::text::suggestion;

/// Counts that add up over machines and shards, to the same sum however the work was split.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Coverage {
    /// For each block, then for each branch.
    counts: Vec<u64>,
    /// Steps whose draws were neither found nor ruled out, so that only a part was compared.
    pub unconfirmed: u64,
    /// Fields of the engine's that were not compared, as the code never mentions them.
    pub ignored: BTreeSet<String>,
    /// Fields that were read in vain, each with the first rule that did.
    lacking: BTreeMap<String, Place>,
    pub present: BTreeSet<String>,
    pub evidence: Evidence,
    /// The counters that the script's own run reached, before any rule was called.
    at_load: BTreeSet<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Deserialize)]
struct Place {
    line: usize,
    block: usize,
}

impl Machine {
    /// What was counted since this was last called. Mutants have no probes, but their rules count.
    pub fn take_coverage(&self) -> Result<Coverage, CodeError> {
        #[derive(Deserialize)]
        struct Counted {
            counts: Vec<u64>,
            rules: Vec<Told>,
            unconfirmed: Vec<Told>,
            ignored: BTreeSet<String>,
            lacking: BTreeMap<String, Place>,
            present: BTreeSet<String>,
        }
        let counted: Counted = self.ask("takeCoverage", "", &[])?;
        let mut evidence = Evidence::default();
        for rule in &counted.rules {
            let origin = self.origin(rule);
            if let Some(claim) = Claim::of(rule.kind) {
                evidence.hold(&origin, claim, rule.held.into());
            }
            if rule.drew {
                evidence.hold(&origin, Claim::Chance, 0);
            }
        }
        for rule in &counted.unconfirmed {
            let advice = "after some moves, no draws were found that give the engine's position. \
                          Keep what is drawn in the position, so that it can be traced";
            evidence.doubt(&self.origin(rule), Claim::Chance, advice);
        }
        Ok(Coverage {
            counts: counted.counts,
            unconfirmed: counted.unconfirmed.len() as u64,
            ignored: counted.ignored,
            lacking: counted.lacking,
            present: counted.present,
            evidence,
            at_load: self.at_load.borrow().clone(),
        })
    }

    /// The same after replies of the engine's to `op` were compared with the code's.
    pub fn take_coverage_of_answers(&self, op: &str) -> Result<Coverage, CodeError> {
        let mut coverage = self.take_coverage()?;
        let blocks = &self.script().blocks;
        for rule in self.rules() {
            let mut counts = blocks.iter().zip(&coverage.counts);
            let has_answered =
                counts.any(|(block, &count)| block.decision == rule.origin.decision && count > 0);
            if rule.kind == RuleKind::Answer && rule.op.as_deref() == Some(op) && has_answered {
                coverage.evidence.hold(&rule.origin, Claim::Answer, 1);
            }
        }
        Ok(coverage)
    }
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
    /// The same number for two runs that took the same branches.
    pub fn path(&self) -> u64 {
        let mut hasher = DefaultHasher::new();
        (self.counts.iter()).for_each(|&count| (count == 0).hash(&mut hasher));
        hasher.finish()
    }

    /// What holds of positions that the search chose. They tell nothing of how often an outcome
    /// comes, nor of which fields the engine's own positions have.
    #[must_use]
    pub fn of_search(mut self) -> Self {
        self.evidence.forget_chance();
        Self {
            counts: self.counts,
            evidence: self.evidence,
            at_load: self.at_load,
            ..Self::default()
        }
    }

    pub fn add(&mut self, other: Self) {
        let length = self.counts.len().max(other.counts.len());
        self.counts.resize(length, 0);
        add_counts(&mut self.counts, &other.counts);
        self.unconfirmed += other.unconfirmed;
        self.ignored.extend(other.ignored);
        for (name, place) in other.lacking {
            let first = self.lacking.entry(name).or_insert(place);
            *first = place.min(*first);
        }
        self.present.extend(other.present);
        self.evidence.add(other.evidence);
        self.at_load.extend(other.at_load);
    }

    /// Fields that the code reads, and that neither a position nor the code itself ever gave.
    pub fn never_present(&self, script: &Script) -> Vec<String> {
        let is_absent =
            |name: &&String| !self.present.contains(*name) && !script.assigned.contains(*name);
        self.lacking.keys().filter(is_absent).cloned().collect()
    }

    /// Code that cannot mean what it says, so that any engine would pass it, and why.
    pub fn slips(&self, script: &Script) -> Vec<(Origin, String)> {
        let silent = script.silent_forbids.iter().map(|origin| {
            let cause = "this `rule.forbid` returns nothing, so it forbids nothing: \
                         add a `return`, or take out the braces";
            (origin.clone(), cause.to_owned())
        });
        let absent = self.never_present(script).into_iter().map(|name| {
            let cause = format!(
                "the code reads `{name}`, which no position has \
                 (a field that may be absent is read with `??` or `?.`){}",
                suggestion(&name, &self.present)
            );
            let Place { block, line } = self.lacking[&name];
            (script.origin(block, line), cause)
        });
        silent.chain(absent).collect()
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
