use renuncio::Engine;
use serde_json::{Value, json};

const RULES: &str = "examples/nim/rules.md";

fn takes_up_to(most: u64) -> Engine {
    Engine::new().on("nim.legal", move |at: Value| {
        json!({ "moves": Vec::from_iter(1..=at["heap"].as_u64().unwrap().min(most)) })
    })
}

#[test]
fn an_operation_that_is_not_offered_may_be_skipped() {
    let report = takes_up_to(3).no_strict().check(RULES).unwrap();
    report.assert_passed();
    assert!(
        report.to_string().contains("1 passed, 1 skipped"),
        "{report}"
    );
}

#[test]
#[should_panic(expected = "FAIL  nim.take  examples/nim/rules.md:5")]
fn a_broken_rule_fails_the_test_with_its_line() {
    takes_up_to(4).check(RULES).unwrap().assert_passed();
}

#[test]
fn a_panic_is_a_finding_with_its_request() {
    let engine = Engine::new().on("nim.legal", |_: Value| -> Value { panic!("no heap") });
    let report = engine.check(RULES).unwrap();
    let text = report.to_string();
    assert!(!report.passed());
    assert!(
        text.contains("it panicked: no heap") && text.contains(r#""heap":7"#),
        "{text}"
    );
    assert!(!text.contains("Reproduce"), "{text}");
}

#[test]
fn a_run_that_checks_nothing_is_an_error() {
    let error = Engine::new().no_strict().check(RULES).unwrap_err();
    assert!(
        error.to_string().contains("nothing could be checked"),
        "{error}"
    );
}

#[test]
fn an_engine_of_a_built_in_game_is_fuzzed() {
    let engine = Engine::new().on("cuatrola.winner", |_: Value| json!({ "index": 0 }));
    let text = engine.check("spec/cuatrola.md").unwrap().to_string();
    assert!(text.contains("FAIL  fuzz.cuatrola"), "{text}");
}
