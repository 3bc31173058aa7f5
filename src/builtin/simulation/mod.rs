//! Runs the server's real core and database among simulated clients, on a virtual clock.
//!
//! `crowd` decides what the clients do, `world` does it, and `model` judges every step by its own
//! reading of the rules. A failure goes through `shrink`, and `script` writes it as a scenario.

mod action;
mod client;
mod coverage;
mod crowd;
pub mod load;
mod model;
mod script;
mod shrink;
mod violation;
mod world;

use std::sync::Arc;

use serde::Serialize;

use self::action::Action;
pub use self::coverage::{Coverage, Topic};
use self::crowd::Crowd;
use self::model::Law;
pub use self::violation::Check;
use self::world::World;
use crate::base::error::Error;
use crate::base::{Seed, interrupt};
use crate::builtin::online::Rules;
use crate::builtin::online::protocol::Millis;
use crate::spec::Values;

/// Progress is reported, and Ctrl-C noticed, once in this much simulated time.
pub const PROGRESS_MS: Millis = 60_000;

pub struct Simulation {
    /// What the server plays by, planted faults included.
    rules: Arc<Rules>,
    /// What the model holds it to.
    law: Law,
    pub players: usize,
    pub duration_ms: Millis,
}

pub struct SimulatedRun {
    pub tally: Coverage,
    pub has_failed: bool,
}

#[derive(Serialize)]
pub struct FailedRun {
    pub seed: Seed,
    pub check: Check,
    /// What went wrong in the shrunk run.
    pub detail: String,
    /// When the whole run failed, and how many actions had led to it.
    pub at_ms: Millis,
    pub actions: usize,
    pub shrunk_actions: usize,
    /// YAML for a decision of spec/online.md.
    pub scenario: String,
    /// The scenario ends in a step that fails. It cannot if no client is told of the fault.
    pub scenario_fails: bool,
}

impl Simulation {
    pub fn new(
        values: &Values,
        planted: &Values,
        players: usize,
        duration_ms: Millis,
    ) -> Result<Self, Error> {
        Ok(Self {
            rules: Arc::new(Rules::read(planted)?),
            law: Law::read(values)?,
            players,
            duration_ms,
        })
    }

    /// `progress` is called after each [`PROGRESS_MS`].
    pub fn run(&self, seed: Seed, progress: impl Fn()) -> Result<SimulatedRun, Error> {
        let mut world = World::new(self)?;
        let has_failed = self.live(&mut world, seed, drop, progress).is_err();
        if interrupt::requested() {
            return Err(Error::new("interrupted"));
        }
        Ok(SimulatedRun {
            has_failed,
            tally: world.into_tally(),
        })
    }

    /// The crowd's time, then a calm in which every table must end, then a look at every account.
    fn live(
        &self,
        world: &mut World,
        seed: Seed,
        mut record: impl FnMut(Action),
        progress: impl Fn(),
    ) -> violation::Judged {
        let mut crowd = Crowd::new(seed, self.players, &self.law);
        let mut perform = |world: &mut World, actions: Vec<Action>| {
            actions.into_iter().try_for_each(|action| {
                let performed = world.perform(&action);
                record(action);
                performed
            })
        };
        let mut reported_ms = 0;
        while crowd.next_wake() < self.duration_ms {
            if !world.tick_by(crowd.next_wake())? {
                perform(world, crowd.wake(world.clients()))?;
            }
            let now = world.now();
            for client in world.take_stirred() {
                crowd.stir(client, &world.clients()[client], now);
            }
            while reported_ms + PROGRESS_MS <= now {
                reported_ms += PROGRESS_MS;
                progress();
                if interrupt::requested() {
                    return Ok(());
                }
            }
        }
        world.calm()?;
        perform(world, crowd.roll_call(world.now()))
    }

    /// Runs a seed again, keeping its trace, and shrinks its failure if it has one.
    pub fn explain(&self, seed: Seed) -> Result<Option<FailedRun>, Error> {
        let (mut world, mut trace) = (World::new(self)?, Vec::new());
        let Err(violation) = self.live(&mut world, seed, |action| trace.push(action), || ()) else {
            return Ok(None);
        };
        let (at_ms, actions) = (world.now(), trace.len());
        let (trace, violation) = shrink::shrink(self, trace, *violation)?;
        let mut world = World::new(self)?.with_script();
        // The same actions end in the same violation: this run is made for its script.
        let _ = world.replay(&trace);
        let script = world.into_script().unwrap_or_default();
        Ok(Some(FailedRun {
            seed,
            check: violation.check,
            at_ms,
            actions,
            shrunk_actions: trace.len(),
            scenario_fails: violation.proof.is_some(),
            scenario: script.finish(&violation),
            detail: violation.detail,
        }))
    }
}
