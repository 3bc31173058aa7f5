//! The twenty cards, and sets of them. Notation only: what a card beats or is worth is a rule.

use std::fmt;
use std::ops::Not;
use std::str::FromStr;

use super::bits::{self, Bits};
use crate::builtin::sets::set_operators;
use crate::builtin::spanish::{self, Suit, json_as_text};

pub const RANKS: usize = 5;
pub const DECK_SIZE: usize = 4 * RANKS;

/// The printed number of each bit of a suit. Under the usual rules a higher bit is a stronger card.
pub const NUMBERS: [u8; RANKS] = [10, 11, 12, 3, 1];

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Card(u8);

impl Card {
    /// Card `rank` of [`NUMBERS`] in a suit.
    #[inline]
    pub const fn at(suit: Suit, rank: usize) -> Self {
        Self((suit.index() * RANKS + rank) as u8)
    }

    #[inline]
    pub fn new(number: u8, suit: Suit) -> Option<Self> {
        let rank = NUMBERS.iter().position(|&known| known == number)?;
        Some(Self::at(suit, rank))
    }

    /// From 0 to 19. The mask lets a table of 32 entries do without a bounds check.
    #[inline]
    pub const fn index(self) -> usize {
        (self.0 & 31) as usize
    }

    #[inline]
    pub const fn suit(self) -> Suit {
        Suit::ALL[(self.index() / RANKS) & 3]
    }

    /// The five cards of its suit.
    #[inline]
    pub const fn suit_mates(self) -> Cards {
        const SUITS: [Cards; 32] = {
            let mut suits = [Cards::NONE; 32];
            let mut index = 0;
            while index < DECK_SIZE {
                suits[index] = Cards::of_suit(Suit::ALL[index / RANKS]);
                index += 1;
            }
            suits
        };
        SUITS[self.index()]
    }

    #[inline]
    pub const fn number(self) -> u8 {
        NUMBERS[self.index() % RANKS]
    }
}

impl fmt::Display for Card {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        const NAMES: [&str; DECK_SIZE] = [
            "10o", "11o", "12o", "3o", "1o", "10c", "11c", "12c", "3c", "1c", "10e", "11e", "12e",
            "3e", "1e", "10b", "11b", "12b", "3b", "1b",
        ];
        f.write_str(NAMES[self.index()])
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
        spanish::split_card(text)
            .and_then(|(number, suit)| Self::new(number, suit))
            .ok_or_else(|| {
                format!("unknown card `{text}`: a card is 1, 3, 10, 11 or 12, then o, c, e or b")
            })
    }
}

json_as_text!(Card, "CuatrolaCard", {
    "description": "A card's printed number and its suit's initial.",
    "type": "string",
    "pattern": "^(1|3|10|11|12)[oceb]$",
});

/// A set of cards in one integer.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Cards(u32);

impl Cards {
    pub const NONE: Self = Self(0);
    pub const DECK: Self = Self((1 << DECK_SIZE) - 1);

    #[inline]
    pub const fn of_suit(suit: Suit) -> Self {
        Self(0b11111 << (suit.index() * RANKS))
    }

    #[inline]
    pub const fn only(card: Card) -> Self {
        Self(1 << card.index())
    }

    #[inline]
    pub const fn from_bits(bits: u32) -> Self {
        Self(bits & Self::DECK.0)
    }

    #[inline]
    pub const fn bits(self) -> u32 {
        self.0
    }

    #[inline]
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }

    #[inline]
    pub fn len(self) -> usize {
        Bits::of(self.0).count() + Bits::of(self.0 >> bits::WIDTH).count()
    }

    /// The same as [`Self::len`], and quicker, for cards that are all of one suit.
    #[inline(always)]
    pub fn len_in_one_suit(self) -> usize {
        // The product adds the four suits' bits together in the place of the last.
        const ADD_SUITS: u32 = 0b00001_00001_00001_00001 << (32 - DECK_SIZE);
        Bits::of(self.0.wrapping_mul(ADD_SUITS) >> (32 - RANKS)).count()
    }

    /// Its card, if it holds exactly one.
    #[inline]
    pub fn sole(self) -> Option<Card> {
        (self.0.is_power_of_two()).then(|| Card(self.0.trailing_zeros() as u8))
    }

    /// One card of a hand, by `draw(how many it holds)`, in the order of [`Self::iter`].
    #[inline(always)]
    pub fn pick(self, draw: impl FnOnce(usize) -> usize) -> Card {
        let (low, high) = (Bits::of(self.0), Bits::of(self.0 >> bits::WIDTH));
        let drawn = draw(low.count() + high.count());
        let in_high = bits::WIDTH + high.nth(drawn.wrapping_sub(low.count()));
        Card(std::hint::select_unpredictable(drawn < low.count(), low.nth(drawn), in_high) as u8)
    }

    #[inline]
    pub const fn contains(self, card: Card) -> bool {
        self.0 >> card.index() & 1 == 1
    }

    #[inline]
    pub const fn contains_all(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// This set if the condition holds, else none.
    #[inline]
    pub fn when(self, condition: bool) -> Self {
        std::hint::select_unpredictable(condition, self, Self::NONE)
    }

    #[inline]
    pub fn iter(self) -> CardsIter {
        CardsIter(self.0)
    }

    pub fn to_vec(self) -> Vec<Card> {
        self.iter().collect()
    }

    /// The cards as a set, or an error that names one listed twice.
    pub fn distinct<'a>(cards: impl IntoIterator<Item = &'a Card>) -> Result<Self, String> {
        cards.into_iter().try_fold(Self::NONE, |seen, &card| {
            if seen.contains(card) {
                return Err(format!("the card {card} appears twice"));
            }
            Ok(seen | Self::only(card))
        })
    }
}

#[derive(Clone)]
pub struct CardsIter(u32);

impl Iterator for CardsIter {
    type Item = Card;

    #[inline]
    fn next(&mut self) -> Option<Card> {
        let lowest = (self.0 != 0).then(|| Card(self.0.trailing_zeros() as u8))?;
        self.0 &= self.0 - 1;
        Some(lowest)
    }
}

impl IntoIterator for Cards {
    type Item = Card;
    type IntoIter = CardsIter;

    #[inline]
    fn into_iter(self) -> CardsIter {
        self.iter()
    }
}

impl FromIterator<Card> for Cards {
    #[inline]
    fn from_iter<I: IntoIterator<Item = Card>>(cards: I) -> Self {
        cards
            .into_iter()
            .fold(Self::NONE, |set, card| set | Self::only(card))
    }
}

impl From<&[Card]> for Cards {
    #[inline]
    fn from(cards: &[Card]) -> Self {
        cards.iter().copied().collect()
    }
}

set_operators!(Cards);

impl Not for Cards {
    type Output = Self;

    #[inline]
    fn not(self) -> Self {
        Self::DECK - self
    }
}

impl fmt::Debug for Cards {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// Cards in notation, such as `"1o 3c"`.
#[cfg(test)]
pub fn cards(notation: &str) -> Vec<Card> {
    notation
        .split_whitespace()
        .map(|card| card.parse().unwrap())
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_card_is_written_as_its_number_and_suit_and_read_back_in_any_case() {
        assert_eq!(Cards::DECK.len(), 20);
        for card in Cards::DECK {
            let text = card.to_string();
            assert_eq!(text, format!("{}{}", card.number(), card.suit()));
            assert_eq!(text.to_uppercase().parse(), Ok(card));
        }
    }

    #[test]
    fn cards_outside_the_deck_are_refused() {
        for text in ["", "o", "1", "2o", "13o", "1x", "01o", "+1o", "1ó", "257o"] {
            assert!(text.parse::<Card>().is_err(), "{text}");
        }
    }

    #[test]
    fn a_repeated_card_is_named() {
        assert_eq!(
            Cards::distinct(&cards("1o 3c 1o")),
            Err("the card 1o appears twice".to_owned())
        );
    }
}
