//! Who is asked for a cante after a trick, and what that seat may sing.

use super::{Contract, Reference};
use crate::builtin::cuatrola::{Card, Cards, Move, Moves, Seat, Suit};

/// The table just after a trick.
#[derive(Clone, Copy, Debug)]
pub struct Singing {
    pub trump: Suit,
    pub contract: Contract,
    pub winner: Seat,
    pub hands: [Cards; 4],
    /// By suit: it has been sung in this hand.
    pub sung: [bool; 4],
    pub sung_this_trick: u32,
    pub declined: [bool; 4],
}

impl Singing {
    #[inline]
    pub fn holds_pair(&self, seat: Seat, suit: Suit) -> bool {
        let holds =
            |number| Card::new(number, suit).is_some_and(|card| self.hands[seat].contains(card));
        holds(12) && holds(11)
    }

    #[inline]
    fn can_sing(&self, seat: Seat, suit: Suit) -> bool {
        self.holds_pair(seat, suit)
            && !self.sung[suit.index()]
            && !self.declined[seat]
            && self.contract.sitting_out() != Some(seat)
    }
}

impl Reference {
    #[inline]
    pub fn contract_allows_cantes(&self, contract: Contract) -> bool {
        self.cante_contracts.contains(&contract.bid)
    }

    #[inline]
    pub fn trick_allows_another_cante(&self, table: &Singing) -> bool {
        table.sung_this_trick < self.cantes_per_trick
    }

    /// The seat that is asked next and its moves, or `None` when play goes on.
    #[inline]
    pub fn singer(&self, table: &Singing) -> Option<(Seat, Moves)> {
        if !self.contract_allows_cantes(table.contract) || !self.trick_allows_another_cante(table) {
            return None;
        }
        let pair = [table.winner, table.winner.partner()];
        let decline = Moves::NONE.with(Move::PASS);
        if let Some(&seat) = pair.iter().find(|&&seat| table.can_sing(seat, table.trump)) {
            return Some((seat, decline.with(Move::Cante(table.trump))));
        }
        pair.into_iter().find_map(|seat| {
            let suits = Suit::ALL
                .into_iter()
                .filter(|&suit| table.can_sing(seat, suit));
            let moves = suits.map(Move::Cante).fold(decline, Moves::with);
            (moves != decline).then_some((seat, moves))
        })
    }

    #[inline]
    pub fn cante_value(&self, suit: Suit, trump: Suit) -> u32 {
        self.cante_values[if suit == trump { 0 } else { 1 }]
    }
}
