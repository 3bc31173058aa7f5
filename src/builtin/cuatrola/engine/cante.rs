//! Cantes: who may sing after a trick, and what.

use super::{Bidding, Rules};
use crate::builtin::cuatrola::{Card, Cards, Move, Moves, Seat, Suit};

const CABALLO: usize = 1;
const REY: usize = 2;
const REYES: Cards = Cards::from_bits(0b00100_00100_00100_00100);

/// A cante that has been sung.
#[derive(
    Clone, Copy, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize, schemars::JsonSchema,
)]
#[schemars(rename = "CuatrolaCante")]
pub struct Cante {
    pub seat: Seat,
    pub suit: Suit,
}

impl Cante {
    /// The rey and the caballo of a suit.
    #[inline]
    pub fn pair(suit: Suit) -> Cards {
        Cards::only(Card::at(suit, CABALLO)) | Cards::only(Card::at(suit, REY))
    }

    /// The cards of every pair that is whole in `hand`.
    #[inline]
    pub fn pairs_in(hand: Cards) -> Cards {
        let reyes = (hand & REYES).bits() & hand.bits() << (REY - CABALLO);
        Cards::from_bits(reyes | reyes >> (REY - CABALLO))
    }
}

impl Rules {
    #[inline]
    pub fn cante_points(&self, suit: Suit, trump: Suit) -> u32 {
        std::hint::select_unpredictable(
            suit == trump,
            self.cante_in_trumps,
            self.cante_in_plain_suit,
        )
    }

    /// The reyes in `hand` whose pair could still be sung. `sung` holds the pairs already shown.
    #[inline]
    fn singable(&self, hand: Cards, sung: Cards) -> Cards {
        let with_caballo = Cards::from_bits(hand.bits() << (REY - CABALLO))
            | REYES.when(self.planted.rey_alone_sings);
        (hand & REYES & with_caballo) - sung.when(!self.planted.sings_twice)
    }

    /// What a seat may do when it is asked for a cante.
    #[inline]
    pub fn cante_moves(&self, hand: Cards, trump: Suit, sung: Cards) -> Moves {
        let reyes = self.singable(hand, sung);
        let forty = (reyes & Cards::of_suit(trump)).when(!self.planted.twenty_first);
        let offered = if forty.is_empty() { reyes } else { forty };
        let cantes = offered.iter().map(|rey| Move::Cante(rey.suit()));
        cantes.collect::<Moves>().with(Move::PASS)
    }
}

/// The chance to sing that follows one trick.
#[derive(Clone, Copy, Debug)]
pub struct CanteRound {
    pub winner: Seat,
    pub sung_now: u32,
    pub declined: [bool; 4],
}

impl CanteRound {
    #[inline]
    pub fn after_trick(winner: Seat) -> Self {
        Self {
            winner,
            sung_now: 0,
            declined: [false; 4],
        }
    }

    /// The seat to ask next, or `None` when play goes on.
    #[inline(always)]
    pub fn singer(
        &self,
        rules: &Rules,
        bidding: &Bidding,
        trump: Suit,
        hands: &[Cards; 4],
        sung: Cards,
    ) -> Option<Seat> {
        let planted = &rules.planted;
        let first = self.winner.after(planted.losers_sing.into());
        let second = first.partner();
        let (own, partners) = (
            rules.singable(hands[first], sung),
            rules.singable(hands[second], sung),
        );
        let open = rules.cantes_allowed[bidding.contract.index()]
            & (self.sung_now < rules.cantes_per_trick);
        if (own | partners).when(open).is_empty() {
            return None;
        }
        let is_asked =
            |seat: Seat| !self.declined[seat] && bidding.sitting_out(rules) != Some(seat);
        let own = own.when(is_asked(first));
        let partners = partners.when(is_asked(second) && !planted.partner_cannot_sing);
        if (own | partners).is_empty() {
            return None;
        }
        let partner_has_forty =
            !(partners & Cards::of_suit(trump)).is_empty() && !planted.twenty_first;
        Some(if own.is_empty() || partner_has_forty {
            second
        } else {
            first
        })
    }
}
