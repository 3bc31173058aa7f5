//! Which frames an invariant is about, as far as its text shows.
//!
//! "At most one frame has `event === 'rated'`" holds of any server that is never led to rate a game,
//! and of one that calls the frame `rating`. Such a run is no evidence.

use serde_json::{Map, Value};

const TYPE_NAMES: [&str; 6] = [
    "boolean",
    "function",
    "number",
    "object",
    "string",
    "undefined",
];

/// Each field and text that the code compares, as in `frame.event === 'rated'`.
#[derive(Debug, Default)]
pub struct Topics(Vec<(String, String)>);

impl Topics {
    pub fn of(code: &str) -> Self {
        let comparisons = code.match_indices("==").chain(code.match_indices("!="));
        let topic = |(at, _): (usize, &str)| {
            let left = code[..at].trim_end_matches([' ', '!']);
            let before = left.trim_end_matches(|c: char| c.is_alphanumeric() || c == '_');
            let right = code[at..].trim_start_matches(['!', '=', ' ']);
            let (text, _) = right.strip_prefix(['\'', '"'])?.split_once(['\'', '"'])?;
            (before.ends_with('.') && !TYPE_NAMES.contains(&text) && !text.contains('\\'))
                .then(|| (left[before.len()..].to_owned(), text.to_owned()))
        };
        let mut topics = Vec::from_iter(comparisons.filter_map(topic));
        topics.sort();
        topics.dedup();
        Self(topics)
    }

    /// True of any JSON if the code names no topic.
    pub fn come_up_in(&self, json: &str) -> bool {
        let comes_up = |(_, text): &(String, String)| json.contains(&format!("\"{text}\""));
        self.0.is_empty() || self.0.iter().any(comes_up)
    }

    /// For each topic, a frame of just that, and `frames` with it in place of each such field. If one
    /// of these breaks the invariant, it forbids the topic, and the topic's absence is evidence.
    pub fn planted_in<'a>(&'a self, frames: &'a Value) -> impl Iterator<Item = (Value, Value)> {
        self.0.iter().map(|(field, text)| {
            let mut changed = frames.clone();
            plant(&mut changed, field, text, 0);
            let alone = Map::from_iter([(field.clone(), text.as_str().into())]);
            (alone.into(), changed)
        })
    }

    pub fn in_words(&self) -> String {
        let topics = self
            .0
            .iter()
            .map(|(field, text)| format!("`{field}: {text}`"));
        match Vec::from_iter(topics).join(" or ") {
            words if words.is_empty() => words,
            words => format!(" with {words}"),
        }
    }
}

/// Only below a frame's own fields, since to rename every frame would break a rule that counts them.
fn plant(value: &mut Value, field: &str, text: &str, depth: usize) {
    /// Inside the clients, one client's list, and a frame.
    const BELOW_A_FRAME: usize = 3;
    match value {
        Value::Array(items) => (items.iter_mut()).for_each(|it| plant(it, field, text, depth + 1)),
        Value::Object(fields) => {
            (fields.values_mut()).for_each(|it| plant(it, field, text, depth + 1));
            if let Some(slot) = fields.get_mut(field).filter(|_| depth >= BELOW_A_FRAME) {
                *slot = text.into();
            }
        }
        _ => {}
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_field_that_is_compared_with_a_text_is_a_topic() {
        let code =
            r#"f.event === 'rated' && f?.by !== "bot" && typeof f.n == 'number' && name === 'ana'"#;
        assert_eq!(
            Topics::of(code).in_words(),
            " with `by: bot` or `event: rated`"
        );
    }
}
