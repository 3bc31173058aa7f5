use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::json;

use super::card::{Card, Cards, Move};
use super::faults::FAULTS;
use super::position::EscobaRules;
use super::table::EscobaTable;
use crate::builtin::testing::{assert_bots_answer_as_they_play, breach_in, last_probes};
use crate::play::{Origin, Setting, Table};
use crate::spec::Values;

fn table_with(sets: &[&str], fault: Option<&str>) -> EscobaTable {
    let spec = crate::builtin::documents();
    let sets: Vec<String> = sets.iter().map(|set| format!("escoba.{set}")).collect();
    let values = Values::resolve(spec, None, &sets).unwrap();
    let planted = fault.map_or(values.clone(), |name| values.with_fault(name));
    EscobaTable::new(&Setting {
        planted: &planted,
        ..Setting::plain(spec, &values)
    })
    .unwrap()
}

#[test]
fn the_engine_agrees_with_the_reference_under_every_option_and_uneven_deals() {
    let rule_sets: [&[&str]; 4] = [
        &[],
        &[
            "capture.compulsory=compulsory",
            "score.cards=modulo",
            "match.length=one-rotation",
        ],
        &[
            "score.sevens=setenta",
            "score.ties=each",
            "opening.taker=mano",
            "opening.escobas=one",
        ],
        &["deal.hand=4", "deal.table=5", "capture.sum=14"],
    ];
    for sets in rule_sets {
        let table = table_with(sets, None);
        for seed in 0..150 {
            let outcome = breach_in(&table, &Origin::of_seed(seed));
            assert!(outcome.is_none(), "{sets:?}, seed {seed}: {outcome:?}");
        }
    }
}

#[test]
fn play_finds_each_fault_and_blames_its_decision() {
    for fault in FAULTS {
        let table = table_with(&["score.cards=modulo"], Some(fault.name));
        let breach = (0..3000).find_map(|seed| breach_in(&table, &Origin::of_seed(seed)));
        // A bot's illegal move breaks the rule that forbids the move.
        let broken = if fault.name.starts_with("bot-") {
            "escoba.capture.sum"
        } else {
            fault.decision
        };
        assert_eq!(
            breach.map(|breach| breach.decision).as_deref(),
            Some(broken),
            "{}",
            fault.name
        );
    }
}

/// The deck counts 220 and every capture 15, so 10, 25, 40... is left: never nothing.
#[test]
fn the_last_cards_always_count_ten_more_than_a_multiple_of_fifteen() {
    let table = table_with(&[], None);
    for seed in 0..60 {
        let last_play = last_probes(&table, seed).remove(0).request;
        let before: Cards = serde_json::from_value(last_play["position"]["table"].clone()).unwrap();
        let chosen: Move = serde_json::from_value(last_play["move"].clone()).unwrap();
        assert_eq!(
            table.reference.total(before | chosen.cards()) % 15,
            10,
            "seed {seed}"
        );
    }
}

#[test]
fn a_bot_answers_a_request_as_it_plays_in_the_fuzz() {
    let table = table_with(&["score.cards=modulo"], None);
    for seed in 0..12 {
        assert_bots_answer_as_they_play(&table, seed);
    }
}

#[test]
fn impossible_requests_are_refused() {
    let table = table_with(&[], None);
    let position = json!({"turn": 0, "hands": [["1o"], ["2o"]], "table": ["3o"]});
    for (request, cause) in [
        (
            json!({"op": "escoba.legal", "hand": ["8o"], "table": []}),
            "unknown card `8o`",
        ),
        (
            json!({"op": "escoba.legal", "hand": ["1o"], "table": ["1o"]}),
            "1o appears twice",
        ),
        (
            json!({"op": "escoba.moduli", "players": 5, "dealer": 0}),
            "not 5",
        ),
        (
            json!({"op": "escoba.moduli", "players": 2, "dealer": 2}),
            "no seat 2",
        ),
        (
            json!({"op": "escoba.residues", "counts": [1], "moduli": [0]}),
            "`moduli` needs",
        ),
        (
            json!({"op": "escoba.score", "piles": [[], []], "escobas": [1]}),
            "`escobas` needs",
        ),
        (
            json!({"op": "escoba.match", "score": [], "hands_played": 1, "dealer": 0}),
            "not 0",
        ),
        (
            json!({"op": "escoba.play", "position": position, "move": "1o+3o"}),
            "not a legal move",
        ),
        (
            json!({"op": "escoba.move", "view": {"hand": [], "table": []}}),
            "the hand is empty",
        ),
    ] {
        let refusal = table.answer(&request).unwrap_err();
        assert!(refusal.contains(cause), "{request}: {refusal}");
    }
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 128, rng_seed: RngSeed::Fixed(15), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn both_readings_list_the_same_moves_on_crowded_tables(
        deck in Just(Card::deck().to_vec()).prop_shuffle(),
        on_table in 0..24_usize,
    ) {
        let table = table_with(&[], None);
        let (hand, cards): (Cards, Cards) = (deck[..3].iter().copied().collect(), deck[3..3 + on_table].iter().copied().collect());
        let [by_engine, by_reference] = [&table.engine as &dyn EscobaRules, &table.reference].map(|rules| {
            let mut moves = Vec::new();
            rules.legal(hand, cards, &mut moves);
            moves.sort();
            moves
        });
        for one in &by_engine {
            prop_assert_eq!(one.to_string().parse(), Ok(*one));
        }
        prop_assert_eq!(by_engine, by_reference);
    }

    #[test]
    fn no_text_makes_the_move_parser_panic(text in "[0-9ocebOé+ ]{0,12}") {
        if let Ok(parsed) = text.parse::<Move>() {
            prop_assert_eq!(parsed.to_string().parse(), Ok(parsed));
        }
    }
}
