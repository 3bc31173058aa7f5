//! Which decisions differ between two versions of the rules, and whether the sources allow it.

use serde::Serialize;
use serde_json::{Value, json};

use super::witness::{Backing, Hearing, Standing};
use super::{Rules, tokens};
use crate::spec::Decision;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Aspect {
    Added,
    Removed,
    Value,
    Wording,
    /// Its rule code, apart from layout and comments.
    Code,
    /// Its examples or scenarios.
    Tests,
    Options,
    /// Its citations, `ours` or `override`.
    Sources,
}

#[derive(Debug, Serialize)]
pub struct Change {
    pub id: String,
    pub file: String,
    pub line: usize,
    pub changed: Vec<Aspect>,
    pub old: Option<Backing>,
    pub new: Option<Backing>,
    /// The old and the new text, if they differ.
    pub wording: Option<[String; 2]>,
    /// Why the sources do not allow the change.
    pub objection: Option<&'static str>,
    /// The recorded reason that lets the change stand in spite of the objection.
    #[serde(rename = "override")]
    pub override_reason: Option<String>,
    /// What a reviewer should look at.
    pub review: Option<&'static str>,
}

impl Change {
    pub fn is_allowed(&self) -> bool {
        self.objection.is_none() || self.override_reason.is_some()
    }
}

pub fn between(old: &Rules, new: &Rules) -> Vec<Change> {
    let present = new.spec.decisions.iter().map(|decision| &decision.id);
    // A value may also come from the built-in documents, under a maker's own.
    let others = old
        .spec
        .decisions
        .iter()
        .chain(&new.spec.defaults().decisions);
    let absent = others
        .map(|decision| &decision.id)
        .filter(|id| new.spec.decision(id).is_none());
    let mut ids: Vec<_> = absent.collect();
    ids.sort();
    ids.dedup();
    present
        .chain(ids)
        .filter_map(|id| change(id, old, new))
        .collect()
}

fn change(id: &str, old: &Rules, new: &Rules) -> Option<Change> {
    let (old_value, new_value) = (old.value(id), new.value(id));
    let (before, after) = match (old.spec.decision(id), new.spec.decision(id)) {
        (None, None) => {
            let built_in = new.spec.defaults().decision(id);
            (built_in, built_in)
        }
        written => written,
    };
    let code = |rules: &Rules| {
        let own = rules.spec.decision(id).map(|decision| &decision.id);
        tokens::of_blocks(rules.spec, |block| {
            own.is_some() && block.decision.as_ref() == own
        })
    };
    let changed = match (before, after) {
        (Some(before), Some(after)) => aspects(
            before,
            after,
            old_value != new_value,
            code(old) != code(new),
        ),
        (None, _) => vec![Aspect::Added],
        (_, None) => vec![Aspect::Removed],
    };
    let place = after.or(before).filter(|_| !changed.is_empty())?;
    let has = |aspect| changed.contains(&aspect);

    let hearing = after.map(|decision| Hearing {
        earlier: before,
        ..new.hearing(decision)
    });
    let backing = hearing.as_ref().map(|hearing| hearing.on(new_value));
    // The sources as they now stand are the best evidence on the old value too.
    let old_backing = match &hearing {
        Some(hearing) if has(Aspect::Value) => Some(hearing.on(old_value)),
        _ => before.map(|decision| old.hearing(decision).on(old_value)),
    };
    let objection = backing
        .as_ref()
        .and_then(|backing| objection(backing, &changed));
    let override_reason = hearing
        .as_ref()
        .and_then(|hearing| hearing.override_for(new_value).cloned());
    Some(Change {
        id: place.id.clone(),
        file: place.file.clone(),
        line: place.line,
        old: old_backing,
        new: backing,
        wording: before
            .zip(after)
            .filter(|_| has(Aspect::Wording))
            .map(|(before, after)| [before, after].map(Decision::wording)),
        objection,
        override_reason: override_reason.filter(|_| objection.is_some()),
        review: review(&changed, place.has_code),
        changed,
    })
}

fn aspects(
    before: &Decision,
    after: &Decision,
    value_differs: bool,
    code_differs: bool,
) -> Vec<Aspect> {
    let words = |decision: &Decision| {
        decision
            .wording()
            .split_whitespace()
            .map(str::to_owned)
            .collect::<Vec<_>>()
    };
    let differences = [
        (Aspect::Value, value_differs),
        (Aspect::Wording, words(before) != words(after)),
        (Aspect::Code, code_differs),
        (Aspect::Tests, tests(before) != tests(after)),
        (Aspect::Options, before.options != after.options),
        (Aspect::Sources, grounds(before) != grounds(after)),
    ];
    differences
        .into_iter()
        .filter_map(|(aspect, differs)| differs.then_some(aspect))
        .collect()
}

/// The tests apart from their layout and their place in the file.
fn tests(decision: &Decision) -> Vec<Value> {
    let examples = decision
        .examples
        .iter()
        .map(|example| json!([example.when, example.ask, example.expect]));
    examples
        .chain(
            decision
                .scenarios
                .iter()
                .map(|scenario| scenario.node.to_json()),
        )
        .collect()
}

fn grounds(decision: &Decision) -> impl PartialEq {
    let mut citations: Vec<_> = decision
        .sources
        .iter()
        .map(|citation| {
            (
                &citation.source,
                &citation.stance,
                &citation.at,
                &citation.quote,
                &citation.reported_by,
            )
        })
        .collect();
    citations.sort_by_key(|&(source, ..)| source);
    (citations, &decision.ours, &decision.override_reason)
}

fn objection(backing: &Backing, changed: &[Aspect]) -> Option<&'static str> {
    let moved = changed.contains(&Aspect::Value);
    let ruled_anew = moved || changed.contains(&Aspect::Added);
    let grounds_are_new = ruled_anew || changed.contains(&Aspect::Sources);
    if (moved && backing.in_favour.is_empty())
        || (grounds_are_new && backing.standing == Standing::Unsupported)
    {
        Some("no source backs it")
    } else if ruled_anew && backing.is_outvoted() {
        Some("most witnesses are against it")
    } else {
        None
    }
}

fn review(changed: &[Aspect], has_code: bool) -> Option<&'static str> {
    let aspects = [Aspect::Wording, Aspect::Value, Aspect::Code, Aspect::Tests];
    Some(match aspects.map(|aspect| changed.contains(&aspect)) {
        [true, false, false, _] if has_code => "the wording changed, but the code did not",
        [true, false, false, false] => "the wording changed, but the value and the tests did not",
        [false, _, true, _] => "the code changed, but the wording did not",
        [false, true, ..] => "the value changed, but the wording did not",
        [false, false, false, true] => "the tests changed, but the wording did not",
        _ => return None,
    })
}

/// Whether the code that stands under no decision differs. Any decision may depend on it.
pub fn shared_code_differs(old: &Rules, new: &Rules) -> bool {
    let shared = |rules: &Rules| tokens::of_blocks(rules.spec, |block| block.decision.is_none());
    !old.spec.code.is_empty() && shared(old) != shared(new)
}
