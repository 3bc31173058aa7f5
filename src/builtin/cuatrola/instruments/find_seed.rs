//! The search for Cuatrola seeds whose play meets some conditions.

use rayon::prelude::*;

use crate::base::{Seed, interrupt};
use crate::builtin::cuatrola::solver::{Moment, Story};
use crate::builtin::cuatrola::{Bid, Cards, CuatrolaTable, Deal, Reason, Seat};
use crate::play::Seating;

/// Seeds are tried this many at a time, and kept in order, so the result is the same on any machine.
const BATCH: u64 = 4096;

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
    pub fn run(&self, conditions: &Conditions, advance: &dyn Fn(u64)) -> Found {
        let seed_of = |index: u64| self.first_seed.wrapping_add(index);
        let (mut hits, mut tried) = (Vec::new(), 0);
        while tried < self.tries && hits.len() < self.wanted && !interrupt::requested() {
            let batch = BATCH.min(self.tries - tried);
            let indices = (tried..tried + batch).into_par_iter();
            hits.par_extend(indices.filter(|&index| self.fits(seed_of(index), conditions)));
            tried += batch;
            advance(batch);
        }
        hits.truncate(self.wanted);
        Found {
            tried: hits.get(self.wanted - 1).map_or(tried, |last| last + 1),
            seeds: hits.into_iter().map(|index| Seed(seed_of(index))).collect(),
        }
    }

    fn fits(&self, seed: u64, conditions: &Conditions) -> bool {
        let Conditions { seat, holds, .. } = *conditions;
        let dealt = || Deal::from_seed(seed, 0).sets()[seat].contains_all(holds);
        (holds.is_empty() || dealt())
            && (self.table.story(seed, self.seating, seat))
                .is_some_and(|story| conditions.met_by(&story))
    }
}
