//! One ruling: its words, its value, its witnesses and its tests.

use serde_json::Value;

use super::{Citation, Node};
use crate::base::text::{self, SpecError, fold};

/// The option that stands for every number.
pub const ANY_NUMBER: &str = "any-number";

#[derive(Clone, Debug, Default)]
pub struct Decision {
    pub id: String,
    pub file: String,
    pub line: usize,
    pub title: String,
    /// Its prose without markup or line breaks. A blank line parts paragraphs.
    pub text: String,
    pub value: Option<Value>,
    pub options: Vec<Value>,
    pub sources: Vec<Citation>,
    /// Why it was ruled so, where no source speaks.
    pub ours: Option<String>,
    /// Why it was ruled so, against its sources.
    pub override_reason: Option<String>,
    pub examples: Vec<Example>,
    pub scenarios: Vec<Scenario>,
    /// Whether a block of rule code stands under it.
    pub has_code: bool,
}

#[derive(Clone, Debug)]
pub struct Example {
    pub name: Option<String>,
    pub when: Option<Value>,
    pub line: usize,
    pub ask: Value,
    pub expect: Value,
    /// The example as written, with its lines. A saved case has none.
    pub node: Option<Node>,
}

#[derive(Clone, Debug)]
pub struct Scenario {
    pub name: Option<String>,
    pub when: Option<Value>,
    pub line: usize,
    /// The whole mapping, `name` and `when` included.
    pub node: Node,
}

impl Decision {
    pub fn error(&self, cause: impl Into<String>) -> SpecError {
        SpecError::new(&self.file, self.line, cause)
    }

    /// The ruling in its own words. A heading often holds the heart of it, so it comes first.
    pub fn wording(&self) -> String {
        let Self { title, text, .. } = self;
        if text.contains(title.trim_end_matches('…')) {
            return text.clone();
        }
        let stop = if title.ends_with(['.', '?', '!', ':']) {
            ""
        } else {
            "."
        };
        format!("{title}{stop} {text}").trim_end().to_owned()
    }

    /// `value` as the options spell it, or why this decision cannot take it.
    pub fn admit(&self, value: &Value) -> Result<Value, String> {
        if let Some(option) = self
            .options
            .iter()
            .find(|option| same(option, value) && **option != ANY_NUMBER)
        {
            return Ok(option.clone());
        }
        // A number that a spreadsheet or a template has put in quotes.
        if let Some(number) = value.as_str().and_then(|text| text.parse::<u64>().ok())
            && let Ok(admitted) = self.admit(&number.into())
        {
            return Ok(admitted);
        }
        let open = self.options.is_empty();
        let admitted = match (&self.value, value) {
            (Some(own), _) if open && same(own, value) => return Ok(own.clone()),
            (Some(Value::Number(_)), Value::Number(_))
            | (Some(Value::Bool(_)), Value::Bool(_))
            | (Some(Value::Array(_)), Value::Array(_))
            | (None, _)
                if open =>
            {
                true
            }
            (_, Value::Number(_)) => self.takes_any_number(),
            (_, Value::Array(items)) => {
                self.takes_any_number() && items.iter().all(Value::is_number)
            }
            _ => false,
        };
        if admitted {
            return Ok(value.clone());
        }
        let (id, shown) = (&self.id, show(value));
        Err(match &self.value {
            Some(Value::Number(_)) if open => format!("`{id}` takes a number, not `{shown}`"),
            Some(Value::Array(_)) if open => format!("`{id}` takes a list, not `{shown}`"),
            Some(own) if open => format!(
                "`{id}` lists no options besides `{}`, so it cannot be `{shown}`",
                show(own)
            ),
            _ => {
                let options: Vec<_> = self.options.iter().map(show).collect();
                let hint =
                    text::suggestion(&shown, options.iter().filter(|option| option.len() > 2));
                format!(
                    "`{shown}` is not among the options of `{id}` ({}){hint}",
                    options.join(", ")
                )
            }
        })
    }

    fn takes_any_number(&self) -> bool {
        self.options.iter().any(|option| option == ANY_NUMBER)
    }
}

fn same(left: &Value, right: &Value) -> bool {
    match (left, right) {
        (Value::String(left), Value::String(right)) => fold(left) == fold(right),
        _ => left == right,
    }
}

/// A value as one would write it in a document or after `--set ID=`.
pub fn show(value: &Value) -> String {
    match value {
        Value::String(word) => word.clone(),
        Value::Array(items) => format!(
            "[{}]",
            items.iter().map(show).collect::<Vec<_>>().join(", ")
        ),
        other => other.to_string(),
    }
}
