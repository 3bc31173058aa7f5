//! The forty cards, sets of them, and moves: `7o` lays a card down, `7o+5c+3e` captures with it.

use std::fmt;
use std::str::FromStr;

use crate::builtin::sets::{json_as_list, set_operators};
use crate::builtin::spanish::{Suit, json_as_text, split_card};

const NUMBERS: [u8; 10] = [1, 2, 3, 4, 5, 6, 7, 10, 11, 12];
pub const DECK_SIZE: usize = 40;

/// A card, by its place in a new deck.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Card(u8);

impl Card {
    pub const SEVEN_OF_OROS: Self = Self(6);

    pub fn deck() -> [Self; DECK_SIZE] {
        std::array::from_fn(|index| Self(index as u8))
    }

    /// The number printed on it.
    pub fn number(self) -> u8 {
        NUMBERS[self.index() % NUMBERS.len()]
    }

    pub fn suit(self) -> Suit {
        Suit::ALL[self.index() / NUMBERS.len()]
    }

    pub fn index(self) -> usize {
        usize::from(self.0)
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}{}", self.number(), self.suit())
    }
}

impl fmt::Debug for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl FromStr for Card {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let written = split_card(text);
        Self::deck()
            .into_iter()
            .find(|card| Some((card.number(), card.suit())) == written)
            .ok_or_else(|| {
                format!("unknown card `{text}`: Escoba has 1 to 7, 10, 11 and 12 of o, c, e and b")
            })
    }
}

json_as_text!(Card, "EscobaCard", {
    "description": "The printed number and the suit's initial.",
    "type": "string",
    "pattern": "^([1-7]|1[0-2])[oceb]$",
});

/// A set of cards. JSON holds it as a list.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct Cards(u64);

impl Cards {
    pub const NONE: Self = Self(0);
    pub const SEVENS: Self = Self((1 | 1 << 10 | 1 << 20 | 1 << 30) << 6);

    pub fn only(card: Card) -> Self {
        Self(1 << card.0)
    }

    pub fn of_suit(suit: Suit) -> Self {
        Self(0x3ff << (10 * suit.index()))
    }

    /// Refuses a card that is listed twice.
    pub fn distinct(cards: impl IntoIterator<Item = Card>) -> Result<Self, String> {
        cards.into_iter().try_fold(Self::NONE, |seen, card| {
            if seen.contains(card) {
                return Err(format!("the card {card} appears twice"));
            }
            Ok(seen | Self::only(card))
        })
    }

    pub fn contains(self, card: Card) -> bool {
        self.0 >> card.0 & 1 == 1
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// Removes the card that comes first in a new deck.
    pub fn pop(&mut self) -> Option<Card> {
        let card = (self.0 != 0).then(|| Card(self.0.trailing_zeros() as u8))?;
        self.0 &= self.0 - 1;
        Some(card)
    }

    pub fn iter(mut self) -> impl Iterator<Item = Card> {
        std::iter::from_fn(move || self.pop())
    }
}

impl FromIterator<Card> for Cards {
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        Self(cards.into_iter().fold(0, |bits, card| bits | 1 << card.0))
    }
}

set_operators!(Cards);

impl fmt::Debug for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

json_as_list!(Cards of Card, "EscobaCards", Cards::distinct);

/// A card from the hand, and what it takes from the table.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Move {
    pub card: Card,
    pub takes: Cards,
}

impl Move {
    pub fn lay(card: Card) -> Self {
        Self {
            card,
            takes: Cards::NONE,
        }
    }

    pub fn captures(self) -> bool {
        !self.takes.is_empty()
    }

    pub fn cards(self) -> Cards {
        self.takes | Cards::only(self.card)
    }
}

impl fmt::Display for Move {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}", self.card)?;
        self.takes.iter().try_for_each(|card| write!(f, "+{card}"))
    }
}

impl FromStr for Move {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let cards: Vec<Card> = text.split('+').map(str::parse).collect::<Result<_, _>>()?;
        let card = cards[0];
        Ok(Self {
            card,
            takes: Cards::distinct(cards)? - Cards::only(card),
        })
    }
}

json_as_text!(Move, "EscobaMove", {
    "description": "The card played, then `+` and each card that it takes, in the order of a new deck.",
    "type": "string",
});
