//! Where a value is not what was expected, and how to say so.

use std::fmt;

use serde::Serialize;
use serde_json::Value;

use super::template::text_of;
use super::values::{equal, same_items};

/// The first place where a value is not what was expected.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Difference {
    /// Such as `hands[1][0]` or `seat.name`. Empty for the value as a whole.
    pub path: String,
    /// What should stand there, as a pattern would be written.
    pub expected: Value,
    /// None for a missing field.
    pub actual: Option<Value>,
}

impl Difference {
    pub(super) fn new(expected: Value, actual: Option<Value>) -> Self {
        let path = String::new();
        Self {
            path,
            expected,
            actual,
        }
    }

    /// The same difference, seen from the object that holds it under `key`.
    pub fn under(self, key: &str) -> Self {
        self.within(key)
    }

    /// The same difference, seen from the list that holds it.
    pub fn at(self, index: usize) -> Self {
        self.within(&format!("[{index}]"))
    }

    fn within(mut self, step: &str) -> Self {
        let dot = if self.path.is_empty() || self.path.starts_with('[') {
            ""
        } else {
            "."
        };
        self.path = format!("{step}{dot}{}", self.path);
        self
    }

    /// Whether both sides read the same, and only one of them is text, as with `1` and `"1"`.
    pub fn is_of_type(&self) -> bool {
        self.actual.as_ref().is_some_and(|actual| {
            actual.is_string() != self.expected.is_string()
                && text_of(actual) == text_of(&self.expected)
        })
    }

    /// For a `$set` of plain values, the items that are missing and those that are too many.
    fn wrong_items(&self) -> Option<String> {
        let is_plain = |item: &Value| {
            item.is_number() || item.as_str().is_some_and(|text| !text.contains('$'))
        };
        let wanted = self
            .expected
            .get("$set")?
            .as_array()
            .filter(|items| items.iter().all(is_plain))?;
        let (mut missing, mut surplus) = (Vec::new(), self.actual.as_ref()?.as_array()?.clone());
        for item in wanted {
            match surplus.iter().position(|other| equal(item, other)) {
                Some(place) => drop(surplus.remove(place)),
                None => missing.push(item.clone()),
            }
        }
        let parts = [("lacks", missing), ("has the extra", surplus)].into_iter();
        let parts = parts
            .filter(|(_, items)| !items.is_empty())
            .map(|(verb, items)| format!("{verb} {}", Value::from(items)));
        Some(parts.collect::<Vec<_>>().join(" and "))
    }

    /// Whether both sides are lists of the same items.
    pub fn is_of_order(&self) -> bool {
        match (&self.expected, &self.actual) {
            (Value::Array(expected), Some(Value::Array(actual))) => {
                same_items(expected, actual, equal)
            }
            _ => false,
        }
    }
}

impl fmt::Display for Difference {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self {
            path,
            expected,
            actual,
        } = self;
        match path.as_str() {
            "" => write!(out, "the value")?,
            path => write!(out, "`{path}`")?,
        }
        if let Some(items) = self.wrong_items() {
            return write!(out, " {items}");
        }
        match actual {
            None => write!(out, " is missing, and should be {expected}"),
            Some(actual) if self.is_of_type() => {
                write!(out, " is {actual}, not {expected}: only the type differs")
            }
            Some(actual) if self.is_of_order() => {
                write!(out, " is {actual}, not {expected}: only the order differs")
            }
            Some(actual) if expected == "$absent" => {
                write!(out, " is {actual}, and should be null or missing")
            }
            Some(actual) => write!(out, " is {actual}, not {expected}"),
        }
    }
}

/// What a comparison gives back when it fails. One walk thus serves both those who ask whether two
/// values differ, at no cost for words, and those who ask where.
pub(super) trait Miss {
    /// If not, any miss will do, and need not be the first.
    const HAS_PLACE: bool;

    fn of(difference: impl FnOnce() -> Difference) -> Self;
    fn map(self, change: impl FnOnce(Difference) -> Difference) -> Self;
}

impl Miss for () {
    const HAS_PLACE: bool = false;

    fn of(_: impl FnOnce() -> Difference) {}
    fn map(self, _: impl FnOnce(Difference) -> Difference) {}
}

impl Miss for Difference {
    const HAS_PLACE: bool = true;

    fn of(difference: impl FnOnce() -> Self) -> Self {
        difference()
    }

    fn map(self, change: impl FnOnce(Self) -> Self) -> Self {
        change(self)
    }
}

/// The first miss among the fields of an object, as seen from the object.
pub(super) fn first_field<'a, T, M: Miss>(
    fields: impl IntoIterator<Item = (&'a String, T)>,
    mut miss: impl FnMut(&str, T) -> Option<M>,
) -> Option<M> {
    let mut fields = fields.into_iter();
    fields.find_map(|(key, field)| Some(miss(key, field)?.map(|it| it.under(key))))
}

/// The first miss among the items of a list, as seen from the list.
pub(super) fn first_item<T, M: Miss>(
    items: impl IntoIterator<Item = T>,
    mut miss: impl FnMut(T) -> Option<M>,
) -> Option<M> {
    let mut items = items.into_iter().enumerate();
    items.find_map(|(index, item)| Some(miss(item)?.map(|it| it.at(index))))
}

/// A path into JSON without what changes from game to game: indices, and keys that hold a digit.
pub fn without_particulars(path: &str) -> String {
    let blanked = |step: &str| {
        let (key, indices) = step.split_at(step.find('[').unwrap_or(step.len()));
        let key = if key.contains(char::is_numeric) {
            "*"
        } else {
            key
        };
        format!("{key}{}", "[]".repeat(indices.matches('[').count()))
    };
    path.split('.').map(blanked).collect::<Vec<_>>().join(".")
}
