//! Squares, sets of squares and positions. No rule lives here.
//!
//! ```text
//!    .  1  .  2  .  3  .  4      Black starts here and moves down
//!    5  .  6  .  7  .  8  .
//!    .  9  . 10  . 11  . 12
//!   13  . 14  . 15  . 16  .
//!    . 17  . 18  . 19  . 20
//!   21  . 22  . 23  . 24  .
//!    . 25  . 26  . 27  . 28
//!   29  . 30  . 31  . 32  .      White starts here and moves up
//! ```
//!
//! A set keeps one unused bit after every eight squares. Each diagonal is then a shift by 4 or
//! by 5 on every row, and a step off the edge falls on an unused bit.

use std::fmt;
use std::ops::Not;

use crate::builtin::sets::set_operators;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Side {
    Black,
    White,
}

impl Side {
    pub const BOTH: [Side; 2] = [Side::Black, Side::White];

    pub fn name(self) -> &'static str {
        match self {
            Side::Black => "black",
            Side::White => "white",
        }
    }

    pub fn seat(self) -> usize {
        self as usize
    }

    /// The row nearest to this side's player, where the other side is crowned.
    pub const fn back_row(self) -> Squares {
        match self {
            Side::Black => Squares::numbered(&[1, 2, 3, 4]),
            Side::White => Squares::numbered(&[29, 30, 31, 32]),
        }
    }
}

impl Not for Side {
    type Output = Side;

    fn not(self) -> Side {
        match self {
            Side::Black => Side::White,
            Side::White => Side::Black,
        }
    }
}

/// A diagonal, as seen in the module's diagram.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Direction {
    UpLeft,
    UpRight,
    DownLeft,
    DownRight,
}

impl Direction {
    /// In rising order of the square that they lead to.
    pub const ALL: [Direction; 4] = [Self::UpLeft, Self::UpRight, Self::DownLeft, Self::DownRight];

    pub fn reversed(self) -> Direction {
        Self::ALL[3 - self as usize]
    }

    pub fn is_forward_for(self, side: Side) -> bool {
        matches!(self, Self::DownLeft | Self::DownRight) == (side == Side::Black)
    }
}

/// One of the 32 dark squares, held as its bit's index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Square(u8);

impl Square {
    pub const fn numbered(number: u8) -> Option<Square> {
        match number {
            1..=32 => Some(Square(number - 1 + (number - 1) / 8)),
            _ => None,
        }
    }

    pub fn number(self) -> u8 {
        self.0 - self.0 / 9 + 1
    }

    /// The next square along a diagonal. The caller knows that there is one.
    pub fn next(self, direction: Direction) -> Square {
        Square(
            self.0
                .wrapping_add_signed([-5, -4, 4, 5][direction as usize]),
        )
    }

    pub fn alone(self) -> Squares {
        Squares(1 << self.0)
    }
}

impl fmt::Display for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

impl fmt::Debug for Square {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.number().fmt(f)
    }
}

/// A set of squares. Iterating gives them in rising order.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
pub struct Squares(u64);

impl Squares {
    pub const NONE: Squares = Squares(0);
    pub const ALL: Squares = Squares(((1 << 35) - 1) & !(1 << 8 | 1 << 17 | 1 << 26));

    pub const fn numbered(numbers: &[u8]) -> Squares {
        match numbers {
            [] => Squares::NONE,
            [first, rest @ ..] => {
                let square = Square::numbered(*first).expect("a square from 1 to 32");
                Squares(1 << square.0 | Squares::numbered(rest).0)
            }
        }
    }

    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn any(self) -> bool {
        self.0 != 0
    }

    /// The set as a number, for hashing.
    pub fn bits(self) -> u64 {
        self.0
    }

    pub fn has(self, square: Square) -> bool {
        (self & square.alone()).any()
    }

    pub fn len(self) -> u32 {
        self.0.count_ones()
    }

    /// The sizes of two sets, added, in one bit count. Neither may reach the bottom row.
    pub fn len_with(self, other: Squares) -> u32 {
        debug_assert!(((self | other) & Side::White.back_row()).is_empty());
        (self.0 | other.0 << 32).count_ones()
    }

    /// The members of `self` that lie one step along `direction` from a member of `origins`.
    #[inline(always)]
    pub fn next_to(self, origins: Squares, direction: Direction) -> Squares {
        self & Squares(match direction {
            Direction::UpLeft => origins.0 >> 5,
            Direction::UpRight => origins.0 >> 4,
            Direction::DownLeft => origins.0 << 4,
            Direction::DownRight => origins.0 << 5,
        })
    }
}

set_operators!(Squares);

impl IntoIterator for Squares {
    type Item = Square;
    type IntoIter = Members;

    fn into_iter(self) -> Members {
        Members(self.0)
    }
}

pub struct Members(u64);

impl Iterator for Members {
    type Item = Square;

    fn next(&mut self) -> Option<Square> {
        (self.0 != 0).then(|| {
            let lowest = Square(self.0.trailing_zeros() as u8);
            self.0 &= self.0 - 1;
            lowest
        })
    }
}

impl fmt::Debug for Squares {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_set().entries(*self).finish()
    }
}

/// Where the pieces stand and whose turn it is. Reads and prints as a FEN.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Position {
    /// The pieces of the side to move.
    pub own: Squares,
    pub other: Squares,
    /// The kings of both sides.
    pub kings: Squares,
    pub turn: Side,
}

impl Position {
    pub fn new(turn: Side, black: Squares, white: Squares, kings: Squares) -> Position {
        let (own, other) = match turn {
            Side::Black => (black, white),
            Side::White => (white, black),
        };
        Position {
            own,
            other,
            kings,
            turn,
        }
    }

    pub fn pieces(&self, side: Side) -> Squares {
        if side == self.turn {
            self.own
        } else {
            self.other
        }
    }

    pub fn vacant(&self) -> Squares {
        Squares::ALL - (self.own | self.other)
    }

    /// The same pieces, with the other side to move.
    pub fn passed(&self) -> Position {
        Position {
            own: self.other,
            other: self.own,
            kings: self.kings,
            turn: !self.turn,
        }
    }
}
