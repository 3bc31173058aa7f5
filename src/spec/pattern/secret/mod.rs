//! The one search for secrets, in an engine's views and in a server's frames.
//!
//! A [`Pack`] holds the things to look for, and [`Pack::search`] tells each [`Mention`] of one, in
//! any usual spelling. It is for the caller to say who may see what, and to settle a [`Doubt`].

mod card;
mod scan;
#[cfg(test)]
mod tests;
mod text;

use std::cmp::Reverse;

use rustc_hash::FxHashMap;
use serde_json::Value;

use self::card::Card;
use self::scan::{Scan, Step};
pub use self::text::is_id;

/// Fields that tell the copies of a card apart, in a double deck.
const COPY_FIELDS: [&str; 5] = ["id", "uid", "copy", "deck", "pack"];

/// Below this length, letter case may well tell two pieces apart.
const SHORTEST_NAME: usize = 3;

/// The secrets to look for. Each is known by its place in the pack.
#[derive(Debug, Default)]
pub struct Pack {
    secrets: Vec<Value>,
    texts: FxHashMap<String, usize>,
    /// Texts that are no cards, in small letters.
    names: FxHashMap<String, usize>,
    /// Texts that are more than one word, the longest first.
    phrases: Vec<(String, usize)>,
    numbers: Vec<(f64, usize)>,
    /// Objects and lists.
    wholes: Vec<usize>,
    /// In the order of the pack.
    cards: Vec<(Card, usize)>,
}

/// Why what spells a secret may be none.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Doubt {
    /// It is part of what may be a random id, between these signs.
    Id(Option<char>, Option<char>),
    /// A few cards run together, as a short random code may spell them.
    Run,
    /// A sentence names it after these words, and may only be stating a rule.
    Prose(String),
    /// A small number, which nothing around it marks as a card.
    Number,
}

/// One place where a secret stands.
pub struct Mention<'a> {
    pub secret: usize,
    /// It is written just as the pack has it.
    pub is_exact: bool,
    pub doubt: Option<Doubt>,
    /// The word that spells it, or the whole of an id. Empty unless it stands in a text.
    pub word: &'a str,
    /// It is a whole value or key, and no part of a longer text.
    pub is_whole: bool,
    steps: &'a [Step<'a>],
}

impl Mention<'_> {
    /// Such as `.hands[1][0]`.
    pub fn path(&self) -> String {
        let step = |step: &Step<'_>| match step {
            Step::Key(key) => format!(".{key}"),
            Step::Index(index) => format!("[{index}]"),
        };
        self.steps.iter().map(step).collect()
    }
}

impl Pack {
    pub fn len(&self) -> usize {
        self.secrets.len()
    }

    pub fn is_empty(&self) -> bool {
        self.secrets.is_empty()
    }

    pub fn get(&self, secret: usize) -> &Value {
        &self.secrets[secret]
    }

    /// Whether the secret has a rank and a suit.
    pub fn is_card(&self, secret: usize) -> bool {
        (self
            .cards
            .binary_search_by_key(&secret, |&(_, other)| other))
        .is_ok()
    }

    /// Whether a card of the same rank and suit may be another one.
    pub fn is_copy(&self, secret: usize) -> bool {
        (COPY_FIELDS.iter()).any(|name| self.get(secret).get(name).is_some())
    }

    pub fn place_of(&self, secret: &Value) -> Option<usize> {
        match secret {
            Value::String(text) => self.texts.get(text).copied(),
            _ => self.secrets.iter().position(|other| other == secret),
        }
    }

    /// Returns its place, which it may have had already.
    pub fn add(&mut self, secret: &Value) -> usize {
        if let Some(place) = self.place_of(secret) {
            return place;
        }
        let (place, card) = (self.len(), Card::of(secret));
        self.secrets.push(secret.clone());
        self.cards.extend(card.map(|card| (card, place)));
        match secret {
            Value::String(text) => {
                self.texts.insert(text.clone(), place);
                if card.is_none() && text.len() >= SHORTEST_NAME {
                    self.names.insert(text.to_lowercase(), place);
                }
                if !text.chars().all(text::is_in_word) {
                    self.phrases.push((text.clone(), place));
                    self.phrases.sort_by_key(|(text, _)| Reverse(text.len()));
                }
            }
            Value::Number(number) => self.numbers.extend(number.as_f64().map(|it| (it, place))),
            // A face-down card is often shown as null.
            Value::Null => {}
            _ => self.wholes.push(place),
        }
        place
    }

    /// Adds each rank of its cards in each of their suits, since a few deals show only part of a deck.
    pub fn complete(&mut self) {
        let (mut ranks, mut suits) = (self.cards.clone(), self.cards.clone());
        keep_first(&mut ranks, |card| card.rank);
        keep_first(&mut suits, |card| card.suit);
        for &(Card { rank, .. }, one) in &ranks {
            for &(Card { suit, .. }, other) in &suits {
                let wanted = Card { rank, suit };
                if !self.cards.iter().any(|(card, _)| card.is(wanted))
                    && let Some(new) = card::crossed(self.get(one), self.get(other))
                    && Card::of(&new) == Some(wanted)
                {
                    self.add(&new);
                }
            }
        }
    }

    /// Tells each mention in `value`, of which nothing is known.
    pub fn search(&self, value: &Value, tell: &mut dyn FnMut(Mention<'_>)) {
        Scan::run(self, value, false, tell);
    }

    /// The same for a value that is known to hold cards, so that `as` and `7` are cards too.
    pub fn search_cards(&self, value: &Value, tell: &mut dyn FnMut(Mention<'_>)) {
        Scan::run(self, value, true, tell);
    }

    /// The one secret that is this card.
    fn find(&self, card: Card) -> Option<usize> {
        let mut same = self.cards.iter().filter(|(other, _)| other.is(card));
        let &(_, secret) = same.next()?;
        same.next().is_none().then_some(secret)
    }

    fn has_suit_of(&self, card: Card) -> bool {
        self.cards.iter().any(|(other, _)| other.suit.is(card.suit))
    }
}

fn keep_first<T: PartialEq>(cards: &mut Vec<(Card, usize)>, part: impl Fn(&Card) -> T) {
    let mut seen = Vec::new();
    cards.retain(|(card, _)| {
        let is_new = !seen.contains(&part(card));
        seen.extend(is_new.then(|| part(card)));
        is_new
    });
}
