//! Takes out of a request whatever plays no part in a difference.

use std::collections::HashMap;

use serde_json::{Value, json};

use super::positions::Positions;
use super::{Contrast, FAILS, Pair};
use crate::base::shrink::json::parts;
use crate::base::shrink::{Edit, Shrinker};
use crate::code::RuleKind;
use crate::finding::{Input, Version};

const MOST_TRIES: usize = 400;
/// Code that fails may do so only after its whole allowance of steps.
const MOST_TRIES_IF_FAILING: usize = 80;

/// The lists that grow or shrink in the course of a game, with the least length seen. Any other,
/// such as one with an item for each seat, must stay whole for a position to make sense.
pub struct Lists(HashMap<String, usize>);

impl Lists {
    pub(super) fn of(positions: &Positions) -> Self {
        let mut lengths = HashMap::<(String, Option<u64>), (usize, usize)>::new();
        for seen in &positions.0 {
            let position = serde_json::from_str(&seen.json).unwrap_or_default();
            for list in parts(&position, Value::is_array) {
                let length = list.items().len();
                let range = lengths.entry((list.field, seen.seed));
                let (least, most) = range.or_insert((length, length));
                (*least, *most) = (length.min(*least), length.max(*most));
            }
        }
        let mut varying = HashMap::new();
        for ((field, _), (least, most)) in lengths {
            if least < most {
                let known = varying.entry(field).or_insert(least);
                *known = least.min(*known);
            }
        }
        Self(varying)
    }

    fn edits(&self, position: &Value) -> Vec<Edit<'static, Value>> {
        let lists = parts(position, Value::is_array).into_iter();
        let edits = lists.filter_map(|list| Some(list.shorter_lists(*self.0.get(&list.field)?)));
        edits.flatten().collect()
    }
}

/// What shrinking must keep, so that it does not slip from one difference to another.
fn kind(contrast: &Contrast) -> [Value; 2] {
    fn outline(name: &str, value: &Value) -> Value {
        match value {
            Value::Object(fields) => {
                let inner = |(name, field): (&String, _)| (name.clone(), outline(name, field));
                fields.iter().map(inner).collect()
            }
            Value::Array(moves) if name == "legal" => json!(moves.is_empty()),
            other => json!(other.is_null()),
        }
    }
    match contrast.second_fails() {
        true => [outline("", &contrast.first), contrast.second[FAILS].clone()],
        false => [&contrast.first, &contrast.second].map(|reply| outline("", reply)),
    }
}

impl Pair<Version<'_>> {
    pub(super) fn shrink_position(&self, mut best: Contrast, varying: &Lists) -> Contrast {
        let wanted = kind(&best);
        let tries = match best.second_fails() {
            true => MOST_TRIES_IF_FAILING,
            false => MOST_TRIES,
        };
        Shrinker::in_rounds(tries).shrink(
            best.ask["position"].clone(),
            |position| varying.edits(position),
            |_, position| {
                let mut ask = best.ask.clone();
                ask["position"] = position.clone();
                best = self
                    .contrast(ask, best.part)
                    .filter(|found| kind(found) == wanted)?;
                Some(position)
            },
        );
        self.without_idle_fields(best)
    }

    /// An engine's position may hold much that the code never reads. With a `rule.start`, a field
    /// that is left out would be taken from the deal, unseen by whoever reads the example.
    fn without_idle_fields(&self, mut best: Contrast) -> Contrast {
        let fields = best.ask["position"].as_object().cloned();
        let fields = fields.filter(|_| !self.first.machine.has(RuleKind::Start));
        for name in fields.iter().flat_map(|fields| fields.keys()) {
            let mut ask = best.ask.clone();
            if let Value::Object(position) = &mut ask["position"] {
                position.retain(|other, _| other != name || other == "seat");
            }
            let is_same =
                |found: &Contrast| found.first == best.first && found.second == best.second;
            if let Some(found) = self.contrast(ask, best.part).filter(is_same) {
                best = found;
            }
        }
        best
    }

    /// A request that `rule.inputs` drew stays one that it could draw.
    pub(super) fn shrink_draws(&self, found: Contrast, choices: &[u64]) -> Contrast {
        let (input, wanted) = (
            Input {
                choices: choices.to_vec(),
                ..Input::of(found.ask.clone())
            },
            kind(&found),
        );
        let alike = |ask: &Value| {
            self.contrast(ask.clone(), found.part)
                .filter(|other| kind(other) == wanted)
        };
        let shrunk = (!found.second_fails()).then(|| self.shrunk(&input, alike));
        shrunk.flatten().unwrap_or(found)
    }
}
