//! Reads one card of a maker's game, in the notations that card games commonly use.

use serde_json::Value;

use crate::base::text::brief;
use crate::play::Face;
use crate::spec::CardNotation;

/// Each suit's name, initial and sign.
const FRENCH: [(&str, &str, &str); 4] = [
    ("clubs", "C", "♣"),
    ("diamonds", "D", "♦"),
    ("hearts", "H", "♥"),
    ("spades", "S", "♠"),
];
const SPANISH: [(&str, &str, &str); 4] = [
    ("oros", "O", "o"),
    ("copas", "C", "c"),
    ("espadas", "E", "e"),
    ("bastos", "B", "b"),
];
const FRENCH_RANKS: [&str; 14] = [
    "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "T", "J", "Q", "K",
];
const FRENCH_NAMES: [&str; 4] = ["ACE", "JACK", "QUEEN", "KING"];
/// Ranks as numbers, which are read so only beside the full name of a suit.
const NUMBERED: [(u64, &str); 5] = [(1, "A"), (11, "J"), (12, "Q"), (13, "K"), (14, "A")];
const SEPARATORS: [char; 5] = [' ', '-', '_', ':', '\u{fe0f}'];

/// Whether this can be one card, and is no group of them.
pub fn is_single(value: &Value) -> bool {
    match value {
        Value::Object(fields) => {
            let is_flat = |one: &Value| !one.is_array() && !one.is_object();
            fields.get("card").is_some_and(is_single)
                || (fields.contains_key("suit") && fields.values().all(is_flat))
        }
        other => !other.is_array(),
    }
}

/// The card in a move or in an entry of a trick, such as `{"seat": 2, "card": "QS"}`.
pub fn card_in(value: &Value) -> &Value {
    value.get("card").unwrap_or(value)
}

fn text_of(value: &Value) -> String {
    let card = card_in(value);
    match (card.get("rank").or(card.get("value")), card.get("suit")) {
        (Some(rank), Some(suit)) if FRENCH.iter().any(|(name, ..)| suit == name) => {
            let court = rank
                .as_u64()
                .and_then(|rank| NUMBERED.iter().find(|(it, _)| *it == rank));
            format!(
                "{} {}",
                court.map_or_else(|| brief(rank), |(_, name)| (*name).to_owned()),
                brief(suit)
            )
        }
        (Some(rank), Some(suit)) => format!("{} {}", brief(rank), brief(suit)),
        _ => brief(card),
    }
}

/// A card such as `QS`, `Th`, `10♥`, `SQ`, `12e` or `{"rank": 3, "suit": "oros"}`.
pub fn read(value: &Value, notation: CardNotation) -> Option<Face> {
    let written = text_of(value);
    let text = written.trim_matches(SEPARATORS).to_uppercase();
    let suits = match notation {
        CardNotation::French => FRENCH,
        CardNotation::Spanish => SPANISH,
    };
    suits.into_iter().find_map(|(suit, initial, sign)| {
        let name = suit.to_uppercase();
        let marks = [name.as_str(), name.trim_end_matches('S'), initial, sign];
        // In small letters, a letter and then a number is a square of a board.
        let leading = marks.iter().filter(|mark| written.starts_with(**mark));
        let rests = (marks.iter().filter_map(|mark| text.strip_suffix(mark)))
            .chain(leading.filter_map(|mark| text.strip_prefix(mark)));
        let mut ranks = rests.filter_map(|rest| rank(rest.trim_matches(SEPARATORS), notation));
        let rank = ranks.next()?;
        Some(face(format!("{rank}{sign}"), rank, suit))
    })
}

fn rank(text: &str, notation: CardNotation) -> Option<String> {
    match notation {
        CardNotation::French if text == "T" => Some("10".to_owned()),
        CardNotation::French if FRENCH_NAMES.contains(&text) => Some(text[..1].to_owned()),
        CardNotation::French => FRENCH_RANKS.contains(&text).then(|| text.to_owned()),
        CardNotation::Spanish => (1..=12)
            .map(|rank: u8| rank.to_string())
            .find(|rank| rank == text),
    }
}

/// A card that starts or ends with the mark of one of the document's own suits.
pub fn read_marked(value: &Value, suits: &[(String, &'static str)]) -> Option<Face> {
    let text = text_of(value);
    suits.iter().find_map(|(mark, suit)| {
        let rest = (text.strip_prefix(mark.as_str())).or(text.strip_suffix(mark.as_str()))?;
        Some(face(
            text.clone(),
            rest.trim_matches(SEPARATORS).to_owned(),
            suit,
        ))
    })
}

/// A card with no suit, such as a joker or one that lies face down.
pub fn plain(value: &Value) -> Face {
    match value {
        Value::Null => blank("?".to_owned()),
        _ => blank(text_of(value)),
    }
}

pub fn blank(text: String) -> Face {
    face(text.clone(), text, "")
}

fn face(notation: String, rank: String, suit: &'static str) -> Face {
    Face {
        notation,
        rank,
        suit,
        dimmed: false,
        marked: false,
    }
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::CardNotation::{French, Spanish};
    use super::*;

    #[test]
    fn the_usual_spellings_are_read() {
        for (card, notation, drawn) in [
            (json!("QS"), French, "Q♠"),
            (json!("Th"), French, "10♥"),
            (json!("10♦️"), French, "10♦"),
            (json!("SA"), French, "A♠"),
            (json!("♣7"), French, "7♣"),
            (json!({"rank": "King", "suit": "spades"}), French, "K♠"),
            (json!({"seat": 1, "card": "2c"}), French, "2♣"),
            (json!("12e"), Spanish, "12e"),
            (json!("1-Oros"), Spanish, "1o"),
            (json!({"value": 3, "suit": "copa"}), Spanish, "3c"),
        ] {
            assert_eq!(read(&card, notation).unwrap().notation, drawn);
        }
    }

    #[test]
    fn squares_and_words_are_no_cards() {
        for text in ["c3", "h7", "e4", "1h", "13o", "pass", "S", "", "é"] {
            for notation in [French, Spanish] {
                assert!(read(&json!(text), notation).is_none(), "{text}");
            }
        }
    }
}
