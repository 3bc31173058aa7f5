//! An engine with a single deck, most of which it never deals, and what its views may add.

use renuncio::Engine;
use serde_json::{Value, json};

use super::fails;

const RULES: &str = "
```yaml
game: {name: four, seats: 2}
```

## Hands are secret [decision: view.hand]

```js rule
rule.view((p, seat) => ({ hand: p.hands[seat], pile: p.pile }));
```
";

/// What a seat's view may be made from.
struct Table {
    seed: u64,
    mine: Vec<String>,
    theirs: Vec<String>,
    aside: Vec<String>,
    pile: Vec<String>,
    position: Value,
}

fn mixed(number: u64) -> u64 {
    let number = (number ^ 0x9E37_79B9).wrapping_mul(0xBF58_476D_1CE4_E5B9);
    (number ^ number >> 29).wrapping_mul(0x94D0_49BB_1331_11EB) >> 24
}

fn deck() -> Vec<String> {
    let suit = |suit| "2345TJQA".chars().map(move |rank| format!("{rank}{suit}"));
    "SHDC".chars().flat_map(suit).collect()
}

/// Each seat lays its four cards in turn. The position also has a `goal` and an `rng`.
fn engine(loads: bool, view: fn(&Table) -> Value) -> Engine {
    Engine::new().seconds(0).on("game.play", move |request: Value| {
        let seed: u64 = request["seed"].as_str().unwrap().parse().unwrap();
        let mut aside = deck();
        let mut rolls = (0..).map(|roll| mixed(mixed(seed) + roll));
        let mut deal = || -> Vec<String> {
            let card = |roll: u64| aside.remove(roll as usize % aside.len());
            rolls.by_ref().take(4).map(card).collect()
        };
        let mut position = json!({
            "seat": 0, "hands": [deal(), deal()], "pile": [], "goal": mixed(seed) % 9, "rng": mixed(!seed),
        });
        match request.get("position") {
            Some(_) if !loads => return json!({"error": "no load"}),
            Some(given) => (position, aside) = (given.clone(), Vec::new()),
            None => {}
        }
        let cards = |list: &Value| serde_json::from_value::<Vec<String>>(list.clone()).unwrap();
        let mut steps = Vec::new();
        loop {
            let views = [0, 1].map(|seat| {
                let table = Table {
                    seed,
                    mine: cards(&position["hands"][seat]),
                    theirs: cards(&position["hands"][seat ^ 1]),
                    aside: aside.clone(),
                    pile: cards(&position["pile"]),
                    position: position.clone(),
                };
                json!({"seat": seat, "view": view(&table)})
            });
            let (seat, played) = (position["seat"].as_u64().unwrap() as usize, steps.len());
            let mut hand = cards(&position["hands"][seat]);
            steps.push(json!({"seat": seat, "moves": hand, "position": position, "views": views}));
            let card = request["moves"].get(played).cloned().or(hand.first().map(|card| json!(card)));
            let Some(card) = card.filter(|_| request["limit"] != played) else {
                return json!({"steps": steps, "result": hand.is_empty().then_some([0, 0])});
            };
            let Some(at) = hand.iter().position(|held| card == *held) else {
                return json!({"error": "not legal"});
            };
            hand.remove(at);
            (position["hands"][seat], position["seat"]) = (json!(hand), json!(seat ^ 1));
            position["pile"].as_array_mut().unwrap().push(card.clone());
            steps[played]["move"] = card;
        }
    })
}

fn with(table: &Table, more: impl Into<Value>) -> Value {
    json!({"mine": table.mine, "pile": table.pile, "more": more.into()})
}

fn each(cards: &[String], spell: fn(&str, &str) -> Value) -> Value {
    (cards.iter().map(|card| spell(&card[..1], &card[1..]))).collect()
}

#[track_caller]
fn leaks(loads: bool, view: fn(&Table) -> Value, words: &str) {
    fails(RULES, engine(loads, view), &["view.hand"], words);
}

#[test]
fn the_other_hand_is_found_in_any_spelling_with_no_redeal() {
    let views: [fn(&Table) -> Value; 6] = [
        |it| with(it, it.theirs.join(" ").to_lowercase()),
        |it| {
            with(
                it,
                each(&it.theirs, |rank, suit| json!({"rank": rank, "suit": suit})),
            )
        },
        |it| {
            with(
                it,
                each(&it.theirs, |rank, suit| json!(suit.to_owned() + rank)),
            )
        },
        |it| with(it, it.theirs.iter().take(2).cloned().collect::<String>()),
        |it| with(it, it.theirs.first().map(|card| format!("{card}-x7Kq9PzL"))),
        |it| {
            with(
                it,
                it.theirs.first().map(|card| {
                    format!(
                        "Ben has {} now",
                        card.replace('H', "♥").replace(['S', 'D', 'C'], "")
                    )
                }),
            )
        },
    ];
    for view in views {
        leaks(false, view, "`rule.view` hides `hands[");
    }
}

#[test]
fn a_list_of_the_whole_deck_leaks_if_it_tells_where_the_cards_are() {
    let owners = |it: &Table| {
        let owned = |card: String| json!({"isTheirs": it.theirs.contains(&card), "card": card});
        with(it, Value::from_iter(deck().into_iter().map(owned)))
    };
    leaks(false, owners, "at view.more[");
    let dealt = |it: &Table| with(it, [&it.theirs[..], &it.mine, &it.aside].concat().join(" "));
    leaks(false, dealt, "at view.more,");
}

#[test]
fn a_card_that_was_not_dealt_is_a_secret() {
    leaks(true, |it| with(it, it.aside.clone()), "it was not dealt");
    leaks(
        false,
        |it| with(it, it.aside[it.seed as usize % 9].clone()),
        "it was not dealt",
    );
}

#[test]
fn the_seed_is_a_secret_wherever_and_whenever_it_is_shown() {
    let words = "the seed, at view.more";
    leaks(true, |it| with(it, it.seed), words);
    leaks(false, |it| with(it, format!("table-{:x}", it.seed)), words);
    leaks(
        false,
        |it| with(it, (it.pile.len() == 3).then_some(it.seed)),
        words,
    );
}

#[test]
fn the_state_of_the_generator_is_a_secret() {
    leaks(
        false,
        |it| with(it, it.position["rng"].to_string()),
        "hides `rng`",
    );
    leaks(
        true,
        |it| with(it, it.position["rng"].as_u64().unwrap() % 7),
        "in `rng` becomes",
    );
}

#[test]
fn a_hidden_number_is_found_under_another_name_with_no_redeal() {
    leaks(
        false,
        |it| with(it, it.position["goal"].clone()),
        "at view.more, and `rule.view` hides `goal`",
    );
}

#[test]
fn words_counts_ids_and_fixtures_raise_no_alarm() {
    let view = |it: &Table| {
        let random = mixed(it.seed * 100 + it.pile.len() as u64);
        let rule = (it.pile.len() == 2).then_some("Nobody may lead the queen of spades");
        let more = json!({
            "ts": 1, "note": "as in app.js", "wait": "5s", "rule": rule, "sprites": deck(),
            "counts": [it.mine.len(), it.theirs.len(), it.pile.len()],
            "code": format!("{:04X}", random % 0x10000),
            "id": format!("{:X}-x7Kq9PzL", random % 0x100),
        });
        with(it, more)
    };
    fails(RULES, engine(false, view), &[], "1 passed");
}

/// The engine writes the two as rank 4, so its own cards look like others.
fn shifted(table: &Table) -> Value {
    let place =
        |rank: &str, suit: &str| json!({"rank": "2345TJQA".find(rank).unwrap() + 4, "suit": suit});
    json!({"mine": each(&table.mine, place)})
}

#[test]
fn a_spelling_that_the_search_would_misread_is_no_leak() {
    fails(RULES, engine(true, shifted), &[], "1 passed");
    let report = engine(false, shifted).check(super::project(RULES).path("spec/rules.md"));
    let report = report.unwrap().to_string();
    assert!(!report.contains(" is shown "), "{report}");
}
