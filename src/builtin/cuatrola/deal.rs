//! From a seed, or a deck, to four hands.

use super::card::{DECK_SIZE, RANKS};
use super::{Card, Cards, Seat, Suit};
use crate::builtin::chance::Chance;

/// Suit by suit, each by rising printed number.
const NEW_DECK: [Card; DECK_SIZE] = {
    const RANK_BY_RISING_NUMBER: [usize; RANKS] = [4, 3, 0, 1, 2];
    let mut deck = [Card::at(Suit::Oros, 0); DECK_SIZE];
    let mut place = 0;
    while place < DECK_SIZE {
        deck[place] = Card::at(
            Suit::ALL[place / RANKS],
            RANK_BY_RISING_NUMBER[place % RANKS],
        );
        place += 1;
    }
    deck
};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Deal {
    pub dealer: Seat,
    /// By seat, in the order dealt.
    pub hands: [[Card; 5]; 4],
    pub trump: Suit,
    /// The card that the dealer showed. A record from another game may not say which it was.
    pub trump_card: Option<Card>,
}

impl Deal {
    /// Hand `hand_index` of the match with this seed. This never changes between releases.
    #[inline(always)]
    pub fn from_seed(seed: u64, hand_index: u64) -> Self {
        let mut deck = NEW_DECK;
        Chance::for_deal(seed, hand_index).shuffle(&mut deck);
        Self::from_deck(&deck, Seat::new((hand_index % 4) as usize).after(3))
    }

    #[inline(always)]
    pub fn from_deck(deck: &[Card; DECK_SIZE], dealer: Seat) -> Self {
        let shown = deck[DECK_SIZE - 1];
        let hands = std::array::from_fn(|seat| {
            let first = (seat + 3 - dealer.index()) % 4;
            std::array::from_fn(|round| deck[4 * round + first])
        });
        Self {
            dealer,
            hands,
            trump: shown.suit(),
            trump_card: Some(shown),
        }
    }

    /// A deal from outside, checked.
    pub fn from_hands(
        hands: &[Vec<Card>],
        dealer: Seat,
        trump: Suit,
        trump_card: Option<Card>,
    ) -> Result<Self, String> {
        Cards::distinct(hands.iter().flatten())?;
        let five_each = hands.iter().map(|hand| hand.as_slice().try_into().ok());
        let hands: [[Card; 5]; 4] = five_each
            .collect::<Option<Vec<_>>>()
            .and_then(|hands| hands.try_into().ok())
            .ok_or("a deal is four hands of five cards")?;
        match trump_card {
            Some(card) if card.suit() != trump || !hands[dealer].contains(&card) => Err(format!(
                "the trump card {card} must be a trump in the hand of the dealer, seat {dealer}"
            )),
            _ => Ok(Self {
                dealer,
                hands,
                trump,
                trump_card,
            }),
        }
    }

    #[inline]
    pub fn sets(&self) -> [Cards; 4] {
        std::array::from_fn(|seat| self.hands[seat][..].into())
    }
}
