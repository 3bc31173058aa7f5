//! Each way of losing part of a document is planted, and each kind of illustration is left alone.

use super::{error, spec};
use crate::spec::{Spec, Values};

/// Lines 1 to 4: a decision with its block.
const FIRST: &str = "# A [decision: a]\n```yaml\nvalue: 1\n```\n";
const TESTS: &str = "examples:\n  - ask: {op: x}\n    expect: {a: 2}\n";

fn document(rest: &str) -> String {
    format!("{FIRST}{}", rest.replace("TESTS", TESTS))
}

#[track_caller]
fn assert_says(message: &str, line: usize, words: &str) {
    let place = format!("rules.md:{line}: ");
    assert!(
        message.starts_with(&place) && message.contains(words),
        "expected {place}…{words}…, got {message}"
    );
}

#[test]
fn what_would_vanish_is_refused_at_its_line() {
    let unclosed = "opens at line 5, whose closing fence is missing";
    for (rest, line, words) in [
        ("```text\nboard\n# B [decision: b]\n", 7, unclosed),
        (
            "```\nboard\n# B [decision: b]\n```yaml\nTESTS```\n",
            7,
            unclosed,
        ),
        ("```text\n# B [decision: b]\n```\nboard\n```\n", 6, unclosed),
        ("````text\nboard\n```\n# B [**decision**: b]\n", 8, unclosed),
        ("~~~\nboard\n```\n```js rule\nx\n```\n", 8, unclosed),
        (
            "```js rule\nx\n// [decision: b]\n```yaml\nvalue: 1\n```\n",
            7,
            unclosed,
        ),
        (
            "[decision: b]\n```yaml\nvalue: 1\n# C [decision: c]\n",
            8,
            "line 6, whose closing",
        ),
        (
            "<!-- to do\n\n# B [decision: b]\n",
            7,
            "comment that opens at line 5",
        ),
        (
            "<!-- to do\n# B [decision: b]\n<!-- done -->\n",
            6,
            "comment that opens at line 5",
        ),
        (
            "<!--\n```yaml\nTESTS```\n",
            7,
            "comment that opens at line 5",
        ),
        ("<pre>\n\n# B [decision: b]\n", 7, "never closed"),
        ("Write <code>x, then [decision: b]\n", 5, "never closed"),
        (
            "<details>\n<summary>B</summary>\n```yaml\nTESTS```\n",
            8,
            "HTML that opens at line 5",
        ),
        (
            "<div>\n```js rule\nx\n```\n</div>\n",
            6,
            "HTML that opens at line 5",
        ),
        (
            "<details>\n```yaml\nserver: {path: /}\n```\n",
            7,
            "HTML that opens at line 5",
        ),
        (
            "| a | b |\n|-|-|\n| 1 | 2 | [decision: b] |\n",
            7,
            "last column",
        ),
        (
            "| a | b |\n|-|-|\n| [decision: b] `x|y` | [decision: c] |\n",
            7,
            "last column",
        ),
        ("```yaml\nTESTS```\n", 6, "belongs to no decision"),
        (
            "```yaml\n  examples:\n    - ask: {op: x}\n```\n",
            6,
            "belongs to no decision",
        ),
        (
            "```yaml\n{\"examples\": [{ask: {op: x}}]}\n```\n",
            6,
            "belongs to no decision",
        ),
        (
            "```yaml\nexampels:\n- {expect: {a: 1}, ask: {op: x}}\n```\n",
            7,
            "belongs to no",
        ),
        (
            "```yaml\n- name: n\n  steps:\n  - north sends: {a: 1}\n```\n",
            7,
            "belongs to no",
        ),
        (
            "## Tests\n> ```yaml\n>   scenarios: []\n> ```\n",
            7,
            "belongs to no decision",
        ),
        (
            "```json\n{\n  \"examples\": [{\"ask\": {\"op\": \"x\"}, \"expect\": {}}]\n}\n```\n",
            7,
            "not marked",
        ),
        ("```yamlfile\nTESTS```\n", 7, "not marked as YAML"),
        (
            "```\n- ask: {op: x}\n  expect: {a: 1}\n```\n",
            6,
            "not marked as YAML",
        ),
        (
            "\n    examples:\n      - ask: {op: x}\n",
            6,
            "indented by four",
        ),
        ("\n    ```js rule\n    x\n    ```\n", 6, "indented by four"),
        (
            "More:\n    ```yaml\n    value: 2\n    ~~~\n",
            7,
            "read as prose",
        ),
        ("More:\n    ```js rule\n    x\n    ```\n", 6, "inline code"),
        ("TESTS", 6, "stands in no block"),
        (
            "``yaml\nexamples: [{ask: {op: x}, expect: {a: 1}}]\n``\n",
            6,
            "inline code",
        ),
        ("```js rule [decision: b]\nx\n```\n", 5, "line of a fence"),
        (
            "```rule\nrule.always(p => true);\n```\n",
            6,
            "would never run",
        ),
        ("```jsx rule\nconst a = 1;\n```\n", 5, "would never run"),
        (
            "[decision: b]\n```yaml\nours: >\n  So.\n  examples:\n  - {ask: {op: x}, expect: {a: 1}}\n```\n",
            7,
            "`ours` has taken in a test",
        ),
    ] {
        assert_says(&error(&document(rest)), line, words);
    }
}

#[test]
fn two_rulers_that_are_no_front_matter_lose_nothing() {
    let tagged = format!("---\nNote: draft\n\n# B [decision: b]\n\n---\n{FIRST}");
    assert_says(&error(&tagged), 4, "front matter");
    let tests = format!("---\n```yaml\n{TESTS}```\n---\n{FIRST}");
    assert_says(&error(&tests), 3, "front matter");
}

#[test]
fn what_nothing_runs_is_noted_once_and_the_document_opens() {
    for (rest, line, words) in [
        (
            "<!--\n# B [decision: b]\n```yaml\nTESTS```\n-->\n",
            6,
            "commented out",
        ),
        ("Words <!-- [decision: b] --> more.\n", 5, "commented out"),
        ("\n[//]: # ([decision: b])\n", 6, "address or title"),
        ("[see](x.md \"[decision: b]\")\n", 5, "address or title"),
        ("<a title=\"[decision: b]\">see</a>\n", 5, "HTML element"),
        ("\n    [decision: b]\n", 6, "indented by four"),
        ("Don`t lead [decision: b] with `x`.\n", 5, "stray backtick"),
        ("```yaml\nvalue: 2\n```\n", 6, "belongs to no decision"),
        (
            "```yaml\nserver: {path: /}\ngame: nim\n```\n",
            6,
            "belongs to no decision",
        ),
        (
            "# Tests\n```yaml\n- ask: {op: x}\n  expect: {a: 1}\n```\n",
            7,
            "belongs to no decision",
        ),
        (
            "# Tests\n```yaml\nexampels:\n- ask: {op: x}\n  expcet: {a: 1}\n```\n",
            8,
            "belongs to no decision",
        ),
        (
            "# Tests\n```yaml\n- aks: {op: x}\n  expect: {a: 1}\n```\n",
            8,
            "belongs to no decision",
        ),
        ("# Tests\n```toml\nTESTS```\n", 8, "not marked as YAML"),
        (
            "```json\n[{\"ask\": {\"op\": \"x\"}, \"expect\": {\"a\": 1}}]\n```\n",
            6,
            "not marked as YAML",
        ),
        (
            "```text\n- ask: {op: x}\n  expect: {a: 1}\n```\n",
            6,
            "marked as text",
        ),
        (
            "```text\nrule.always(p => true);\n```\n",
            6,
            "would never run",
        ),
        ("```js\nrule.frames(() => []);\n```\n", 6, "would never run"),
        ("# B decision: b]\n", 5, "wrong brackets"),
        ("# B <decision: b>\n", 5, "wrong brackets"),
        ("# B <decision:b>\n", 5, "wrong brackets"),
        ("# B 「decision：b」\n", 5, "wrong brackets"),
        ("# B （decision：play.b）\n", 5, "wrong brackets"),
        ("# B 【decison：b】\n", 5, "nearly a tag"),
        ("# B ［decision：b\n", 5, "nearly a tag"),
        ("```text\nTESTS```\n", 6, "marked as text"),
        (
            "```js\nrule.always(p => true);\n```\n",
            6,
            "would never run",
        ),
    ] {
        let spec = spec(&document(rest));
        assert_eq!((spec.decisions.len(), spec.unrun.len()), (1, 1), "{rest}");
        assert_says(&spec.unrun[0].to_string(), line, words);
    }
    let titled = spec(&format!("---\ntitle: On [decision: b]\n---\n{FIRST}"));
    assert_says(&titled.unrun[0].to_string(), 2, "front matter");
}

#[test]
fn a_block_that_tests_nothing_is_only_warned_of() {
    for rest in [
        "```yaml\n- examples: 3\n```\n",
        "```yaml\nsources: [a]\n```\n",
        "# Setup\n```yaml\ngame: {port: 3000}\n```\n",
    ] {
        let spec = spec(&document(rest));
        assert_eq!((spec.warnings.len(), spec.unrun.len()), (1, 0), "{rest}");
    }
}

#[test]
fn a_tag_is_read_as_any_keyboard_types_it() {
    for tag in [
        "［decision: play.b］",
        "［decision：play.b］",
        "【decision：play.b】",
        "〔decision﹕ play.b]",
        "［ｄｅｃｉｓｉｏｎ：　ｐｌａｙ．ｂ］",
        "[\u{200b}deci\u{ad}sion: play.b]",
    ] {
        let spec = spec(&document(&format!("# 規則{tag}。\n```yaml\nTESTS```\n")));
        let found = &spec.decisions[1];
        assert_eq!((&*found.id, &*found.title), ("play.b", "規則。"), "{tag}");
        assert_eq!((found.examples.len(), spec.unrun.len()), (1, 0), "{tag}");
    }
    assert_says(
        &error(&document("```text\n【decision：b】\n")),
        6,
        "closing fence",
    );
}

/// A decision of two options with an example for each `when`, from line 6 on, and one of any number.
fn with_conditions(conditions: &[&str]) -> Spec {
    let example = |when: &&str| format!("- {{{when} ask: {{op: x}}, expect: {{a: 1}}}}\n");
    let examples: String = conditions.iter().map(example).collect();
    spec(&format!(
        "[decision: m]\n```yaml\nvalue: one\noptions: [one, two]\nexamples:\n{examples}```\n{FIRST}"
    ))
}

#[test]
fn a_test_that_no_values_put_in_force_is_noted() {
    for (conditions, line, words) in [
        (
            &["when: one,", "", "when: {M: Two},"][..],
            7,
            "takes its place",
        ),
        (&["", "when: {},"], 6, "takes its place"),
        (&["when: {m: one, M: two},"], 6, "both `one` and `two`"),
    ] {
        let unrun = with_conditions(conditions).unrun;
        assert_eq!(unrun.len(), 1, "{conditions:?}");
        assert_says(&unrun[0].to_string(), line, words);
    }
    let open = ["", "when: one,", "when: {a: 1},", "when: {m: two, a: 2},"];
    assert!(with_conditions(&open).unrun.is_empty());
}

#[test]
fn a_condition_holds_however_its_value_is_spelt() {
    let spec = with_conditions(&["when: {m: ONE, a: '1'},"]);
    let in_force = spec.decisions[0].examples_under(&Values::of(&spec));
    assert_eq!(in_force.len(), 1);
}

#[test]
fn an_illustration_is_passed_in_silence() {
    for rest in [
        "Write `[decision: b]`, ``[decision: c]`` or `ask: {op: x}, expect: {a: 1}`.\n",
        "```\n[decision: b]\n```\n",
        "````markdown\n# B [decision: b]\n```yaml\nTESTS```\n```js rule\nrule.always(p => 1)\n```\n````\n",
        "````\n# B [decision: b]\n```yaml\nTESTS```\n````\n",
        "~~~md\n```yaml\nTESTS```\n~~~\n",
        "> ```\n> [decision: b]\n> ```\n",
        "- item\n  ```text\n  [decision: b]\n  ```\n",
        "# How to\n```text\nTESTS```\n",
        "```yaml\njobs:\n  steps:\n    - run: make\n```\n",
        "```yaml\npaths:\n  examples:\n    one: 1\n```\n",
        "```yaml\ngame: nim\nvalues: {a: [1\n```\n",
        "```json\n{\"examples\": [1, 2]}\n```\n",
        "Scenarios:\n\nSteps:\n- Each player gets: five cards. Take these\nsteps:\n- The dealer gets: one.\n",
        "```\nUsage\n  Examples: none\n```\n",
        "```rules\nNo talking.\n```\n",
        "<pre>\n[decision: b]\n</pre>\n",
        "| a |\n|-|\n| 1 | `[decision: b]` |\n",
        "The [decision](why.md) stands. Players ask: who leads? We expect: the mano.\n",
        "```markdown\nTESTS```\n```markdown\nrule.always(p => true);\n```\n",
        "Our decision: final. [See the decision: below]（decision：final）, or `【decision：b】`.\n",
        "```text\nnever closed, and hides nothing\n",
        "```\n[decision: b]\n```\n```yaml\nserver: {path: /}\n",
    ] {
        let spec = spec(&document(rest));
        assert_eq!(spec.decisions.len(), 1, "{rest}");
        let said = [spec.unrun, spec.warnings].concat();
        assert!(said.is_empty(), "{rest}: {said:?}");
    }
}

#[test]
fn a_block_is_read_inside_details_and_when_all_of_it_is_indented() {
    let folded = format!("[decision: a]\n\n<details>\n\n```yaml\n{TESTS}```\n\n</details>\n");
    assert_eq!(spec(&folded).decisions[0].examples.len(), 1);
    let spec = spec("```yaml\n  server: {path: /}\n```\n```yaml\n{game: {name: nim}}\n```");
    assert_eq!((spec.server_blocks.len(), spec.game.is_some()), (1, true));
}
