//! The values that best explain an engine's replies.
//!
//! They are changed one at a time, for as long as that explains more replies, so that an engine
//! that differs in several decisions is still read rightly.

use super::{Answer, Verdict, changed_values, decisions_of};
use crate::commands::check::request_of;
use crate::finding::{Finding, Ledger, Mismatch, Party, diagnose, follows};
use crate::play::{Game, Setting, Table};
use crate::project::choice::GameChoice;
use crate::project::harness::Harness;
use crate::spec::variations::other_values;
use crate::spec::{Decision, Values};

/// A set of values, and the answers that it does not explain.
pub struct Fit<'a> {
    harness: &'a Harness<'a>,
    game: &'a dyn Game,
    answers: &'a [Answer],
    values: Values,
    table: Box<dyn Table>,
    misses: Vec<&'a Answer>,
}

fn misses<'a>(table: &dyn Table, answers: &'a [Answer]) -> Vec<&'a Answer> {
    let unexplained = |(request, reply): &&Answer| !follows(table, request, reply);
    answers.iter().filter(unexplained).collect()
}

impl<'a> Fit<'a> {
    pub fn best(
        harness: &'a Harness<'a>,
        game: &'a dyn Game,
        table: Box<dyn Table>,
        answers: &'a [Answer],
    ) -> Self {
        let mut fit = Self {
            harness,
            game,
            answers,
            values: harness.values.clone(),
            misses: misses(table.as_ref(), answers),
            table,
        };
        while let Some(better) = fit.improved() {
            fit = better;
        }
        fit
    }

    /// The rules that differ from these in one decision only.
    fn neighbours(&self, decision: &Decision) -> impl Iterator<Item = (Values, Box<dyn Table>)> {
        let others = other_values(self.harness.spec, &self.values, &decision.id);
        others.into_iter().filter_map(|value| {
            let values = self.values.with_value(&decision.id, value);
            let table = self.game.table(&Setting::plain(self.harness.spec, &values));
            Some((values, table.ok()?))
        })
    }

    fn improved(&self) -> Option<Self> {
        let explains_a_miss = |table: &dyn Table| {
            (self.misses.iter()).any(|(request, reply)| follows(table, request, reply))
        };
        decisions_of(self.harness, self.game)
            .flat_map(|decision| self.neighbours(decision))
            .filter(|(_, table)| explains_a_miss(table.as_ref()))
            .map(|(values, table)| Self {
                misses: misses(table.as_ref(), self.answers),
                values,
                table,
                ..*self
            })
            .filter(|fit| fit.misses.len() < self.misses.len())
            .min_by_key(|fit| fit.misses.len())
    }

    /// The faults behind the answers that stay unexplained, shrunk and blamed as `fuzz` does it.
    pub fn faults(&self, choice: &GameChoice) -> Vec<Finding> {
        let table = self.table.as_ref();
        let mut ledger = Ledger::default();
        for (case, (request, reply)) in (0..).zip(&self.misses) {
            let (request, reply) = (request.clone(), reply.clone());
            ledger.note(Mismatch::of_reply(
                table,
                case,
                Party::Engine,
                request,
                reply,
            ));
        }
        let harness = Harness {
            values: &self.values,
            planted: self.values.clone(),
            ..self.harness.clone()
        };
        let faults = diagnose(&harness, choice, table, ledger).into_iter();
        faults.map(|(_, finding)| finding).collect()
    }

    pub fn verdict_of_fault(&self, fault: Finding) -> Verdict {
        let decisions = decisions_of(self.harness, self.game);
        Verdict::NoOption {
            request: fault.request.unwrap_or_default(),
            expected: Box::new(fault.expected.unwrap_or_default()),
            under: changed_values(decisions, self.harness.spec, &self.values),
            actual: Box::new(fault.actual.unwrap_or_default()),
            untested: Vec::new(),
            cause: None,
            reproduce: None,
        }
    }

    /// For a decision that no fault is blamed on. None if it has no value.
    pub fn verdict(&self, decision: &Decision) -> Option<Verdict> {
        let plays = self.values.get(&decision.id)?.clone();
        let is_explained =
            |(request, reply): &&Answer| follows(self.table.as_ref(), request, reply);
        let is_ruled_out = |(_, other): (_, Box<dyn Table>)| {
            self.answers.iter().any(|answer @ (request, reply)| {
                !follows(other.as_ref(), request, reply) && is_explained(&answer)
            })
        };
        let mut neighbours = self.neighbours(decision).peekable();
        let is_shown = match neighbours.peek() {
            Some(_) => neighbours.all(is_ruled_out),
            // With no other value to rule out, only its own examples speak for it.
            None => decision.examples_under(&self.values).iter().any(|example| {
                let own = request_of(example);
                let mut answers = self.answers.iter();
                answers.any(|answer| answer.0 == own && is_explained(&answer))
            }),
        };
        Some(match is_shown {
            true => Verdict::Plays { plays },
            false => Verdict::NotTested,
        })
    }
}
