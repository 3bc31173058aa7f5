//! Counting the leaves of the game tree. No draw rule applies, and nothing is cached.

use super::generate::takeoffs;
use super::{Engine, Move};
use crate::builtin::checkers::board::Direction::{self, DownLeft, DownRight, UpLeft, UpRight};
use crate::builtin::checkers::board::{Position, Side, Squares};

impl Engine {
    /// The number of move sequences of exactly `depth` plies.
    pub fn perft(&self, position: &Position, depth: u32) -> u64 {
        match position.turn {
            _ if depth == 0 => 1,
            _ if *self != Engine::STANDARD => self.perft_by_lists(position, depth, &mut Vec::new()),
            Side::Black => standard::<true>(position.own, position.other, position.kings, depth),
            Side::White => standard::<false>(position.own, position.other, position.kings, depth),
        }
    }

    /// Serves any rules, by listing every move.
    pub(super) fn perft_by_lists(
        &self,
        position: &Position,
        depth: u32,
        moves: &mut Vec<Move>,
    ) -> u64 {
        let first = moves.len();
        self.generate(position, moves);
        let leaves = match depth {
            1 => (moves.len() - first) as u64,
            _ => (first..moves.len())
                .map(|index| {
                    self.perft_by_lists(&self.after(position, &moves[index]), depth - 1, moves)
                })
                .sum(),
        };
        moves.truncate(first);
        leaves
    }
}

/// The same generator under the standard rules, with the side to move known when compiling.
fn standard<const BLACK: bool>(own: Squares, other: Squares, kings: Squares, depth: u32) -> u64 {
    let turn = if BLACK { Side::Black } else { Side::White };
    let position = Position {
        own,
        other,
        kings,
        turn,
    };
    match depth {
        1 => count_moves(&position),
        2 => sum_over_children(
            &position,
            #[inline(always)]
            |child| {
                count_moves(&Position {
                    turn: if BLACK { Side::White } else { Side::Black },
                    ..child
                })
            },
        ),
        _ if BLACK => sum_over_children(&position, |child| {
            standard::<false>(child.own, child.other, child.kings, depth - 1)
        }),
        _ => sum_over_children(&position, |child| {
            standard::<true>(child.own, child.other, child.kings, depth - 1)
        }),
    }
}

#[inline(always)]
fn sum_over_children(position: &Position, leaves: impl Fn(Position) -> u64) -> u64 {
    let engine = &Engine::STANDARD;
    let mut sum = 0;
    if engine.jumpers(position).any() {
        engine.each_capture(position, &mut |capture| {
            sum += leaves(engine.after(position, &capture))
        });
    } else {
        engine.each_step(
            position,
            #[inline(always)]
            |step| sum += leaves(engine.after(position, &step)),
        );
    }
    sum
}

/// The number of legal moves, found from whole sets without making the moves.
#[inline(always)]
fn count_moves(position: &Position) -> u64 {
    if (position.own & position.kings).any() {
        return count_moves_with_kings(*position);
    }
    let (left, right) = match position.turn {
        Side::Black => (DownLeft, DownRight),
        Side::White => (UpLeft, UpRight),
    };
    let vacant = position.vacant();
    let (can_left, can_right) = (takeoffs(position, left), takeoffs(position, right));
    let jump = |men: Squares, way| vacant.next_to(position.other.next_to(men, way), way);

    // A man has as many captures as first jumps, unless the way forks after one or two of them.
    let forks = can_left & can_right;
    let jumpers = position.own & (can_left | can_right);
    if forks.any() {
        let once = jump(jumpers, left) | jump(jumpers, right);
        if ((once | jump(once, left) | jump(once, right)) & forks).any() {
            return count_captures(*position);
        }
    }
    // Whether there is a capture is close to a coin toss, which a branch would keep losing.
    let able = |can_jump, way: Direction| {
        let can_step = Squares::ALL.next_to(vacant, way.reversed());
        position.own & std::hint::select_unpredictable(jumpers.any(), can_jump, can_step)
    };
    let (lefts, rights) = (able(can_left, left), able(can_right, right));
    u64::from(match position.turn {
        Side::Black => lefts.len_with(rights),
        Side::White => Squares::ALL
            .next_to(lefts, left)
            .len_with(Squares::ALL.next_to(rights, right)),
    })
}

#[inline(never)]
fn count_moves_with_kings(position: Position) -> u64 {
    let engine = &Engine::STANDARD;
    if engine.jumpers(&position).any() {
        count_captures(position)
    } else {
        u64::from(super::count_steps(&position))
    }
}

#[inline(never)]
fn count_captures(position: Position) -> u64 {
    let mut captures = 0;
    Engine::STANDARD.each_capture(&position, &mut |_| captures += 1);
    captures
}
