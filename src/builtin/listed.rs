//! The turn of a built-in game that lists its moves.

use crate::play::Turn;

/// A turn whose moves are a list, which both readings give in the same order.
#[derive(Clone, Debug, PartialEq)]
pub struct Listed<Move, Reason> {
    pub seat: usize,
    pub moves: Vec<Move>,
    pub reason: Reason,
}

impl<Move: Clone + PartialEq, Reason: PartialEq> Turn<Move> for Listed<Move, Reason> {
    fn seat(&self) -> usize {
        self.seat
    }

    fn allows(&self, chosen: &Move) -> bool {
        self.moves.contains(chosen)
    }

    fn moves(&self) -> Vec<Move> {
        self.moves.clone()
    }
}
