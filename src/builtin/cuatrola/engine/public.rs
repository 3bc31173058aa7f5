//! All that everyone at the table knows about a hand. No unplayed card can be stored here,
//! but for those that were shown.

use super::{Bidding, Cante, Rules, Stakes, Takings, Trick};
use crate::builtin::cuatrola::card::DECK_SIZE;
use crate::builtin::cuatrola::{Card, Cards, Seat, Suit};

pub const TRICKS: usize = 5;

#[derive(Clone, Copy, Debug)]
pub struct Public {
    pub stakes: Stakes,
    pub trump: Suit,
    /// The dealer's last card.
    pub trump_card: Option<Card>,
    pub bidding: Bidding,
    /// The trick in progress.
    pub trick: Trick,
    pub leader: Seat,
    /// The seat that plays the next card.
    pub player: Seat,
    /// The seat whose card is winning the trick in progress.
    pub winning: Seat,
    pub taken: Takings,
    /// Every card played so far.
    pub played: Cards,
    /// By seat: cards that its play has proved it does not hold.
    pub ruled_out: [Cards; 4],
    /// By seat: the pairs that it has sung.
    pub sung: [Cards; 4],
    /// By seat: who plays after it.
    pub followers: [Seat; 4],
    plays: [(Seat, Card); DECK_SIZE],
    play_count: u8,
    winners: [Seat; TRICKS],
    trick_count: u8,
}

impl Public {
    #[inline]
    pub fn new(dealer: Seat, trump: Suit, trump_card: Option<Card>, stakes: Stakes) -> Self {
        Self {
            stakes,
            trump,
            trump_card,
            bidding: Bidding::new(dealer),
            trick: Trick::new(trump, 4),
            leader: dealer.next(),
            player: dealer.next(),
            winning: dealer.next(),
            taken: Takings::default(),
            played: Cards::NONE,
            ruled_out: [Cards::NONE; 4],
            sung: [Cards::NONE; 4],
            followers: [1, 2, 3, 0].map(Seat::new),
            plays: [(Seat::new(0), Card::at(Suit::Oros, 0)); DECK_SIZE],
            play_count: 0,
            winners: [dealer; TRICKS],
            trick_count: 0,
        }
    }

    /// Every card played, in order, with its seat.
    #[inline]
    pub fn plays(&self) -> &[(Seat, Card)] {
        &self.plays[..self.play_count.into()]
    }

    /// The winner of each finished trick.
    #[inline]
    pub fn winners(&self) -> &[Seat] {
        &self.winners[..self.trick_count.into()]
    }

    /// Each finished trick, with its winner.
    pub fn finished_tricks(&self) -> impl Iterator<Item = (&[(Seat, Card)], Seat)> {
        let tricks = self.plays().chunks(self.trick.players());
        tricks.zip(self.winners().iter().copied())
    }

    #[inline]
    pub fn all_tricks_played(&self) -> bool {
        usize::from(self.trick_count) == TRICKS
    }

    #[inline]
    pub fn all_sung(&self) -> Cards {
        self.sung[0] | self.sung[1] | self.sung[2] | self.sung[3]
    }

    pub fn cantes(&self) -> impl Iterator<Item = Cante> {
        let all = Suit::ALL.map(|suit| Seat::ALL.map(|seat| Cante { seat, suit }));
        let sung = |cante: &Cante| self.sung[cante.seat].contains_all(Cante::pair(cante.suit));
        all.into_iter().flatten().filter(sung)
    }

    /// The unplayed cards that a seat has shown: its cantes, and the dealer's trump card.
    #[inline]
    pub fn shown_by(&self, seat: Seat) -> Cards {
        let trump_card = self.trump_card.map_or(Cards::NONE, Cards::only);
        (self.sung[seat] | trump_card.when(seat == self.bidding.dealer)) - self.played
    }

    /// Starts play, after the last bid.
    #[inline]
    pub fn lead_from(&mut self, rules: &Rules, leader: Seat) {
        let players = 4 - usize::from(self.bidding.sitting_out(rules).is_some());
        self.followers =
            std::array::from_fn(|seat| self.bidding.next_player(rules, Seat::new(seat)));
        self.start_trick(leader, players);
    }

    #[inline(always)]
    fn start_trick(&mut self, leader: Seat, players: usize) {
        self.trick = Trick::new(self.trump, players);
        (self.leader, self.player, self.winning) = (leader, leader, leader);
    }

    /// Plays a card for [`Self::player`], and gathers the trick if that completes it.
    pub fn play_card(&mut self, rules: &Rules, card: Card) {
        if self.lay(rules, self.trick.place(), card) {
            self.gather_trick(rules);
        }
    }

    /// Returns whether the card completes the trick.
    #[inline(always)]
    pub(super) fn lay(&mut self, rules: &Rules, place: usize, card: Card) -> bool {
        let seat = self.player;
        if place > 0 {
            self.ruled_out[seat] |= self.trick.ruled_out_by(rules, card);
        }
        self.played |= Cards::only(card);
        self.plays[usize::from(self.play_count)] = (seat, card);
        self.play_count += 1;
        let takes = self.trick.add_at(rules, place, card);
        self.winning = std::hint::select_unpredictable(takes, seat, self.winning);
        self.player = self.followers[seat];
        place == 3 || (place == 2 && self.trick.players() == 3)
    }

    /// Returns the winner.
    #[inline(always)]
    pub(super) fn gather_trick(&mut self, rules: &Rules) -> Seat {
        let winner = self.winning;
        self.winners[usize::from(self.trick_count)] = winner;
        self.trick_count += 1;
        self.taken.tricks[winner.team()] += 1;
        self.taken.points[winner.team()] += self.trick.points();
        let stuck = rules.planted.leader_keeps_lead;
        self.start_trick(
            if stuck { self.leader } else { winner },
            self.trick.players(),
        );
        winner
    }

    #[inline]
    pub fn sing(&mut self, rules: &Rules, cante: Cante) {
        self.sung[cante.seat] |= Cante::pair(cante.suit);
        self.taken.cante_points[cante.seat.team()] += rules.cante_points(cante.suit, self.trump);
    }
}
