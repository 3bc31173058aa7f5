//! Reads a rank and a suit out of the usual ways to write a card.

use std::hash::Hasher;

use rustc_hash::FxHasher;
use serde_json::{Map, Value};

const RANK_FIELDS: [&str; 7] = ["rank", "value", "number", "face", "num", "r", "v"];
const SUIT_FIELDS: [&str; 5] = ["suit", "colour", "color", "s", "c"];

/// From the ace up.
const RANKS: [&str; 13] = [
    "ace", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten", "jack", "queen",
    "king",
];

/// The first four are in the order of [`SYMBOLS`], and of Unicode's playing cards.
const SUITS: [&str; 12] = [
    "spade", "heart", "diamond", "club", "oro", "copa", "espada", "basto", "red", "green", "blue",
    "yellow",
];
const SYMBOLS: [[char; 2]; 4] = [['♠', '♤'], ['♥', '♡'], ['♦', '♢'], ['♣', '♧']];
const FIRST_PICTURE: u32 = 0x1F0A0;

/// Cards that are also words, file types, tags or the codes of countries and languages.
const WORDS: [&str; 18] = [
    "ac", "ad", "ah", "as", "js", "ks", "td", "th", "ts", "ca", "ck", "da", "dk", "ha", "hk", "sa",
    "sk", "st",
];
const JOINTS: [char; 4] = ['-', '_', ' ', ':'];
const LONGEST: usize = 24;

#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Card {
    pub rank: Rank,
    pub suit: Suit,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Rank {
    Number(u64),
    /// A letter or a name, with the ace as 1.
    Named(u64),
    /// The hash of a word such as `skip`.
    Other(u64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Suit {
    Letter(char),
    /// Its initial, and the hash of its name.
    Named(char, u64),
    /// A name that no letter stands for, or `seat-2` would be the two of spades.
    Other(u64),
}

/// How surely a spelling means a card.
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub enum Clarity {
    /// Most often something else, as `as`, `5s` and `h2` are.
    Ordinary,
    /// A card if it stands among cards, as `SQ` or `3 hearts`.
    Weak,
    Clear,
}

#[derive(Clone, Copy)]
pub struct Spelling<'a> {
    pub card: Card,
    pub clarity: Clarity,
    /// The part of the text that gives the suit.
    pub suit: &'a str,
}

impl Card {
    pub fn is(self, other: Self) -> bool {
        self.rank.is(other.rank) && self.suit.is(other.suit)
    }

    /// Of a text, an object such as `{"rank": 7, "suit": "h"}`, or a pair such as `[7, "h"]`.
    pub fn of(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Some(read(text)?.card),
            Value::Object(fields) => {
                let (name, suit) = field(fields, &SUIT_FIELDS)?;
                let rank = Rank::of(field(fields, &RANK_FIELDS)?.1)?;
                let suit = match suit {
                    Value::String(text) => Suit::read(text).or_else(|| {
                        let initial = text.chars().next()?.to_ascii_lowercase();
                        Some(match name.eq_ignore_ascii_case("suit") {
                            true => Suit::Named(initial, hash(text)),
                            false => Suit::Other(hash(text)),
                        })
                    })?,
                    other => Suit::Other(other.as_u64()?),
                };
                Some(Self { rank, suit })
            }
            Value::Array(parts) => {
                let [one, other] = parts.as_slice() else {
                    return None;
                };
                [(one, other), (other, one)]
                    .into_iter()
                    .find_map(|(rank, suit)| {
                        let suit = Suit::read(suit.as_str()?)?;
                        let rank = Rank::of(rank).filter(|rank| !matches!(rank, Rank::Other(_)))?;
                        Some(Self { rank, suit })
                    })
            }
            _ => None,
        }
    }
}

/// The card with the rank of one and the suit of another, if both are written in one way.
pub fn crossed(rank: &Value, suit: &Value) -> Option<Value> {
    match (rank, suit) {
        (Value::String(one), Value::String(other)) => {
            let (old, new) = (read(one)?.suit, read(other)?.suit);
            let at = old.as_ptr().addr() - one.as_ptr().addr();
            Some([&one[..at], new, &one[at + old.len()..]].concat().into())
        }
        (Value::Object(one), Value::Object(other)) => {
            let (name, suit) = field(other, &SUIT_FIELDS)?;
            let (rank_name, rank) = field(one, &RANK_FIELDS)?;
            let fields = [(rank_name, rank), (name, suit)].into_iter();
            Some(fields.map(|(name, part)| (name, part.clone())).collect())
        }
        _ => None,
    }
}

fn field<'a>(fields: &'a Map<String, Value>, names: &[&str]) -> Option<(&'a str, &'a Value)> {
    names.iter().find_map(|name| {
        let found = fields
            .iter()
            .find(|(key, _)| key.eq_ignore_ascii_case(name));
        found.map(|(key, value)| (key.as_str(), value))
    })
}

impl Rank {
    fn of(value: &Value) -> Option<Self> {
        match value {
            Value::String(text) => Self::read(text).or(Some(Self::Other(hash(text)))),
            other => other.as_u64().map(Self::Number),
        }
    }

    fn read(text: &str) -> Option<Self> {
        match text.as_bytes() {
            [b'0'..=b'9'] | [b'1'..=b'9', b'0'..=b'9'] => text.parse().ok().map(Self::Number),
            [letter] => match letter.to_ascii_lowercase() {
                b'a' => Some(1),
                b't' => Some(10),
                b'j' => Some(11),
                b'q' => Some(12),
                b'k' => Some(13),
                _ => None,
            }
            .map(Self::Named),
            _ => (1..)
                .zip(RANKS)
                .find_map(|(rank, name)| text.eq_ignore_ascii_case(name).then_some(rank))
                .map(Self::Named),
        }
    }

    fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Named(named), Self::Number(number))
            | (Self::Number(number), Self::Named(named)) => {
                named == number || (named, number) == (1, 14)
            }
            _ => self == other,
        }
    }
}

impl Suit {
    fn named(name: &str) -> Self {
        Self::Named(name.chars().next().unwrap_or_default(), hash(name))
    }

    fn read(text: &str) -> Option<Self> {
        let mut signs = text.chars().filter(|&sign| sign != EMOJI_STYLE);
        match (signs.next()?, signs.next()) {
            (letter, None) if letter.is_ascii_alphabetic() => {
                Some(Self::Letter(letter.to_ascii_lowercase()))
            }
            (symbol, None) => {
                let place = SYMBOLS.iter().position(|pair| pair.contains(&symbol))?;
                Some(Self::named(SUITS[place]))
            }
            _ => (SUITS.into_iter())
                .find(|name| singular(text).eq_ignore_ascii_case(name))
                .map(Self::named),
        }
    }

    pub fn is(self, other: Self) -> bool {
        match (self, other) {
            (Self::Letter(letter), Self::Named(initial, _))
            | (Self::Named(initial, _), Self::Letter(letter)) => letter == initial,
            (Self::Named(_, one) | Self::Other(one), Self::Named(_, two) | Self::Other(two)) => {
                one == two
            }
            _ => self == other,
        }
    }
}

/// It follows a suit's symbol that is to be drawn in colour.
pub const EMOJI_STYLE: char = '\u{FE0F}';

/// A suit's symbol, or a whole card as one character.
pub fn is_symbol(sign: char) -> bool {
    matches!(sign, '♠'..='♧' | '\u{1F0A1}'..='\u{1F0DE}' | EMOJI_STYLE)
}

pub fn is_word(text: &str) -> bool {
    text.len() == 2 && WORDS.iter().any(|word| text.eq_ignore_ascii_case(word))
}

fn singular(name: &str) -> &str {
    name.strip_suffix(['s', 'S']).unwrap_or(name)
}

fn hash(name: &str) -> u64 {
    let mut hasher = FxHasher::default();
    (singular(name).bytes()).for_each(|byte| hasher.write_u8(byte.to_ascii_lowercase()));
    hasher.finish()
}

/// The card that the whole of `text` spells.
pub fn read(text: &str) -> Option<Spelling<'_>> {
    if text.len() > LONGEST {
        return None;
    }
    if let Some((left, rest)) = text.split_once(JOINTS) {
        return read_apart(text, left, rest);
    }
    if text.len() > 2 && text.bytes().all(|byte| byte.is_ascii_alphabetic()) && !names_suit(text) {
        return None;
    }
    let mut splits = text.char_indices().skip(1);
    let found = splits.find_map(|(at, _)| {
        let (left, right) = text.split_at(at);
        let named = || read_parts(left, after_of(right).filter(|suit| suit.len() > 1)?);
        read_parts(left, right).or_else(named)
    });
    let Some((card, suit)) = found else {
        return read_picture(text);
    };
    let is_suit_first = suit.as_ptr() == text.as_ptr();
    let has_digit = matches!(card.rank, Rank::Number(_));
    let is_unit = matches!(suit, "s" | "m" | "h" | "d" | "x") || matches!(text, "2D" | "3D");
    let clarity = match card.suit {
        Suit::Letter(_) if is_word(text) => Clarity::Ordinary,
        Suit::Letter(_) if is_suit_first => match has_digit && text.starts_with(char::is_lowercase)
        {
            true => Clarity::Ordinary,
            false => Clarity::Weak,
        },
        Suit::Letter(_) if has_digit && is_unit => Clarity::Ordinary,
        _ => Clarity::Clear,
    };
    Some(Spelling {
        card,
        clarity,
        suit,
    })
}

/// Saves trying each split of each word.
fn names_suit(word: &str) -> bool {
    let word = word.to_ascii_lowercase();
    let stem = singular(&word);
    (SUITS.iter()).any(|name| word.starts_with(name) || stem.ends_with(name))
}

/// False for a text with no suit's name or symbol in it.
pub fn may_name_suit(text: &str) -> bool {
    let text = text.to_ascii_lowercase();
    !text.is_ascii() || SUITS.iter().any(|name| text.contains(name))
}

/// False for most words, at a glance.
pub fn may_begin(text: &str) -> bool {
    let is_rank = |letter: &u8| b"atjqkATJQK".contains(letter);
    let is_suit = |letter: &u8| b"shdcSHDC".contains(letter);
    match text.as_bytes() {
        [one, two, ..] if one.is_ascii_alphabetic() && two.is_ascii_alphabetic() => {
            (is_rank(one) && is_suit(two)) || (is_suit(one) && is_rank(two))
        }
        _ => true,
    }
}

fn after_of(text: &str) -> Option<&str> {
    let (word, rest) = text.split_at_checked(2)?;
    (word.eq_ignore_ascii_case("of") || word.eq_ignore_ascii_case("de")).then_some(rest)
}

/// A rank and a suit in either order, with the text of the suit.
fn read_parts<'a>(left: &'a str, right: &'a str) -> Option<(Card, &'a str)> {
    let mut orders = [(left, right), (right, left)].into_iter();
    orders.find_map(|(rank, text)| {
        let (rank, suit) = (Rank::read(rank)?, Suit::read(text)?);
        let is_foreign = matches!((rank, suit), (Rank::Named(_), Suit::Letter(letter)) if !"shdc".contains(letter));
        (!is_foreign).then_some((Card { rank, suit }, text))
    })
}

/// Such as `ace of spades`, `r-skip` or `HEARTS_7`.
fn read_apart<'a>(text: &'a str, left: &'a str, rest: &'a str) -> Option<Spelling<'a>> {
    let named = after_of(rest).and_then(|rest| rest.strip_prefix(JOINTS));
    let right = named.unwrap_or(rest);
    let is_name = |part: &str| part.len() > 1 && part.chars().all(char::is_alphabetic);
    let unusual = |(rank, text): (&str, &'a str)| {
        let (rank, suit) = match (Rank::read(rank), Suit::read(text)) {
            (Some(rank), None) if is_name(text) => (rank, Suit::Other(hash(text))),
            (None, Some(suit)) if is_name(rank) => (Rank::Other(hash(rank)), suit),
            _ => return None,
        };
        Some((Card { rank, suit }, text))
    };
    let (card, suit) = read_parts(left, right)
        .or_else(|| unusual((right, left)))
        .or_else(|| unusual((left, right)))?;
    // `3 hearts` may be a count, or a bid.
    let is_joined = named.is_some() || !text.contains([' ', ':']) || !suit.is_ascii();
    let clarity = match matches!(card.suit, Suit::Named(..)) && is_joined {
        true => Clarity::Clear,
        false => Clarity::Weak,
    };
    Some(Spelling {
        card,
        clarity,
        suit,
    })
}

/// Unicode has a row of sixteen for each suit, with a knight between the jack and the queen.
fn read_picture(text: &str) -> Option<Spelling<'_>> {
    let mut signs = text.chars();
    let sign = signs.next().filter(|_| signs.next().is_none())?;
    let place = u32::from(sign).checked_sub(FIRST_PICTURE)?;
    let rank = match u64::from(place % 16) {
        low @ 1..=11 => low,
        high @ 13..=14 => high - 1,
        _ => return None,
    };
    let card = Card {
        rank: Rank::Named(rank),
        suit: Suit::named(SUITS[..4].get(place as usize / 16)?),
    };
    Some(Spelling {
        card,
        clarity: Clarity::Clear,
        suit: text,
    })
}
