//! What `fuzz/run.sh` feeds to our own parsers. Each takes any bytes, and must neither panic nor hang.

use crate::base::text::decode;
use crate::code::Script;
use crate::commands::check::validate_built_in;
use crate::commands::replay::{ReplayOptions, Replays, replay_file};
use crate::drive::{Suite, read_any_message};
use crate::play::{self, Record};
use crate::project::harness::Harness;
use crate::report::Sheet;
use crate::report::language::Language;
use crate::spec::{Spec, SpecError, Values};

/// Reads `bytes` with the parser of this name.
pub fn parse(parser: &str, bytes: &[u8]) {
    match parser {
        "documents" => drop(document(&decode(bytes))),
        "scenarios" => drop(scenarios(&decode(bytes))),
        "records" => drop(replay("records.json", &decode(bytes))),
        "pdn" => pdn(&decode(bytes)),
        "packets" => read_any_message(bytes),
        _ => panic!("there is no parser `{parser}`"),
    }
}

fn document(text: &str) -> Result<(), SpecError> {
    let spec = Spec::parse("rules.md", text).inspect_err(|error| {
        assert!(error.line <= text.lines().count() + 1, "{error}");
    })?;
    validate_built_in(&spec)?;
    Script::compile(&spec).map(drop)
}

fn scenarios(text: &str) -> Result<Suite, SpecError> {
    Suite::compile(&Spec::parse("rules.md", text)?)
}

/// Judges the records, and draws the report.
fn replay(file: &str, text: &str) -> Option<Replays> {
    thread_local!(static VALUES: Values = Values::of(Spec::embedded()));
    let options = ReplayOptions {
        file,
        viewer: None,
        strict: false,
    };
    let replays = VALUES.with(|values| {
        let harness = Harness::plain(Spec::embedded(), values);
        replay_file(&harness, text, None, options, |_| Ok(())).ok()
    })?;
    let sheet = Sheet::new(&replays, "replay", "", Language::En).expect("a report");
    let shown = sheet.text(false);
    assert!(!shown.contains('\x1b'), "a file's text steers the terminal");
    Some(replays)
}

/// A sound game that is exported must also be read back as the same game.
fn pdn(text: &str) {
    let moves = |record: &Record| -> Vec<_> {
        let played = record.moves.iter();
        played.map(|played| played.notation.clone()).collect()
    };
    let replays = replay("games.pdn", text).unwrap_or_default();
    for game in replays.shown.iter().filter(|game| game.failures.is_empty()) {
        let exported = play::named(&game.record.game).and_then(|rules| rules.export(&game.record));
        let exported = exported.expect("checkers has a notation");
        let again = replay("exported.pdn", &exported).unwrap_or_default();
        let is_same = match again.shown.as_slice() {
            [only] => only.failures.is_empty() && moves(&only.record) == moves(&game.record),
            _ => false,
        };
        assert!(is_same, "this is not read as it was written:\n{exported}");
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn no_input_that_is_cut_short_brings_a_parser_down() {
        for (parser, whole) in [
            (
                "documents",
                include_str!("commands/init/templates/rules.md"),
            ),
            (
                "scenarios",
                include_str!("../examples/servers/colyseus/rules.md"),
            ),
            (
                "records",
                include_str!("../fixtures/pinned/cuatrola/tie.json"),
            ),
            ("pdn", include_str!("../examples/pdn/german-open-2004.pdn")),
            (
                "packets",
                "40{}\n42[]\n451-[\"deal\",{\"_placeholder\":true,\"num\":0}]\n\x01",
            ),
        ] {
            for length in (0..=whole.len()).rev().step_by(whole.len().div_ceil(40)) {
                super::parse(parser, &whole.as_bytes()[..length]);
            }
        }
    }
}
