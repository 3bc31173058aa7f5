//! What knows the right reply to a request, and the ways in which the rules could be different.
//!
//! There are two: a [`TableOracle`](super::TableOracle) is the reference of a built-in game, and a
//! [`Version`](super::Version) is a document's rule code. Fitting values to an engine, comparing
//! two sets of rules, explaining a wrong reply and proving are written once, over this trait.

use serde_json::Value;

use crate::code::Change;
use crate::play::Probe;
use crate::spec::Values;

pub trait Oracle: Clone {
    fn values(&self) -> &Values;

    /// The right reply. None where the rules give none.
    fn answer(&self, request: &Value) -> Option<Value>;

    /// Whether `actual` will do for the right reply `expected`.
    fn agrees(&self, request: &Value, expected: &Value, actual: &Value) -> bool;

    /// Each way in which one decision could be different: other values first.
    fn changes(&self) -> Vec<Change>;

    /// None if the rules cannot be played with this change.
    fn under(&self, change: &Change) -> Option<Self>;

    /// A sample of the requests of the `wanted` operations, which is always the same.
    fn inputs(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Input>;

    /// The simplest request found, starting from this input, of which `still` holds.
    fn shrink(&self, input: &Input, still: &mut dyn FnMut(&Value) -> bool) -> Value;

    fn accepts(&self, request: &Value, reply: &Value) -> bool {
        self.answer(request)
            .is_some_and(|expected| self.agrees(request, &expected, reply))
    }

    fn rejects(&self, request: &Value, reply: &Value) -> bool {
        self.answer(request)
            .is_some_and(|expected| !self.agrees(request, &expected, reply))
    }
}

/// A request to put to an engine.
#[derive(Clone, Debug, Default)]
pub struct Input {
    pub request: Value,
    /// With none, the engine has only to reply.
    pub expected: Option<Value>,
    /// The choices of the `rule.inputs` that drew it.
    pub choices: Vec<u64>,
}

impl Input {
    pub fn of(request: Value) -> Self {
        Self {
            request,
            ..Self::default()
        }
    }
}

impl From<Probe> for Input {
    fn from(probe: Probe) -> Self {
        Self {
            expected: Some(probe.expected),
            ..Self::of(probe.request)
        }
    }
}
