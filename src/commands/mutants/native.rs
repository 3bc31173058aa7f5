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

    /// A decision's mutants, each with whether the games and the server start under it.
    pub(super) fn plants(&self, decision: &Decision) -> Vec<(Plant, bool)> {
        let Harness {
            project,
            spec,
            values,
            ..
        } = self.harness;
        let changes = Change::of_values(spec, values, [&decision.id]).into_iter();
        let faults = project.built_ins.faults().into_iter();
        let faults = faults.filter(|fault| fault.decision == decision.id);
        let tried = changes
            .map(Plant::Change)
            .chain(faults.map(Plant::Fault))
            .map(|plant| {
                let (planted, mut games) =
                    (self.planted(&plant), project.games_ruled_by(&decision.id));
                let starts = games.all(|game| game.table(&Setting::plain(spec, &planted)).is_ok());
                (
                    plant,
                    starts && project.built_ins.validate_server(&planted).is_ok(),
                )
            });
        tried.collect()
    }

    fn planted(&self, plant: &Plant) -> Values {
        match plant {
            Plant::Change(change) => change.applied_to(self.harness.values),
            Plant::Fault(fault) => self.harness.values.with_fault(fault.name),
        }
    }

    /// The first test that fails with nothing planted.
    pub fn failing(&self, decisions: &[&Decision]) -> Result<Option<FailedTest>, Error> {
        Ok(self.failures(decisions, self.harness.values, &[])?.next())
    }

    pub(super) fn attempt(&self, decision: &Decision, plant: &Plant) -> Result<Fate, Error> {
        let mut failed = self.failures(
            &[decision],
            &self.planted(plant),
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
