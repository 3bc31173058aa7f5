//! Which rule a move or a difference breaks, and what must hold after every move.

use serde_json::{Value, json};

use super::RefereedHand;
use crate::builtin::cuatrola::blame::{self, blame};
use crate::builtin::cuatrola::{Cards, Move, Outcome, Phase, Seat, Turn};
use crate::builtin::parts;
use crate::play::{Aspect, Blame, Breach, Party, Rules};

impl Blame<Move> for RefereedHand<'_> {
    fn read_move(&self, written: &Value) -> Result<Move, Breach> {
        parts::read_move(written, "deck.cards")
    }

    #[cold]
    fn blame_move(&self, &chosen: &Move, _: Party) -> Breach {
        let Some(turn) = self.reference.round.turn else {
            return Breach::new("play.order", "the hand is over");
        };
        let legal: Vec<_> = turn.legal.iter().map(|legal| legal.to_string()).collect();
        let (seat, legal) = (turn.seat, legal.join(" "));
        let cause = format!("seat {seat} played {chosen}, and may play only {legal}");
        Breach::new(self.barred_by(turn, seat, chosen), cause)
    }

    #[cold]
    fn blame_difference(&self, aspect: Aspect) -> Breach {
        let asks = self
            .questions(&|_| true)
            .into_iter()
            .chain(self.idle_hands());
        let requests = asks.map(|ask| ask.to_value());
        parts::disagreement(self.context.table, requests, aspect, "play.order")
    }

    #[inline(always)]
    fn invariants(&self) -> Result<(), Breach> {
        let Some((turn, Move::Card(_))) = self.reference.last else {
            return Ok(());
        };
        let (public, round) = (self.subject.hand.public(), &self.reference.round);
        let wrongly_ruled_out = public.ruled_out[turn.seat] & round.hands[turn.seat];
        if !wrongly_ruled_out.is_empty() {
            return Err(self.false_inference(turn.seat, wrongly_ruled_out));
        }
        match self.reference.result() {
            Some(outcome) => self.check_end(&outcome),
            None => Ok(()),
        }
    }

    fn seat_count(&self) -> Option<usize> {
        Some(Seat::ALL.len())
    }
}

impl RefereedHand<'_> {
    /// The decision that keeps `seat` from making this move now.
    #[cold]
    pub(super) fn barred_by(&self, turn: Turn, seat: Seat, chosen: Move) -> &'static str {
        let (rules, round) = (&self.context.table.reference, &self.reference.round);
        match chosen {
            Move::Cante(suit) if round.is_between_tricks() => {
                blame::illegal_cante(rules, &round.singing(), seat, suit)
            }
            Move::Cante(_) => "cante.when",
            _ if seat == turn.seat => {
                blame(rules, &self.move_request(turn), &json!({ "move": chosen }))
            }
            _ if turn.phase == Phase::Bid => "bid.round",
            _ if round.contract.sitting_out() == Some(seat) => "contract.partner-sits-out",
            _ if !round.trick.is_empty() => "play.order",
            _ if round.tricks.is_empty() => "play.first-lead",
            _ => "play.next-lead",
        }
    }

    fn check_end(&self, outcome: &Outcome) -> Result<(), Breach> {
        let (rules, round) = (self.reference.rules, &self.reference.round);
        let played = self.subject.hand.public().played;
        let kept = Seat::ALL.map(|seat| self.subject.hand.cards_of(seat));
        conserved(played, round.piles(), kept)?;
        let counted: u32 = outcome.card_points.iter().sum();
        let in_play = rules.points_in_play(played);
        if counted != in_play {
            let cause = format!("{counted} points were counted, and {in_play} were in play");
            return Err(Breach::new("deck.points", cause));
        }
        Ok(())
    }

    #[cold]
    fn false_inference(&self, seat: Seat, held: Cards) -> Breach {
        let cause = format!("the bots infer that seat {seat} cannot hold {held:?}, and it does");
        match self.last_inference() {
            Some(ask) => Breach::new(
                blame(&self.context.table.reference, &ask, &().into()),
                cause,
            )
            .shown_by(ask.to_value()),
            None => Breach::new("play.inference", cause),
        }
    }
}

/// Every card is in exactly one place: a pair's tricks, or the hand that sat out.
#[inline]
fn conserved(played: Cards, piles: [Cards; 2], kept: [Cards; 4]) -> Result<(), Breach> {
    let places = piles.into_iter().chain(kept);
    let (all, count) = places.fold((Cards::NONE, 0), |(all, count), place| {
        (all | place, count + place.len())
    });
    if all == Cards::DECK && count == Cards::DECK.len() && piles[0] | piles[1] == played {
        return Ok(());
    }
    Err(Breach::new(
        "deck.cards",
        format!("cards were lost or repeated: the tricks hold {piles:?}, the hands {kept:?}"),
    ))
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::builtin::cuatrola::Suit;

    #[test]
    fn a_lost_or_repeated_card_is_a_breach() {
        let [oros, copas, espadas, bastos] = Suit::ALL.map(Cards::of_suit);
        let one: Cards = oros.iter().take(1).collect();
        let kept = |cards| [cards, Cards::NONE, Cards::NONE, Cards::NONE];
        assert!(conserved(!bastos, [oros | copas, espadas], kept(bastos)).is_ok());
        assert!(conserved(!bastos - one, [(oros - one) | copas, espadas], kept(bastos)).is_err());
        assert!(conserved(!bastos, [oros | copas, espadas | one], kept(bastos)).is_err());
        assert!(conserved(!bastos, [oros | copas, espadas], kept(bastos | one)).is_err());
    }
}
