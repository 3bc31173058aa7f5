//! When an engine's views count as a test of `rule.view`.

use serde_json::Value;

use super::super::{decision, project};

const HIDES: &str = "rule.view((p, seat) => ({ hand: p.hands[seat] }));";

/// What `fuzz` makes of the views of a game in which each seat lays three cards.
fn tally(rule: &str, view: &str, loads: bool) -> Value {
    let load = if loads { "lambda p, seed: p" } else { "None" };
    let adapter = format!(
        r#"
import random, time, uuid
from renuncio import Game, serve

DECK = [rank + suit for suit in "SHC" for rank in "2345A"]

def new(seed):
    cards = random.Random(seed).sample(DECK, 6)
    return {{"seat": seed % 2, "hands": [cards[:3], cards[3:]]}}

def apply(p, card):
    p["hands"][p["seat"]].remove(card)
    p["seat"] ^= 1

def view(p, seat):
    mine, theirs = p["hands"][seat], p["hands"][1 - seat]
    return {view}

serve("cards", Game(seats=2, new=new, legal=lambda p: p["hands"][p["seat"]], apply=apply,
                    position=lambda p: p, result=lambda p: [0, 0], load={load}, view=view))
"#
    );
    let folder = project(&decision("view", rule));
    folder.write("cards.py", adapter);
    folder.write("renuncio.toml", "engine = 'python3 cards.py'");
    let library = crate::support::repo("packages/python");
    let mut command = folder.command(&["fuzz", "--hands", "8", "--format", "json"]);
    command
        .env("PYTHONPATH", library)
        .env("PYTHONDONTWRITEBYTECODE", "1");
    let report = crate::support::run(command, "").json();
    report["code"]["evidence"]["view"]["view"].clone()
}

#[track_caller]
fn is_held(rule: &str, view: &str, loads: bool) {
    let tally = tally(rule, view, loads);
    assert_eq!(tally["held"], true, "{view}: {tally}");
    assert!(tally["doubt"].is_null(), "{view}: {tally}");
}

#[test]
fn a_view_is_tested_if_a_secret_in_it_would_have_been_found() {
    is_held(HIDES, r#"{"hand": mine}"#, false);
    let own_words = r#"{"cards": [{"rank": card[0], "suit": card[1]} for card in mine],
        "myTurn": p["seat"] == seat, "at": time.time_ns(), "nonce": uuid.uuid4().hex,
        "tableId": random.randrange(999)}"#;
    is_held(HIDES, own_words, false);
    is_held(HIDES, "[DECK.index(card) for card in mine]", true);
}

#[test]
fn a_game_of_open_information_is_tested_by_any_view() {
    is_held("rule.view((p) => p);", "[len(mine), len(theirs)]", false);
}

#[test]
fn a_view_in_which_no_card_can_be_recognised_is_untested() {
    for view in [r#"{"hand": [DECK.index(card) for card in mine]}"#, "{}"] {
        let tally = tally(HIDES, view, false);
        assert_eq!(tally["held"], false, "{view}");
        assert!(tally["lack"].as_str().unwrap().contains("`load`"));
    }
}

#[test]
fn with_no_redeal_a_field_that_follows_the_deal_leaves_the_view_untested() {
    let view = r#"{"hand": mine, "aces": sum(card[0] == "A" for card in CARDS)}"#;
    let doubt = tally(HIDES, &view.replace("CARDS", "theirs"), false)["doubt"].to_string();
    assert!(doubt.contains("view.aces changes with the deal"), "{doubt}");
    // Each of the two remedies that it names clears a right engine.
    let right = view.replace("CARDS", "mine");
    is_held(HIDES, &right, true);
    let aces =
        "rule.view((p, seat) => ({ aces: p.hands[seat].filter((c) => c[0] === 'A').length }));";
    is_held(
        &format!("{HIDES}\n{aces}"),
        &right.replace("hand", "cards"),
        false,
    );
}
