//! The requests that describe the present position.

use serde_json::Value;

use super::RefereedHand;
use crate::base::Seed;
use crate::builtin::cuatrola::protocol::{
    AllowsRequest, Ask, BidsRequest, CantesRequest, FinishedTrick, InferRequest, MatchRequest,
    MoveRequest, NextRequest, PointsRequest, Position, ScoreRequest, SeatView, ThrowInRequest,
    WinnerRequest,
};
use crate::builtin::cuatrola::{Card, Move, Phase, Seat, Turn};
use crate::play::{Probe, Probing, Stop};

impl Probing for RefereedHand<'_> {
    fn probes(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Probe> {
        let (asks, table) = (self.questions(wanted), self.context.table);
        asks.iter().filter_map(|ask| table.probe(ask)).collect()
    }

    fn bot_request(&self) -> Result<Option<Value>, Stop> {
        let turn = self.reference.round.turn;
        Ok(turn.map(|turn| self.move_request(turn).to_value()))
    }
}

impl RefereedHand<'_> {
    /// A cause comes before its effects, so the first wrong reply is the one to blame.
    pub(super) fn questions(&self, wanted: &dyn Fn(&str) -> bool) -> Vec<Ask> {
        let mut asks = Vec::new();
        let mut add = |op: &str, ask: &dyn Fn() -> Option<Ask>| {
            if wanted(op) {
                asks.extend(ask());
            }
        };
        let (round, rules) = (&self.reference.round, &self.context.table.reference);
        let last_phase = self.reference.last.map(|(turn, _)| turn.phase);
        let just_taken = round
            .tricks
            .last()
            .filter(|_| round.trick.is_empty() && last_phase == Some(Phase::Play));

        if self.history.is_empty() {
            let weakest = self
                .context
                .deal
                .hands
                .into_iter()
                .min_by_key(|hand| rules.points(hand[..].into()));
            add("cuatrola.throw_in", &|| {
                weakest.map(|hand| Ask::ThrowIn(ThrowInRequest { hand }))
            });
        }
        if !round.thrown_in && last_phase.is_none_or(|phase| phase == Phase::Bid) {
            add("cuatrola.bids", &|| Some(self.bids_request()));
        }
        if let Some(trick) = just_taken {
            let (trump, cards) = (round.trump, &trick.cards);
            add("cuatrola.winner", &|| {
                Some(Ask::Winner(WinnerRequest {
                    trump,
                    trick: cards.to_vec(),
                }))
            });
        }
        if let Some(turn) = round.turn.filter(|turn| turn.phase != Phase::Bid) {
            add("cuatrola.next", &|| {
                Some(match just_taken {
                    Some(trick) => self.next_request(Some(trick.leader), &trick.cards),
                    None => {
                        self.next_request(round.tricks.last().map(|_| round.leader), &round.trick)
                    }
                })
            });
            if round.is_between_tricks() {
                add("cuatrola.cantes", &|| {
                    Some(Ask::Cantes(CantesRequest::of(&round.singing())))
                });
            }
            if turn.phase == Phase::Play {
                add("cuatrola.legal", &|| {
                    Some(Ask::Legal(self.legal_request(turn.seat)))
                });
                add("cuatrola.allows", &|| {
                    let position = self.legal_request(turn.seat);
                    let card = position.hand[self.bot_seed() as usize % position.hand.len()];
                    Some(Ask::Allows(AllowsRequest { position, card }))
                });
            }
        }
        add("cuatrola.infer", &|| self.last_inference());
        if round.tricks.is_full() {
            for pile in round.piles() {
                add("cuatrola.points", &|| {
                    Some(Ask::Points(PointsRequest {
                        cards: pile.to_vec(),
                    }))
                });
            }
            add("cuatrola.score", &|| {
                Some(Ask::Score(ScoreRequest::of(&round.count(rules))))
            });
            add("cuatrola.match", &|| {
                let gained = round.outcome(rules).match_points;
                let (score, target) = self.score_and_target();
                Some(Ask::Match(MatchRequest {
                    score: [0, 1].map(|team| score[team] + gained[team] as u16),
                    target,
                }))
            });
        }
        asks
    }

    /// Whether each hand is thrown in, for when the two sides differ on more than the weakest.
    pub(super) fn idle_hands(&self) -> [Ask; 4] {
        self.context
            .deal
            .hands
            .map(|hand| Ask::ThrowIn(ThrowInRequest { hand }))
    }

    /// What the card just played proves.
    pub(super) fn last_inference(&self) -> Option<Ask> {
        let (_, Move::Card(card)) = self.reference.last? else {
            return None;
        };
        let round = &self.reference.round;
        let cards = if round.trick.is_empty() {
            &round.tricks.last()?.cards
        } else {
            &round.trick
        };
        Some(Ask::Infer(InferRequest {
            trump: round.trump,
            trick: cards[..cards.len() - 1].to_vec(),
            card,
            players: round.contract.players(),
        }))
    }

    pub(super) fn score_and_target(&self) -> ([u16; 2], u16) {
        let stakes = self.reference.round.stakes;
        (
            stakes.score.map(|points| points as u16),
            stakes.target as u16,
        )
    }

    fn bids_request(&self) -> Ask {
        let (score, target) = self.score_and_target();
        Ask::Bids(BidsRequest {
            dealer: self.reference.round.dealer,
            bids: self.reference.round.bids.to_vec(),
            score,
            target,
        })
    }

    fn next_request(&self, leader: Option<Seat>, trick: &[Card]) -> Ask {
        let round = &self.reference.round;
        Ask::Next(NextRequest {
            trump: round.trump,
            dealer: round.dealer,
            bids: round.bids.to_vec(),
            leader,
            trick: trick.to_vec(),
        })
    }

    /// A seat's cards in the order dealt, so that an engine cannot lean on a sorted hand.
    pub(super) fn held(&self, seat: Seat) -> Vec<Card> {
        let dealt = self.context.deal.hands[seat].into_iter();
        dealt
            .filter(|&card| self.reference.round.hands[seat].contains(card))
            .collect()
    }

    fn legal_request(&self, seat: Seat) -> Position {
        let round = &self.reference.round;
        Position {
            trump: round.trump,
            trick: round.trick.to_vec(),
            hand: self.held(seat),
            players: round.contract.players(),
        }
    }

    pub(super) fn move_request(&self, turn: Turn) -> Ask {
        let round = &self.reference.round;
        let (score, target) = self.score_and_target();
        let tricks = round.tricks.iter().map(|trick| FinishedTrick {
            leader: trick.leader,
            cards: trick.cards.to_vec(),
            winner: Some(trick.winner),
        });
        let view = SeatView {
            seat: turn.seat,
            phase: turn.phase,
            hand: self.held(turn.seat),
            trump: round.trump,
            trick: round.trick.to_vec(),
            players: Some(round.contract.players()),
            dealer: round.dealer,
            trump_card: self.context.deal.trump_card,
            score,
            target,
            bids: round.bids.to_vec(),
            tricks: tricks.collect(),
            cantes: round.cantes.to_vec(),
        };
        Ask::Move(MoveRequest {
            view,
            seed: Seed(self.bot_seed()),
            bot: None,
        })
    }
}
