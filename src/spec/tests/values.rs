use serde_json::json;

use super::{assert_starts, files, from_files};
use crate::spec::{Spec, Values};

const RULES: &str = "\
[decision: limit]
```yaml
value: never
options: [never, any-number]
examples:
  - {name: plain, ask: {op: o}, expect: {a: 1}}
  - {name: at 15, when: 15, ask: {op: o}, expect: {a: 1}}
  - {name: short, when: {seconds: 5}, ask: {op: o}, expect: {a: 1}}
```
[decision: seconds]
```yaml
value: 20
```
[decision: moduli]
```yaml
value: [2, 3]
```
[decision: cante.per-trick]
```yaml
value: 2
```
";

fn spec() -> Spec {
    let found = files(&[
        ("rules.md", RULES),
        (
            "profiles/quick.yaml",
            "title: Quick\nvalues: {seconds: 5, limit: 15}",
        ),
        ("profiles/flat.yaml", "seconds: 6"),
        ("profiles/bad.yaml", "values:\n  limit: always"),
    ]);
    from_files(found).unwrap()
}

fn resolve(profile: Option<&str>, sets: &[&str]) -> Result<Values, String> {
    let sets: Vec<_> = sets.iter().map(|set| set.to_string()).collect();
    Values::resolve(&spec(), profile, &sets).map_err(|error| error.to_string())
}

#[test]
fn each_layer_overrides_the_one_below() {
    let values = resolve(Some("quick"), &["LIMIT=12"]).unwrap();
    let number = |id| values.number(id).unwrap();
    assert_eq!(number("online.seat-hold-seconds"), 45);
    assert_eq!(number("cante.per-trick"), 2);
    assert_eq!(number("seconds"), 5);
    assert_eq!(number("limit"), 12);
    assert_eq!(resolve(Some("flat"), &[]).unwrap().number("seconds"), Ok(6));
}

#[test]
fn a_list_may_go_without_brackets() {
    for set in ["moduli=2,3,5", "moduli=[2, 3, 5]"] {
        assert_eq!(
            resolve(None, &[set]).unwrap().numbers("moduli"),
            Ok(vec![2, 3, 5])
        );
    }
    assert_eq!(
        resolve(None, &["moduli=7"]).unwrap().get("moduli"),
        Some(&json!([7]))
    );
}

#[test]
fn a_bad_setting_says_where_it_came_from() {
    for (profile, set, expected) in [
        (None, "seconds", "seconds: expected ID=VALUE"),
        (
            None,
            "secnods=5",
            "secnods=5: unknown decision `secnods`; did you mean `seconds`?",
        ),
        (
            None,
            "seconds=soon",
            "seconds=soon: `seconds` takes a number",
        ),
        (
            None,
            "cante.per-trick=3",
            "cante.per-trick=3: `3` is not among the options",
        ),
        (
            Some("bad"),
            "seconds=5",
            "profiles/bad.yaml:2: `always` is not among the options",
        ),
        (
            Some("quik"),
            "seconds=5",
            "--profile quik: no such profile or file",
        ),
    ] {
        assert_starts(&resolve(profile, &[set]).unwrap_err(), expected);
    }
    let negative = resolve(None, &["seconds=-1"])
        .unwrap()
        .number("seconds")
        .unwrap_err();
    assert_starts(
        &negative.to_string(),
        "seconds=-1: `seconds` must be a whole number",
    );
}

#[test]
fn marked_examples_run_in_place_of_the_others() {
    let spec = spec();
    let names = |sets| -> Vec<String> {
        let examples = spec.decisions[0].examples_under(&resolve(None, sets).unwrap());
        examples
            .iter()
            .filter_map(|example| example.name.clone())
            .collect()
    };
    assert_eq!(names(&[]), ["plain"]);
    assert_eq!(names(&["limit=14"]), ["plain"]);
    assert_eq!(names(&["limit=15"]), ["at 15"]);
    assert_eq!(names(&["limit=15", "seconds=5"]), ["at 15", "short"]);
}

#[test]
fn the_fingerprint_follows_the_values_alone() {
    let fingerprint = |sets| resolve(None, sets).unwrap().fingerprint();
    assert_eq!(fingerprint(&[]), fingerprint(&["seconds=20"]));
    assert_ne!(fingerprint(&[]), fingerprint(&["seconds=21"]));
}
