//! A YAML tree that remembers its lines.

use serde_json::{Number, Value};

use crate::base::text::{self, SpecError};

/// A YAML value. The value of a mapping's entry has the line of its key.
#[derive(Clone, Debug, PartialEq)]
pub struct Node {
    pub line: usize,
    pub content: Content,
    pub style: Style,
}

/// How a value was written, which tells a slip from what was meant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    /// In quotes, in a block or with a tag: text on purpose.
    Quoted,
    /// Nothing follows the colon or the dash.
    Blank,
    /// The null that YAML gives a key with no colon after it, as in `{index:1}`.
    NoColon,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Content {
    Null,
    Bool(bool),
    Number(Number),
    Text(String),
    List(Vec<Node>),
    Map(Vec<(String, Node)>),
}

impl Node {
    /// JSON as a tree whose every value stands on `line`.
    pub fn of_json(value: &Value, line: usize) -> Self {
        let inner = |value| Self::of_json(value, line);
        let content = match value {
            Value::Null => Content::Null,
            Value::Bool(flag) => Content::Bool(*flag),
            Value::Number(number) => Content::Number(number.clone()),
            Value::String(text) => Content::Text(text.clone()),
            Value::Array(items) => Content::List(items.iter().map(inner).collect()),
            Value::Object(fields) => Content::Map(
                fields
                    .iter()
                    .map(|(key, field)| (key.clone(), inner(field)))
                    .collect(),
            ),
        };
        Self {
            line,
            content,
            style: Style::Quoted,
        }
    }

    pub fn to_json(&self) -> Value {
        match &self.content {
            Content::Null => Value::Null,
            Content::Bool(flag) => Value::Bool(*flag),
            Content::Number(number) => Value::Number(number.clone()),
            Content::Text(text) => Value::String(text.clone()),
            Content::List(items) => items.iter().map(Self::to_json).collect(),
            Content::Map(entries) => {
                let fields = entries
                    .iter()
                    .map(|(key, node)| (key.clone(), node.to_json()));
                Value::Object(fields.collect())
            }
        }
    }

    pub fn is_null(&self) -> bool {
        self.content == Content::Null
    }

    pub fn as_str(&self) -> Option<&str> {
        match &self.content {
            Content::Text(text) => Some(text),
            _ => None,
        }
    }

    pub fn as_bool(&self) -> Option<bool> {
        match self.content {
            Content::Bool(flag) => Some(flag),
            _ => None,
        }
    }

    pub fn as_list(&self) -> Option<&[Node]> {
        match &self.content {
            Content::List(items) => Some(items),
            _ => None,
        }
    }

    pub fn as_map(&self) -> Option<&[(String, Node)]> {
        match &self.content {
            Content::Map(entries) => Some(entries),
            _ => None,
        }
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        let entry = self.as_map()?.iter().find(|(name, _)| name == key);
        entry.map(|(_, node)| node)
    }

    pub fn error(&self, file: &str, cause: impl Into<String>) -> SpecError {
        SpecError::new(file, self.line, cause)
    }

    /// The values of `keys`, in any letter case, from a mapping that may hold no others.
    /// `what` names the mapping in errors. A key with nothing after it counts as absent.
    pub fn fields<const N: usize>(
        &self,
        file: &str,
        what: &str,
        keys: [&str; N],
    ) -> Result<[Option<&Node>; N], SpecError> {
        let known = || keys.join(", ");
        let entries = match &self.content {
            Content::Map(entries) => entries.as_slice(),
            Content::Null => &[],
            _ => {
                let cause = format!("{what} must be a mapping, with keys among: {}", known());
                return Err(self.error(file, cause));
            }
        };
        let mut found = [None; N];
        for (key, node) in entries {
            let Some(index) = keys.iter().position(|name| name.eq_ignore_ascii_case(key)) else {
                let hint = text::suggestion(key, keys);
                let cause = format!("unknown key `{key}` in {what} (known: {}){hint}", known());
                return Err(node.error(file, cause));
            };
            if found[index].replace(node).is_some() {
                return Err(node.error(file, format!("the key `{key}` is given twice")));
            }
        }
        Ok(found.map(|node| node.filter(|node| !node.is_null())))
    }

    /// A scalar read as words, such as a name, a reason or a page number.
    pub fn words(&self, file: &str, key: &str) -> Result<String, SpecError> {
        match &self.content {
            Content::Text(text) if !text.trim().is_empty() => Ok(text.trim().to_owned()),
            Content::Number(number) => Ok(number.to_string()),
            _ => Err(self.error(file, format!("`{key}` must be some words of text"))),
        }
    }

    pub(super) fn children(&self) -> impl Iterator<Item = &Node> {
        let values = self
            .as_map()
            .unwrap_or_default()
            .iter()
            .map(|(_, node)| node);
        self.as_list().unwrap_or_default().iter().chain(values)
    }

    pub(super) fn depth(&self) -> usize {
        self.children()
            .map(|child| child.depth() + 1)
            .max()
            .unwrap_or(0)
    }

    /// Values in the tree, this one included.
    pub(super) fn count(&self) -> usize {
        1 + self.children().map(Self::count).sum::<usize>()
    }

    /// About how many bytes the tree takes to write out.
    pub(super) fn weight(&self) -> usize {
        let keys = self
            .as_map()
            .unwrap_or_default()
            .iter()
            .map(|(key, _)| key.len());
        let children = self.children().map(Self::weight);
        2 + self.as_str().map_or(0, str::len) + keys.chain(children).sum::<usize>()
    }
}

/// [`Node::words`] of a field that may be absent.
pub fn optional_words(
    node: Option<&Node>,
    file: &str,
    key: &str,
) -> Result<Option<String>, SpecError> {
    node.map(|node| node.words(file, key)).transpose()
}
