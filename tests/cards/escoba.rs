use serde_json::json;

use super::{replay, shell, sorted};

/// The cards come from a separate implementation of the published shuffle.
#[test]
fn a_seed_deals_what_the_published_shuffle_deals() {
    let record = shell("replay 43 --game escoba --format json")
        .exits(0)
        .json();
    let hands: Vec<String> = record["hands"]
        .as_array()
        .unwrap()
        .iter()
        .map(sorted)
        .collect();
    assert_eq!(hands, ["3b 4c 7b", "1e 5c 6b", "3e 4b 6e"]);
    assert_eq!(sorted(&record["table"]), "10b 11o 12e 5o");
    assert_eq!(record["stock"][0], "2o");
}

#[test]
fn a_refused_capture_is_legal_at_the_usual_table_and_not_in_z_m() {
    // Seat 0 holds 7b, and the sota on the table would make 15.
    let record = json!({"game": "escoba", "seed": "43", "moves": [{"move": "3b"}]});
    replay(&record, &[]).exits(0);
    replay(&record, &["--profile", "escoba-zm"])
        .exits(1)
        .says("escoba.capture.compulsory");
}

#[test]
fn a_record_is_blamed_on_the_rule_that_it_breaks() {
    let whole = shell("replay 43 --game escoba --format json")
        .exits(0)
        .json();
    for (field, wrong, decision) in [
        ("/moves/0/move", json!("7b+5o"), "escoba.capture.sum"),
        ("/moves/0/seat", json!(2), "escoba.turn"),
        ("/result/oros", json!([1, 1, 1]), "escoba.score.oros"),
    ] {
        let mut record = whole.clone();
        *record.pointer_mut(field).unwrap() = wrong;
        replay(&record, &[]).exits(1).says(decision);
    }
}

#[test]
fn a_record_needs_no_seed_but_needs_all_forty_cards() {
    let mut record = shell("replay 43 --game escoba --format json")
        .exits(0)
        .json();
    record.as_object_mut().unwrap().remove("seed");
    replay(&record, &[]).exits(0);
    record["stock"].as_array_mut().unwrap().remove(0);
    replay(&record, &[])
        .exits(2)
        .complains("the card 2o is not in");
}

#[test]
fn in_z_m_each_seat_scores_its_cards_by_its_own_modulus() {
    for (profile, moduli) in [("escoba-zm", [2, 3, 4, 5]), ("escoba-primes", [2, 3, 5, 7])] {
        let record = shell(&format!(
            "replay 5 --game escoba --profile {profile} --format json"
        ));
        let result = &record.exits(0).json()["result"];
        let taken: Vec<u64> = serde_json::from_value(result["taken"].clone()).unwrap();
        let residues: Vec<u64> = taken
            .iter()
            .zip(moduli)
            .map(|(cards, m)| cards % m)
            .collect();
        assert_eq!(taken.iter().sum::<u64>(), 40);
        assert_eq!(result["cards"], json!(residues));
    }
}
