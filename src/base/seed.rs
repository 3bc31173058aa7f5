//! A seed, as people and programs write it.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::fmt;
use std::str::FromStr;
use std::sync::{PoisonError, RwLock};

use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use serde::{Deserialize, Deserializer, Serialize, Serializer, de};
use serde_json::Value;

use super::Dice;

/// Written as a string, because JavaScript loses digits past 2^53. Read from a string or a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Seed(pub u64);

/// The seeds that are a game's own text, by the numbers that stand for them. A seed is copied all
/// over, and only an adapter or a reader needs the text.
static TEXTS: RwLock<BTreeMap<u64, String>> = RwLock::new(BTreeMap::new());

impl Seed {
    /// One of ours, or else any text that only the game's own engine can deal.
    pub fn of_any(text: &str) -> Result<Self, String> {
        text.parse().or_else(|cause| {
            if text.trim().is_empty() {
                return Err(cause);
            }
            let mixed = |state: u64, byte: u8| Dice::new(state ^ u64::from(byte)).roll();
            let number = text.bytes().fold(0, mixed);
            let mut texts = TEXTS.write().unwrap_or_else(PoisonError::into_inner);
            texts.insert(number, text.to_owned());
            Ok(Self(number))
        })
    }

    fn text(self) -> Option<String> {
        TEXTS.read().ok()?.get(&self.0).cloned()
    }

    pub fn is_text(self) -> bool {
        self.text().is_some()
    }
}

impl FromStr for Seed {
    type Err = String;

    /// Reads `42`, `#42` (as a bug report quotes it), `0x2a` and `1_000`.
    fn from_str(text: &str) -> Result<Self, String> {
        let digits = text.trim().trim_start_matches('#').replace('_', "");
        let number = match digits.strip_prefix("0x").or(digits.strip_prefix("0X")) {
            Some(hex) => u64::from_str_radix(hex, 16),
            None => digits.parse(),
        };
        number.map(Self).map_err(|_| {
            format!(
                "`{text}` is not a seed: write a whole number from 0 to {}, or hex after `0x`",
                u64::MAX
            )
        })
    }
}

impl fmt::Display for Seed {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.text() {
            Some(text) => text.fmt(f),
            None => self.0.fmt(f),
        }
    }
}

impl Serialize for Seed {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

impl<'de> Deserialize<'de> for Seed {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        match Value::deserialize(deserializer)? {
            Value::String(text) => Self::of_any(&text),
            other => other.to_string().parse(),
        }
        .map_err(de::Error::custom)
    }
}

impl JsonSchema for Seed {
    fn schema_name() -> Cow<'static, str> {
        "Seed".into()
    }

    fn json_schema(_: &mut SchemaGenerator) -> Schema {
        json_schema!({
            "description": "A 64-bit seed, written as a string of digits. A number is read too. In a maker's game, a record may give any text.",
            "type": ["string", "integer"],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use serde_json::json;

    #[test]
    fn every_spelling_gives_the_same_seed() {
        for text in ["42", " 42 ", "#42", "0x2a", "0X2A", "#0x2a", "4_2"] {
            assert_eq!(text.parse(), Ok(Seed(42)), "{text}");
        }
    }

    #[test]
    fn what_could_lose_digits_or_mean_two_things_is_refused() {
        for text in ["", "-1", "2a", "#2a", "4.2", "18446744073709551616"] {
            assert!(text.parse::<Seed>().is_err(), "{text}");
        }
        assert!(Seed::deserialize(json!(1e19)).is_err());
    }

    #[test]
    fn json_holds_a_string_and_reads_a_number_too() {
        assert_eq!(json!(Seed(u64::MAX)), json!("18446744073709551615"));
        assert_eq!(Seed::deserialize(json!(7)).unwrap(), Seed(7));
    }
}
