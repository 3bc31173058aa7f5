use std::collections::HashSet;

use super::*;
use crate::builtin::cuatrola::solver::opening_hand;
use crate::builtin::cuatrola::{Deal, Seat, Stakes};

fn table() -> (Rules, Bots) {
    let values = Values::of(crate::builtin::documents());
    (Rules::read(&values).unwrap(), Bots::read(&values).unwrap())
}

/// Each position of a hand with the seat on turn and the moves so far. Even seeds are played at
/// random, and so mostly under a contract.
fn positions(rules: &Rules, bots: &Bots, seed: u64) -> Vec<(Hand, Seat, Vec<Move>)> {
    let bot = [Bot::Random, Bot::Easy][seed as usize % 2];
    let (mut hand, mut dice) = (opening_hand(rules, seed), Dice::new(seed));
    let (mut positions, mut moves) = (Vec::new(), Vec::new());
    while let Some(turn) = hand.turn() {
        positions.push((hand, turn.seat, moves.clone()));
        let chosen = bots.choose(bot, &hand.view(rules, turn.seat), dice.roll());
        assert!(hand.play(rules, chosen));
        moves.push(chosen);
    }
    positions
}

/// The same moves on the same deal with two cards exchanged, if they are still legal.
fn replayed(rules: &Rules, seed: u64, [a, b]: [Card; 2], moves: &[Move]) -> Option<Hand> {
    let mut deal = Deal::from_seed(seed, 0);
    for card in deal.hands.as_flattened_mut() {
        *card = if *card == a {
            b
        } else if *card == b {
            a
        } else {
            *card
        };
    }
    let mut hand = Hand::new(rules, &deal, Stakes::opening(rules.targets[0]));
    moves
        .iter()
        .all(|&chosen| hand.play(rules, chosen))
        .then_some(hand)
}

/// In how many positions the exchange of two hidden cards changed the move, and how many were tried.
fn peeks(seeds: u64, choose: impl Fn(&Hand, Seat) -> Move) -> (usize, usize) {
    let (rules, bots) = table();
    let (mut changed, mut tried) = (0, 0);
    for seed in 0..seeds {
        let mut dice = Dice::new(seed);
        for (hand, seat, moves) in positions(&rules, &bots, seed) {
            let hidden = |steps| {
                let holder = seat.after(steps);
                (hand.cards_of(holder) - hand.public().shown_by(holder)).to_vec()
            };
            let (left, other) = (hidden(1), hidden(2 + dice.below(2)));
            if left.is_empty() || other.is_empty() {
                continue;
            }
            let pair = [left[dice.below(left.len())], other[dice.below(other.len())]];
            if let Some(twin) =
                replayed(&rules, seed, pair, &moves).filter(|twin| twin.turn() == hand.turn())
            {
                tried += 1;
                changed += usize::from(choose(&twin, seat) != choose(&hand, seat));
            }
        }
    }
    (changed, tried)
}

#[test]
fn exchanging_hidden_cards_never_changes_a_move() {
    let (rules, bots) = table();
    for bot in Bot::ALL {
        let seeds = if bot == Bot::Expert { 20 } else { 200 };
        let (changed, tried) = peeks(seeds, |hand, seat| {
            bots.choose(bot, &hand.view(&rules, seat), 7)
        });
        assert_eq!(changed, 0, "{bot:?}");
        assert!(tried as u64 > 5 * seeds, "{bot:?}: {tried}");
    }
}

#[test]
fn a_bot_that_looks_at_its_neighbour_is_caught() {
    let (changed, _) = peeks(20, |hand, seat| {
        at_random(
            hand.turn().unwrap().legal,
            hand.cards_of(seat.next()).bits().into(),
        )
    });
    assert!(changed > 0);
}

/// Late in a hand, every way to give out the unseen cards can be tried.
#[test]
fn the_possible_deals_are_exactly_those_that_fit() {
    let (rules, bots) = table();
    let all = (0..40).flat_map(|seed| positions(&rules, &bots, seed));
    let late = all.filter(|(hand, seat, _)| hand.view(&rules, *seat).unseen().len() <= 7);
    let mut tried = 0;
    for (hand, seat, _) in late {
        let (view, public) = (hand.view(&rules, seat), hand.public());
        let give_out = |mut digits: usize| {
            let mut hands = [Cards::NONE; 4];
            hands[seat] = view.hand;
            for card in view.unseen() {
                hands[seat.after(1 + digits % 3)] |= Cards::only(card);
                digits /= 3;
            }
            hands
        };
        let fits = |hands: &[Cards; 4]| {
            Seat::ALL.into_iter().all(|seat| {
                hands[seat].len() == hand.cards_of(seat).len()
                    && hands[seat].contains_all(public.shown_by(seat))
                    && (hands[seat] & public.ruled_out[seat]).is_empty()
            })
        };
        let expected: HashSet<_> = (0..3_usize.pow(view.unseen().len() as u32))
            .map(give_out)
            .filter(fits)
            .collect();
        let deals = PossibleDeals::of(&view).unwrap();
        let listed: HashSet<_> = (0..deals.count())
            .map(|index| deals.layout(index))
            .collect();
        assert_eq!(deals.count() as usize, expected.len());
        assert_eq!(listed, expected);
        assert!(listed.contains(&Seat::ALL.map(|seat| hand.cards_of(seat))));
        tried += 1;
    }
    assert!(tried > 100);
}

#[test]
fn before_the_first_bid_only_the_trump_card_is_placed() {
    let (rules, _) = table();
    let hand = opening_hand(&rules, 0);
    let count = |seat| {
        PossibleDeals::of(&hand.view(&rules, Seat::new(seat)))
            .unwrap()
            .count()
    };
    // 14! / (5! 5! 4!), and for the dealer 15! / (5! 5! 5!).
    assert_eq!([count(0), count(3)], [252_252, 756_756]);
}
