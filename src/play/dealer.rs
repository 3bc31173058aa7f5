//! How a game is started.

use std::time::Duration;

use serde_json::Value;

use super::line_up::Seating;
use super::playout::Playout;
use super::record::Record;
use super::stop::{Breach, Party, Stop};
use crate::base::Seed;
use crate::code::{Coverage, Moment};
use crate::spec::pattern::{Difference, difference};

/// Deals the games of one job. It owns whatever cannot be shared, such as an adapter's process.
pub trait Dealer {
    /// A game in its first position, which has yet to be checked.
    fn deal(&self, origin: &Origin<'_>) -> Result<Box<dyn Playout + '_>, Stop>;

    /// Holds the subject's deals and draws to the rates that the rules give, from this seed on.
    fn weigh_chance(&self, _first: Seed) -> Result<Vec<Breach>, Stop> {
        Ok(Vec::new())
    }

    /// For a dealer whose games cannot be stepped through: those of [`sample_games`](super::sample::sample_games).
    fn own_sample(&self) -> Option<Result<Vec<Moment>, Stop>> {
        None
    }

    /// The first difference between two playings' views, positions or results. Where there is rule
    /// code, a field that it never mentions makes none.
    fn difference(&self, one: &Value, other: &Value) -> Result<Option<Difference>, Stop> {
        Ok(difference(one, other, &[]))
    }

    /// The name that an outside engine gave itself, if it is the subject.
    fn engine(&self) -> Option<String> {
        None
    }

    /// The same for an outside reference, once it has been needed.
    fn reference(&self) -> Option<String> {
        None
    }

    /// What the games since the last call made of a document's code, if it has a part in them.
    fn code_coverage(&self) -> Option<Coverage> {
        None
    }

    /// The time that the inspected games have spent in each decision's code, the longest first.
    fn time_by_decision(&self) -> Vec<(String, Duration)> {
        Vec::new()
    }

    /// Lets the seats play a game, and shows `look` each of its positions.
    fn visit(&self, origin: &Origin<'_>, look: &mut dyn FnMut(&dyn Playout)) -> Result<(), Stop> {
        let mut playout = self.deal(origin)?;
        look(playout.as_ref());
        playout.check()?;
        while playout.seat().is_some() {
            playout.play(&playout.choose()?, Party::Bot)?;
            look(playout.as_ref());
        }
        Ok(())
    }
}

/// Which game is wanted. Everything but the choice of bots is the same under any seating.
#[derive(Clone, Copy)]
pub struct Origin<'a> {
    pub seed: u64,
    pub seating: Seating<'a>,
    /// Gives the first position, in place of the seed.
    pub record: Option<&'a Record>,
    /// The moves that are going to be made, unless the seats are to choose them.
    pub script: Option<&'a [Value]>,
    /// The script is only the opening, and the seats choose the rest.
    pub plays_on: bool,
    pub purpose: Purpose,
    /// An outside engine is judged on after a breach, and then [reviewed](super::Reviewed).
    pub is_reviewed: bool,
    /// Without this, a breach is put down to the nearest rule, and draws that are not soon found count
    /// as one. That is far quicker, and no verdict.
    pub is_explained: bool,
}

/// What a game is played for. An adapter is asked no more than that needs.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Purpose {
    /// The referee's checks alone.
    Play,
    /// To see the subject's positions, with no reference.
    Observe,
    /// Every check.
    Inspect,
    /// The second playing of an inspected game, which needs no reference.
    Repeat,
    /// Every check, and each position shown.
    Narrate,
}

impl<'a> Origin<'a> {
    pub fn of_seed(seed: u64) -> Self {
        Self {
            seed,
            seating: Seating::Usual,
            record: None,
            script: None,
            plays_on: false,
            purpose: Purpose::Play,
            is_reviewed: false,
            is_explained: true,
        }
    }

    /// Whether the seats are to choose any move.
    pub fn is_open(&self) -> bool {
        self.script.is_none() || self.plays_on
    }

    pub fn of_record(record: &'a Record, script: &'a [Value]) -> Self {
        Self {
            record: Some(record),
            script: Some(script),
            ..Self::of_seed(record.seed.unwrap_or_default().0)
        }
    }
}

/// Which games of a fuzz get the costly checks, and what those are.
#[derive(Clone, Copy, Debug)]
pub struct Sampling {
    /// The first games of a run all do, and after them one in so many, chosen by its seed.
    pub first: u64,
    pub one_in: u64,
    /// A record that is replayed gets them too.
    pub inspects_records: bool,
    /// The bot is asked at every turn, whoever moves.
    pub consults_bot: bool,
    /// Trying another move costs one step, and not the whole game up to it.
    pub branches_cheaply: bool,
}

impl Sampling {
    /// A native game takes microseconds, and inspecting it takes hundreds of times as long.
    pub const NATIVE: Self = Self {
        first: 1,
        one_in: 4096,
        inspects_records: false,
        consults_bot: false,
        branches_cheaply: true,
    };

    pub fn inspects(&self, case: u64, seed: u64) -> bool {
        case < self.first
            || crate::base::Dice::new(seed)
                .roll()
                .is_multiple_of(self.one_in)
    }
}
