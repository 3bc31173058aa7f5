//! Every reason for which a request is refused. The variant's name, in snake case, is its `code`.

use serde::Serialize;

use super::{Millis, Rating};

#[derive(Clone, Debug, PartialEq, Serialize, thiserror::Error)]
#[serde(tag = "code", rename_all = "snake_case")]
pub enum Refusal {
    #[error("{detail}")]
    BadRequest {
        #[serde(skip)]
        detail: String,
    },
    #[error("the request is nested too deeply")]
    TooDeep,
    #[error("you have no right to do that")]
    Forbidden,
    #[error("the clock of this server is not virtual")]
    RealClock,

    #[error("sign in first")]
    NotSignedIn,
    #[error("this connection is already signed in")]
    AlreadySignedIn,
    #[error("an account needs a username or an email")]
    LoginNeeded,
    #[error("a username has {shortest} to {longest} letters, digits, dots, hyphens or underscores")]
    BadUsername { shortest: usize, longest: usize },
    #[error("that is not an email address")]
    BadEmail,
    #[error("a password has at least {shortest} characters")]
    BadPassword { shortest: usize },
    #[error("write 1 to {longest} characters, on one line and with no control characters")]
    BadText { longest: usize },
    #[error("choose a picture of the gallery")]
    BadAvatar { gallery: Vec<String> },
    #[error("that username is taken")]
    UsernameTaken,
    #[error("that email is taken")]
    EmailTaken,
    #[error("wrong login, password, token or code")]
    BadCredentials,
    #[error("too many wrong passwords: try again later")]
    TooManyAttempts { until: Millis },
    #[error("this account is suspended")]
    Suspended {
        until: Option<Millis>,
        reason: String,
    },
    #[error("there is no such player")]
    NoSuchPlayer,

    #[error("no match is played to that target")]
    BadTarget { targets: [u32; 2] },
    #[error("you have a match in progress")]
    InMatch,
    #[error("you are already searching")]
    AlreadySearching,
    #[error("you are in a room")]
    InRoom,
    #[error("you are not searching")]
    NotSearching,
    #[error("it is too early to play now")]
    TooEarly,
    #[error("your group is searching")]
    GroupSearching,
    #[error("only the leader of the group may do that")]
    NotLeader,
    #[error("the other player is offline or busy")]
    PartnerUnavailable,

    #[error("there is no such table")]
    NoSuchTable,
    #[error("that table is private")]
    PrivateTable,
    #[error("that seat is taken")]
    SeatTaken,
    #[error("you left that table")]
    LeftTable,
    #[error("the terms are no longer those that you confirmed")]
    QuoteChanged {
        #[serde(skip_serializing_if = "Option::is_none")]
        cost: Option<Rating>,
    },
    #[error("you are not watching a table")]
    NotWatching,
    #[error("that table has no room for another spectator")]
    TooManySpectators,

    #[error("no room has that code")]
    NoSuchRoom,
    #[error("the room is full")]
    RoomFull,
    #[error("you are not in a room")]
    NotInRoom,
    #[error("only the host may do that")]
    NotHost,
    #[error("a seat is empty")]
    EmptySeat,
    #[error("somebody is not ready")]
    NotReady,

    #[error("you have no seat")]
    NotSeated,
    #[error("it is not your turn")]
    NotYourTurn,
    #[error("that turn is over")]
    StaleTurn,
    #[error("the rules do not allow that move")]
    IllegalMove { reason: &'static str },
    #[error("no rematch is on offer")]
    NoRematch,
    #[error("a moderator has muted you")]
    Muted { until: Millis, reason: String },
    #[error("a mute lasts at least {minutes} minutes")]
    MuteTooShort { minutes: Millis },

    #[error("there is already a request or a friendship between you")]
    AlreadyAsked,
    #[error("that player has not asked you")]
    NotAsked,
    #[error("that player is not your friend")]
    NotFriends,
    #[error("one of you has too many friends and requests")]
    TooManyFriends,
    #[error("one of you is already in a group")]
    InGroup,
    #[error("you are not in a group")]
    NotInGroup,

    #[error("there is no such season")]
    NoSuchSeason,
    #[error("you have no finished match with that number")]
    NoSuchMatch,
}
