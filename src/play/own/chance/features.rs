//! What can be counted of an outcome: which card is in which place, which face came, who begins.

use std::fmt;
use std::hash::{BuildHasher, Hash};

use rustc_hash::{FxBuildHasher, FxHashMap, FxHashSet};
use serde_json::Value;

use crate::base::Dice;
use crate::base::text::brief;
use crate::code::Script;

/// A longer text may be a whole board, so its letters are counted too.
const MAX_WORD_BYTES: usize = 8;
const MAX_LETTERS: usize = 256;
/// A greater number may never come twice, so its rough size is counted too.
const MAX_SMALL_NUMBER: f32 = 32.0;

pub fn key_of(value: impl Hash) -> u64 {
    Dice::new(FxBuildHasher.hash_one(value)).roll()
}

/// A part of a position, such as `hands[0]`.
#[derive(Clone, Copy, Default)]
pub struct Place<'a> {
    pub key: u64,
    parent: Option<&'a Place<'a>>,
    field: Option<&'a str>,
    index: Option<usize>,
    /// It is one place in a list of cards or the like, whose order counts.
    pub is_item: bool,
    is_loose: bool,
    is_in_list: bool,
}

impl<'a> Place<'a> {
    fn at(&'a self, index: usize) -> Self {
        Self {
            key: key_of((self.key, index)),
            parent: Some(self),
            field: None,
            index: Some(index),
            is_in_list: true,
            ..*self
        }
    }

    /// The position's own field that this lies in.
    pub fn outermost_field(&self) -> Option<&'a str> {
        self.parent.and_then(Self::outermost_field).or(self.field)
    }
}

impl fmt::Display for Place<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Some(parent) = self.parent else {
            return Ok(());
        };
        match (self.field, parent.parent) {
            (Some(field), None) => write!(f, "{field}"),
            (Some(field), Some(_)) => write!(f, "{parent}.{field}"),
            (None, _) => write!(f, "{parent}[{}]", self.index.unwrap_or(0)),
        }
    }
}

/// Is told what an outcome has.
pub trait Notes {
    /// Whether the features of this place are counted.
    fn counts(&self, place: &Place<'_>) -> bool;

    /// `wholly` unless it is a list of which some items stayed.
    fn change(&mut self, place: &Place<'_>, wholly: bool);

    /// `words` follow the place's name, as in "is 6".
    fn feature(&mut self, place: &Place<'_>, key: u64, words: &dyn Fn() -> String);
}

/// Reads outcomes beside the position that they came from, which for a deal is null.
pub struct Reader<'a> {
    script: &'a Script,
    before: &'a Value,
    /// Where each item of a list with an order first stood: the list among `lists`, and the index.
    sources: FxHashMap<u64, (usize, usize)>,
    lists: Vec<String>,
    neighbours: FxHashSet<u64>,
}

impl<'a> Reader<'a> {
    pub fn new(script: &'a Script, before: &'a Value) -> Self {
        let mut reader = Self {
            script,
            before,
            sources: FxHashMap::default(),
            lists: Vec::new(),
            neighbours: FxHashSet::default(),
        };
        reader.learn(&Place::default(), before);
        reader
    }

    fn learn(&mut self, place: &Place<'_>, value: &Value) {
        match value {
            Value::Object(fields) => {
                // The engine's own stock would tell its next card, which the document cannot know.
                let script = self.script;
                for (name, inner) in fields.iter().filter(|(name, _)| script.speaks_of(name)) {
                    self.learn(&self.field(place, name), inner);
                }
            }
            Value::Array(items) if !self.is_innermost(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.learn(&place.at(index), item);
                }
            }
            Value::Array(items) if !place.is_loose => {
                let keys = self.keys(items);
                for (index, &key) in keys.iter().enumerate() {
                    self.sources.entry(key).or_insert((self.lists.len(), index));
                }
                self.neighbours.extend(pairs(&keys));
                self.lists.push(place.to_string());
            }
            _ => {}
        }
    }

    fn field<'p>(&self, place: &'p Place<'p>, name: &'p str) -> Place<'p> {
        Place {
            key: key_of((place.key, name)),
            parent: Some(place),
            field: Some(name),
            index: None,
            is_loose: place.is_loose || self.script.has_no_order(name),
            ..*place
        }
    }

    pub fn is_innermost(&self, items: &[Value]) -> bool {
        !items.iter().any(|item| self.has_list(item))
    }

    fn has_list(&self, value: &Value) -> bool {
        let is_listed =
            |(name, inner): (&String, _)| self.script.speaks_of(name) && self.has_list(inner);
        value.is_array() || (value.as_object()).is_some_and(|fields| fields.iter().any(is_listed))
    }

    /// The same for values that count as equal. An item's `id` or the like is left out.
    pub fn key(&self, value: &Value) -> u64 {
        match value {
            Value::Null => 0,
            Value::Bool(flag) => key_of(("flag", flag)),
            Value::Number(number) => number_key(number.as_f64().unwrap_or(0.0)),
            Value::String(text) => key_of(text),
            Value::Array(items) => key_of(self.keys(items)),
            Value::Object(fields) => (fields.iter())
                .filter(|(name, inner)| !inner.is_null() && self.script.speaks_of(name))
                .map(|(name, inner)| key_of((name, self.key(inner))))
                .fold(1, u64::wrapping_add),
        }
    }

    fn keys(&self, items: &[Value]) -> Vec<u64> {
        items.iter().map(|item| self.key(item)).collect()
    }

    pub fn read(&self, outcome: &Value, notes: &mut impl Notes) {
        let (whole, mut counts) = (Place::default(), FxHashMap::default());
        self.part(&whole, self.before, outcome, &mut counts, notes);
        notes.change(&whole, false);
        for (key, (count, item)) in counts.into_iter().filter(|(_, (count, _))| *count > 1) {
            let words = || format!("{} is there {count} times", brief(item));
            notes.feature(&whole, key_of(("times", key, count)), &words);
        }
    }

    /// `counts` has how often each text or object is in the lists that are counted.
    fn part<'v>(
        &self,
        place: &Place<'_>,
        old: &Value,
        new: &'v Value,
        counts: &mut FxHashMap<u64, (usize, &'v Value)>,
        notes: &mut impl Notes,
    ) {
        match new {
            Value::Object(fields) => {
                for (name, inner) in fields {
                    if !place.is_in_list || self.script.speaks_of(name) {
                        self.part(&self.field(place, name), &old[name], inner, counts, notes);
                    }
                }
            }
            Value::Array(items) if !self.is_innermost(items) => {
                for (index, item) in items.iter().enumerate() {
                    self.part(&place.at(index), &old[index], item, counts, notes);
                }
            }
            Value::Array(items) => self.list(place, old, items, counts, notes),
            _ => self.single(place, old, new, notes),
        }
    }

    fn single(&self, place: &Place<'_>, old: &Value, new: &Value, notes: &mut impl Notes) {
        let key = self.key(new);
        let is_changed = key != self.key(old);
        if is_changed {
            notes.change(place, true);
        }
        if new.is_null() {
            return;
        }
        notes.feature(place, key, &|| format!("is {}", brief(new)));
        if let Some(number) = new.as_f64() {
            rough_size(place, "is", number, notes);
        }
        if !is_changed {
            notes.feature(place, key_of("stays"), &|| "stays as it was".to_owned());
        } else if let Some((old, new)) = old.as_f64().zip(new.as_f64()) {
            let words = || format!("changes by {}", (new - old) as f32);
            notes.feature(place, key_of(("by", number_key(new - old))), &words);
            rough_size(place, "changes by", new - old, notes);
        }
        let text = new.as_str().filter(|text| text.len() > MAX_WORD_BYTES);
        let letters = text.filter(|_| !place.is_item).unwrap_or("").chars();
        for (index, letter) in letters.take(MAX_LETTERS).enumerate() {
            let words = || format!("has {letter:?} at index {index}");
            notes.feature(place, key_of(("letter", index, letter)), &words);
        }
    }

    fn list<'v>(
        &self,
        place: &Place<'_>,
        old: &Value,
        items: &'v [Value],
        counts: &mut FxHashMap<u64, (usize, &'v Value)>,
        notes: &mut impl Notes,
    ) {
        let keys = self.keys(items);
        let old_keys = old.as_array().map(|old| self.keys(old));
        let sum = |keys: &[u64]| keys.iter().copied().fold(0, u64::wrapping_add);
        let is_same = |old: &Vec<u64>| *old == keys || (place.is_loose && sum(old) == sum(&keys));
        let has_stayer = |old: &Vec<u64>| {
            old.len() == keys.len() && old.iter().zip(&keys).any(|(old, new)| old == new)
        };
        let is_counted = notes.counts(place);
        if !old_keys.as_ref().is_some_and(is_same) {
            notes.change(
                place,
                place.is_loose || !old_keys.as_ref().is_some_and(has_stayer),
            );
        } else if is_counted {
            notes.feature(place, key_of("stays"), &|| "stays as it was".to_owned());
        } else {
            return;
        }

        let mut held = FxHashMap::<u64, usize>::default();
        for (item, &key) in items.iter().zip(&keys) {
            let times = held.entry(key).or_default();
            *times += 1;
            notes.feature(place, key_of(("holds", key, *times)), &|| match *times {
                1 => format!("holds {}", brief(item)),
                more => format!("holds {} at least {more} times", brief(item)),
            });
            if is_counted && (item.is_string() || item.is_object()) {
                counts.entry(key).or_insert((0, item)).0 += 1;
            }
        }
        for (count, what) in [(items.len(), "items"), (held.len(), "different items")] {
            notes.feature(place, key_of((what, count)), &|| {
                format!("has {count} {what}")
            });
        }
        if !place.is_loose {
            self.order(place, old, items, &keys, notes);
        }
    }

    fn order(
        &self,
        place: &Place<'_>,
        old: &Value,
        items: &[Value],
        keys: &[u64],
        notes: &mut impl Notes,
    ) {
        for (index, (item, key)) in items.iter().zip(keys).enumerate() {
            let place = Place {
                is_item: true,
                ..place.at(index)
            };
            self.single(&place, &old[index], item, notes);
            if item.is_object() {
                self.part(&place, &old[index], item, &mut FxHashMap::default(), notes);
            }
            // Each reshuffle has other cards, but the same places.
            if let Some(&(list, from)) = self.sources.get(key).filter(|_| !item.is_number()) {
                let words = || format!("is what was at `{}[{from}]`", self.lists[list]);
                notes.feature(&place, key_of((&self.lists[list], from)), &words);
            }
        }
        let kept = pairs(keys).filter(|pair| self.neighbours.contains(pair));
        let kept = kept.count();
        if 2 * kept > keys.len() {
            let words = || "keeps most items beside their old neighbours".to_owned();
            notes.feature(place, key_of("most neighbours"), &words);
        }
        for least in (0..usize::BITS)
            .map(|power| 1 << power)
            .take_while(|&least| least <= kept)
        {
            let words = || format!("keeps {least} or more pairs of neighbours together");
            notes.feature(place, key_of(("neighbours", least)), &words);
        }
    }
}

/// Two programs may round a fraction differently, so only its first digits count.
fn number_key(number: f64) -> u64 {
    let rounded = match number.abs() < 1e7 {
        true => f64::from(number as f32),
        false => number,
    };
    key_of(("number", (rounded + 0.0).to_bits()))
}

fn rough_size(place: &Place<'_>, verb: &str, number: f64, notes: &mut impl Notes) {
    /// All but the first bit of the fraction, so that each power of two has two sizes.
    const DROPPED: u32 = f32::MANTISSA_DIGITS - 2;
    let number = number as f32;
    if number.abs() > MAX_SMALL_NUMBER || number.fract().abs() > 1e-6 {
        let size = number.to_bits() >> DROPPED;
        let [from, to] = [size, size + 1].map(|size| f32::from_bits(size << DROPPED));
        let words = || format!("{verb} between {from} and {to}");
        notes.feature(place, key_of((verb, size)), &words);
    }
}

/// Each two neighbours, whichever comes first.
fn pairs(keys: &[u64]) -> impl Iterator<Item = u64> {
    keys.windows(2).map(|pair| pair[0].wrapping_add(pair[1]))
}
