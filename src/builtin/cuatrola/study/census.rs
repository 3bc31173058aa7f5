//! Exact counts, over every hand and every input of `legal()`.

use crate::builtin::cuatrola::proof::{hands, trick_count, trick_number};
use crate::builtin::cuatrola::protocol::{Ask, Position};
use crate::builtin::cuatrola::{Cards, Rules, Suit, Trick};
use crate::play::study::Census;

const PLAYERS: usize = 4;
const HAND_SIZE: usize = 5;

/// How many hands of five cards the rules throw in, and how many there are.
pub fn hands_thrown_in(rules: &Rules) -> (usize, usize) {
    let mut full = hands(Cards::NONE);
    full.retain(|hand| hand.len() == HAND_SIZE);
    let thrown_in = full.iter().filter(|&&hand| rules.throws_in(hand));
    (thrown_in.count(), full.len())
}

pub fn compare(old: &Rules, new: &Rules) -> Census {
    let mut census = Census::default();
    let mut fewest_cards = usize::MAX;
    for cards in (0..trick_count(3)).map(trick_number) {
        let unplayed = !Cards::from(&cards[..]);
        for trump in Suit::ALL {
            census.inputs += choices(unplayed.len(), HAND_SIZE);
            let [before, after] = [old, new].map(|rules| Trick::of(rules, trump, PLAYERS, &cards));
            if before.demands() == after.demands() {
                continue;
            }
            let demands = before.demands().into_iter().chain(after.demands());
            let demanded = demands.fold(Cards::NONE, |all, demand| all | demand) & unplayed;
            for (hand, alike) in kinds_of_hand(demanded, unplayed - demanded) {
                let (was, is) = (before.legal(hand), after.legal(hand));
                if was.0 == is.0 {
                    census.differing_in_reason_only += alike * u64::from(was.1 != is.1);
                    continue;
                }
                census.differing += alike;
                if cards.len() + hand.len() < fewest_cards {
                    fewest_cards = cards.len() + hand.len();
                    let position = Position {
                        trump,
                        trick: cards.clone(),
                        hand: hand.to_vec(),
                        players: PLAYERS,
                    };
                    census.smallest = Some(Ask::Legal(position).to_value());
                }
            }
        }
    }
    census
}

/// One hand of each kind, and how many there are like it. `legal()` treats the cards that no duty
/// demands alike, so it matters only whether a hand holds any.
fn kinds_of_hand(demanded: Cards, others: Cards) -> impl Iterator<Item = (Cards, u64)> {
    let next_subset = move |subset: &Cards| {
        (subset.bits().checked_sub(1)).map(|bits| Cards::from_bits(bits) & demanded)
    };
    let another: Cards = others.iter().take(1).collect();
    std::iter::successors(Some(demanded), next_subset)
        .filter(|held| held.len() <= HAND_SIZE)
        .flat_map(move |held| {
            let with_others = choices(others.len(), HAND_SIZE - held.len());
            [
                (held, u64::from(!held.is_empty())),
                (held | another, with_others),
            ]
        })
        .filter(|&(_, alike)| alike > 0)
}

/// The ways to choose from 1 to `most` of `cards` cards.
fn choices(cards: usize, most: usize) -> u64 {
    let ways = (1..=most.min(cards)).scan(1, |ways, size| {
        *ways = *ways * (cards + 1 - size) / size;
        Some(*ways as u64)
    });
    ways.sum()
}
