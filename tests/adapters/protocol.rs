//! `renuncio adapter`, and the two files that are generated from the protocol's types.

use std::fs;

use serde_json::{Value, json};

use super::with_engine;
use crate::support::{adapter, command, renuncio, repo, run};

const SCHEMA: &str = "docs/adapter.schema.json";
const REFERENCE: &str = "docs/operations.md";

const REFERENCE_OPENING: &str = "# Operations

Every operation of the [adapter protocol](adapters.md). A request also holds `id` and `op`, and a
reply `id`. A field marked `?` may be left out. Named types are in the [JSON Schema](adapter.schema.json).

Both files are generated from the code, by `UPDATE=1 cargo test --test main generated`.
";

fn served(requests: &[Value]) -> Vec<Value> {
    let input: String = requests
        .iter()
        .map(|request| format!("{request}\n"))
        .collect();
    let output = run(command(&["adapter"]), input).exits(0).stdout;
    output
        .lines()
        .map(|line| serde_json::from_str(line).unwrap())
        .collect()
}

#[test]
fn requests_are_answered_in_order_and_bad_ones_refused() {
    let replies = served(&[
        json!({"id": 5, "op": "cuatrola.winner", "trump": "o", "trick": ["1c", "10o", "3c"], "new": 1}),
        json!({"id": 6, "op": "cuatrola.winner", "trump": "o", "trick": ["7z"]}),
        json!({"id": 7, "op": "chess.legal"}),
    ]);
    assert_eq!(replies[0], json!({"id": 5, "index": 1}));
    assert!(replies[1]["error"].as_str().unwrap().contains("7z"));
    assert_eq!(
        replies[2],
        json!({"id": 7, "error": "unknown operation `chess.legal`"})
    );
}

#[test]
fn our_engine_and_bots_pass_over_a_pipe_and_a_planted_value_fails() {
    let fuzz = format!("fuzz --hands 30 --bot {}", shell_words::quote(&adapter("")));
    with_engine(&fuzz, &adapter("")).exits(0);
    with_engine(
        "fuzz --hands 100",
        &adapter("--plant play.cannot-overtrump=must-trump"),
    )
    .exits(1)
    .says("play.cannot-overtrump");
}

#[test]
fn the_generated_files_are_current() {
    let schema = renuncio(&["adapter", "--schema"]).exits(0);
    for (path, text) in [
        (REFERENCE, reference(&schema.json())),
        (SCHEMA, schema.stdout),
    ] {
        if std::env::var_os("UPDATE").is_some() {
            fs::write(repo(path), &text).unwrap();
        }
        let current = fs::read_to_string(repo(path)).unwrap() == text;
        assert!(
            current,
            "{path} is stale: run `UPDATE=1 cargo test --test main generated`"
        );
    }
}

fn reference(schema: &Value) -> String {
    let definitions = schema["$defs"].as_object().unwrap();
    let mut page = REFERENCE_OPENING.to_owned();
    for op in definitions
        .keys()
        .filter_map(|name| name.strip_suffix(".request"))
    {
        let [request, reply] =
            ["request", "reply"].map(|side| &definitions[&format!("{op}.{side}")]);
        page += &format!("\n## `{op}`\n\n{}\n\n", description(request));
        page += "| In | Field | Type | Meaning |\n|---|---|---|---|\n";
        page += &rows(schema, "request", "", request);
        page += &rows(schema, "reply", "", reply);
    }
    page
}

/// A row for each field of `object`, and for each field of those that are objects themselves.
fn rows(schema: &Value, side: &str, prefix: &str, object: &Value) -> String {
    let fields = object["properties"].as_object().into_iter().flatten();
    let fields =
        fields.filter(|(name, _)| !prefix.is_empty() || !["id", "op"].contains(&name.as_str()));
    let row = |(name, field): (&String, &Value)| {
        let required = object["required"]
            .as_array()
            .is_some_and(|names| names.contains(&json!(name)));
        let mark = if required { "" } else { "?" };
        let (kind, meaning) = (type_name(schema, field), description(field));
        let inner = resolve(schema, field.get("items").unwrap_or(field));
        let parts = rows(schema, side, &format!("{prefix}{name}."), inner);
        format!("| {side} | `{prefix}{name}`{mark} | {kind} | {meaning} |\n{parts}")
    };
    fields.map(row).collect()
}

fn resolve<'a>(schema: &'a Value, field: &'a Value) -> &'a Value {
    let pointer = field["$ref"]
        .as_str()
        .and_then(|target| target.strip_prefix('#'));
    pointer.map_or(field, |pointer| schema.pointer(pointer).unwrap())
}

fn type_name(schema: &Value, field: &Value) -> String {
    let text = |value: &Value| value.as_str().map_or(value.to_string(), str::to_owned);
    let join = |list: &Vec<Value>, name: &dyn Fn(&Value) -> String, between| {
        list.iter().map(name).collect::<Vec<_>>().join(between)
    };
    let words = resolve(schema, field)["enum"].as_array();
    if let Some(words) = words.filter(|words| words.len() <= 8) {
        join(words, &|word| format!("`{}`", text(word)), ", ")
    } else if let Some(target) = field["$ref"].as_str() {
        target.rsplit('/').next().unwrap().to_owned()
    } else if let Some(choices) = field["anyOf"].as_array() {
        join(choices, &|choice| type_name(schema, choice), " or ")
    } else if let Some(item) = field.get("items") {
        format!("list of {}", type_name(schema, item))
    } else {
        match &field["type"] {
            Value::Null => "any".into(),
            Value::Array(types) => join(types, &text, " or "),
            one => text(one),
        }
    }
}

fn description(schema: &Value) -> String {
    let text = schema["description"].as_str().unwrap_or_default();
    text.replace('\n', " ").replace('|', "\\|")
}
