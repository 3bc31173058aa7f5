//! The round of bids, and the order of play that follows from it.

use super::{Rules, Stakes};
use crate::builtin::cuatrola::{Bid, Move, Moves, Seat};

#[derive(Clone, Copy, Debug)]
pub struct Bidding {
    pub dealer: Seat,
    len: u8,
    /// The highest bid so far.
    pub contract: Bid,
    pub declarer: Option<Seat>,
}

impl Bidding {
    #[inline]
    pub fn new(dealer: Seat) -> Self {
        Self {
            dealer,
            len: 0,
            contract: Bid::Pass,
            declarer: None,
        }
    }

    /// A round that holds these bids, at most four.
    pub fn of(dealer: Seat, bids: &[Bid]) -> Self {
        let mut bidding = Self::new(dealer);
        bids.iter().for_each(|&bid| bidding.add(bid));
        bidding
    }

    /// The seat that bids next, or `None` once the round is over.
    #[inline]
    pub fn turn(&self, rules: &Rules) -> Option<Seat> {
        let over = self.len == 4 || (rules.first_bid_ends_round && self.declarer.is_some());
        (!over).then(|| self.next_bidder())
    }

    #[inline]
    fn next_bidder(&self) -> Seat {
        self.dealer.after(1 + usize::from(self.len))
    }

    #[inline]
    pub fn legal(&self, rules: &Rules, stakes: Stakes) -> Moves {
        let room = (stakes
            .target
            .saturating_sub(stakes.score[self.next_bidder().team()]))
        .saturating_sub(rules.planted.cap_one_short.into());
        let lowest = self.contract.index() + usize::from(!rules.planted.equal_bid_overcalls);
        let with = |legal: Moves, bid: Bid| {
            let fits = !rules.capped | (rules.match_points[bid.index()] <= room);
            legal.with_if(Move::Bid(bid), fits & (bid.index() >= lowest))
        };
        let legal = with(Moves::NONE.with(Move::PASS), Bid::Solo);
        with(with(legal, Bid::Cuatrola), Bid::Quintola)
    }

    #[inline]
    pub fn add(&mut self, bid: Bid) {
        // Indexed, because a random player's pass cannot be predicted.
        let passes = usize::from(bid == Bid::Pass);
        self.contract = [bid, self.contract][passes];
        self.declarer = [Some(self.next_bidder()), self.declarer][passes];
        self.len += 1;
    }

    #[inline]
    pub fn sitting_out(&self, rules: &Rules) -> Option<Seat> {
        let partner = self.declarer.map(Seat::partner);
        partner.filter(|_| !rules.planted.partner_plays)
    }

    /// The next seat that takes part in the play.
    #[inline]
    pub fn next_player(&self, rules: &Rules, seat: Seat) -> Seat {
        let skipped = self.sitting_out(rules) == Some(seat.next());
        seat.after(1 + usize::from(skipped))
    }

    #[inline]
    pub fn first_leader(&self, rules: &Rules) -> Seat {
        match self.declarer {
            Some(declarer) if rules.planted.declarer_leads => declarer,
            _ => self.next_player(rules, self.dealer),
        }
    }
}
