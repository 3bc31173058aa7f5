//! The mutants of a built-in decision: other values and named faults, planted in the built-in
//! engines, bots and server.

use super::{Fate, Plant};
use crate::base::error::Error;
use crate::code::Change;
use crate::commands::decision_tests::{FailedTest, Results};
use crate::drive::Suite;
use crate::finding::example::run_example;
use crate::play::Setting;
use crate::project::{Harness, NativeAdapter};
use crate::spec::{Decision, Values};

/// A decision's mutants, each with whether the games and the server start under it.
pub(super) fn plants(harness: &Harness<'_>, decision: &Decision) -> Vec<(Plant, bool)> {
    let Harness {
        project,
        spec,
        values,
        ..
    } = harness;
    let changes = Change::of_values(spec, values, [&decision.id]).into_iter();
    let faults = project.built_ins.faults().into_iter();
    let faults = faults.filter(|fault| fault.decision == decision.id);
    let tried = changes
        .map(Plant::Change)
        .chain(faults.map(Plant::Fault))
        .map(|plant| {
            let (planted, mut games) = (
                planted(harness, &plant),
                project.games_ruled_by(&decision.id),
            );
            let starts = games.all(|game| game.table(&Setting::plain(spec, &planted)).is_ok());
            (
                plant,
                starts && project.built_ins.validate_server(&planted).is_ok(),
            )
        });
    tried.collect()
}

fn planted(harness: &Harness<'_>, plant: &Plant) -> Values {
    match plant {
        Plant::Change(change) => change.applied_to(harness.values),
        Plant::Fault(fault) => harness.values.with_fault(fault.name),
    }
}

pub struct NativeMutator<'a> {
    harness: &'a Harness<'a>,
    suite: Suite,
}

impl<'a> NativeMutator<'a> {
    pub fn new(harness: &'a Harness<'a>) -> Result<Self, Error> {
        Ok(Self {
            harness,
            suite: Suite::compile(harness.spec)?,
        })
    }

    /// The first test that fails with nothing planted.
    pub fn failing(&self, decisions: &[&Decision]) -> Result<Option<FailedTest>, Error> {
        Ok(self.failures(decisions, self.harness.values, &[])?.next())
    }

    pub(super) fn attempt(&self, decision: &Decision, plant: &Plant) -> Result<Fate, Error> {
        let mut failed = self.failures(
            &[decision],
            &planted(self.harness, plant),
            &[plant.assignment(decision)],
        )?;
        let own = failed.find(|test| test.decision == decision.id);
        Ok(own.map_or(Fate::Survives(None), Fate::Killed))
    }

    fn failures(
        &self,
        decisions: &[&Decision],
        planted: &Values,
        assignments: &[String],
    ) -> Result<std::vec::IntoIter<FailedTest>, Error> {
        let Harness {
            project, values, ..
        } = self.harness;
        let (mut results, mut adapter) = (
            Results::default(),
            NativeAdapter::new(project, values, planted),
        );
        let reply = |_: &_, example: &_| run_example(project, &mut adapter, example);
        (results.add_examples(decisions, values, reply))
            .map_err(|trouble| Error::new(trouble.cause))?;
        results.add_scenarios(
            &self.suite,
            &self.harness.server(assignments)?,
            decisions,
            values,
        )?;
        Ok(results.failed.into_iter())
    }
}
