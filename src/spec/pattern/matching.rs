//! Whether a value matches a pattern, and if not, where.

use std::cmp::Ordering;

use serde_json::{Map, Value};

use super::difference::{Difference, Miss, first_field, first_item};
use super::scope::Saves;
use super::tree::{Comparison, Grouping, Pattern, Place};
use super::values::{Leeway, compare_numbers, equal, includes};

impl Pattern<Value> {
    pub fn matches(&self, value: &Value) -> Option<Saves> {
        let mut saves = Saves::new();
        self.holds(Some(value), &mut saves).then_some(saves)
    }

    /// How many fields of `frame` are as they should be, counting the first for more: it is
    /// usually the message's type. Picks the frame to show when none matches.
    pub fn closeness(&self, frame: &Value) -> usize {
        let Self::Object(fields) = self else { return 0 };
        let weights = std::iter::once(fields.len()).chain(std::iter::repeat(1));
        let fields = fields.iter().zip(weights);
        fields
            .filter(|((key, field), _)| field.accepts(frame.get(key)))
            .map(|(_, weight)| weight)
            .sum()
    }

    /// The first place where `value` does not match. None if it matches.
    pub fn difference(&self, value: &Value) -> Option<Difference> {
        self.miss(Some(value), &mut Saves::new())
    }

    /// None stands for a missing field.
    fn accepts(&self, value: Option<&Value>) -> bool {
        self.holds(value, &mut Saves::new())
    }

    /// Leaves `saves` as it was unless the pattern holds.
    fn holds(&self, value: Option<&Value>, saves: &mut Saves) -> bool {
        let before = saves.len();
        let held = self.miss::<()>(value, saves).is_none();
        if !held {
            saves.truncate(before);
        }
        held
    }

    /// Goes down through the patterns that fail if any one part does, and so can name that part.
    fn miss<M: Miss>(&self, value: Option<&Value>, saves: &mut Saves) -> Option<M> {
        let whole = || Difference::new(self.to_json(), value.cloned());
        let has_parts = |wanted| children(wanted).next().is_some();
        match (self, value) {
            (Self::Object(fields), Some(Value::Object(actual))) => {
                let fields = fields.iter().map(|(key, field)| (key, field));
                first_field(fields, |key, field| field.miss(actual.get(key), saves))
            }
            (
                Self::Group(Grouping::List | Grouping::InOrder, patterns),
                Some(Value::Array(items)),
            ) if patterns.len() == items.len() => {
                let pairs = patterns.iter().zip(items);
                let first: M =
                    first_item(pairs, |(pattern, item)| pattern.miss(Some(item), saves))?;
                Some(first.map(|first| pair_up(patterns, items).map_or(first, |_| whole())))
            }
            (Self::Group(Grouping::All, all), _) => all.iter().find_map(|p| p.miss(value, saves)),
            (Self::Inner(Place::Each, pattern), Some(Value::Array(items))) => {
                first_item(items, |item| pattern.miss(Some(item), saves))
            }
            (Self::Compare(Comparison::Like, wanted), Some(value)) if has_parts(wanted) => {
                let place = || {
                    Self::literal(wanted)
                        .difference(value)
                        .unwrap_or_else(whole)
                };
                (!includes(wanted, value)).then(|| M::of(place))
            }
            (Self::Compare(Comparison::Exactly, wanted), Some(value)) if has_parts(wanted) => {
                Leeway::NONE.miss(wanted, value)
            }
            _ => (!self.holds_as_a_whole(value, saves)).then(|| M::of(whole)),
        }
    }

    fn holds_as_a_whole(&self, value: Option<&Value>, saves: &mut Saves) -> bool {
        match (self, value) {
            (Self::Any, Some(value)) => !value.is_null(),
            (Self::Absent, _) => value.is_none_or(Value::is_null),
            (Self::Save(target), Some(value)) => {
                saves.push((target.clone(), value.clone()));
                true
            }
            (Self::Matches(regex, groups), Some(Value::String(text))) => {
                let Some(found) = regex.captures(text) else {
                    return false;
                };
                let part = |name| found.name(name).map(|part| part.as_str()).into();
                saves.extend(groups.iter().map(|(name, to)| (to.clone(), part(name))));
                true
            }
            (Self::Compare(how, wanted), Some(value)) => how.holds(wanted, value),
            (Self::Inner(place, inner), Some(value)) => inner.holds_at(*place, value, saves),
            (Self::Group(Grouping::OneOf, any), _) => any.iter().any(|p| p.holds(value, saves)),
            (Self::Group(Grouping::Distinct, patterns), Some(Value::Array(items))) => {
                patterns
                    .iter()
                    .all(|p| items.iter().any(|item| p.accepts(Some(item))))
                    && items
                        .iter()
                        .all(|item| patterns.iter().any(|p| p.holds(Some(item), saves)))
            }
            (Self::Group(Grouping::Set, patterns), Some(Value::Array(items)))
                if items.len() == patterns.len() =>
            {
                pair_up(patterns, items).is_some_and(|order| {
                    let mut pairs = order.into_iter().zip(items);
                    pairs.all(|(index, item)| patterns[index].holds(Some(item), saves))
                })
            }
            _ => false,
        }
    }

    fn holds_at(&self, place: Place, value: &Value, saves: &mut Saves) -> bool {
        let mut holds = |item: &Value| self.holds(Some(item), saves);
        match (place, value) {
            (Place::Not, _) => self.matches(value).is_none(),
            (Place::Contains, Value::Array(items)) => items.iter().any(holds),
            (Place::Contains, Value::String(text)) => {
                matches!(self, Self::Compare(_, Value::String(part)) if text.contains(part))
            }
            (Place::Length, Value::Array(items)) => holds(&items.len().into()),
            (Place::Length, Value::Object(fields)) => holds(&fields.len().into()),
            (Place::Length, Value::String(text)) => holds(&text.chars().count().into()),
            (Place::Anywhere, _) => {
                holds(value) || children(value).any(|child| self.holds_at(place, child, saves))
            }
            _ => false,
        }
    }
}

impl Comparison {
    fn holds(self, wanted: &Value, value: &Value) -> bool {
        let order = || compare_numbers(value.as_number()?, wanted.as_number()?);
        match self {
            Self::Like => includes(wanted, value) || is_same_long_number(wanted, value),
            Self::Exactly => equal(wanted, value),
            // A list of legal moves writes a range of amounts with the same two words.
            Self::Min if value.is_object() => equal(wanted, &value["$min"]),
            Self::Max if value.is_object() => equal(wanted, &value["$max"]),
            Self::Min => order().is_some_and(Ordering::is_ge),
            Self::Max => order().is_some_and(Ordering::is_le),
        }
    }
}

/// YAML leaves digits as text when they do not fit in 64 bits, so they may mean a number too.
fn is_same_long_number(wanted: &Value, value: &Value) -> bool {
    let is_long = value.is_number() && !(value.is_u64() || value.is_i64() || value.is_f64());
    is_long && wanted.as_str().and_then(|text| text.parse().ok()).as_ref() == value.as_number()
}

pub fn children(value: &Value) -> impl Iterator<Item = &Value> {
    let items = value.as_array().into_iter().flatten();
    items.chain(value.as_object().into_iter().flat_map(Map::values))
}

/// For each item, the pattern that takes it. A loose pattern gives up its item to a stricter
/// one (Kuhn's matching), so the order in which they are written does not matter.
fn pair_up(patterns: &[Pattern<Value>], items: &[Value]) -> Option<Vec<usize>> {
    fn seat(
        fits: &[Vec<usize>],
        pattern: usize,
        takers: &mut [Option<usize>],
        tried: &mut [bool],
    ) -> bool {
        fits[pattern].iter().any(|&item| {
            let free = !std::mem::replace(&mut tried[item], true)
                && takers[item].is_none_or(|taker| seat(fits, taker, takers, tried));
            if free {
                takers[item] = Some(pattern);
            }
            free
        })
    }
    // Most lists pair up at first sight, and need no table of every fit.
    let mut free: Vec<usize> = (0..patterns.len()).rev().collect();
    let first_fits = items.iter().map(|item| {
        let place = free
            .iter()
            .rposition(|&index| patterns[index].accepts(Some(item)))?;
        Some(free.remove(place))
    });
    let takers: Option<Vec<usize>> = first_fits.collect();
    let is_plain = |pattern: &Pattern<Value>| matches!(pattern, Pattern::Compare(Comparison::Like, wanted) if !wanted.is_array() && !wanted.is_object());
    if takers.is_some() || patterns.iter().all(is_plain) {
        return takers;
    }
    let fitting = |pattern: &Pattern<Value>| {
        let fits = |&item: &usize| pattern.matches(&items[item]).is_some();
        (0..items.len()).filter(fits).collect()
    };
    let fits: Vec<Vec<usize>> = patterns.iter().map(fitting).collect();
    let mut takers = vec![None; items.len()];
    for pattern in 0..patterns.len() {
        seat(&fits, pattern, &mut takers, &mut vec![false; items.len()]);
    }
    takers.into_iter().collect()
}
