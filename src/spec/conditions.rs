//! Which of a decision's tests are in force, by their `when`.

use std::collections::{HashMap, HashSet};

use serde_json::{Map, Value};

use super::{ANY_NUMBER, Decision, Example, Scenario, Spec, SpecError, Values, show};
use crate::base::text::fold;

/// The values that a `when` asks for, by folded id, as their options spell them.
type Wanted = Map<String, Value>;

impl Spec {
    /// Refuses a `when` that names no value, respells the others, and notes the tests that no
    /// values would put in force.
    pub(super) fn settle_conditions(&mut self) -> Result<(), SpecError> {
        for position in 0..self.decisions.len() {
            let decision = &self.decisions[position];
            let examples = decision.examples.iter().map(|test| (&test.when, test.line));
            let scenarios = (decision.scenarios.iter()).map(|test| (&test.when, test.line));
            let mut unrun = Vec::new();
            let mut settled = self.settle(decision, examples, &mut unrun)?;
            settled.extend(self.settle(decision, scenarios, &mut unrun)?);
            self.unrun.extend(unrun);
            let decision = &mut self.decisions[position];
            let examples = decision.examples.iter_mut().map(|test| &mut test.when);
            let scenarios = decision.scenarios.iter_mut().map(|test| &mut test.when);
            for (when, settled) in examples.chain(scenarios).zip(settled) {
                *when = settled;
            }
        }
        Ok(())
    }

    /// The `when` of each test of one kind, respelled.
    fn settle<'a>(
        &self,
        decision: &Decision,
        tests: impl Iterator<Item = (&'a Option<Value>, usize)>,
        unrun: &mut Vec<SpecError>,
    ) -> Result<Vec<Option<Value>>, SpecError> {
        let (mut settled, mut marked, mut first_unmarked) = (Vec::new(), Vec::new(), None);
        for (when, line) in tests {
            let error = |cause: String| SpecError::new(&decision.file, line, cause);
            let mut when = when.clone();
            let conditions = match &mut when {
                None => Vec::new(),
                Some(Value::Object(wanted)) => wanted.iter_mut().collect(),
                Some(value) => vec![(&decision.id, value)],
            };
            let mut wanted = Wanted::new();
            for (id, value) in conditions {
                let admitted = self.valued(id).and_then(|other| other.admit(value));
                *value = admitted.map_err(|cause| error(format!("`when`: {cause}")))?;
                let earlier = wanted.insert(fold(id).into_owned(), value.clone());
                unrun.extend(earlier.filter(|earlier| earlier != value).map(|earlier| {
                    error(format!(
                        "this test would never run, as its `when` wants `{id}` to be both `{}` and `{}`; keep one",
                        show(&earlier),
                        show(value)
                    ))
                }));
            }
            match when {
                Some(_) => marked.push(wanted),
                None => first_unmarked = first_unmarked.or(Some(line)),
            }
            settled.push(when);
        }
        if let Some(line) = first_unmarked.filter(|_| self.always_has_one(&marked)) {
            let cause = "this test would never run, as under every value one with a `when` takes its \
                         place; give it a `when` too";
            unrun.push(SpecError::new(&decision.file, line, cause));
        }
        Ok(settled)
    }

    /// Whether one of these holds whatever the values: it asks nothing, or each option has its own.
    fn always_has_one(&self, marked: &[Wanted]) -> bool {
        let mut taken: HashMap<&str, HashSet<&Value>> = HashMap::new();
        for (id, value) in marked.iter().filter(|wanted| wanted.len() == 1).flatten() {
            taken.entry(id).or_default().insert(value);
        }
        let covers = |(id, taken): (&&str, &HashSet<&Value>)| {
            let choices = self.valued(id).ok().and_then(Decision::choices);
            choices.is_some_and(|choices| choices.iter().all(|value| taken.contains(value)))
        };
        marked.iter().any(Wanted::is_empty) || taken.iter().any(covers)
    }
}

impl Decision {
    pub fn examples_under(&self, values: &Values) -> Vec<&Example> {
        self.in_force(&self.examples, |example| &example.when, values)
    }

    pub fn scenarios_under(&self, values: &Values) -> Vec<&Scenario> {
        self.in_force(&self.scenarios, |scenario| &scenario.when, values)
    }

    /// An example's `when`, as values by id.
    pub fn conditions(&self, example: &Example) -> Map<String, Value> {
        match example.when.clone() {
            None => Map::new(),
            Some(Value::Object(values)) => values,
            Some(value) => Map::from_iter([(self.id.clone(), value)]),
        }
    }

    /// Every value that it may take, unless there is no end to them.
    pub(super) fn choices(&self) -> Option<Vec<Value>> {
        match (&self.value, self.options.as_slice()) {
            (Some(Value::Bool(_)), []) => Some(vec![true.into(), false.into()]),
            (Some(word @ Value::String(_)), []) => Some(vec![word.clone()]),
            (_, []) => None,
            (_, options) => {
                (options.iter().all(|option| option != ANY_NUMBER)).then(|| options.to_vec())
            }
        }
    }

    /// Tests marked for these values run in place of the unmarked ones.
    fn in_force<'a, Test>(
        &self,
        tests: &'a [Test],
        when: impl Fn(&Test) -> &Option<Value>,
        values: &Values,
    ) -> Vec<&'a Test> {
        let applies = |test: &&Test| {
            when(test)
                .as_ref()
                .is_some_and(|when| self.holds(when, values))
        };
        let marked: Vec<_> = tests.iter().filter(applies).collect();
        if marked.is_empty() {
            tests.iter().filter(|test| when(test).is_none()).collect()
        } else {
            marked
        }
    }

    /// `when` is a value of this decision, or a mapping from the ids of any to their values.
    fn holds(&self, when: &Value, values: &Values) -> bool {
        match when {
            Value::Object(wanted) => wanted
                .iter()
                .all(|(id, value)| values.get(id) == Some(value)),
            value => values.get(&self.id) == Some(value),
        }
    }
}
