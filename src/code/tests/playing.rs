use serde_json::json;

use super::*;

fn led() -> Value {
    json!({"seat": 1, "hands": [["2b"], ["3a", "1b"]], "trick": ["1a"], "points": [0, 0]})
}

#[test]
fn a_document_plays_a_whole_game() {
    let machine = machine(TRICKS);
    let choices = &mut Choices::default();
    let mut position = machine.start(choices).unwrap();
    for (seat, legal) in [
        (0, json!(["1a", "2a"])),
        (1, json!(["3a"])),
        (1, json!(["1b"])),
        (0, json!(["2a"])),
    ] {
        assert_eq!(machine.result(&position).unwrap(), None);
        assert_eq!(machine.seat(&position).unwrap(), Some(seat));
        assert_eq!(json!(machine.legal(&position).unwrap()), legal);
        position = machine.apply(&position, &legal[0], choices).unwrap();
    }
    assert_eq!(
        machine.result(&position).unwrap(),
        Some(json!({"scores": [0, 7]}))
    );
    assert!(machine.legal(&position).unwrap().is_empty());
}

#[test]
fn a_move_leaves_the_earlier_position_as_it_was() {
    let machine = machine(TRICKS);
    let before = at(&machine, led());
    machine
        .apply(&before, &json!("3a"), &mut Choices::default())
        .unwrap();
    assert_eq!(machine.json(&before).unwrap(), led());
    let views = [Some(0), None].map(|seat| machine.view(&before, seat).unwrap()["hand"].clone());
    assert_eq!(views, [json!(["2b"]), json!(null)]);
}

#[test]
fn each_other_move_has_its_reason() {
    let machine = machine(TRICKS);
    let others = [json!("3a"), json!("2b")];
    let excluded = machine.ruled_out(&at(&machine, led()), &others).unwrap();
    let told = |one: &crate::code::machine::Exclusion| {
        json!([one.played, one.reason, one.origin.decision, one.origin.line])
    };
    assert_eq!(
        json!(excluded.iter().map(told).collect::<Vec<_>>()),
        json!([
            ["1b", "forbidden", "follow", line_of(TRICKS, "rule.forbid")],
            ["2b", "not-offered", "play", line_of(TRICKS, "rule.offer")],
        ])
    );
}

#[test]
fn values_and_mutants_are_switched_at_run_time() {
    let (machine, values) = load(TRICKS).unwrap();
    let last = json!({"seat": 1, "hands": [[], ["3a"]], "trick": ["1a"], "points": [0, 0]});
    let last = at(&machine, last);
    let points = || {
        let next = machine.apply(&last, &json!("3a"), &mut Choices::default());
        machine.json(&next.unwrap()).unwrap()["points"].clone()
    };
    machine
        .switch(&values.with_value("last", json!(10)), None)
        .unwrap();
    assert_eq!(points(), json!([0, 11]));
    for (decision, description, expected) in [
        ("winner", "`<` for `>` in `reply > led`", [6, 0]),
        ("winner", "`2` for `1` in `p.points[p.seat] += 1`", [0, 7]),
        (
            "last",
            "`p.hands.flat().length === 0` taken as false",
            [0, 1],
        ),
        ("winner", "without this `rule.effect`", [5, 0]),
    ] {
        let is_it = |mutant: &crate::code::script::Mutant| {
            mutant.description == description && mutant.origin.decision.as_deref() == Some(decision)
        };
        let index = machine
            .script()
            .mutants()
            .iter()
            .position(is_it)
            .expect(description);
        machine.switch(&values, Some(index)).unwrap();
        assert_eq!(points(), json!(expected), "{description}");
    }
    machine.switch(&values, None).unwrap();
    assert_eq!(points(), json!([0, 6]));
}

#[test]
fn coverage_counts_decisions_and_names_the_branches_missed() {
    let machine = machine(TRICKS);
    let position = at(&machine, led());
    machine.legal(&position).unwrap();
    machine
        .apply(&position, &json!("3a"), &mut Choices::default())
        .unwrap();
    let covered = machine
        .take_coverage()
        .unwrap()
        .by_decision(machine.script());
    let decided: Vec<_> = covered
        .iter()
        .map(|one| (one.decision.as_str(), one.decided))
        .collect();
    let expected = [
        ("deal", 0),
        ("play", 2),
        ("follow", 1),
        ("winner", 1),
        ("last", 0),
        ("end", 0),
    ];
    assert_eq!(decided, expected);
    let missed = covered[4]
        .never_taken
        .iter()
        .map(|branch| &branch.description);
    assert_eq!(
        missed.collect::<Vec<_>>(),
        ["`p.hands.flat().length === 0` is true"]
    );
}

#[test]
fn a_decision_that_only_defines_counts_its_uses() {
    let document = "# A [decision: a]\n```js rule\nconst top = 3;\n```\n\
        # B [decision: b]\n```js rule\nconst low = 1;\n```\n\
        # C [decision: c]\n```js rule\nrule.answer('op', ({low}) => ({top, low, sum: top + low}));\n```\n";
    let machine = machine(document);
    let reply = machine.answer("op", &json!({"low": 2})).unwrap();
    assert_eq!(reply, json!({"top": 3, "low": 2, "sum": 5}));
    let covered = machine
        .take_coverage()
        .unwrap()
        .by_decision(machine.script());
    assert_eq!(
        covered.iter().map(|one| one.decided).collect::<Vec<_>>(),
        [2, 0, 1]
    );
}

#[test]
fn an_answer_may_ask_the_other_rules() {
    let code =
        "rule.answer('after', ({p, card}) => ({cards: rule.legal(rule.apply(p, card)).sort()}));";
    let machine = machine(&format!("{TRICKS}{}", block("js", code)));
    let reply = machine.answer("after", &json!({"p": led(), "card": "3a"}));
    assert_eq!(reply.unwrap(), json!({"cards": ["1b"]}));
}

#[test]
fn a_misspelt_field_that_breaks_nothing_is_still_noticed() {
    let machine = machine(&block(
        "js",
        "rule.always((p) => !(p.chps < 0) && !p.won && !(p.debt ?? 0));",
    ));
    assert_eq!(
        machine
            .broken_always(&at(&machine, json!({"chips": -1})))
            .unwrap(),
        None
    );
    machine
        .broken_always(&at(&machine, json!({"chips": 1, "won": false})))
        .unwrap();
    assert_eq!(
        machine
            .take_coverage()
            .unwrap()
            .never_present(machine.script()),
        ["chps"]
    );
}

#[test]
fn frames_are_held_to_their_rules() {
    let code = "rule.frames((clients) => clients.ann.length === 1);\nrule.frames((_, log) => log.length > 0);";
    let machine = machine(&block("js", code));
    assert!(!machine.judges_games());
    let broken = machine.broken_frames(r#"{"ann": [1]}"#, "[]").unwrap();
    assert_eq!(broken.iter().map(|at| at.line).collect::<Vec<_>>(), [4]);
}
