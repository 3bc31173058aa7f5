//! Properties of positions, which proptest shrinks, and the promise of no allocation.

use std::sync::LazyLock;

use proptest::prelude::*;
use proptest::sample::{select, subsequence};
use proptest::test_runner::{RngSeed, TestError, TestRunner};

use super::*;
use crate::base::Dice;
use crate::finding::request::shrink_request;
use crate::play::Setting;
use crate::spec::Values;

/// Each decision that bears on `legal()`, with both of its options.
const OPTIONS: [(&str, [&str; 2]); 4] = [
    ("play.must-beat", ["required", "optional"]),
    ("play.after-ruff", ["follow-only", "must-beat"]),
    ("play.cannot-overtrump", ["any-card", "must-trump"]),
    ("play.partner-winning", ["no-exception", "follow-only"]),
];

fn table(values: &Values, planted: &Values) -> CuatrolaTable {
    let plain = Setting::plain(crate::builtin::documents(), values);
    CuatrolaTable::read(&Setting { planted, ..plain }).unwrap()
}

/// Every combination of [`OPTIONS`]. The first is the document's.
static TABLES: LazyLock<Vec<CuatrolaTable>> = LazyLock::new(|| {
    let combination = |bits: usize| {
        let mut values = Values::of(crate::builtin::documents());
        for (place, (id, options)) in OPTIONS.into_iter().enumerate() {
            values = values.with_value(id, options[bits >> place & 1].into());
        }
        table(&values, &values)
    };
    (0..1 << OPTIONS.len()).map(combination).collect()
});

#[derive(Clone, Debug)]
struct Position {
    trump: Suit,
    players: usize,
    trick: Vec<Card>,
    hand: Cards,
}

impl Position {
    fn trick(&self, rules: &Rules) -> Trick {
        Trick::of(rules, self.trump, self.players, &self.trick)
    }

    fn agrees(&self, table: &CuatrolaTable) -> bool {
        let expected = table
            .reference
            .legal(self.trump, &self.trick, self.hand, self.players);
        self.trick(&table.rules).legal(self.hand) == expected
    }
}

fn positions() -> impl Strategy<Value = Position> {
    let cards = subsequence(Cards::DECK.to_vec(), 8).prop_shuffle();
    (
        select(&Suit::ALL[..]),
        3..=4_usize,
        0..=3_usize,
        1..=5_usize,
        cards,
    )
        .prop_map(|(trump, players, played, held, cards)| Position {
            trump,
            players,
            trick: cards[..played.min(players - 1)].to_vec(),
            hand: cards[3..3 + held].into(),
        })
}

fn config() -> ProptestConfig {
    ProptestConfig {
        cases: 1500,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        ..Default::default()
    }
}

proptest! {
    #![proptest_config(config())]

    #[test]
    fn under_any_options_the_engine_agrees_with_the_reference(at in positions()) {
        prop_assert!(TABLES.iter().all(|table| at.agrees(table)));
    }

    #[test]
    fn some_card_of_the_hand_is_legal_and_it_follows_suit_if_any_does(at in positions()) {
        for table in &*TABLES {
            let (legal, _) = at.trick(&table.rules).legal(at.hand);
            prop_assert!(!legal.is_empty() && at.hand.contains_all(legal));
            let followers = at.trick.first().map_or(Cards::NONE, |led| at.hand & Cards::of_suit(led.suit()));
            prop_assert!(followers.is_empty() || followers.contains_all(legal));
        }
    }

    #[test]
    fn no_legal_card_rules_out_one_that_is_held(at in positions()) {
        for table in &*TABLES {
            let trick = at.trick(&table.rules);
            for card in trick.legal(at.hand).0 {
                prop_assert_eq!(trick.ruled_out_by(&table.rules, card) & at.hand, Cards::NONE);
            }
        }
    }

    #[test]
    fn by_the_document_either_every_legal_card_takes_the_trick_or_none_does(at in positions()) {
        let takes = |card| {
            let trick = [&at.trick[..], &[card]].concat();
            TABLES[0].reference.winner(at.trump, &trick) == at.trick.len()
        };
        let legal = at.trick(&TABLES[0].rules).legal(at.hand).0;
        prop_assert!(legal.iter().all(takes) || !legal.iter().any(takes));
    }
}

#[test]
fn a_planted_fault_breaks_the_property_and_is_shrunk() {
    let values = Values::of(crate::builtin::documents());
    let faulty = table(&values, &values.with_fault("need-not-trump"));
    let result = TestRunner::new(config()).run(&positions(), |at| {
        prop_assert!(at.agrees(&faulty));
        Ok(())
    });
    let Err(TestError::Fail(_, smallest)) = result else {
        panic!("the fault was not found");
    };
    assert!(
        smallest.trick.len() + smallest.hand.len() <= 4,
        "{smallest:?}"
    );
}

#[test]
fn a_hand_played_at_random_is_legal_by_the_reference_and_every_opening_move_comes_up() {
    let CuatrolaTable {
        rules, reference, ..
    } = &TABLES[0];
    let deal = Deal::from_seed(42, 0);
    let (mut contracts, mut leads) = ([false; 4], Cards::NONE);
    for seed in 0..3000 {
        let hand = Hand::new(rules, &deal, Stakes::opening(11));
        let finished = hand.finish_at_random(rules, &mut Dice::new(seed));
        let (public, mut held) = (finished.public(), deal.sets());
        assert!(finished.turn().is_none() && public.all_tricks_played());
        for (plays, _) in public.finished_tricks() {
            let mut trick = Vec::new();
            for &(seat, card) in plays {
                assert!(
                    reference
                        .legal(deal.trump, &trick, held[seat], plays.len())
                        .0
                        .contains(card)
                );
                held[seat] -= Cards::only(card);
                trick.push(card);
            }
        }
        contracts[public.bidding.contract.index()] = true;
        leads |= Cards::only(public.plays()[0].1);
    }
    // Seat 1 leads when seat 0 sits out.
    assert_eq!(
        (contracts, leads),
        ([true; 4], deal.sets()[0] | deal.sets()[1])
    );
}

#[test]
fn a_match_in_which_nobody_may_bid_takes_one_hand_for_each_point() {
    let values = Values::of(crate::builtin::documents())
        .with_value("score.match-points", vec![1, 9, 9, 9].into());
    let CuatrolaTable { rules, bots, .. } = table(&values, &values);
    for seed in 0..20 {
        let mut last = Stakes::opening(5);
        let hands = bots.play_match(&rules, Bot::Normal, 5, seed, |_, stakes| last = stakes);
        assert!(last.score.contains(&4));
        assert_eq!(hands, Some(u64::from(last.score[0] + last.score[1]) + 1));
    }
}

#[test]
fn nothing_is_allocated_from_the_shuffle_to_the_score() {
    let CuatrolaTable { rules, bots, .. } = &TABLES[0];
    let counted = allocation_counter::measure(|| {
        for (seed, bot) in (0..50).zip(Bot::ALL.into_iter().cycle()) {
            let hand = Hand::new(rules, &Deal::from_seed(seed, 0), Stakes::opening(11));
            let finished = bots.finish(rules, hand, bot, &mut Dice::new(seed));
            assert!(finished.outcome(rules).is_some());
        }
    });
    assert_eq!(counted.count_total, 0);
    let listed = allocation_counter::measure(|| drop(Cards::DECK.to_vec()));
    assert!(listed.count_total > 0, "the counter sees an allocation");
}

#[test]
fn a_shrunk_request_stays_sound_and_leaves_a_special_case_if_it_can() {
    let request = |trick: &[&str], hand: &[&str], players: usize| serde_json::json!({"op": "cuatrola.legal", "trump": "o", "trick": trick, "hand": hand, "players": players});
    let of_three = request(&["10c", "1c"], &["3c", "11e", "12b"], 3);
    let shrunk = shrink_request(
        &TABLES[0],
        &crate::builtin::of_library().operations,
        &of_three,
        |_| true,
    );
    assert_eq!(shrunk, request(&[], &["12b"], 4));

    let partner_wins = request(&["10c", "1c", "11c"], &["3c"], 4);
    let shrunk = shrink_request(
        &TABLES[0],
        &crate::builtin::of_library().operations,
        &partner_wins,
        |last| last["trick"][2].is_string(),
    );
    assert_eq!(shrunk, request(&["10c", "11c", "1c"], &["3c"], 4));
}
