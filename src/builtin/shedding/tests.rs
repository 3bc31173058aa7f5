use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::RngSeed;
use serde_json::{Value, json};

use super::card::{Card, Cards, Move};
use super::faults::FAULTS;
use super::position::SheddingRules;
use super::setup::Setup;
use super::table::SheddingTable;
use super::{decisions as id, endless, file};
use crate::adapter::parse_request;
use crate::builtin::testing::{assert_bots_answer_as_they_play, breach_in, last_probes};
use crate::play::{Breach, Origin, Setting, Table};
use crate::spec::{SpecError, Values};

/// Has every action, and a rule of each breadth for the seven of spades.
const EVERYTHING: &str = "
deck: {jokers: 2}
initial_cards: 5
special_cards:
  7: take_all
  7s: draw_two
  spades: none
  2: draw_two
  3: play_again
  8: skip_turn
  10: clear_table
  J: change_color
  A: reverse
draw: one_then_play
stack_draws: true
stack_skips: true
first_card: plain
special_finish_penalty: 1
points: {J: 20}
";

const BLOCKS: &str = "{initial_cards: 12, empty_stock: stay_empty, when_blocked: fewest_cards}";

/// `variant` is a name, or else the text of a file.
fn table_with(
    variant: &str,
    sets: &[&str],
    fault: Option<&str>,
) -> Result<SheddingTable, SpecError> {
    let spec = crate::builtin::documents();
    let sets: Vec<String> = sets.iter().map(|set| format!("shedding.{set}")).collect();
    let values = Values::resolve(spec, None, &sets)?;
    let is_text = variant.contains(':');
    SheddingTable::new(
        &Setting {
            planted: &fault.map_or(values.clone(), |name| values.with_fault(name)),
            ..Setting::plain(spec, &values)
        },
        Some(if is_text {
            ("mine.yaml", Some(variant))
        } else {
            (variant, None)
        }),
    )
}

fn first_breach(table: &SheddingTable, seeds: u64) -> Option<Breach> {
    (0..seeds).find_map(|seed| breach_in(table, &Origin::of_seed(seed)))
}

#[test]
fn the_seven_variants_play_to_the_end() {
    let names: Vec<String> = crate::builtin::documents()
        .variant_files()
        .into_keys()
        .collect();
    assert_eq!(names.len(), 7);
    for name in names {
        let breach = first_breach(&table_with(&name, &[], None).unwrap(), 60);
        assert!(breach.is_none(), "{name}: {breach:?}");
    }
}

#[test]
fn play_finds_each_fault_and_blames_its_decision() {
    let played = |fault: &&crate::spec::Fault| !fault.decision.starts_with("shedding.file.");
    for fault in FAULTS.iter().filter(played) {
        let variant = match fault.decision {
            id::DEADLOCK => BLOCKS,
            id::SKIP | id::EMPTY_STOCK => "mau-mau",
            _ => EVERYTHING,
        };
        let breach = first_breach(&table_with(variant, &[], Some(fault.name)).unwrap(), 500);
        // A bot's illegal move breaks the rule that forbids the move.
        let broken = if fault.decision == id::BOTS {
            id::STACK_DRAWS
        } else {
            fault.decision
        };
        let blamed = breach.map(|breach| breach.decision);
        assert_eq!(blamed.as_deref(), Some(broken), "{}", fault.name);
    }
}

#[test]
fn a_request_from_play_gets_the_same_reply_at_a_table_of_another_variant() {
    let table = table_with(EVERYTHING, &[], None).unwrap();
    let other = table_with("macao", &[], None).unwrap();
    for seed in 0..3 {
        assert_bots_answer_as_they_play(&table, seed);
        let probes = last_probes(&table, seed);
        assert_eq!(probes.len(), 4);
        for probe in probes {
            assert_eq!(other.answer(&probe.request), Ok(probe.expected));
        }
    }
}

#[test]
fn impossible_requests_are_refused() {
    let table = table_with("macao", &[], None).unwrap();
    let position = json!({"turn": 0, "hands": [["4c"], ["5c"]], "top": "9h", "discards": ["3d"]});
    #[rustfmt::skip]
    let refusals = [
        ("legal", json!({"hand": ["1h"]}), "unknown card `1h`"),
        ("legal", json!({"hand": ["joker"]}), "not in this variant's deck"),
        ("legal", json!({"hand": ["2h"], "top": "2h"}), "2h appears too often"),
        ("legal", json!({"hand": ["2h", "2h", "2h", "2h"]}), "no deck holds"),
        ("legal", json!({"hand": []}), "a hand is empty"),
        ("legal", json!({"hand": ["2h"], "drawn": "3h"}), "must be in the hand"),
        ("legal", json!({"hand": ["2h"], "owed": 2, "skipped": true}), "only one of"),
        ("legal", json!({"hand": ["2h"], "owed": u32::MAX}), "cannot pass"),
        ("legal", json!({"hand": ["2h"], "variant": "makao"}), "did you mean `macao`"),
        ("legal", json!({"hand": ["2h"], "variant": {}}), "MISSING_FIELD"),
        ("legal", json!({"hand": ["2h"], "variant": 7}), "a name or a mapping"),
        ("deal", json!({"deck": ["2h"], "players": 2}), "needs 11 cards"),
        ("deal", json!({"deck": [], "players": 99}), "not 99"),
        ("score", json!({"hands": [[], []], "winner": 2}), "no seat 2"),
        ("verdict", json!({"position": {"turn": 2, "hands": [["2h"], ["3h"]]}}), "no seat 2"),
        ("play", json!({"position": position, "move": "4c"}), "not a legal move"),
        ("play", json!({"position": position, "move": "draw", "shuffled": ["3h"]}), "must list the discards"),
        ("move", json!({"view": {"hand": ["2h"]}, "bot": "shark"}), "unknown bot"),
    ];
    for (op, mut request, cause) in refusals {
        request["op"] = format!("shedding.{op}").into();
        let refusal = table.answer(&request).unwrap_err();
        assert!(refusal.contains(cause), "{request}: {refusal}");
    }
}

#[test]
fn every_spelling_of_a_variant_is_the_same_variant() {
    let read = |text| file::parse("mine.yaml", text).unwrap().0;
    let clean = read(
        "{initial_cards: 5, stack_draws: true, special_cards: {7s: draw_two, J: change_color}}",
    );
    for text in [
        r#"{"initialCards": "5", "stackDraws": true, "specialCards": {"7S": {"action": "draw_two"}, "j": "change_suit"}}"#,
        "{Initial-Cards: 5, stack draws: Yes, special_cards: {7 of Spades: {action: draw, count: 2}, Jack: changeColor}}",
        "{initial_cards: 5, stack_draws: true, special_cards: [{rank: 7, color: ♠, action: draw_two}, {rank: J, color: All, action: change_color}]}",
    ] {
        assert_eq!(read(text), clean, "{text}");
    }
}

#[test]
fn only_a_hand_with_no_way_out_is_called_a_trap() {
    let table = table_with("septica", &["left-behind=nothing"], None).unwrap();
    let explain = |second_hand: [&str; 2]| {
        let position =
            json!({"turn": 0, "hands": [["7h", "9d"], second_hand], "top": "7c", "stock": ["2s"]});
        endless::explain(
            &table.chosen.reference,
            &parse_request(&position).unwrap(),
            10,
        )
    };
    assert!(explain(["4d", "5d"]).ends_with("round the same 2 positions"));
    assert!(explain(["4d", "9h"]).contains("may never end"));
}

/// The orders come from a separate implementation of the published shuffle.
#[test]
fn each_reshuffle_has_a_stream_of_its_own() {
    let table = table_with("macao", &[], None).unwrap();
    let setup = Setup::of_seed(&table.chosen.reference, 42, None);
    let orders = [0, 1].map(|index| {
        let mut cards: Vec<Card> = Card::all().take(6).collect();
        setup.reshuffle(index, &mut cards).unwrap();
        format!("{cards:?}")
    });
    assert_eq!(
        orders,
        ["[2c, 4c, 5c, 3c, 6c, Ac]", "[5c, 6c, 3c, 4c, Ac, 2c]"]
    );
}

#[test]
fn a_bag_counts_repeats() {
    let cards = [
        "Ac", "Ac", "Ac", "2c", "Ks", "Ks", "joker", "joker", "joker", "joker", "joker",
    ];
    let bag = Cards::gather(cards.map(|card| card.parse().unwrap())).unwrap();
    assert_eq!((bag.len(), bag.kinds().count()), (11, 4));
    assert_eq!(json!(bag), json!(cards));
}

const RANKS: [&str; 13] = [
    "A", "2", "3", "4", "5", "6", "7", "8", "9", "10", "J", "Q", "K",
];
const OTHER_OPTIONS: [&str; 6] = [
    "left-behind=nothing",
    "action.change-color=must-fit",
    "action.reverse=no-effect",
    "action.take-all=player",
    "action.clear-table=out-of-play",
    "stack.draws=any-draw-card",
];

prop_compose! {
    fn any_rules()(
        targets in subsequence(vec!["joker", "7", "7s", "spades", "2", "2h", "hearts", "J", "A", "10"], 0..8),
        actions in prop::array::uniform8(select(vec![
            "skip_turn", "draw_two", "change_color", "reverse", "play_again", "take_all", "clear_table", "none",
        ])),
    ) -> Vec<Value> {
        let rule = |(card, action)| json!({ "card": card, "action": action });
        targets.into_iter().zip(actions).map(rule).collect()
    }
}

prop_compose! {
    /// Valid by construction: the deck holds every card that a rule can name, and one more of each kind.
    fn any_variant()(
        more_ranks in subsequence(RANKS.to_vec(), 0..13),
        more_suits in subsequence(vec!["c", "d"], 1..=2),
        (copies, jokers, players, each) in (1..=3, 1..=8, 2..=6, 1..=3),
        rules in any_rules(),
        flags in any::<[bool; 5]>(),
        draw in select(vec!["one", "one_then_play", "until_playable"]),
        first_card in select(vec!["any", "plain"]),
        empty_stock in select(vec!["reshuffle", "turn_over", "stay_empty"]),
        when_blocked in select(vec!["deadlock", "fewest_cards"]),
        penalty in 0..3,
    ) -> Value {
        let ranks = [more_ranks, vec!["A", "2", "7", "10", "J", "K"]].concat();
        let suits = [more_suits, vec!["h", "s"]].concat();
        json!({
            "players": players, "initial_cards": each, "special_cards": rules,
            "deck": {"ranks": ranks, "suits": suits, "copies": copies, "jokers": jokers},
            "draw_by_choice": flags[0], "stack_draws": flags[1], "stack_skips": flags[2],
            "play_after_penalty": flags[3], "wild_on_wild": flags[4],
            "draw": draw, "first_card": first_card, "empty_stock": empty_stock,
            "when_blocked": when_blocked, "special_finish_penalty": penalty,
        })
    }
}

fn any_json() -> impl Strategy<Value = Value> {
    #[rustfmt::skip]
    let word = || select(vec![
        "players", "deck", "ranks", "suits", "jokers", "initial_cards", "special_cards", "points",
        "rank", "color", "action", "count", "draw", "other", "joker", "7", "7♠", "é", "",
    ]);
    let leaf = prop_oneof![
        word().prop_map(Value::from),
        (-1..12).prop_map(Value::from),
        Just(Value::Null)
    ];
    leaf.prop_recursive(4, 40, 6, move |inner| {
        prop_oneof![
            1 => prop::collection::vec(inner.clone(), 0..4).prop_map(Value::from),
            3 => prop::collection::vec((word(), inner), 0..6).prop_map(Value::from_iter),
        ]
    })
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(8), failure_persistence: None, ..ProptestConfig::default() })]

    #[test]
    fn the_readings_agree_on_any_variant(
        variant in any_variant(),
        options in subsequence(OTHER_OPTIONS.to_vec(), 0..=6),
        seed: u64,
    ) {
        let sets = [options, vec!["endless=300"]].concat();
        let table = table_with(&variant.to_string(), &sets, None).unwrap();
        for offset in 0..3 {
            if let Some(breach) = breach_in(&table, &Origin::of_seed(seed.wrapping_add(offset))) {
                let is_the_variants_fault = [id::DEADLOCK, id::ENDLESS].contains(&&*breach.decision);
                prop_assert!(is_the_variants_fault && breach.exchange.request.is_none(), "{breach:?}");
            }
        }
    }

    #[test]
    fn the_order_of_the_rules_does_not_matter(
        (rules, shuffled) in any_rules().prop_flat_map(|rules| (Just(rules.clone()), Just(rules).prop_shuffle())),
    ) {
        let [written, reordered] = [rules, shuffled].map(|rules| {
            let variant = json!({"initial_cards": 5, "deck": {"jokers": 1}, "special_cards": rules});
            let table = table_with(&variant.to_string(), &[], None).unwrap();
            Card::all().map(|card| table.chosen.engine.action(card)).collect::<Vec<_>>()
        });
        prop_assert_eq!(written, reordered);
    }

    #[test]
    fn a_damaged_file_is_refused_or_can_be_played(
        mut variant in any_variant(),
        field in select(vec!["players", "deck", "initial_cards", "special_cards", "points", "draw"]),
        damage in any_json(),
    ) {
        variant[field] = damage;
        match table_with(&variant.to_string(), &["endless=100"], None) {
            Ok(table) => prop_assert!(first_breach(&table, 1).is_none_or(|breach| breach.exchange.request.is_none())),
            Err(error) => prop_assert!(error.cause.starts_with("the variant has"), "{error}"),
        }
    }

    #[test]
    fn no_text_makes_the_move_parser_panic(text in "[0-9AJKchs♠é: ]{0,6}") {
        if let Ok(parsed) = text.parse::<Move>() {
            prop_assert_eq!(parsed.to_string().parse(), Ok(parsed));
        }
    }
}

#[test]
fn shrinking_a_request_leaves_its_variant_whole() {
    let values = Values::of(crate::builtin::documents());
    let table =
        SheddingTable::new(&Setting::plain(crate::builtin::documents(), &values), None).unwrap();
    let variant = json!({"initial_cards": 5, "special_cards": [{"rank": 7, "action": "reverse"}]});
    let request =
        json!({"op": "shedding.legal", "variant": variant, "hand": ["3c", "4d"], "top": "9h"});
    let shrunk = crate::finding::request::shrink_request(
        &table,
        &crate::builtin::of_library().operations,
        &request,
        |_| true,
    );
    assert_eq!(
        (&shrunk["variant"], &shrunk["hand"]),
        (&variant, &json!(["4d"]))
    );
}
