use std::collections::{BTreeMap, BTreeSet};

use serde_json::{Value, json};

use super::*;
use crate::base::Dice;

fn generator(expression: &str) -> Machine {
    let code = format!(
        "const five = [1, 2, 3, 4, 5];\nrule.inputs('op', (draw) => ({{x: {expression}}}));"
    );
    machine(&block("js", &code))
}

#[test]
fn a_walk_makes_every_outcome_once_however_it_is_split() {
    for (expression, count) in [
        ("draw.int(-1, 2)", 4),
        ("draw.one(five)", 5),
        ("draw.some(five, 2)", 20),
        ("draw.subset(five, 3)", 10),
        ("draw.shuffle(five)", 120),
        ("[draw.subset(five, 0), draw.subset(five, 5)]", 1),
        ("draw.subset(five, draw.int(0, 5))", 32),
    ] {
        let machine = generator(expression);
        let generate = |choices: &mut Choices| machine.inputs("op", choices);
        for parts in [1, 7, 1000] {
            let mut all = Vec::new();
            for mut walk in Walk::split(parts, |choices| generate(choices).map(drop)).unwrap() {
                while let Some(request) = walk.next(generate).unwrap() {
                    all.push(request.to_string());
                }
            }
            assert_eq!(
                (all.len(), BTreeSet::from_iter(&all).len()),
                (count, count),
                "{expression}"
            );
        }
        let estimate = estimate_outcomes(|choices| generate(choices).map(drop)).unwrap();
        let tolerance = if count == 32 { 5.0 } else { 0.0 };
        assert!(
            (estimate - count as f64).abs() <= tolerance,
            "{expression}: {estimate}"
        );
    }
}

#[test]
fn random_subsets_are_even_and_can_be_replayed() {
    let machine = generator("draw.subset(five, 2)");
    let mut counts = BTreeMap::new();
    for seed in 0..2000 {
        let mut choices = Choices::random(Dice::new(seed));
        let request = machine.inputs("op", &mut choices).unwrap();
        assert_eq!(
            machine
                .inputs("op", &mut Choices::replay(choices.made()))
                .unwrap(),
            request
        );
        *counts.entry(request.to_string()).or_insert(0) += 1;
    }
    // Four standard deviations around 200.
    assert!(
        counts.values().all(|count| (146..=254).contains(count)),
        "{counts:?}"
    );
}

#[test]
fn shrinking_finds_the_smallest_request() {
    let machine = generator("[draw.some(five, draw.int(0, 5)), draw.int(0, 1e6)]");
    let generate = |choices: &mut Choices| machine.inputs("op", choices);
    let fails = |request: &Value| {
        let x = &request["x"];
        let has_four = x[0].as_array().unwrap().contains(&json!(4));
        has_four && x[1].as_u64().unwrap() >= 1234
    };
    let smallest = shrink_choices(vec![0, 4, 4, 3, 1, 0, 777_777], generate, fails).unwrap();
    let request = machine
        .inputs("op", &mut Choices::replay(smallest))
        .unwrap();
    assert_eq!(request, json!({"op": "op", "x": [[4], 1234]}));
}

const HELPERS: &str = "
const upTo = (n) => [...Array(n).keys()];
const sum = (list) => list.reduce((a, b) => a + b);
const PACK = [...'CDHS'].flatMap((suit) => [...'23456789T'].map((rank) => rank + suit));
const roll = (draw, n) => upTo(n).map(() => draw.int(1, 6));
const deal = (cards) => upTo(4).map(() => cards.splice(0, 9));
const holder = (hands, card) => hands.findIndex((hand) => hand.includes(card));";

fn dealer(code: &str) -> Machine {
    let code = format!("{HELPERS}\nrule.start((draw) => {{ {code} }});");
    let game = "```yaml\ngame: {name: x, unordered: [hands, cup]}\n```\n";
    machine(&format!("{game}{}", block("js", &code)))
}

/// None if draws are found. Otherwise whether that is in doubt, and the first field that differs.
fn ruling(machine: &Machine, deal: Value) -> Option<(bool, String)> {
    let found = machine.follow_deal(&at(machine, deal), true).unwrap()?;
    match found.mismatch {
        Mismatch::Deal {
            in_doubt,
            differences,
        } => Some((in_doubt, differences[0].field.clone())),
        other => panic!("{other}"),
    }
}

#[test]
fn right_draws_are_found_and_what_cannot_follow_from_them_is_ruled_out() {
    for code in [
        "const dice = roll(draw, 12); return {dice, x: sum(dice)};",
        "const cup = roll(draw, 8); return {cup, x: sum(cup)};",
        "const dice = roll(draw, 6).sort(); return {dice, x: dice[5]};",
        "const [a, b, c, d, e, f, g] = roll(draw, 7); return {a, b, c, d, e, f, g, x: a + g};",
        "const dice = upTo(7).map(() => draw.one([...'abcdef'])); return {dice, x: new Set(dice).size};",
        "const dice = roll(draw, 5); return {dice, x: sum(dice) * (draw.int(1, 9) === 7 ? 100 : 10)};",
        "const hands = deal(draw.shuffle(PACK)); return {hands, x: holder(hands, '2C')};",
        "const rows = deal(draw.shuffle(PACK)).map((row) => row.sort()); return {rows, x: holder(rows, '2C')};",
        "const cards = draw.shuffle(PACK), trump = cards[35][1], hands = deal(cards); return {hands, trump, x: holder(hands, '2C')};",
        "const a = draw.some(PACK, 6), b = draw.some(PACK.filter((card) => !a.includes(card)), 6); return {hands: [a, b], x: holder([a, b], '2C')};",
        "const left = PACK.slice(20); return {hands: upTo(2).map(() => upTo(4).map(() => left.splice(draw.int(0, left.length - 1), 1)[0])), x: 0};",
        "const stock = draw.shuffle(upTo(20)).map((n) => PACK[n]); return {hands: [stock.splice(0, 5)], stock, x: 0};",
    ] {
        let machine = dealer(code);
        for seed in 0..3 {
            let dealt = machine.start(&mut Choices::random(Dice::new(seed)));
            let mut deal = machine.json(&dealt.unwrap()).unwrap();
            assert_eq!(ruling(&machine, deal.clone()), None, "{code}: {deal}");
            if seed == 0 {
                deal["x"] = (deal["x"].as_i64().unwrap() + 1).into();
                assert_eq!(ruling(&machine, deal), Some((false, "x".into())), "{code}");
            }
        }
    }
}

#[test]
fn rare_outcomes_of_hidden_dice_are_found() {
    let all_alike =
        "const dice = roll(draw, 8); return {sum: sum(dice), alike: new Set(dice).size === 1};";
    let again = "let dice = roll(draw, 5); const again = sum(dice) === 5; if (again) dice = roll(draw, 5); return {dice, again};";
    let board = "return {board: draw.shuffle([...'xxxxx...............']).join('')};";
    for (code, deal) in [
        (all_alike, json!({"sum": 24, "alike": true})),
        (all_alike, json!({"sum": 47, "alike": false})),
        (again, json!({"dice": [1, 1, 2, 6, 1], "again": true})),
        (board, json!({"board": "x..x....x.x........x"})),
    ] {
        assert_eq!(ruling(&dealer(code), deal), None, "{code}");
    }
}

#[test]
fn what_is_neither_found_nor_ruled_out_is_in_doubt() {
    let doubt = Some((true, "x".into()));
    let hidden = dealer("return {x: sum(roll(draw, 10))};");
    assert_eq!(ruling(&hidden, json!({"x": 61})), doubt);
    let endless =
        dealer("let a, b; do [a, b] = roll(draw, 2); while (a === b); return {x: a - b};");
    assert_eq!(ruling(&endless, json!({"x": 0})), doubt);
}

#[test]
fn only_effects_that_use_draw_are_drawers() {
    let code = "rule.effect((p, move, draw) => { p.a = 1; });
        rule.effect(() => {});
        rule.effect((p, move, draw) => { if (move === 'roll') p.b = draw.int(1, 6); });
        rule.effect((...all) => { all[0].c = all[2].one([1, 2]); });";
    let machine = machine(&block("js", code));
    let drawers = machine.drawers().unwrap();
    assert_eq!(
        Vec::from_iter(drawers.iter().map(|(at, _)| at.line)),
        [5, 6]
    );
    let position = at(&machine, json!({}));
    let of = |played| machine.drawers_of_move(&position, &json!(played), 0);
    assert_eq!(
        (of("roll").unwrap(), of("pass").unwrap()),
        (vec![0, 1], vec![1])
    );
}
