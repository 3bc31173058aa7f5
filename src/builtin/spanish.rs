//! The suits and the notation of the Spanish deck, and how small types cross JSON as text.

use std::fmt;
use std::str::FromStr;

use crate::play::Face;

/// Gives a type with `Display` and `FromStr<Err = String>` its JSON form and its schema.
macro_rules! json_as_text {
    ($type:ty, $name:literal, $schema:tt) => {
        impl serde::Serialize for $type {
            fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
                serializer.collect_str(self)
            }
        }

        impl<'de> serde::Deserialize<'de> for $type {
            fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
                deserializer.deserialize_str($crate::builtin::spanish::TextVisitor::new($name))
            }
        }

        impl schemars::JsonSchema for $type {
            fn schema_name() -> std::borrow::Cow<'static, str> {
                $name.into()
            }

            fn json_schema(_: &mut schemars::SchemaGenerator) -> schemars::Schema {
                schemars::json_schema!($schema)
            }
        }
    };
}
pub(crate) use json_as_text;

pub struct TextVisitor<T>(&'static str, std::marker::PhantomData<T>);

impl<T> TextVisitor<T> {
    pub fn new(name: &'static str) -> Self {
        Self(name, std::marker::PhantomData)
    }
}

impl<T: FromStr<Err = String>> serde::de::Visitor<'_> for TextVisitor<T> {
    type Value = T;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "a string ({})", self.0)
    }

    fn visit_str<E: serde::de::Error>(self, text: &str) -> Result<T, E> {
        text.parse().map_err(E::custom)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Suit {
    Oros,
    Copas,
    Espadas,
    Bastos,
}

impl Suit {
    /// In the order of a new deck.
    pub const ALL: [Self; 4] = [Self::Oros, Self::Copas, Self::Espadas, Self::Bastos];

    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    pub const fn name(self) -> &'static str {
        ["oros", "copas", "espadas", "bastos"][self.index()]
    }

    pub fn initial(self) -> &'static str {
        &self.name()[..1]
    }
}

impl fmt::Display for Suit {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.initial())
    }
}

impl FromStr for Suit {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim();
        Self::ALL
            .into_iter()
            .find(|suit| {
                word.eq_ignore_ascii_case(suit.initial()) || word.eq_ignore_ascii_case(suit.name())
            })
            .ok_or_else(|| format!("unknown suit `{text}`: the suits are o, c, e and b"))
    }
}

json_as_text!(Suit, "Suit", {
    "description": "Oros, copas, espadas or bastos.",
    "enum": ["o", "c", "e", "b"],
});

/// Splits `12e` or `12E` into its printed number and its suit.
pub fn split_card(text: &str) -> Option<(u8, Suit)> {
    let text = text.trim();
    let (number, suit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    if !number.starts_with(|digit: char| ('1'..='9').contains(&digit)) {
        return None;
    }
    Some((number.parse().ok()?, suit.parse().ok()?))
}

pub fn face(number: u8, suit: Suit) -> Face {
    Face {
        notation: format!("{number}{suit}"),
        rank: number.to_string(),
        suit: suit.name(),
        dimmed: false,
        marked: false,
    }
}
