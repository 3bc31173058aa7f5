//! What the built-in games tell the core of themselves.

use serde_json::json;

use super::of_library;
use crate::adapter::Operation;
use crate::adapter::compare::{Match, agrees, judge};
use crate::play::records::entries;
use crate::spec::Node;

#[test]
fn the_documents_hold_nothing_that_is_not_read() {
    let spec = super::documents();
    assert!(spec.decision("play.cannot-overtrump").is_some());
    let said = [&spec.unrun[..], &spec.warnings].concat();
    assert!(said.is_empty(), "{said:?}");
}

#[test]
#[rustfmt::skip]
fn each_operation_says_which_lists_have_an_order() {
    let known = &of_library().operations;
    for (op, expect, reply, holds) in [
        ("cuatrola.legal", "{cards: [1o, 3C]}", "{cards: [3c, 1O, 3c], extra: 1}", true),
        ("cuatrola.legal", "{cards: [1o, 3c]}", "{cards: [3c]}", false),
        ("cuatrola.legal", "{cards: [1o]}", "{cards: [3c, 1o]}", false),
        ("cuatrola.legal", "{cards: [1o], reason: FREE}", "{cards: [1o]}", true),
        ("cuatrola.legal", "{cards: [1o], reason: FREE}", "{cards: [1o], reason: MUST_BEAT}", false),
        ("cuatrola.infer", "{cards: [1o]}", "{cards: [1o, 1o], voids: []}", false),
        ("cuatrola.move", "{legal: [1o, 3o]}", "{move: 3O}", true),
        ("cuatrola.move", "{legal: [1o, 3o]}", "{move: 10o}", false),
        ("cuatrola.match", "{winner: null}", "{}", true),
        ("escoba.play", "{table: [1o, 2o]}", "{table: [2o, 1o]}", true),
        ("escoba.play", "{table: [1o]}", "{table: [1o, 1o]}", false),
        ("escoba.play", "{stock: [1o, 2o]}", "{stock: [2o, 1o]}", false),
        ("escoba.deal", "{stock: [1o, 2o]}", "{stock: [2o, 1o], hands: [], table: []}", false),
        ("shedding.play", "{hands: [[2h, 3h], [4h]]}", "{hands: [[3h, 2h], [4h]]}", true),
        ("shedding.play", "{hands: [[2h], [4h]]}", "{hands: [[4h], [2h]]}", false),
        ("shedding.play", "{hands: [[2h], [4h]]}", "{hands: [[2h, 2h], [4h]]}", false),
        ("shedding.play", "{discards: [2h, 3h]}", "{discards: [3h, 2h]}", false),
        ("shedding.deal", "{stock: [2h, 3h]}", "{stock: [3h, 2h]}", false),
    ] {
        let [expected, actual] = [expect, reply].map(|text| Node::parse(text, "test", 1).unwrap().to_json());
        let judged = judge(op, Operation::named(known, op), &expected, &actual);
        assert_eq!(matches!(judged, Match::Exact), holds, "{op}: {expect} against {reply}");
        assert_eq!(agrees(known, &json!({"op": op}), &expected, &actual), holds, "{op}: {expect} against {reply}");
    }
}

#[test]
fn a_key_that_is_nearly_one_of_a_games_own_is_warned_of() {
    let warnings = |name: &str, fields: &str| {
        let game = of_library().games.iter().find(|game| game.name() == name);
        let text = format!("{{\"moves\": [], {fields}}}");
        let mut entry = entries("hands.json", &text, &[]).next().unwrap();
        entry.check_keys(game.unwrap().as_ref());
        entry.warnings.join("\n")
    };
    for (game, fields, meant) in [
        ("cuatrola", r#""trumpCard": "1o""#, "`trump_card`"),
        ("escoba", r#""hand": []"#, "`hands`"),
        ("checkers", r#""fens": """#, "`fen`"),
    ] {
        assert!(warnings(game, fields).contains(meant), "{fields}");
    }
    assert_eq!(warnings("cuatrola", r#""hand": 1, "table_id": 7"#), "");
}
