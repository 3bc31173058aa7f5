//! A difference as an example that the first version passes and the second fails.

use serde_json::{Map, Value, json};

use super::{Contrast, Pair, Version};
use crate::spec::Node;

/// A longer `expect` is cut down to one field.
const MOST_EXPECT_CHARS: usize = 120;

const MARK: &str = "derived from the code";

impl Pair<Version<'_>> {
    /// Whether the first version passes an example, and the second does not.
    pub fn is_told_by(&self, ask: &Value, expect: &Value) -> bool {
        let holds = |version: &Version| version.passes(ask, expect, ("", 0)) == Ok(Some(true));
        !holds(&self.second) && holds(&self.first)
    }

    /// The plainest `expect` that tells the two apart by a contrast of theirs.
    pub fn expectation(&self, Contrast { ask, first, .. }: &Contrast) -> Option<Value> {
        let mut all = vec![first.clone(), exactly(first)];
        if first.to_string().len() > MOST_EXPECT_CHARS {
            let mut parts = parts(first);
            parts.sort_by_key(|part| part.to_string().len());
            all.splice(0..0, parts);
        }
        all.into_iter().find(|expect| self.is_told_by(ask, expect))
    }
}

/// One line of YAML, so that it can be pasted at any indentation.
pub fn example_line(when: &Map<String, Value>, ask: &Value, expect: &Value) -> String {
    let when = match when.is_empty() {
        true => String::new(),
        false => format!(" when: {},", flow(&when.clone().into())),
    };
    let (ask, expect) = (flow(ask), flow(expect));
    format!("- {{name: {MARK},{when} ask: {ask}, expect: {expect}}}")
}

/// The fields of two expectations of one reply. Where both speak of one value, `more` stands.
pub fn joined(expect: Value, more: Value) -> Value {
    let is_plain = |fields: &Map<String, Value>| fields.keys().all(|name| !name.starts_with('$'));
    match (expect, more) {
        (Value::Object(mut fields), Value::Object(more))
            if is_plain(&fields) && is_plain(&more) =>
        {
            for (name, field) in more {
                let known = fields.entry(name).or_insert(Value::Null);
                *known = joined(known.take(), field);
            }
            fields.into()
        }
        (_, more) => more,
    }
}

/// Each field alone, and the lengths of lists.
fn parts(value: &Value) -> Vec<Value> {
    let length = |list: &Value| json!({"$length": list.as_array().map_or(0, Vec::len)});
    match value {
        Value::Object(fields) => {
            let alone = |(name, field): (&String, &Value)| -> Vec<Value> {
                parts(field)
                    .iter()
                    .map(|part| json!({ name: part }))
                    .collect()
            };
            fields.iter().flat_map(alone).collect()
        }
        Value::Array(_) if value.to_string().len() <= MOST_EXPECT_CHARS / 2 => vec![value.clone()],
        Value::Array(items) if items.iter().all(Value::is_array) => {
            vec![items.iter().map(length).collect(), value.clone()]
        }
        Value::Array(_) => vec![length(value), value.clone()],
        other => vec![other.clone()],
    }
}

/// A pattern lets the objects in a list have more fields, unless it says otherwise.
fn exactly(value: &Value) -> Value {
    match value {
        Value::Object(fields) => {
            let inner = |(name, field): (&String, _)| (name.clone(), exactly(field));
            fields.iter().map(inner).collect()
        }
        Value::Array(_) => json!({ "$exactly": value }),
        other => other.clone(),
    }
}

/// JSON as YAML's flow style, with quotes only where they are needed.
fn flow(value: &Value) -> String {
    let joined = |items: Vec<String>| items.join(", ");
    match value {
        Value::Array(items) => format!("[{}]", joined(items.iter().map(flow).collect())),
        Value::Object(fields) => {
            let field = |(name, inner): (&String, _)| format!("{}: {}", word(name), flow(inner));
            format!("{{{}}}", joined(fields.iter().map(field).collect()))
        }
        Value::String(text) => word(text),
        other => other.to_string(),
    }
}

fn word(text: &str) -> String {
    let is_simple = text.starts_with(|c: char| c.is_alphanumeric() || c == '$')
        && text
            .chars()
            .all(|c| c.is_alphanumeric() || "$_.-".contains(c));
    match is_simple && Node::parse(text, "", 1).is_ok_and(|node| node.to_json() == text) {
        true => text.to_owned(),
        false => json!(text).to_string(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn yaml_reads_back_what_was_written() {
        let value = json!({
            "cards": ["1e", "1e3", "10", "0x1", "true", "null", "", "a b", "a, b]", "#", "ñ", "- x"],
            "7": {"a: b": null, "n": -1.5},
        });
        let read = Node::parse(&flow(&value), "", 1).unwrap().to_json();
        assert_eq!(read, value);
    }
}
