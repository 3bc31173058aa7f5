//! Cuatrola's operations in the adapter protocol. A request is checked once, in [`Ask::parse`].

mod answer;
mod referee;
mod replies;
mod requests;
mod view;

pub use answer::{answer, bot_move};
pub use referee::referee;
pub use replies::*;
pub use requests::*;
pub use view::{FinishedTrick, MoveRequest, SeatView};

use serde::Serialize;
use serde_json::Value;

use crate::adapter::{Operation, op_of, parse_request, to_reply};

/// What types alone cannot say about a request.
pub trait Sound {
    fn check(&self) -> Result<(), String> {
        Ok(())
    }
}

macro_rules! operations {
    ($($variant:ident $name:literal: $request:ty => $reply:ty, $summary:literal;)*) => {
        #[derive(Clone, Debug, Serialize)]
        #[serde(tag = "op")]
        pub enum Ask {
            $(#[serde(rename = $name)] $variant($request),)*
        }

        impl Ask {
            pub fn parse(request: &Value) -> Result<Self, String> {
                match op_of(request) {
                    $($name => {
                        let fields: $request = parse_request(request)?;
                        fields.check().map(|()| Self::$variant(fields))
                    })*
                    other => Err(format!("unknown operation `{other}`")),
                }
            }
        }

        pub fn operations() -> Vec<Operation> {
            vec![$(Operation::new::<$request, $reply>($name, $summary),)*]
        }
    };
}

operations! {
    Legal "cuatrola.legal": Position => LegalReply, "The cards that may be played.";
    Allows "cuatrola.allows": AllowsRequest => AllowsReply, "Whether one card may be played.";
    Winner "cuatrola.winner": WinnerRequest => WinnerReply, "The card that is winning a trick.";
    Move "cuatrola.move": MoveRequest => MoveReply, "A bot's bid, card or cante.";
    Bids "cuatrola.bids": BidsRequest => TurnReply, "Who bids next, and what that seat may say.";
    Cantes "cuatrola.cantes": CantesRequest => TurnReply, "Who is asked for a cante after a trick, and its moves.";
    Next "cuatrola.next": NextRequest => NextReply, "Who plays the next card.";
    Points "cuatrola.points": PointsRequest => PointsReply, "What some cards are worth.";
    Score "cuatrola.score": ScoreRequest => ScoreReply, "The score of a finished hand.";
    Match "cuatrola.match": MatchRequest => MatchReply, "Whether a pair has won the match.";
    Constants "cuatrola.constants": ConstantsRequest => ConstantsReply, "The deck, and the targets on offer.";
    Deal "cuatrola.deal": DealRequest => DealReply, "The hands and the trump that a shuffled deck gives.";
    Shuffle "cuatrola.shuffle": ShuffleRequest => DealReply, "The deal of a seed.";
    ThrowIn "cuatrola.throw_in": ThrowInRequest => ThrowInReply, "Whether a hand is too weak to be played.";
    Infer "cuatrola.infer": InferRequest => InferReply, "What a card proves about the hand that played it.";
}

impl Ask {
    pub fn to_value(&self) -> Value {
        to_reply(self)
    }
}
