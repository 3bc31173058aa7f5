//! What the server sends: replies first, then events.

use serde::{Deserialize, Serialize};

use super::{Millis, PlayerId, Rating, Refusal, Score, TableId};
use crate::base::Seed;
use crate::builtin::cuatrola::{Card, Move, Phase, Seat};
use crate::builtin::spanish::Suit;

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "type", rename_all = "snake_case")]
pub enum Event {
    Ok,
    Pong,
    Error {
        #[serde(flatten)]
        refusal: Refusal,
        message: String,
    },
    Welcome {
        #[serde(flatten)]
        profile: Box<Profile>,
        token: String,
    },
    Profile(Box<Profile>),
    Tables {
        tables: Vec<OpenTable>,
    },
    SeatQuote {
        team: usize,
        partner: SeatView,
        score: Score,
        rated: bool,
    },
    LeaveQuote {
        cost: Rating,
        warning: Option<LeaveWarning>,
        closes_table: bool,
    },
    Players {
        players: Vec<Standing>,
    },
    Friends {
        friends: Vec<Friend>,
    },
    Ranking {
        season: u32,
        players: Vec<Standing>,
    },
    History {
        matches: Vec<HistoryEntry>,
    },
    Match {
        table: TableId,
        ending: Ending,
        score: Score,
        seed: Seed,
        records: serde_json::Value,
    },
    Hello {
        offers: Vec<&'static str>,
    },
    Advanced {
        ms: Millis,
    },
    Outbox {
        mails: Vec<Mail>,
    },

    Table(Box<TableView>),
    Dealt {
        table: TableId,
        #[serde(flatten)]
        deal: DealView,
    },
    Turn {
        table: TableId,
        seat: Seat,
        turn: u32,
        phase: Phase,
        short: bool,
        limit_ms: Millis,
        remaining_ms: Millis,
        deadline: Millis,
        #[serde(skip_serializing_if = "Option::is_none")]
        legal: Option<Vec<Move>>,
    },
    Played {
        table: TableId,
        seat: Seat,
        r#move: Move,
        by: Mover,
    },
    Trick {
        table: TableId,
        winner: Seat,
    },
    HandOver {
        table: TableId,
        points: Score,
        score: Score,
    },
    Warning {
        table: TableId,
        seat: Seat,
        misses: u32,
        you: bool,
    },
    Connection {
        table: TableId,
        seat: Seat,
        connected: bool,
    },
    SeatLost {
        table: TableId,
        seat: Seat,
        player: PlayerId,
        reason: Departure,
    },
    SeatTaken {
        table: TableId,
        seat: Seat,
        player: PlayerId,
        name: String,
    },
    Spectators {
        table: TableId,
        count: usize,
    },
    MatchOver {
        table: TableId,
        ending: Ending,
        winner: Option<usize>,
        score: Score,
        seed: Seed,
    },
    Result(PlayerResult),
    RematchOffer {
        table: TableId,
        remaining_ms: Millis,
    },
    RematchAccepted {
        table: TableId,
        seat: Seat,
    },
    RematchOff {
        table: TableId,
        reason: RematchEnd,
    },
    /// No `window` means that any rating will do.
    Searching {
        target: u32,
        window: Option<u64>,
    },
    PlayNowReady,
    SearchCancelled,
    Room {
        code: String,
        target: u32,
        host: PlayerId,
        seats: Vec<SeatView>,
    },
    Friend(Friend),
    Presence {
        player: PlayerId,
        online: bool,
    },
    GroupInvite {
        player: PlayerId,
        name: String,
    },
    Group {
        leader: Option<PlayerId>,
        member: Option<PlayerId>,
    },
    Chat {
        table: TableId,
        seat: Seat,
        name: String,
        text: String,
    },
    Muted {
        until: Millis,
        reason: String,
    },
    SeasonReset(SeasonReset),
    /// The last frame of a connection.
    Closed {
        reason: CloseReason,
    },
}

impl From<Refusal> for Event {
    fn from(refusal: Refusal) -> Self {
        let message = refusal.to_string();
        Self::Error { refusal, message }
    }
}

/// What anybody may know of a player.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Standing {
    pub player: PlayerId,
    pub name: String,
    pub avatar: String,
    pub rating: Rating,
    pub league: League,
    pub wins: u32,
    pub losses: u32,
}

/// `username` and `email` are for their owner alone.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Profile {
    #[serde(flatten)]
    pub standing: Standing,
    pub guest: bool,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub username: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub email: Option<String>,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum SeatView {
    Empty,
    Bot,
    Person {
        player: PlayerId,
        name: String,
        avatar: String,
        connected: bool,
        /// At a table only.
        #[serde(skip_serializing_if = "Option::is_none")]
        misses: Option<u32>,
        /// In a room only.
        #[serde(skip_serializing_if = "Option::is_none")]
        ready: Option<bool>,
    },
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct OpenTable {
    pub table: TableId,
    pub target: u32,
    pub score: Score,
    pub seats: [SeatView; 4],
    pub spectators: usize,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TableView {
    #[serde(flatten)]
    pub summary: OpenTable,
    pub kind: Kind,
    #[serde(flatten)]
    pub deal: DealView,
    pub moves: Vec<SeatMove>,
}

/// A deal as one seat sees it. A spectator has no `seat` and an empty `hand`.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DealView {
    /// Counts the deals at this table, from 1.
    pub deal: u32,
    pub hand_index: u32,
    pub dealer: Seat,
    pub trump: Suit,
    pub trump_card: Option<Card>,
    pub seat: Option<Seat>,
    pub hand: Vec<Card>,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct SeatMove {
    pub seat: Seat,
    pub r#move: Move,
}

/// What one match meant for one person.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
pub struct PlayerResult {
    pub table: TableId,
    pub outcome: Outcome,
    pub rated: bool,
    pub change: Rating,
    pub rating: Rating,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct HistoryEntry {
    #[serde(flatten)]
    pub result: PlayerResult,
    pub kind: Kind,
    pub target: u32,
    /// None while the others play on.
    pub ending: Option<Ending>,
    pub settled_at: Millis,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Friend {
    pub player: PlayerId,
    pub name: String,
    pub state: Friendship,
    pub online: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct SeasonReset {
    pub season: u32,
    pub before: Rating,
    pub after: Rating,
}

#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct Mail {
    pub to: String,
    pub code: String,
}

/// Enums that are one word on the wire and in the database.
macro_rules! words {
    ($($(#[$note:meta])* $name:ident { $($word:ident),+ })+) => {$(
        $(#[$note])*
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum $name { $($word),+ }
    )+};
}

words! {
    Kind { Ranked, Private }
    League { Bronce, Plata, Oro, Platino, Diamante }
    Mover { Player, Timeout, Bot }
    Departure { Left, Inactive, Disconnected, Suspended }
    /// `Interrupted` is a match that a stop of the server cut short.
    Ending { Played, Forfeit, Cancelled, Interrupted }
    Outcome { Win, Loss, Void }
    LeaveWarning { LastFreeLeave, NoFreeLeaves }
    RematchEnd { Declined, Expired }
    /// As seen by the receiver of the frame.
    Friendship { None, Sent, Received, Friends }
    CloseReason { Replaced, Suspended, PasswordReset, FrameTooLarge, TooManyRequests, Restart }
}
