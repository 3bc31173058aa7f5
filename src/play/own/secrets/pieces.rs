//! A position taken apart into the smallest things that can be secret.

use std::ops::Range;
use std::rc::Rc;

use chrono::NaiveDate;
use serde_json::Value;

use crate::spec::pattern::secret::is_id;
use crate::spec::pattern::{equal, without_particulars};

/// An object with one of these fields is one card. Any other is a group of pieces.
const CARD_FIELDS: [&str; 4] = ["suit", "rank", "colour", "color"];

/// Fields that hold an engine's generator.
const GENERATORS: [&str; 3] = ["rng", "seed", "random"];

const ID_FIELDS: [&str; 5] = ["id", "uuid", "code", "room", "name"];

/// No count or score is likely to meet a number of this size.
const LARGE_NUMBER: f64 = 1e6;

/// The seconds from 1970 to the years 2020 and 2065.
const OUR_TIME: Range<f64> = 1.58e9..3e9;

/// A card, a tile, or one field's value.
pub struct Piece<'a> {
    pub value: &'a Value,
    /// For a reader, such as `hands[1][0]`.
    pub path: String,
    pub pointer: String,
    /// The same for each hand of each deal, such as `hands[][]`.
    pub shape: Rc<str>,
}

pub fn of(position: &Value) -> Vec<Piece<'_>> {
    let mut pieces = Vec::new();
    let whole = Piece {
        value: position,
        path: String::new(),
        pointer: String::new(),
        shape: "".into(),
    };
    collect(whole, &mut pieces);
    // Who is on turn is told to everybody.
    pieces.retain(|piece| piece.path != "seat" && piece.list() != Some("/seat"));
    pieces
}

fn collect<'a>(whole: Piece<'a>, pieces: &mut Vec<Piece<'a>>) {
    let Piece { path, pointer, .. } = &whole;
    let is_group = path.is_empty() || !is_card(whole.value);
    match whole.value {
        Value::Null => {}
        Value::Array(items) if is_group => {
            let shape: Rc<str> = without_particulars(&format!("{path}[]")).into();
            for (index, value) in items.iter().enumerate() {
                let index = index.to_string();
                let item = Piece {
                    value,
                    path: [path, "[", &index, "]"].concat(),
                    pointer: [pointer, "/", &index].concat(),
                    shape: shape.clone(),
                };
                collect(item, pieces);
            }
        }
        Value::Object(fields) if is_group => {
            let dot = if path.is_empty() { "" } else { "." };
            for (key, value) in fields {
                let escaped = key.replace('~', "~0").replace('/', "~1");
                let path = format!("{path}{dot}{key}");
                let field = Piece {
                    value,
                    shape: without_particulars(&path).into(),
                    path,
                    pointer: format!("{pointer}/{escaped}"),
                };
                collect(field, pieces);
            }
        }
        _ => pieces.push(whole),
    }
}

/// Such as `{"rank": 7, "suit": "h"}` or `[7, "h"]`.
fn is_card(value: &Value) -> bool {
    match value {
        Value::Object(fields) => {
            CARD_FIELDS.iter().any(|name| fields.contains_key(*name))
                && !fields.values().any(|one| one.is_array() || one.is_object())
        }
        Value::Array(parts) => matches!(
            parts.as_slice(),
            [Value::Number(_), Value::String(_)] | [Value::String(_), Value::Number(_)]
        ),
        _ => false,
    }
}

impl Piece<'_> {
    /// The pointer to the list of which it is an item.
    pub fn list(&self) -> Option<&str> {
        let (list, _) = self.pointer.rsplit_once('/')?;
        self.path.ends_with(']').then_some(list)
    }

    /// Whether meeting its value in a view can be no coincidence, as it can with the number 7.
    pub fn is_distinctive(&self) -> bool {
        match self.value {
            Value::String(text) => text.chars().count() > 1 && text.parse::<f64>().is_err(),
            other => is_card(other),
        }
    }

    /// Whether it lies under a field that is named as a generator. A card is no part of one.
    pub fn is_generator(&self) -> bool {
        let is_named = |name: &&str| {
            let mut parts = self.path.as_bytes().windows(name.len());
            parts.any(|part| part.eq_ignore_ascii_case(name.as_bytes()))
        };
        let is_text = self.value.as_str().is_some_and(|text| !is_id(text));
        !(is_card(self.value) || (is_text && self.is_distinctive()))
            && GENERATORS.iter().any(is_named)
    }

    /// A number from which what the engine draws next can be worked out. One of a long list cannot.
    pub fn is_generator_state(&self) -> bool {
        self.is_large() && self.list().is_none() && self.is_generator()
    }

    fn is_large(&self) -> bool {
        (self.value.as_f64()).is_some_and(|number| number.abs() >= LARGE_NUMBER)
    }

    /// By its look, or by the name of its field.
    pub fn may_be_id(&self) -> bool {
        let has_look = self.is_large() || self.value.as_str().is_some_and(is_id);
        has_look || (is_named_as_id(&self.path) && !self.path.contains('['))
    }

    /// A date, or a count of seconds or their thousandths, millionths or billionths since 1970.
    pub fn is_time(&self) -> bool {
        let is_time = match self.value {
            Value::String(text) => text
                .get(..10)
                .is_some_and(|day| day.parse::<NaiveDate>().is_ok()),
            other => (other.as_f64()).is_some_and(|number| {
                [1.0, 1e3, 1e6, 1e9]
                    .iter()
                    .any(|unit| OUR_TIME.contains(&(number / unit)))
            }),
        };
        is_time && !self.is_generator()
    }

    pub fn is_under(&self, fields: &[String]) -> bool {
        let mut steps = self.path.split(['.', '[']);
        steps.any(|step| fields.iter().any(|field| field == step))
    }
}

/// Such as `id`, `table_id`, `roomCode` or `players[0].name`, but not `bid`.
pub fn is_named_as_id(path: &str) -> bool {
    let field = path
        .rsplit('.')
        .next()
        .and_then(|last| last.split('[').next());
    let field = field.unwrap_or_default();
    let word = field.rfind(|sign: char| sign.is_uppercase() || sign == '_');
    let last = field[word.unwrap_or(0)..].trim_start_matches('_');
    field.ends_with("ID") || ID_FIELDS.contains(&last.to_lowercase().trim_end_matches('s'))
}

/// Whether some part of `whole` passes the test.
pub fn any_part(whole: &Value, test: &impl Fn(&Value) -> bool) -> bool {
    test(whole)
        || match whole {
            Value::Array(items) => items.iter().any(|item| any_part(item, test)),
            Value::Object(fields) => fields.values().any(|field| any_part(field, test)),
            _ => false,
        }
}

pub fn holds(whole: &Value, wanted: &Value) -> bool {
    any_part(whole, &|part| equal(part, wanted))
}

/// A value of the same type that differs in every part.
pub fn altered(value: &Value) -> Value {
    match value {
        Value::Null => Value::Null,
        Value::Bool(flag) => (!flag).into(),
        Value::Number(number) => (number.as_f64().unwrap_or_default() + 1.0).into(),
        Value::String(text) => format!("?{text}?").into(),
        Value::Array(items) => items.iter().map(altered).collect(),
        Value::Object(fields) => (fields.iter())
            .map(|(key, field)| (key.clone(), altered(field)))
            .collect(),
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_card_is_one_piece_and_a_player_is_several() {
        let position = json!({
            "seat": 0,
            "hands": [[{"rank": 7, "suit": "h"}], [[9, "s"]]],
            "players": [{"role": "spy", "a/b": 2}],
            "drawn": null,
        });
        let pieces = of(&position);
        let paths: Vec<_> = pieces.iter().map(|piece| piece.path.as_str()).collect();
        let expected = "hands[0][0] hands[1][0] players[0].role players[0].a/b";
        assert_eq!(paths.join(" "), expected);
        for piece in &pieces {
            assert_eq!(position.pointer(&piece.pointer), Some(piece.value));
        }
        assert_eq!(pieces[1].list(), Some("/hands/1"));
        assert_eq!(pieces[2].list(), None);
    }
}
