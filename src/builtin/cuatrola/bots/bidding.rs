//! What a hand counts, and the contract that the count supports.

use crate::builtin::cuatrola::card::RANKS;
use crate::builtin::cuatrola::{Bid, Cards, Move, Moves, Rules, Suit, View};
use crate::spec::{SpecError, Values};

const MASTER_TRUMP: u32 = 5;
const OTHER_TRUMP: u32 = 4;
const PLAIN_MASTER: u32 = 2;

#[derive(Clone, Debug)]
pub struct Bidder {
    /// By contract: the least count at which it is bid.
    thresholds: [u32; 4],
    /// For a plain suit and for trumps: the count of each holding.
    counts: [[u8; 1 << RANKS]; 2],
}

impl Bidder {
    pub fn read(values: &Values) -> Result<Self, SpecError> {
        let rules = Rules::read(values)?;
        Ok(Self {
            thresholds: [
                0,
                values.number("bots.solo")?,
                values.number("bots.cuatrola")?,
                values.number("bots.quintola")?,
            ],
            counts: [false, true].map(|trumps| {
                std::array::from_fn(|bits| {
                    count_suit(&rules, Cards::from_bits(bits as u32), trumps) as u8
                })
            }),
        })
    }

    #[inline]
    pub fn count(&self, hand: Cards, trump: Suit) -> u32 {
        let of_suit = |suit: Suit| {
            let holding = (hand.bits() >> (suit.index() * RANKS)) as usize % (1 << RANKS);
            u32::from(self.counts[usize::from(suit == trump)][holding])
        };
        of_suit(Suit::Oros) + of_suit(Suit::Copas) + of_suit(Suit::Espadas) + of_suit(Suit::Bastos)
    }

    /// The highest legal contract whose threshold the hand reaches.
    #[inline]
    pub fn bid(&self, view: &View<'_>, legal: Moves) -> Bid {
        let count = self.count(view.hand, view.public.trump);
        let supported =
            |bid: &Bid| (count >= self.thresholds[bid.index()]) & legal.contains(Move::Bid(*bid));
        Bid::ALL.into_iter().rfind(supported).unwrap_or(Bid::Pass)
    }
}

/// A master is a card with no stronger one of its suit outside the hand.
fn count_suit(rules: &Rules, holding: Cards, trumps: bool) -> u32 {
    let count = |card| match (trumps, holding.contains_all(rules.above(card))) {
        (true, true) => MASTER_TRUMP,
        (true, false) => OTHER_TRUMP,
        (false, true) => PLAIN_MASTER,
        (false, false) => 0,
    };
    holding.iter().map(count).sum()
}
