//! What a move may carry besides itself: its seat, ranges of amounts, and what chance made of it.
//!
//! While several seats are on turn, a move is wrapped as `{"$seat": 1, "$move": …}`, in the protocol
//! too. `$position` is ours alone. `prelude/moves.mjs` has the same in JavaScript.

use std::borrow::Cow;

use serde_json::{Value, json};

use crate::base::Dice;
use crate::base::text::brief;
use crate::spec::pattern::{self, equal};

const SEAT: &str = "$seat";
const MOVE: &str = "$move";
const POSITION: &str = "$position";

pub fn wrap(seat: usize, made: &Value) -> Value {
    json!({SEAT: seat, MOVE: made})
}

/// An example names a move's seat as a record does: `{seat: 1, move: …}`.
pub fn of_example(written: &Value) -> Value {
    let has_no_more = written.as_object().is_some_and(|fields| fields.len() == 2);
    match written["seat"].as_u64().zip(written.get("move")) {
        Some((seat, made)) if has_no_more => wrap(seat as usize, made),
        _ => written.clone(),
    }
}

pub fn to_example(made: &Value) -> Value {
    match seat_of(made) {
        Some(seat) => json!({"seat": seat, "move": bare(made)}),
        None => made.clone(),
    }
}

/// The seat that a move names.
pub fn seat_of(made: &Value) -> Option<usize> {
    Some(made.get(SEAT)?.as_f64()? as usize)
}

/// The move as its maker writes it.
pub fn bare(made: &Value) -> &Value {
    made.get(MOVE).unwrap_or(made)
}

/// Another move by the same seat.
pub fn in_place_of(made: &Value, other: Value) -> Value {
    match seat_of(made) {
        Some(seat) => wrap(seat, &other),
        None => other,
    }
}

/// A move with some fields of the position after it.
pub fn with_outcome(made: &Value, position: &Value) -> Value {
    let mut whole = json!({MOVE: bare(made), POSITION: position});
    if let Some(seat) = seat_of(made) {
        whole[SEAT] = seat.into();
    }
    whole
}

pub fn outcome_of(made: &Value) -> Option<&Value> {
    made.get(POSITION)
}

pub fn without_outcome(made: &Value) -> Cow<'_, Value> {
    match (outcome_of(made), seat_of(made)) {
        (None, _) => Cow::Borrowed(made),
        (Some(_), None) => Cow::Borrowed(bare(made)),
        (Some(_), Some(seat)) => Cow::Owned(wrap(seat, bare(made))),
    }
}

/// The moves of one seat, bare. A move that names no seat is anybody's.
pub fn of_seat(seat: usize, moves: &[Value]) -> Vec<Value> {
    let own = (moves.iter()).filter(|made| seat_of(made).is_none_or(|named| named == seat));
    own.map(bare).cloned().collect()
}

/// For a reader.
pub fn show(made: &Value) -> String {
    match seat_of(made) {
        Some(seat) => format!("{} by seat {seat}", brief(bare(made))),
        None => brief(bare(made)),
    }
}

/// The least and the greatest whole number, if this is a range.
fn range(value: &Value) -> Option<(i64, i64)> {
    let end = |name| value.get(name)?.as_f64();
    Some((end("$min")?.ceil() as i64, end("$max")?.floor() as i64))
}

fn any_range(made: &Value, test: &impl Fn(i64, i64) -> bool) -> bool {
    match made {
        Value::Object(fields) => match range(made) {
            Some((least, most)) => test(least, most),
            None => fields.values().any(|field| any_range(field, test)),
        },
        Value::Array(items) => items.iter().any(|item| any_range(item, test)),
        _ => false,
    }
}

pub fn has_range(listed: &Value) -> bool {
    any_range(listed, &|_, _| true)
}

/// Whether it stands for no move, as one of its ranges has no number in it.
pub fn is_empty(listed: &Value) -> bool {
    any_range(listed, &|least, most| least > most)
}

/// Whether a listed move is this one, or stands for it.
pub fn covers(listed: &Value, made: &Value) -> bool {
    if let Some((least, most)) = range(listed) {
        let whole = made.as_f64().filter(|amount| amount.fract() == 0.0);
        return whole.is_some_and(|amount| (least..=most).contains(&(amount as i64)));
    }
    match (listed, made) {
        (Value::Array(ours), Value::Array(theirs)) => {
            ours.len() == theirs.len() && ours.iter().zip(theirs).all(|(a, b)| covers(a, b))
        }
        (Value::Object(ours), Value::Object(theirs)) => {
            let mut names = ours.keys().chain(theirs.keys());
            names.all(|name| covers(&listed[name], &made[name]))
        }
        _ => equal(listed, made),
    }
}

/// A move that `listed` stands for, with each of those amounts written as a range of one.
pub fn with_ranges_of(listed: &Value, made: &Value) -> Value {
    match made {
        _ if range(listed).is_some() => json!({"$min": made, "$max": made}),
        Value::Array(items) => (items.iter().enumerate())
            .map(|(place, item)| with_ranges_of(&listed[place], item))
            .collect(),
        Value::Object(fields) => (fields.iter())
            .map(|(name, field)| (name.clone(), with_ranges_of(&listed[name], field)))
            .collect(),
        _ => made.clone(),
    }
}

pub fn is_among(made: &Value, listed: &[Value]) -> bool {
    let is_it = |one: &Value| equal(one, made) || (has_range(one) && covers(one, made));
    listed.contains(made) || listed.iter().any(is_it)
}

/// The moves of one list that the other lacks. A range is looked for at its ends, and next to each
/// of the other list's moves.
pub fn only_in(these: &[Value], those: &[Value]) -> Vec<Value> {
    let unlike = pattern::only_in(these, those);
    let ranged = Vec::from_iter(unlike.iter().filter(|one| has_range(one)).cloned());
    let others = those.iter().filter(|_| !ranged.is_empty());
    let near = others.flat_map(ends).flat_map(|one| one_off(&one));
    let near = near.filter(|one| is_among(one, &ranged));
    let all = unlike.iter().flat_map(ends).chain(near);
    all.filter(|one| !is_among(one, those)).collect()
}

/// The move with one of its whole numbers one higher, or one lower.
fn one_off(made: &Value) -> Vec<Value> {
    with_one_number_changed(made, &|number| {
        [1, -1]
            .map(|step| number.saturating_add(step).into())
            .into()
    })
}

/// Each move that comes of putting one of `others` in place of one whole number.
pub fn with_one_number_changed(made: &Value, others: &impl Fn(i64) -> Vec<Value>) -> Vec<Value> {
    let within = |inner: &Value, put: &dyn Fn(&mut Value, Value)| {
        let with = |changed| {
            let mut whole = made.clone();
            put(&mut whole, changed);
            whole
        };
        Vec::from_iter(with_one_number_changed(inner, others).into_iter().map(with))
    };
    match made {
        Value::Number(number) => number.as_i64().map_or(Vec::new(), others),
        Value::Array(items) => (items.iter().enumerate())
            .flat_map(|(place, item)| within(item, &|whole, changed| whole[place] = changed))
            .collect(),
        Value::Object(fields) => (fields.iter())
            .flat_map(|(name, field)| within(field, &|whole, changed| whole[name] = changed))
            .collect(),
        _ => Vec::new(),
    }
}

/// The move with an amount in place of each range.
fn filled(listed: &Value, amount: &mut impl FnMut(i64, i64) -> i64) -> Value {
    match listed {
        Value::Object(fields) => match range(listed) {
            Some((least, most)) => amount(least, most).into(),
            None => (fields.iter())
                .map(|(name, field)| (name.clone(), filled(field, amount)))
                .collect(),
        },
        Value::Array(items) => items.iter().map(|item| filled(item, amount)).collect(),
        other => other.clone(),
    }
}

/// The move at the low end of its ranges.
pub fn least(listed: &Value) -> Value {
    filled(listed, &mut |least, _| least)
}

/// The move at each end of its ranges, or itself if it has none.
pub fn ends(listed: &Value) -> Vec<Value> {
    let mut ends = vec![least(listed), filled(listed, &mut |_, most| most)];
    ends.dedup();
    ends
}

/// The move just below its ranges, and just above them.
pub fn beyond(listed: &Value) -> [Value; 2] {
    [
        filled(listed, &mut |least, _| least.saturating_sub(1)),
        filled(listed, &mut |_, most| most.saturating_add(1)),
    ]
}

/// Each end is drawn often. Inside, each order of size is as likely as the next, so that a game with
/// a million chips has its small bets too.
pub fn drawn(listed: &Value, dice: &mut Dice) -> Value {
    filled(listed, &mut |least, most| {
        let width = most.abs_diff(least);
        let step = match dice.below(8) {
            0 | 1 => 0,
            2 => width,
            3 => [1, width.saturating_sub(1)][dice.below(2)],
            4 => dice.below(width as usize) as u64,
            _ => (width as f64).powf(dice.fraction()) as u64,
        };
        least.saturating_add_unsigned(step.min(width))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_range_stands_for_its_whole_numbers() {
        let listed = [json!({"bid": {"$min": 4, "$max": 200}})];
        for amount in [json!(4), json!(200), json!(17.0)] {
            assert!(is_among(&json!({ "bid": amount }), &listed));
        }
        for amount in [json!(3), json!(201), json!(4.5), json!("4"), json!(null)] {
            assert!(!is_among(&json!({ "bid": amount }), &listed));
        }
        assert!(!is_among(&json!({"bid": 4, "note": 1}), &listed));
    }

    #[test]
    fn both_ends_and_the_inside_are_drawn() {
        let (listed, mut dice) = (json!({"$min": -5, "$max": 1_000_000}), Dice::new(1));
        let all = Vec::from_iter((0..200).map(|_| drawn(&listed, &mut dice).as_i64().unwrap()));
        assert!(all.iter().all(|amount| (-5..=1_000_000).contains(amount)));
        for wanted in [-5..=-5, 0..=100, 100_000..=999_000, 1_000_000..=1_000_000] {
            assert!(all.iter().any(|amount| wanted.contains(amount)));
        }
    }
}
