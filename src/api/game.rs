//! The trait through which a game written in Rust is played whole.

use std::error::Error;

use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::Value;

/// One game in progress. Hand the type to [`Engine::game`](super::Engine::game).
///
/// Whatever a method returns is read as the JSON that it serializes to. A panic is an error whose
/// message says where it happened.
pub trait Game: Sized + 'static {
    /// A move that cannot be read as this counts as refused.
    type Move: Serialize + DeserializeOwned;

    /// Several seats may be on turn at once, and [`apply`](Self::apply) refuses a move out of turn.
    const ANY_SEAT: bool = false;
    /// [`apply`](Self::apply) does not check its move, and is never given an illegal one.
    const TRUSTS_MOVES: bool = false;
    /// A game that takes more moves than this has failed to end.
    const MAX_MOVES: u32 = 2000;
    /// The names that [`bot`](Self::bot) takes, from the weakest.
    const BOTS: &[&str] = &[];

    /// Starts a game, all of whose chance follows from `seed`. `values` has the value of each
    /// decision in this game, by its id.
    fn new(seed: u64, values: &Value) -> Self;

    /// How many seats play.
    fn seats(&self) -> usize;

    /// The whole game in the words of the rules document. Its `seat` is the seat on turn, or with
    /// [`ANY_SEAT`](Self::ANY_SEAT) a list of them.
    fn position(&self) -> impl Serialize;

    /// The list of moves of a seat that is on turn, which is empty once play is over. In a move,
    /// `{"$min": 2, "$max": 9}` stands for each whole number from 2 to 9. Without this method the
    /// document chooses the moves.
    fn legal(&self, _seat: usize) -> impl Serialize {}

    /// Makes a move.
    ///
    /// # Errors
    /// If the move is not legal. The game must then be as it was.
    fn apply(&mut self, seat: usize, chosen: Self::Move) -> Result<(), Box<dyn Error>>;

    /// How the game ended. It is asked when no move is left. Without [`legal`](Self::legal) it is
    /// asked in every position, and is `None` until play is over.
    fn result(&self) -> impl Serialize;

    /// Starts from a position, with a seed for later chance. With it the search finds far more.
    ///
    /// # Errors
    /// If the game cannot be in that position.
    fn load(_position: &Value, _seed: u64, _values: &Value) -> Result<Self, Box<dyn Error>> {
        Err("the game has no `load`".into())
    }

    /// What a seat is shown, which is held to the document's `rule.view`.
    fn view(&self, _seat: usize) -> impl Serialize {}

    /// The move of one of [`BOTS`](Self::BOTS) for a seat that is on turn.
    fn bot(&self, _name: &str, _seat: usize, _seed: u64) -> Option<Self::Move> {
        None
    }
}
