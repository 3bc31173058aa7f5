//! What the core asks a database to keep, and to look up.
//!
//! Accounts and friendships are also held in memory. Matches, rankings and mail only grow, so they
//! live in the database alone and are read with a [`Query`].

use serde::{Deserialize, Serialize};
use unicode_normalization::UnicodeNormalization;
use unicode_normalization::char::is_combining_mark;

use super::entropy::SecretDigest;
use super::game::PlayedHand;
use super::protocol::{
    Ending, Kind, Mail, Millis, PlayerId, PlayerResult, RankingOrder, Rating, Score, SeasonReset,
    TableId,
};
use crate::base::Seed;

#[derive(Clone, Debug, PartialEq)]
pub struct Account {
    pub id: PlayerId,
    pub name: String,
    pub avatar: String,
    pub username: Option<String>,
    pub email: Option<String>,
    /// A guest has none.
    pub password_hash: Option<String>,
    pub token: Option<SecretDigest>,
    pub recovery: Option<Recovery>,
    pub rating: Rating,
    pub wins: u32,
    pub losses: u32,
    /// When this player last left tables of bots in their first half, oldest first.
    pub early_leaves: Vec<Millis>,
    /// When a guest's last connection ended. None while it is connected.
    pub idle_since: Option<Millis>,
    pub mute: Option<Sanction>,
    pub suspension: Option<Sanction>,
    /// Resets that the player has yet to be told of.
    pub season_resets: Vec<SeasonReset>,
}

impl Account {
    pub fn is_guest(&self) -> bool {
        self.password_hash.is_none()
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Recovery {
    pub code: SecretDigest,
    pub until: Millis,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sanction {
    /// None is for good.
    pub until: Option<Millis>,
    pub reason: String,
}

#[derive(Clone, Copy, Debug)]
pub struct FriendLink {
    pub asker: PlayerId,
    pub asked: PlayerId,
    pub accepted: bool,
}

/// All that a core starts from.
#[derive(Debug)]
pub struct Saved {
    pub accounts: Vec<Account>,
    pub friendships: Vec<FriendLink>,
    pub season: u32,
    /// The highest numbers ever given, or 0.
    pub last_player: u32,
    pub last_table: u32,
}

/// The changes of one step are stored in their order, all or none.
#[derive(Debug)]
pub enum Change {
    Account(Box<Account>),
    /// Takes the account's results and friendships with it.
    AccountDeleted(PlayerId),
    Friendship(FriendLink),
    FriendshipEnded(PlayerId, PlayerId),
    MatchStarted {
        table: TableId,
        kind: Kind,
        target: u32,
        at: Millis,
    },
    MatchEnded {
        table: TableId,
        ending: Ending,
        score: Score,
        seed: Seed,
        hands: Vec<PlayedHand>,
    },
    Result {
        player: PlayerId,
        result: PlayerResult,
        at: Millis,
    },
    /// Takes the snapshot of the ranking as it stands.
    SeasonClosed {
        season: u32,
        at: Millis,
    },
    Mail {
        mail: Mail,
        at: Millis,
    },
}

/// Each sees every change made before it, and is answered with the frame to send.
#[derive(Debug)]
pub enum Query {
    Players {
        name: String,
    },
    Ranking {
        by: RankingOrder,
        season: u32,
        closed: bool,
        offset: u32,
    },
    History {
        player: PlayerId,
        before: Option<TableId>,
    },
    Match {
        player: PlayerId,
        table: TableId,
    },
    Outbox,
}

/// A name as it is searched for: `José` is found by `jose`.
pub fn fold(name: &str) -> String {
    let letters = name
        .trim()
        .nfkd()
        .filter(|&letter| !is_combining_mark(letter));
    letters.flat_map(char::to_lowercase).collect()
}
