//! A view taken apart into its plain values, so that a time in one place does not blur another.

use std::collections::HashMap;

use serde_json::Value;

use crate::spec::pattern::secret::is_id;

/// Each plain value but null, with a path such as `.hands[1][0]`.
pub fn of(view: &Value) -> Vec<(String, &Value)> {
    let mut places = all(view);
    places.retain(|(_, value)| !(value.is_null() || value.is_array() || value.is_object()));
    places
}

/// Each part, the outer ones first. A key that is a random id goes by its place among the keys.
pub fn all(view: &Value) -> Vec<(String, &Value)> {
    fn collect<'v>(path: String, value: &'v Value, places: &mut Vec<(String, &'v Value)>) {
        places.push((path.clone(), value));
        for (index, item) in value.as_array().into_iter().flatten().enumerate() {
            collect(format!("{path}[{index}]"), item, places);
        }
        for (index, (key, field)) in value.as_object().into_iter().flatten().enumerate() {
            match is_id(key) && key.contains(char::is_numeric) {
                true => collect(format!("{path}.#{index}"), field, places),
                false => collect(format!("{path}.{key}"), field, places),
            }
        }
    }
    let mut places = Vec::new();
    collect(String::new(), view, &mut places);
    places
}

/// The field of the view in which a path lies.
pub fn field(path: &str) -> Option<&str> {
    path.split(['.', '[']).nth(1)
}

/// A place in a view: a path, and a word of what stands there.
pub type Spot = (String, usize);

/// All that a view says, word by word. A list says its length, and an object its keys.
pub fn words(view: &Value) -> HashMap<Spot, String> {
    let mut words = HashMap::new();
    for (path, value) in all(view) {
        let said = match value {
            Value::Array(items) => format!("[{}]", items.len()),
            Value::Object(fields) => {
                let mut keys = Vec::from_iter(fields.keys().map(String::as_str));
                keys.sort_unstable();
                format!("{{{}}}", keys.join(","))
            }
            plain => plain.to_string(),
        };
        let spots = said.split(' ').enumerate();
        words.extend(spots.map(|(at, word)| ((path.clone(), at), word.to_owned())));
    }
    words
}
