//! What a client may send, and how a text frame becomes it.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::{Millis, PlayerId, Rating, Refusal, Score, TableId};
use crate::base::Seed;
use crate::builtin::cuatrola::{Card, Move, Seat};

#[derive(Clone, Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Request {
    Ping,
    Guest {
        name: Option<String>,
    },
    Register {
        username: Option<String>,
        email: Option<String>,
        password: String,
        name: Option<String>,
    },
    Login {
        login: String,
        password: String,
    },
    Resume {
        token: String,
    },
    Recover {
        login: String,
    },
    ResetPassword {
        code: String,
        password: String,
    },
    Profile {
        player: Option<PlayerId>,
    },
    EditProfile {
        name: Option<String>,
        avatar: Option<String>,
    },
    Search {
        target: u32,
    },
    CancelSearch,
    PlayNow,
    Tables {
        target: Option<u32>,
        offset: Option<u32>,
    },
    SeatQuote {
        table: TableId,
        seat: Seat,
    },
    Join {
        table: TableId,
        seat: Seat,
        rated: Option<bool>,
    },
    Watch {
        table: TableId,
    },
    Unwatch,
    CreateRoom {
        target: u32,
    },
    JoinRoom {
        code: String,
        seat: Option<Seat>,
    },
    RoomBot {
        seat: Seat,
        present: bool,
    },
    Ready {
        ready: Option<bool>,
    },
    Start,
    LeaveRoom,
    Play {
        r#move: Move,
        turn: Option<u32>,
    },
    LeaveQuote,
    Leave {
        cost: Option<Rating>,
    },
    Rematch {
        accept: bool,
    },
    Chat {
        text: String,
    },
    FindPlayers {
        name: String,
    },
    #[serde(rename = "friend_request")]
    Befriend {
        player: PlayerId,
    },
    FriendAccept {
        player: PlayerId,
    },
    FriendRemove {
        player: PlayerId,
    },
    Friends,
    GroupInvite {
        player: PlayerId,
    },
    GroupAccept {
        player: PlayerId,
    },
    GroupLeave,
    Ranking {
        by: Option<RankingOrder>,
        season: Option<u32>,
        offset: Option<u32>,
    },
    History {
        before: Option<TableId>,
    },
    Match {
        table: TableId,
    },
    Mute {
        player: PlayerId,
        minutes: u32,
        reason: String,
    },
    Suspend {
        player: PlayerId,
        minutes: Option<u32>,
        reason: String,
    },
    Pardon {
        player: PlayerId,
    },
    CloseSeason,
}

#[derive(Clone, Copy, Debug, Default, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum RankingOrder {
    #[default]
    Rating,
    Games,
}

/// Requests that only a server under test control obeys.
#[derive(Deserialize)]
#[serde(tag = "type")]
pub enum Control {
    #[serde(rename = "test.hello")]
    Hello,
    #[serde(rename = "test.advance")]
    Advance { ms: Millis },
    #[serde(rename = "test.deal")]
    Deal {
        hands: [[Card; 5]; 4],
        trump_card: Card,
    },
    #[serde(rename = "test.score")]
    Score { table: TableId, score: Score },
    #[serde(rename = "test.rating")]
    Rating { player: PlayerId, rating: i16 },
    #[serde(rename = "test.moderator")]
    Moderator { player: PlayerId },
    #[serde(rename = "test.outbox")]
    Outbox,
    #[serde(rename = "test.reseed")]
    Reseed { seed: Seed },
    #[serde(rename = "test.restart")]
    Restart,
}

pub enum Message {
    Request(Request),
    Control { token: String, control: Control },
}

/// What a reply repeats of its request.
#[derive(Clone, Debug, Default)]
pub struct Tag {
    pub re: Option<String>,
    pub id: Option<Value>,
}

/// A text frame, read as far as it makes sense.
pub struct Incoming {
    pub tag: Tag,
    pub message: Result<Message, Refusal>,
}

impl Incoming {
    pub fn parse(text: &str, deepest: usize) -> Self {
        let value: Value = match serde_json::from_str(text) {
            Ok(value) => value,
            Err(error) => return Self::unreadable(format!("not JSON: {error}")),
        };
        let tag = Tag {
            re: value["type"].as_str().map(str::to_owned),
            id: value
                .get("id")
                .filter(|id| id.is_number() || id.is_string())
                .cloned(),
        };
        let message = match &tag.re {
            _ if depth(&value) > deepest => Err(Refusal::TooDeep),
            None => Err(bad_request("a request is an object with a `type`")),
            Some(kind) if kind.starts_with("test.") => {
                let token = value["token"].as_str().unwrap_or_default().to_owned();
                Control::deserialize(value)
                    .map(|control| Message::Control { token, control })
                    .map_err(bad_request)
            }
            Some(_) => Request::deserialize(value)
                .map(Message::Request)
                .map_err(bad_request),
        };
        Self { tag, message }
    }

    pub fn unreadable(detail: impl ToString) -> Self {
        Self {
            tag: Tag::default(),
            message: Err(bad_request(detail)),
        }
    }
}

fn bad_request(detail: impl ToString) -> Refusal {
    Refusal::BadRequest {
        detail: detail.to_string(),
    }
}

/// The parser gives up at 128 levels, which bounds this recursion.
fn depth(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(depth).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(depth).max().unwrap_or(0),
        _ => 0,
    }
}
