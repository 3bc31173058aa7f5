//! The reply of the code to an example: by `rule.answer`, or by the game's rules for `game.try`.

use serde_json::{Map, Value, json};

use super::choices::Choices;
use super::error::CodeError;
use super::machine::{Machine, Reason, RuleKind};
use super::moves;
use super::runtime::Position;
use crate::base::text::{self, SpecError};
use crate::spec::pattern::children;

/// Makes some moves from a position, and describes where they lead.
pub const TRY: &str = "game.try";
const ASKED: [&str; 5] = ["op", "position", "moves", "seat", "engine"];
const TOLD: [&str; 6] = ["legal", "position", "result", "view", "broken", "error"];

impl Machine {
    pub fn answers(&self, op: &str) -> bool {
        self.operations(RuleKind::Answer)
            .iter()
            .any(|own| own == op)
            || (op == TRY && self.judges_games())
    }

    /// The reply to the `ask` of the example at a line, if the code has one. Only what `expect`
    /// names is worked out, so that a position need have no more fields than that takes.
    pub fn reply(
        &self,
        ask: &Value,
        expect: &Value,
        (file, line): (&str, usize),
    ) -> Result<Option<Value>, CodeError> {
        let op = ask["op"].as_str().unwrap_or_default();
        let reply = if self
            .operations(RuleKind::Answer)
            .iter()
            .any(|own| own == op)
        {
            self.answer(op, ask)
        } else if self.answers(op) {
            self.refuse_slips(ask, expect)
                .map_err(|cause| SpecError::new(file, line, cause))?;
            self.try_moves(ask, expect)
        } else {
            return Ok(None);
        };
        let reply = reply.map_err(|error| error.with("Example", format!("{file}:{line}")))?;
        Ok(Some(self.script().aligned(expect, reply)))
    }

    fn refuse_slips(&self, ask: &Value, expect: &Value) -> Result<(), String> {
        for (part, value, known) in [("ask", ask, &ASKED[..]), ("expect", expect, &TOLD[..])] {
            let is_unknown =
                |key: &&String| !key.starts_with('$') && !known.contains(&key.as_str());
            if let Some(key) = value
                .as_object()
                .into_iter()
                .flat_map(Map::keys)
                .find(is_unknown)
            {
                let hint = text::suggestion(key, known);
                return Err(format!(
                    "`{part}`: `{TRY}` has no `{key}` (known: {}){hint}",
                    known.join(", ")
                ));
            }
        }
        let needs = [
            ("legal", RuleKind::Offer, "offer"),
            ("result", RuleKind::Result, "result"),
            ("view", RuleKind::View, "view"),
            ("broken", RuleKind::Always, "always"),
        ];
        if let Some((key, _, call)) = needs
            .iter()
            .find(|(key, kind, _)| expect.get(key).is_some() && !self.has(*kind))
        {
            return Err(format!(
                "`expect`: `{key}` needs a `rule.{call}`, and the code has none"
            ));
        }
        Err(match (&ask["position"], &ask["moves"], &ask["seat"]) {
            (Value::Null, ..) if !self.has(RuleKind::Start) => {
                "give a `position`, as the code has no `rule.start`"
            }
            (_, moves, _) if !moves.is_null() && !moves.is_array() => "`moves` must be a list",
            (.., seat) if !seat.is_null() && !seat.is_u64() => {
                "`seat` must be a number from 0, or null"
            }
            _ if !ask["engine"].is_null() && !ask["engine"].is_boolean() => {
                "`engine` must be true or false"
            }
            _ => return Ok(()),
        })
        .map_err(|cause| format!("`ask`: {cause}"))
    }

    /// The position of a `game.try`. Fields that it leaves out are those of the first deal.
    pub fn completed(&self, given: &Value) -> Result<Value, CodeError> {
        if !self.has(RuleKind::Start) || !(given.is_object() || given.is_null()) {
            return Ok(given.clone());
        }
        let mut whole = self.json(&self.start(&mut Choices::default())?)?;
        for (name, field) in given.as_object().into_iter().flatten() {
            whole[name] = field.clone();
        }
        Ok(whole)
    }

    fn try_moves(&self, ask: &Value, expect: &Value) -> Result<Value, CodeError> {
        let mut position = self.position(&self.completed(&ask["position"])?)?;
        for written in ask["moves"].as_array().into_iter().flatten() {
            let played = &self.move_of_example(&position, written)?;
            if let Some(refusal) = self.refusal(&position, played)? {
                return Ok(json!({ "error": refusal }));
            }
            position = self.apply(&position, played, &mut Choices::default())?;
        }
        let keys = || expect.as_object().into_iter().flat_map(Map::keys);
        let wants = |key: &str| keys().any(|wanted| wanted == key || wanted.starts_with('$'));
        let mut reply = json!({});
        if wants("legal") {
            reply["legal"] = self.legal(&position)?.into();
        }
        if wants("position") {
            reply["position"] = self.json(&position)?;
        }
        if wants("result") {
            reply["result"] = self.result(&position)?.into();
        }
        if wants("view") {
            let seat = match ask.get("seat") {
                Some(seat) => seat.as_u64().map(|seat| seat as usize),
                None => self.seat(&position)?,
            };
            reply["view"] = self.view(&position, seat)?;
        }
        if wants("broken") {
            reply["broken"] = self.broken_always(&position)?.map(|at| at.name()).into();
        }
        Ok(reply)
    }

    /// `{seat: 1, move: …}` is that seat's move, unless the code offers it just so.
    pub fn move_of_example(
        &self,
        position: &Position,
        written: &Value,
    ) -> Result<Value, CodeError> {
        let seated = moves::of_example(written);
        let is_own = seated == *written
            || !self.has(RuleKind::Offer)
            || self
                .ruled_out(position, std::slice::from_ref(written))?
                .iter()
                .all(|one| one.reason != Reason::NotOffered);
        Ok(if is_own { written.clone() } else { seated })
    }

    /// An engine's reply to a `game.try`, in the words of the code's own wherever the two mean the
    /// same, and with the code's for what the engine was not asked.
    pub fn in_our_words(&self, ours: &Value, theirs: &Value) -> Result<Value, CodeError> {
        self.ask("inOurWords", &format!("[{ours},{theirs}]"), &[])
    }

    /// Why a move is not legal, in words that name the decision.
    pub fn refusal(
        &self,
        position: &Position,
        played: &Value,
    ) -> Result<Option<String>, CodeError> {
        Ok(self.exclusion(position, played)?.map(|one| {
            let by =
                moves::seat_of(played).map_or(String::new(), |seat| format!(" by seat {seat}"));
            let (played, rule) = (
                crate::spec::show(moves::bare(played)) + &by,
                one.origin.name(),
            );
            match one.reason {
                Reason::Forbidden => format!("{played} is forbidden by {rule}"),
                Reason::NotOffered => format!("{played} is offered by no rule"),
                Reason::Ended => format!("{played} comes after the game has ended by {rule}"),
            }
        }))
    }
}

impl super::Script {
    /// `actual`, written as `expected` is wherever the two differ only in the order of an unordered
    /// list, or in whether a null is written out.
    pub fn aligned(&self, expected: &Value, mut actual: Value) -> Value {
        if let Some(Value::Array(legal)) = actual.get_mut("legal") {
            align_moves(&expected["legal"], legal);
        }
        self.align(expected, &mut actual, false);
        actual
    }

    fn align(&self, expected: &Value, actual: &mut Value, is_unordered: bool) {
        match (expected, actual) {
            (Value::Object(expected), Value::Object(actual)) => {
                for (name, field) in expected {
                    let is_unordered = is_unordered || self.unordered.contains(name);
                    match actual.get_mut(name) {
                        Some(other) => self.align(field, other, is_unordered),
                        None if field.is_null() => _ = actual.insert(name.clone(), Value::Null),
                        None => {}
                    }
                }
            }
            (Value::Array(expected), Value::Array(actual))
                if is_unordered && !actual.iter().any(has_list) =>
            {
                let mut left = std::mem::take(actual);
                for item in expected {
                    let place = left.iter().position(|other| other == item);
                    actual.extend(place.map(|place| left.remove(place)));
                }
                actual.append(&mut left);
            }
            (Value::Array(expected), Value::Array(actual)) => {
                for (item, other) in expected.iter().zip(actual) {
                    self.align(item, other, is_unordered);
                }
            }
            _ => {}
        }
    }
}

/// An example may spell out the amounts of a range, or ask for one of them with `$contains`.
fn align_moves(expected: &Value, legal: &mut Vec<Value>) {
    fn asked_for<'a>(pattern: &'a Value, found: &mut Vec<&'a Value>) {
        found.extend(pattern.get("$contains"));
        children(pattern).for_each(|inner| asked_for(inner, found));
    }
    legal
        .iter_mut()
        .for_each(|made| *made = moves::to_example(made));
    let wanted = expected.as_array().map_or(&[][..], Vec::as_slice);
    if !legal.iter().chain(wanted).any(moves::has_range) {
        return;
    }
    let mut asked = Vec::new();
    asked_for(expected, &mut asked);
    asked.retain(|made| moves::is_among(made, legal));
    legal.extend(asked.into_iter().cloned());
    if moves::only_in(wanted, legal).is_empty() && moves::only_in(legal, wanted).is_empty() {
        *legal = wanted.to_vec();
    }
    // To a pattern, `$min` and `$max` bound a number, so one amount would pass for a whole range.
    let ranged = wanted.iter().filter(|made| moves::has_range(made));
    for range in ranged
        .filter(|range| !moves::only_in(std::slice::from_ref(range), legal).is_empty())
        .collect::<Vec<_>>()
    {
        for made in legal.iter_mut().filter(|made| moves::covers(range, made)) {
            *made = moves::with_ranges_of(range, made);
        }
    }
}

fn has_list(value: &Value) -> bool {
    value.is_array()
        || value
            .as_object()
            .is_some_and(|fields| fields.values().any(has_list))
}
