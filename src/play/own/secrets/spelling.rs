//! Learns how a server writes the document's cards as objects, such as `ACE-COIN` as
//! `{number: {name: ACE}, suit: {name: COIN}}`, from the cards that it rightly shows.

use std::cmp::Reverse;
use std::collections::{BTreeMap, BTreeSet, HashMap};

use serde_json::Value;

/// A card's two words stand no deeper than this in its object.
const DEEPEST: usize = 2;

pub struct Spelling {
    /// By its two words, in order.
    cards: HashMap<[String; 2], Value>,
    /// Where an object has them, as JSON pointers.
    fields: [String; 2],
}

impl Spelling {
    /// `shown` are cards of the `pack` that the `frames` should hold.
    pub fn learn<'f>(
        pack: &[Value],
        shown: &[&Value],
        frames: impl Iterator<Item = &'f Value>,
    ) -> Option<Self> {
        let words = Vec::from_iter(pack.iter().map(words_of));
        let is_telling = |word: &&String| !words.iter().all(|other| other.contains(*word));
        let named = |(words, card): (&BTreeSet<String>, &Value)| {
            let telling = Vec::from_iter(words.iter().filter(is_telling).cloned());
            Some((telling.try_into().ok()?, card.clone()))
        };
        let cards: HashMap<_, _> = words.iter().zip(pack).filter_map(named).collect();
        let mut found = BTreeMap::<[String; 2], BTreeSet<[String; 2]>>::new();
        let mut parts = Vec::from_iter(frames);
        while let Some(part) = parts.pop() {
            let fields = fields_of(part, DEEPEST);
            for (at, (field, word)) in fields.iter().enumerate() {
                for (other_field, other_word) in &fields[..at] {
                    let name = in_order([word.clone(), other_word.clone()]);
                    if cards.get(&name).is_some_and(|card| shown.contains(&card)) {
                        let fields = in_order([field.clone(), other_field.clone()]);
                        found.entry(fields).or_default().insert(name);
                    }
                }
            }
            parts.extend(part.as_array().into_iter().flatten());
            parts.extend(part.as_object().into_iter().flat_map(|it| it.values()));
        }
        let (fields, _) = (found.into_iter())
            .max_by_key(|(fields, names)| (names.len(), Reverse(fields.concat().len())))?;
        Some(Self { cards, fields })
    }

    /// The frame with each card as the document has it.
    pub fn respell(&self, frame: &Value) -> Value {
        match frame {
            Value::Array(items) => items.iter().map(|item| self.respell(item)).collect(),
            Value::Object(fields) => self.card(frame).cloned().unwrap_or_else(|| {
                let fields = fields.iter();
                Value::from_iter(fields.map(|(name, inner)| (name.clone(), self.respell(inner))))
            }),
            plain => plain.clone(),
        }
    }

    fn card(&self, object: &Value) -> Option<&Value> {
        let [one, other] = (self.fields.each_ref()).map(|field| word_of(object.pointer(field)?));
        self.cards.get(&in_order([one?, other?]))
    }
}

fn in_order(mut pair: [String; 2]) -> [String; 2] {
    pair.sort();
    pair
}

fn word_of(value: &Value) -> Option<String> {
    match value {
        Value::String(text) => Some(text.to_lowercase()),
        Value::Number(number) => Some(number.to_string()),
        _ => None,
    }
}

fn words_of(card: &Value) -> BTreeSet<String> {
    let fields = fields_of(card, DEEPEST).into_iter().map(|(_, word)| word);
    let text = Vec::from_iter(fields.chain(word_of(card))).join(" ");
    let words = text.split(|letter: char| !letter.is_alphanumeric());
    (words.filter(|word| !word.is_empty()).map(str::to_owned)).collect()
}

/// The texts and numbers of an object, and of the objects in it, each after its pointer.
fn fields_of(object: &Value, depth: usize) -> Vec<(String, String)> {
    let mut found = Vec::new();
    for (name, inner) in object.as_object().into_iter().flatten() {
        found.extend(word_of(inner).map(|word| (format!("/{name}"), word)));
        if depth > 1 {
            let deeper = fields_of(inner, depth - 1).into_iter();
            found.extend(deeper.map(|(field, word)| (format!("/{name}{field}"), word)));
        }
    }
    found
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::Spelling;

    #[test]
    fn only_an_object_that_is_written_as_the_shown_cards_are_is_a_card() {
        let pack = ["1 of Cups", "2 of Cups", "1 of Coins", "2 of Coins"].map(|name| json!(name));
        let card = |rank, suit| json!({"rank": {"face": rank}, "suit": suit, "points": 2});
        let deal = json!({"hand": [card(1, "CUPS"), card(1, "COINS")]});
        let spelling = Spelling::learn(&pack, &[&pack[0], &pack[2]], [&deal].into_iter()).unwrap();
        let others = json!({"trump": "CUPS", "round": 2});
        assert_eq!(
            spelling.respell(&json!([card(2, "COINS"), others])),
            json!(["2 of Coins", others])
        );
    }
}
