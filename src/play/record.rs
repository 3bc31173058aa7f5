//! A hand or game as it is saved.

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use super::moves;
use crate::base::Seed;
use crate::spec::SpecError;

pub const RECORD_FORMAT: u32 = 1;

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Record {
    #[serde(default = "current_format")]
    pub format: u32,
    #[serde(default)]
    pub game: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub variant: Option<String>,
    /// What the record shows, for a reader.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub title: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seed: Option<Seed>,
    /// The game's own fields, and any that we do not know.
    #[serde(flatten)]
    pub setup: Map<String, Value>,
    #[serde(default)]
    pub moves: Vec<RecordedMove>,
    /// Moves that must be refused in every position that does not list them.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attempts: Vec<Value>,
    /// Compared as a subset, and only if the moves reach the end of play.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub result: Option<Value>,
}

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct RecordedMove {
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub seat: Option<usize>,
    /// Text in a built-in game, and any JSON in a maker's own.
    #[serde(rename = "move")]
    pub notation: Value,
    /// Some fields of the position after it, which tell what chance did.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub position: Option<Map<String, Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub legal: Option<Vec<Value>>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub reason: Option<String>,
    /// Where an imported move stands in its file.
    #[serde(skip)]
    pub line: Option<usize>,
    /// Others are known to have been on turn beside `seat`.
    #[serde(skip)]
    pub is_one_of_several: bool,
}

/// One game of a file in a game's own notation.
pub struct Imported {
    /// Where it starts.
    pub line: usize,
    pub record: Result<Record, SpecError>,
    pub warnings: Vec<String>,
    /// The other game that it may be of, and how to say that it is not.
    pub resembles: Option<String>,
}

/// The games of a file, each read when it is asked for.
pub type Imports<'a> = Box<dyn Iterator<Item = Imported> + 'a>;

impl Record {
    pub fn new(game: &str, setup: Map<String, Value>) -> Self {
        Self {
            format: RECORD_FORMAT,
            game: game.to_owned(),
            variant: None,
            title: None,
            seed: None,
            setup,
            moves: Vec::new(),
            attempts: Vec::new(),
            result: None,
        }
    }

    /// The moves alone.
    pub fn script(&self) -> Vec<Value> {
        self.moves.iter().map(RecordedMove::played).collect()
    }
}

impl RecordedMove {
    /// Of a move as it is played, with the seat and the outcome that it may carry.
    pub fn bare(played: Value) -> Self {
        let seat = moves::seat_of(&played);
        Self {
            seat,
            position: moves::outcome_of(&played)
                .and_then(Value::as_object)
                .cloned(),
            notation: moves::bare(&played).clone(),
            is_one_of_several: seat.is_some(),
            ..Self::default()
        }
    }

    pub fn played(&self) -> Value {
        self.played_by(self.seat.filter(|_| self.is_one_of_several))
    }

    /// `seat` is given if several are on turn.
    pub fn played_by(&self, seat: Option<usize>) -> Value {
        let made = seat.map_or_else(
            || self.notation.clone(),
            |seat| moves::wrap(seat, &self.notation),
        );
        match &self.position {
            Some(told) => moves::with_outcome(&made, &told.clone().into()),
            None => made,
        }
    }
}

fn current_format() -> u32 {
    RECORD_FORMAT
}
