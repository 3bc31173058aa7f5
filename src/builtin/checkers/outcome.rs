//! How a game ends.

use super::board::Side;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    /// This side took the last opposing piece.
    TookAll(Side),
    /// This side left the opposing pieces without a move.
    Blocked(Side),
    QuietMoves,
    Repetition,
    /// Only a planted fault draws a game in which a side cannot move.
    Stalemate,
}

impl Outcome {
    pub fn winner(self) -> Option<Side> {
        match self {
            Outcome::TookAll(side) | Outcome::Blocked(side) => Some(side),
            _ => None,
        }
    }

    pub fn reason(self) -> &'static str {
        match self {
            Outcome::TookAll(_) => "no-pieces",
            Outcome::Blocked(_) | Outcome::Stalemate => "blocked",
            Outcome::QuietMoves => "quiet-moves",
            Outcome::Repetition => "repetition",
        }
    }
}
