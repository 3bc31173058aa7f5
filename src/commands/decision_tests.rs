//! For `audit` and `mutants`: which of a decision's own tests fail.

use serde::Serialize;

use crate::base::error::Error;
use crate::drive::{Clock, Server, Status, Suite};
use crate::finding::example::Reply;
use crate::spec::{Decision, Example, Values};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Example,
    Scenario,
}

#[derive(Clone, Debug, Serialize)]
pub struct FailedTest {
    pub decision: String,
    pub kind: Kind,
    pub file: String,
    pub line: usize,
}

impl FailedTest {
    pub fn of(decision: &Decision, example: &Example) -> Self {
        Self {
            decision: decision.id.clone(),
            kind: Kind::Example,
            file: decision.file.clone(),
            line: example.line,
        }
    }
}

#[derive(Debug, Default)]
pub struct Results {
    pub failed: Vec<FailedTest>,
    pub skipped: u64,
}

impl Results {
    /// Puts the examples that these decisions have under `values` to `reply`.
    pub fn add_examples<E>(
        &mut self,
        decisions: &[&Decision],
        values: &Values,
        mut reply: impl FnMut(&Decision, &Example) -> Result<Reply, E>,
    ) -> Result<(), E> {
        for decision in decisions {
            for example in decision.examples_under(values) {
                match reply(decision, example)? {
                    Reply::Agrees => {}
                    Reply::Skipped(_) => self.skipped += 1,
                    Reply::Differs(..) => self.failed.push(FailedTest::of(decision, example)),
                }
            }
        }
        Ok(())
    }

    /// The same for their scenarios. A breached watch counts against the watch's own decision.
    pub fn add_scenarios(
        &mut self,
        suite: &Suite,
        server: &Server,
        decisions: &[&Decision],
        values: &Values,
    ) -> Result<(), Error> {
        for outcome in suite.run(decisions, values, server, Clock::Virtual)? {
            match outcome.status {
                Status::Pass => {}
                Status::Skip(_) => self.skipped += 1,
                Status::Fail(_) => self.failed.push(FailedTest {
                    decision: outcome.decision,
                    kind: Kind::Scenario,
                    file: outcome.file,
                    line: outcome.line,
                }),
            }
        }
        Ok(())
    }
}
