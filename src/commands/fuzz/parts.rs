//! The pieces into which a fuzz is cut for its jobs: batches of plain games, and rounds of the search.

use std::ops::Range;

use super::FuzzPlan;

/// The most games that a job takes at once.
const LARGEST_BATCH: u64 = 256;
/// A round stands for so many hands. The first stands for those that `check` is sure to play.
const HANDS_OF_ROUND: u64 = 1000;
/// A shorter run is a quick look at some seeds, and has no search.
pub const FEWEST_HANDS: u64 = 100;

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Part {
    Games(Range<u64>),
    /// It has the seed of the case `at`, and belongs to the shard that plays that case.
    Round {
        at: u64,
        hands: u64,
    },
    /// Against the clock each job has one, which only time ends. A search gets further in one go.
    LongRound {
        at: u64,
    },
}

impl Part {
    pub fn first_case(&self) -> u64 {
        match self {
            Self::Games(cases) => cases.start,
            Self::Round { at, .. } | Self::LongRound { at } => *at,
        }
    }
}

/// The run is cut into *stretches* of cases. Each has a round, and then its batches.
pub struct Parts {
    cases: Range<u64>,
    all_hands: u64,
    batch: u64,
    /// The first stretch, and each later one.
    first: u64,
    later: u64,
    /// The stretches before this shard's first.
    passed: u64,
    searches: bool,
    /// They come after the first stretch.
    long_rounds: u64,
}

impl Parts {
    pub fn of(plan: &FuzzPlan, searches: bool, long_rounds: usize) -> Self {
        let (first, cases) = (plan.choice.game.check_hands(), plan.cases());
        // A game that `check` plays few of is a slow one, and must still stop soon on Ctrl-C.
        let batch = (first / 16).clamp(1, LARGEST_BATCH);
        let later = if searches { HANDS_OF_ROUND } else { first };
        Self {
            passed: cases
                .start
                .checked_sub(first)
                .map_or(0, |beyond| 1 + beyond / later),
            all_hands: plan.hands,
            cases,
            batch,
            first,
            later,
            searches,
            long_rounds: long_rounds as u64,
        }
    }

    /// The most parts of one stretch: its round, its batches, and the very first game. That is a
    /// batch by itself, so that an engine whose games never end is soon found out.
    fn places(&self) -> u64 {
        2 + self.first.max(self.later).div_ceil(self.batch)
    }

    pub fn count(&self) -> u64 {
        let stretches = 1 + self
            .cases
            .end
            .saturating_sub(self.first)
            .div_ceil(self.later);
        (stretches - self.passed)
            .saturating_mul(self.places())
            .saturating_add(self.long_rounds)
    }

    /// Some numbers have no part.
    pub fn get(&self, number: u64) -> Option<Part> {
        let number = match number.checked_sub(self.places()) {
            Some(long) if long < self.long_rounds => {
                return Some(Part::LongRound {
                    at: self.first + 1 + long * FEWEST_HANDS,
                });
            }
            Some(_) => number - self.long_rounds,
            None => number,
        };
        let edge = |stretch: u64| match stretch.checked_sub(1) {
            Some(later) => later
                .saturating_mul(self.later)
                .saturating_add(self.first)
                .min(self.all_hands),
            None => 0,
        };
        let stretch = self.passed + number / self.places();
        let (at, end) = (edge(stretch), edge(stretch + 1));
        let start = at.max(self.cases.start);
        let rest = start + u64::from(start == self.cases.start);
        let games = match number % self.places() {
            0 => start..rest,
            1 => {
                let hands = end - at;
                let is_due = self.searches && self.cases.contains(&at) && hands >= FEWEST_HANDS;
                return is_due.then_some(Part::Round { at, hands });
            }
            place => {
                let start = rest.saturating_add((place - 2) * self.batch);
                start
                    ..start
                        .saturating_add(self.batch)
                        .min(end)
                        .min(self.cases.end)
            }
        };
        (!games.is_empty()).then_some(Part::Games(games))
    }
}
