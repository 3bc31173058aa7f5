//! One trick: who is winning it, and what it demands of the next player.

use std::hint::select_unpredictable;

use super::Rules;
use crate::builtin::cuatrola::{Card, Cards, Reason, Suit};

#[derive(Clone, Copy, Debug)]
pub struct Trick {
    trump: Suit,
    players: u8,
    cards: [Card; 4],
    len: u8,
    winning: u8,
    best: Card,
    led: Cards,
    takers: Cards,
    points: u32,
    /// The next player must play from the first of these sets that the hand meets.
    demands: [Cards; 4],
}

impl Trick {
    #[inline]
    pub fn new(trump: Suit, players: usize) -> Self {
        Self {
            trump,
            players: players as u8,
            cards: [Card::at(Suit::Oros, 0); 4],
            len: 0,
            winning: 0,
            best: Card::at(Suit::Oros, 0),
            led: Cards::NONE,
            takers: Cards::DECK,
            points: 0,
            demands: [Cards::NONE; 4],
        }
    }

    /// A trick that holds these cards, at most four.
    pub fn of(rules: &Rules, trump: Suit, players: usize, cards: &[Card]) -> Self {
        let mut trick = Self::new(trump, players);
        for &card in cards {
            trick.add(rules, card);
        }
        trick
    }

    #[inline]
    pub fn cards(&self) -> &[Card] {
        &self.cards[..self.len.into()]
    }

    #[inline]
    pub fn players(&self) -> usize {
        self.players.into()
    }

    /// All that [`Self::legal`] depends on, besides the hand.
    pub fn demands(&self) -> [Cards; 4] {
        self.demands
    }

    /// The place of the next card, from 0.
    #[inline]
    pub fn place(&self) -> usize {
        self.len.into()
    }

    /// The place in [`Self::cards`] of the card that is winning.
    #[inline]
    pub fn winning_index(&self) -> usize {
        (self.winning & 3).into()
    }

    #[inline]
    pub fn best(&self) -> Option<Card> {
        (self.len > 0).then_some(self.best)
    }

    /// The cards of the suit led, once `card` is played.
    #[inline]
    pub fn led_with(&self, card: Card) -> Cards {
        self.led | card.suit_mates().when(self.len == 0)
    }

    /// The cards that would now take the trick.
    #[inline]
    pub fn takers(&self) -> Cards {
        self.takers
    }

    /// What its cards are worth.
    #[inline]
    pub fn points(&self) -> u32 {
        self.points
    }

    pub fn add(&mut self, rules: &Rules, card: Card) {
        self.add_at(rules, self.place(), card);
    }

    /// Returns whether the card is now winning.
    #[inline(always)]
    pub(super) fn add_at(&mut self, rules: &Rules, place: usize, card: Card) -> bool {
        let takes = place == 0 || self.takers.contains(card);
        if place == 0 {
            self.led = card.suit_mates();
        }
        self.cards[place & 3] = card;
        self.best = select_unpredictable(takes, card, self.best);
        self.winning = select_unpredictable(takes, place as u8, self.winning);
        self.points += rules.points(card);
        self.len = place as u8 + 1;
        if place < 3 {
            self.takers = rules.overtakers(self.best, self.trump);
            self.demands = self.usual_demands(rules);
            if rules.must_beat_after_ruff | rules.partner_exempts {
                self.apply_house_rules(rules);
            }
        }
        takes
    }

    #[inline(always)]
    fn usual_demands(&self, rules: &Rules) -> [Cards; 4] {
        let (higher, duties) = (rules.above(self.best), &rules.duties);
        let ruffed = !self.led.contains(self.best);
        [
            higher & self.led & duties.beat,
            self.led & duties.follow,
            (higher - self.led) & duties.overtrump,
            Cards::of_suit(self.trump) & duties.trump[usize::from(ruffed)],
        ]
    }

    #[inline(always)]
    fn apply_house_rules(&mut self, rules: &Rules) {
        if rules.must_beat_after_ruff {
            let followers = (self.led & self.cards().into()).iter();
            self.demands[0] = followers.fold(self.led & rules.duties.beat, |higher, card| {
                higher & rules.above(card)
            });
        }
        if rules.partner_exempts && self.players == 4 && self.winning + 2 == self.len {
            self.demands = [Cards::NONE, self.demands[1], Cards::NONE, Cards::NONE];
        }
    }

    /// The cards of `hand` that may be played next, and why.
    #[inline(always)]
    pub fn legal(&self, hand: Cards) -> (Cards, Reason) {
        let [beat, follow, overtrump, trump] = self.demands;
        let unless = |(cards, why): (Cards, Reason), demand: Cards, reason: Reason| {
            let met = hand & demand;
            (
                select_unpredictable(met.is_empty(), cards, met),
                select_unpredictable(met.is_empty(), why, reason),
            )
        };
        let legal = unless((hand, Reason::Free), trump, Reason::MustTrump);
        let legal = unless(legal, overtrump, Reason::MustOvertrump);
        let legal = unless(legal, follow, Reason::MustFollow);
        unless(legal, beat, Reason::MustBeat)
    }

    /// The cards that the next player cannot hold, if that player legally plays `card`.
    ///
    /// These are the demands passed over before the one that `card` meets. As the inference is read
    /// off the same sets as [`Self::legal`], it stays sound under every option.
    #[inline(always)]
    pub fn ruled_out_by(&self, rules: &Rules, card: Card) -> Cards {
        let [beat, follow, overtrump, trump] = self.demands;
        let played = Cards::only(card);
        let passing = |later: Cards, demand: Cards| {
            select_unpredictable((demand & played).is_empty(), later | demand, Cards::NONE)
        };
        let mut ruled_out = passing(
            passing(passing(passing(Cards::NONE, trump), overtrump), follow),
            beat,
        );
        let planted = &rules.planted;
        if planted.discard_proves_no_trumps | planted.follow_proves_void {
            ruled_out |= planted_inference(rules, self.led, self.trump, card);
        }
        ruled_out
    }
}

#[cold]
fn planted_inference(rules: &Rules, led: Cards, trump: Suit, card: Card) -> Cards {
    let discard = !led.is_empty() && !led.contains(card) && card.suit() != trump;
    Cards::of_suit(trump).when(discard && rules.planted.discard_proves_no_trumps)
        | led.when(rules.planted.follow_proves_void)
}
