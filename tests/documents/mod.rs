//! Rules documents as people save them, read by the real binary.

use crate::support::{self, Folder};
use serde_json::Value;

const RULES: &str = "\
# Reglas

## Último triunfo [decisión: baza.última]

Sin triunfo mayor, tiras lo que quieras.

```yaml
value: any-card
options: [any-card, must-trump]
examples:
  - ask: {op: cuatrola.legal, trump: o, trick: [1c, 3o], hand: [10o, 12e]}
    expect: {cards: [10o, 12e]}
```
";

fn listed(contents: impl AsRef<[u8]>) -> Value {
    let folder = Folder::new();
    folder.write("rules.md", contents);
    let run = folder.renuncio(&["list", "--spec", "rules.md", "--format", "json"]);
    run.exits(0).json()["decisions"].clone()
}

#[test]
fn every_encoding_gives_the_same_decisions() {
    let clean = listed(RULES);
    assert_eq!(clean[0]["id"], "baza.última");
    assert_eq!(clean[0]["line"], 3);

    let windows = format!("\u{feff}{}", RULES.replace('\n', "\r\n"));
    let saved: [Vec<u8>; 4] = [
        windows.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        windows.into(),
        RULES.chars().map(|c| c as u8).collect(),
        RULES.replace("    ", "\t\t").replace("  - ", "\t- ").into(),
    ];
    for bytes in saved {
        assert_eq!(listed(bytes), clean);
    }
}

#[test]
fn cards_in_capitals_pass_as_they_do_in_small_letters() {
    let folder = Folder::new();
    folder.write("rules.md", RULES.replace("10o, 12e", "10O, 12E"));
    folder
        .renuncio(&["check", "--spec", "rules.md", "--only", "baza.*"])
        .exits(0);
}

#[test]
fn prose_with_bare_tags_is_listed_as_untested_and_fails_check() {
    let folder = Folder::new();
    folder.write(
        "rules.md",
        "# Ties\n\n- The last trick decides. [decision]\n- Or nobody scores. [decision]\n",
    );
    folder
        .renuncio(&["list", "--spec", "rules.md"])
        .exits(0)
        .says("ties-2")
        .says("untested");
    folder
        .renuncio(&["check", "--spec", "rules.md"])
        .exits(1)
        .says("ties-2");
}

#[test]
fn a_bad_document_exits_2_and_points_at_the_line() {
    for (from, to, complaint) in [
        (
            "[decisión:",
            "[decison:",
            "spec/rules.md:3: `[decison: baza.última]` is nearly a tag",
        ),
        (
            "value: any-card",
            "value: none",
            "spec/rules.md:8: `none` is not among the options",
        ),
        (
            "examples:",
            "exemples:",
            "spec/rules.md:10: unknown key `exemples`",
        ),
        (
            "examples:",
            "sources: {nobody: agrees}\nexamples:",
            "spec/rules.md:10: unknown source `nobody`",
        ),
        ("12e]}\n```", "12e}\n```", "spec/rules.md:12: bad YAML"),
        (
            "```yaml",
            "### Examples\n```yaml",
            "spec/rules.md:9: this block belongs to no decision",
        ),
    ] {
        let folder = Folder::new();
        folder.write("spec/rules.md", RULES.replace(from, to));
        folder.renuncio(&["check"]).exits(2).complains(complaint);
    }
}

#[test]
fn an_id_may_not_be_in_two_documents() {
    let folder = Folder::new();
    folder.write("spec/a.md", RULES);
    folder.write("spec/more/b.MD", RULES);
    let complaint = "spec/more/b.MD:3: duplicate id `baza.última`: it is already at spec/a.md:3";
    folder.renuncio(&["list"]).exits(2).complains(complaint);
}

#[test]
fn a_folder_with_no_decision_or_a_missing_path_exits_2() {
    let folder = Folder::new();
    folder.write("spec/notes.md", "# Nothing yet\n");
    folder
        .renuncio(&["list"])
        .exits(2)
        .complains("spec: no decision found");
    folder
        .renuncio(&["list", "--spec", "gone.md"])
        .exits(2)
        .complains("gone.md: cannot be read");
}

#[test]
fn the_built_in_games_do_not_pass_for_a_document_that_nothing_names() {
    let folder = Folder::new();
    folder.write("README.md", "Tag each ruling, as in `[decision: id]`.");
    folder.shell("check --only deck.order").exits(0);
    folder.write("RULES.md", RULES);
    let run = folder.shell("check").exits(2);
    run.complains("RULES.md: its decisions would not be read");
}

#[test]
fn a_single_document_ignores_the_rest_of_its_folder() {
    let folder = Folder::new();
    folder.write("rules.md", RULES);
    folder.write("README.md", "[decison: broken]");
    folder.write("ci.yaml", "not: [yaml");
    folder.write(
        "profiles/strict.yaml",
        "\u{feff}baza.ultima: Must-Trump\r\n",
    );
    folder
        .renuncio(&["list", "--spec", "rules.md", "--profile", "strict"])
        .exits(0)
        .says("must-trump");
}

#[cfg(unix)]
#[test]
fn a_link_that_leads_in_a_circle_is_followed_once() {
    let folder = Folder::new();
    folder.write("spec/rules.md", RULES);
    std::os::unix::fs::symlink(folder.path("spec"), folder.path("spec/again")).unwrap();
    folder.renuncio(&["list"]).exits(0).says("baza.última");
}

#[test]
fn a_file_past_the_size_limit_is_refused_unread() {
    let folder = Folder::new();
    let file = std::fs::File::create(folder.path("rules.md")).unwrap();
    file.set_len(16 * 1024 * 1024 + 1).unwrap();
    folder
        .renuncio(&["list", "--spec", "rules.md"])
        .exits(2)
        .complains("limit of 16 MiB");
}

#[test]
fn control_characters_in_a_document_do_not_reach_the_terminal() {
    let folder = Folder::new();
    folder.write("rules.md", "[decision: a\u{1b}c]");
    folder
        .renuncio(&["list", "--spec", "rules.md"])
        .exits(2)
        .complains("a\\u{1b}c")
        .never_says("\u{1b}");
}

#[test]
fn a_failing_test_that_markdown_would_hide_never_passes() {
    let failing = "```yaml\nexamples:\n  - ask: {op: cuatrola.legal, trump: o, trick: [], hand: [1o]}\n    \
                   expect: {cards: [3o]}\n```\n";
    for (above, complaint) in [
        ("<details>\n", "rules.md:17: this block is part of the HTML"),
        (
            "<!-- later\n",
            "rules.md:17: this block is inside the comment",
        ),
        ("```text\n", "rules.md:17: this block is inside the block"),
    ] {
        let folder = Folder::new();
        folder.write("rules.md", format!("{RULES}\n{above}{failing}"));
        let run = folder.renuncio(&["check", "--spec", "rules.md"]);
        run.exits(2).complains(complaint);
    }
}

#[test]
fn a_test_in_a_file_that_is_no_document_fails_check() {
    let test = "examples:\n  - {ask: {op: x}, expect: {a: 1}}\n";
    for (name, text, complaint) in [
        (
            "spec/more.yaml",
            test,
            "spec/more.yaml:2: this test is in a YAML file",
        ),
        (
            "spec/more.mdx",
            "# B [decision: b]\n",
            "spec/more.mdx:1: this tag is not read",
        ),
    ] {
        let folder = Folder::new();
        folder.write("spec/rules.md", RULES);
        folder.write("spec/book.txt", "Their decision: final.");
        folder.shell("check").exits(0);
        folder.write(name, text);
        folder.shell("list").exits(0).complains(complaint);
        folder
            .shell("check")
            .exits(1)
            .says(&complaint.replacen(": ", " ", 1));
    }
}

#[test]
fn the_examples_and_what_init_writes_hold_nothing_that_is_not_read() {
    for spec in [
        "chess/spec",
        "hearts/spec",
        "holdem/spec",
        "java/spec",
        "prizes/spec",
        "uno/spec",
        "yahtzee/spec",
        "nim/rules.md",
        "servers/boardgame-io/rules.md",
        "servers/colyseus/rules.md",
        "servers/python-websockets/rules.md",
        "servers/socket-io/spec",
    ] {
        let run = support::shell(&format!("list --spec examples/{spec}"));
        run.exits(0).never_says("warning:");
    }
    for flags in ["", "--server websocket", "--server socket.io"] {
        let folder = Folder::new();
        folder.shell(&format!("init {flags}")).exits(0);
        folder.shell("list").exits(0).never_says("warning:");
    }
}

#[test]
fn a_decision_that_is_commented_out_is_listed_with_a_warning_and_fails_check() {
    let folder = Folder::new();
    folder.write("rules.md", format!("{RULES}\n<!-- [decision: later] -->\n"));
    let cause = "rules.md:15: this tag is commented out";
    folder
        .shell("list --spec rules.md")
        .exits(0)
        .complains(cause);
    folder
        .shell("check --spec rules.md")
        .exits(1)
        .says(&cause.replacen(": ", " ", 1));

    folder.write("rules.md", "<!-- [decision: later] -->\n");
    let run = folder.renuncio(&["list", "--spec", "rules.md"]);
    run.exits(2)
        .complains("rules.md:1: this tag is commented out");
}

#[test]
fn rule_code_that_is_not_run_stops_a_fuzz() {
    let folder = Folder::new();
    let code = "```js\nrule.forbid(() => true);\n```\n";
    folder.write("spec/rules.md", format!("{RULES}{code}"));
    let cause = "spec/rules.md:15: this code would never run";
    folder.shell("list").exits(0).complains(cause);
    folder.shell("fuzz --hands 1").exits(2).complains(cause);
    folder.edit("spec/rules.md", "```js", "```markdown");
    folder.shell("fuzz --hands 1").exits(0);
}

/// Cargo does not notice a new file there, so the binary may be stale: touch `src/main.rs`.
#[test]
fn the_binary_holds_the_documents_and_records_of_the_repository() {
    let words = "check --hands 0 --only 'pinned.*' --format json";
    let ids = |run: crate::support::Run| {
        let report = run.exits(0).json();
        crate::support::column(&report["runs"], "id").join(" ")
    };
    assert_eq!(
        ids(Folder::new().shell(words)),
        ids(crate::support::shell(words))
    );
    let list = |run: crate::support::Run| run.exits(0).stdout;
    assert_eq!(
        list(Folder::new().shell("list")),
        list(crate::support::shell("list"))
    );
}
