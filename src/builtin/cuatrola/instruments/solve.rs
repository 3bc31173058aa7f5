//! One Cuatrola hand, solved for one seat.

use crate::base::Dice;
use crate::base::error::Error;
use crate::builtin::cuatrola::solver::{Grade, Line, Solver, opening_hand};
use crate::builtin::cuatrola::{Bot, Bots, Hand, Move, Rules, Seat};
use crate::spec::{SpecError, Values};

/// The engine, the bots and the solver under one set of rules.
pub struct Instruments {
    pub rules: Rules,
    pub bots: Bots,
    pub solver: Solver,
}

pub struct Solution {
    pub lines: Vec<Line>,
    pub played: Option<Grade>,
}

impl Instruments {
    pub fn read(values: &Values) -> Result<Self, SpecError> {
        Ok(Self {
            rules: Rules::read(values)?,
            bots: Bots::read(values)?,
            solver: Solver::read(values)?,
        })
    }

    /// The first hand of a seed, unless the rules throw it in.
    pub fn deal(&self, seed: u64) -> Result<Hand, Error> {
        Some(opening_hand(&self.rules, seed))
            .filter(|hand| !hand.is_thrown_in())
            .ok_or_else(|| {
                Error::new(format!(
                    "seed {seed} is thrown in under `deal.throw-in`, so there is nothing to solve"
                ))
            })
    }

    pub fn solve(
        &self,
        hand: Hand,
        seat: Seat,
        played: Option<&[Move]>,
    ) -> Result<Solution, Error> {
        let lines = self.solver.lines(&self.rules, &self.bots, hand, seat);
        let played = played.map(|moves| self.solver.grade(&lines, moves));
        Ok(Solution {
            played: played.transpose().map_err(Error::new)?,
            lines,
        })
    }

    #[inline]
    pub fn play_out(&self, hand: Hand, bot: Bot, dice: &mut Dice) -> Hand {
        self.bots.finish(&self.rules, hand, bot, dice)
    }
}
