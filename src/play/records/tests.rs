//! Files as people save, join, paste and log them.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::{Value, json};

use super::*;
use crate::play::own::DocumentGame;
use crate::play::{Game, Setting, Table};
use crate::spec::SpecError;

const FILE: &str = "hands.json";

/// For each entry, its line and then its first move or `!`. `<A>` and `<B>` stand for two records.
fn summary(text: &str) -> String {
    let text = text
        .replace("<A>", r#"{"game": "go", "moves": ["a"]}"#)
        .replace("<B>", r#"{"game": "go", "moves": ["b"]}"#);
    let entries = entries(FILE, &text, &[]).map(|entry| match entry.tidied(FILE) {
        Ok(record) => format!(
            "{}{}",
            entry.line,
            record
                .moves
                .first()
                .map_or("", |made| made.notation.as_str().unwrap())
        ),
        Err(error) => format!("{}!", error.line),
    });
    entries.collect::<Vec<_>>().join(" ")
}

fn only(text: &str) -> Entry {
    let mut all: Vec<_> = entries(FILE, text, &[]).collect();
    assert_eq!(all.len(), 1);
    all.remove(0)
}

#[test]
fn a_record_is_found_whatever_stands_around_it() {
    for (text, expected) in [
        ("<A>\n<B>", "1a 2b"),
        ("<A><B>", "1a 1b"),
        ("[<A>,\n <B>]", "1a 2b"),
        ("[[<A>], [\n<B>]]", "1a 2b"),
        ("{\"Records\": [<A>,\n<B>]}", "1a 2b"),
        ("<A>\n\u{feff}<B>", "1a 2b"),
        ("<A>\u{feff}[<B>]", "1a 1b"),
        ("Two hands\n```json\n<A>\n```\n\n> <B>", "3a 6b"),
        (
            "12:00:01 INFO hand <A>\n12:00:02 INFO hand=<B> ms=3",
            "1a 2b",
        ),
        ("[2026-01-02 12:00] [INFO] <A>\n[4711] <B>", "1a 2b"),
        ("{main} <A>\n\u{1b}[32mINFO\u{1b}[0m [<B>]", "1a 2b"),
        (
            "INFO {\"user\": 1} <A>\nINFO left {\"user\": 1}\nINFO {\"cut\nx <B>",
            "1a 4b",
        ),
        ("INFO {} {\"a\": 1} <A>\n<B>", "1a 2b"),
        ("\u{1e}<A>\n\u{1e}<B>", "1a 2b"),
    ] {
        assert_eq!(summary(text), expected, "{text}");
    }
}

#[test]
fn what_cannot_be_read_is_an_entry_and_costs_no_other() {
    for broken in [
        r#"{"game": "go", "moves": ["#,
        r#"{"game": "go", "moves": ["c"#,
        r#"{"game": "go", "moves": 3}"#,
        r#"{"game": "go", "moves": [7]}"#,
        r#"{"format": 2, "moves": ["c"]}"#,
        r#"{"moves": ["c"], "records": []}"#,
        r#"{game: "go"}"#,
        "{}",
        r#"app |   "moves": [{"move": "c"},"#,
        r#"INFO {"game": "go", "hands": [["#,
        r#"INFO {"game": "go", "movs": ["c"]}"#,
        r#"INFO {"hand": {"moves": ["c"]}}"#,
        r#"INFO {'game': 'go', 'moves': ['c']}"#,
        r#"INFO { game: 'go', moves: [{"move": "c"}] }"#,
        r#"msg="{\"moves\": [\"c\"]}""#,
    ] {
        let text = format!("<A>\n{broken}\n<B>\n<A>");
        assert_eq!(summary(&text), "1a 2! 3b 4a", "{text}");
    }
    assert_eq!(summary("[<A>,\n3,\n<B>]"), "1a 2! 3b");
    assert_eq!(
        summary("{\n \"a\": 1,\n \"b\": 2,\n \"c\": 3\n \"d\": 4\n}\n<B>"),
        "5! 7b"
    );
    assert_eq!(summary("Nothing here\n[]"), "0!");
}

#[test]
fn a_makers_record_is_handed_over_as_it_was_written() {
    let written = r#"{"seed":"7","state":{"Heap":1.0},"position":[" a "],"moves":[{"Move":" X "},{"move":{"To":2.50}},303000000000000000000000000000000000001],"result":{"Winner":" Ann"}}"#;
    let entry = only(&written.replace("\"seed\"", "\"Seed\""));
    let record = entry.json().unwrap().exact().unwrap();
    let moves = r#"[{"Move":" X "},{"To":2.50},303000000000000000000000000000000000001]"#;
    assert_eq!(Value::from(record.script()).to_string(), moves);
    let setup = r#"{"state":{"Heap":1.0},"position":[" a "]}"#;
    assert_eq!(Value::from(record.setup).to_string(), setup);
    assert_eq!(record.result.unwrap().to_string(), r#"{"Winner":" Ann"}"#);
}

#[test]
fn a_record_in_a_notation_is_tidied_and_each_move_has_its_line() {
    let text = "{\"Dealer\": 3.00, \"title\": \"move\", \"moves\": [\n\" 1o \",\n{\"seat\": 1,\n\"move\": \"3o\"}]}";
    let record = only(text).tidied(FILE).unwrap();
    assert_eq!(record.setup["dealer"], json!(3));
    let moves = record
        .moves
        .iter()
        .map(|made| (made.notation.as_str().unwrap(), made.line));
    assert_eq!(
        moves.collect::<Vec<_>>(),
        [("1o", Some(2)), ("3o", Some(4))]
    );
}

/// A game with a notation, whose records start with these keys.
struct Notated(&'static [&'static str]);

impl Game for Notated {
    fn name(&self) -> &str {
        "go"
    }

    fn bots(&self) -> Vec<&str> {
        Vec::new()
    }

    fn setup_keys(&self) -> &'static [&'static str] {
        self.0
    }

    fn table(&self, _: &Setting<'_>) -> Result<Box<dyn Table>, SpecError> {
        Err(SpecError::new(FILE, 0, "it is never played"))
    }
}

#[test]
fn a_key_that_is_nearly_known_is_warned_of() {
    let warnings = |game: &dyn Game, fields: &str| {
        let mut entry = only(&format!("{{\"moves\": [], {fields}}}"));
        entry.check_keys(game);
        entry.warnings.join("\n")
    };
    let maker = DocumentGame {
        name: "own".into(),
        has_outside_bot: false,
    };
    for (game, fields, meant) in [
        (
            &Notated(&["hand", "hands", "trump_card"]) as &dyn Game,
            r#""results": {}"#,
            "`result`",
        ),
        (
            &Notated(&["hand", "hands", "trump_card"]),
            r#""finalResult": {}"#,
            "`result`",
        ),
        (
            &Notated(&["hand", "hands", "trump_card"]),
            r#""trumpCard": "1o""#,
            "`trump_card`",
        ),
        (&Notated(&["hands"]), r#""hand": []"#, "`hands`"),
        (&Notated(&["fen"]), r#""fens": """#, "`fen`"),
        (&maker, r#""attempt": []"#, "`attempts`"),
        (
            &maker,
            r#""Moves": [{"move": 1, "legal_moves": []}]"#,
            "`legal`",
        ),
        (&maker, r#""result": 1, "Result": 2"#, "given twice"),
    ] {
        assert!(warnings(game, fields).contains(meant), "{fields}");
    }
    let harmless = r#""hand": 1, "table_id": 7, "passed": true, "result": {}, "results": 2"#;
    assert_eq!(
        warnings(&Notated(&["hand", "hands", "trump_card"]), harmless),
        ""
    );
}

#[test]
fn a_record_past_the_limit_is_refused_alone() {
    let huge = format!("{{\"moves\": [{}1]}}", "1,".repeat(2_000_000));
    assert_eq!(summary(&format!("{huge}\n<B>")), "1! 2b");
}

#[test]
fn a_warning_is_said_once_for_a_file() {
    let mut warnings = Warnings::default();
    for line in [4, 9, 12] {
        warnings.add(line, ["odd".to_owned()]);
    }
    assert_eq!(
        warnings.lines(FILE),
        ["hands.json:4: odd (and in 2 later records)"]
    );
}

proptest! {
    #![proptest_config(Config { cases: 2000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn a_record_after_any_text_is_read_or_reported(text in r#"([{}\[\]:," \né1]|"moves"|"records"|\{"moves":\[|<A>){0,20}"#) {
        let found = summary(&format!("{text}\n<B>"));
        prop_assert!(found.ends_with(['b', '!']), "{}", found);
    }
}
