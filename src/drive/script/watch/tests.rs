use serde_json::json;

use super::super::SIGHTINGS_TO_BELIEVE;
use super::*;
use crate::spec::Node;

fn watch(secrets: &str) -> Result<Watch, SpecError> {
    let text = format!(
        "{{secrets: {secrets}, own: [{{deal: as $round, mine: as $shown}}], public: [{{laid: as $shown}}]}}"
    );
    let node = Node::parse(&text, "test", 1).unwrap();
    Watch::under("hidden", Yaml::new("test", &node))
}

/// The first breach, when the frames go to two clients in turn, as often as a scenario is played.
fn breach(secrets: &str, frames: &[Value]) -> Option<String> {
    let (watch, mut sightings) = (watch(secrets).unwrap(), Sightings::default());
    for _ in 0..SIGHTINGS_TO_BELIEVE {
        let mut watcher = Watcher::new(&watch);
        watcher.sightings = sightings;
        for (frame, client) in frames.iter().zip(["ana", "ben"].iter().cycle()) {
            if let Err(breach) = watcher.inspect(client, frame, false, &watch.unfilled()) {
                return Some(breach.actual);
            }
        }
        assert!(watcher.has_judged());
        if !watcher.sightings.has_doubt {
            break;
        }
        sightings = watcher.sightings.for_next_play();
    }
    None
}

/// Ana's deal holds `more`, and comes before Ben's.
fn deal(hands: &Value, more: Value) -> [Value; 2] {
    [
        json!({"deal": 1, "mine": hands[0], "more": more}),
        json!({"deal": 1, "mine": hands[1]}),
    ]
}

const CARDS: &str = "[AH, KH, QS, JS]";

#[test]
fn another_hand_is_a_leak_in_any_spelling_and_a_word_is_not() {
    let hands = json!([["AH", "KH"], ["QS", "JS"]]);
    for leak in [
        json!(["qs", "js"]),
        json!([{"rank": "Q", "suit": "S"}]),
        json!("QSJS"),
        json!("QS-x7Kq9PzL"),
        json!("J♠"),
    ] {
        let found = breach(CARDS, &deal(&hands, leak.clone()));
        assert!(found.is_some_and(|it| it.contains("S at `more")), "{leak}");
    }
    for harmless in [json!("as in app.js"), json!("js"), json!(["ah", "kh"])] {
        assert_eq!(breach(CARDS, &deal(&hands, harmless)), None);
    }
}

#[test]
fn a_sentence_leaks_only_if_it_names_one_card_after_another() {
    let told = |one: &str, other: &str| {
        let frames = [json!({"laid": "AH"}), json!(one), json!(other)];
        breach(CARDS, &frames)
    };
    let rule = "nobody may lead the queen of spades";
    assert_eq!(told(rule, rule), None);
    assert!(told("Cy drew the queen of spades", "Cy drew the jack of spades").is_some());
}

#[test]
fn the_third_id_with_a_secret_in_one_place_is_believed() {
    let watch = watch(CARDS).unwrap();
    let mut watcher = Watcher::new(&watch);
    let mut is_chance = |id: &str| {
        watcher
            .inspect("ana", &json!(id), false, &watch.unfilled())
            .is_ok()
    };
    let ids = "KH-aaaaa1 KH-aaaaa1 KH-aaaaa2 aaaaa3-KH KH_aaaaa4";
    assert!(ids.split(' ').all(&mut is_chance));
    assert!(!is_chance("KH-aaaaa5"));
}

#[test]
fn secrets_may_be_objects() {
    let secrets = "[{rank: 1, suit: cups}, {rank: 3, suit: coins}]";
    let hands = json!([[{"rank": 1, "suit": "cups", "id": 4}], [{"rank": 3, "suit": "coins"}]]);
    assert_eq!(breach(secrets, &deal(&hands, json!({"rank": 3}))), None);
    for leak in [hands[1].clone(), json!(["3_of_coins", "1_of_cups"])] {
        let found = breach(secrets, &deal(&hands, leak)).unwrap();
        assert!(found.contains("at `more[0]`"), "{found}");
    }
}

#[test]
fn secrets_may_be_numbers_and_a_count_is_then_no_leak() {
    let (secrets, hands) = ("[1, 2, 3, 4, 5, 6, 7]", json!([[1, 5], [2, 7]]));
    let counts = json!({"seat": 2, "deck": 3, "hands": [2, 2], "scores": [7, 3]});
    assert_eq!(breach(secrets, &deal(&hands, counts)), None);
    for (leak, place) in [
        (json!({"deck": [3]}), "3 at `more.deck[0]`"),
        (json!({"nextCard": 4}), "4 at `more.nextCard`"),
        (json!({"other": [7, 2]}), "the hand of ben at `more.other`"),
    ] {
        let found = breach(secrets, &deal(&hands, leak)).unwrap();
        assert!(found.contains(place), "{found}");
    }
    assert!(breach(secrets, &deal(&json!([[1, 5], [5, 7]]), json!(0))).is_some());
}

#[test]
fn what_is_no_card_is_refused_as_a_secret() {
    for secrets in ["[null]", "[true]", "['']", "[{}]", "[[AH, KH, QH]]"] {
        let error = watch(secrets).unwrap_err().to_string();
        assert!(error.contains("a secret is one card"), "{error}");
    }
}
