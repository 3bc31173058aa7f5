use serde_json::{Value, json};

use super::*;
use crate::spec::Node;

fn saves(pattern: &str, value: &Value) -> Option<Saves> {
    let node = Node::parse(pattern, "test", 1).unwrap();
    let pattern = Pattern::read(Yaml::new("test", &node)).unwrap();
    pattern.fill(&Scope::default()).unwrap().matches(value)
}

#[test]
fn a_value_may_be_a_key() {
    let mut scope = Scope::default();
    scope.set("seat", 2);
    scope.set("hand", json!(["AH"]));
    let fill = |text| {
        let node = Node::parse(text, "test", 1).unwrap();
        let yaml = Yaml::new("test", &node);
        let pattern = Pattern::read(yaml).unwrap().fill(&scope);
        let pattern = pattern.map(|it| it.to_json());
        assert_eq!(Template::read(yaml).unwrap().fill(&scope), pattern);
        pattern
    };
    assert_eq!(
        fill("{$seat: a, p-$seat: b, $$seat: c}"),
        Ok(json!({"2": "a", "p-2": "b", "$seat": "c"}))
    );
    for (text, cause) in [
        ("{$hand: 1}", "cannot be a key"),
        ("{$contain: 1}", "unknown matcher `$contain`"),
        ("{$player: 1}", "unknown value `player`"),
    ] {
        assert!(fill(text).unwrap_err().contains(cause), "{text}");
    }
}

#[test]
fn a_key_of_an_example_holds_no_value() {
    let node = Node::parse("{$type: 1, a$b: 2, $$set: 3}", "test", 1).unwrap();
    let pattern = Pattern::read_expectation(Yaml::new("test", &node)).unwrap();
    assert_eq!(pattern.to_json(), json!({"$type": 1, "a$b": 2, "$set": 3}));
}

#[test]
fn each_matcher_takes_one_value_and_refuses_its_neighbour() {
    for (pattern, good, bad) in [
        ("{a: 1}", json!({"a": 1.0, "b": 2}), json!({"a": "1"})),
        (
            "{a: {}, b: 1}",
            json!({"a": {"c": 1}, "b": 1}),
            json!({"a": "text", "b": 1}),
        ),
        ("{$in-order: [a, b]}", json!(["a", "b"]), json!(["b", "a"])),
        (
            "{$set: [a, a, b]}",
            json!(["a", "b", "a"]),
            json!(["a", "b", "b"]),
        ),
        (
            "{$max: 9007199254740992}",
            json!(9007199254740992u64),
            json!(9007199254740993u64),
        ),
        ("[1, 2]", json!([1, 2]), json!([2, 1])),
        ("[1]", json!([1]), json!([1, 2])),
        ("{a: null}", json!({"a": null}), json!({})),
        ("{a: $any}", json!({"a": 0}), json!({"a": null})),
        ("{a: $absent}", json!({}), json!({"a": 0})),
        ("{a: {$one-of: [$absent, 1]}}", json!({}), json!({"a": 2})),
        ("{a: {$not: 1}}", json!({"a": 2}), json!({})),
        ("{$min: 4, $max: 13}", json!(13), json!(14)),
        ("{$min: 4}", json!(4), json!("5")),
        ("{$contains: {a: 1}}", json!([2, {"a": 1}]), json!([])),
        ("{$contains: ab}", json!("cabd"), json!("ba")),
        ("{$matches: '^a\\d$'}", json!("a1"), json!("a12")),
        ("{$matches: '1'}", json!("1"), json!(1)),
        ("{price$: 1}", json!({"price$": 1}), json!({"price": 1})),
        ("{$each: {$min: 1}}", json!([1, 2]), json!([1, 0])),
        ("{$set: [$any, 1]}", json!([1, 2]), json!([2, 2])),
        ("{$length: 2}", json!("ñu"), json!([1])),
        (
            "{$anywhere: 1o}",
            json!({"a": [{"b": "1o"}]}),
            json!(["11o"]),
        ),
        (
            "{$exactly: {a: 1}}",
            json!({"a": 1}),
            json!({"a": 1, "b": 2}),
        ),
        (
            "{a: 1, $not: {b: 2}}",
            json!({"a": 1}),
            json!({"a": 1, "b": 2}),
        ),
        ("{$$ref: 1}", json!({"$ref": 1}), json!({"ref": 1})),
    ] {
        assert!(saves(pattern, &good).is_some(), "{pattern} refused {good}");
        assert!(saves(pattern, &bad).is_none(), "{pattern} took {bad}");
    }
}

#[test]
fn a_branch_that_fails_saves_nothing() {
    let seats = json!([{"seat": 0, "bot": false}, {"seat": 1, "bot": true}]);
    let saved = saves("{$contains: {seat: as $s, bot: true}}", &seats).unwrap();
    assert_eq!(saved, [(Reference::target("s").unwrap(), json!(1))]);
}

fn json_of(text: &str) -> Value {
    serde_json::from_str(text).unwrap()
}

#[test]
fn a_difference_says_where_and_of_what_kind() {
    for (pattern, value, said) in [
        (
            "{a: [{b: 1}]}",
            r#"{"a": [{"b": "1"}]}"#,
            r#"`a[0].b` is "1", not 1: only the type differs"#,
        ),
        (
            "{a: [1, 2]}",
            r#"{"a": [2, 1]}"#,
            "`a` is [2,1], not [1,2]: only the order differs",
        ),
        (
            "{a: {$each: {$min: 1}}}",
            r#"{"a": [1, 0]}"#,
            r#"`a[1]` is 0, not {"$min":1}"#,
        ),
        (
            "{a: {b: 1}}",
            r#"{"a": {}}"#,
            "`a.b` is missing, and should be 1",
        ),
        (
            "{$exactly: {a: 1}}",
            r#"{"a": 1, "b": 2}"#,
            "`b` is 2, and should be null or missing",
        ),
    ] {
        let node = Node::parse(pattern, "test", 1).unwrap();
        let pattern = Pattern::read_expectation(Yaml::new("test", &node)).unwrap();
        assert_eq!(
            pattern.difference(&json_of(value)).unwrap().to_string(),
            said
        );
    }
}

#[test]
fn numbers_are_equal_by_value_and_long_ones_lose_no_digit() {
    const LONG: &str = "303000000000000000000000000000000000001";
    for (left, right, is_equal) in [
        ("1.0", "1.00", true),
        ("100", "1e2", true),
        ("0", "-0", true),
        ("0.1", "0.10000000000000001", true),
        ("0.3", "0.30000000000000004", false),
        ("9007199254740992", "9007199254740993", false),
        (LONG, LONG, true),
        (LONG, "303000000000000000000000000000000000002", false),
        ("1", "\"1\"", false),
    ] {
        assert_eq!(
            equal(&json_of(left), &json_of(right)),
            is_equal,
            "{left} and {right}"
        );
    }
    assert!(saves(LONG, &json_of(LONG)).is_some());
    assert!(saves(LONG, &LONG.into()).is_some());
    assert!(saves("'7'", &json!(7)).is_none());
}

#[test]
fn only_the_innermost_lists_of_an_unordered_field_are_multisets() {
    let unordered = ["hands".to_owned(), "table.melds".to_owned()];
    for (expected, actual, path) in [
        (
            r#"{"hands": [[1, 2], [3]]}"#,
            r#"{"hands": [[2, 1], [3]]}"#,
            None,
        ),
        (
            r#"{"hands": [[1], [3]]}"#,
            r#"{"hands": [[3], [1]]}"#,
            Some("hands"),
        ),
        (
            r#"{"hands": [[1, 1, 2]]}"#,
            r#"{"hands": [[1, 2, 2]]}"#,
            Some("hands[0]"),
        ),
        (
            r#"{"hands": {"ana": [{"r": 1}, {"r": 2}]}}"#,
            r#"{"hands": {"ana": [{"r": 2}, {"r": 1}]}}"#,
            None,
        ),
        (
            r#"{"seats": [{"hands": [1, 2]}]}"#,
            r#"{"seats": [{"hands": [2, 1]}]}"#,
            None,
        ),
        (
            r#"{"table": {"melds": [1, 2]}}"#,
            r#"{"table": {"melds": [2, 1]}}"#,
            None,
        ),
        (
            r#"{"melds": [1, 2]}"#,
            r#"{"melds": [2, 1]}"#,
            Some("melds"),
        ),
        (
            r#"{"stock": [1, 2]}"#,
            r#"{"stock": [1, 3]}"#,
            Some("stock[1]"),
        ),
        (r#"{"a": null}"#, "{}", Some("a")),
        ("{}", r#"{"a": 1}"#, Some("a")),
    ] {
        let found = difference(&json_of(expected), &json_of(actual), &unordered);
        assert_eq!(
            found.map(|found| found.path).as_deref(),
            path,
            "{expected} and {actual}"
        );
    }
}

#[test]
fn a_pattern_that_cannot_fail_is_refused_at_its_line() {
    for (slip, cause) in [
        ("{index:1}", "write `index: 1`"),
        ("{ñu: 1, index=1}", "write `index: 1`"),
        ("{index 1 }", "write `index: 1`"),
        ("{points: 1,000}", "without commas"),
        ("{cards: 1o, 3o}", "a list needs"),
        ("[{a: {$exactly: {b:1}}}]", "write `b: 1`"),
        ("{type: “welcome”}", "typographic"),
        ("{“type”: welcome}", "typographic"),
        ("[‘a’]", "typographic"),
        ("{$not: {}}", "empty"),
        ("{$not: type:welcome}", "one piece of text"),
        ("{$one-of: []}", "empty"),
        ("{$one-of: [1, {}]}", "empty"),
        ("{$contains: ''}", "empty"),
        ("{$min: 3, $max: 2}", "no number"),
        ("{$oneOf: [1]}", "`$one-of`"),
    ] {
        let node = Node::parse(&format!("first: «é\nsecond: {slip}"), "test", 1).unwrap();
        let yaml = Yaml::new("test", &node);
        for error in [
            Pattern::read(yaml).unwrap_err(),
            Pattern::read_expectation(yaml).unwrap_err(),
        ] {
            let error = error.to_string();
            assert!(
                error.starts_with("test:2") && error.contains(cause),
                "{slip}: {error}"
            );
        }
    }
}

#[test]
fn what_is_meant_is_not_taken_for_a_slip() {
    let reads = |text: &str, read: fn(Yaml) -> Result<Pattern, crate::spec::SpecError>| {
        let node = Node::parse(&format!("gets: {text}"), "test", 1).unwrap();
        read(Yaml::new("test", &node).get("gets").unwrap()).is_ok()
    };
    for meant in [
        "{'a:1': null}",
        "{a: '“x”'}",
        "{a: l’as}",
        "{at: 12:30}",
        "'ping:1'",
        "{$exactly: {}}",
        "[]",
    ] {
        assert!(reads(meant, Pattern::read_unwanted), "{meant}");
    }
    for doubtful in ["ping:1", "{a: }", "{a:, b: 1}", "\n  a:\n  b: 1"] {
        assert!(reads(doubtful, Pattern::read), "{doubtful}");
        assert!(!reads(doubtful, Pattern::read_unwanted), "{doubtful}");
    }
    for empty in ["", "{}", "{a: {}}"] {
        assert!(!reads(empty, Pattern::read), "{empty}");
    }
}
