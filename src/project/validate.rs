//! Reads every example with care, before any is run.

use std::collections::{BTreeSet, HashMap};

use schemars::SchemaGenerator;
use serde_json::{Map, Value, json};

use super::{Owner, Project};
use crate::adapter::compare::{has_matcher, keys, misspells_order};
use crate::adapter::{Operation, op_of};
use crate::base::text::suggestion;
use crate::spec::pattern::{Pattern, Yaml, children, is_matcher};
use crate::spec::{Example, Node, SpecError};

impl Project {
    /// Refuses an example that cannot fail, and one with an operation, key or card that its game does
    /// not have. `is_offered` says whether a program answers some other operation. With `is_open`, one
    /// that none does may be skipped, unless it looks like a slip for a built-in one.
    pub fn validate_for(
        &self,
        is_offered: &dyn Fn(&str) -> bool,
        is_open: bool,
    ) -> Result<(), SpecError> {
        let mut fields = HashMap::new();
        for decision in &self.spec.decisions {
            for example in &decision.examples {
                refuse_slips(&decision.file, example)?;
                let op = op_of(&example.ask);
                let checked = match self.operation(op) {
                    Some(operation) => check(
                        example,
                        operation,
                        fields.entry(op).or_insert_with(|| Fields::of(operation)),
                    ),
                    None if self.operation_owner(op) != Owner::Maker || is_offered(op) => Ok(()),
                    None if is_open && self.game_of(op).is_none() => Ok(()),
                    None => Err(self.unknown_operation(op)),
                };
                checked.map_err(|cause| self.example_error(&decision.file, example, cause))?;
            }
        }
        Ok(())
    }

    /// The same with no engine to ask: only its engine knows the operations of a maker's game.
    pub fn validate(&self) -> Result<(), SpecError> {
        self.validate_for(&|_| false, true)
    }

    /// An example is wrong for the game that it asks about.
    pub fn example_error(&self, file: &str, example: &Example, cause: String) -> SpecError {
        let error = SpecError::new(file, example.line, cause);
        match self.game_of(op_of(&example.ask)) {
            Some(game) => self.with_advice(game.name(), error),
            None => error,
        }
    }

    fn unknown_operation(&self, op: &str) -> String {
        let hint = match suggestion(op, self.operations().iter().map(|known| known.name)) {
            hint if hint.is_empty() && self.game_of(op).is_none() => {
                ": name the engine that offers it with --engine".to_owned()
            }
            hint => hint,
        };
        format!("unknown operation `{op}`{hint}")
    }
}

pub fn refuse_slips(file: &str, example: &Example) -> Result<(), SpecError> {
    let Some(node) = &example.node else {
        let expect = Node::of_json(&example.expect, example.line);
        return Pattern::read_expectation(Yaml::new(file, &expect)).map(drop);
    };
    for (key, value) in Yaml::new(file, node).map()? {
        match key.to_lowercase().as_str() {
            "ask" => value.refuse_slips()?,
            "expect" => drop(Pattern::read_expectation(value)?),
            _ => {}
        }
    }
    Ok(())
}

/// The keys that a request and a reply may have.
struct Fields {
    request: BTreeSet<String>,
    reply: BTreeSet<String>,
}

impl Fields {
    fn of(operation: &Operation) -> Self {
        let keys = |schema: fn(&mut SchemaGenerator) -> schemars::Schema, also: &[&str]| {
            let (mut generator, mut keys) = (
                SchemaGenerator::default(),
                also.iter().map(|&key| key.to_owned()).collect(),
            );
            collect_keys(schema(&mut generator).as_value(), &mut keys);
            generator
                .definitions()
                .values()
                .for_each(|inner| collect_keys(inner, &mut keys));
            keys
        };
        let any_move: &[&str] = if operation.name.ends_with(".move") {
            &["error", "legal"]
        } else {
            &["error"]
        };
        Self {
            request: keys(operation.request_schema, &["op"]),
            reply: keys(operation.reply_schema, any_move),
        }
    }
}

fn collect_keys(schema: &Value, keys: &mut BTreeSet<String>) {
    keys.extend(
        schema["properties"]
            .as_object()
            .into_iter()
            .flat_map(|fields| fields.keys().cloned()),
    );
    children(schema).for_each(|inner| collect_keys(inner, keys));
}

fn check(example: &Example, operation: &Operation, fields: &Fields) -> Result<(), String> {
    let unknown = |part: &str, key: &str, known: &BTreeSet<String>| {
        format!(
            "unknown key `{key}` in the `{part}` of `{}`{}",
            operation.name,
            suggestion(key, known)
        )
    };
    let mut asked = example.ask.as_object().into_iter().flat_map(Map::keys);
    if let Some(key) = asked.find(|key| !fields.request.contains(*key)) {
        return Err(unknown("ask", key, &fields.request));
    }
    let expect = &example.expect;
    // The example fails when it is run, with what to write.
    if misspells_order(expect) {
        return Ok(());
    }
    let mut expected = keys(expect).into_iter().filter(|key| !is_matcher(key));
    if let Some(key) = expected.find(|key| !fields.reply.contains(*key)) {
        return Err(unknown("expect", key, &fields.reply));
    }
    if example.expect.get("error").is_some() {
        return Ok(());
    }
    let tidied =
        (operation.tidy_request)(&example.ask).map_err(|cause| format!("`ask`: {cause}"))?;
    if let Some(key) = dropped_key(&example.ask, &tidied, &fields.request) {
        return Err(unknown("ask", key, &fields.request));
    }
    // `expect` may leave fields out. Those that it has are read before any is missed.
    // What stands in a matcher is only a part of a value, so its shape says nothing.
    let harmless: &[&str] = match has_matcher(expect) {
        true => &["missing field", "invalid length", "invalid type"],
        false => &["missing field"],
    };
    let mut causes = samples(expect)
        .into_iter()
        .filter_map(|sample| (operation.check_reply)(&sample).err());
    match causes.find(|cause| !harmless.iter().any(|start| cause.starts_with(start))) {
        Some(cause) => Err(format!("`expect`: {cause}")),
        None => Ok(()),
    }
}

/// Each piece of plain JSON in a pattern, at the place where a reply would hold it.
fn samples(pattern: &Value) -> Vec<Value> {
    let in_list = |item: &Value| samples(item).into_iter().map(|sample| json!([sample]));
    match pattern {
        _ if !has_matcher(pattern) => vec![pattern.clone()],
        Value::Array(items) => items.iter().flat_map(in_list).collect(),
        Value::Object(fields) => {
            let of_field = |(key, inner): (&String, &Value)| match key.as_str() {
                "$not" | "$exactly" | "$set" | "$in-order" => samples(inner),
                "$one-of" => children(inner).flat_map(samples).collect(),
                "$contains" | "$each" => in_list(inner).collect(),
                _ if is_matcher(key) => Vec::new(),
                _ => samples(inner)
                    .into_iter()
                    .map(|sample| json!({ key: sample }))
                    .collect(),
            };
            fields.iter().flat_map(of_field).collect()
        }
        _ => Vec::new(),
    }
}

/// A key at any depth that the request's type read past.
fn dropped_key<'a>(
    written: &'a Value,
    tidied: &Value,
    known: &BTreeSet<String>,
) -> Option<&'a str> {
    match (written, tidied) {
        (Value::Object(fields), Value::Object(kept)) => {
            fields.iter().find_map(|(key, inner)| match kept.get(key) {
                Some(kept) => dropped_key(inner, kept, known),
                None => (!known.contains(key)).then_some(key.as_str()),
            })
        }
        (Value::Array(items), Value::Array(kept)) => items
            .iter()
            .zip(kept)
            .find_map(|(inner, kept)| dropped_key(inner, kept, known)),
        _ => None,
    }
}
