//! What the search did and found.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::subject::Find;
use crate::finding::Finding;
use crate::play::{Record, Stop};

/// What the search did, as reports have it.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Searched {
    /// The moves that were tried by the rule code, and those that the subject made.
    pub moves: u64,
    pub subject_moves: u64,
    /// The games that the engine's bots played, alone or among random players.
    pub bot_games: u64,
    /// Why it could change only the moves of the engine's own games.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub lack: Option<String>,
    /// Where the engine differs in an edited position, to which no way was found.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub unreached: Vec<Unreached>,
}

impl Searched {
    /// Another round may have found the way that one missed.
    pub fn drop_reached(&mut self, failures: &[Finding]) {
        (self.unreached).retain(|one| failures.iter().all(|found| found.decision != one.decision));
    }

    pub fn join(sum: &mut Option<Self>, more: Option<Self>) {
        if let Some(more) = more {
            let sum = sum.get_or_insert_default();
            sum.moves = sum.moves.saturating_add(more.moves);
            sum.subject_moves = sum.subject_moves.saturating_add(more.subject_moves);
            sum.bot_games = sum.bot_games.saturating_add(more.bot_games);
            sum.lack = sum.lack.take().or(more.lack);
            for one in more.unreached {
                if sum.unreached.iter().all(|old| old.decision != one.decision) {
                    sum.unreached.push(one);
                }
            }
        }
    }
}

/// A difference to which no way was found, as reports have it.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Unreached {
    pub decision: String,
    pub cause: String,
    pub record: Value,
}

#[derive(Default)]
pub struct RoundResult {
    pub searched: Searched,
    pub finds: Vec<Find>,
    /// The lowest value of each signal.
    pub lowest: Vec<f64>,
    /// What ended it, and in which game.
    pub stop: Option<(Stop, Option<Record>)>,
}
