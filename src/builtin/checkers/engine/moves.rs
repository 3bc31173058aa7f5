//! A whole move: one step, or every jump of a capture.

use crate::builtin::checkers::board::{Direction, Square, Squares};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Move {
    pub from: Square,
    pub to: Square,
    pub captured: Squares,
    /// A man becomes a king during this move.
    pub crowns: bool,
    jumps: u8,
    /// The direction of each jump, two bits apiece, the first one lowest. Nine jumps is the most
    /// that the board has room for.
    turns: u32,
}

impl Move {
    pub(super) fn step(from: Square, to: Square, crowns: bool) -> Move {
        Move {
            from,
            to,
            captured: Squares::NONE,
            crowns,
            jumps: 0,
            turns: 0,
        }
    }

    /// This move, carried on by one more jump.
    pub(super) fn then_jump(self, direction: Direction) -> Move {
        let over = self.to.next(direction);
        Move {
            to: over.next(direction),
            captured: self.captured | over.alone(),
            jumps: self.jumps + 1,
            turns: self.turns | (direction as u32) << (2 * self.jumps),
            ..self
        }
    }

    pub fn jumps(&self) -> u8 {
        self.jumps
    }

    pub fn is_capture(&self) -> bool {
        self.jumps > 0
    }

    /// Whether two moves differ at most in their route.
    pub fn same_effect(&self, other: &Move) -> bool {
        (self.from, self.to, self.captured) == (other.from, other.to, other.captured)
    }

    /// Every square that the piece stands on, from first to last.
    pub fn route(&self) -> Vec<Square> {
        let mut route = vec![self.from];
        let mut at = self.from;
        for jump in 1..self.jumps {
            let direction = Direction::ALL[(self.turns >> (2 * (jump - 1)) & 3) as usize];
            at = at.next(direction).next(direction);
            route.push(at);
        }
        route.push(self.to);
        route
    }
}
