//! The bidding, and whose turn it is.

use super::Reference;
use crate::builtin::cuatrola::{Bid, Move, Moves, Seat, Stakes};

/// The highest bid, and who made it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Contract {
    pub bid: Bid,
    pub declarer: Option<Seat>,
}

impl Contract {
    #[inline]
    pub fn after(dealer: Seat, bids: &[Bid]) -> Self {
        let mut contract = Self::default();
        for (place, &bid) in bids.iter().enumerate() {
            if bid > contract.bid {
                let declarer = Some(dealer.after(1 + place));
                contract = Self { bid, declarer };
            }
        }
        contract
    }

    #[inline]
    pub fn sitting_out(self) -> Option<Seat> {
        self.declarer.map(Seat::partner)
    }

    #[inline]
    pub fn players(self) -> usize {
        if self.declarer.is_some() { 3 } else { 4 }
    }
}

#[inline]
pub fn next_player(contract: Contract, seat: Seat) -> Seat {
    if contract.sitting_out() == Some(seat.next()) {
        seat.next().next()
    } else {
        seat.next()
    }
}

#[inline]
pub fn first_leader(contract: Contract, dealer: Seat) -> Seat {
    next_player(contract, dealer)
}

impl Reference {
    /// The seat that bids next and what it may say, or `None` once the bidding is over.
    #[inline]
    pub fn bidder(&self, dealer: Seat, bids: &[Bid], stakes: Stakes) -> Option<(Seat, Moves)> {
        let highest = Contract::after(dealer, bids).bid;
        if bids.len() == 4 || (!self.one_round && highest != Bid::Pass) {
            return None;
        }
        let seat = dealer.after(1 + bids.len());
        let fits = |bid: Bid| stakes.score[seat.team()] + self.worth_of(bid) <= stakes.target;
        let allowed =
            |&bid: &Bid| bid == Bid::Pass || (bid > highest && (fits(bid) || !self.capped));
        Some((
            seat,
            Bid::ALL
                .into_iter()
                .filter(allowed)
                .map(Move::Bid)
                .collect(),
        ))
    }

    #[inline]
    pub fn worth_of(&self, contract: Bid) -> u32 {
        self.match_points[contract.index()]
    }
}
