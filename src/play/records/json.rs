//! One record in our JSON: exactly as it was written, and tidied for a built-in game.

use serde_json::{Map, Value, json};

use super::scan::{Found, Lines, bad_json, next_item};
use super::{Content, Entry, keys};
use crate::base::Seed;
use crate::play::Record;
use crate::spec::SpecError;

/// A value takes far more room in memory than in a file.
const MAX_VALUES: usize = 2_000_000;
/// Below this, a float holds every whole number exactly.
const EXACT_LIMIT: f64 = (1_u64 << 53) as f64;

/// An object with a list of `moves`, or a saved case, which has an `ask`.
pub struct JsonRecord {
    /// Its own keys are in lower case. What stands under them is untouched.
    pub fields: Map<String, Value>,
    /// The line of each move.
    pub move_lines: Vec<usize>,
}

pub(super) fn entry(file: &str, found: Found<'_>) -> Entry {
    let mut warnings = Vec::new();
    let record = read(&found, &mut warnings);
    Entry {
        line: found.line,
        number: None,
        content: record
            .map(Content::Json)
            .map_err(|cause| SpecError::new(file, found.line, cause)),
        warnings,
        resembles: None,
    }
}

fn read(found: &Found<'_>, warnings: &mut Vec<String>) -> Result<JsonRecord, String> {
    if found.text.matches([',', ':', '[', '{']).count() > MAX_VALUES {
        return Err("this record is past the limit of 2,000,000 keys and values".to_owned());
    }
    let Ok(keys::InOrder(written)) = serde_json::from_str(found.text) else {
        let error = serde_json::from_str::<Value>(found.text).err();
        return Err(error.map_or_else(|| keys::no_moves(&Map::new()), |error| bad_json(&error)));
    };
    let mut fields = Map::new();
    for (key, value) in written {
        if fields.insert(key.to_lowercase(), value).is_some() {
            warnings.push(format!(
                "`{key}` is given twice, and only the last was read"
            ));
        }
    }
    if let Some(rules) = found
        .rules
        .and_then(|rules| serde_json::from_str(rules).ok())
    {
        fields.entry("rules").or_insert(rules);
    }
    let record = JsonRecord {
        fields,
        move_lines: move_lines(found),
    };
    match record.is_saved_case() || record.fields.get("moves").is_some_and(Value::is_array) {
        true => Ok(record),
        false => Err(keys::no_moves(&record.fields)),
    }
}

fn move_lines(found: &Found<'_>) -> Vec<usize> {
    let moves = found.moves.and_then(|moves| moves.strip_prefix('['));
    let (mut rest, mut lines) = (moves.unwrap_or("]"), Lines::new(found.text, found.line));
    std::iter::from_fn(|| next_item(&mut rest))
        .map(|made| lines.of(&made[made.find("\"move\"").unwrap_or(0)..]))
        .collect()
}

impl JsonRecord {
    pub fn game(&self) -> Option<&str> {
        let game = self.fields.get("game")?.as_str()?.trim();
        Some(game).filter(|game| !game.is_empty())
    }

    pub fn is_saved_case(&self) -> bool {
        self.fields.get("ask").is_some_and(Value::is_object)
    }

    /// As a record of a built-in game, whose moves are text.
    pub fn tidied(&self) -> Result<Record, String> {
        let record = self.read(tidied_fields(&self.fields))?;
        if let Some(seed) = record.seed {
            let ours = seed.to_string().parse::<Seed>();
            ours.map_err(|cause| format!("bad record: seed: {cause}"))?;
        }
        match record
            .moves
            .iter()
            .position(|made| !made.notation.is_string())
        {
            Some(index) => Err(format!(
                "bad record: moves[{index}] must be text, or an object whose `move` is"
            )),
            None => Ok(record),
        }
    }

    /// As a record of a maker's game. Format 1 lets `title` and `variant` be anything there.
    pub fn exact(&self) -> Result<Record, String> {
        let mut fields = self.fields.clone();
        fields.retain(|key, value| {
            value.is_string() || !["title", "variant"].contains(&key.as_str())
        });
        self.read(fields)
    }

    /// An object with a `move` is an entry of the list, and anything else is a bare move.
    fn read(&self, mut fields: Map<String, Value>) -> Result<Record, String> {
        let Some(Value::Array(moves)) = fields.get_mut("moves") else {
            return Err("this is a saved case, which `check` runs".to_owned());
        };
        for bare in moves.iter_mut().filter(|made| made.get("move").is_none()) {
            *bare = json!({ "move": bare.take() });
        }
        // From text, since serde cannot hold a very large number while it looks at a `Value`.
        let text = Value::Object(fields).to_string();
        let mut record: Record =
            serde_path_to_error::deserialize(&mut serde_json::Deserializer::from_str(&text))
                .map_err(|error| {
                    format!("bad record: {}: {}", error.path(), bad_value(error.inner()))
                })?;
        for (made, &line) in record.moves.iter_mut().zip(&self.move_lines) {
            made.line = Some(line);
        }
        Ok(record)
    }
}

/// Without the place, which is in text that the user never saw.
fn bad_value(error: &serde_json::Error) -> String {
    let cause = error.to_string();
    cause
        .rsplit_once(" at line ")
        .map_or(cause.as_str(), |(cause, _)| cause)
        .to_owned()
}

fn tidied_fields(fields: &Map<String, Value>) -> Map<String, Value> {
    let fields = fields.iter();
    fields
        .map(|(key, value)| (key.to_lowercase(), tidied(value)))
        .collect()
}

/// Keys in lower case, text without padding, and `1.0` as `1`, which some languages cannot tell apart.
fn tidied(value: &Value) -> Value {
    match value {
        Value::Object(fields) => tidied_fields(fields).into(),
        Value::Array(items) => items.iter().map(tidied).collect(),
        Value::String(text) => text.trim().into(),
        Value::Number(number) => match number.as_f64() {
            Some(whole) if whole.fract() == 0.0 && whole.abs() < EXACT_LIMIT => {
                (whole as i64).into()
            }
            _ => value.clone(),
        },
        other => other.clone(),
    }
}
