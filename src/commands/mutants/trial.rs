//! Puts examples to the mutants of one of a maker's decisions, and writes new ones that kill them.

use serde_json::{Map, Value};

use crate::code::{Change, CodeError};
use crate::commands::decision_tests::FailedTest;
use crate::finding::Version;
use crate::finding::contrast::{Pair, example_line};
use crate::project::Harness;
use crate::spec::{Decision, Example, Values};

/// What one job has to itself.
pub struct Machines<'a> {
    pub(super) sound: Version<'a>,
    pub(super) mutated: Version<'a>,
}

pub(super) struct Trial<'t, 'a> {
    pub harness: &'a Harness<'a>,
    pub machines: &'t Machines<'a>,
    pub decision: &'t Decision,
}

impl<'a> Trial<'_, 'a> {
    /// The first example that the code fails as it stands.
    pub fn failing(&self) -> Result<Option<FailedTest>, CodeError> {
        let (decision, sound) = (self.decision, &self.machines.sound);
        for example in decision.examples_under(self.harness.values) {
            let place = (decision.file.as_str(), example.line);
            if sound.passes(&example.ask, &example.expect, place)? == Some(false) {
                return Ok(Some(FailedTest::of(decision, example)));
            }
        }
        Ok(None)
    }

    /// The first example that kills a mutant.
    pub fn killer(&self, change: &Change) -> Option<FailedTest> {
        let mut examples = self.examples().into_iter();
        let (example, _) =
            examples.find(|(one, values)| self.kills(change, values, &one.ask, &one.expect))?;
        Some(FailedTest::of(self.decision, example))
    }

    /// Each example under the values of this run, if it is in force, and under those that it was
    /// written for. Only so can the code of another option be tested.
    fn examples(&self) -> Vec<(&Example, Values)> {
        let (decision, current) = (self.decision, self.harness.values);
        let in_force = decision.examples_under(current).into_iter();
        let mut all: Vec<_> = in_force.map(|example| (example, current.clone())).collect();
        for example in &decision.examples {
            let values = self.own_values_with(&decision.conditions(example));
            if values.fingerprint() != current.fingerprint() {
                all.push((example, values));
            }
        }
        all
    }

    fn own_values_with(&self, conditions: &Map<String, Value>) -> Values {
        Values::of(self.harness.spec).with_all(conditions)
    }

    /// Sorts the values of this run before any others.
    pub fn rank(&self, values: &Values) -> impl Ord + use<> {
        let fingerprint = values.fingerprint();
        (
            fingerprint != self.harness.values.fingerprint(),
            fingerprint,
        )
    }

    /// The code under some values, without a change and with it. None if either does not start.
    pub fn pair(&self, values: &Values, change: &Change) -> Option<Pair<Version<'a>>> {
        // Another value is a mutant of the value in force, and of no third one.
        if let Change::Value { decision, .. } = change
            && values.get(decision) != self.harness.values.get(decision)
        {
            return None;
        }
        Some(Pair {
            second: self.machines.mutated.with(values, Some(change)).ok()?,
            first: self.machines.sound.with(values, None).ok()?,
        })
    }

    pub fn kills(&self, change: &Change, values: &Values, ask: &Value, expect: &Value) -> bool {
        (self.pair(values, change)).is_some_and(|pair| pair.is_told_by(ask, expect))
    }

    /// An example that kills these mutants under some values, as a line to paste. It has a `when`
    /// only for the values that it cannot do without. None if pasting it would fail this very run.
    pub fn written(
        &self,
        changes: &[&Change],
        values: &Values,
        ask: &Value,
        expect: &Value,
    ) -> Option<String> {
        let (decision, current) = (self.decision, self.harness.values);
        let foreign = self.harness.spec.decisions.iter().filter_map(|decision| {
            let value = values.get(&decision.id)?;
            let is_foreign = decision.value.as_ref()? != value;
            is_foreign.then(|| (decision.id.clone(), value.clone()))
        });
        let holds_now = self.machines.sound.passes(ask, expect, ("", 0)) == Ok(Some(true));
        let is_harmless = |when: &Map<String, Value>| {
            holds_now
                || (when.iter()).any(|(id, value)| current.get(id) != Some(value))
                || (when.is_empty() && self.marked_under(current).is_some())
        };
        let mut when: Map<_, _> = foreign.collect();
        for id in when.clone().keys() {
            let mut fewer = when.clone();
            fewer.retain(|other, _| other != id);
            let values = self.own_values_with(&fewer);
            let kills = |change: &&Change| self.kills(change, &values, ask, expect);
            if is_harmless(&fewer) && changes.iter().all(kills) {
                when = fewer;
            }
        }
        // Where examples with a `when` are in force, one without would never be run.
        if when.is_empty()
            && let Some(marked) = self.marked_under(&self.own_values_with(&when))
        {
            when = decision.conditions(marked);
        }
        is_harmless(&when).then(|| example_line(&when, ask, expect))
    }

    fn marked_under(&self, values: &Values) -> Option<&Example> {
        let mut in_force = self.decision.examples_under(values).into_iter();
        in_force.find(|example| example.when.is_some())
    }
}
