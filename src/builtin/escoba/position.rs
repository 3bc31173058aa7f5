//! The plain data of a hand, and the questions that the engine and the reference each answer.

use arrayvec::ArrayVec;
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::card::{Card, Cards, Move};

pub const MAX_SEATS: usize = 4;

/// One value for each seat, in order of play.
pub type BySeat<T> = ArrayVec<T, MAX_SEATS>;

/// The rules, as the engine or the reference has them. Callers have checked that the input is a possible one.
pub trait EscobaRules: Send + Sync {
    fn deal(&self, deck: &[Card], players: usize, dealer: usize) -> Deal;

    fn opening(&self, table: Cards, players: usize, dealer: usize) -> Opening;

    /// Replaces the contents of `moves`.
    fn legal(&self, hand: Cards, table: Cards, moves: &mut Vec<Move>) -> Reason;

    /// Plays a legal move and all that follows from it: a new deal, or the last cards.
    fn play(&self, position: &mut Position, chosen: Move);

    fn moduli(&self, players: usize, dealer: usize) -> BySeat<u32>;

    fn residue(&self, count: u32, modulus: u32) -> u32;

    fn score(&self, piles: &[Cards], escobas: &[u32], moduli: &[u32]) -> Score;

    fn standing(&self, score: &[u32], hands_played: u32, dealer: usize) -> MatchStatus;
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Deal {
    pub hands: Vec<Cards>,
    pub table: Cards,
    /// The next card first.
    pub stock: Vec<Card>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct Opening {
    pub escobas: u32,
    /// Who takes the table, or null if it stays.
    pub seat: Option<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[expect(
    clippy::enum_variant_names,
    reason = "the names are the protocol's codes"
)]
pub enum Reason {
    NoCapture,
    MayCapture,
    MustCapture,
}

impl Reason {
    pub fn code(self) -> &'static str {
        ["NO_CAPTURE", "MAY_CAPTURE", "MUST_CAPTURE"][self as usize]
    }
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(default)]
#[schemars(rename = "EscobaPosition")]
pub struct Position {
    /// The seat to move, or null once the hand is over.
    pub turn: Option<usize>,
    pub dealer: usize,
    pub hands: Vec<Cards>,
    pub table: Cards,
    /// The next card first.
    pub stock: Vec<Card>,
    /// The cards that each seat has taken.
    pub piles: Vec<Cards>,
    pub escobas: Vec<u32>,
    pub last_capturer: Option<usize>,
}

impl Position {
    /// The position before the first move.
    pub fn opened(deal: &Deal, dealer: usize, opening: Opening) -> Self {
        let players = deal.hands.len();
        let mut position = Self {
            turn: Some((dealer + 1) % players),
            dealer,
            hands: deal.hands.clone(),
            table: deal.table,
            stock: deal.stock.clone(),
            piles: vec![Cards::NONE; players],
            escobas: vec![0; players],
            last_capturer: opening.seat,
        };
        if let Some(seat) = opening.seat {
            position.piles[seat] = std::mem::take(&mut position.table);
            position.escobas[seat] = opening.escobas;
        }
        position
    }

    pub fn players(&self) -> usize {
        self.hands.len()
    }

    /// Every card, wherever it lies.
    pub fn cards(&self) -> impl Iterator<Item = Card> {
        let sets = self.hands.iter().chain(&self.piles).chain([&self.table]);
        sets.flat_map(|set| set.iter())
            .chain(self.stock.iter().copied())
    }
}

/// The points of a hand, by seat.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "EscobaScore")]
pub struct Score {
    #[serde(default)]
    pub cards: Vec<u32>,
    #[serde(default)]
    pub oros: Vec<u32>,
    #[serde(default)]
    pub sevens: Vec<u32>,
    #[serde(default)]
    pub seven_of_oros: Vec<u32>,
    #[serde(default)]
    pub escobas: Vec<u32>,
    /// The sum of the five.
    pub points: Vec<u32>,
}

/// A match after a hand.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize, JsonSchema)]
pub struct MatchStatus {
    /// Null while the match goes on.
    pub winner: Option<usize>,
    /// Who would deal the next hand.
    pub next_dealer: usize,
}
