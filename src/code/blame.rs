//! Which decision an engine gets wrong: the one whose other option, or whose mutant, does as it does.

use std::cmp::Reverse;
use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::error::CodeError;
use super::machine::{Machine, RuleKind};
use super::script::{Mutant, MutantKind, Script};
use crate::spec::{Values, show};

/// One way in which the rules could be different.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Value { decision: String, value: Value },
    Code { index: usize, mutant: Mutant },
}

impl Change {
    pub fn decision(&self) -> Option<&str> {
        match self {
            Self::Value { decision, .. } => Some(decision),
            Self::Code { mutant, .. } => mutant.origin.decision.as_deref(),
        }
    }

    /// Makes a machine play by `values` with this change.
    pub fn switch(&self, machine: &Machine, values: &Values) -> Result<(), CodeError> {
        match self {
            Self::Value { decision, value } => {
                machine.switch(&values.with_value(decision, value.clone()), None)
            }
            Self::Code { index, .. } => machine.switch(values, Some(*index)),
        }
    }

    /// What an engine that this explains is like.
    pub fn likeness(&self) -> String {
        match self {
            Self::Code { mutant, .. } if mutant.kind == MutantKind::DroppedRule => {
                format!(
                    "here it plays as if there were no rule at line {}",
                    mutant.origin.line
                )
            }
            Self::Code { mutant, .. } => {
                format!(
                    "here it plays as if line {} had {}",
                    mutant.origin.line, mutant.description
                )
            }
            Self::Value { .. } => format!("it plays {self}"),
        }
    }

    /// Another option is likelier than a rule left out, and that than a slip within one.
    pub(super) fn rank(&self) -> u8 {
        match self {
            Self::Value { .. } => 0,
            Self::Code { mutant, .. } if mutant.kind == MutantKind::DroppedRule => 1,
            Self::Code { .. } => 2,
        }
    }
}

impl fmt::Display for Change {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Value { decision, value } => write!(f, "{decision}={}", show(value)),
            Self::Code { mutant, .. } => {
                write!(f, "line {}: {}", mutant.origin.line, mutant.description)
            }
        }
    }
}

/// The changes that might explain an engine, and a machine of their own to try them on.
pub struct Suspects {
    pub(super) machine: Machine,
    pub(super) values: Values,
    pub(super) changes: Vec<Change>,
    pub(super) is_whole_game: bool,
}

impl Suspects {
    /// `other_values` gives the alternatives to a decision's value.
    pub fn new(
        script: &Arc<Script>,
        values: &Values,
        other_values: impl Fn(&str) -> Vec<Value>,
    ) -> Result<Self, CodeError> {
        let options = script.valued.iter().flat_map(|id| {
            other_values(id).into_iter().map(|value| Change::Value {
                decision: id.clone(),
                value,
            })
        });
        let mutants = script.mutants.iter().cloned().enumerate();
        let mutants = mutants.map(|(index, mutant)| Change::Code { index, mutant });
        let all = options.chain(mutants);
        let machine = Machine::new(script, values)?;
        machine.set_strict(false);
        Ok(Self {
            is_whole_game: machine.has(RuleKind::Start),
            machine,
            values: values.clone(),
            changes: all.filter(|change| change.decision().is_some()).collect(),
        })
    }

    /// The changes under which `fits` holds: options, then mutants, each in document order.
    pub fn that(&self, fits: impl Fn(&Machine) -> Result<bool, CodeError>) -> Vec<&Change> {
        let holds = |change: &&Change| self.under(change, &fits).unwrap_or(false);
        self.changes.iter().filter(holds).collect()
    }

    /// None if the change makes the code fail.
    pub fn under<T>(
        &self,
        change: &Change,
        work: impl FnOnce(&Machine) -> Result<T, CodeError>,
    ) -> Option<T> {
        change.switch(&self.machine, &self.values).ok()?;
        work(&self.machine).ok()
    }

    /// Of the changes under which `fits` holds, the one with the best `score` on other evidence.
    pub fn likeliest<Score: Ord>(
        &self,
        fits: impl Fn(&Machine) -> Result<bool, CodeError>,
        score: impl Fn(&Change, &Machine) -> Option<Score>,
    ) -> Option<&Change> {
        let scored = self.that(fits).into_iter().filter_map(|change| {
            let score = self.under(change, |machine| Ok(score(change, machine)))??;
            Some((Reverse(score), change.rank(), change))
        });
        let best = scored.min_by(|a, b| (&a.0, a.1).cmp(&(&b.0, b.1)));
        best.map(|(_, _, change)| change)
    }
}
