//! Finds secrets among the words of a text.

use std::ops::Range;

use super::card::{self, Clarity, Spelling, Suit};
use super::{Doubt, Pack};

/// Chance spells a longer word too seldom to matter.
const LONGEST_CHANCE_WORD: usize = 3;
const SHORTEST_ID: usize = 8;
const ID_SIGNS: [char; 4] = ['-', '_', '+', '/'];

/// Cards run together are beyond doubt, if a random code spells as many less often than this.
const NO_CHANCE: f64 = 5e-6;
/// So many words that could each be a card are cards, however ordinary each is.
const MANY: usize = 4;
/// So many words before a card's name say what a sentence is about.
const LEADING_WORDS: usize = 3;

pub struct Found<'t> {
    pub secret: usize,
    pub is_exact: bool,
    pub doubt: Option<Doubt>,
    pub word: &'t str,
}

impl<'t> Found<'t> {
    pub fn sure(secret: usize, is_exact: bool, word: &'t str) -> Self {
        Self {
            secret,
            is_exact,
            doubt: None,
            word,
        }
    }
}

pub fn is_in_word(sign: char) -> bool {
    sign.is_alphanumeric() || card::is_symbol(sign)
}

/// Whether a text looks like a random id: it is long, and mixes small letters, capitals or digits.
pub fn is_id(text: &str) -> bool {
    text.len() >= SHORTEST_ID && text.chars().all(is_in_id) && is_mixed(text.bytes())
}

fn is_in_id(sign: char) -> bool {
    sign.is_ascii_alphanumeric() || ID_SIGNS.contains(&sign)
}

fn is_mixed(bytes: impl Iterator<Item = u8> + Clone) -> bool {
    let kinds = [
        u8::is_ascii_lowercase,
        u8::is_ascii_uppercase,
        u8::is_ascii_digit,
    ];
    let is_there = |kind: &&fn(&u8) -> bool| bytes.clone().any(|byte| kind(&byte));
    kinds.iter().filter(is_there).count() > 1
}

/// How surely a word is a card of the pack's kind, though perhaps no secret.
pub fn clarity(pack: &Pack, word: &str) -> Option<Clarity> {
    match pack.texts.get(word) {
        Some(&secret) if !pack.is_card(secret) => None,
        Some(_) if is_plain_word(word) => Some(Clarity::Ordinary),
        Some(_) => Some(Clarity::Clear),
        None => Some(read(pack, word)?.clarity),
    }
}

/// Whether words that stand together, and could each be a card, are cards.
pub fn are_cards(words: &[Clarity]) -> bool {
    words.len() >= MANY || (words.len() > 1 && words.iter().any(|&it| it > Clarity::Ordinary))
}

fn is_plain_word(word: &str) -> bool {
    card::is_word(word) && word.contains(char::is_lowercase)
}

fn read<'t>(pack: &Pack, word: &'t str) -> Option<Spelling<'t>> {
    let spelling = pack.cards.first().and_then(|_| card::read(word));
    spelling.filter(|spelling| pack.has_suit_of(spelling.card))
}

struct Text<'p, 't> {
    pack: &'p Pack,
    text: &'t str,
    words: Vec<Range<usize>>,
}

pub fn search<'t>(pack: &Pack, text: &'t str) -> Vec<Found<'t>> {
    // Most texts are one plain word, such as the name of a field.
    if text.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
        return run(pack, text, false);
    }
    let words = text.split(|sign| !is_in_word(sign));
    let words = words.filter(|word| !word.is_empty()).map(|word| {
        let start = word.as_ptr().addr() - text.as_ptr().addr();
        start..start + word.len()
    });
    let words = words.collect();
    let may_name = card::may_name_suit(text);
    let text = Text { pack, text, words };
    let (mut found, mut taken) = (Vec::new(), Vec::new());
    text.phrases(&mut found, &mut taken);
    for (at, word) in text.words.iter().enumerate() {
        if taken.iter().any(|range| range.contains(&word.start)) {
            continue;
        }
        match may_name.then(|| text.named_card(at)).flatten() {
            Some((named, range)) => {
                found.push(named);
                taken.push(range);
            }
            None => found.extend(text.word(at)),
        }
    }
    found
}

impl<'t> Text<'_, 't> {
    fn at(&self, word: usize) -> &'t str {
        &self.text[self.words[word].clone()]
    }

    /// Secrets such as `r-5`, which are more than one word.
    fn phrases(&self, found: &mut Vec<Found<'t>>, taken: &mut Vec<Range<usize>>) {
        for (phrase, secret) in &self.pack.phrases {
            for (start, word) in self.text.match_indices(phrase.as_str()) {
                let range = start..start + word.len();
                let is_inside = self.text[..start].ends_with(char::is_alphanumeric)
                    || self.text[range.end..].starts_with(char::is_alphanumeric)
                    || taken.iter().any(|longer| longer.contains(&start));
                if !is_inside {
                    found.push(self.exact(*secret, range.clone()));
                    taken.push(range);
                }
            }
        }
    }

    fn exact(&self, secret: usize, range: Range<usize>) -> Found<'t> {
        let is_short = range.len() <= LONGEST_CHANCE_WORD;
        match self.id_around(&range).filter(|_| is_short) {
            Some((id, doubt)) => Found {
                doubt: Some(doubt),
                ..Found::sure(secret, true, id)
            },
            None => Found::sure(secret, true, &self.text[range]),
        }
    }

    /// Such as `queen of spades`, `hearts-7` or `Q♠`, from this word on.
    fn named_card(&self, at: usize) -> Option<(Found<'t>, Range<usize>)> {
        let mut lasts = self.words[at..].iter().take(3).rev();
        let (secret, range) = lasts.find_map(|last| {
            let range = self.words[at].start..last.end;
            let name = &self.text[range.clone()];
            let spelling = read(self.pack, name).filter(|_| !self.pack.texts.contains_key(name))?;
            let is_named = matches!(spelling.card.suit, Suit::Named(..));
            let secret = self.pack.find(spelling.card)?;
            (is_named && spelling.clarity == Clarity::Clear).then_some((secret, range))
        })?;
        let is_sentence =
            self.text[..range.start].contains(' ') || self.text[range.end..].contains(' ');
        let leading = (at.saturating_sub(LEADING_WORDS)..at).map(|word| self.at(word));
        let doubt = (is_sentence && !self.has_company(at))
            .then(|| Doubt::Prose(leading.collect::<Vec<_>>().join(" ")));
        let found = Found {
            doubt,
            ..Found::sure(secret, false, &self.text[range.clone()])
        };
        Some((found, range))
    }

    fn word(&self, at: usize) -> Vec<Found<'t>> {
        let (pack, word, range) = (self.pack, self.at(at), &self.words[at]);
        if let Some(&secret) = pack.texts.get(word) {
            // A capital in the middle of a sentence, as in `Ana drew As`, makes no ordinary word.
            let before = self.text[..range.start].trim_end();
            let stands_out = word.starts_with(char::is_uppercase)
                && before.ends_with(|sign: char| !".!?\"".contains(sign));
            let is_card = !is_plain_word(word) || stands_out || self.has_company(at);
            return Vec::from_iter(is_card.then(|| self.exact(secret, range.clone())));
        }
        if let Some(secret) = large_number(pack, word) {
            return vec![Found::sure(secret, false, word)];
        }
        let is_in_id = || self.id_around(range).is_some();
        match read(pack, word) {
            Some(spelling) => {
                let is_card = spelling.clarity == Clarity::Clear || self.has_company(at);
                let secret = pack.find(spelling.card).filter(|_| is_card && !is_in_id());
                Vec::from_iter(secret.map(|secret| Found::sure(secret, false, word)))
            }
            None => run(pack, word, is_in_id()),
        }
    }

    /// Whether this word is one of a row of cards.
    fn has_company(&self, at: usize) -> bool {
        let card = |word: usize| clarity(self.pack, self.at(word));
        let before = (0..at).rev().map_while(card);
        let after = (at + 1..self.words.len()).map_while(card);
        let mut row = Vec::from_iter(card(at));
        !row.is_empty()
            && before.chain(after).any(|next| {
                row.push(next);
                are_cards(&row)
            })
    }

    /// The id that a word is part of, unless the rest of that is only more cards.
    fn id_around(&self, word: &Range<usize>) -> Option<(&'t str, Doubt)> {
        let text = self.text;
        let first = text[..word.start].trim_end_matches(is_in_id).len();
        let last = text.len() - text[word.end..].trim_start_matches(is_in_id).len();
        let (before, after) = (&text[first..word.start], &text[word.end..last]);
        let id = &text[first..last];
        let is_id = id.len() >= SHORTEST_ID
            && id.is_ascii()
            && is_mixed(before.bytes().chain(after.bytes()))
            && (id.split(ID_SIGNS)).any(|part| clarity(self.pack, part).is_none());
        let doubt = Doubt::Id(before.chars().next_back(), after.chars().next());
        is_id.then_some((id, doubt))
    }
}

/// A secret number of five digits or more, written as text.
fn large_number(pack: &Pack, word: &str) -> Option<usize> {
    let is_large = word.len() >= 5 && word.bytes().all(|byte| byte.is_ascii_digit());
    let mut secrets = pack.numbers.iter().map(|&(_, secret)| secret);
    is_large.then(|| secrets.find(|&secret| pack.get(secret).as_u64() == word.parse().ok()))?
}

/// The secrets in a word that is nothing but cards, such as `QSJS`.
fn run<'t>(pack: &Pack, word: &'t str, is_in_id: bool) -> Vec<Found<'t>> {
    if let Some(secret) = large_number(pack, word) {
        return vec![Found::sure(secret, false, word)];
    }
    // Most words are too short for two cards, or begin with none.
    let is_secret = |length| {
        word.get(..length)
            .is_some_and(|it| pack.texts.contains_key(it))
    };
    if word.len() < 4 || !(card::may_begin(word) || is_secret(2) || is_secret(3)) {
        return Vec::new();
    }
    let (mut rest, mut parts, mut clarities) = (word, Vec::new(), Vec::new());
    while !rest.is_empty() {
        let end_of = |signs: usize| rest.char_indices().nth(signs).map_or(rest.len(), |it| it.0);
        let next = [3, 2, 1].into_iter().find_map(|signs| {
            let part = &rest[..end_of(signs)];
            let is_long_enough = part.len() > 1 && part.parse::<u32>().is_err();
            Some((part, clarity(pack, part).filter(|_| is_long_enough)?))
        });
        let Some((part, clarity)) = next else {
            return Vec::new();
        };
        parts.push(part);
        clarities.push(clarity);
        rest = rest[part.len()..].trim_start_matches(card::EMOJI_STYLE);
    }
    if !are_cards(&clarities) {
        return Vec::new();
    }
    let secret_of = |part: &&str| match pack.texts.get(*part) {
        Some(&secret) => Some(secret),
        None => pack.find(card::read(part)?.card),
    };
    let secrets: Vec<usize> = parts.iter().filter_map(secret_of).collect();
    let is_hex = word.bytes().all(|byte| byte.is_ascii_hexdigit());
    let pairs: f64 = if is_hex { 16.0 * 16.0 } else { 36.0 * 36.0 };
    let chance = (pack.len() as f64 / pairs).powf(secrets.len() as f64);
    let doubt = (word.is_ascii() && chance > NO_CHANCE).then_some(Doubt::Run);
    if is_in_id && doubt.is_some() {
        return Vec::new();
    }
    let found = |secret| Found {
        doubt: doubt.clone(),
        ..Found::sure(secret, false, word)
    };
    secrets.into_iter().map(found).collect()
}
