//! Who is on turn in a maker's game, and what they may do.

use serde_json::Value;

use super::weights::Weights;
use crate::base::Dice;
use crate::play::{self, LineUp, moves};
use crate::spec::pattern::equal;

/// It has at least one move.
#[derive(Clone, Debug, PartialEq)]
pub struct Turn {
    /// The lowest that has a move.
    pub seat: usize,
    /// Each names its seat if several are on turn, and may have ranges.
    pub moves: Vec<Value>,
}

impl Turn {
    /// None if there is no move. `seat` is for moves that name none.
    pub fn of(seat: usize, mut moves: Vec<Value>) -> Option<Self> {
        moves.retain(|listed| !moves::is_empty(listed));
        let seat = match moves::seat_of(moves.first()?) {
            Some(_) => moves.iter().filter_map(moves::seat_of).min()?,
            None => seat,
        };
        Some(Self { seat, moves })
    }

    pub fn names_seats(&self) -> bool {
        moves::seat_of(&self.moves[0]).is_some()
    }

    pub fn has_seat(&self, seat: usize) -> bool {
        play::Turn::seats(self).contains(&seat)
    }

    /// Which of the seats on turn moves after so many moves.
    pub fn mover(&self, line_up: &LineUp, moves_played: usize) -> usize {
        if !self.names_seats() {
            return self.seat;
        }
        let seats = play::Turn::seats(self);
        seats[dice(line_up, moves_played).below(seats.len())]
    }

    /// A move as this list would write it, in which `2.0` may stand for `2`. If it names no seat,
    /// it is the mover's.
    pub fn spelled(&self, written: &Value, mover: usize) -> Value {
        let plain = moves::without_outcome(written);
        let seated = match (moves::seat_of(&plain), self.names_seats()) {
            (None, true) => moves::wrap(mover, &plain),
            (Some(seat), false) if seat == self.seat => moves::bare(&plain).clone(),
            _ => plain.into_owned(),
        };
        let listed = self.moves.iter().find(|listed| equal(listed, &seated));
        let spelled = listed.cloned().unwrap_or(seated);
        match moves::outcome_of(written) {
            Some(told) => moves::with_outcome(&spelled, told),
            None => spelled,
        }
    }

    /// The move of a random player. `allows` is asked of an amount from within a range.
    pub fn pick(
        &self,
        weights: Weights,
        (line_up, moves_played): (&LineUp, usize),
        allows: impl Fn(&Value) -> bool,
    ) -> Value {
        let own: Vec<Value>;
        let listed = if self.names_seats() {
            let mover = Some(self.mover(line_up, moves_played));
            let all = self.moves.iter();
            own = (all.filter(|one| moves::seat_of(one) == mover).cloned()).collect();
            weights.pick(&own, line_up, moves_played)
        } else {
            weights.pick(&self.moves, line_up, moves_played)
        };
        if !moves::has_range(listed) {
            return listed.clone();
        }
        let drawn = moves::drawn(listed, &mut dice(line_up, moves_played).skip(1));
        Some(drawn)
            .filter(allows)
            .unwrap_or_else(|| moves::least(listed))
    }
}

fn dice(line_up: &LineUp, moves_played: usize) -> Dice {
    Dice::new(line_up.picks.skip(moves_played as u64).roll())
}

impl play::Turn<Value> for Turn {
    fn seat(&self) -> usize {
        self.seat
    }

    fn seats(&self) -> Vec<usize> {
        if !self.names_seats() {
            return vec![self.seat];
        }
        let mut seats = Vec::from_iter(self.moves.iter().filter_map(moves::seat_of));
        seats.sort_unstable();
        seats.dedup();
        seats
    }

    fn last_seat(&self) -> usize {
        let named = self
            .names_seats()
            .then(|| self.moves.iter().filter_map(moves::seat_of).max());
        named.flatten().unwrap_or(self.seat)
    }

    fn allows(&self, chosen: &Value) -> bool {
        !moves::has_range(chosen) && moves::is_among(&moves::without_outcome(chosen), &self.moves)
    }

    fn moves(&self) -> Vec<Value> {
        self.moves.clone()
    }
}
