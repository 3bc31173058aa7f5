//! Random players with tastes. Even chances seldom reach a long game or a move that takes several
//! like choices in a row, so each seed favours other moves.

use serde_json::Value;

use crate::base::Dice;
use crate::play::{LineUp, kind_of_move};

/// The stream of chance that gives a game its tastes.
const STREAM: u64 = 4;

/// After so many moves chances are even, so that a taste for passing cannot keep a game from ending.
const MOVES_WITH_TASTES: usize = 300;

/// The favourite is at most 2 to this power times as likely as the least liked.
const STEEPEST: u64 = 6;

#[derive(Clone, Copy)]
pub enum Weights {
    Even,
    /// Such as raises before folds.
    ByKind(u64),
    /// Such as some cards before others.
    ByMove(u64),
    /// The moves that are listed first, or last.
    ByPlace {
        last: bool,
    },
}

impl Weights {
    pub fn of_seed(seed: u64) -> Self {
        let mut dice = Dice::for_play(seed, STREAM);
        match dice.below(8) {
            0..2 => Self::ByKind(dice.roll()),
            2..4 => Self::ByMove(dice.roll()),
            4 => Self::ByPlace {
                last: dice.below(2) == 0,
            },
            _ => Self::Even,
        }
    }

    /// `moves` must not be empty.
    pub fn pick<'m>(self, moves: &'m [Value], line_up: &LineUp, moves_played: usize) -> &'m Value {
        let below = |bound| line_up.pick(moves_played, bound);
        let weight = |place: usize| match self {
            Self::ByKind(salt) => liking(salt, kind_of_move(&moves[place])),
            Self::ByMove(salt) => match &moves[place] {
                Value::String(text) => liking(salt, text),
                other => liking(salt, &other.to_string()),
            },
            Self::ByPlace { last } if place == if last { moves.len() - 1 } else { 0 } => {
                4 * moves.len()
            }
            _ => 1,
        };
        if matches!(self, Self::Even) || moves_played >= MOVES_WITH_TASTES {
            return &moves[below(moves.len())];
        }
        let mut left = below((0..moves.len()).map(weight).sum());
        let is_picked = |&place: &usize| {
            left.checked_sub(weight(place))
                .map(|rest| left = rest)
                .is_none()
        };
        &moves[(0..moves.len()).find(is_picked).unwrap_or(0)]
    }
}

fn liking(salt: u64, name: &str) -> usize {
    let mixed = |state: u64, byte: u8| Dice::new(state ^ u64::from(byte)).roll();
    1 << (name.bytes().fold(salt, mixed) % (STEEPEST + 1))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    /// With even chances, 20 raises in a row come once in three thousand million games.
    #[test]
    fn some_seeds_reach_a_long_run_of_one_kind_of_move() {
        let moves = [json!("fold"), json!("call"), json!("raise 10")];
        let always_raises = |&seed: &u64| {
            let line_up = LineUp::new(Vec::new(), Dice::new(seed));
            (0..20)
                .all(|played| Weights::of_seed(seed).pick(&moves, &line_up, played) == "raise 10")
        };
        assert!((1..100).contains(&(0..1000).filter(always_raises).count()));
    }
}
