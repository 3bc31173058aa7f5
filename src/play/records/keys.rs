//! Keys that are nearly ours. A record may carry any other key, so a slip would go unchecked.

use std::fmt;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::{Map, Value};

use crate::base::text::nearest;
use crate::play::Game;

const COMMON: [&str; 8] = [
    "format", "game", "variant", "title", "seed", "moves", "result", "rules",
];
const OF_MOVE: [&str; 6] = ["seat", "move", "position", "legal", "reason", "ruled_out"];
/// What a report adds to the record that it prints.
const OF_REPORT: [&str; 4] = ["passed", "command", "version", "failures"];
/// Names such as `final_result` and `legalMoves` mean these too.
const CLAIMS: [&str; 2] = ["result", "legal"];

pub fn slips(fields: &Map<String, Value>, game: &dyn Game) -> Vec<String> {
    let setup = game.setup_keys();
    let mut warnings: Vec<_> = near_misses(fields, &[&COMMON, setup].concat()).collect();
    if !game.has_notation() {
        warnings.extend(unread(fields, setup, &warnings));
    }
    let moves = fields.get("moves").and_then(Value::as_array);
    // An object with no `move` is a maker's bare move, and its keys are the maker's.
    let in_moves = (moves.into_iter().flatten())
        .filter_map(Value::as_object)
        .filter(|made| made.keys().any(|key| key.eq_ignore_ascii_case("move")))
        .map(|made| near_misses(made, &OF_MOVE).collect::<Vec<_>>())
        .find(|slips| !slips.is_empty());
    warnings.extend(
        in_moves
            .into_iter()
            .flatten()
            .map(|slip| format!("in a move, {slip}")),
    );
    warnings
}

/// What a maker's record gives that nothing reads, besides the slips that were found.
fn unread(fields: &Map<String, Value>, setup: &[&str], slips: &[String]) -> Vec<String> {
    let is_known = |key: &str| [&COMMON[..], setup, &OF_REPORT].concat().contains(&key);
    let is_slip = |key: &str| {
        slips
            .iter()
            .any(|slip| slip.starts_with(&format!("`{key}`")))
    };
    let unknown = fields.keys().filter(|key| !is_known(key) && !is_slip(key));
    let mut warnings: Vec<String> = unknown
        .map(|key| format!("`{key}` is unknown, and was not read"))
        .collect();
    let is_given = |key| fields.get(key).is_some_and(|value| !value.is_null());
    if is_given("seed") && is_given("state") {
        warnings.push("play starts from `state`, so `seed` deals nothing".to_owned());
    }
    let moves = fields
        .get("moves")
        .and_then(Value::as_array)
        .into_iter()
        .flatten();
    let entries = moves
        .filter_map(Value::as_object)
        .filter(|made| made.contains_key("move"));
    let mut keys = entries.flat_map(Map::keys);
    let other =
        keys.find(|key| !OF_MOVE.contains(&key.as_str()) && nearest(key, OF_MOVE).is_none());
    warnings.extend(other.map(|key| format!("in a move, `{key}` is unknown, and was not read")));
    warnings
}

fn near_misses<'a>(
    fields: &'a Map<String, Value>,
    known: &'a [&'a str],
) -> impl Iterator<Item = String> + 'a {
    let is_absent = |key: &&str| !fields.keys().any(|given| given.eq_ignore_ascii_case(key));
    let absent: Vec<&str> = known.iter().copied().filter(is_absent).collect();
    fields.keys().filter_map(move |key| {
        let lower = key.to_lowercase();
        if known.contains(&lower.as_str()) || OF_REPORT.contains(&lower.as_str()) {
            return None;
        }
        let mut claims = CLAIMS.into_iter().filter(|claim| absent.contains(claim));
        let meant = nearest(key, absent.iter().copied())
            .or_else(|| claims.find(|claim| lower.contains(claim)))?;
        Some(format!(
            "`{key}` is unknown, and was not read; did you mean `{meant}`?"
        ))
    })
}

pub fn no_moves(fields: &Map<String, Value>) -> String {
    let slip = near_misses(fields, &["moves", "records"]).next();
    let hint = slip.map(|slip| format!(": {slip}")).unwrap_or_default();
    format!("a record is an object with a list of `moves`{hint}")
}

/// The fields of an object, with those that repeat a key.
#[derive(Default)]
pub struct InOrder(pub Vec<(String, Value)>);

impl<'de> Deserialize<'de> for InOrder {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self::default())
    }
}

impl<'de> Visitor<'de> for InOrder {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'de>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(field) = map.next_entry()? {
            self.0.push(field);
        }
        Ok(self)
    }
}
