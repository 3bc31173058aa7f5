//! A hand in words and pictures. The words are in locales/.

use serde_json::Value;

use super::card::{Card, Cards, Move};
use super::position::{Opening, Position, Reason, Score};
use super::protocol::{self, LegalRequest, MoveRequest, OpeningRequest, PlayRequest, ScoreRequest};
use super::setup::Setup;
use crate::adapter::{op_of, parse_request};
use crate::builtin::spanish::face;
use crate::play::{Face, Phrase, Picture, Row};

pub fn reason(reason: Reason, sum: u32) -> Phrase {
    let id = match reason {
        Reason::NoCapture => "escoba-no-capture",
        Reason::MayCapture => "escoba-may-capture",
        Reason::MustCapture => "escoba-must-capture",
    };
    Phrase::new(id).with("sum", sum)
}

fn about(id: &'static str, seat: usize) -> Phrase {
    Phrase::new(id).with("seat", seat)
}

fn listed(cards: Cards) -> String {
    cards
        .iter()
        .map(|card| card.to_string())
        .collect::<Vec<_>>()
        .join(" ")
}

pub fn start(setup: &Setup, opening: Opening, moduli: Option<&[u32]>) -> Vec<Phrase> {
    let mut remarks =
        vec![about("escoba-dealt", setup.dealer).with("cards", listed(setup.deal.table))];
    let moduli = moduli.unwrap_or_default().iter().enumerate();
    remarks.extend(
        moduli.map(|(seat, &modulus)| about("escoba-modulus", seat).with("modulus", modulus)),
    );
    remarks.extend(
        opening
            .seat
            .map(|seat| about("escoba-opening", seat).with("count", opening.escobas)),
    );
    remarks
}

pub fn played(before: &Position, chosen: Move, after: &Position) -> Vec<Phrase> {
    let mut remarks = Vec::new();
    if before.escobas != after.escobas {
        remarks.extend(before.turn.map(|seat| about("escoba-sweep", seat)));
    }
    if before.stock != after.stock {
        remarks.push(about("escoba-dealt-again", after.dealer).with("count", after.stock.len()));
    }
    if after.turn.is_none() {
        let left = if chosen.captures() {
            before.table - chosen.takes
        } else {
            before.table | chosen.cards()
        };
        let taker = after.last_capturer.filter(|_| !left.is_empty());
        remarks
            .extend(taker.map(|seat| about("escoba-last-cards", seat).with("cards", listed(left))));
    }
    remarks
}

pub fn end(position: &Position, score: &Score, winner: Option<usize>) -> Vec<Phrase> {
    let line = |seat: usize| {
        about("escoba-score", seat)
            .with("points", score.points[seat])
            .with("taken", position.piles[seat].len())
            .with("cards", score.cards[seat])
            .with("oros", score.oros[seat])
            .with("sevens", score.sevens[seat])
            .with("seven", score.seven_of_oros[seat])
            .with("escobas", score.escobas[seat])
    };
    (0..position.players())
        .map(line)
        .chain(winner.map(|seat| about("escoba-match-won", seat)))
        .collect()
}

fn row(label: Phrase, cards: Cards, is_dimmed: impl Fn(Card) -> bool) -> Row {
    let draw = |card: Card| Face {
        dimmed: is_dimmed(card),
        ..face(card.number(), card.suit())
    };
    Row {
        label,
        cards: cards.iter().map(draw).collect(),
    }
}

fn plain_row(id: &'static str, cards: Cards) -> Row {
    row(Phrase::new(id), cards, |_| false)
}

pub fn position(position: &Position, legal: &[Move], viewer: Option<usize>) -> Picture {
    let mut rows = vec![plain_row("escoba-row-table", position.table)];
    for seat in (0..position.players()).filter(|&seat| viewer.is_none_or(|viewer| viewer == seat)) {
        let is_barred =
            |card| position.turn == Some(seat) && legal.iter().all(|one| one.card != card);
        rows.push(row(
            about("escoba-row-seat", seat),
            position.hands[seat],
            is_barred,
        ));
    }
    Picture { rows, board: None }
}

pub fn request(request: &Value) -> Option<Picture> {
    let hand_and_table = |hand, table| {
        vec![
            plain_row("escoba-row-table", table),
            plain_row("escoba-row-hand", hand),
        ]
    };
    let rows = match op_of(request) {
        protocol::LEGAL => {
            let LegalRequest { hand, table } = parse_request(request).ok()?;
            hand_and_table(hand, table)
        }
        protocol::MOVE => {
            let MoveRequest { view, .. } = parse_request(request).ok()?;
            hand_and_table(view.hand, view.table)
        }
        protocol::OPENING => vec![plain_row(
            "escoba-row-table",
            parse_request::<OpeningRequest>(request).ok()?.table,
        )],
        protocol::PLAY => {
            let asked: PlayRequest = parse_request(request).ok()?;
            position(&asked.position, &[asked.chosen], None).rows
        }
        protocol::SCORE => {
            let ScoreRequest { piles, .. } = parse_request(request).ok()?;
            let pile_row = |(seat, pile)| row(about("escoba-row-pile", seat), pile, |_| false);
            piles.into_iter().enumerate().map(pile_row).collect()
        }
        _ => return None,
    };
    Some(Picture { rows, board: None })
}
