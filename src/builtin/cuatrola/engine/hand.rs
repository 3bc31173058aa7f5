//! One hand, from the first bid to the last trick.

use super::{Cante, CanteRound, Public, Rules, Stakes};
use crate::base::Dice;
use crate::builtin::cuatrola::{Bid, Card, Cards, Deal, Move, Outcome, Phase, Seat, Suit, Turn};

/// A hand is `Copy`, so a search can branch by copying it.
#[derive(Clone, Copy, Debug)]
pub struct Hand {
    hands: [Cards; 4],
    public: Public,
    cantes: CanteRound,
    turn: Option<Turn>,
}

/// All that one seat may know: its own cards, and what is public.
#[derive(Clone, Copy, Debug)]
pub struct View<'a> {
    pub rules: &'a Rules,
    pub public: &'a Public,
    pub seat: Seat,
    pub phase: Phase,
    pub hand: Cards,
}

impl View<'_> {
    /// What this seat may do, if it is on turn.
    #[inline(always)]
    pub fn turn(&self) -> Turn {
        let Self { rules, public, .. } = *self;
        let (legal, reason) = match self.phase {
            Phase::Bid => (public.bidding.legal(rules, public.stakes), None),
            Phase::Cante => (
                rules.cante_moves(self.hand, public.trump, public.all_sung()),
                None,
            ),
            Phase::Play => {
                let (cards, reason) = public.trick.legal(self.hand);
                (cards.into(), Some(reason))
            }
        };
        Turn {
            seat: self.seat,
            phase: self.phase,
            legal,
            reason,
        }
    }

    /// The cards that this seat neither holds nor has seen played.
    #[inline]
    pub fn unseen(&self) -> Cards {
        !(self.hand | self.public.played)
    }
}

impl Hand {
    /// A deal that is thrown in is over at once, with nothing scored.
    #[inline(always)]
    pub fn new(rules: &Rules, deal: &Deal, stakes: Stakes) -> Self {
        let public = Public::new(deal.dealer, deal.trump, deal.trump_card, stakes);
        let mut hand = Self {
            hands: deal.sets(),
            public,
            cantes: CanteRound::after_trick(deal.dealer),
            turn: None,
        };
        if !hand.hands.iter().any(|&cards| rules.throws_in(cards)) {
            hand.give_turn(rules, deal.dealer.next(), Phase::Bid);
        }
        hand
    }

    /// The hand as it would stand if the cards lay like this, with the viewer on turn.
    pub fn imagined(view: &View<'_>, hands: [Cards; 4]) -> Self {
        let winner = view.public.winners().last();
        Self {
            hands,
            public: *view.public,
            cantes: CanteRound::after_trick(winner.copied().unwrap_or(view.seat)),
            turn: Some(view.turn()),
        }
    }

    /// Who must move and what is legal, or `None` once the hand is over.
    #[inline]
    pub fn turn(&self) -> Option<Turn> {
        self.turn
    }

    #[inline]
    pub fn turn_ref(&self) -> Option<&Turn> {
        self.turn.as_ref()
    }

    #[inline]
    pub fn public(&self) -> &Public {
        &self.public
    }

    #[inline]
    pub fn cards_of(&self, seat: Seat) -> Cards {
        self.hands[seat]
    }

    #[inline]
    pub fn view<'a>(&'a self, rules: &'a Rules, seat: Seat) -> View<'a> {
        self.view_in(
            rules,
            seat,
            self.turn.map_or(Phase::Play, |turn| turn.phase),
        )
    }

    #[inline]
    pub fn view_in<'a>(&'a self, rules: &'a Rules, seat: Seat, phase: Phase) -> View<'a> {
        View {
            rules,
            public: &self.public,
            seat,
            phase,
            hand: self.hands[seat],
        }
    }

    /// Plays a move for the seat on turn. An illegal one changes nothing and returns `false`.
    #[inline(always)]
    #[must_use]
    pub fn play(&mut self, rules: &Rules, chosen: Move) -> bool {
        let Some(Turn { seat, phase, .. }) = self.turn.filter(|turn| turn.legal.contains(chosen))
        else {
            return false;
        };
        match chosen {
            Move::Card(card) => self.play_card(rules, card),
            Move::Bid(bid) if phase == Phase::Bid => self.bid(rules, bid),
            _ => self.sing(rules, seat, chosen.cante()),
        }
        true
    }

    /// Makes a bid that is known to be legal.
    #[inline(always)]
    fn bid(&mut self, rules: &Rules, bid: Bid) {
        self.public.bidding.add(bid);
        self.ask_for_bid(rules);
    }

    /// Sings a cante that is known to be legal, or declines.
    fn sing(&mut self, rules: &Rules, seat: Seat, suit: Option<Suit>) {
        match suit {
            Some(suit) => {
                self.public.sing(rules, Cante { seat, suit });
                self.cantes.sung_now += 1;
            }
            None => self.cantes.declined[seat] = true,
        }
        self.offer_cante(rules);
    }

    /// Plays a card that is known to be legal.
    #[inline(always)]
    fn play_card(&mut self, rules: &Rules, card: Card) {
        if self.lay(rules, self.public.trick.place(), card) {
            self.end_trick(rules);
        } else {
            self.give_turn(rules, self.public.player, Phase::Play);
        }
    }

    /// Plays the hand to its end, with every legal move as likely as the others.
    #[inline(always)]
    pub fn finish_at_random(mut self, rules: &Rules, dice: &mut Dice) -> Self {
        while let Some(turn) = self.turn {
            if turn.phase == Phase::Play && self.public.trick.place() == 0 {
                // Within a trick nobody needs to be told whose turn it is, or why.
                let _ = self.lay_at_random(rules, 0, dice)
                    || self.lay_at_random(rules, 1, dice)
                    || self.lay_at_random(rules, 2, dice)
                    || self.lay_at_random(rules, 3, dice);
                self.end_trick(rules);
            } else if !self.play(rules, turn.legal.pick(|count| dice.below(count))) {
                break;
            }
        }
        self
    }

    #[inline(always)]
    fn lay_at_random(&mut self, rules: &Rules, place: usize, dice: &mut Dice) -> bool {
        let hand = self.hands[self.public.player];
        let legal = match place {
            0 => hand,
            _ => self.public.trick.legal(hand).0,
        };
        self.lay(rules, place, legal.pick(|count| dice.below(count)))
    }

    /// Returns whether the card completes the trick.
    #[inline(always)]
    fn lay(&mut self, rules: &Rules, place: usize, card: Card) -> bool {
        self.hands[self.public.player] -= Cards::only(card);
        self.public.lay(rules, place, card)
    }

    #[inline(always)]
    fn end_trick(&mut self, rules: &Rules) {
        let winner = self.public.gather_trick(rules);
        if self.public.all_tricks_played() {
            self.turn = None;
        } else {
            self.cantes = CanteRound::after_trick(winner);
            self.offer_cante(rules);
        }
    }

    /// `None` while the hand is being played.
    #[inline]
    pub fn outcome(&self, rules: &Rules) -> Option<Outcome> {
        let Public { taken, bidding, .. } = self.public;
        self.turn
            .is_none()
            .then(|| match self.public.winners().last() {
                Some(last) => rules.score(taken, last.team(), bidding.contract, bidding.declarer),
                None => Outcome::default(),
            })
    }

    pub fn is_thrown_in(&self) -> bool {
        self.turn.is_none() && self.public.played.is_empty()
    }

    #[inline(always)]
    fn ask_for_bid(&mut self, rules: &Rules) {
        if let Some(bidder) = self.public.bidding.turn(rules) {
            return self.give_turn(rules, bidder, Phase::Bid);
        }
        let leader = self.public.bidding.first_leader(rules);
        self.public.lead_from(rules, leader);
        self.give_turn(rules, leader, Phase::Play);
    }

    #[inline(always)]
    fn offer_cante(&mut self, rules: &Rules) {
        let Public { bidding, trump, .. } = &self.public;
        let sung = self.public.all_sung();
        match self
            .cantes
            .singer(rules, bidding, *trump, &self.hands, sung)
        {
            Some(singer) => self.give_turn(rules, singer, Phase::Cante),
            None => self.give_turn(rules, self.public.player, Phase::Play),
        }
    }

    #[inline(always)]
    fn give_turn(&mut self, rules: &Rules, seat: Seat, phase: Phase) {
        self.turn = Some(self.view_in(rules, seat, phase).turn());
    }
}
