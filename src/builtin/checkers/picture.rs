//! A position as a report draws it, with Black's side at the top.

use super::board::{Position, Side, Square, Squares};
use super::reference::cell_of;
use crate::play::{self, Board, Picture};

pub fn picture(position: &Position, marked: &[Square]) -> Picture {
    let mut squares = vec![play::Square::default(); 64];
    for square in Squares::ALL {
        let (row, column) = cell_of(square);
        let owner = Side::BOTH
            .into_iter()
            .find(|side| position.pieces(*side).has(square));
        let letter = |side: Side| {
            [['b', 'B'], ['w', 'W']][side.seat()][usize::from(position.kings.has(square))]
        };
        squares[(8 * row + column) as usize] = play::Square {
            dark: true,
            name: Some(square.to_string()),
            piece: owner.map(letter),
            marked: marked.contains(&square),
        };
    }
    Picture {
        rows: Vec::new(),
        board: Some(Board { width: 8, squares }),
    }
}
