//! `Child` against small shell scripts. tests/adapters/ does the same through the commands.

use std::time::Duration;

use serde_json::{Value, json};

use super::{Adapter, Child, Greeting, StartError, TroubleKind, refusal};

/// Only turns a deadlock into a failure.
const PATIENT: Duration = Duration::from_secs(60);

/// A child that answers `hello` with `ops`, and then runs `script`.
fn child(ops: &[&str], script: &str) -> Child {
    let hello = json!({"id": 1, "ops": ops});
    let script = format!("read -r hello; echo '{hello}'; {script}");
    Child::start(
        &shell_words::join(["sh", "-c", &script]),
        PATIENT,
        &Greeting::default(),
    )
    .unwrap()
}

fn reply_to_one_request(line: &str) -> Result<Value, TroubleKind> {
    let mut child = child(&[], &format!("read -r request; printf '%s' '{line}'"));
    child
        .ask(&json!({"op": "x"}))
        .map_err(|trouble| trouble.kind)
}

#[test]
fn nothing_deadlocks_when_all_three_pipes_fill() {
    let mut echo = child(&["x"], "tee /dev/stderr");
    let request = |number: u32| json!({"op": "x", "number": number, "padding": "p".repeat(1000)});
    for number in 0..3000 {
        echo.submit(&request(number));
    }
    for number in 0..3000 {
        assert_eq!(echo.collect(), Ok(request(number)));
    }
}

#[test]
fn our_id_replaces_one_in_the_request() {
    let reply = child(&["x"], "cat").ask(&json!({"op": "x", "id": 99}));
    assert_eq!(reply, Ok(json!({"op": "x"})));
}

#[test]
fn a_reply_is_read_as_other_languages_write_it() {
    for line in [r#"{"id":2,"a":1}"#, r#" {"a":1,"id":2.0,"error":null} "#] {
        assert_eq!(reply_to_one_request(line), Ok(json!({"a": 1})), "{line}");
    }
    let refused = reply_to_one_request(r#"{"id":2,"error":{"code":5}}"#).unwrap();
    assert_eq!(refusal(&refused), Some(r#"{"code":5}"#));
}

#[test]
fn an_id_of_another_value_or_type_is_wrong() {
    for line in [r#"{"id":3}"#, r#"{"id":"2"}"#, r#"{"id":null}"#] {
        assert_eq!(
            reply_to_one_request(line),
            Err(TroubleKind::WrongId),
            "{line}"
        );
    }
}

#[test]
fn the_adapter_stays_shut_after_a_trouble() {
    let mut dying = child(&["x"], "read -r request; echo last words >&2; exit 3");
    let trouble = dying.ask(&json!({"op": "x"})).unwrap_err();
    assert_eq!(trouble.cause, "it exited with code 3 before it replied");
    assert_eq!(*trouble.request, json!({"id": 2, "op": "x"}));
    assert_eq!(trouble.stderr_tail, "last words");
    assert_eq!(dying.ask(&json!({"op": "y"})), Err(trouble));
}

#[test]
fn a_command_that_cannot_run_is_not_a_broken_engine() {
    for command in ["no-such-engine-anywhere", "", "node 'unclosed"] {
        let started = Child::start(command, PATIENT, &Greeting::default());
        assert!(matches!(started, Err(StartError::NotFound(_))), "{command}");
    }
    assert!(matches!(
        Child::start("true", PATIENT, &Greeting::default()),
        Err(StartError::Broke(_))
    ));
}
