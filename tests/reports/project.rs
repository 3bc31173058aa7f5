//! Commands that are typed in a folder below the project's root.

use super::RULES;
use crate::support::{BINARY, Folder, Run, column, paste};

const RECORD: &str = r#"{"game": "cuatrola", "seed": "1", "moves": ["pass"]}"#;

/// Its engine starts only at the root, and `three-high` is known to fail.
fn project() -> Folder {
    let folder = Folder::new();
    folder.write("book.md", RULES);
    folder.write("engine.sh", format!("exec '{BINARY}' adapter"));
    folder.write("renuncio.toml", "spec = 'book.md'\nengine = 'sh engine.sh'");
    folder.write("renuncio-known.txt", "three-high\n");
    folder.write("fixtures/hand.json", RECORD);
    folder.write("src/deep/none.txt", "");
    folder
}

fn below(folder: &Folder, words: &str) -> Run {
    paste(&format!("renuncio {words}"), folder.path("src/deep"))
}

#[test]
fn check_tests_the_project_as_from_its_root() {
    let folder = project();
    let [at_root, lower] = [
        folder.shell("check --format json"),
        below(&folder, "check --format json").complains("the project is in ../../"),
    ]
    .map(|run| run.exits(0).json());
    assert_eq!(column(&lower["decisions"], "status"), ["pass", "known"]);
    assert_eq!(column(&lower["runs"], "id"), ["pinned.cuatrola.hand"]);
    let lower = lower.to_string().replace(" -C ../..", "");
    assert_eq!(lower, at_root.to_string());
}

#[test]
fn typed_paths_and_commands_mean_what_they_do_where_they_were_typed() {
    let folder = project();
    folder.write("src/deep/mine.sh", folder.read("engine.sh"));
    folder.write("src/deep/hand.json", RECORD);
    folder.write("src/house.yaml", "play.cannot-overtrump: must-trump");
    folder.write("engine.sh", "exit 3");
    let flags = "--engine 'sh mine.sh' --profile ../house.yaml";
    below(&folder, &format!("replay hand.json {flags}")).exits(0);
    let run = below(
        &folder,
        &format!("check --known none.txt --junit ./out.xml {flags}"),
    );
    let run = run.exits(1);
    assert!(folder.read("src/deep/out.xml").contains("three-high"));

    let start = run.stdout.find(BINARY).expect("a command to paste");
    let printed = run.stdout[start..].lines().next().unwrap();
    // The command does not repeat `--known`.
    folder.write("renuncio-known.txt", "");
    paste(printed, folder.path("src/deep"))
        .exits(1)
        .says("`index` is 0");
}

#[test]
fn a_spec_folder_marks_a_project_if_it_holds_decisions() {
    let folder = Folder::new();
    folder.write("spec/rules.md", RULES);
    folder.write("src/spec/README.md", "Unit tests, by our decision: here.");
    folder.write("src/deep/none.txt", "");
    below(&folder, "check").exits(1).says("three-high");
    paste("renuncio check", folder.path("spec"))
        .exits(1)
        .says("three-high");
}

#[test]
fn settings_above_hold_only_for_their_own_documents() {
    let folder = project();
    folder.write(
        "renuncio.toml",
        "spec = 'book.md'\nengine = 'no-such-engine'",
    );
    below(&folder, "check --spec ../../book.md")
        .exits(2)
        .complains("no-such-engine");
    folder.write("src/deep/other.md", RULES);
    below(&folder, "check --spec other.md")
        .exits(1)
        .never_says("no-such-engine");
    folder.write("src/spec/other.md", RULES);
    below(&folder, "check").exits(1).says("spec/other.md");
    folder.write(
        "renuncio.toml",
        "spec = 'src/spec'\nengine = 'no-such-engine'",
    );
    below(&folder, "check").exits(2).complains("no-such-engine");
}

#[test]
fn init_writes_where_it_is_typed() {
    let folder = project();
    below(&folder, "init").exits(0);
    assert!(
        folder
            .read("src/deep/renuncio.toml")
            .contains("adapter.mjs")
    );
}

#[test]
fn settings_that_are_named_bring_the_spec_folder_beside_them() {
    let folder = Folder::new();
    folder.write("game/spec/rules.md", RULES);
    folder.write("game/renuncio.toml", "");
    for words in ["check --config game/renuncio.toml", "check -C game"] {
        folder.shell(words).exits(1).says("three-high");
    }
}
