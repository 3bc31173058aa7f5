//! The fast engine, on bit sets.

mod arbiter;
mod generate;
mod moves;
mod perft;

pub use arbiter::{Arbiter, Progress};
pub use moves::Move;

use super::board::{Direction, Position, Side, Squares};
use super::faults::Planted;
use super::rules::MoveRules;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Engine {
    rules: MoveRules,
    pub planted: Planted,
}

impl Engine {
    pub const STANDARD: Engine = Engine::new(MoveRules::STANDARD, Planted::NONE);

    pub const fn new(rules: MoveRules, planted: Planted) -> Engine {
        Engine { rules, planted }
    }

    /// The same engine, with steps allowed while a capture waits.
    pub fn with_optional_capture(mut self) -> Engine {
        self.rules.forced_capture = false;
        self
    }

    pub fn start(&self, first: Side) -> Position {
        let mut black = Squares::numbered(&[1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12]);
        let white = Squares::numbered(&[21, 22, 23, 24, 25, 26, 27, 28, 29, 30, 31, 32]);
        if self.planted.eleven_men {
            black -= Squares::numbered(&[12]);
        }
        Position::new(first, black, white, Squares::NONE)
    }

    /// The position after a move that the generator gave for `position`.
    #[inline(always)]
    pub fn after(&self, position: &Position, played: &Move) -> Position {
        let (from, to) = (played.from.alone(), played.to.alone());
        let crowns = played.crowns && !(played.is_capture() && self.planted.capture_does_not_crown);
        let mut kings = position.kings - from - played.captured;
        if crowns || position.kings.has(played.from) {
            kings |= to;
        }
        Position {
            own: position.other - played.captured,
            other: (position.own - from) | to,
            kings,
            turn: !position.turn,
        }
    }
}

/// How many steps the side to move has, whether or not it must capture instead.
#[inline(always)]
pub fn count_steps(position: &Position) -> u32 {
    let kings = position.own & position.kings;
    let (up, down) = match position.turn {
        Side::Black => (kings, position.own),
        Side::White => (position.own, kings),
    };
    let vacant = position.vacant();
    // Steps up are counted where they end and steps down where they start: never the bottom row.
    let ends = |direction| vacant.next_to(up, direction);
    let starts = |direction| down.next_to(vacant, direction);
    ends(Direction::UpLeft).len_with(ends(Direction::UpRight))
        + starts(Direction::UpLeft).len_with(starts(Direction::UpRight))
}
