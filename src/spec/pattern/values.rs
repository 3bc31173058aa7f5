//! Comparing two pieces of plain JSON.

use std::cmp::Ordering;

use rustc_hash::FxHashSet;
use serde_json::{Number, Value};

use super::difference::{Difference, Miss, first_field, first_item};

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
    Leeway::NONE.allows(left, right)
}

/// As [`equal`], except that the objects of `actual` may have more fields.
pub fn includes(expected: &Value, actual: &Value) -> bool {
    Leeway::MORE_FIELDS.allows(expected, actual)
}

/// Where two values differ, if they do. Lists are ordered, except under a field that `unordered`
/// names, by its key at any depth or by its dotted path. There the innermost lists, those that hold
/// no list as an item, are multisets.
pub fn difference(expected: &Value, actual: &Value, unordered: &[String]) -> Option<Difference> {
    let unordered = &Vec::from_iter(unordered.iter().map(String::as_str));
    Leeway {
        unordered,
        ..Leeway::NONE
    }
    .miss(expected, actual)
}

/// How a value may differ from the expected one, at one place in it.
pub(super) struct Leeway<'a> {
    more_fields: bool,
    /// This place is inside an unordered field.
    any_order: bool,
    /// The names of unordered fields, and what remains of the paths that lead through this place.
    unordered: &'a [&'a str],
}

impl Leeway<'_> {
    pub const NONE: Self = Self {
        more_fields: false,
        any_order: false,
        unordered: &[],
    };
    const MORE_FIELDS: Self = Self {
        more_fields: true,
        ..Self::NONE
    };

    fn allows(&self, expected: &Value, actual: &Value) -> bool {
        self.miss::<()>(expected, actual).is_none()
    }

    pub fn miss<M: Miss>(&self, expected: &Value, actual: &Value) -> Option<M> {
        let whole = || Difference::new(expected.clone(), Some(actual.clone()));
        match (expected, actual) {
            (Value::String(a), Value::String(b)) => (a != b).then(|| M::of(whole)),
            (Value::Object(a), Value::Object(b))
                if !M::HAS_PLACE && !self.more_fields && a.len() != b.len() =>
            {
                Some(M::of(whole))
            }
            (Value::Object(wanted), Value::Object(found)) => {
                let surplus = || {
                    if self.more_fields || found.len() == wanted.len() {
                        return None;
                    }
                    let (key, value) = found.iter().find(|(key, _)| !wanted.contains_key(*key))?;
                    Some(M::of(|| {
                        Difference::new("$absent".into(), Some(value.clone())).under(key)
                    }))
                };
                first_field(wanted, |key, wanted| {
                    self.in_field(key, wanted, found.get(key))
                })
                .or_else(surplus)
            }
            (Value::Array(wanted), Value::Array(found)) if wanted.len() == found.len() => {
                let first: M = first_item(wanted.iter().zip(found), |(a, b)| self.miss(a, b))?;
                if self.any_order && !wanted.iter().any(Value::is_array) {
                    return (!same_items(wanted, found, |a, b| self.allows(a, b)))
                        .then(|| M::of(whole));
                }
                Some(first.map(|first| {
                    if same_items(wanted, found, equal) {
                        whole()
                    } else {
                        first
                    }
                }))
            }
            (Value::Number(a), Value::Number(b)) => {
                (a != b && compare_numbers(a, b) != Some(Ordering::Equal)).then(|| M::of(whole))
            }
            _ => (expected != actual).then(|| M::of(whole)),
        }
    }

    fn in_field<M: Miss>(&self, key: &str, expected: &Value, actual: Option<&Value>) -> Option<M> {
        let Some(actual) = actual else {
            return Some(M::of(|| Difference::new(expected.clone(), None)));
        };
        if self.unordered.is_empty() {
            return self.miss(expected, actual);
        }
        let names = self.unordered.iter().copied();
        let deeper = names
            .clone()
            .filter_map(|name| name.strip_prefix(key)?.strip_prefix('.'));
        let inside = Leeway {
            more_fields: self.more_fields,
            any_order: self.any_order || self.unordered.contains(&key),
            unordered: &Vec::from_iter(deeper.chain(names)),
        };
        inside.miss(expected, actual)
    }
}

/// Whether two lists are one multiset. `same` must be an equivalence.
pub(super) fn same_items(
    left: &[Value],
    right: &[Value],
    same: impl Fn(&Value, &Value) -> bool,
) -> bool {
    let mut rest: Vec<&Value> = right.iter().collect();
    left.len() == right.len()
        && left.iter().all(|item| {
            let place = rest.iter().position(|other| same(item, other));
            place.map(|place| rest.swap_remove(place)).is_some()
        })
}

/// The values that are among `these` and not among `those`.
pub fn only_in(these: &[Value], those: &[Value]) -> Vec<Value> {
    // A game may have thousands of legal moves.
    let set = (these.len() > 16).then(|| FxHashSet::from_iter(those));
    let has =
        |one: &Value| (set.as_ref()).map_or_else(|| those.contains(one), |set| set.contains(one));
    let is_missing = |one: &&Value| !has(one) && !those.iter().any(|other| equal(one, other));
    these.iter().filter(is_missing).cloned().collect()
}
