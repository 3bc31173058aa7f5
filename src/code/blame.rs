//! Which decision an engine gets wrong: the one whose other option, or whose mutant, does as it does.

use std::fmt;
use std::sync::Arc;

use serde_json::Value;

use super::error::CodeError;
use super::machine::{Machine, RuleKind};
use super::script::{Mutant, MutantKind, Script};
use crate::spec::variations::other_values;
use crate::spec::{Spec, Values, show};

/// One way in which the rules could be different.
#[derive(Clone, Debug, PartialEq)]
pub enum Change {
    Value { decision: String, value: Value },
    Code { index: usize, mutant: Mutant },
}

impl Change {
    /// Each other value that one of these decisions could easily have had.
    pub fn of_values<'a>(
        spec: &Spec,
        values: &Values,
        ids: impl IntoIterator<Item = &'a String>,
    ) -> Vec<Self> {
        let of_decision = |id: &'a String| {
            let others = other_values(spec, values, id).into_iter();
            others.map(|value| Self::Value {
                decision: id.clone(),
                value,
            })
        };
        ids.into_iter().flat_map(of_decision).collect()
    }

    /// The other values of what a script reads, and then the mutants of its decisions.
    pub fn of_script(spec: &Spec, values: &Values, script: &Script) -> Vec<Self> {
        let mutants = script.mutants().iter().cloned().enumerate();
        let mutants = mutants.map(|(index, mutant)| Self::Code { index, mutant });
        let mut all = Self::of_values(spec, values, &script.valued);
        all.extend(mutants.filter(|change| change.decision().is_some()));
        all
    }

    pub fn value(&self) -> Option<&Value> {
        match self {
            Self::Value { value, .. } => Some(value),
            Self::Code { .. } => None,
        }
    }

    pub fn mutant(&self) -> Option<usize> {
        match self {
            Self::Value { .. } => None,
            Self::Code { index, .. } => Some(*index),
        }
    }

    pub fn applied_to(&self, values: &Values) -> Values {
        match self {
            Self::Value { decision, value } => values.with_value(decision, value.clone()),
            Self::Code { .. } => values.clone(),
        }
    }

    pub fn decision(&self) -> Option<&str> {
        match self {
            Self::Value { decision, .. } => Some(decision),
            Self::Code { mutant, .. } => mutant.origin.decision.as_deref(),
        }
    }

    /// Makes a machine play by `values` with this change.
    pub fn switch(&self, machine: &Machine, values: &Values) -> Result<(), CodeError> {
        machine.switch(&self.applied_to(values), self.mutant())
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
    pub fn rank(&self) -> u8 {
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
    pub fn new(
        script: &Arc<Script>,
        values: &Values,
        changes: Vec<Change>,
    ) -> Result<Self, CodeError> {
        let machine = Machine::new(script, values)?;
        machine.set_strict(false);
        Ok(Self {
            is_whole_game: machine.has(RuleKind::Start),
            machine,
            values: values.clone(),
            changes,
        })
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
}
