//! The two bots that play by rules of thumb.

use super::{best_by, cards_to_sing};
use crate::builtin::cuatrola::{Card, Cards, View};

/// Remembers nothing: plays its strongest card if that takes the lead in the trick, else its cheapest.
#[inline]
pub fn easy(view: &View<'_>, legal: Cards) -> Card {
    let takers = legal & view.public.trick.takers();
    if takers.is_empty() {
        return cheapest(view, legal);
    }
    best_by(takers, |card| view.rules.strength(card).into())
}

/// Counts cards and voids: plays a card that should take the trick, or else its cheapest. Of
/// either kind, it parts with a cante last.
#[inline]
pub fn normal(view: &View<'_>, legal: Cards, voids: &[Cards; 4]) -> Card {
    let View { rules, public, .. } = *view;
    let trumps = Cards::of_suit(public.trump);
    let unseen = view.unseen();
    let takers = public.trick.takers();
    let to_come = public.trick.players() - 1 - public.trick.place();
    let rival = |steps: usize, waiting: bool| {
        (unseen - voids[view.seat.after(steps)]).when(waiting | (to_come == 2))
    };
    let rivals = [rival(1, to_come > 0), rival(3, to_come > 2)];
    let declares = public.bidding.declarer == Some(view.seat);
    let draws_trumps = if declares { 10 } else { -10 };
    let kept = cards_to_sing(view);
    best_by(legal, |card| {
        let led = public.trick.led_with(card);
        let beaten_by = |rival: Cards| {
            let playable = rival & (led | trumps.when((rival & led).is_empty()));
            !(playable & rules.overtakers(card, public.trump)).is_empty()
        };
        let safe = takers.contains(card) & !beaten_by(rivals[0]) & !beaten_by(rivals[1]);
        let strength = i32::from(rules.strength(card));
        let trump = i32::from(trumps.contains(card));
        let as_winner = 100 + strength + draws_trumps * trump;
        let merit = std::hint::select_unpredictable(safe, as_winner, -strength - 10 * trump);
        merit - 12 * i32::from(kept.contains(card))
    })
}

/// The weakest card, and a trump only if there is nothing else.
#[inline]
pub fn cheapest(view: &View<'_>, legal: Cards) -> Card {
    let trumps = Cards::of_suit(view.public.trump);
    best_by(legal, |card| {
        -i32::from(view.rules.strength(card)) - 10 * i32::from(trumps.contains(card))
    })
}
