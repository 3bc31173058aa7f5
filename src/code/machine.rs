//! A script that is running on one thread, under some values.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::{Value, json};

use super::choices::Choices;
use super::error::CodeError;
use super::limits::{MAX_STEPS, MAX_STEPS_OF_MUTANT};
use super::runtime::{Position, Returned, Runtime, Text};
use super::script::{Origin, Script};
use crate::base::text::SpecError;
use crate::spec::Values;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum RuleKind {
    Always,
    Offer,
    Forbid,
    Effect,
    Result,
    Start,
    Positions,
    View,
    Answer,
    Inputs,
    Frames,
    Sees,
    Sends,
}

/// One call such as `rule.forbid`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Rule {
    pub kind: RuleKind,
    /// Of an answer or of inputs.
    pub op: Option<String>,
    pub origin: Origin,
}

/// A rule as the prelude tells it.
#[derive(Deserialize)]
pub(super) struct Told {
    pub kind: RuleKind,
    op: Option<String>,
    pub block: usize,
    line: usize,
    pub held: bool,
    pub drew: bool,
}

/// Why a move is not legal.
#[derive(Clone, Debug, PartialEq)]
pub struct Exclusion {
    pub played: Value,
    pub reason: Reason,
    /// The rule that forbids it or ends the game, or else the first offer.
    pub origin: Origin,
}

/// From the narrowest.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Reason {
    Forbidden,
    NotOffered,
    Ended,
}

/// All that play needs to know of a position.
pub struct Outlook {
    /// 0 if the position names none.
    pub seat: usize,
    pub legal: Vec<Value>,
    pub result: Option<Value>,
    /// The first `rule.always` that does not hold. No other rule is then asked.
    pub broken: Option<Origin>,
}

/// Making one takes a few milliseconds, and [`Machine::switch`] far less. It cannot leave its thread.
pub struct Machine {
    script: Arc<Script>,
    pub(super) runtime: Runtime,
    rules: RefCell<Vec<Rule>>,
    pub(super) at_load: RefCell<BTreeSet<usize>>,
    strict: Cell<bool>,
    mutated: Cell<bool>,
}

impl Machine {
    pub fn new(script: &Arc<Script>, values: &Values) -> Result<Self, CodeError> {
        let machine = Self {
            script: script.clone(),
            runtime: Runtime::new(script)?,
            rules: RefCell::default(),
            at_load: RefCell::default(),
            strict: Cell::new(true),
            mutated: Cell::new(false),
        };
        *machine.at_load.borrow_mut() = machine.load(values, None)?;
        Ok(machine)
    }

    pub fn script(&self) -> &Arc<Script> {
        &self.script
    }

    /// Runs the script anew under other values, and with one of [`Script::mutants`] or none.
    /// Positions stay valid. After an error, switch again before anything else.
    pub fn switch(&self, values: &Values, mutant: Option<usize>) -> Result<(), CodeError> {
        self.load(values, mutant).map(drop)
    }

    /// Returns the counters that the script's own run reached.
    fn load(&self, values: &Values, mutant: Option<usize>) -> Result<BTreeSet<usize>, CodeError> {
        let host = &self.runtime.host;
        host.values.replace(values.clone());
        let max_steps = mutant.map_or(MAX_STEPS, |_| MAX_STEPS_OF_MUTANT);
        host.max_steps.set(max_steps);
        self.mutated.set(mutant.is_some());
        let loaded = self
            .runtime
            .load(mutant.map_or(Text::Probed, Text::Mutable))
            .map_err(|thrown| thrown.error)?;
        let (told, counts): (Vec<Told>, Vec<u64>) = self.parse(&loaded)?;
        let rule = |told: Told| Rule {
            origin: self.origin(&told),
            kind: told.kind,
            op: told.op,
        };
        self.rules.replace(told.into_iter().map(rule).collect());
        Ok((0..counts.len()).filter(|&at| counts[at] > 0).collect())
    }

    /// A strict machine, as a new one is, sees that each effect leaves plain JSON, and notes the
    /// fields that positions lack. That is several times slower, so a long run is strict in only
    /// some games. A call that fails is always made again strictly, for its message.
    pub fn set_strict(&self, strict: bool) {
        if self.strict.replace(strict) != strict {
            let text = if strict { "true" } else { "false" };
            let _ = self.runtime.call::<()>("setStrict", text, &[]);
            let mut whereabouts = self.runtime.host.activity.whereabouts();
            whereabouts.rule = None;
            whereabouts.position.clear();
        }
    }

    /// From now on, a mutant of a number moves it so many times as far.
    pub(super) fn set_scale(&self, scale: f64) {
        let _ = self.runtime.call::<()>("setScale", &scale.to_string(), &[]);
    }

    /// The seed that errors name from now on.
    pub fn set_seed(&self, seed: Option<u64>) {
        self.runtime.host.activity.whereabouts().seed = seed;
    }

    /// The time that strict calls have spent in the rules of each decision, the longest first.
    pub fn time_by_decision(&self) -> Vec<(String, Duration)> {
        let mut spent = BTreeMap::<String, Duration>::new();
        let stopwatch = self.runtime.host.stopwatch.borrow();
        for (block, time) in self.script.blocks.iter().zip(stopwatch.by_block()) {
            *spent.entry(block.name()).or_default() += *time;
        }
        let mut spent = Vec::from_iter(spent);
        spent.sort_by_key(|(_, time)| std::cmp::Reverse(*time));
        spent
    }

    /// By kind, and then in document order.
    pub fn rules(&self) -> Vec<Rule> {
        self.rules.borrow().clone()
    }

    pub fn has(&self, kind: RuleKind) -> bool {
        self.rules.borrow().iter().any(|rule| rule.kind == kind)
    }

    /// Whether the code says anything of a game's positions or moves.
    pub fn judges_games(&self) -> bool {
        use RuleKind::*;
        let kinds = [Always, Offer, Forbid, Effect, Result, Start, View];
        kinds.into_iter().any(|kind| self.has(kind))
    }

    /// The operations that have an answer, or inputs, each once.
    pub fn operations(&self, kind: RuleKind) -> Vec<String> {
        let mut ops = Vec::new();
        for rule in self.rules.borrow().iter().filter(|rule| rule.kind == kind) {
            ops.extend(rule.op.clone().filter(|op| !ops.contains(op)));
        }
        ops
    }

    pub fn position(&self, json: &Value) -> Result<Position, CodeError> {
        let made = self.runtime.position(json);
        made.map_err(|thrown| self.seeded(thrown.error))
    }

    /// For JSON that has not been parsed yet.
    pub fn position_from_text(&self, json: &str) -> Result<Position, CodeError> {
        self.call("box", json, &[])
    }

    pub fn json(&self, position: &Position) -> Result<Value, CodeError> {
        self.ask("unbox", "", &[position])
    }

    /// The deal. The code must have a `rule.start`.
    pub fn start(&self, choices: &mut Choices) -> Result<Position, CodeError> {
        self.drawing(choices, || self.call("start", "", &[]))
    }

    pub fn seat(&self, position: &Position) -> Result<Option<usize>, CodeError> {
        self.ask("seat", "", &[position])
    }

    /// Each legal move once, in the order offered. None when the game is over.
    pub fn legal(&self, position: &Position) -> Result<Vec<Value>, CodeError> {
        self.ask("legal", "", &[position])
    }

    /// The seat, the legal moves, the result and the `always` rules, in one call.
    pub fn outlook(&self, position: &Position) -> Result<Outlook, CodeError> {
        let (seat, legal, result, broken): (_, _, _, Option<Told>) =
            self.ask("outlook", "", &[position])?;
        let broken = broken.map(|rule| self.origin(&rule));
        Ok(Outlook {
            seat,
            legal,
            result,
            broken,
        })
    }

    /// Every offered move that is forbidden, then those of `others` that are not legal either.
    pub fn ruled_out(
        &self,
        position: &Position,
        others: &[Value],
    ) -> Result<Vec<Exclusion>, CodeError> {
        #[derive(Deserialize)]
        struct Excluded {
            r#move: Value,
            reason: Reason,
            rule: Told,
        }
        let all: Vec<Excluded> = self.ask("ruledOut", &json!(others).to_string(), &[position])?;
        let exclusion = |one: Excluded| Exclusion {
            origin: self.origin(&one.rule),
            played: one.r#move,
            reason: one.reason,
        };
        Ok(all.into_iter().map(exclusion).collect())
    }

    /// None if the move is legal.
    pub fn exclusion(
        &self,
        position: &Position,
        played: &Value,
    ) -> Result<Option<Exclusion>, CodeError> {
        let excluded = self.ruled_out(position, std::slice::from_ref(played))?;
        Ok(excluded.into_iter().find(|one| one.played == *played))
    }

    /// The position after the effects of a move. Whether the move is legal is not asked.
    pub fn apply(
        &self,
        position: &Position,
        played: &Value,
        choices: &mut Choices,
    ) -> Result<Position, CodeError> {
        let played = played.to_string();
        self.drawing(choices, || self.call("apply", &played, &[position]))
    }

    /// None until play is over.
    pub fn result(&self, position: &Position) -> Result<Option<Value>, CodeError> {
        self.ask("result", "", &[position])
    }

    /// All that a seat, or a spectator, may know. Null if the code has no `rule.view`.
    pub fn view(&self, position: &Position, seat: Option<usize>) -> Result<Value, CodeError> {
        self.ask("view", &json!(seat).to_string(), &[position])
    }

    /// What each `rule.view` adds to that.
    pub fn view_parts(
        &self,
        position: &Position,
        seat: Option<usize>,
    ) -> Result<Vec<(Origin, Value)>, CodeError> {
        let parts: Vec<(Told, Value)> =
            self.ask("viewParts", &json!(seat).to_string(), &[position])?;
        Ok(parts
            .into_iter()
            .map(|(rule, part)| (self.origin(&rule), part))
            .collect())
    }

    /// The first `rule.always` that does not hold.
    pub fn broken_always(&self, position: &Position) -> Result<Option<Origin>, CodeError> {
        let broken: Option<Told> = self.ask("brokenAlways", "", &[position])?;
        Ok(broken.map(|rule| self.origin(&rule)))
    }

    /// Each `rule.frames` that does not hold of a scenario. Both arguments are JSON.
    pub fn broken_frames(&self, clients: &str, log: &str) -> Result<Vec<Origin>, CodeError> {
        let broken: Vec<Told> = self.ask("brokenFrames", &format!("[{clients},{log}]"), &[])?;
        Ok(broken.iter().map(|rule| self.origin(rule)).collect())
    }

    /// The right reply to a request. `op` must be among the [`Self::operations`] with an answer.
    pub fn answer(&self, op: &str, request: &Value) -> Result<Value, CodeError> {
        self.ask("answer", &format!("[{},{request}]", json!(op)), &[])
    }

    /// A request, with its `op`, which must be among the [`Self::operations`] with inputs.
    pub fn inputs(&self, op: &str, choices: &mut Choices) -> Result<Value, CodeError> {
        self.drawing(choices, || self.ask("inputs", &json!(op).to_string(), &[]))
    }

    pub(super) fn origin(&self, rule: &Told) -> Origin {
        self.script.origin(rule.block, rule.line)
    }

    fn drawing<T>(&self, choices: &mut Choices, call: impl FnOnce() -> T) -> T {
        let lent = &self.runtime.host.choices;
        std::mem::swap(choices, &mut lent.borrow_mut());
        let value = call();
        std::mem::swap(choices, &mut lent.borrow_mut());
        value
    }

    /// Does `work` again strictly, unless that was just done, or nobody will read the message.
    pub(super) fn again_strictly<T>(&self, work: impl FnOnce() -> T) -> Option<T> {
        if self.strict.get() || self.mutated.get() {
            return None;
        }
        self.set_strict(true);
        let value = work();
        self.set_strict(false);
        Some(value)
    }

    pub(super) fn seeded(&self, error: CodeError) -> CodeError {
        match self.runtime.host.activity.whereabouts().seed {
            Some(seed) => error.with("Seed", seed),
            None => error,
        }
    }

    pub(super) fn call<T: Returned>(
        &self,
        name: &str,
        text: &str,
        positions: &[&Position],
    ) -> Result<T, CodeError> {
        let choices = &self.runtime.host.choices;
        let drawn = choices.borrow().count();
        let call = || self.runtime.call(name, text, positions);
        call().map_err(|thrown| {
            let again = || {
                choices.borrow_mut().rewind(drawn);
                call().err()
            };
            let clearer = (!thrown.exhausted).then(|| self.again_strictly(again));
            self.seeded(clearer.flatten().flatten().unwrap_or(thrown).error)
        })
    }

    pub(super) fn ask<T: DeserializeOwned>(
        &self,
        name: &str,
        text: &str,
        positions: &[&Position],
    ) -> Result<T, CodeError> {
        self.parse(&self.call::<String>(name, text, positions)?)
    }

    pub(super) fn parse<T: DeserializeOwned>(&self, json: &str) -> Result<T, CodeError> {
        serde_json::from_str(json).map_err(|cause| {
            let cause = format!("the code gave a value that cannot be read: {cause}");
            let error = CodeError::from(SpecError::new(&self.script.blocks[0].file, 0, cause));
            self.seeded(error.with("Value", json))
        })
    }
}
