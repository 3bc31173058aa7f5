//! Tricks and hands, listed in full or picked to stand at the rules' boundaries.

use std::sync::LazyLock;

use crate::builtin::cuatrola::card::DECK_SIZE;
use crate::builtin::cuatrola::reference::Reference;
use crate::builtin::cuatrola::{Card, Cards, Suit};

/// How many ordered tricks there are of exactly `length` cards.
fn tricks_of(length: u64) -> u64 {
    (0..length).map(|drawn| DECK_SIZE as u64 - drawn).product()
}

/// How many ordered tricks there are of up to `longest` cards.
pub fn trick_count(longest: u64) -> u64 {
    (0..=longest).map(tricks_of).sum()
}

/// The ordered tricks are numbered from 0, the shortest first.
pub fn trick_number(mut number: u64) -> Vec<Card> {
    let mut length = 0;
    while number >= tricks_of(length) {
        number -= tricks_of(length);
        length += 1;
    }
    let mut deck = Cards::DECK.to_vec();
    let draw = |_| {
        let left = deck.len() as u64;
        let card = deck.remove((number % left) as usize);
        number /= left;
        card
    };
    (0..length).map(draw).collect()
}

/// Every hand of one to five cards that holds none of `played`, the smallest first.
pub fn hands(played: Cards) -> Vec<Cards> {
    static ALL: LazyLock<Vec<Cards>> = LazyLock::new(|| {
        let sets = (1..=Cards::DECK.bits()).map(Cards::from_bits);
        let mut hands: Vec<_> = sets.filter(|hand| hand.len() <= 5).collect();
        hands.sort_by_key(|hand| hand.len());
        hands
    });
    let (mut free, mut count) = (vec![Cards::NONE; ALL.len()], 0);
    // Without a branch: half the hands are kept, in no order that a processor can guess.
    for &hand in ALL.iter() {
        free[count] = hand;
        count += usize::from((hand & played).is_empty());
    }
    free.truncate(count);
    free
}

/// The unplayed cards of one suit, either side of the best one of that suit in the trick.
struct Sides {
    above: Vec<Card>,
    below: Vec<Card>,
}

impl Sides {
    /// Each side starts with the card nearest the boundary.
    fn of(rules: &Reference, suit: Suit, trick: &[Card]) -> Self {
        let in_suit = Cards::of_suit(suit);
        let on_table = in_suit & trick.into();
        let mut free = (in_suit - on_table).to_vec();
        free.sort_by_key(|&card| rules.higher(in_suit, card).len());
        let (mut above, below): (Vec<_>, _) = free
            .iter()
            .partition(|&&card| rules.higher(on_table, card).is_empty());
        above.reverse();
        Self { above, below }
    }

    fn all(&self) -> Cards {
        first(&self.above, 5) | first(&self.below, 5)
    }
}

fn first(cards: &[Card], count: usize) -> Cards {
    cards.iter().take(count).copied().collect()
}

/// The strongest unplayed card of each suit that is neither led nor trump.
fn discards(rules: &Reference, trump: Suit, trick: &[Card]) -> Vec<Card> {
    let side_suits = Suit::ALL
        .into_iter()
        .filter(|&suit| suit != trump && suit != trick[0].suit());
    let strongest = |suit| {
        let sides = Sides::of(rules, suit, trick);
        sides.above.last().or(sides.below.first()).copied()
    };
    side_suits.filter_map(strongest).collect()
}

/// Hands that reach every branch of `legal()` after this trick, and that set every unplayed card
/// of the suit led and of trumps against the card to beat.
pub fn telling_hands(rules: &Reference, trump: Suit, trick: &[Card]) -> Vec<Cards> {
    let mut picked = Vec::new();
    if trick.len() <= 1 {
        picked.extend(
            hands(trick.into())
                .into_iter()
                .take_while(|hand| hand.len() <= 2),
        );
    }
    match trick.first() {
        None => picked.extend(Suit::ALL.map(Cards::of_suit)),
        Some(lead) => {
            let (led, trumps) = (
                Sides::of(rules, lead.suit(), trick),
                Sides::of(rules, trump, trick),
            );
            let discards = discards(rules, trump, trick);
            let (discard, top_trump) = (
                first(&discards, 1),
                first(trumps.above.rchunks(1).next().unwrap_or_default(), 1),
            );
            let up_to_five = |cards: Cards| cards | discard.when(cards.len() < 5);
            picked.extend([
                up_to_five(led.all()),
                first(&led.above, 1) | first(&led.below, 1) | top_trump,
                first(&led.below, 3) | top_trump.when(lead.suit() != trump) | discard,
                up_to_five(trumps.all()),
                first(&trumps.above, 1) | first(&discards, 3),
                first(&trumps.below, 4) | discard,
                first(&trumps.below, 2),
                first(&discards, 3),
            ]);
        }
    }
    picked.retain(|hand| !hand.is_empty());
    picked.sort_by_key(|hand| (hand.len(), hand.bits()));
    picked.dedup();
    picked
}

/// Last cards that just take a trick or just fail to.
pub fn telling_cards(rules: &Reference, trump: Suit, trick: &[Card]) -> Cards {
    let (led, trumps) = (
        Sides::of(rules, trick[0].suit(), trick),
        Sides::of(rules, trump, trick),
    );
    let nearest = [
        &led.above,
        &led.below,
        &trumps.above,
        &trumps.below,
        &discards(rules, trump, trick),
    ];
    nearest
        .into_iter()
        .filter_map(|cards| cards.first().copied())
        .collect()
}
