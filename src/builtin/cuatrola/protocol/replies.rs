//! The replies. Their doc comments are the descriptions in the JSON Schema.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::InferRequest;
use crate::builtin::cuatrola::{Card, Cards, Deal, Move, Moves, Outcome, Reason, Seat, Suit, Team};

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LegalReply {
    /// In any order.
    pub cards: Vec<Card>,
    /// Compared only when given.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<Reason>,
}

impl From<(Cards, Reason)> for LegalReply {
    fn from((cards, reason): (Cards, Reason)) -> Self {
        Self {
            cards: cards.to_vec(),
            reason: Some(reason),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct AllowsReply {
    pub allowed: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct WinnerReply {
    /// The winning card's place in `trick`, from 0.
    pub index: usize,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MoveReply {
    #[serde(rename = "move")]
    pub chosen: Move,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct TurnReply {
    /// Null when nobody is asked, and play goes on.
    #[serde(default)]
    pub seat: Option<Seat>,
    /// What that seat may say, `pass` included, in any order.
    pub moves: Vec<Move>,
}

impl From<Option<(Seat, Moves)>> for TurnReply {
    fn from(turn: Option<(Seat, Moves)>) -> Self {
        Self {
            seat: turn.map(|(seat, _)| seat),
            moves: turn.iter().flat_map(|(_, moves)| moves.iter()).collect(),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NextReply {
    pub seat: Seat,
    /// Null when all four play.
    #[serde(default)]
    pub sitting_out: Option<Seat>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PointsReply {
    pub points: u32,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ScoreReply {
    /// By team: its cards, plus the bonus for the last trick.
    pub card_points: [u32; 2],
    pub cante_points: [u32; 2],
    pub match_points: [u32; 2],
}

impl From<Outcome> for ScoreReply {
    fn from(outcome: Outcome) -> Self {
        Self {
            card_points: outcome.card_points,
            cante_points: outcome.cante_points,
            match_points: outcome.match_points,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MatchReply {
    /// Null while the match goes on.
    #[serde(default)]
    pub winner: Option<Team>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ConstantsReply {
    /// The whole deck, in any order.
    pub cards: Vec<Card>,
    /// The scores that a match may be played to, lowest first.
    pub targets: Vec<u32>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct DealReply {
    pub dealer: Seat,
    /// By seat.
    pub hands: [Vec<Card>; 4],
    pub trump: Suit,
    /// The card that the dealer shows.
    #[serde(default)]
    pub trump_card: Option<Card>,
}

impl From<Deal> for DealReply {
    fn from(deal: Deal) -> Self {
        Self {
            dealer: deal.dealer,
            hands: deal.hands.map(Vec::from),
            trump: deal.trump,
            trump_card: deal.trump_card,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ThrowInReply {
    pub thrown_in: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct InferReply {
    /// The cards that the seat cannot hold, leaving out those on the table.
    pub cards: Vec<Card>,
    /// The suits of which it can hold no card.
    pub voids: Vec<Suit>,
}

impl InferReply {
    pub fn new(request: &InferRequest, ruled_out: Cards) -> Self {
        let elsewhere = request.elsewhere();
        let void = |&suit: &Suit| ruled_out.contains_all(elsewhere & Cards::of_suit(suit));
        Self {
            cards: (ruled_out & elsewhere).to_vec(),
            voids: Suit::ALL.into_iter().filter(void).collect(),
        }
    }
}
