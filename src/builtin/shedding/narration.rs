//! A hand in words and pictures. The words are in locales/.

use serde_json::Value;

use super::card::{Card, Move, Suit};
use super::position::{Demand, Position, Reason, SheddingRules, Situation};
use super::protocol::{self, MoveRequest, PlayRequest, VerdictRequest};
use super::reference::Reference;
use super::variant::Action;
use crate::adapter::{op_of, parse_request};
use crate::play::{Face, Phrase, Picture, Row};

fn about(id: &'static str, seat: usize) -> Phrase {
    Phrase::new(id).with("seat", seat)
}

fn suit_name(suit: Suit) -> Phrase {
    Phrase::new("shedding-suit").with("suit", suit.name())
}

/// The top card, in words that can follow "on".
fn target(demand: &Demand) -> Phrase {
    match (demand.top, demand.suit) {
        (None, _) => Phrase::new("shedding-on-nothing"),
        (Some(top), None) => Phrase::new("shedding-on-card").with("card", top.to_string()),
        (Some(top), Some(suit)) => Phrase::new("shedding-on-named")
            .with("card", top.to_string())
            .with("suit", suit_name(suit)),
    }
}

pub fn reason(reason: Reason, demand: &Demand) -> Phrase {
    let id = format!(
        "shedding-{}",
        reason.code().to_lowercase().replace('_', "-")
    );
    let phrase = Phrase::new(id);
    match reason {
        Reason::MustTakePenalty | Reason::MayStack => phrase.with("count", demand.owed),
        Reason::MayPlayDrawn | Reason::Skipped | Reason::MayPassSkipOn => phrase,
        _ => phrase.with("target", target(demand)),
    }
}

pub fn dealt(position: &Position) -> Phrase {
    let top = position.demand.top.map(|card| card.to_string());
    Phrase::new("shedding-dealt")
        .with("count", position.hands[0].len())
        .with("card", top.unwrap_or_default())
}

pub fn played(reference: &Reference, last: &PlayRequest, after: &Position) -> Vec<Phrase> {
    let (before, mut remarks) = (&last.position, Vec::new());
    let is_refill = last.chosen == Move::Draw && after.discards.len() < before.discards.len();
    if is_refill || last.shuffled.is_some() {
        remarks.push(Phrase::new("shedding-new-stock"));
    }
    for seat in 0..after.players() {
        let played = usize::from(before.turn == Some(seat) && last.chosen.card().is_some());
        let taken = after.hands[seat].len() + played - before.hands[seat].len();
        // A plain draw of one card speaks for itself.
        if taken > usize::from(last.chosen == Move::Draw) {
            remarks.push(about("shedding-takes", seat).with("count", taken));
        }
    }
    let Some((card, next)) = last.chosen.card().zip(after.turn) else {
        return remarks;
    };
    remarks.extend(match reference.action(card) {
        Action::SkipTurn if !after.demand.skipped => Some(about("shedding-skip", next)),
        Action::Reverse => Some(about("shedding-reverse", next)),
        Action::PlayAgain => Some(about("shedding-again", next)),
        Action::ClearTable => Some(Phrase::new("shedding-cleared")),
        _ => None,
    });
    remarks
}

pub fn end(position: &Position, points: &[u32]) -> Vec<Phrase> {
    let is_blocked = position.hands.iter().all(|hand| !hand.is_empty());
    let blocked = is_blocked.then(|| Phrase::new("shedding-blocked"));
    let outcome = match position.winner {
        Some(seat) => about("shedding-won", seat).with("points", points[seat]),
        None => Phrase::new("shedding-tied"),
    };
    blocked.into_iter().chain([outcome]).collect()
}

fn face(card: Card, dimmed: bool) -> Face {
    Face {
        notation: card.to_string(),
        rank: card.rank().map_or("★".into(), |rank| rank.to_string()),
        suit: card.suit().map_or("", Suit::name),
        dimmed,
        marked: false,
    }
}

fn row(label: Phrase, cards: impl IntoIterator<Item = Card>) -> Row {
    let cards = cards.into_iter().map(|card| face(card, false)).collect();
    Row { label, cards }
}

fn top_row(demand: &Demand) -> Row {
    let label = match demand.suit {
        Some(suit) => Phrase::new("shedding-row-named").with("suit", suit_name(suit)),
        None => Phrase::new("shedding-row-top"),
    };
    row(label, demand.top)
}

pub fn position(position: &Position, legal: &[Move], viewer: Option<usize>) -> Picture {
    let mut rows = vec![top_row(&position.demand)];
    for (seat, hand) in position.hands.iter().enumerate() {
        let is_barred =
            |card| position.turn == Some(seat) && legal.iter().all(|one| one.card() != Some(card));
        if viewer.is_none_or(|viewer| viewer == seat) {
            rows.push(Row {
                label: about("shedding-row-seat", seat),
                cards: hand
                    .iter()
                    .map(|card| face(card, is_barred(card)))
                    .collect(),
            });
        }
    }
    Picture { rows, board: None }
}

pub fn request(request: &Value) -> Option<Picture> {
    let of_situation = |situation: Situation| {
        let hand = row(Phrase::new("shedding-row-hand"), situation.hand.iter());
        vec![top_row(&situation.demand), hand]
    };
    let of_position = |whole: Position, legal: &[Move]| {
        let mut rows = position(&whole, legal, None).rows;
        rows.push(row(Phrase::new("shedding-row-discards"), whole.discards));
        rows.push(row(Phrase::new("shedding-row-stock"), whole.stock));
        rows
    };
    let rows = match op_of(request) {
        protocol::LEGAL => of_situation(parse_request(request).ok()?),
        protocol::MOVE => of_situation(parse_request::<MoveRequest>(request).ok()?.view.situation),
        protocol::PLAY => {
            let asked: PlayRequest = parse_request(request).ok()?;
            of_position(asked.position, &[asked.chosen])
        }
        protocol::VERDICT => {
            let asked: VerdictRequest = parse_request(request).ok()?;
            of_position(
                Position {
                    turn: None,
                    ..asked.position
                },
                &[],
            )
        }
        _ => return None,
    };
    Some(Picture { rows, board: None })
}
