//! What a live table needs of a server and its clients. `drive/table` has the sockets behind it.

use std::rc::Rc;

use serde_json::Value;

use crate::base::error::Error;
use crate::code::CodeError;
use crate::play::Served;
use crate::play::timeline::Entry;

/// The server under test, as all jobs know it.
pub trait Room: Send + Sync {
    fn served(&self) -> Served;

    fn customs(&self) -> Customs;

    fn host(&self) -> Box<dyn Host + '_>;
}

/// What the document says of its table.
#[derive(Clone, Copy)]
pub struct Customs {
    pub pause_ms: u64,
    pub timer_ms: Option<u64>,
    /// How much later than expected a frame may still come.
    pub patience_ms: u64,
    pub has_return: bool,
}

/// The server as one job uses it, for one game after another.
pub trait Host {
    /// Seats the players, and lets `play` have the table. That says whether the game came to its end.
    fn seat(
        &mut self,
        seed: u64,
        play: &mut dyn FnMut(&mut dyn Seats) -> Result<bool, Cut>,
    ) -> Result<(), Cut>;

    /// If the last game was on a process of ours that had played before, the next has a new one.
    fn renew(&mut self) -> bool;

    /// Whether the last game was on a process that had been left in mid-game.
    fn follows_abandoned(&self) -> bool;

    /// From now on, a process that is left in mid-game plays no more.
    fn shun_abandoned(&mut self);
}

/// The players of one game, each on a connection of their own.
pub trait Seats {
    /// By seat, each with a name and the values that were saved for it.
    fn players(&self) -> Vec<Value>;

    /// Whether the game's seed decides the server's chance.
    fn is_seeded(&self) -> bool;

    /// The frames that have come since the last call, each with its seat.
    fn take_frames(&mut self) -> Vec<(usize, Rc<Value>)>;

    /// Runs the `move` sequence. An inner error says why it has no place for this value.
    fn send(&mut self, seat: usize, wire: &Value) -> Result<Result<(), String>, Cut>;

    /// Sends a message that is no frame of any game.
    fn send_garbage(&mut self, seat: usize) -> Result<(), Cut>;

    /// Drops the seat's connection, and runs the `return` sequence. An inner error is of one of its steps.
    fn come_back(&mut self, seat: usize) -> Result<Result<(), String>, Cut>;

    /// Lets time pass, and then the server catch up.
    fn pause(&mut self, ms: u64) -> Result<(), Cut>;

    /// Lets time pass until a frame comes, or until `until_ms`, and says whether one did.
    fn listen(&mut self, until_ms: u64) -> Result<bool, Cut>;

    fn now_ms(&self) -> u64;

    /// The first seat whose connection the server has closed.
    fn dropped(&self) -> Option<usize>;

    /// How the server ended, if it has.
    fn death(&self) -> Option<String>;

    /// What [`Self::timeline`] gives starts here from now on.
    fn mark(&mut self);

    fn timeline(&self) -> Vec<Entry>;

    /// A text without the credentials that the game has seen.
    fn hide(&self, text: &str) -> String;
}

/// Why a game cannot go on.
#[derive(Debug)]
pub enum Cut {
    /// The `start` sequence failed, in these words.
    Unstarted(String),
    /// The server did not do what the connection itself demands, such as to answer a ping.
    Broken(String),
    /// A server that we cannot start again has ended.
    Gone(String),
    Interrupted,
    Error(Error),
}

impl From<Error> for Cut {
    fn from(error: Error) -> Self {
        Self::Error(error)
    }
}

impl From<CodeError> for Cut {
    fn from(error: CodeError) -> Self {
        Self::Error(error.into())
    }
}
