//! The value of every rule for one run: defaults, documents, profile, then `--set`.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use serde_json::{Map, Value};
use sha2::{Digest, Sha256};

use super::{Decision, Node, Profile, Spec, show};
use crate::base::text::{SpecError, fold};

/// A mistake that can be switched on in a built-in engine, bot or server, to see a test catch it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Fault {
    pub name: &'static str,
    /// The decision whose own tests must catch it.
    pub decision: &'static str,
    pub description: &'static str,
}

/// Cheap to clone.
#[derive(Clone, Debug, Default)]
pub struct Values {
    /// By folded id.
    settings: Arc<BTreeMap<String, Setting>>,
    /// The folded ids of those that were given after the documents', and so do not vary.
    pinned: Arc<BTreeSet<String>>,
    /// The names of those that are planted.
    pub faults: Vec<String>,
}

/// A value, and the file and line that gave it.
type Setting = (Value, String, usize);

impl Values {
    /// The documents' values, over those of the built-in documents.
    pub fn of(spec: &Spec) -> Self {
        let mut values = Self::default();
        for decision in spec.defaults().decisions.iter().chain(&spec.decisions) {
            if let Some(value) = &decision.value {
                values.put(&decision.id, value.clone(), &decision.file, decision.line);
            }
        }
        values
    }

    pub fn resolve(spec: &Spec, profile: Option<&str>, sets: &[String]) -> Result<Self, SpecError> {
        let mut values = Self::of(spec);
        if let Some(name) = profile {
            values = values.with_profile(spec, &Profile::find(spec, name)?)?;
        }
        sets.iter()
            .try_fold(values, |values, set| values.with(spec, set))
    }

    pub fn with_profile(&self, spec: &Spec, profile: &Profile) -> Result<Self, SpecError> {
        let mut values = self.clone();
        for (id, node) in &profile.values {
            let admitted = spec
                .valued(id)
                .and_then(|decision| decision.admit(&node.to_json()));
            let value = admitted.map_err(|cause| node.error(&profile.file, cause))?;
            values.pin(id, value, &profile.file, node.line);
        }
        Ok(values)
    }

    /// These values with one `ID=VALUE` changed.
    pub fn with(&self, spec: &Spec, assignment: &str) -> Result<Self, SpecError> {
        let error = |cause: String| SpecError::new(assignment, 0, cause);
        let (id, written) = assignment
            .split_once('=')
            .ok_or_else(|| error("expected ID=VALUE".into()))?;
        let decision = spec.valued(id.trim()).map_err(error)?;
        let value = decision
            .admit(&typed(written.trim(), decision))
            .map_err(error)?;
        let mut values = self.clone();
        values.pin(&decision.id, value, assignment, 0);
        Ok(values)
    }

    /// These values with one changed, whatever its decision's options are.
    pub fn with_value(&self, id: &str, value: Value) -> Self {
        let mut values = self.clone();
        let origin = format!("{id}={}", show(&value));
        values.pin(id, value, &origin, 0);
        values
    }

    /// The same for several, by id.
    pub fn with_all(&self, changed: &Map<String, Value>) -> Self {
        let set =
            |values: Self, (id, value): (&String, &Value)| values.with_value(id, value.clone());
        changed.iter().fold(self.clone(), set)
    }

    /// These values without what the documents of `spec` say, for a built-in game that they are not about.
    pub fn without_documents(&self, spec: &Spec) -> Self {
        let mut values = self.clone();
        for own in spec
            .decisions
            .iter()
            .filter(|own| self.get(&own.id) == own.value.as_ref())
        {
            if let Some(Decision {
                id,
                value: Some(value),
                file,
                line,
                ..
            }) = spec.defaults().decision(&own.id)
            {
                values.put(id, value.clone(), file, *line);
            }
        }
        values
    }

    pub fn with_fault(&self, name: &str) -> Self {
        let mut values = self.clone();
        values.faults.push(name.to_owned());
        values
    }

    fn put(&mut self, id: &str, value: Value, file: &str, line: usize) {
        let setting = (value, file.to_owned(), line);
        Arc::make_mut(&mut self.settings).insert(fold(id).into_owned(), setting);
    }

    fn pin(&mut self, id: &str, value: Value, file: &str, line: usize) {
        self.put(id, value, file, line);
        Arc::make_mut(&mut self.pinned).insert(fold(id).into_owned());
    }

    /// The value that a profile, `--set` or a change gave a decision.
    pub fn pinned(&self, id: &str) -> Option<&Value> {
        self.get(id)
            .filter(|_| self.pinned.contains(fold(id).as_ref()))
    }

    /// Twelve hex digits that change when any value does. Wording and faults do not count.
    pub fn fingerprint(&self) -> String {
        fingerprint(self.iter().map(|(id, value)| format!("{id}={value}")))
    }

    /// Every id and its value, by id.
    pub fn iter(&self) -> impl Iterator<Item = (&str, &Value)> {
        self.settings
            .iter()
            .map(|(id, (value, ..))| (id.as_str(), value))
    }

    pub fn get(&self, id: &str) -> Option<&Value> {
        self.settings
            .get(fold(id).as_ref())
            .map(|(value, ..)| value)
    }

    /// An error at the place that gave `id` its value.
    pub fn error(&self, id: &str, cause: impl Into<String>) -> SpecError {
        let cause = cause.into();
        let cause = if cause.contains(id) {
            cause
        } else {
            format!("`{id}`: {cause}")
        };
        match self.settings.get(fold(id).as_ref()) {
            Some((_, file, line)) => SpecError::new(file, *line, cause),
            None => SpecError::new("spec", 0, cause),
        }
    }
}

pub(super) fn fingerprint(lines: impl Iterator<Item = String>) -> String {
    let mut hash = Sha256::new();
    lines.for_each(|line| hash.update(line + "\n"));
    hash.finalize()[..6]
        .iter()
        .map(|byte| format!("{byte:02x}"))
        .collect()
}

/// A value from the command line. A list may go without its brackets: `2,3,5`.
fn typed(written: &str, decision: &Decision) -> Value {
    let parse = |text: &str| Node::parse(text, "", 1).ok().map(|node| node.to_json());
    let wants_list = decision.value.as_ref().is_some_and(Value::is_array);
    let is_option = decision
        .options
        .iter()
        .any(|option| show(option) == written);
    let value = if (wants_list || written.contains(',')) && !is_option && !written.starts_with('[')
    {
        parse(&format!("[{written}]"))
    } else {
        parse(written)
    };
    value
        .filter(|value| !value.is_null())
        .unwrap_or_else(|| written.into())
}
