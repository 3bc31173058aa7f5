//! Seeded properties of the parsers: no input panics, and what is written is read back.

use proptest::prelude::*;
use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

use super::{files, from_files, spec};
use crate::base::text;
use crate::spec::{Node, Values};

/// Scraps of every syntax, so that random text reaches past the first error.
fn scraps() -> impl Strategy<Value = String> {
    const SCRAPS: &[&str] = &[
        "[decision: a]",
        "[decisión]",
        "[decison",
        "[",
        "]",
        "(",
        ")",
        "{",
        "}",
        ":",
        ": ",
        ", ",
        "\n",
        "\n\n",
        "  ",
        "\t",
        "# ",
        "- ",
        "> ",
        "|",
        "|-|\n",
        "`",
        "*",
        "\\",
        "<!--",
        "-->",
        "<code>",
        "<",
        "&amp;",
        "&#91;",
        "é",
        "：",
        "\n```yaml\n",
        "\n```\n",
        "---\n",
        "value",
        "options",
        "sources",
        "examples",
        "when",
        "server",
        "values",
        "copy_of",
        "baza",
        "&a ",
        "*a",
        "<<",
        "? ",
        "!!str ",
        "'",
        "\"",
        "1",
        "1e",
    ];
    prop::collection::vec(prop::sample::select(SCRAPS), 0..40).prop_map(|scraps| scraps.concat())
}

fn json() -> impl Strategy<Value = Value> {
    let leaf = prop_oneof![
        Just(Value::Null),
        any::<bool>().prop_map(Value::from),
        any::<i64>().prop_map(Value::from),
        "[ -~ñé]{0,8}".prop_map(Value::from),
    ];
    leaf.prop_recursive(4, 30, 5, |inner| {
        prop_oneof![
            prop::collection::vec(inner.clone(), 0..5).prop_map(Value::from),
            prop::collection::vec(("[a-z0-9]{1,4}", inner), 0..5).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(Config { cases: 1_000, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() })]

    #[test]
    fn any_document_is_read_or_refused_at_one_of_its_lines(text in scraps()) {
        match from_files(files(&[("rules.md", &text), ("sources.yaml", "baza: B")])) {
            Ok(spec) => {
                for decision in spec.decisions {
                    prop_assert!((1..=text.lines().count()).contains(&decision.line));
                }
            }
            Err(error) => prop_assert!((1..=text.lines().count() + 1).contains(&error.line)),
        }
    }

    #[test]
    fn no_sources_profile_or_setting_panics(text in scraps()) {
        let _ = from_files(files(&[("sources.yaml", &text)]));
        let found = files(&[("a.md", "[decision: a]\n```yaml\nvalue: [1]\n```"), ("sources.yaml", ""), ("profiles/p.yaml", &text)]);
        let spec = from_files(found).unwrap();
        let _ = Values::resolve(&spec, Some("p"), &[]);
        let _ = Values::default().with(&spec, &format!("a={text}"));
    }

    #[test]
    fn json_comes_back_through_yaml(value in json()) {
        for text in [value.to_string(), format!("{value:#}")] {
            prop_assert_eq!(Node::parse(&text, "f", 1).unwrap().to_json(), value.clone());
        }
    }

    #[test]
    fn a_decision_comes_back_at_any_width(
        id in "[a-zñ]{1,8}(\\.[a-z]{1,8})?",
        words in prop::collection::vec("[a-zá]{1,9}", 1..30),
        width in 1..10_usize,
        number in any::<u32>(),
    ) {
        let lines: Vec<_> = words.chunks(width).map(|line| line.join(" ")).collect();
        let text = format!("# T [decision: {id}]\n\n{}\n\n```yaml\nvalue: {number}\n```", lines.join("\n"));
        let decision = spec(&text).decisions.remove(0);
        prop_assert_eq!((decision.id, decision.text, decision.value), (id, words.join(" "), Some(number.into())));
    }

    #[test]
    fn text_comes_back_from_every_encoding(text in "[a-z]{4}([ -~]|[a-z][ñéüç]|\n){0,40}") {
        let windows = text.replace('\n', "\r\n");
        let marked = format!("\u{feff}{windows}");
        let saved: [Vec<u8>; 6] = [
            marked.clone().into(),
            marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            marked.encode_utf16().flat_map(u16::to_be_bytes).collect(),
            windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
            windows.chars().map(|c| c as u8).collect(),
            text.replace('\n', "\r").into(),
        ];
        for bytes in saved {
            prop_assert_eq!(&text::decode(&bytes), &text);
        }
    }

    #[test]
    fn any_bytes_decode_to_text_that_prints_safely(bytes in any::<Vec<u8>>()) {
        let text = text::decode(&bytes);
        prop_assert!(!text::printable(&text).contains(|c: char| c.is_control() && c != '\n' && c != '\t'));
    }
}
