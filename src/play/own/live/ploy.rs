//! What the seats do in a game besides their legal moves.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use super::seats::Customs;
use crate::base::Dice;
use crate::code::table::{Cheat, Turn};

/// The stream of chance that picks them.
const STREAM: u64 = 8;
/// One game in so many has no cheat, and so has that of seed 0.
const HONEST_ONE_IN: u64 = 4;
const TIMER_ONE_IN: usize = 7;
const RETURN_ONE_IN: usize = 16;

const CHEATS: [Cheat; 5] = [
    Cheat::Forbidden,
    Cheat::NotOffered,
    Cheat::OutOfTurn,
    Cheat::Repeated,
    Cheat::Malformed,
];

/// A record keeps the one that showed its fault, to be done again after its last move.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Ploy {
    None,
    Cheat(Cheat),
    Timer,
    Return(usize),
    /// A legal move, which the server refused.
    Move(Value),
}

/// Which cheats a game may have.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Cheats {
    All,
    Only(Cheat),
    None,
}

impl Cheats {
    pub fn of_seed(seed: u64) -> Self {
        match seed % HONEST_ONE_IN {
            0 => Self::None,
            _ => Self::All,
        }
    }

    pub fn allow(self, kind: Cheat) -> bool {
        self == Self::All || self == Self::Only(kind)
    }
}

/// The ploy of one turn. It follows from the seed and the number of the move, so that the same game
/// can be played with fewer cheats.
pub fn of_turn(seed: u64, turn: &Turn, customs: Customs, seats: usize) -> Ploy {
    let mut dice = Dice::new(Dice::for_play(seed, STREAM).skip(turn.made as u64).roll());
    let (waits, returns) = (
        dice.below(TIMER_ONE_IN) == 0,
        dice.below(RETURN_ONE_IN) == 0,
    );
    if waits && customs.timer_ms.is_some() && turn.seats.len() == 1 {
        Ploy::Timer
    } else if returns && customs.has_return {
        Ploy::Return(dice.below(seats))
    } else if turn.has_untried && dice.below(4) > 0 {
        Ploy::Cheat(Cheat::Forbidden)
    } else {
        // Half the turns have none, so that a cheat which is kept meets a sound move.
        (CHEATS.get(dice.below(2 * CHEATS.len()))).map_or(Ploy::None, |&kind| Ploy::Cheat(kind))
    }
}
