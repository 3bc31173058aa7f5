//! What can be said of an outside engine's game besides what the referee compares.

use serde_json::Value;

use super::general::GeneralCheck;
use super::rules::View;
use super::stop::{Breach, Exchange, Stop};

/// A game whose judging goes on after a breach, and whose earlier positions can still be asked about.
pub trait Reviewed {
    /// The breaches that did not stop play, the first of each fault.
    fn noted(&self) -> Vec<Noted>;

    /// Asks the bots at each turn, and in an inspected game starts the engine from its positions.
    fn review(&self) -> Result<Review, Stop>;

    /// Illegal moves that are worth trying, in lists of one sort, each with the likeliest first.
    fn illegal_moves(&self) -> Result<Vec<Vec<Attempt>>, Stop>;

    /// The attempt as its position would write it, unless it is legal there or means nothing.
    fn fitted(&self, attempt: Attempt) -> Option<Attempt>;

    /// About how many attempts a game can afford.
    fn most_attempts(&self) -> usize;

    /// Offers each move, and gives those that were not refused as they should be.
    fn attempt_all(&self, attempts: &[Attempt]) -> Result<Vec<Lapse>, Stop>;
}

/// A game whose documents say what each viewer may know.
pub trait Secrecy {
    fn may_know(&self, viewer: Option<usize>) -> Result<Option<Value>, Stop>;

    /// How these views, or the bot's move, go beyond that. It is asked in each position, in order.
    fn leak(&self, views: &[(Option<usize>, View)]) -> Result<Vec<Breach>, Stop>;

    /// How often [`Self::leak`] has dealt the secrets anew.
    fn redeals(&self) -> u64;
}

pub struct Noted {
    /// How many moves had been made.
    pub after: usize,
    pub position: Option<Value>,
    pub breach: Breach,
}

#[derive(Default)]
pub struct Review {
    pub breaches: Vec<Noted>,
    /// How often each check was made.
    pub checked: Vec<(GeneralCheck, u64)>,
    pub bots: Vec<Consulted>,
    /// The engine refused every position, for this reason. It fails if it loads none in a whole run.
    pub failed_load: Option<Breach>,
}

/// How far one of the engine's bots was asked.
#[derive(Clone, Debug, Default)]
pub struct Consulted {
    pub name: String,
    pub answers: u64,
    /// The turns at which it gave none.
    pub missed: u64,
}

/// A move that is not legal after so many moves.
#[derive(Clone, Debug, PartialEq)]
pub struct Attempt {
    pub after: usize,
    pub offer: Value,
}

pub struct Lapse {
    pub attempt: Attempt,
    /// What the refusal changed. With none, the move was accepted.
    pub change: Option<String>,
    /// The decision that forbids the move.
    pub forbidder: Option<String>,
    pub seat: Option<usize>,
    pub legal: Vec<Value>,
    pub position: Option<Value>,
    pub exchange: Exchange,
}
