use serde_json::json;

use super::{assert_starts, error, files, from_files, spec, with_block};
use crate::spec::Stance;

#[test]
fn each_mistake_in_a_block_is_reported_at_its_line() {
    for (yaml, expected) in [
        (
            "value: 1\nexampels: []",
            "4: unknown key `exampels` in a decision's block",
        ),
        (
            "options: [a, b]\nvalue: c",
            "4: `c` is not among the options of `x` (a, b)",
        ),
        ("options: [a, b]", "3: `options` needs a `value`"),
        ("value: {a: 1}", "3: `value` must be a word"),
        (
            "value: a\nsources:\n  bazza: a",
            "5: unknown source `bazza`",
        ),
        (
            "value: a\noptions: [a]\nsources:\n  baza: b",
            "6: `b` is not among the options",
        ),
        ("sources:\n  baza: b", "4: `x` has no `value`"),
        ("examples:\n  ask: {op: o}", "3: `examples` must be a list"),
        ("examples:\n- ask: {op: o}", "4: an example needs both"),
        (
            "examples:\n- ask: {}\n  expect: {a: 1}",
            "4: `ask` must be a mapping that names an `op`",
        ),
        (
            "examples:\n- ask: {op: o}\n  expect: {}",
            "5: `expect` must be a mapping with at least",
        ),
        (
            "examples:\n- ask: {op: o}\n  expected: {a: 1}",
            "5: unknown key `expected` in an example",
        ),
        (
            "value: 1\nscenarios:\n- when: soon",
            "5: `x` takes a number, not `soon`",
        ),
        ("scenarios:\n- when: 2", "4: `when`: `x` has no value"),
        (
            "scenarios:\n- when: {no.such: 2}",
            "4: `when`: unknown decision `no.such`",
        ),
        ("ours: ''", "3: `ours` must be some words"),
        ("just words", "3: a decision's block must be a mapping"),
    ] {
        assert_starts(&error(&with_block(yaml)), &format!("rules.md:{expected}"));
    }
    assert!(error(&with_block("vaule: 1")).ends_with("did you mean `value`?"));
}

#[test]
fn keys_and_options_may_be_in_any_case() {
    let spec = spec(&with_block(
        "Value: Any-Card\nOPTIONS: [any-card, must-trump]",
    ));
    assert_eq!(spec.decisions[0].value, Some(json!("any-card")));
}

#[test]
fn a_citation_has_four_forms() {
    let yaml = "value: 1\nsources:\n  baza: 2\n  ludoteka: agrees\n  lattice: disagrees\n  \
                rulebook: {supports: 3, at: 12, quote: tres}";
    let spec = spec(&with_block(yaml));
    let citations = &spec.decisions[0].sources;
    let stances: Vec<_> = citations
        .iter()
        .map(|citation| citation.stance.clone())
        .collect();
    assert_eq!(
        stances,
        [
            Stance::Supports(json!(2)),
            Stance::Agrees,
            Stance::Disagrees,
            Stance::Supports(json!(3))
        ]
    );
    assert_eq!(
        (citations[3].at.as_deref(), citations[3].quote.as_deref()),
        (Some("12"), Some("tres"))
    );
}

#[test]
fn each_mistake_in_the_sources_is_reported_at_its_line() {
    for (sources, expected) in [
        ("a: {titel: A}", "sources.yaml:1: unknown key `titel`"),
        (
            "a: A\nb: {copy_of: c}",
            "sources.yaml:2: unknown source `c`",
        ),
        (
            "a: {copy_of: b}\nb: {copy_of: a}",
            "sources.yaml:1: `copy_of` must name the original",
        ),
        ("- a", "sources.yaml:1: sources are a mapping"),
        ("more: M", "sources/more.yaml:1: duplicate source `more`"),
    ] {
        let found = files(&[("sources.yaml", sources), ("sources/more.yaml", "more: M")]);
        assert_starts(&from_files(found).unwrap_err().to_string(), expected);
    }
}
