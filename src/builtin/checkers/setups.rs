//! Scattered positions. Play from the start seldom reaches many kings, a capture round a loop
//! or the edge of a draw, so some fuzz cases begin there.

use super::board::{Position, Side, Square, Squares};
use super::operations::View;
use super::reference::{Reference, square_of};
use super::rules::RuleValues;
use crate::base::Dice;

/// About one scattered position in this many is given a loop.
const LOOP_SHARE: usize = 8;

/// A position in which the game is not yet over.
pub fn scattered(rules: &RuleValues, dice: &mut Dice) -> View {
    loop {
        let mut fen = pieces(dice);
        if dice.below(LOOP_SHARE) == 0 && fen.other.len() <= 8 {
            fen = with_loop(fen, dice);
        }
        if !Reference::at(*rules, &fen, 0).legal().is_empty() {
            let limit = 2 * rules.draws.moves_each;
            let moves_left = 1 + dice.below(4) as u32;
            let quiet = if dice.below(4) == 0 {
                limit.saturating_sub(moves_left)
            } else {
                0
            };
            return View { fen, quiet };
        }
    }
}

/// Gives the mover a king that can jump round four opposing men and back to its square.
fn with_loop(position: Position, dice: &mut Dice) -> Position {
    // The loop's centre is a dark square at least two from every edge.
    let row = 2 + dice.below(4) as i8;
    let column = 2 + 2 * dice.below(2) as i8 + (row + 1) % 2;
    let around = |offsets: [(i8, i8); 4]| {
        offsets.map(|(down, across)| square_of((row + down, column + across)).alone())
    };
    let all = |squares: [Squares; 4]| {
        squares
            .into_iter()
            .fold(Squares::NONE, |all, one| all | one)
    };
    let corners = around([(-2, 0), (0, 2), (2, 0), (0, -2)]);
    let prey = all(around([(-1, -1), (-1, 1), (1, -1), (1, 1)]));
    let (king, cleared) = (corners[dice.below(4)], all(corners) | prey);
    Position {
        own: (position.own - cleared) | king,
        other: (position.other - cleared) | prey,
        kings: (position.kings - cleared) | king,
        ..position
    }
}

/// Equal forces, anywhere.
pub fn pieces(dice: &mut Dice) -> Position {
    let mut free: Vec<Square> = Squares::ALL.into_iter().collect();
    dice.shuffle(&mut free);
    let each = 1 + dice.below(10);
    let kings_each = dice.below(each + 1);
    let mut kings = Squares::NONE;
    let [black, white] = Side::BOTH.map(|side| {
        let mut own = Squares::NONE;
        for placed in 0..each {
            let king = placed < kings_each;
            let fits = |square: &Square| king || !(!side).back_row().has(*square);
            let index = free
                .iter()
                .position(fits)
                .expect("twenty pieces leave room outside one row");
            let square = free.remove(index).alone();
            own |= square;
            if king {
                kings |= square;
            }
        }
        own
    });
    Position::new(Side::BOTH[dice.below(2)], black, white, kings)
}
