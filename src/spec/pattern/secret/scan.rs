//! Goes through a piece of JSON, and judges each part by what stands around it.

use serde_json::Value;

use super::card::{self, Card, Clarity};
use super::text::{self, Found};
use super::{COPY_FIELDS, Doubt, Mention, Pack};
use crate::spec::pattern::{equal, includes};

/// A field whose name ends so holds one card.
const CARD_NAMES: [&str; 2] = ["card", "tile"];
/// One whose name ends so holds several, or else their number.
const HEAP_NAMES: [&str; 7] = ["hand", "deck", "stock", "pile", "talon", "kitty", "hole"];

/// No count or score is likely to meet a secret number of this size.
const LARGE_NUMBER: f64 = 10_000.0;
/// So many different secret numbers in a list are no scores or seats. Fewer do in one named `cards`.
const LONG_LIST: usize = 10;
const LONG_LIST_OF_CARDS: usize = 5;

#[derive(Clone, Copy)]
pub enum Step<'a> {
    Key(&'a str),
    Index(usize),
}

pub struct Scan<'s, 'v> {
    pack: &'s Pack,
    /// The value as a whole is known to be cards.
    is_cards: bool,
    steps: Vec<Step<'v>>,
    tell: &'s mut dyn FnMut(Mention<'_>),
}

impl<'s, 'v> Scan<'s, 'v> {
    pub fn run(
        pack: &'s Pack,
        value: &'v Value,
        is_cards: bool,
        tell: &'s mut dyn FnMut(Mention<'_>),
    ) {
        let mut scan = Self {
            pack,
            is_cards,
            steps: Vec::new(),
            tell,
        };
        if !pack.is_empty() {
            scan.value(value, &Value::Null);
        }
    }

    fn value(&mut self, value: &'v Value, parent: &'v Value) {
        match value {
            Value::Null => {}
            Value::String(text) => self.text(text, parent, false),
            Value::Number(_) => self.number(value, parent),
            _ if self.whole(value, parent) => {}
            Value::Array(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.steps.push(Step::Index(index));
                    self.value(item, value);
                    self.steps.pop();
                }
            }
            Value::Object(fields) => {
                for (key, field) in fields {
                    self.steps.push(Step::Key(key));
                    self.text(key, value, true);
                    self.value(field, value);
                    self.steps.pop();
                }
            }
            Value::Bool(_) => {}
        }
    }

    fn tell(&mut self, found: Found<'_>, is_whole: bool) {
        (self.tell)(Mention {
            secret: found.secret,
            is_exact: found.is_exact,
            doubt: found.doubt,
            word: found.word,
            is_whole,
            steps: &self.steps,
        });
    }

    /// Tells of a value that is a secret as a whole. True if there is no more to find in it.
    fn whole(&mut self, value: &Value, parent: &Value) -> bool {
        let pack = self.pack;
        // A card with more fields than the secret, such as `faceDown: true`, still gives it away.
        let is_same = |&secret: &usize| match pack.get(secret) {
            Value::Object(fields) if fields.is_empty() => false,
            secret => includes(secret, value),
        };
        let exact = pack.wholes.iter().copied().find(is_same);
        let respelt = || {
            let secret = pack.find(Card::of(value).filter(|_| !pack.cards.is_empty())?)?;
            let differs = |name: &&str| {
                let ids = value.get(name).zip(pack.get(secret).get(name));
                ids.is_some_and(|(one, other)| !equal(one, other))
            };
            let is_card = value.is_object() || self.is_under_cards() || self.has_company(parent);
            (is_card && !COPY_FIELDS.iter().any(differs)).then_some(secret)
        };
        let Some(secret) = exact.or_else(respelt) else {
            return false;
        };
        self.tell(Found::sure(secret, exact.is_some(), ""), true);
        value.is_array()
    }

    fn number(&mut self, value: &Value, parent: &Value) {
        let Some((number, secret)) = self.secret_number(value) else {
            return;
        };
        let is_sure = number.abs() >= LARGE_NUMBER || self.counts_as_card(parent);
        let found = Found {
            doubt: (!is_sure).then_some(Doubt::Number),
            ..Found::sure(secret, true, "")
        };
        self.tell(found, true);
    }

    fn secret_number(&self, value: &Value) -> Option<(f64, usize)> {
        let numbers = &self.pack.numbers;
        let number = numbers.first().and_then(|_| value.as_f64())?;
        let is_same = |&(other, secret): &(f64, usize)| {
            other == number && equal(self.pack.get(secret), value)
        };
        numbers.iter().copied().find(is_same)
    }

    /// `hand: [7]` and `card: 7` are cards, but `hand: 7` and `hands: [7, 6]` are counts.
    fn counts_as_card(&self, parent: &Value) -> bool {
        let (name, depth) = self.field();
        let Some(name) = name else {
            return self.is_cards || self.is_long_list(parent, LONG_LIST);
        };
        let (stem, is_plural) = stem_of(name);
        let depth_needed = usize::from(is_plural) * 2;
        match (ends_in(&stem, &CARD_NAMES), ends_in(&stem, &HEAP_NAMES)) {
            (true, _) => depth >= depth_needed || self.is_long_list(parent, LONG_LIST_OF_CARDS),
            (_, true) => depth >= depth_needed.max(1),
            _ => self.is_long_list(parent, LONG_LIST),
        }
    }

    fn is_long_list(&self, list: &Value, least: usize) -> bool {
        let Some(items) = list.as_array().filter(|items| items.len() >= least) else {
            return false;
        };
        let secrets = items.iter().map(|item| Some(self.secret_number(item)?.1));
        let mut secrets = secrets.collect::<Option<Vec<_>>>().unwrap_or_default();
        // A list that only counts up numbers the seats, or the whole deck.
        let counts_up = secrets.windows(2).all(|pair| pair[1] == pair[0] + 1);
        secrets.sort_unstable();
        secrets.dedup();
        secrets.len() == items.len() && !counts_up
    }

    /// The name of the nearest field, and how many lists lie between it and here.
    fn field(&self) -> (Option<&'v str>, usize) {
        let mut steps = self.steps.iter().rev().enumerate();
        let nearest = steps.find_map(|(depth, step)| match step {
            Step::Key(key) => Some((Some(*key), depth)),
            Step::Index(_) => None,
        });
        nearest.unwrap_or((None, self.steps.len()))
    }

    fn is_under_cards(&self) -> bool {
        let names_cards = |name: &str| {
            let (stem, _) = stem_of(name);
            ends_in(&stem, &CARD_NAMES) || ends_in(&stem, &HEAP_NAMES)
        };
        self.is_cards || self.field().0.is_some_and(names_cards)
    }

    /// Whether the items of a list, or the keys of an object, are cards.
    fn has_company(&self, parent: &Value) -> bool {
        let of_item = |item: &Value| match item {
            Value::String(text) => text::clarity(self.pack, text),
            other => Card::of(other).map(|_| Clarity::Weak),
        };
        let all: Vec<Option<Clarity>> = match parent {
            Value::Array(items) => items.iter().map(of_item).collect(),
            Value::Object(fields) => (fields.keys())
                .map(|key| text::clarity(self.pack, key))
                .collect(),
            _ => return false,
        };
        let cards: Vec<Clarity> = all.iter().flatten().copied().collect();
        // A joker, or a stand-in for a face-down card, may lie among them.
        cards.len() * 2 > all.len() && text::are_cards(&cards)
    }

    fn text(&mut self, text: &str, parent: &Value, is_key: bool) {
        let pack = self.pack;
        let is_among_cards = || match is_key {
            true => self.is_cards || self.has_company(parent),
            false => self.is_under_cards() || (parent.is_array() && self.has_company(parent)),
        };
        let whole = match pack.texts.get(text) {
            Some(&secret) => {
                let is_field =
                    is_key && text.starts_with(char::is_lowercase) && card::is_word(text);
                if is_field && !is_among_cards() {
                    return;
                }
                Some((secret, true))
            }
            None => {
                let respelt = (pack.cards.first())
                    .and_then(|_| card::read(text))
                    .filter(|read| read.clarity == Clarity::Clear || is_among_cards())
                    .and_then(|read| pack.find(read.card));
                let renamed = || {
                    let may_be = !is_key && !pack.names.is_empty();
                    may_be.then(|| pack.names.get(&text.to_lowercase()).copied())?
                };
                respelt.or_else(renamed).map(|secret| (secret, false))
            }
        };
        if let Some((secret, is_exact)) = whole {
            return self.tell(Found::sure(secret, is_exact, text), true);
        }
        for found in text::search(pack, text) {
            // An ETag often begins with the length of the body in hex, such as `1c-`.
            let is_tag = |name: &str| name.eq_ignore_ascii_case("etag");
            if found.doubt.is_none() || !self.field().0.is_some_and(is_tag) {
                self.tell(found, false);
            }
        }
        if text.starts_with(['{', '['])
            && let Ok(inner) = serde_json::from_str::<Value>(text)
        {
            let mut scan = Scan {
                pack,
                is_cards: self.is_cards,
                steps: self.steps.clone(),
                tell: &mut *self.tell,
            };
            scan.value(&inner, &Value::Null);
        }
    }
}

/// `topCardIds` gives `topcard`, in the plural.
fn stem_of(name: &str) -> (String, bool) {
    let name = name.to_lowercase();
    let single = name.strip_suffix('s');
    let stem = single.unwrap_or(&name);
    let stem = stem.strip_suffix("id").unwrap_or(stem);
    (stem.trim_end_matches('_').to_owned(), single.is_some())
}

fn ends_in(stem: &str, names: &[&str]) -> bool {
    names.iter().any(|name| stem.ends_with(name))
}
