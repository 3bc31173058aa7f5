//! Follows a game on a live server by what its seats are told. The state is in `prelude/table.mjs`.

use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::error::CodeError;
use super::follow::Difference;
use super::machine::Machine;
use super::runtime::Position;

/// One game, as far as its frames have been followed. It belongs to the machine that made it.
pub struct Followed(Position);

/// What the seats did before the frames that are to be explained.
#[derive(Clone, Copy)]
pub enum Cause<'a> {
    Deal,
    Move(&'a Value),
    /// They wait for the timer, and only ask whether anything has changed.
    Wait,
    Timer,
    Cheat,
    Return(usize),
    /// The game is over, and has been left alone.
    End,
    MoveAfterEnd,
    /// Whatever a scenario did, which may have been this move.
    Anything(Option<&'a Value>),
}

/// Only after `Fits` and `Still` are the frames taken in. Otherwise more of them may change it.
#[derive(Clone, Debug, PartialEq, Deserialize)]
#[serde(tag = "kind", rename_all = "kebab-case")]
pub enum Sense {
    /// The game went on as the rules have it.
    Fits,
    Still,
    Changed,
    Differs {
        differences: Vec<Difference>,
        /// The move was not told, and is the one that comes nearest.
        #[serde(default)]
        is_guess: bool,
    },
    /// What differs depends on items that were never told, and no deal was found that gives it.
    Unclear {
        differences: Vec<Difference>,
    },
    /// Several moves explain the frames.
    Ambiguous,
    Illegal {
        r#move: Value,
    },
    /// The server made a move by itself, though there was a choice.
    Unasked {
        r#move: Value,
    },
    /// It tells of a move that was not made, as `moved` has it.
    Other {
        r#move: Value,
    },
    /// The result was not told, or the game to a seat that came back.
    Untold,
}

#[derive(Clone, Debug, Default, Deserialize)]
pub struct Turn {
    /// How many moves have been made.
    pub made: usize,
    pub seats: Vec<usize>,
    /// With some amounts in place of each range. None once play is over.
    pub legal: Vec<Value>,
    /// A rule forbids a move here, and no cheat of this game has tried that rule.
    pub has_untried: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Cheat {
    Forbidden,
    NotOffered,
    OutOfTurn,
    Repeated,
    Malformed,
    AfterEnd,
}

#[derive(Clone, Debug, Deserialize)]
pub struct Sending {
    pub seat: usize,
    /// As lists of moves have it.
    pub r#move: Value,
    /// The value of `$move`.
    pub wire: Value,
}

/// A game with the hidden items where they turned out to be.
#[derive(Clone, Debug, Default, Deserialize)]
pub struct Course {
    pub stations: Vec<Station>,
    /// All that was drawn from, and those of them that no seat was ever told.
    pub pack: Vec<Value>,
    pub untold: Vec<Value>,
}

/// One position. That of a game which went wrong is the server's, as far as it was told.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default)]
pub struct Station {
    /// The move that led here.
    pub r#move: Value,
    pub drew: bool,
    pub position: Value,
    pub is_wrong: bool,
    pub seats: Vec<usize>,
    /// By the rules, and as the server listed them.
    pub legal: Vec<Value>,
    pub listed: Option<Vec<Value>>,
    pub result: Value,
}

impl Machine {
    /// `players` has each seat's name and saved values.
    pub fn sit(&self, seed: u64, players: &[Value]) -> Result<Followed, CodeError> {
        let text = json!([seed % (1 << 29), players]).to_string();
        self.call("sit", &text, &[]).map(Followed)
    }

    /// Gives a frame to `rule.sees`, and says whether it came before the seat's result.
    pub fn hear(&self, game: &Followed, seat: usize, frame: &Value) -> Result<bool, CodeError> {
        let heard = self.ask(
            "hear",
            &seat.to_string(),
            &[&game.0, &self.position(frame)?],
        );
        heard.map_err(|error| error.with("Seat", seat).with("Frame", frame))
    }

    pub fn read_frames(&self, game: &Followed, cause: Cause<'_>) -> Result<Sense, CodeError> {
        let cause = match cause {
            Cause::Deal => json!(["deal"]),
            Cause::Move(made) => json!(["move", made]),
            Cause::Wait => json!(["wait"]),
            Cause::Timer => json!(["timer"]),
            Cause::Cheat => json!(["cheat"]),
            Cause::Return(seat) => json!(["return", seat]),
            Cause::End => json!(["after-end", null]),
            Cause::MoveAfterEnd => json!(["after-end", true]),
            Cause::Anything(made) => json!(["anything", made]),
        };
        self.ask("follow", &cause.to_string(), &[&game.0])
    }

    /// None before the deal.
    pub fn turn_at(&self, game: &Followed) -> Result<Option<Turn>, CodeError> {
        self.ask("turnAt", "", &[&game.0])
    }

    /// None if the move is not legal, or cannot be sent.
    pub fn sending(&self, game: &Followed, made: &Value) -> Result<Option<Sending>, CodeError> {
        self.ask("sendingOf", &made.to_string(), &[&game.0])
    }

    /// Another `salt` may give another cheat of the kind. None if there is no such cheat here.
    pub fn cheat(
        &self,
        game: &Followed,
        kind: Cheat,
        salt: usize,
    ) -> Result<Option<Sending>, CodeError> {
        self.ask("cheatAt", &json!([kind, salt]).to_string(), &[&game.0])
    }

    /// Two lists of seats and their moves, if the frames agree with deals that give each.
    pub fn open_moves(&self, game: &Followed) -> Result<Option<[Value; 2]>, CodeError> {
        self.ask("openMoves", "", &[&game.0])
    }

    /// `with_failure` adds what the last frames could not be explained by.
    pub fn course(&self, game: &Followed, with_failure: bool) -> Result<Course, CodeError> {
        self.ask("course", &with_failure.to_string(), &[&game.0])
    }

    /// Whether the game could not have gone so under the values that the machine now has.
    pub fn is_refuted_by(&self, game: &Followed) -> Result<bool, CodeError> {
        self.ask("refutes", "", &[&game.0])
    }

    /// Of the effects at these places, those that wrote in this game, each with whether a server
    /// that left it out would have told something else.
    pub fn weigh_effects(
        &self,
        game: &Followed,
        places: &[usize],
    ) -> Result<Vec<(usize, bool)>, CodeError> {
        self.ask("weighEffects", &json!(places).to_string(), &[&game.0])
    }
}
