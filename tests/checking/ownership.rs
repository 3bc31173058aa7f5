//! Whose game a document is about, when it uses the name of a built-in one.

use crate::support::Folder;

const ADVICE: &str = "if the game is your own, add a block `game: NAME`";

/// An engine of fifty squares, which has one move.
const ENGINE: &str = r#"
while read -r line; do
  id=$(printf '%s' "$line" | sed 's/.*"id":\([0-9]*\).*/\1/')
  printf '{"id":%s,"ops":["checkers.legal"],"moves":["46-41"]}\n' "$id"
done
"#;

fn project(fields: &str, more: &str) -> Folder {
    let folder = Folder::new();
    let example = format!("{{ask: {{op: checkers.legal, {fields}}}, expect: {{moves: [46-41]}}}}");
    let rules =
        format!("# A man moves [decision: man]\n```yaml\nexamples: [{example}]\n```\n{more}");
    folder.write("spec/rules.md", rules);
    folder.write("engine.sh", ENGINE);
    folder.write("renuncio.toml", "engine = 'sh engine.sh'\n");
    folder
}

#[test]
fn a_wrong_guess_says_how_to_correct_it_and_that_works() {
    let position = "fen: 'W:W46:B5'";
    for command in ["check", "list", "audit"] {
        (project(position, "").shell(command).exits(2))
            .complains("spec/rules.md:3: `ask`: bad FEN: `46` is not a square")
            .complains(ADVICE);
    }
    let declared = project(position, "```yaml\ngame: checkers\n```\n");
    declared.shell("check").exits(0).says("1 passed");
    declared.shell("audit --engine 'sh engine.sh'").exits(0);
}

#[test]
fn a_value_under_one_of_our_ids_gets_the_same_advice() {
    let folder = Folder::new();
    folder.write(
        "spec/rules.md",
        "# A [decision: deck.order]\n```yaml\nvalue: high\n```\n",
    );
    folder
        .shell("fuzz")
        .exits(2)
        .complains("spec/rules.md:1: `deck.order`")
        .complains(ADVICE);
}

#[test]
fn a_request_without_our_fields_is_the_makers() {
    project("white: [46], black: [5]", "")
        .shell("check")
        .exits(0)
        .says("1 passed");
}

#[test]
fn a_slip_in_a_copy_of_our_rulebook_gets_no_such_advice() {
    let folder = Folder::new();
    folder.copy("spec/checkers.md");
    folder.edit(
        "spec/checkers.md",
        "op: checkers.legal",
        "op: checkers.legall",
    );
    let run = folder
        .shell("list")
        .exits(2)
        .complains("did you mean `checkers.legal`?");
    assert!(!run.stderr.contains(ADVICE), "{run}");
}
