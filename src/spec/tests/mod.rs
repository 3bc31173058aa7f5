mod blocks;
mod code;
mod cross_check;
mod markdown;
mod mutation;
mod properties;
mod values;
mod yaml;

use std::sync::LazyLock;

use super::{DataFile, Defaults, Spec, SpecError};

const DEFAULT_RULES: &str = "[decision: online.seat-hold-seconds]\n```yaml\nvalue: 45\n```\n\
    [decision: cante.per-trick]\n```yaml\nvalue: 1\noptions: [1, 2]\n```\n";
const DEFAULT_SOURCES: &str = "baza: B\nludoteka: L\nlattice: T\nrulebook: R";

fn from_files(found: Vec<DataFile>) -> Result<Spec, SpecError> {
    static DEFAULTS: LazyLock<Defaults> = LazyLock::new(|| {
        Defaults::new(files(&[
            ("ours.md", DEFAULT_RULES),
            ("sources.yaml", DEFAULT_SOURCES),
        ]))
    });
    Spec::from_files(found, &DEFAULTS)
}

fn spec(text: &str) -> Spec {
    from_files(files(&[("rules.md", text)])).unwrap_or_else(|error| panic!("{error}"))
}

fn error(text: &str) -> String {
    from_files(files(&[("rules.md", text)]))
        .map(|_| "it was accepted")
        .expect_err(text)
        .to_string()
}

fn ids(text: &str) -> Vec<String> {
    spec(text)
        .decisions
        .into_iter()
        .map(|decision| decision.id)
        .collect()
}

/// A document with one decision, `x`, whose YAML starts at line 3.
fn with_block(yaml: &str) -> String {
    format!("# X [decision: x]\n```yaml\n{yaml}\n```\n")
}

fn files(files: &[(&str, &str)]) -> Vec<DataFile> {
    let file = |&(path, text): &(&str, &str)| DataFile {
        path: path.into(),
        file: path.into(),
        text: text.into(),
    };
    files.iter().map(file).collect()
}

#[track_caller]
fn assert_starts(message: &str, opening: &str) {
    assert!(
        message.starts_with(opening),
        "expected {opening:?}, got {message:?}"
    );
}
