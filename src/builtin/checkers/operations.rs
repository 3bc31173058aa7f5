//! The requests and replies of the adapter protocol.

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::board::{Position, Side};
use super::fen::Diagram;
use super::notation::Written;
use super::outcome::Outcome;
use crate::adapter::{Operation, op_of, parse_request};
use crate::base::Seed;

pub const START: &str = "checkers.start";
pub const LEGAL: &str = "checkers.legal";
pub const APPLY: &str = "checkers.apply";
pub const RESULT: &str = "checkers.result";
pub const PERFT: &str = "checkers.perft";
pub const MOVE: &str = "checkers.move";
pub const EVALUATE: &str = "checkers.evaluate";

pub fn all() -> Vec<Operation> {
    vec![
        Operation::new::<StartRequest, StartReply>(START, "The position in which a game starts."),
        Operation::new::<LegalRequest, LegalReply>(
            LEGAL,
            "The legal moves, and whether a capture is forced.",
        ),
        Operation::new::<ApplyRequest, ApplyReply>(APPLY, "The position after a legal move."),
        Operation::new::<ResultRequest, ResultReply>(
            RESULT,
            "Whether the game is over after some moves, and who won.",
        ),
        Operation::new::<PerftRequest, PerftReply>(
            PERFT,
            "How many move sequences of one length there are.",
        ),
        Operation::new::<MoveRequest, MoveReply>(MOVE, "A bot's move."),
        Operation::new::<EvaluateRequest, EvaluateReply>(
            EVALUATE,
            "What a position is worth to the side to move.",
        ),
    ]
}

/// Any request, validated.
pub enum Request {
    Start,
    Legal(LegalRequest),
    Apply(ApplyRequest),
    Result(ResultRequest),
    Perft(PerftRequest),
    Move(MoveRequest),
    Evaluate(EvaluateRequest),
}

impl Request {
    pub fn read(request: &Value) -> Result<Request, String> {
        match op_of(request) {
            START => Ok(Request::Start),
            LEGAL => parse_request(request).map(Request::Legal),
            APPLY => parse_request(request).map(Request::Apply),
            RESULT => parse_request(request).map(Request::Result),
            PERFT => parse_request(request).map(Request::Perft),
            MOVE => parse_request(request).map(Request::Move),
            EVALUATE => parse_request(request).map(Request::Evaluate),
            other => Err(format!("unknown operation `{other}`")),
        }
    }

    pub fn position(&self) -> Option<Position> {
        Some(match self {
            Request::Start => return None,
            Request::Legal(request) => request.fen,
            Request::Apply(request) => request.fen,
            Request::Result(request) => request.fen,
            Request::Perft(request) => request.fen,
            Request::Move(request) => request.view.fen,
            Request::Evaluate(request) => request.fen,
        })
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct StartRequest {}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct StartReply {
    /// The side that moves first.
    pub turn: Side,
    /// The squares of Black's men, in rising order.
    pub black: Vec<u8>,
    /// The squares of White's men, in rising order.
    pub white: Vec<u8>,
}

impl From<Position> for StartReply {
    fn from(position: Position) -> StartReply {
        let numbers = |side| {
            position
                .pieces(side)
                .into_iter()
                .map(|square| square.number())
                .collect()
        };
        StartReply {
            turn: position.turn,
            black: numbers(Side::Black),
            white: numbers(Side::White),
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LegalRequest {
    pub fen: Position,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LegalReply {
    /// In any order. No draw rule applies.
    pub moves: Vec<Written>,
    /// A capture must be made.
    pub forced: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ApplyRequest {
    pub fen: Position,
    #[serde(rename = "move")]
    pub played: Written,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ApplyReply {
    pub fen: Diagram,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ResultRequest {
    pub fen: Position,
    /// Single moves made before `fen` since the count toward a draw last restarted.
    #[serde(default)]
    pub quiet: u32,
    /// Legal moves to play from `fen` first, in order.
    #[serde(default)]
    pub moves: Vec<Written>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ResultReply {
    pub outcome: GameStatus,
}

/// Who has won, if the game is over.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum GameStatus {
    Playing,
    Black,
    White,
    Draw,
}

impl From<Option<Outcome>> for GameStatus {
    fn from(outcome: Option<Outcome>) -> GameStatus {
        match outcome.map(Outcome::winner) {
            None => GameStatus::Playing,
            Some(Some(Side::Black)) => GameStatus::Black,
            Some(Some(Side::White)) => GameStatus::White,
            Some(None) => GameStatus::Draw,
        }
    }
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PerftRequest {
    pub fen: Position,
    /// The length in single moves. A whole capture is one move, and no draw rule applies.
    pub depth: u32,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PerftReply {
    pub nodes: u64,
}

/// All that a bot knows. Checkers hides nothing.
#[derive(Clone, Copy, Serialize, Deserialize, JsonSchema)]
#[schemars(rename = "CheckersView")]
pub struct View {
    pub fen: Position,
    /// Single moves since the count toward a draw last restarted.
    #[serde(default)]
    pub quiet: u32,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MoveRequest {
    pub view: View,
    /// The only chance that the bot may use.
    #[serde(default)]
    pub seed: Seed,
    /// One of the names that `hello` listed. The built-in default is `grandmaster`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<String>,
    /// An injected clock: the milliseconds spent at each look. The last reading repeats.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub clock_ms: Vec<u64>,
    /// Think by the wall clock, in place of the node budget. The move may then vary between runs.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub realtime: bool,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MoveReply {
    #[serde(rename = "move")]
    pub chosen: Written,
    /// The move came from an opening book.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub book: Option<bool>,
    /// The deepest search that was finished.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub depth: Option<u32>,
    /// What that search found the move to be worth.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub score: Option<i32>,
    /// The positions that were searched.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub nodes: Option<u64>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct EvaluateRequest {
    pub fen: Position,
    /// Asks for the novice's noise under this seed too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
}

/// Each term is the mover's amount less the opponent's.
#[derive(Serialize, Deserialize, JsonSchema)]
pub struct EvaluateReply {
    pub men: i32,
    pub kings: i32,
    pub centre: i32,
    pub back_row: i32,
    pub mobility: i32,
    /// What the novice adds to the sum of the other terms.
    #[serde(default)]
    pub noise: i32,
}
