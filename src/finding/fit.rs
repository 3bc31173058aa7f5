//! The values that best explain what an engine did.
//!
//! They are changed one at a time, for as long as that explains more, so that an engine that differs
//! in several decisions is still read rightly.

use serde_json::Value;

use super::Oracle;
use crate::base::interrupt;
use crate::code::Change;

pub struct Fit<'a, O, Evidence> {
    /// Under the values that fit best.
    pub oracle: O,
    explains: fn(&O, &Evidence) -> bool,
    explained: Vec<&'a Evidence>,
    pub unexplained: Vec<&'a Evidence>,
}

impl<'a, O: Oracle, Evidence> Fit<'a, O, Evidence> {
    /// Only the decisions that are `free` get other values.
    pub fn best(
        oracle: O,
        evidence: &'a [Evidence],
        explains: fn(&O, &Evidence) -> bool,
        free: impl Fn(&str) -> bool,
    ) -> Self {
        let of = |oracle: O| {
            let (explained, unexplained) = evidence.iter().partition(|one| explains(&oracle, one));
            Self {
                oracle,
                explains,
                explained,
                unexplained,
            }
        };
        let mut fit = of(oracle);
        while !fit.unexplained.is_empty() && !interrupt::requested() {
            let gains = fit
                .neighbours(&free)
                .filter_map(|other| Some((fit.gain(&other)?, other)));
            match gains.min_by_key(|(gain, _)| std::cmp::Reverse(*gain)) {
                Some((_, better)) => fit = of(better),
                None => break,
            }
        }
        fit
    }

    /// The rules that differ from these in the value of one decision.
    fn neighbours(&self, free: impl Fn(&str) -> bool) -> impl Iterator<Item = O> {
        let is_free =
            move |change: &Change| change.value().is_some() && change.decision().is_some_and(&free);
        let changes = self.oracle.changes().into_iter().filter(is_free);
        changes.filter_map(|change| self.oracle.under(&change))
    }

    /// How much more other rules explain, if they do.
    fn gain(&self, other: &O) -> Option<usize> {
        let explains = |one: &&&Evidence| (self.explains)(other, one);
        let gained = self.unexplained.iter().filter(explains).count();
        let lost = self
            .explained
            .iter()
            .filter(|one| !explains(one))
            .take(gained)
            .count();
        (gained > lost).then(|| gained - lost)
    }

    /// Whether the evidence rules out each other value of a decision. None if it could have no other.
    pub fn settles(&self, id: &str) -> Option<bool> {
        let is_ruled_out = |other: O| {
            self.explained
                .iter()
                .any(|one| !(self.explains)(&other, one))
        };
        let mut others = self.neighbours(|other| other == id).peekable();
        others.peek().is_some().then(|| others.all(is_ruled_out))
    }

    pub fn explained(&self) -> impl Iterator<Item = &'a Evidence> {
        self.explained.iter().copied()
    }

    pub fn value(&self, id: &str) -> Option<Value> {
        self.oracle.values().get(id).cloned()
    }
}
