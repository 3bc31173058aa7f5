//! Crowds of players that a document describes, on anybody's server: `simulate` and `load`.
//!
//! [`Driver`] holds the server. `choice` finds what a player can do next, `simulate` plays seeded
//! runs, `shrink` cuts a failing one down, and `load` plays and times one table.

mod choice;
mod load;
mod shrink;
mod simulate;
mod table;

use std::collections::BTreeMap;

pub use load::{Pace, TableRun};
pub use simulate::{Found, Simulated};
pub use table::Entrance;

use super::outcome::ScenarioFailure;
use super::run::Runner;
use super::run::guards::Judged;
use super::script::{Crowd, CrowdDemands};
use crate::base::error::Error;

pub struct Driver<'a> {
    runner: Runner<'a>,
    crowd: &'a Crowd,
    demands: &'a CrowdDemands,
}

/// What went wrong in a run.
#[derive(Clone, Debug)]
pub struct Fault {
    /// That of a watch or an invariant. A step that fails has none.
    pub decision: Option<String>,
    pub failure: ScenarioFailure,
}

impl Fault {
    fn of_guard((decision, failure): (String, ScenarioFailure)) -> Self {
        let decision = Some(decision);
        Self { decision, failure }
    }
}

impl<'a> Driver<'a> {
    pub(super) fn new(
        runner: Runner<'a>,
        crowd: &'a Crowd,
        demands: &'a CrowdDemands,
    ) -> Result<Self, Error> {
        if let Some(reason) = runner.obstacle(&demands.start) {
            let start = &crowd.start;
            return Err(Error::new(format!(
                "{}:{}: `{}` cannot run, as {reason}",
                start.file, start.line, start.phrase
            )));
        }
        Ok(Self {
            runner,
            crowd,
            demands,
        })
    }

    /// The decisions whose guards all had something to judge, and the others with the reasons.
    fn sort_guards(&self, judged: &Judged) -> (Vec<String>, BTreeMap<String, String>) {
        let guards = self.runner.guards().into_iter().enumerate();
        let (tested, untested): (Vec<_>, Vec<_>) = guards.partition(|(it, _)| judged.contains(it));
        let untested =
            BTreeMap::from_iter(untested.into_iter().map(|(_, it)| (it.decision, it.lack)));
        let mut tested = Vec::from_iter(tested.into_iter().map(|(_, it)| it.decision));
        tested.retain(|id| !untested.contains_key(id));
        tested.sort();
        tested.dedup();
        (tested, untested)
    }

    /// Whether an action makes legal moves, so that the game must be followed by the rule code.
    fn follows_game(&self) -> bool {
        self.demands.actions.iter().any(|it| it.moves)
    }

    /// Stops the server, and gives a warning for each stack trace that it wrote.
    pub fn finish(&self) -> Vec<String> {
        self.runner.finish()
    }

    pub fn process_id(&self) -> Option<u32> {
        self.runner.process_id()
    }

    /// How the server ended, if it did so by itself.
    pub fn death(&self) -> Option<String> {
        self.runner.death()
    }

    pub fn look_for_death(&self) {
        self.runner.look_for_death();
    }
}
