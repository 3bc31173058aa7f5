//! Bids, cards and cantes as moves, and sets of them.

use std::fmt;
use std::str::FromStr;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::bits::Bits;
use super::card::DECK_SIZE;
use super::{Card, Cards, Suit};
use crate::builtin::spanish::json_as_text;

/// In rising order. As a contract, `Pass` is a hand in which nobody bid.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Bid {
    #[default]
    Pass,
    Solo,
    Cuatrola,
    Quintola,
}

impl Bid {
    pub const ALL: [Self; 4] = [Self::Pass, Self::Solo, Self::Cuatrola, Self::Quintola];

    #[inline]
    pub const fn index(self) -> usize {
        self as usize
    }

    pub const fn name(self) -> &'static str {
        ["pass", "solo", "cuatrola", "quintola"][self.index()]
    }
}

impl fmt::Display for Bid {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

impl FromStr for Bid {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        Self::ALL
            .into_iter()
            .find(|bid| text.trim().eq_ignore_ascii_case(bid.name()))
            .ok_or_else(|| {
                format!("unknown bid `{text}`: the bids are pass, solo, cuatrola and quintola")
            })
    }
}

json_as_text!(Bid, "CuatrolaBid", {"enum": ["pass", "solo", "cuatrola", "quintola"]});

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Move {
    Card(Card),
    Bid(Bid),
    Cante(Suit),
}

const FIRST_BID_BIT: usize = DECK_SIZE;
const FIRST_CANTE_BIT: usize = FIRST_BID_BIT + Bid::ALL.len();

/// The move at each bit above the cards.
const SPOKEN: [Move; 8] = [
    Move::Bid(Bid::Pass),
    Move::Bid(Bid::Solo),
    Move::Bid(Bid::Cuatrola),
    Move::Bid(Bid::Quintola),
    Move::Cante(Suit::Oros),
    Move::Cante(Suit::Copas),
    Move::Cante(Suit::Espadas),
    Move::Cante(Suit::Bastos),
];

impl Move {
    /// Makes no bid, or declines a cante.
    pub const PASS: Self = Self::Bid(Bid::Pass);

    /// The suit that it sings.
    #[inline]
    pub const fn cante(self) -> Option<Suit> {
        match self {
            Self::Cante(suit) => Some(suit),
            _ => None,
        }
    }

    #[inline]
    const fn bit(self) -> usize {
        match self {
            Self::Card(card) => card.index(),
            Self::Bid(bid) => FIRST_BID_BIT + bid.index(),
            Self::Cante(suit) => FIRST_CANTE_BIT + suit.index(),
        }
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Card(card) => card.fmt(f),
            Self::Bid(bid) => bid.fmt(f),
            Self::Cante(suit) => write!(f, "cante:{suit}"),
        }
    }
}

impl FromStr for Move {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let word = text.trim();
        match word.split_once(':') {
            Some((kind, suit)) if kind.eq_ignore_ascii_case("cante") => {
                suit.parse().map(Self::Cante)
            }
            _ if word.starts_with(|first: char| first.is_ascii_digit()) => {
                word.parse().map(Self::Card)
            }
            _ => word.parse().map(Self::Bid).map_err(|_| {
                format!(
                    "unknown move `{text}`: a move is a card, a bid, or a cante such as `cante:o`"
                )
            }),
        }
    }
}

json_as_text!(Move, "CuatrolaMove", {
    "description": "A card, a bid, or a cante. `pass` also declines a cante.",
    "type": "string",
    "pattern": "^((1|3|10|11|12)[oceb]|pass|solo|cuatrola|quintola|cante:[oceb])$",
});

/// A set of moves in one integer.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub struct Moves(u32);

impl Moves {
    pub const NONE: Self = Self(0);

    #[inline]
    #[must_use]
    pub const fn with(self, added: Move) -> Self {
        Self(self.0 | 1 << added.bit())
    }

    #[inline]
    #[must_use]
    pub const fn with_if(self, added: Move, condition: bool) -> Self {
        Self(self.0 | (condition as u32) << added.bit())
    }

    #[inline]
    pub const fn contains(self, candidate: Move) -> bool {
        self.0 >> candidate.bit() & 1 == 1
    }

    #[inline]
    pub const fn len(self) -> usize {
        self.0.count_ones() as usize
    }

    /// One of the moves, by `draw(how many there are)`, in the order of [`Self::iter`].
    #[inline(always)]
    pub fn pick(self, draw: impl FnOnce(usize) -> usize) -> Move {
        if self.cards().is_empty() {
            let spoken = Bits::of(self.0 >> FIRST_BID_BIT);
            return SPOKEN[spoken.nth(draw(spoken.count())) % SPOKEN.len()];
        }
        Move::Card(self.cards().pick(draw))
    }

    #[inline]
    pub const fn cards(self) -> Cards {
        Cards::from_bits(self.0)
    }

    #[inline]
    pub fn bids(self) -> impl DoubleEndedIterator<Item = Bid> {
        Bid::ALL
            .into_iter()
            .filter(move |&bid| self.contains(Move::Bid(bid)))
    }

    #[inline]
    pub fn cantes(self) -> impl Iterator<Item = Suit> {
        Suit::ALL
            .into_iter()
            .filter(move |&suit| self.contains(Move::Cante(suit)))
    }

    #[inline]
    pub fn iter(self) -> impl Iterator<Item = Move> {
        let cards = self.cards().iter().map(Move::Card);
        cards
            .chain(self.bids().map(Move::Bid))
            .chain(self.cantes().map(Move::Cante))
    }
}

impl From<Cards> for Moves {
    #[inline]
    fn from(cards: Cards) -> Self {
        Self(cards.bits())
    }
}

impl FromIterator<Move> for Moves {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Move>>(moves: I) -> Self {
        moves.into_iter().fold(Self::NONE, Self::with)
    }
}

impl fmt::Debug for Moves {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// Why the legal cards are what they are.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "SCREAMING_SNAKE_CASE")]
#[schemars(rename = "CuatrolaReason")]
pub enum Reason {
    Free,
    MustBeat,
    MustFollow,
    MustOvertrump,
    MustTrump,
}

impl Reason {
    pub const ALL: [Self; 5] = [
        Self::Free,
        Self::MustBeat,
        Self::MustFollow,
        Self::MustOvertrump,
        Self::MustTrump,
    ];

    pub const fn code(self) -> &'static str {
        match self {
            Self::Free => "FREE",
            Self::MustBeat => "MUST_BEAT",
            Self::MustFollow => "MUST_FOLLOW",
            Self::MustOvertrump => "MUST_OVERTRUMP",
            Self::MustTrump => "MUST_TRUMP",
        }
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
#[schemars(rename = "CuatrolaPhase")]
pub enum Phase {
    Bid,
    Play,
    Cante,
}

/// What the seat on turn may do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Turn {
    pub seat: super::Seat,
    pub phase: Phase,
    pub legal: Moves,
    /// Given when a card is to be played.
    pub reason: Option<Reason>,
}

/// How a hand came out, by team.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CuatrolaOutcome")]
pub struct Outcome {
    pub tricks: [u32; 2],
    /// The cards taken, plus the bonus for the last trick. Cantes are not included.
    pub card_points: [u32; 2],
    pub cante_points: [u32; 2],
    pub match_points: [u32; 2],
}

impl Outcome {
    /// Cards, last trick and cantes together.
    #[inline]
    pub fn total(&self, team: super::Team) -> u32 {
        self.card_points[team] + self.cante_points[team]
    }
}
