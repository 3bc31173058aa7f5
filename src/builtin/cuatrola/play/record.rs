//! A hand as a record: where it starts, how it ends, and which rule a wrong record breaks.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::{RefereedHand, Start};
use crate::adapter::{parse_request, to_reply};
use crate::base::Dice;
use crate::builtin::cuatrola::protocol::{USUAL_TARGET, stakes};
use crate::builtin::cuatrola::{
    Card, Cards, CuatrolaTable, Deal, Move, Moves, Phase, Seat, Suit, blame,
};
use crate::builtin::parts::{parsed, to_fields};
use crate::play::{Breach, LineUp, Party, Record, RecordedMove, Recording};

/// A match is far shorter, and a sum of two such scores still fits its type.
const HIGHEST_TARGET: u16 = 10_000;

#[derive(Serialize, Deserialize)]
struct Setup {
    /// The hand's index in its match.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    hand: Option<u32>,
    dealer: Option<Seat>,
    trump: Option<Suit>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    trump_card: Option<Card>,
    target: Option<u16>,
    score: Option<[u16; 2]>,
    hands: Option<Vec<Vec<Card>>>,
}

#[derive(Clone, Copy, Default)]
pub struct Origin {
    hand: Option<u32>,
    /// The seed of a record whose cards are not that seed's deal.
    false_seed: Option<u64>,
}

impl<'a> RefereedHand<'a> {
    pub fn resumed(table: &'a CuatrolaTable, record: &Record) -> Result<Self, String> {
        let setup: Setup = parse_request(&Value::Object(record.setup.clone()))?;
        let seed = record.seed.map(|seed| seed.0);
        let index = setup.hand.unwrap_or(0).into();
        let seeded = seed.map(|seed| Deal::from_seed(seed, index));
        let deal = setup.deal(seeded, index)?;
        let differs = |seeded: Deal| {
            (seeded.sets(), seeded.trump, seeded.dealer) != (deal.sets(), deal.trump, deal.dealer)
        };
        let origin = Origin {
            hand: setup.hand,
            false_seed: seed.filter(|_| seeded.is_some_and(differs)),
        };

        let (score, target) = (
            setup.score.unwrap_or_default(),
            setup.target.unwrap_or(USUAL_TARGET),
        );
        if target > HIGHEST_TARGET || score.iter().any(|&points| points >= target) {
            return Err(format!(
                "each `score` must be below `target`, which is at most {HIGHEST_TARGET}"
            ));
        }
        let start = Start {
            table,
            deal,
            origin,
        };
        let no_bots = LineUp::new(Vec::new(), Dice::new(0));
        Ok(Self::at(start, stakes(score, target), no_bots))
    }
}

impl Recording for RefereedHand<'_> {
    fn setup(&self) -> Map<String, Value> {
        let (score, target) = self.score_and_target();
        to_fields(&Setup {
            hand: self.context.origin.hand,
            dealer: Some(self.context.deal.dealer),
            trump: Some(self.context.deal.trump),
            trump_card: self.context.deal.trump_card,
            target: Some(target),
            score: Some(score),
            hands: Some(self.context.deal.hands.map(Vec::from).into()),
        })
    }

    fn result(&self) -> Value {
        to_reply(&self.reference.round.outcome(&self.context.table.reference))
    }

    fn blame_result(&self, field: &str) -> Option<String> {
        let decision = match field {
            _ if self.reference.round.thrown_in => "deal.throw-in",
            "tricks" => "trick.highest-card",
            "card_points" => "deck.points",
            "cante_points" => "cante.values",
            _ => blame::winning_rule(self.reference.round.contract.bid),
        };
        Some(decision.to_owned())
    }

    fn scores(&self) -> Option<Vec<f64>> {
        let points = self
            .reference
            .round
            .outcome(&self.context.table.reference)
            .match_points;
        Some(Seat::ALL.map(|seat| f64::from(points[seat.team()])).into())
    }

    /// A game of somebody else's may not log passes at all, nor the cantes that were let go.
    fn implied(&self, next: &RecordedMove, record: &Record) -> Option<Value> {
        let turn = self
            .reference
            .round
            .turn
            .filter(|turn| turn.phase != Phase::Play)?;
        let is_card = matches!(parsed(&next.notation), Some(Move::Card(_)));
        let by_another = next.seat.is_some_and(|seat| seat != turn.seat.index());
        let logs_passes = || {
            record
                .moves
                .iter()
                .any(|made| parsed(&made.notation) == Some(Move::PASS))
        };
        let implied =
            (is_card && turn.phase == Phase::Cante) || ((is_card || by_another) && !logs_passes());
        implied.then(|| to_reply(&Move::PASS))
    }

    fn blame_record(&self, claim: &RecordedMove) -> Option<String> {
        let (rules, round) = (&self.context.table.reference, &self.reference.round);
        let Some(turn) = round.turn else {
            return Some(
                if round.thrown_in {
                    "deal.throw-in"
                } else {
                    "play.order"
                }
                .to_owned(),
            );
        };
        let listed = claim.legal.iter().flatten().filter_map(parsed);
        let listed: Moves = listed.collect();
        let decision = match (claim.seat.map(Seat::new), turn.phase) {
            (Some(seat), _) if claim.seat != Some(turn.seat.index()) => {
                self.barred_by(turn, seat, parsed(&claim.notation)?)
            }
            (_, Phase::Bid) => blame::wrong_bid_set(
                rules,
                round.dealer,
                &round.bids,
                round.stakes,
                Some((turn.seat, listed)),
            ),
            (_, Phase::Cante) => {
                blame::wrong_cantes(rules, &round.singing(), Some((turn.seat, listed)))
            }
            (_, Phase::Play) => {
                let hand: Cards = round.hands[turn.seat];
                blame::broken_duty(rules, round.trump, &round.trick, hand, listed.cards())
            }
        };
        Some(decision.to_owned())
    }

    fn doubt(&self) -> Option<Breach> {
        let Origin { hand, false_seed } = self.context.origin;
        let (seed, hand) = (false_seed?, hand.unwrap_or(0));
        let cause = format!("the record's cards are not hand {hand} of seed {seed}");
        Some(Breach::new("deal.shuffle", cause).by(Party::Record))
    }
}

impl Setup {
    /// The cards that a record lists count for more than its seed.
    fn deal(&self, seeded: Option<Deal>, index: u64) -> Result<Deal, String> {
        const NO_DEAL: &str = "a record needs a `seed`, or `hands` and `trump`";
        let hands = self
            .hands
            .clone()
            .or(seeded.map(|deal| deal.hands.map(Vec::from).into()));
        let trump = self
            .trump
            .or(self.trump_card.map(Card::suit))
            .or(seeded.map(|deal| deal.trump));
        let (hands, trump) = hands.zip(trump).ok_or(NO_DEAL)?;
        let dealer = self
            .dealer
            .unwrap_or(Seat::new((index % 4) as usize).after(3));
        let mut deal = Deal::from_hands(&hands, dealer, trump, self.trump_card)?;
        if let Some(seeded) = seeded.filter(|seeded| {
            (seeded.sets(), seeded.trump, seeded.dealer) == (deal.sets(), trump, dealer)
        }) {
            deal.trump_card = deal.trump_card.or(seeded.trump_card);
        }
        Ok(deal)
    }
}
