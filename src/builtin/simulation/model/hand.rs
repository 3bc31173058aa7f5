//! One hand, as the reference reading of spec/cuatrola.md plays it.

use crate::builtin::cuatrola::reference::{Reference, Round};
use crate::builtin::cuatrola::{Cards, Deal, Move, Seat, Stakes, Turn};
use crate::builtin::online::protocol::Score;

pub struct Hand<'a> {
    reference: &'a Reference,
    round: Round,
    /// The card that shows trumps, and those that have been played.
    public: Cards,
}

impl<'a> Hand<'a> {
    pub fn new(reference: &'a Reference, seed: u64, index: u64, stakes: Stakes) -> Self {
        let deal = Deal::from_seed(seed, index);
        Self {
            reference,
            round: Round::new(reference, &deal, stakes),
            public: deal.trump_card.into_iter().collect(),
        }
    }

    /// `None` once the hand is over.
    pub fn turn(&self) -> Option<Turn> {
        self.round.turn
    }

    pub fn play(&mut self, turn: Turn, chosen: Move) {
        if let Move::Card(card) = chosen {
            self.public |= Cards::only(card);
        }
        self.round.play(self.reference, turn, chosen);
    }

    /// The match points of a hand that is over.
    pub fn points(&self) -> Option<Score> {
        self.turn()
            .is_none()
            .then(|| self.round.outcome(self.reference).match_points)
    }

    /// A spectator has no seat, and holds nothing.
    pub fn held_by(&self, seat: Option<Seat>) -> Cards {
        seat.map_or(Cards::NONE, |seat| self.round.hands[seat])
    }

    pub fn visible_to(&self, seat: Option<Seat>) -> Cards {
        self.held_by(seat) | self.public
    }
}
