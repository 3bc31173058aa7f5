//! The value of a hand with every card face up and best play by all four seats.

use super::{Solver, Worth};
use crate::builtin::cuatrola::{Hand, Move, Phase, Rules, Seat, Team};

const LEAST: Worth = Worth {
    swing: i32::MIN,
    margin: 0,
};
const MOST: Worth = Worth {
    swing: i32::MAX,
    margin: 0,
};

pub struct OpenSolution {
    pub worth: Worth,
    /// One line of best play, by every seat.
    pub moves: Vec<(Seat, Move)>,
    pub positions: u64,
}

impl Solver {
    pub fn open(&self, rules: &Rules, mut hand: Hand, team: Team) -> OpenSolution {
        let mut search = Search {
            rules,
            team,
            never_bids: self.planted.open_never_bids,
            positions: 0,
        };
        let (worth, mut best) = search.best(&hand, LEAST, MOST);
        let positions = search.positions;
        let mut moves = Vec::new();
        while let (Some(turn), Some(chosen)) = (hand.turn(), best)
            && hand.play(rules, chosen)
        {
            moves.push((turn.seat, chosen));
            best = search.best(&hand, LEAST, MOST).1;
        }
        OpenSolution {
            worth,
            moves,
            positions,
        }
    }
}

struct Search<'a> {
    rules: &'a Rules,
    team: Team,
    never_bids: bool,
    positions: u64,
}

impl Search<'_> {
    /// Alpha-beta. A value outside `floor..ceiling` is only a bound, and its move means nothing.
    fn best(&mut self, hand: &Hand, mut floor: Worth, mut ceiling: Worth) -> (Worth, Option<Move>) {
        self.positions += 1;
        let Some(turn) = hand.turn() else {
            let outcome = hand.outcome(self.rules).unwrap_or_default();
            return (Worth::of(&outcome, self.team), None);
        };
        let ours = turn.seat.team() == self.team;
        let mut best = None;
        let barred = self.never_bids && turn.phase == Phase::Bid;
        for chosen in turn
            .legal
            .iter()
            .filter(|&bid| !barred || bid == Move::PASS)
        {
            let mut next = *hand;
            let played = next.play(self.rules, chosen);
            debug_assert!(played);
            let (worth, _) = self.best(&next, floor, ceiling);
            if ours && worth > floor {
                (floor, best) = (worth, Some(chosen));
            } else if !ours && worth < ceiling {
                (ceiling, best) = (worth, Some(chosen));
            }
            if floor >= ceiling {
                break;
            }
        }
        (if ours { floor } else { ceiling }, best)
    }
}
