//! Which cards may be played, and which one takes the trick.

use super::Reference;
use crate::builtin::cuatrola::{Card, Cards, Reason, Suit};

impl Reference {
    /// The place of the card that is winning a trick of one card or more.
    #[inline(always)]
    pub fn winner(&self, trump: Suit, trick: &[Card]) -> usize {
        let mut winner = 0;
        for (place, &card) in trick.iter().enumerate().skip(1) {
            let best = trick[winner];
            let takes_it = if card.suit() == best.suit() {
                self.outranks(card, best)
            } else {
                card.suit() == trump
            };
            if takes_it {
                winner = place;
            }
        }
        winner
    }

    #[inline(always)]
    pub fn legal(
        &self,
        trump: Suit,
        trick: &[Card],
        hand: Cards,
        players: usize,
    ) -> (Cards, Reason) {
        let Some(lead) = trick.first() else {
            return (hand, Reason::Free);
        };
        let winner = self.winner(trump, trick);
        let ruffed = trick[winner].suit() != lead.suit();
        let excused = self.partner_excuses && players == 4 && winner + 2 == trick.len();

        let followers = hand & Cards::of_suit(lead.suit());
        if !followers.is_empty() {
            if self.must_beat && !excused && (!ruffed || self.beat_after_ruff) {
                let to_beat = if ruffed {
                    self.best_follower(trick)
                } else {
                    trick[winner]
                };
                let higher = self.higher(followers, to_beat);
                if !higher.is_empty() {
                    return (higher, Reason::MustBeat);
                }
            }
            return (followers, Reason::MustFollow);
        }

        let trumps = hand & Cards::of_suit(trump);
        if trumps.is_empty() || excused {
            return (hand, Reason::Free);
        }
        if !ruffed {
            return (trumps, Reason::MustTrump);
        }
        let higher = self.higher(trumps, trick[winner]);
        if !higher.is_empty() {
            (higher, Reason::MustOvertrump)
        } else if self.undertrump {
            (trumps, Reason::MustTrump)
        } else {
            (hand, Reason::Free)
        }
    }

    /// The highest card of the suit led: the one that would win if that suit were trumps.
    pub fn best_follower(&self, trick: &[Card]) -> Card {
        trick[self.winner(trick[0].suit(), trick)]
    }

    #[inline]
    pub fn higher(&self, cards: Cards, than: Card) -> Cards {
        cards
            .iter()
            .filter(|&card| self.outranks(card, than))
            .collect()
    }

    /// The cards whose presence in the hand would have made `card` illegal, found by trying each.
    pub fn ruled_out(&self, trump: Suit, trick: &[Card], card: Card, players: usize) -> Cards {
        let others = !(Cards::from(trick) | Cards::only(card));
        let forbids = |other: &Card| {
            let hand = Cards::only(card) | Cards::only(*other);
            !self.legal(trump, trick, hand, players).0.contains(card)
        };
        others.iter().filter(forbids).collect()
    }
}
