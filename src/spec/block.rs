//! Reads a decision's YAML block.

use serde_json::Value;

use super::node::optional_words;
use super::{Citation, Decision, Example, Node, Scenario, Stance, cross_check};
use crate::base::text::SpecError;

pub const KEYS: [&str; 7] = [
    "value",
    "options",
    "sources",
    "ours",
    "override",
    "examples",
    "scenarios",
];

pub fn read(block: &Node, decision: &mut Decision) -> Result<(), SpecError> {
    let file = &decision.file.clone();
    let [
        value,
        options,
        sources,
        ours,
        override_reason,
        examples,
        scenarios,
    ] = block.fields(file, "a decision's block", KEYS)?;

    decision.options = list(options, file, "options")?
        .iter()
        .map(Node::to_json)
        .collect();
    match (value, options) {
        (Some(node), _) if node.as_map().is_some() => {
            return Err(node.error(file, "`value` must be a word, a number or a list"));
        }
        (Some(node), _) => decision.value = Some(admitted(node, decision)?),
        (None, Some(node)) => return Err(node.error(file, "`options` needs a `value` beside it")),
        (None, None) => {}
    }
    decision.ours = optional_words(ours, file, "ours")?;
    decision.override_reason = optional_words(override_reason, file, "override")?;
    for (key, node) in [("ours", ours), ("override", override_reason)] {
        if let Some(node) = node.filter(|node| node.as_str().is_some_and(cross_check::holds_test)) {
            let cause =
                format!("`{key}` has taken in a test, which would never run; indent the test less");
            return Err(node.error(file, cause));
        }
    }
    if let Some(node) = sources {
        decision.sources = citations(node, decision)?;
    }
    for node in list(examples, file, "examples")? {
        decision.examples.push(example(node, decision)?);
    }
    for node in list(scenarios, file, "scenarios")? {
        decision.scenarios.push(scenario(node, decision)?);
    }
    Ok(())
}

fn list<'a>(node: Option<&'a Node>, file: &str, key: &str) -> Result<&'a [Node], SpecError> {
    let Some(node) = node else { return Ok(&[]) };
    node.as_list().ok_or_else(|| {
        node.error(
            file,
            format!("`{key}` must be a list: start each item with `- `"),
        )
    })
}

fn admitted(node: &Node, decision: &Decision) -> Result<Value, SpecError> {
    decision
        .admit(&node.to_json())
        .map_err(|cause| node.error(&decision.file, cause))
}

/// A mapping names other decisions, and is checked once all of them are known.
fn condition(node: Option<&Node>, decision: &Decision) -> Result<Option<Value>, SpecError> {
    node.map(|node| match node.as_map() {
        Some(_) => Ok(node.to_json()),
        None => admitted(node, decision),
    })
    .transpose()
}

fn example(node: &Node, decision: &Decision) -> Result<Example, SpecError> {
    let file = &decision.file;
    let [name, when, ask, expect] =
        node.fields(file, "an example", ["name", "when", "ask", "expect"])?;
    let (Some(ask), Some(expect)) = (ask, expect) else {
        return Err(node.error(file, "an example needs both `ask` and `expect`"));
    };
    if ask.get("op").and_then(Node::as_str).is_none() {
        return Err(ask.error(file, "`ask` must be a mapping that names an `op`"));
    }
    if expect.as_map().is_none_or(<[_]>::is_empty) {
        return Err(expect.error(
            file,
            "`expect` must be a mapping with at least one field of the reply",
        ));
    }
    Ok(Example {
        name: optional_words(name, file, "name")?,
        when: condition(when, decision)?,
        line: node.line,
        ask: ask.to_json(),
        expect: expect.to_json(),
        node: Some(node.clone()),
    })
}

fn scenario(node: &Node, decision: &Decision) -> Result<Scenario, SpecError> {
    if node.as_map().is_none() {
        return Err(node.error(&decision.file, "a scenario must be a mapping, with `steps`"));
    }
    Ok(Scenario {
        name: optional_words(node.get("name"), &decision.file, "name")?,
        when: condition(node.get("when"), decision)?,
        line: node.line,
        node: node.clone(),
    })
}

fn citations(node: &Node, decision: &Decision) -> Result<Vec<Citation>, SpecError> {
    let file = &decision.file;
    if let Some(entries) = node.as_map() {
        return entries
            .iter()
            .map(|(source, node)| citation(source, node, decision))
            .collect();
    }
    let ids = node.as_list().unwrap_or(std::slice::from_ref(node));
    ids.iter()
        .map(|item| match item.as_map() {
            Some([(source, node)]) => citation(source, node, decision),
            _ => Ok(Citation::new(
                item.words(file, "sources")?,
                item.line,
                Stance::Agrees,
            )),
        })
        .collect()
}

fn citation(source: &str, node: &Node, decision: &Decision) -> Result<Citation, SpecError> {
    let file = &decision.file;
    let [supports, at, quote, reported_by] = match node.as_map() {
        Some(_) => node.fields(
            file,
            "a citation",
            ["supports", "at", "quote", "reported_by"],
        )?,
        None => [Some(node).filter(|node| !node.is_null()), None, None, None],
    };
    let stance = match supports {
        None => Stance::Agrees,
        Some(node) => match node.as_str() {
            Some(word) if word.eq_ignore_ascii_case("agrees") => Stance::Agrees,
            Some(word) if word.eq_ignore_ascii_case("disagrees") => Stance::Disagrees,
            _ if decision.value.is_none() => {
                let cause = format!(
                    "`{}` has no `value`, so a source `agrees` or `disagrees`",
                    decision.id
                );
                return Err(node.error(file, cause));
            }
            _ => Stance::Supports(admitted(node, decision)?),
        },
    };
    Ok(Citation {
        at: optional_words(at, file, "at")?,
        quote: optional_words(quote, file, "quote")?,
        reported_by: optional_words(reported_by, file, "reported_by")?,
        ..Citation::new(source.to_owned(), node.line, stance)
    })
}
