//! The values that a scenario has saved, and how `$a.b.c` finds one.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::yaml::unknown;

/// The parameters and loop items of the sequence that is running.
pub type Locals = BTreeMap<String, Value>;

/// The values that a match wants saved.
pub type Saves = Vec<(Reference, Value)>;

/// A path such as `$north.token` or `$legal.0`.
#[derive(Clone, Debug, PartialEq)]
pub struct Reference {
    pub name: String,
    pub fields: Vec<String>,
}

impl Reference {
    /// Reads the reference at the start of `text`, which comes after a `$`, and returns the rest.
    pub fn take(text: &str) -> Option<(Self, &str)> {
        let (name, mut rest) = take_word(text)?;
        let mut fields = Vec::new();
        while let Some((field, after)) = rest.strip_prefix('.').and_then(take_word) {
            fields.push(field.to_owned());
            rest = after;
        }
        let name = name.to_owned();
        Some((Self { name, fields }, rest))
    }

    /// Reads a place to save a value: `$name` or `$client.name`. The `$` may be left out.
    pub fn target(text: &str) -> Result<Self, String> {
        match Self::take(text.strip_prefix('$').unwrap_or(text)) {
            Some((target, "")) if target.fields.len() <= 1 => Ok(target),
            _ => Err(format!(
                "cannot save to `{text}`: write `$name` or `$client.name`, in letters, digits and `_`"
            )),
        }
    }
}

impl std::fmt::Display for Reference {
    fn fmt(&self, out: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(out, "${}", self.name)?;
        self.fields
            .iter()
            .try_for_each(|field| write!(out, ".{field}"))
    }
}

fn take_word(text: &str) -> Option<(&str, &str)> {
    let end = text.find(|c: char| !c.is_alphanumeric() && c != '_');
    let (word, rest) = text.split_at(end.unwrap_or(text.len()));
    (!word.is_empty()).then_some((word, rest))
}

#[derive(Clone, Debug, Default)]
pub struct Scope {
    pub locals: Locals,
    saved: BTreeMap<String, Value>,
    clients: BTreeMap<String, BTreeMap<String, Value>>,
    /// Set in a dry run, where null stands for a value that only a server can give.
    dry_run: bool,
    /// In a dry run, the fields saved for a client whose name only a server can give.
    fields_of_strangers: BTreeSet<String>,
}

impl Scope {
    pub fn for_dry_run() -> Self {
        Self {
            dry_run: true,
            ..Self::default()
        }
    }

    pub fn is_dry_run(&self) -> bool {
        self.dry_run
    }

    /// Whether `value` is one that a dry run cannot know.
    pub fn is_unknown(&self, value: &Value) -> bool {
        self.dry_run && value.is_null()
    }

    pub fn set(&mut self, name: &str, value: impl Into<Value>) {
        match self.locals.get_mut(name) {
            Some(local) => *local = value.into(),
            None => drop(self.saved.insert(name.to_owned(), value.into())),
        }
    }

    pub fn get(&self, name: &str) -> Option<&Value> {
        self.locals.get(name).or_else(|| self.saved.get(name))
    }

    pub fn introduce(&mut self, client: &str) {
        self.clients.entry(client.to_owned()).or_default();
    }

    pub fn client_names(&self) -> impl Iterator<Item = &str> {
        self.clients.keys().map(String::as_str)
    }

    /// All that has been saved for a client.
    pub fn fields_of(&self, client: &str) -> BTreeMap<String, Value> {
        self.clients.get(client).cloned().unwrap_or_default()
    }

    pub fn save(&mut self, target: &Reference, value: Value) -> Result<(), String> {
        let Some(field) = target.fields.first() else {
            self.set(&target.name, value);
            return Ok(());
        };
        let client = match self.get(&target.name) {
            None => target.name.clone(),
            Some(Value::String(client)) => client.clone(),
            Some(other) if self.is_unknown(other) => {
                self.save_unknown_field(None, field);
                return Ok(());
            }
            Some(other) => return Err(format!("cannot save {target}: {other} is not a client")),
        };
        self.set_field(&client, field, Some(value));
        Ok(())
    }

    /// Sets or forgets what `$client.field` reads.
    pub fn set_field(&mut self, client: &str, field: &str, value: Option<Value>) {
        let fields = self.clients.entry(client.to_owned()).or_default();
        match value {
            Some(value) => fields.insert(field.to_owned(), value),
            None => fields.remove(field),
        };
    }

    /// In a dry run, where a server may also have to give the client's name.
    pub fn save_unknown_field(&mut self, client: Option<&str>, field: &str) {
        match client {
            Some(client) => self.set_field(client, field, Some(Value::Null)),
            None => drop(self.fields_of_strangers.insert(field.to_owned())),
        }
    }

    pub fn save_all(&mut self, saves: Saves) -> Result<(), String> {
        let mut saves = saves.into_iter();
        saves.try_for_each(|(target, value)| self.save(&target, value))
    }

    /// In a dry run, notes that a server would fill these.
    pub fn save_unknown(&mut self, targets: Vec<&Reference>) -> Result<(), String> {
        let mut targets = targets.into_iter();
        targets.try_for_each(|target| self.save(target, Value::Null))
    }

    pub fn read(&self, reference: &Reference) -> Result<Value, String> {
        let Reference { name, fields } = reference;
        let client = Value::from(name.as_str());
        let mut value = match self.get(name) {
            Some(value) => value,
            None if self.clients.contains_key(name) => &client,
            None => {
                let known = self.locals.keys().chain(self.saved.keys());
                let known = known.map(String::as_str).chain(self.client_names());
                return Err(unknown("value", name, known));
            }
        };
        for field in fields {
            if self.is_unknown(value) {
                break;
            }
            value = match self.field(value, field) {
                Some(inner) => inner,
                None if self.fields_of_strangers.contains(field) => &Value::Null,
                None => return Err(format!("{reference}: {value} has no `{field}`")),
            };
        }
        Ok(value.clone())
    }

    fn field<'a>(&'a self, value: &'a Value, field: &str) -> Option<&'a Value> {
        match value {
            Value::String(client) => self.clients.get(client)?.get(field),
            Value::Array(items) if field == "last" => items.last(),
            // A simulation sets `$pick` to try each item.
            Value::Array(items) if field == "any" => {
                let pick = self.get("pick").and_then(Value::as_u64).unwrap_or(0);
                items.get(pick.checked_rem(items.len() as u64)? as usize)
            }
            Value::Array(items) => items.get(field.parse::<usize>().ok()?),
            other => other.get(field),
        }
    }
}
