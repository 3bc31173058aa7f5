//! The operations that belong to no one game: `hello`, and the general operations through
//! which an adapter plays a game of its own. Their doc comments are the descriptions in the JSON Schema.

use std::sync::LazyLock;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::adapter::Operation;
use crate::base::Seed;

pub const VERSION: u32 = 1;

/// The highest `max_moves` that is honoured.
pub const MOST_MOVES: u32 = 100_000;

pub const HELLO: &str = "hello";
pub const NEW: &str = "game.new";
pub const LEGAL: &str = "game.legal";
pub const APPLY: &str = "game.apply";
pub const VIEW: &str = "game.view";
pub const RESULT: &str = "game.result";
pub const MOVE: &str = "game.move";
pub const POSITION: &str = "game.position";
pub const PLAY: &str = "game.play";
pub const READ: &str = "game.read";

/// With these a game is played one position at a time. Without them, it takes [`PLAY`].
pub const STEPWISE: [&str; 3] = [NEW, LEGAL, APPLY];

/// Whether an adapter that `offers` these operations can play a game step by step. One that lists
/// no moves must tell when play is over.
pub fn is_stepwise(offers: impl Fn(&str) -> bool) -> bool {
    offers(NEW) && offers(APPLY) && (offers(LEGAL) || offers(RESULT))
}

/// A seat is a number below this.
pub const MOST_SEATS: usize = 256;

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct HelloRequest {
    /// The version of the protocol, which is 1.
    pub protocol: u32,
    /// By id, the value in force of each decision of the documents that has one. An engine that reads them follows `--set` and `--profile`.
    #[serde(default)]
    pub values: Map<String, Value>,
}

#[derive(Default, Serialize, Deserialize, JsonSchema)]
pub struct HelloReply {
    /// What reports call the adapter.
    #[serde(default)]
    pub name: String,
    /// The operations that it implements. Tests that need another are skipped.
    pub ops: Vec<String>,
    /// The names that a request for a move may give in its `bot` field, from the weakest.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bots: Option<Vec<String>>,
    /// Its `game.play` lets a request's `players` make the moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seats_players: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NewRequest {
    /// The name after `--game` or in the documents, or else `own`. For an adapter that serves several games.
    pub game: String,
    /// Decides every shuffle and roll of the game.
    pub seed: Seed,
    /// For this game alone, the values of the decisions that vary. They stand in place of those of `hello`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub values: Map<String, Value>,
    /// Start here, and use the seed only for later chance. It is sent only if `game.position` is offered, and an adapter may refuse it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Value>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct NewReply {
    /// Any JSON that holds the whole game, chance included. It is sent back unchanged.
    pub state: Value,
    #[serde(flatten)]
    pub facts: Facts,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Facts {
    /// How many seats play. Without it, views are asked for up to the highest seat seen on turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seats: Option<u8>,
    /// A game still going after this many moves is reported as endless. The default is 2,000.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    #[schemars(range(max = MOST_MOVES))]
    pub max_moves: Option<u32>,
    /// The game may be watched. A view is then asked for with `seat: null` too.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub spectators: Option<bool>,
    /// The engine does not check its moves, so it is offered no illegal one.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub trusts_moves: Option<bool>,
    /// Whether the engine can start from a `position`. One that says so must not refuse them all.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub loads: Option<bool>,
    /// The engine takes a move that names its seat, as `{"$seat": 1, "$move": …}`, and refuses it if that seat is not on turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub any_seat: Option<bool>,
    /// False in a reply to `game.play` whose steps have a `result` in place of `moves`. The documents then choose the moves.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub lists_moves: Option<bool>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
#[serde(untagged)]
pub enum OnTurn {
    One(u8),
    Several(Vec<u8>),
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ReadRequest {
    pub game: String,
    /// A file that holds none of Renuncio's own records.
    pub text: String,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ReadReply {
    /// The games that it tells of.
    pub records: Vec<Value>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct StateRequest {
    pub state: Value,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct LegalReply {
    /// The seat on turn, from 0, or a list of them. Not needed once the game is over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<OnTurn>,
    /// Its legal moves, each as any JSON, in which `{"$min": 2, "$max": 9}` stands for each whole number. While several seats are on turn, each is `{"$seat": 1, "$move": …}`. Empty once the game is over.
    pub moves: Vec<Value>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ApplyRequest {
    pub state: Value,
    /// The move of the seat on turn. One that is not legal must be refused with `error`.
    #[serde(rename = "move")]
    pub chosen: Value,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ApplyReply {
    /// The state after the move.
    pub state: Value,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ViewRequest {
    pub state: Value,
    /// Null for a spectator.
    pub seat: Option<u8>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ViewReply {
    /// What the game shows this seat, as any JSON.
    pub view: Value,
    /// What this seat must not know, such as the cards of the others. None may appear in `view`. Lists inside it are searched item by item.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden: Option<Vec<Value>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct ResultReply {
    /// The outcome, as any JSON, or null while the game goes on.
    #[serde(default)]
    pub result: Value,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MoveRequest {
    /// What `game.view` gave for the seat on turn. The bot sees nothing else.
    pub view: Value,
    pub seat: u8,
    /// The only chance that the bot may use.
    pub seed: Seed,
    /// The legal moves.
    #[serde(default)]
    pub moves: Vec<Value>,
    /// One of the bots that `hello` listed, if `--bots` named it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct MoveReply {
    #[serde(rename = "move")]
    pub chosen: Value,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PositionReply {
    /// The state as plain JSON, in the words of the rules document. Its `seat` is the seat on turn.
    pub position: Value,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PlayRequest {
    /// The name after `--game` or in the documents, or else `own`.
    #[serde(default)]
    pub game: String,
    /// Decides every shuffle and roll, and the moves that the adapter chooses.
    pub seed: Seed,
    /// For this game alone, the values of the decisions that vary. They stand in place of those of `hello`.
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    pub values: Map<String, Value>,
    /// Stop once this many moves have been made in all.
    pub limit: u32,
    /// Make these first. One that is not legal must be refused with `error`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub moves: Vec<Value>,
    /// The steps in which the first so many of `moves` are made are known already, and may be left out of the reply.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skip_steps: Option<u32>,
    /// Start here, and use the seed only for later chance. An adapter may refuse it.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Value>,
    /// Give each step its `views`, if you can.
    #[serde(default)]
    pub views: bool,
    /// Give each step its `bots`, or its `bot`, if you can.
    #[serde(default)]
    pub bots: bool,
    /// Leave these out of `bots`, as they are slow.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub skip_bots: Vec<String>,
    /// Offer each of these illegal moves on the way through `moves`, and reply with `attempts` and an empty `steps`. It is sent only after a reply that gave `takes_attempts`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<IllegalMove>,
    /// Who moves after `moves`, by seat and repeated around the table: one of the bots that `hello` listed, or `random` for even chances. It is sent only if `hello` gave `seats_players`.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub players: Vec<String>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct IllegalMove {
    /// How many of the request's `moves` come before it.
    pub after: u32,
    #[serde(rename = "move")]
    pub chosen: Value,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct Attempted {
    /// The engine made the move.
    #[serde(default)]
    pub accepted: bool,
    /// If a refusal changed the game: its `position` and `moves` before.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub before: Option<Value>,
    /// The same afterwards, or an `error` if they cannot be told.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub after: Option<Value>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PlayReply {
    /// One for each position, from the first to the last.
    pub steps: Vec<PlayStep>,
    /// The outcome, as any JSON, or null if the game was cut short.
    #[serde(default)]
    pub result: Value,
    /// The request's `skip_steps`, if that many steps are left out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub skipped_steps: Option<u32>,
    /// The game did start from the request's `position`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub from_position: Option<bool>,
    /// The bots of this game, if they are not those that `hello` listed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bots: Option<Vec<String>>,
    /// A request may have `attempts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub takes_attempts: Option<bool>,
    /// What came of each of the request's `attempts`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub attempts: Option<Vec<Attempted>>,
    #[serde(flatten)]
    pub facts: Facts,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct PlayStep {
    /// The seat on turn, from 0, or a list of them. Not needed once the game is over.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<OnTurn>,
    /// Its legal moves, as `game.legal` gives them. Empty once the game is over. Left out with `lists_moves: false`.
    #[serde(default)]
    pub moves: Vec<Value>,
    /// With `lists_moves: false`, the outcome, or null while the game goes on.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
    /// The position as plain JSON, in the words of the rules document.
    #[serde(default)]
    pub position: Value,
    /// The move that was made here. The last step has none.
    #[serde(default, rename = "move", skip_serializing_if = "Option::is_none")]
    pub chosen: Option<Value>,
    /// What each seat is shown here, and a spectator if the game has `spectators`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub views: Option<Vec<SeatView>>,
    /// The move that the only bot, or the strongest, would make here.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bot: Option<Value>,
    /// By each bot's name: `{move}` with the move that it would make here, or `{error}`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub bots: Option<Map<String, Value>>,
}

#[derive(Serialize, Deserialize, JsonSchema)]
pub struct SeatView {
    /// Null for a spectator.
    pub seat: Option<u8>,
    /// What the game shows this seat, as any JSON.
    pub view: Value,
    /// What this seat must not know.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden: Option<Vec<Value>>,
}

/// Whether a reply to [`PLAY`] has the right types. Reading it as a [`PlayReply`] would copy every
/// position of the game.
fn check_play_reply(reply: &Value) -> Result<(), String> {
    let is_seat = |seat: &Value| {
        seat.is_null()
            || seat
                .as_f64()
                .is_some_and(|seat| seat.fract() == 0.0 && (0.0..MOST_SEATS as f64).contains(&seat))
    };
    let is_view = |view: &Value| {
        is_seat(&view["seat"])
            && view.get("view").is_some()
            && (view["hidden"].is_array() || view["hidden"].is_null())
    };
    let has_views = |views: &Value| {
        views.is_null()
            || views
                .as_array()
                .is_some_and(|views| views.iter().all(is_view))
    };
    let steps = reply["steps"].as_array().ok_or("`steps` must be a list")?;
    for (index, step) in steps.iter().enumerate() {
        let flaw = match step {
            _ if !step["moves"].is_array() && reply["lists_moves"] != false => "a list of `moves`",
            _ if !step["seat"]
                .as_array()
                .map_or(is_seat(&step["seat"]), |seats| seats.iter().all(is_seat)) =>
            {
                "a `seat` from 0 to 255"
            }
            _ if !has_views(&step["views"]) => "`views` that is a list of `{seat, view, hidden}`",
            _ => continue,
        };
        return Err(format!("`steps[{index}]` needs {flaw}"));
    }
    let facts = [
        "seats",
        "max_moves",
        "spectators",
        "trusts_moves",
        "loads",
        "any_seat",
        "lists_moves",
    ]
    .map(|key| (key.to_owned(), reply[key].clone()));
    crate::adapter::parse_request::<Facts>(&facts.into_iter().collect()).map(drop)
}

/// `hello` and the general operations.
pub fn operations() -> &'static [Operation] {
    static OPERATIONS: LazyLock<Vec<Operation>> = LazyLock::new(|| {
        let general = [
            Operation::new::<HelloRequest, HelloReply>(HELLO, "What the adapter implements."),
            Operation::new::<NewRequest, NewReply>(NEW, "The state in which a seed's game starts."),
            Operation::new::<StateRequest, LegalReply>(LEGAL, "Who is on turn, and their moves."),
            Operation::new::<ApplyRequest, ApplyReply>(APPLY, "The state after a move."),
            Operation::new::<ViewRequest, ViewReply>(VIEW, "What one seat sees, and must not see."),
            Operation::new::<StateRequest, ResultReply>(RESULT, "How the game ended."),
            Operation::new::<MoveRequest, MoveReply>(MOVE, "A bot's move, from a view."),
            Operation::new::<StateRequest, PositionReply>(
                POSITION,
                "A state as a position. Without this, the state is the position.",
            ),
            Operation {
                check_reply: check_play_reply,
                ..Operation::new::<PlayRequest, PlayReply>(PLAY, "A whole game in one request.")
            },
            Operation::new::<ReadRequest, ReadReply>(READ, "The game's own log as records."),
        ];
        general.into()
    });
    &OPERATIONS
}
