//! The values that a decision could easily have had instead.

use serde_json::Value;

use crate::spec::{ANY_NUMBER, Decision, Spec, Values};

/// The alternatives to the value that a decision has in `values`. None if it has no value.
pub fn other_values(spec: &Spec, values: &Values, id: &str) -> Vec<Value> {
    let valued = spec.valued(id).ok().zip(values.get(id));
    valued.map_or_else(Vec::new, |(decision, current)| {
        alternatives(decision, current)
    })
}

/// The other options, and the near misses that the decision admits.
pub fn alternatives(decision: &Decision, current: &Value) -> Vec<Value> {
    let options = decision
        .options
        .iter()
        .filter(|&option| option != ANY_NUMBER);
    let mut values = Vec::new();
    for value in options.cloned().chain(near_misses(current)) {
        if value != *current && !values.contains(&value) && decision.admit(&value).is_ok() {
            values.push(value);
        }
    }
    values
}

/// A number one off. In a list: a number one off, a word left out, or two numbers exchanged.
fn near_misses(value: &Value) -> Vec<Value> {
    let Value::Array(items) = value else {
        let number = value.as_u64().into_iter();
        let nearby = number.flat_map(|number| [number.checked_sub(1), number.checked_add(1)]);
        return nearby.flatten().map(Value::from).collect();
    };
    let edited = |edit: &dyn Fn(&mut Vec<Value>)| {
        let mut list = items.clone();
        edit(&mut list);
        Value::from(list)
    };
    // Rising numbers are a set or a range, whose order says nothing. So are words.
    let has_order = !items.iter().map(Value::as_u64).is_sorted();
    let mut misses = Vec::new();
    for (place, item) in items.iter().enumerate() {
        if item.is_string() {
            misses.push(edited(&|list| drop(list.remove(place))));
        }
        if has_order && place > 0 {
            misses.push(edited(&|list| list.swap(place - 1, place)));
        }
        for other in near_misses(item) {
            misses.push(edited(&|list| list[place] = other.clone()));
        }
    }
    misses
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    fn of(value: Value, options: Value) -> Value {
        let decision = Decision {
            value: Some(value.clone()),
            options: options.as_array().unwrap().clone(),
            ..Decision::default()
        };
        alternatives(&decision, &value).into()
    }

    #[test]
    fn a_number_moves_by_one_within_its_options() {
        assert_eq!(of(json!(20), json!([])), json!([19, 21]));
        assert_eq!(of(json!(0), json!([])), json!([1]));
        assert_eq!(of(json!(1), json!([1, 2])), json!([2]));
        assert_eq!(
            of(json!("never"), json!(["never", 15, "any-number"])),
            json!([15])
        );
    }

    #[test]
    fn only_a_list_whose_order_matters_is_reordered() {
        assert_eq!(
            of(json!([5, 9]), json!([])),
            json!([[4, 9], [6, 9], [5, 8], [5, 10]])
        );
        assert_eq!(
            of(json!([9, 5]), json!([])),
            json!([[8, 5], [10, 5], [5, 9], [9, 4], [9, 6]])
        );
        assert_eq!(of(json!(["b", "a"]), json!([])), json!([["a"], ["b"]]));
    }
}
