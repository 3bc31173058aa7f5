//! The engine in these tests is a second document, with a fault planted in its text.

use serde_json::json;

use super::*;
use crate::base::Dice;
use crate::spec::Defaults;

/// Twin cards, a reshuffle, and play that depends on the card drawn.
const DISCARDS: &str = r#"
```yaml
game: {name: discarding, seats: 2, unordered: [hands]}
```
# Deal [decision: deal]
```js rule
const DECK = [...'aabb'].flatMap((suit) => [1, 2, 3, 4, 5, 6].map((rank) => rank + suit)).concat('Wx');
rule.start((draw) => {
  const cards = draw.shuffle(DECK);
  return { seat: 0, turns: 0, hands: [cards.splice(0, 2), cards.splice(0, 2)], stock: cards.splice(0, 1), pile: cards, wilds: 0 };
});
rule.offer(() => ['draw']);
rule.result((p) => (p.turns === 3 ? { scores: [0, 0] } : null));
```
# Refill [decision: refill]
```js rule
rule.effect((p, move, draw) => {
  if (p.stock.length === 0) p.stock = draw.shuffle(p.pile.splice(0, p.pile.length - 1));
});
```
# Draw [decision: draw]
```js rule
rule.effect((p) => {
  const card = p.stock.shift();
  if (card === 'Wx') p.wilds++;
  if (card[0] === p.pile.at(-1)[0]) p.pile.push(card);
  else p.hands[p.seat].push(card);
  p.seat = 1 - p.seat;
  p.turns++;
});
```
"#;

fn play(engine: &Machine, seed: u64) -> Vec<Moment> {
    let choices = &mut Choices::random(Dice::new(seed));
    let mut position = engine.start(choices).unwrap();
    let mut turns = Vec::new();
    loop {
        let moves = engine.legal(&position).unwrap();
        let played =
            (!moves.is_empty()).then(|| moves[choices.below(moves.len() as u64) as usize].clone());
        turns.push(Moment {
            position: engine.json(&position).unwrap(),
            seat: engine.seat(&position).unwrap(),
            result: Some(engine.result(&position).unwrap().unwrap_or_default()),
            played: played.clone(),
            answers: None,
            moves,
        });
        match played {
            Some(played) => position = engine.apply(&position, &played, choices).unwrap(),
            None => return turns,
        }
    }
}

#[track_caller]
fn planted(document: &str, right: &str, wrong: &str) -> String {
    assert!(document.contains(right), "{right}");
    document.replacen(right, wrong, 1)
}

/// The decision that is blamed for the first disagreement in some games, and the message.
fn verdict(
    document: &str,
    engine: &str,
    games: u64,
) -> Result<Option<(String, String)>, CodeError> {
    let ((reference, values), engine) = (load(document)?, machine(engine));
    reference.set_strict(false);
    let suspects = Suspects::new(
        reference.script(),
        &values,
        Change::of_script(
            &Spec::parse("rules.md", document).unwrap(),
            &values,
            reference.script(),
        ),
    )?;
    let sample = (0..8).flat_map(|seed| play(&engine, seed));
    let witness = Witness::new(suspects, sample.collect());
    for seed in 0..games {
        let turns = play(&engine, seed);
        let steps: Vec<_> = turns.iter().map(Moment::step).collect();
        if let Some((index, found)) = reference.follow(&steps)? {
            let account = witness.explain(&steps, index, &found);
            let explained = account
                .as_ref()
                .and_then(|account| account.change.decision());
            let blamed = found.blamed.as_ref().and_then(|at| at.decision.as_deref());
            let likelier = witness.likelier_writer(&found);
            let decision = explained
                .or(likelier.as_deref())
                .or(blamed)
                .unwrap_or_default()
                .to_owned();
            return Ok(Some((decision, found.mismatch.to_string())));
        }
    }
    assert_eq!(reference.take_coverage()?.unconfirmed, 0);
    Ok(None)
}

#[track_caller]
fn assert_blames(document: &str, faults: &[(&str, &str, &str, &str)]) {
    for (right, wrong, decision, words) in faults {
        let found = verdict(document, &planted(document, right, wrong), 60).unwrap();
        let (blamed, message) = found.unwrap_or_else(|| panic!("{wrong} was missed"));
        assert_eq!(&blamed, decision, "{wrong}: {message}");
        assert!(message.contains(words), "{wrong}: {message}");
    }
}

#[test]
fn a_right_engine_passes_in_any_order_of_its_hands_and_with_fields_of_its_own() {
    let engine = planted(
        TRICKS,
        "p.trick.push(card);",
        "p.trick.push(card); p.hands[1 - p.seat].reverse(); p.log = card;",
    );
    assert_eq!(verdict(TRICKS, &engine, 50), Ok(None));
}

#[test]
fn each_kind_of_fault_is_blamed_on_its_decision() {
    assert_blames(
        TRICKS,
        &[
            (
                "p.trick.length > 0 &&",
                "false &&",
                "follow",
                "which is forbidden",
            ),
            (
                "(held) => suit(held) === suit(p.trick[0])",
                "() => true",
                "follow",
                "the engine has no move",
            ),
            (
                "(p) => p.hands[p.seat])",
                "(p) => [...p.hands[p.seat], '9z'])",
                "play",
                "9z, which no rule offers",
            ),
            (
                "(p) => p.hands[p.seat])",
                "(p) => (p.hands.flat().length > 2 ? p.hands[p.seat] : []))",
                "play",
                "the engine has no move",
            ),
            ("reply > led", "reply < led", "winner", "`seat` is"),
            ("reply > led", "reply[0] === '2'", "winner", "`seat` is"),
            ("rule.value('last')", "0", "last", "`points` is"),
            ("rule.value('last')", "10", "last", "`points` is"),
            (
                "p.points[p.seat] += 1",
                "p.points[p.seat] += 2",
                "winner",
                "`points` is",
            ),
            (
                "p.trick.push(card);",
                "p.trick.push(card); p.points[0] += 3;",
                "winner",
                "`points` is",
            ),
            ("scores: p.points", "scores: [1, 1]", "end", "the result is"),
            (
                "points: [0, 0]",
                "points: [9, 9]",
                "end",
                "must always hold",
            ),
        ],
    );
}

#[test]
fn a_field_that_the_code_never_mentions_is_passed_over_at_any_depth_unless_it_is_data() {
    let code = "rule.start(() => ({seat: 0, cards: [{rank: 1}], board: {home: 1}, owners: {}}));
rule.effect((p, move) => { p.board[move] = 1; });
rule.result((p) => ({winner: p.seat}));";
    let machine = machine(&block("js", code));
    let differs = |field: &str, one: Value, other: Value| {
        let [one, other] = [one, other].map(|value| json!({ field: value }));
        !machine.contrast(&one, &other, true).unwrap().is_empty()
    };
    assert!(!differs("winner", json!(1), json!(2)));
    assert!(!differs("time", json!(1), json!(2)));
    assert!(!differs(
        "cards",
        json!([{"rank": 1}]),
        json!([{"rank": 1, "id": "x"}])
    ));
    assert!(differs(
        "cards",
        json!([{"rank": 1}]),
        json!([{"rank": 2, "id": "x"}])
    ));
    assert!(differs(
        "board",
        json!({"home": 1}),
        json!({"home": 1, "away": 1})
    ));
    assert!(differs("owners", json!({"ana": 1}), json!({"ana": 2})));
}

#[test]
fn a_partial_document_judges_only_what_it_states() {
    let turn = block(
        "js",
        "rule.effect((p) => { if (p.trick.length === 0) p.seat = 1 - p.seat; });",
    );
    assert_eq!(verdict(&turn, TRICKS, 20), Ok(None));
    let stuck = planted(TRICKS, "  p.seat = 1 - p.seat;\n", "");
    assert!(verdict(&turn, &stuck, 1).unwrap().is_some());

    // A value that is written counts, though it is the one that was there.
    let same = block("js", "rule.effect((p) => { p.points[0] += 0; });");
    assert!(
        verdict(&same, TRICKS, 20)
            .unwrap()
            .unwrap()
            .1
            .contains("`points` is")
    );

    let ban = |card: &str| {
        block(
            "js",
            &format!("rule.forbid((p, card) => card === '{card}');"),
        )
    };
    assert_eq!(verdict(&ban("9z"), TRICKS, 20), Ok(None));
    assert!(verdict(&ban("1a"), TRICKS, 20).unwrap().is_some());
}

#[test]
fn a_field_under_another_name_is_not_blamed_on_the_engine() {
    let document = block("js", "rule.always((p) => p.point >= 0);");
    let error = verdict(&document, TRICKS, 1).unwrap_err().to_string();
    assert!(
        error.starts_with("rules.md:3: the code uses the field `point`"),
        "{error}"
    );
}

#[test]
fn any_shuffle_of_a_right_engine_is_found() {
    assert_eq!(verdict(DISCARDS, DISCARDS, 150), Ok(None));
    let from_the_end = planted(DISCARDS, "p.stock.shift()", "p.stock.pop()");
    assert_eq!(verdict(&from_the_end, &from_the_end, 50), Ok(None));
    let unordered = planted(DISCARDS, "[hands]", "[hands, stock]");
    let unordered = planted(
        &unordered,
        "p.stock.shift()",
        "p.stock.splice(draw.int(0, p.stock.length - 1), 1)[0]",
    );
    let unordered = planted(&unordered, "effect((p) =>", "effect((p, move, draw) =>");
    assert_eq!(verdict(&unordered, DISCARDS, 50), Ok(None));
}

#[test]
fn faults_around_a_shuffle_are_found() {
    let refill = "p.stock = draw.shuffle(p.pile.splice(0, p.pile.length - 1))";
    assert_blames(
        DISCARDS,
        &[
            (
                refill,
                &format!("{refill}.slice(1)"),
                "refill",
                "no draw explains",
            ),
            (
                refill,
                &format!("{refill}.with(5, '1a')"),
                "refill",
                "no draw explains",
            ),
            (
                refill,
                "p.stock = draw.shuffle(p.pile.slice(0, -1))",
                "refill",
                "`pile` is",
            ),
            (
                refill,
                "p.stock = draw.shuffle(p.pile.splice(1))",
                "refill",
                "no draw explains",
            ),
            (
                "p.turns++",
                "p.turns += p.stock.length > 9 ? 2 : 1",
                "draw",
                "`turns` is 3, and should be 2",
            ),
        ],
    );
}

#[test]
fn a_card_drawn_twice_is_found_although_most_cards_are_not_drawn() {
    let document = block(
        "js",
        "const PACK = [...'abcdefghijkl']; rule.start(() => ({seat: 0, hand: []}));
        rule.offer(() => ['draw']); rule.result((p) => (p.hand.length > 0 ? [1] : null));
        rule.effect((p, move, draw) => { p.hand = draw.some(PACK, 6); });",
    );
    assert_eq!(verdict(&document, &document, 20), Ok(None));
    let twice = "draw.some(PACK, 6); p.hand[5] = p.hand[0]";
    let fault = ("draw.some(PACK, 6)", twice, "x", "no draw explains");
    assert_blames(&document, &[fault]);
    let two_packs = planted(&document, "'abcdefghijkl'", "'abcdefghijklabcdefghijkl'");
    assert_eq!(verdict(&two_packs, &two_packs, 50), Ok(None));
}

#[test]
fn a_die_must_show_a_face_that_it_has() {
    let document = block(
        "js",
        "rule.start(() => ({seat: 0, at: 0})); rule.offer(() => ['roll']);
        rule.effect((p, move, draw) => { p.at += 2 * draw.int(1, 6); });
        rule.result((p) => (p.at > 30 ? [1] : null));",
    );
    assert_eq!(verdict(&document, &document, 20), Ok(None));
    assert_blames(&document, &[("int(1, 6)", "int(1, 7)", "x", "`at` is")]);
}

#[test]
fn a_position_that_breaks_an_always_is_blamed_on_that() {
    assert_blames(
        TRICKS,
        &[("rule.value('last')", "20", "end", "must always hold")],
    );
}

#[test]
fn an_always_sees_the_engines_result() {
    let document = block(
        "js",
        "rule.always((p, result) => !result || result.scores[0] + result.scores[1] === 7);",
    );
    assert_eq!(verdict(&document, TRICKS, 5), Ok(None));
    let engine = planted(TRICKS, "scores: p.points", "scores: [1, 1]");
    assert_eq!(verdict(&document, &engine, 1).unwrap().unwrap().0, "x");
}

#[test]
fn a_missing_move_that_no_mutant_explains_goes_to_the_nearest_forbid() {
    let (reference, values) = load(TRICKS).unwrap();
    let position = json!({"seat": 1, "hands": [["2a", "3a"], ["1b", "2b"]], "trick": ["1a"], "points": [0, 0]});
    let claims = Claims {
        seat: Some(1),
        moves: &[json!("1b")],
        refused: None,
        result: None,
    };
    let steps = [Step {
        position: &position,
        claims,
        played: None,
    }];
    let (_, found) = reference.follow(&steps).unwrap().unwrap();
    let mutants = Change::of_script(Defaults::none().spec(), &values, reference.script());
    let suspects = Suspects::new(reference.script(), &values, mutants).unwrap();
    let witness = Witness::new(suspects, Vec::new());
    assert!(witness.explain(&steps, 0, &found).is_none());
    assert_eq!(
        witness.nearest_to_forbidding(steps[0]).as_deref(),
        Some("follow")
    );
}
