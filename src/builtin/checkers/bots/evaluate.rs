//! What a position is worth to the side to move.

use crate::base::Dice;
use crate::builtin::checkers::board::{Position, Squares};
use crate::builtin::checkers::decisions as id;
use crate::builtin::checkers::engine::count_steps;
use crate::builtin::checkers::rules::number_within;
use crate::spec::{SpecError, Values};

const CENTRE: Squares = Squares::numbered(&[10, 11, 14, 15, 18, 19, 22, 23]);

/// Keeps every sum of terms far below the score of a win.
const MAX_WEIGHT: u32 = 10_000;

/// As weights, what one of each thing is worth. As a result, the mover's lead in each.
#[derive(Clone, Copy, Debug)]
pub struct Terms {
    pub men: i32,
    pub kings: i32,
    pub centre: i32,
    pub back_row: i32,
    pub mobility: i32,
}

impl Terms {
    pub fn read(values: &Values) -> Result<Terms, SpecError> {
        Ok(Terms {
            men: weight(values, id::MAN_VALUE)?,
            kings: weight(values, id::KING_VALUE)?,
            centre: weight(values, id::CENTRE)?,
            back_row: weight(values, id::BACK_ROW)?,
            mobility: weight(values, id::MOBILITY)?,
        })
    }

    #[inline]
    pub fn weigh(&self, position: &Position) -> Terms {
        let lead = |squares: Squares| {
            (position.own & squares).len() as i32 - (position.other & squares).len() as i32
        };
        let men = Squares::ALL - position.kings;
        let guards = (position.own & position.turn.back_row())
            | (position.other & (!position.turn).back_row());
        Terms {
            men: self.men * lead(men),
            kings: self.kings * lead(position.kings),
            centre: self.centre * lead(CENTRE),
            back_row: self.back_row * lead(guards & men),
            mobility: self.mobility
                * (count_steps(position) as i32 - count_steps(&position.passed()) as i32),
        }
    }

    #[inline]
    pub fn sum(&self) -> i32 {
        self.men + self.kings + self.centre + self.back_row + self.mobility
    }
}

pub fn weight(values: &Values, id: &str) -> Result<i32, SpecError> {
    number_within(values, id, 0, MAX_WEIGHT).map(|number| number as i32)
}

/// A seeded error in the worth of each position.
///
/// It depends on the position and not on the order of the search, so pruning cannot change it.
#[derive(Clone, Copy, Debug, Default)]
pub struct Noise {
    pub reach: i32,
    pub seed: u64,
}

impl Noise {
    /// From `-reach` to `reach`.
    #[inline]
    pub fn at(&self, position: &Position) -> i32 {
        if self.reach == 0 {
            return 0;
        }
        let sets = [position.own, position.other, position.kings];
        let key = sets
            .iter()
            .fold(self.seed, |key, set| Dice::new(key).roll() ^ set.bits());
        Dice::new(key).below(2 * self.reach as usize + 1) as i32 - self.reach
    }
}
