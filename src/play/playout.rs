//! A game in progress as the commands know it, whatever its types. Moves cross these traits as JSON.
//!
//! [`Referee`](super::Referee) is the one [`Playout`]. The traits beside it are what a game may add,
//! and all is optional but a record's result and the request to a bot.

use serde_json::{Map, Value};

use super::phrase::Phrase;
use super::picture::Picture;
use super::record::{Record, RecordedMove};
use super::review::{Reviewed, Secrecy};
use super::rules::View;
use super::stop::{Breach, Exchange, Party, Stop};
use crate::code::Answers;

pub trait Playout: Recording + Narration + Probing + Counting {
    fn seats(&self) -> usize;

    /// The seat to move, or `None` once play is over.
    fn seat(&self) -> Option<usize>;

    /// It has the seat to move, and any others that may move first.
    fn seats_on_turn(&self) -> Vec<usize>;

    /// Each names its seat if several are on turn, and may have ranges: see [`moves`](super::moves).
    fn legal(&self) -> Vec<Value>;

    /// The moves so far, with a legal one after which something went wrong.
    fn history(&self) -> Vec<Value>;

    fn moves_played(&self) -> u64;

    /// Checks this position. [`Self::play`] does so after each move, which leaves the first to you.
    fn check(&self) -> Result<(), Stop>;

    /// The name of the bot at a seat. A seat with none moves at random.
    fn bot(&self, seat: usize) -> Option<&str>;

    /// What the game's own bot would play here, whoever has the seat. It may be illegal.
    fn advise(&self) -> Result<Option<Value>, Stop>;

    /// The move of whoever has the seat on turn. It is not played.
    fn choose(&self) -> Result<Value, Stop>;

    /// The move as [`Self::legal`] writes it, or the rule that `party` breaks by making it.
    fn judge(&self, written: &Value, party: Party) -> Result<Value, Breach>;

    /// Judges a move, plays it and checks the next position. After a stop, play cannot go on.
    fn play(&mut self, written: &Value, party: Party) -> Result<(), Stop>;

    /// Checks this position, and lets the seats play to the end. This is the fuzz's hot loop.
    fn play_out(&mut self, counts: &mut Counts) -> Result<(), Stop>;

    /// Offers the subject an illegal move, and stays here. `None` if it is refused, or is legal.
    fn attempt(&self, written: &Value) -> Result<Option<Exchange>, Stop>;

    /// Whether the subject has said that it does not check its moves.
    fn trusts_moves(&self) -> bool;

    /// What the subject shows a seat. A spectator has no seat.
    fn view(&self, seat: Option<usize>) -> Result<Option<View>, Stop>;

    fn reviewed(&self) -> Option<&dyn Reviewed>;

    fn secrecy(&self) -> Option<&dyn Secrecy>;

    /// The same game, to be played on apart from this one.
    fn fork(&self) -> Box<dyn Playout + '_>;
}

/// What [`Playout::play_out`] adds to.
#[derive(Clone, Debug, Default)]
pub struct Counts {
    pub bot_moves: u64,
    /// In the order of [`Game::coverage`](super::Game::coverage). Empty if nobody is counting.
    pub reached: Vec<u64>,
}

impl Counts {
    pub fn reaching(points: usize) -> Self {
        Self {
            bot_moves: 0,
            reached: vec![0; points],
        }
    }
}

/// How a game is written as a record, and which rule a wrong record breaks.
pub trait Recording {
    /// The fields of a record that give the starting position, such as `hands` and `trump`.
    fn setup(&self) -> Map<String, Value> {
        Map::new()
    }

    /// The `result` of a record once play is over, or null if the game gives none.
    fn result(&self) -> Value;

    /// What each seat gained, once play is over. Partners have the same number, and more is better.
    fn scores(&self) -> Option<Vec<f64>>;

    /// A move that `record` leaves unsaid before `next`, such as a pass.
    fn implied(&self, _next: &RecordedMove, _record: &Record) -> Option<Value> {
        None
    }

    /// What is amiss with the record that this started from, though it can be played.
    fn doubt(&self) -> Option<Breach> {
        None
    }

    /// The moves so far after which the game may not be the one that its record means, in order.
    /// If that must be found by trying, it is tried more often once the record has failed.
    fn guesses(&self, _has_failed: bool) -> Result<Vec<Guess>, Stop> {
        Ok(Vec::new())
    }

    /// The decision broken by a record that moves after the end, gives the move to another seat,
    /// or lists other legal moves or another reason.
    fn blame_record(&self, _claim: &RecordedMove) -> Option<String> {
        None
    }

    /// The decision broken by a record whose `result` is wrong in this field. A game that has none
    /// to name has its result compared as a whole.
    fn blame_result(&self, _field: &str) -> Option<String> {
        None
    }
}

/// A move of a record in which chance had a part. Moves are counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Guess {
    /// The record tells nothing of the outcome.
    Untold(usize),
    /// What it tells leaves several outcomes.
    PartlyTold(usize),
    /// It tells the outcome, and no rule code says which can come.
    Trusted(usize),
}

/// How a game is shown to a reader. `viewer` is a seat, or `None` to show everything.
pub trait Narration {
    /// The legal moves as the reference gives them, with its reason.
    fn reasoning(&self) -> Option<Reasoning> {
        None
    }

    /// The moves that rule code forbids here, each with the decision that does.
    fn ruled_out(&self) -> Result<Vec<(Value, String)>, Stop> {
        Ok(Vec::new())
    }

    fn picture(&self, _viewer: Option<usize>) -> Picture {
        Picture::default()
    }

    /// The position as data, for a game that is known only as data.
    fn position(&self) -> Option<Value> {
        None
    }

    /// Public remarks on what just happened: the deal, a trick won, the final score.
    fn commentary(&self) -> Vec<Phrase> {
        Vec::new()
    }

    /// The title of the part of the game that starts with the next move, such as "Trick 2".
    fn section(&self) -> Option<Phrase> {
        None
    }

    /// Whether the other seats learn nothing of this move, not even that it was made.
    fn is_secret(&self, _made: &Value) -> bool {
        false
    }
}

#[derive(Clone, Debug)]
pub struct Reasoning {
    pub moves: Vec<Value>,
    /// A stable code for records, such as `MUST_BEAT`.
    pub code: Option<&'static str>,
    /// The same for a reader, such as "Must beat the 3 of copas".
    pub why: Phrase,
}

/// What an outside engine or bot is asked about a position.
pub trait Probing {
    /// What to ask an engine that answers single requests, causes before their effects.
    /// `wanted` says whether it offers an operation.
    fn probes(&self, _wanted: &dyn Fn(&str) -> bool) -> Vec<Probe> {
        Vec::new()
    }

    /// What a subject with no list of moves makes of some here, legal and forbidden.
    fn answers(&self) -> Result<Option<Answers>, Stop> {
        Ok(None)
    }

    /// The request that asks a bot for the move of the seat on turn. It names no bot.
    fn bot_request(&self) -> Result<Option<Value>, Stop>;
}

/// What the fuzz has reached.
pub trait Counting {
    /// Adds what the last move reached, in the order of [`Game::coverage`](super::Game::coverage).
    fn count_last_move(&self, _reached: &mut [u64]) {}
}

/// A request, and the reference's reply to it.
#[derive(Clone, Debug)]
pub struct Probe {
    pub request: Value,
    pub expected: Value,
}
