//! Draws the positions of a game that is known only as data.
//!
//! The `picture` of the documents' `game` block says how. Without one, the fields that hold cards in
//! a usual notation are drawn, and nothing else is.

mod cards;

use std::collections::BTreeSet;

use serde_json::Value;

use self::cards::{card_in, is_single};
use crate::play::{Board, Face, Phrase, Picture, Row, Square};
use crate::spec::pattern::{equal, without_particulars};
use crate::spec::{CardNotation, PictureBlock, Spec};

/// At each move, a longer row shows only its two ends, unless it is the hand that is played from.
const LONGEST_ROW: usize = 16;
const SHOWN_AT_EACH_END: usize = 4;

/// How the positions of one game are drawn.
pub struct Drawing {
    block: PictureBlock,
    notation: Option<CardNotation>,
    /// The places that hold cards, such as `hands[]`, with the document's label for each.
    rows: Vec<(String, Option<String>)>,
    /// The fields that the document's picture names, and that no position has.
    pub absent: Vec<String>,
}

/// The move that is about to be made in a position.
pub struct Choice<'a> {
    pub seat: usize,
    pub made: &'a Value,
    pub legal: &'a [Value],
    pub forbidden: Vec<&'a Value>,
}

/// A list of cards, or one card, somewhere in a position.
pub struct Pile<'a> {
    path: String,
    pub cards: &'a [Value],
}

fn piles(position: &Value) -> Vec<Pile<'_>> {
    fn collect<'a>(value: &'a Value, path: String, piles: &mut Vec<Pile<'a>>) {
        match value {
            Value::Null => {}
            Value::Array(cards) if cards.iter().all(is_single) => piles.push(Pile { path, cards }),
            _ if is_single(value) && !path.is_empty() => piles.push(Pile {
                path,
                cards: std::slice::from_ref(value),
            }),
            _ => parts(value, &path).for_each(|(path, part)| collect(part, path, piles)),
        }
    }
    let mut piles = Vec::new();
    collect(position, String::new(), &mut piles);
    piles
}

/// The items or the fields of a value, each with its path.
fn parts<'a>(value: &'a Value, path: &str) -> impl Iterator<Item = (String, &'a Value)> {
    let dot = if path.is_empty() { "" } else { "." };
    let items = value.as_array().into_iter().flatten().enumerate();
    let fields = value.as_object().into_iter().flatten();
    (items.map(move |(index, item)| (format!("{path}[{index}]"), item)))
        .chain(fields.map(move |(key, field)| (format!("{path}{dot}{key}"), field)))
}

/// The pile from which a seat plays: one that holds a move of its, and by choice bears its number.
pub fn hand_of<'a>(position: &'a Value, seat: usize, moves: &[&Value]) -> Option<Pile<'a>> {
    let score = |pile: &Pile<'_>| {
        let held = moves.iter().filter(|made| pile.holds(made)).count();
        let is_named = pile.path.contains("hand");
        let is_own = pile.path.contains(&format!("[{seat}]"));
        (held > 0, is_own, is_named, held)
    };
    let best = piles(position).into_iter().rev().max_by_key(score);
    best.filter(|pile| score(pile).0)
}

impl Pile<'_> {
    fn holds(&self, made: &Value) -> bool {
        self.cards.iter().any(|card| is_same(card, made))
    }

    /// Such as `players.hand` for `players[1].hand`.
    fn field(&self) -> String {
        let steps = self.path.split('.');
        let names = steps.map(|step| step.split('[').next().unwrap_or_default());
        names.collect::<Vec<_>>().join(".")
    }
}

fn is_same(card: &Value, made: &Value) -> bool {
    equal(card_in(card), card_in(made))
}

impl Drawing {
    /// `positions` are those that will be drawn, which show what an empty list is a list of.
    pub fn of<'a>(spec: &Spec, positions: impl IntoIterator<Item = &'a Value>) -> Self {
        let block = spec.game.as_ref().and_then(|game| game.picture.clone());
        let mut drawing = Self {
            block: block.unwrap_or_default(),
            notation: None,
            rows: Vec::new(),
            absent: Vec::new(),
        };
        if drawing.block.is_off {
            return drawing;
        }
        let positions: Vec<&Value> = positions.into_iter().collect();
        if positions
            .iter()
            .all(|position| drawing.board(position).is_none())
        {
            drawing.absent.extend(drawing.block.board.clone());
        }
        let piles: Vec<Pile<'_>> = positions.into_iter().flat_map(piles).collect();
        let guesses = drawing.block.suits.is_empty();
        drawing.notation = (drawing.block.notation).or_else(|| guesses.then(|| guess(&piles))?);
        let mut rows = Vec::new();
        for (label, field) in &drawing.block.rows {
            let is_named = |pile: &&Pile<'_>| {
                let own = pile.field();
                own == *field
                    || own
                        .strip_prefix(field)
                        .is_some_and(|rest| rest.starts_with('.'))
            };
            let shapes = piles
                .iter()
                .filter(is_named)
                .map(|pile| without_particulars(&pile.path));
            let shapes: BTreeSet<String> = shapes.collect();
            drawing
                .absent
                .extend(shapes.is_empty().then(|| field.clone()));
            rows.extend(shapes.into_iter().map(|shape| (shape, Some(label.clone()))));
        }
        // A view need not have the fields of a position, so it may fall back on the guess.
        if rows.is_empty() {
            let shapes = mostly(&piles, |card| drawing.read(card).is_some());
            rows.extend(shapes.into_iter().map(|shape| (shape, None)));
        }
        drawing.rows = rows;
        drawing
    }

    fn read(&self, card: &Value) -> Option<Face> {
        cards::read_marked(card, &self.block.suits).or_else(|| cards::read(card, self.notation?))
    }

    /// None if nothing of the position can be drawn.
    pub fn picture(&self, position: &Value, choice: Option<&Choice<'_>>) -> Option<Picture> {
        let hand = choice.and_then(|choice| {
            let moves = choice.legal.iter().chain([choice.made]);
            let moves: Vec<&Value> = moves.chain(choice.forbidden.iter().copied()).collect();
            hand_of(position, choice.seat, &moves)
        });
        let piles = piles(position);
        let shapes: Vec<String> = piles
            .iter()
            .map(|pile| without_particulars(&pile.path))
            .collect();
        let mut rows = Vec::new();
        for (shape, label) in &self.rows {
            for (pile, _) in piles.iter().zip(&shapes).filter(|(_, own)| *own == shape) {
                let face = |card| self.read(card).unwrap_or_else(|| cards::plain(card));
                let mut cards: Vec<Face> = pile.cards.iter().map(face).collect();
                match choice {
                    Some(choice) if hand.as_ref().is_some_and(|hand| hand.path == pile.path) => {
                        choice.mark(pile, &mut cards);
                    }
                    Some(_) => abridge(&mut cards),
                    None => {}
                }
                let label = label_of(pile, label.as_deref());
                rows.push(Row { label, cards });
            }
        }
        let board = self.board(position);
        (!rows.is_empty() || board.is_some()).then_some(Picture { rows, board })
    }

    fn board(&self, position: &Value) -> Option<Board> {
        let mut steps = self.block.board.as_ref()?.split('.');
        let items = items_of(steps.try_fold(position, |value, step| value.get(step))?);
        let is_row = |item: &Value| {
            item.is_array()
                || self.block.width.is_none()
                    && item.as_str().is_some_and(|row| row.len() == items.len())
        };
        let rows: Vec<Vec<Value>> = match self.block.width {
            _ if items.iter().all(is_row) => items.iter().map(items_of).collect(),
            width => {
                let width = width.unwrap_or(items.len().isqrt());
                items.chunks(width).map(<[Value]>::to_vec).collect()
            }
        };
        let width = rows.iter().map(Vec::len).max().filter(|&width| width > 0)?;
        let square = |value: Option<&Value>| {
            let text = value
                .filter(|value| !value.is_null())
                .map(crate::base::text::brief);
            Square {
                piece: text
                    .and_then(|text| text.trim().chars().next())
                    .or(Some('.')),
                ..Square::default()
            }
        };
        let squares = rows
            .iter()
            .flat_map(|row| (0..width).map(|at| square(row.get(at))));
        Some(Board {
            width,
            squares: squares.collect(),
        })
    }

    /// The parts of a position that its picture leaves out, each with its path.
    pub fn undrawn(&self, position: &Value) -> Vec<(String, Value)> {
        let mut left = Vec::new();
        self.collect_undrawn(position, "", &mut left);
        left
    }

    fn collect_undrawn(&self, value: &Value, path: &str, left: &mut Vec<(String, Value)>) {
        for (path, part) in parts(value, path) {
            let shape = without_particulars(&path);
            let drawn = self
                .rows
                .iter()
                .map(|(shape, _)| shape)
                .chain(&self.block.board);
            let below: Vec<&str> = drawn
                .filter_map(|drawn| drawn.strip_prefix(&shape))
                .collect();
            if below.contains(&"") {
                continue;
            }
            match below.iter().any(|rest| rest.starts_with(['.', '['])) {
                true => self.collect_undrawn(part, &path, left),
                false => left.push((path, part.clone())),
            }
        }
    }
}

impl Choice<'_> {
    fn mark(&self, hand: &Pile<'_>, faces: &mut [Face]) {
        // Where a move can be more than a card, such as a card and a colour, only a rule can tell.
        let are_cards = self.legal.iter().all(|legal| hand.holds(legal));
        for (card, face) in hand.cards.iter().zip(faces.iter_mut()) {
            face.dimmed = !self.legal.iter().any(|legal| is_same(card, legal))
                && (are_cards || self.forbidden.iter().any(|other| is_same(card, other)));
        }
        if let Some(place) = hand.cards.iter().position(|card| is_same(card, self.made)) {
            faces[place].marked = true;
        }
    }
}

/// The items of a list, or the characters of a text.
fn items_of(value: &Value) -> Vec<Value> {
    match value {
        Value::String(text) => text.chars().map(|one| one.to_string().into()).collect(),
        other => other.as_array().cloned().unwrap_or_default(),
    }
}

fn label_of(pile: &Pile<'_>, label: Option<&str>) -> Phrase {
    let text = match label {
        None => pile.path.clone(),
        Some(label) => {
            let indices = pile.path.split(['[', ']']).skip(1).step_by(2);
            [label]
                .into_iter()
                .chain(indices)
                .collect::<Vec<_>>()
                .join(" ")
        }
    };
    // A phrase that no language has a message for is said as it stands.
    Phrase::new(text)
}

fn abridge(cards: &mut Vec<Face>) {
    if cards.len() > LONGEST_ROW {
        let middle = SHOWN_AT_EACH_END..cards.len() - SHOWN_AT_EACH_END;
        let gap = cards::blank(format!("+{}", middle.len()));
        cards.splice(middle, [gap]);
    }
}

/// The notation that reads the most cards. `3c` is in both.
fn guess(piles: &[Pile<'_>]) -> Option<CardNotation> {
    let read = |notation: CardNotation| {
        let is_card = |card: &Value| cards::read(card, notation).is_some();
        let shapes = mostly(piles, is_card);
        let drawn = piles
            .iter()
            .filter(|pile| shapes.contains(&without_particulars(&pile.path)));
        drawn
            .flat_map(|pile| pile.cards)
            .filter(|card| is_card(card))
            .count()
    };
    let counts = [CardNotation::Spanish, CardNotation::French].map(|one| (read(one), one));
    let (count, best) = counts.into_iter().max_by_key(|(count, _)| *count)?;
    (count > 1).then_some(best)
}

/// The shapes of the piles of which most is cards, in the order of the position.
fn mostly(piles: &[Pile<'_>], is_card: impl Fn(&Value) -> bool) -> Vec<String> {
    let mut shapes: Vec<(String, BTreeSet<String>, BTreeSet<String>)> = Vec::new();
    for pile in piles {
        let shape = without_particulars(&pile.path);
        let place = shapes.iter().position(|(known, ..)| *known == shape);
        let place = place.unwrap_or_else(|| {
            shapes.push((shape, BTreeSet::new(), BTreeSet::new()));
            shapes.len() - 1
        });
        // Each value counts once, so that many face-down cards are one exception.
        let (_, cards, others) = &mut shapes[place];
        for card in pile.cards.iter().filter(|card| !card.is_null()) {
            let text = card.to_string();
            if !cards.contains(&text) && !others.contains(&text) {
                if is_card(card) {
                    &mut *cards
                } else {
                    &mut *others
                }
                .insert(text);
            }
        }
    }
    shapes.retain(|(_, cards, others)| cards.len() > 2 * others.len());
    shapes.into_iter().map(|(shape, ..)| shape).collect()
}
