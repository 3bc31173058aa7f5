//! The expert draws deals that fit what it has seen, and plays each of its moves out on all of them.

use arrayvec::ArrayVec;

use super::{Bot, Bots, PossibleDeals, strong};
use crate::base::Dice;
use crate::builtin::cuatrola::solver::Worth;
use crate::builtin::cuatrola::{Card, Cards, Hand, Move, Moves, Rules, Team, View};

const DEALS: usize = 32;
/// A hand that counts less is passed without a search.
const LEAST_COUNT_TO_BID: u32 = 11;
/// Card points only part moves that win equally often, and steady the choice among few deals.
const MATCH_POINT: i64 = 100;

pub fn card(bots: &Bots, view: &View<'_>, legal: Cards, seed: u64) -> Card {
    match search(bots, view, legal.into(), seed) {
        Some(Move::Card(card)) => card,
        _ => strong::card(view, legal, bots.voids(view)),
    }
}

pub fn bid(bots: &Bots, view: &View<'_>, legal: Moves, seed: u64) -> Move {
    if legal.len() == 1 || bots.count(view.hand, view.public.trump) < LEAST_COUNT_TO_BID {
        return Move::PASS;
    }
    search(bots, view, legal, seed).unwrap_or(Move::PASS)
}

/// The move with the best total over the deals. Of equals, the first.
fn search(bots: &Bots, view: &View<'_>, legal: Moves, seed: u64) -> Option<Move> {
    let deals = PossibleDeals::of(view)?;
    let mut dice = Dice::new(seed);
    let mut totals: ArrayVec<(Move, i64), 5> = legal.iter().map(|chosen| (chosen, 0)).collect();
    let few = deals.count() as usize <= DEALS;
    for index in 0..deals.count().min(DEALS as u32) {
        let hands = if few {
            deals.layout(index)
        } else {
            deals.draw(&mut dice)
        };
        let start = Hand::imagined(view, hands);
        for (chosen, total) in &mut totals {
            *total += play_out(bots, view.rules, start, *chosen, view.seat.team())?;
        }
    }
    let best = totals.iter().rev().max_by_key(|(_, total)| total)?;
    Some(best.0)
}

/// What a pair gains when `first` is played and strong bots finish the hand.
fn play_out(bots: &Bots, rules: &Rules, mut hand: Hand, first: Move, team: Team) -> Option<i64> {
    let mut chosen = first;
    while hand.play(rules, chosen)
        && let Some(turn) = hand.turn()
    {
        chosen = bots.choose_among(Bot::Strong, &hand.view(rules, turn.seat), turn.legal, 0);
    }
    let worth = Worth::of(&hand.outcome(rules)?, team);
    Some(MATCH_POINT * i64::from(worth.swing) + i64::from(worth.margin))
}
