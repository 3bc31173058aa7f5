//! Puts requests to an outside engine, many at a time, and notes the wrong replies.

use std::collections::VecDeque;

use super::replies::Blames;
use super::{Input, Ledger, Mismatch, TableOracle};
use crate::adapter::compare::same;
use crate::adapter::{Adapter, Trouble};
use crate::base::error::Error;
use crate::play::walk::offered_ops;
use crate::play::{Stop, Table};
use crate::project::{GameChoice, Harness};

/// Requests sent ahead of their replies: enough that the engine never waits for us, and few enough
/// to stay in the processor's cache.
const AHEAD: usize = 1_024;
const COLLECTED_AT_ONCE: usize = 16;

struct Waiting {
    case: u64,
    input: Input,
    opens_position: bool,
}

pub struct Examiner<'a, O = TableOracle<'a>> {
    oracle: O,
    pub adapter: Box<dyn Adapter + 'a>,
    waiting: VecDeque<Waiting>,
    position_failed: bool,
    pub answered: u64,
    pub ledger: Ledger,
    /// The case whose request the engine broke down on.
    pub culprit: Option<u64>,
    /// The operations that play asks about: those that the engine offers, and those that it lacks.
    pub offered: Vec<String>,
    pub lacking: Vec<String>,
}

impl<'a> Examiner<'a> {
    /// Starts the outside engine, if there is one and the game asks it single requests. One that
    /// offers none of them is an error.
    pub fn open(
        harness: &'a Harness<'a>,
        choice: &'a GameChoice,
        table: &'a dyn Table,
    ) -> Result<Option<Self>, Stop> {
        if choice.game.operations().is_empty() {
            return Ok(None);
        }
        let Some(adapter) = harness.start_engine()? else {
            return Ok(None);
        };
        let (offered, lacking) = offered_ops(table, adapter.as_ref());
        if offered.is_empty() {
            let lacking = lacking.join(", ");
            return Err(Error::new(format!(
                "nothing could be checked: the engine offers none of {lacking}"
            ))
            .into());
        }
        Ok(Some(Self {
            offered,
            lacking,
            ..Self::new(TableOracle::new(harness, choice, table), adapter)
        }))
    }
}

impl<'a, O: Blames> Examiner<'a, O> {
    pub fn new(oracle: O, adapter: Box<dyn Adapter + 'a>) -> Self {
        Self {
            oracle,
            adapter,
            waiting: VecDeque::new(),
            position_failed: false,
            answered: 0,
            ledger: Ledger::default(),
            culprit: None,
            offered: Vec::new(),
            lacking: Vec::new(),
        }
    }

    pub fn name(&self) -> String {
        self.adapter.name().to_owned()
    }

    /// Asks about one position. Only its first wrong reply counts: the others may be its effects.
    pub fn submit(
        &mut self,
        case: u64,
        inputs: impl IntoIterator<Item = impl Into<Input>>,
    ) -> Result<(), Stop> {
        for (place, input) in inputs.into_iter().map(Into::into).enumerate() {
            self.adapter.submit(&input.request);
            self.waiting.push_back(Waiting {
                case,
                input,
                opens_position: place == 0,
            });
        }
        if self.waiting.len() >= AHEAD {
            self.collect_down_to(AHEAD - COLLECTED_AT_ONCE)
        } else {
            Ok(())
        }
    }

    pub fn finish(&mut self) -> Result<(), Stop> {
        self.collect_down_to(0)
    }

    fn collect_down_to(&mut self, left: usize) -> Result<(), Stop> {
        while self.waiting.len() > left {
            let reply = self
                .adapter
                .collect()
                .map_err(|trouble| self.blame(trouble))?;
            let Some(Waiting {
                case,
                input,
                opens_position,
            }) = self.waiting.pop_front()
            else {
                break;
            };
            self.answered += 1;
            self.position_failed &= !opens_position;
            let is_wrong = |expected| !self.oracle.agrees(&input.request, expected, &reply);
            if !self.position_failed && input.expected.as_ref().is_some_and(is_wrong) {
                self.position_failed = true;
                self.ledger
                    .note(Mismatch::of_reply(&self.oracle, case, input, reply));
            }
        }
        Ok(())
    }

    /// The request to blame need not be the oldest, if the engine died with replies unwritten.
    fn blame(&mut self, trouble: Trouble) -> Stop {
        let is_culprit = |waiting: &&Waiting| {
            let mut fields = waiting.input.request.as_object().into_iter().flatten();
            fields.all(|(key, value)| key == "op" || same(value, &trouble.request[key]))
        };
        let culprit = self
            .waiting
            .iter()
            .find(is_culprit)
            .or(self.waiting.front());
        self.culprit = culprit.map(|waiting| waiting.case);
        trouble.into()
    }
}
