//! Takes out of a request whatever plays no part in a difference.

use std::collections::HashMap;
use std::convert::Infallible;

use serde_json::{Value, json};

use super::positions::Positions;
use super::{Contrast, FAILS, Pair};
use crate::adapter::op_of;
use crate::code::{Choices, RuleKind, shrink_choices};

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
            for list in lists(&serde_json::from_str(&seen.json).unwrap_or_default()) {
                let range = lengths.entry((list.field, seen.seed));
                let (least, most) = range.or_insert((list.length, list.length));
                (*least, *most) = (list.length.min(*least), list.length.max(*most));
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
}

struct List {
    pointer: String,
    /// The pointer without its indices, which all hands share.
    field: String,
    length: usize,
}

fn lists(position: &Value) -> Vec<List> {
    fn visit(value: &Value, pointer: &str, field: &str, found: &mut Vec<List>) {
        let is_container = |inner: &Value| inner.is_array() || inner.is_object();
        if let Value::Array(items) = value {
            found.push(List {
                pointer: pointer.to_owned(),
                field: field.to_owned(),
                length: items.len(),
            });
            for (index, item) in items
                .iter()
                .enumerate()
                .filter(|(_, item)| is_container(item))
            {
                visit(
                    item,
                    &format!("{pointer}/{index}"),
                    &format!("{field}/*"),
                    found,
                );
            }
        }
        let fields = value.as_object().into_iter().flatten();
        for (name, inner) in fields.filter(|(_, inner)| is_container(inner)) {
            let name = name.replace('~', "~0").replace('/', "~1");
            visit(
                inner,
                &format!("{pointer}/{name}"),
                &format!("{field}/{name}"),
                found,
            );
        }
    }
    let mut found = Vec::new();
    visit(position, "", "", &mut found);
    found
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

impl Pair<'_> {
    pub(super) fn shrink_position(&self, mut best: Contrast, varying: &Lists) -> Contrast {
        let wanted = kind(&best);
        let mut tries = match best.second_fails() {
            true => MOST_TRIES_IF_FAILING,
            false => MOST_TRIES,
        };
        let mut keeps = |best: &mut Contrast, edit: &dyn Fn(&mut Value)| {
            if tries == 0 {
                return false;
            }
            tries -= 1;
            let mut ask = best.ask.clone();
            edit(&mut ask["position"]);
            let found = self.contrast(ask, best.part);
            let found = found.filter(|found| kind(found) == wanted);
            found.map(|found| *best = found).is_some()
        };
        let mut is_smaller = true;
        while std::mem::take(&mut is_smaller) {
            for List { pointer, field, .. } in lists(&best.ask["position"]) {
                let Some(&least) = varying.0.get(&field) else {
                    continue;
                };
                let length = |best: &Contrast| {
                    let list = best.ask["position"].pointer(&pointer);
                    list.and_then(Value::as_array).map_or(0, Vec::len)
                };
                let mut chunk = length(&best).saturating_sub(least);
                while chunk > 0 {
                    let mut start = 0;
                    while start + chunk <= length(&best) && length(&best) - chunk >= least {
                        let cut = |position: &mut Value| {
                            if let Some(Value::Array(items)) = position.pointer_mut(&pointer) {
                                items.drain(start..start + chunk);
                            }
                        };
                        match keeps(&mut best, &cut) {
                            true => is_smaller = true,
                            false => start += chunk,
                        }
                    }
                    chunk /= 2;
                }
            }
        }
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
        if found.second_fails() {
            return found;
        }
        let wanted = kind(&found);
        let drawn = |choices: &mut Choices| {
            let ask = (self.first).run(|machine| machine.inputs(op_of(&found.ask), choices));
            let smaller = self.contrast(ask.ok()?, found.part);
            smaller.filter(|smaller| kind(smaller) == wanted)
        };
        let differs = |choices: &mut Choices| Ok::<_, Infallible>(drawn(choices).is_some());
        let Ok(smallest) = shrink_choices(choices.to_vec(), differs);
        drawn(&mut Choices::replay(smallest)).unwrap_or_else(|| found.clone())
    }
}
