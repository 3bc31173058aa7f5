//! The search for Cuatrola seeds whose play meets some conditions.

use crate::base::Seed;
use crate::base::jobs::{Progress, Trials, cores};
use crate::builtin::cuatrola::solver::{Moment, Story};
use crate::builtin::cuatrola::{Bid, Cards, CuatrolaTable, Deal, Reason, Seat};
use crate::play::Seating;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sung {
    Any,
    Trumps,
    PlainSuit,
}

/// All must hold, for one seat.
pub struct Conditions {
    pub seat: Seat,
    pub holds: Cards,
    pub contract: Option<Bid>,
    pub reasons: Vec<Reason>,
    pub cantes: Vec<Sung>,
    pub moments: Vec<Moment>,
}

pub struct Search<'a> {
    pub table: &'a CuatrolaTable,
    pub seating: Seating<'a>,
    pub first_seed: u64,
    pub tries: u64,
    pub wanted: usize,
}

#[derive(Default)]
pub struct Found {
    pub seeds: Vec<Seed>,
    /// Up to the last seed wanted.
    pub tried: u64,
}

impl Conditions {
    fn met_by(&self, story: &Story) -> bool {
        let sang = |sung: &Sung| match sung {
            Sung::Any => story.had(Moment::Cante),
            Sung::Trumps => story.sang_trumps,
            Sung::PlainSuit => story.sang_plain_suit,
        };
        self.contract
            .is_none_or(|contract| contract == story.contract)
            && self.reasons.iter().all(|&reason| story.saw(reason))
            && self.cantes.iter().all(sang)
            && self.moments.iter().all(|&moment| story.had(moment))
    }
}

impl Search<'_> {
    pub fn run(&self, conditions: &Conditions, progress: Progress<'_>) -> Found {
        let trials = Trials {
            first_seed: self.first_seed,
            count: self.tries,
            jobs: cores(),
            progress,
        };
        let trial = |(): &mut (), batch: &mut Found, seed| {
            batch.tried += 1;
            if self.fits(seed, conditions) {
                batch.seeds.push(Seed(seed));
            }
        };
        let mut found = Found::default();
        trials.run(
            || (),
            trial,
            |batch| {
                found.tried += batch.tried;
                found.seeds.extend(batch.seeds);
                found.seeds.len() < self.wanted
            },
        );
        found.seeds.truncate(self.wanted);
        if let Some(last) = found.seeds.get(self.wanted - 1) {
            found.tried = last.0.wrapping_sub(self.first_seed) + 1;
        }
        found
    }

    fn fits(&self, seed: u64, conditions: &Conditions) -> bool {
        let Conditions { seat, holds, .. } = *conditions;
        let dealt = || Deal::from_seed(seed, 0).sets()[seat].contains_all(holds);
        (holds.is_empty() || dealt())
            && (self.table.story(seed, self.seating, seat))
                .is_some_and(|story| conditions.met_by(&story))
    }
}
