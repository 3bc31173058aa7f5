//! What `fuzz/run.sh` feeds to our own parsers. Each takes any bytes, and must neither panic nor hang.

use std::sync::LazyLock;

use super::of_library;
use crate::base::text::decode;
use crate::code::Script;
use crate::commands::replay::{ReplayOptions, Replays, replay_file};
use crate::drive::{Suite, read_any_message};
use crate::play::Record;
use crate::play::language::Locale;
use crate::project::{Harness, Project};
use crate::report::Sheet;
use crate::spec::{DataFile, Spec, SpecError, Values};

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

fn project(text: &str) -> Result<Project, SpecError> {
    let (file, built_ins) = ("rules.md".to_owned(), of_library());
    let files = vec![DataFile {
        path: file.clone(),
        file,
        text: text.to_owned(),
    }];
    Ok(Project::new(
        Spec::from_files(files, &built_ins.documents)?,
        built_ins,
    ))
}

fn document(text: &str) -> Result<(), SpecError> {
    let project = project(text).inspect_err(|error| {
        assert!(error.line <= text.lines().count() + 1, "{error}");
    })?;
    project.validate()?;
    Script::compile(&project.spec).map(drop)
}

fn scenarios(text: &str) -> Result<Suite, SpecError> {
    Suite::compile(&project(text)?.spec)
}

/// Judges the records, and draws the report.
fn replay(file: &str, text: &str) -> Option<Replays> {
    static BUILT_IN: LazyLock<(Project, Values)> = LazyLock::new(|| {
        let spec = of_library().documents.spec();
        (Project::new(spec.clone(), of_library()), Values::of(spec))
    });
    let options = ReplayOptions {
        file,
        viewer: None,
        strict: false,
    };
    let harness = Harness::plain(&BUILT_IN.0, &BUILT_IN.1);
    let replays = replay_file(&harness, text, None, options, |_| Ok(())).ok()?;
    let english = of_library().messages.language(Locale::En);
    let sheet = Sheet::new(&replays, "replay", "", english).expect("a report");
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
        let exported = of_library()
            .game(&game.record.game)
            .and_then(|rules| rules.export(&game.record));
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
                include_str!("../commands/init/templates/rules.md"),
            ),
            (
                "scenarios",
                include_str!("../../examples/servers/colyseus/rules.md"),
            ),
            (
                "records",
                include_str!("../../fixtures/pinned/cuatrola/tie.json"),
            ),
            (
                "pdn",
                include_str!("../../examples/pdn/german-open-2004.pdn"),
            ),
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
