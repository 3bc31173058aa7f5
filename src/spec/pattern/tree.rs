//! The parts of a pattern.

use regex_lite::Regex;
use serde_json::{Map, Value, json};

use super::scope::{Reference, Scope};
use super::template::{Template, fill_key};

/// A pattern as written holds templates. [`Pattern::fill`] gives the one that can match.
#[derive(Clone, Debug)]
pub enum Pattern<V = Template> {
    Any,
    Absent,
    Save(Reference),
    Compare(Comparison, V),
    /// With where each of its named groups is saved.
    Matches(Regex, Vec<(String, Reference)>),
    Inner(Place, Box<Pattern<V>>),
    Group(Grouping, Vec<Pattern<V>>),
    /// Until it is filled, a key may hold `$values`.
    Object(Vec<(String, Pattern<V>)>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Comparison {
    Like,
    Exactly,
    Min,
    Max,
}

/// Where the inner pattern is tried.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Place {
    Not,
    Contains,
    Each,
    Length,
    Anywhere,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Grouping {
    /// A bare list. Item by item, unless an example's field says otherwise.
    List,
    /// Item by item, in so many words.
    InOrder,
    /// In any order. Repeats count.
    Set,
    /// In any order, and repeats do not count: a list of legal moves.
    Distinct,
    OneOf,
    All,
}

impl Pattern {
    pub fn fill(&self, scope: &Scope) -> Result<Pattern<Value>, String> {
        Ok(match self {
            Self::Any => Pattern::Any,
            Self::Absent => Pattern::Absent,
            Self::Save(target) => Pattern::Save(target.clone()),
            Self::Matches(regex, groups) => Pattern::Matches(regex.clone(), groups.clone()),
            Self::Compare(how, template) => {
                let value = template.fill(scope)?;
                let is_bound = matches!(how, Comparison::Min | Comparison::Max);
                if is_bound && !value.is_number() && !scope.is_unknown(&value) {
                    return Err(format!("`$min` and `$max` take a number, not {value}"));
                }
                Pattern::Compare(*how, value)
            }
            Self::Inner(place, inner) => Pattern::Inner(*place, Box::new(inner.fill(scope)?)),
            Self::Group(grouping, items) => {
                let items = items.iter().map(|item| item.fill(scope));
                Pattern::Group(*grouping, items.collect::<Result<_, _>>()?)
            }
            Self::Object(fields) => {
                let fields = fields
                    .iter()
                    .map(|(key, field)| Ok((fill_key(key, scope)?, field.fill(scope)?)));
                Pattern::Object(fields.collect::<Result<_, String>>()?)
            }
        })
    }
}

impl<V> Pattern<V> {
    /// Every place that a match may save to.
    pub fn targets(&self) -> Vec<&Reference> {
        match self {
            Self::Any | Self::Absent | Self::Compare(..) => Vec::new(),
            Self::Save(target) => vec![target],
            Self::Matches(_, groups) => groups.iter().map(|(_, target)| target).collect(),
            Self::Inner(_, inner) => inner.targets(),
            Self::Group(_, items) => items.iter().flat_map(Self::targets).collect(),
            Self::Object(fields) => fields
                .iter()
                .flat_map(|(_, field)| field.targets())
                .collect(),
        }
    }
}

impl Pattern<Value> {
    /// The pattern that a piece of plain JSON is: nothing in it is a matcher.
    pub fn literal(value: &Value) -> Self {
        match value {
            Value::Array(items) => {
                Self::Group(Grouping::List, items.iter().map(Self::literal).collect())
            }
            Value::Object(fields) => {
                let fields = fields.iter();
                Self::Object(
                    fields
                        .map(|(key, field)| (key.clone(), Self::literal(field)))
                        .collect(),
                )
            }
            other => Self::Compare(Comparison::Like, other.clone()),
        }
    }

    /// The pattern as it would be written, with its values filled in.
    pub fn to_json(&self) -> Value {
        let all = |items: &[Self]| items.iter().map(Self::to_json).collect::<Value>();
        match self {
            Self::Any => "$any".into(),
            Self::Absent => "$absent".into(),
            Self::Save(target) => format!("as {target}").into(),
            Self::Matches(regex, _) => json!({"$matches": regex.as_str()}),
            Self::Compare(Comparison::Like, value) => value.clone(),
            Self::Compare(how, value) => json!({ format!("${how:?}").to_lowercase(): value }),
            Self::Inner(place, inner) => {
                json!({ format!("${place:?}").to_lowercase(): inner.to_json() })
            }
            Self::Object(fields) => {
                let fields = fields.iter().map(|(key, p)| (key.clone(), p.to_json()));
                fields.collect()
            }
            Self::Group(Grouping::List | Grouping::Distinct, items) => all(items),
            Self::Group(Grouping::InOrder, items) => json!({ "$in-order": all(items) }),
            Self::Group(Grouping::Set, items) => json!({ "$set": all(items) }),
            Self::Group(Grouping::OneOf, items) => json!({ "$one-of": all(items) }),
            Self::Group(Grouping::All, items) => {
                let parts = items.iter().filter_map(|item| match item.to_json() {
                    Value::Object(fields) => Some(fields),
                    _ => None,
                });
                parts.flatten().collect::<Map<_, _>>().into()
            }
        }
    }
}
