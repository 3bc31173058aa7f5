//! Comparing two pieces of plain JSON.

use std::cmp::Ordering;
use std::fmt;

use serde::Serialize;
use serde_json::{Number, Value};

use super::template::text_of;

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

/// Whole numbers compare exactly, however long. Once one has a fraction or an exponent, both are
/// read as doubles, since languages print the same double in different ways.
pub(super) fn compare_numbers(left: &Number, right: &Number) -> Option<Ordering> {
    if let (Some(left), Some(right)) = (left.as_i128(), right.as_i128()) {
        return Some(left.cmp(&right));
    }
    if left.is_f64() || right.is_f64() {
        return left.as_f64()?.partial_cmp(&right.as_f64()?);
    }
    let (left, right) = (left.to_string(), right.to_string());
    let by_size = (left.len(), &left).cmp(&(right.len(), &right));
    Some(match (left.starts_with('-'), right.starts_with('-')) {
        (false, false) => by_size,
        (true, true) => by_size.reverse(),
        (is_left_negative, is_right_negative) => is_right_negative.cmp(&is_left_negative),
    })
}

/// As `==`, except that `1`, `1.0` and `1.00` are one number.
pub fn equal(left: &Value, right: &Value) -> bool {
    alike(left, right, false)
}

/// As [`equal`], except that the objects of `actual` may have more fields.
pub fn includes(expected: &Value, actual: &Value) -> bool {
    alike(expected, actual, true)
}

fn alike(expected: &Value, actual: &Value, allows_more: bool) -> bool {
    let inner = |expected, actual| alike(expected, actual, allows_more);
    match (expected, actual) {
        (Value::Number(a), Value::Number(b)) => {
            a == b || compare_numbers(a, b) == Some(Ordering::Equal)
        }
        (Value::Array(a), Value::Array(b)) => {
            a.len() == b.len() && a.iter().zip(b).all(|(a, b)| inner(a, b))
        }
        (Value::Object(a), Value::Object(b)) => {
            (allows_more || a.len() == b.len())
                && a.iter()
                    .all(|(key, a)| b.get(key).is_some_and(|b| inner(a, b)))
        }
        _ => expected == actual,
    }
}

/// Where two values differ, if they do. Lists are ordered, except under a field that `unordered`
/// names, by its key at any depth or by its dotted path. There the innermost lists, those that hold
/// no list as an item, are multisets.
pub fn difference(expected: &Value, actual: &Value, unordered: &[String]) -> Option<Difference> {
    let names: Vec<&str> = unordered.iter().map(String::as_str).collect();
    Order {
        names: &names,
        is_free: false,
    }
    .difference(expected, actual)
}

/// What is known of order at one place in a value.
#[derive(Clone, Copy)]
struct Order<'a> {
    /// The names of unordered fields, and what remains of the paths that lead through this place.
    names: &'a [&'a str],
    /// This place is inside an unordered field.
    is_free: bool,
}

impl Order<'_> {
    fn difference(self, expected: &Value, actual: &Value) -> Option<Difference> {
        if equal(expected, actual) {
            return None;
        }
        match (expected, actual) {
            (Value::Object(wanted), Value::Object(found)) => {
                let surplus = || {
                    let (key, value) = found.iter().find(|(key, _)| !wanted.contains_key(*key))?;
                    Some(Difference::new("$absent".into(), Some(value.clone())).under(key))
                };
                let mut fields = wanted.iter();
                fields
                    .find_map(|(key, wanted)| {
                        Some(self.of_field(key, wanted, found.get(key))?.under(key))
                    })
                    .or_else(surplus)
            }
            (Value::Array(wanted), Value::Array(found)) if wanted.len() == found.len() => {
                let whole = || Difference::new(expected.clone(), Some(actual.clone()));
                if self.is_free && !wanted.iter().any(Value::is_array) {
                    let same = |a: &Value, b: &Value| match a {
                        Value::Object(_) => self.difference(a, b).is_none(),
                        _ => equal(a, b),
                    };
                    return (!same_items(wanted, found, same)).then(whole);
                }
                let mut pairs = wanted.iter().zip(found).enumerate();
                let first =
                    pairs.find_map(|(index, (a, b))| Some(self.difference(a, b)?.at(index)))?;
                Some(if same_items(wanted, found, equal) {
                    whole()
                } else {
                    first
                })
            }
            _ => Some(Difference::new(expected.clone(), Some(actual.clone()))),
        }
    }

    fn of_field(self, key: &str, expected: &Value, actual: Option<&Value>) -> Option<Difference> {
        let Some(actual) = actual else {
            return Some(Difference::new(expected.clone(), None));
        };
        let deeper = self
            .names
            .iter()
            .filter_map(|name| name.strip_prefix(key)?.strip_prefix('.'));
        let names: Vec<&str> = deeper.chain(self.names.iter().copied()).collect();
        let is_free = self.is_free || self.names.contains(&key);
        Order {
            names: &names,
            is_free,
        }
        .difference(expected, actual)
    }
}

/// Whether two lists are one multiset. `same` must be an equivalence.
fn same_items(left: &[Value], right: &[Value], same: impl Fn(&Value, &Value) -> bool) -> bool {
    let mut rest: Vec<&Value> = right.iter().collect();
    left.len() == right.len()
        && left.iter().all(|item| {
            let place = rest.iter().position(|other| same(item, other));
            place.map(|place| rest.swap_remove(place)).is_some()
        })
}

/// The values that are among `these` and not among `those`.
pub fn only_in(these: &[Value], those: &[Value]) -> Vec<Value> {
    let is_missing =
        |one: &&Value| !those.contains(one) && !those.iter().any(|other| equal(one, other));
    these.iter().filter(is_missing).cloned().collect()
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
