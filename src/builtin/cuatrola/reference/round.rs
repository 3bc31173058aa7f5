//! One hand as the reference follows it.

use arrayvec::ArrayVec;

use super::{Contract, Count, Reference, Singing, first_leader, next_player};
use crate::builtin::cuatrola::{
    Bid, Cante, Card, Cards, Deal, Move, Moves, Outcome, Phase, Seat, Stakes, Suit, Turn,
};

#[derive(Clone, Debug)]
pub struct Taken {
    pub leader: Seat,
    pub cards: ArrayVec<Card, 4>,
    pub winner: Seat,
}

#[derive(Clone, Debug)]
pub struct Round {
    pub dealer: Seat,
    pub trump: Suit,
    pub stakes: Stakes,
    pub hands: [Cards; 4],
    pub thrown_in: bool,
    pub bids: ArrayVec<Bid, 4>,
    pub contract: Contract,
    pub tricks: ArrayVec<Taken, 5>,
    pub leader: Seat,
    pub trick: ArrayVec<Card, 4>,
    pub cantes: ArrayVec<Cante, 4>,
    /// Who must move and what is legal, or `None` once the hand is over.
    pub turn: Option<Turn>,
    sung_this_trick: u32,
    declined: [bool; 4],
}

impl Round {
    #[inline]
    pub fn new(rules: &Reference, deal: &Deal, stakes: Stakes) -> Self {
        let hands = deal.sets();
        let mut round = Self {
            dealer: deal.dealer,
            trump: deal.trump,
            stakes,
            hands,
            thrown_in: hands.iter().any(|&hand| rules.throws_in(hand)),
            bids: ArrayVec::new(),
            contract: Contract::default(),
            tricks: ArrayVec::new(),
            leader: deal.dealer.next(),
            trick: ArrayVec::new(),
            cantes: ArrayVec::new(),
            turn: None,
            sung_this_trick: 0,
            declined: [false; 4],
        };
        if !round.thrown_in {
            round.turn = Some(round.after_bid(rules));
        }
        round
    }

    /// Plays a move that `turn`, the present one, allows.
    #[inline]
    pub fn play(&mut self, rules: &Reference, turn: Turn, chosen: Move) {
        let seat = turn.seat;
        self.turn = match (turn.phase, chosen) {
            (_, Move::Card(card)) => self.play_card(rules, seat, card),
            (_, Move::Cante(suit)) => {
                self.cantes.push(Cante { seat, suit });
                self.sung_this_trick += 1;
                Some(self.between_tricks(rules))
            }
            (Phase::Cante, Move::Bid(_)) => {
                self.declined[seat] = true;
                Some(self.between_tricks(rules))
            }
            (_, Move::Bid(bid)) => {
                self.bids.push(bid);
                Some(self.after_bid(rules))
            }
        };
    }

    #[inline]
    fn after_bid(&mut self, rules: &Reference) -> Turn {
        self.contract = Contract::after(self.dealer, &self.bids);
        if let Some(bidder) = rules.bidder(self.dealer, &self.bids, self.stakes) {
            return without_reason(Phase::Bid, bidder);
        }
        self.leader = first_leader(self.contract, self.dealer);
        self.card_turn(rules, self.leader)
    }

    #[inline]
    fn play_card(&mut self, rules: &Reference, seat: Seat, card: Card) -> Option<Turn> {
        self.hands[seat] -= Cards::only(card);
        self.trick.push(card);
        if self.trick.len() < self.contract.players() {
            return Some(self.card_turn(rules, next_player(self.contract, seat)));
        }
        let winner = self.seat_of(self.leader, rules.winner(self.trump, &self.trick));
        self.tricks.push(Taken {
            leader: self.leader,
            cards: self.trick.take(),
            winner,
        });
        (self.leader, self.sung_this_trick, self.declined) = (winner, 0, [false; 4]);
        (!self.tricks.is_full()).then(|| self.between_tricks(rules))
    }

    /// The seat that plays the card at `place` in a trick that `leader` leads.
    #[inline]
    pub fn seat_of(&self, leader: Seat, place: usize) -> Seat {
        (0..place).fold(leader, |seat, _| next_player(self.contract, seat))
    }

    #[inline]
    fn between_tricks(&self, rules: &Reference) -> Turn {
        match rules.singer(&self.singing()) {
            Some(singer) => without_reason(Phase::Cante, singer),
            None => self.card_turn(rules, self.leader),
        }
    }

    #[inline]
    fn card_turn(&self, rules: &Reference, seat: Seat) -> Turn {
        let players = self.contract.players();
        let (cards, reason) = rules.legal(self.trump, &self.trick, self.hands[seat], players);
        Turn {
            seat,
            phase: Phase::Play,
            legal: cards.into(),
            reason: Some(reason),
        }
    }

    /// A trick is over, and the next has not begun.
    pub fn is_between_tricks(&self) -> bool {
        self.trick.is_empty() && !self.tricks.is_empty()
    }

    #[inline]
    pub fn singing(&self) -> Singing {
        let mut sung = [false; 4];
        for cante in &self.cantes {
            sung[cante.suit.index()] = true;
        }
        Singing {
            trump: self.trump,
            contract: self.contract,
            winner: self.leader,
            hands: self.hands,
            sung,
            sung_this_trick: self.sung_this_trick,
            declined: self.declined,
        }
    }

    /// The cards in each pair's tricks.
    #[inline]
    pub fn piles(&self) -> [Cards; 2] {
        let mut piles = [Cards::NONE; 2];
        for trick in &self.tricks {
            piles[trick.winner.team()] |= trick.cards.as_slice().into();
        }
        piles
    }

    #[inline]
    pub fn count(&self, rules: &Reference) -> Count<'_> {
        let mut tricks = [0; 2];
        for trick in &self.tricks {
            tricks[trick.winner.team()] += 1;
        }
        Count {
            trump: self.trump,
            contract: self.contract,
            tricks,
            points: self.piles().map(|pile| rules.points(pile)),
            last_trick: self.leader.team(),
            cantes: &self.cantes,
        }
    }

    /// Meaningful once the hand is over.
    #[inline]
    pub fn outcome(&self, rules: &Reference) -> Outcome {
        if self.thrown_in {
            Outcome::default()
        } else {
            rules.score(&self.count(rules))
        }
    }
}

#[inline]
fn without_reason(phase: Phase, (seat, legal): (Seat, Moves)) -> Turn {
    Turn {
        seat,
        phase,
        legal,
        reason: None,
    }
}
