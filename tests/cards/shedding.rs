use serde_json::{Value, json};

use super::{replay, shell, sorted};
use crate::support::{Folder, paste, repo};

/// The cards come from a separate implementation of the published shuffle.
#[test]
fn a_seed_deals_what_the_published_shuffle_deals() {
    let record = shell("replay 42 --game shedding:macao --format json")
        .exits(0)
        .json();
    let hands: Vec<String> = record["hands"]
        .as_array()
        .unwrap()
        .iter()
        .map(sorted)
        .collect();
    assert_eq!(hands, ["7c 8c Jc Kc Ks", "6d 7s 9c Jh Qd"]);
    assert_eq!(
        (&record["top"], &record["stock"][0]),
        (&json!("9h"), &json!("Ad"))
    );
}

#[test]
fn a_bad_variant_gets_every_error_with_its_line() {
    shell("fuzz --game shedding:fixtures/variants/six-errors.yaml")
        .exits(2)
        .complains("has 6 errors")
        .complains("yaml:5: DECK_TOO_SMALL: 4 hands of 8 and a card to turn up need 33 cards")
        .complains("yaml:7: INVALID_JOKER_CONFIG")
        .complains("yaml:9: DUPLICATE_CARD_RULE: `7s` already has a rule, on line 8")
        .complains("yaml:10: UNKNOWN_CARD")
        .complains(
            "yaml:11: UNKNOWN_ACTION: unknown action `chnage_color`; did you mean `change_color`?",
        )
        .complains("yaml:12: UNREACHABLE_RULE");
}

#[test]
fn a_key_written_twice_is_a_duplicate_rule() {
    let folder = Folder::new();
    folder.write(
        "twice.yaml",
        "initial_cards: 5\nspecial_cards:\n  7: reverse\n  7: skip_turn\n",
    );
    let fuzz = folder.renuncio(&["fuzz", "--game", "shedding:twice.yaml"]);
    fuzz.exits(2).complains("twice.yaml:4: DUPLICATE_CARD_RULE");
}

#[test]
fn an_unknown_variant_is_refused_with_a_hint() {
    shell("fuzz --game shedding:makao")
        .exits(2)
        .complains("did you mean `macao`?");
}

#[test]
fn a_deadlock_and_an_endless_hand_come_with_a_command_that_shows_them() {
    for fault in ["deadlock", "endless"] {
        let game = format!("shedding:fixtures/variants/{fault}.yaml");
        let fuzz =
            format!("fuzz --game {game} --hands 20 --set shedding.endless=300 --format json");
        let report = shell(&fuzz).exits(1).json();
        let reproduce = report["failures"][0]["reproduce"].as_str().unwrap();
        paste(reproduce, repo(""))
            .exits(1)
            .says(&format!("shedding.{fault}"));
    }
}

#[test]
fn saying_who_wins_a_blocked_hand_mends_the_deadlock() {
    let folder = Folder::new();
    let broken = std::fs::read_to_string(repo("fixtures/variants/deadlock.yaml")).unwrap();
    folder.write("mended.yaml", broken + "when_blocked: fewest_cards\n");
    folder
        .renuncio(&["fuzz", "--game", "shedding:mended.yaml", "--hands", "200"])
        .exits(0);
}

/// Eight cards in all, so that the stock runs out halfway through the first penalty.
fn reshuffled_hand(folder: &Folder, reshuffles: Value) -> Value {
    let variant = "{players: 2, initial_cards: 3, deck: {ranks: [2, 3, 4, 5], suits: [c, h]}, special_cards: {2: draw_two}}";
    json!({
        "game": "shedding", "variant": folder.write("small.yaml", variant),
        "hands": [["3c", "2c", "5h"], ["4c", "3h", "4h"]], "top": "5c", "stock": ["2h"],
        "reshuffles": reshuffles,
        "moves": [{"move": "3c"}, {"move": "4c"}, {"move": "2c"}, {"move": "draw"}, {"move": "draw"}, {"move": "2h"}],
    })
}

#[test]
fn a_record_with_no_seed_lists_its_reshuffles() {
    let folder = Folder::new();
    let told = |reshuffles| replay(&reshuffled_hand(&folder, reshuffles), &[]);
    told(json!([["4c", "5c", "3c"]]))
        .exits(0)
        .says("the discards make a new one");
    told(json!([["4c", "5c", "2c"]]))
        .exits(1)
        .says("must list the discards");
    told(json!([])).exits(1).says("no entry 1 in `reshuffles`");
}
