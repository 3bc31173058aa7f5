//! How often a hand is weak enough to be thrown in, and how it fares when it is played.

use serde::Serialize;

use super::sum;
use crate::base::Dice;
use crate::base::jobs::Trials;
use crate::base::statistics::{Estimate, add_counts, proportion};
use crate::builtin::cuatrola::instruments::solve::Instruments;
use crate::builtin::cuatrola::solver::opening_hand;
use crate::builtin::cuatrola::{Bot, Seat, WEAK_HAND_POINTS};

#[derive(Serialize)]
pub struct WeakHands {
    pub deals: u64,
    pub at_one_seat: Estimate,
    pub at_any_seat: Estimate,
    /// How many of the weak hands at that one seat were played out.
    pub played: u64,
    /// `None` if none was played, as when the rules throw them in.
    pub pair_wins: Option<Estimate>,
}

impl WeakHands {
    /// One seat is watched in each deal, a different one each time, so that the trials are independent.
    pub fn measure(instruments: &Instruments, bot: Bot, trials: Trials<'_>) -> Self {
        let rules = &instruments.rules;
        let trial = |[deals, one, any, played, won]: &mut [u64; 5], seed: u64| {
            let hand = opening_hand(rules, seed);
            let is_weak = |seat| rules.points_of(hand.cards_of(seat)) <= WEAK_HAND_POINTS;
            let watched = Seat::new((seed % 4) as usize);
            *deals += 1;
            *one += u64::from(is_weak(watched));
            *any += u64::from(Seat::ALL.into_iter().any(is_weak));
            if is_weak(watched) && !hand.is_thrown_in() {
                let finished = instruments.play_out(hand, bot, &mut Dice::for_play(seed, 0));
                let outcome = finished.outcome(rules).unwrap_or_default();
                *played += 1;
                *won += u64::from(outcome.match_points[watched.team()] > 0);
            }
        };
        let [deals, one, any, played, won] =
            sum(trials, trial, |total, part| add_counts(total, &part));
        Self {
            deals,
            at_one_seat: proportion(one, deals),
            at_any_seat: proportion(any, deals),
            played,
            pair_wins: (played > 0).then(|| proportion(won, played)),
        }
    }
}
