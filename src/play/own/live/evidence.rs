//! A server tells only part of each position, so an effect or a value is held only by a game that
//! could not have been told so without it.

use serde_json::Value;

use super::sitting::Played;
use crate::code::{Claim, CodeError, Origin, RuleCode, RuleKind};
use crate::play::own::follower::Judge;

/// A claim that so many games have not held is tried in ever fewer of the later ones.
const FIRST_TRIES: u64 = 16;

const UNTOLD: &str = "nothing that `rule.sees` tells would differ without its `rule.effect`: let it tell a field that the effect changes";

/// Another value of a decision that has no code of its own.
pub type OtherValue = (Origin, Value);

/// What one job has yet to hold, each with the games that it was tried in.
pub struct Unheld {
    effects: Vec<(usize, Origin, u64)>,
    values: Vec<OtherValue>,
    games: u64,
}

fn is_due(tries: u64, games: u64) -> bool {
    tries < FIRST_TRIES || games.is_multiple_of(tries)
}

impl Unheld {
    pub fn new(judge: &Judge, values: Vec<OtherValue>) -> Self {
        let effects = judge
            .machine
            .rules()
            .into_iter()
            .filter(|rule| rule.kind == RuleKind::Effect);
        Self {
            effects: effects
                .enumerate()
                .map(|(place, rule)| (place, rule.origin, 0))
                .collect(),
            values,
            games: 0,
        }
    }

    pub fn add(&mut self, judge: &Judge, code: &RuleCode, game: &Played) -> Result<(), CodeError> {
        let (machine, mut evidence) = (judge.spare()?, judge.evidence.borrow_mut());
        self.games += 1;
        let due = self
            .effects
            .iter()
            .filter(|(.., tries)| is_due(*tries, self.games));
        let due = Vec::from_iter(due.map(|(place, ..)| *place));
        let weighed = match due.is_empty() {
            true => Vec::new(),
            false => machine.weigh_effects(&game.followed, &due)?,
        };
        self.effects.retain_mut(|(place, rule, tries)| {
            let is_held = weighed.contains(&(*place, true));
            if is_held {
                evidence.hold(rule, Claim::Effect, 1);
            } else if weighed.contains(&(*place, false)) {
                *tries += 1;
                evidence.lack(rule, Claim::Effect, UNTOLD);
            }
            !is_held
        });
        if self.values.is_empty() || !is_due(self.games.min(FIRST_TRIES), self.games) {
            return Ok(());
        }
        let mut held = Vec::new();
        for (rule, value) in &self.values {
            let values = code
                .values
                .with_value(rule.decision.as_deref().unwrap_or_default(), value.clone());
            let is_refuted = !held.contains(rule)
                && machine.switch(&values, None).is_ok()
                && machine.is_refuted_by(&game.followed) == Ok(true);
            evidence.hold(rule, Claim::Value, is_refuted.into());
            held.extend(is_refuted.then(|| rule.clone()));
        }
        self.values.retain(|(rule, _)| !held.contains(rule));
        machine.switch(&code.values, None)
    }
}
