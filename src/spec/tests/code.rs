use super::{assert_starts, error, files, from_files, spec};
use crate::spec::Values;

#[test]
fn rule_code_keeps_its_order_its_lines_and_its_decision() {
    let text = "```js rule\nshared\n```\n# Ties [decision]\n```yaml\nvalue: 1\n```\n\
                > ```TypeScript RULE\n> one\n>\n> three\n> ```\n\n\
                # Ties [decision]\n```js\nshown\n```\n- item\n  ~~~{.js .rule}\n  listed\n  ~~~\n\
                # Helpers\n```javascript rule\nlast\n```\n[decision: plain]";
    let spec = spec(text);
    let blocks: Vec<_> = spec
        .code
        .iter()
        .map(|code| {
            (
                code.line,
                code.decision.as_deref(),
                code.typescript,
                code.text.as_str(),
            )
        })
        .collect();
    assert_eq!(
        blocks,
        [
            (2, None, false, "shared\n"),
            (9, Some("ties"), true, "one\n\nthree\n"),
            (20, Some("ties-2"), false, "listed\n"),
            (24, None, false, "last\n"),
        ]
    );
    let coded: Vec<_> = spec
        .decisions
        .iter()
        .map(|decision| decision.has_code)
        .collect();
    assert_eq!(coded, [true, true, false]);
}

#[test]
fn a_label_that_is_nearly_that_of_rule_code_is_refused() {
    for label in [
        "js rules",
        "js-rule",
        "jsrule",
        "rule",
        "rule js",
        "ts rlue",
        "python rule",
    ] {
        let message = error(&format!(
            "[decision: a]\n```{label}\nrule.always(p => true);\n```"
        ));
        assert!(message.contains("this code would never run"), "{message}");
    }
    for label in ["js", "js title=\"a rule\"", "js rules.js", "ruby"] {
        assert!(
            spec(&format!("```{label}\nx\n```")).code.is_empty(),
            "{label}"
        );
    }
}

#[test]
fn a_game_block_belongs_to_no_decision() {
    let spec = spec(
        "[decision: a]\n```yaml\ngame: {name: nim, seats: 2, unordered: [heaps], picture: false}\n```\n\
         ```yaml\nvalue: 7\n```",
    );
    let game = spec.game.as_ref().unwrap();
    assert_eq!(
        (
            game.line,
            game.name.as_str(),
            spec.seats(&Values::of(&spec)).unwrap()
        ),
        (3, "nim", Some(2))
    );
    assert_eq!(game.unordered, ["heaps"]);
    assert_eq!(spec.decisions[0].value, Some(7.into()));
}

#[test]
fn each_mistake_in_a_game_block_is_reported() {
    for (game, expected) in [
        ("{name: nim, seat: 2}", "did you mean `seats`?"),
        ("{seats: 2}", "`game` needs a `name`"),
        ("{name: nim, seats: 0}", "from 1 to 1000"),
        ("{name: nim, seats: 2.5}", "from 1 to 1000"),
        (
            "{name: nim, unordered: [[a]]}",
            "must be some words of text",
        ),
    ] {
        let message = error(&format!("```yaml\ngame: {game}\n```"));
        assert_starts(&message, "rules.md:2: ");
        assert!(message.ends_with(expected), "{message}");
    }
}

#[test]
fn documents_may_name_one_game_twice_but_not_two_games() {
    let read = |second: &str| {
        let second = format!("\n```yaml\ngame: {second}\n```");
        let first = "```yaml\ngame: {name: nim, seats: 2}\n```";
        from_files(files(&[("a.md", first), ("b.md", &second)]))
    };
    let spec = read("{name: Nim, unordered: heaps}").unwrap();
    assert_eq!(
        (
            spec.seats(&Values::of(&spec)).unwrap(),
            spec.game.unwrap().unordered
        ),
        (Some(2), vec!["heaps".to_owned()])
    );
    assert_starts(
        &read("chess").unwrap_err().to_string(),
        "b.md:3: a second game, `chess`: these documents already name `nim` at a.md:2",
    );
    assert_starts(
        &read("{name: nim, seats: 3}").unwrap_err().to_string(),
        "b.md:3: `seats` differs from that of the same game at a.md:2",
    );
}
