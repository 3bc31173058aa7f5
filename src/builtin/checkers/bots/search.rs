//! Alpha-beta search, deepened one move at a time until a limit is met.

use super::evaluate::{Noise, Terms};
use crate::builtin::checkers::board::Position;
use crate::builtin::checkers::engine::{Arbiter, Move};
use crate::builtin::checkers::operations::View;

/// The score of a win at once. Each move that it takes costs a point, so the nearest win is best.
pub const WIN: i32 = 10_000_000;

/// Reading a real clock costs more than a node does.
const NODES_PER_LOOK: u64 = 256;

/// When a search must stop. The one-move search always finishes, so there is always a move.
pub struct Limits<'a> {
    pub nodes: u64,
    /// Asked before each deeper search, and then every [`NODES_PER_LOOK`] nodes.
    pub time_is_up: &'a mut dyn FnMut() -> bool,
}

/// The result of the deepest search that was finished.
#[derive(Clone, Copy, Debug)]
pub struct Found {
    pub chosen: Move,
    pub score: i32,
    pub depth: u32,
    pub nodes: u64,
}

pub struct Search<'a> {
    arbiter: Arbiter,
    weights: Terms,
    noise: Noise,
    limits: Option<Limits<'a>>,
    nodes: u64,
    /// The moves of every position on the current line, one list after another.
    moves: Vec<Move>,
}

impl<'a> Search<'a> {
    pub fn new(arbiter: Arbiter, weights: Terms, noise: Noise) -> Self {
        Search {
            arbiter,
            weights,
            noise,
            limits: None,
            nodes: 0,
            moves: Vec::with_capacity(64),
        }
    }

    /// The best of `candidates`, or the first among equals. `None` if there are none.
    pub fn deepen(
        mut self,
        view: &View,
        candidates: &[Move],
        depth: u32,
        limits: Limits<'a>,
    ) -> Option<Found> {
        let mut found = self.best_at(view, candidates, 1)?;
        self.limits = Some(limits);
        for depth in 2..=depth {
            if self
                .limits
                .as_mut()
                .is_some_and(|limits| (limits.time_is_up)())
            {
                break;
            }
            match self.best_at(view, candidates, depth) {
                Some(deeper) => found = deeper,
                None => break,
            }
        }
        Some(Found {
            nodes: self.nodes,
            ..found
        })
    }

    fn best_at(&mut self, view: &View, candidates: &[Move], depth: u32) -> Option<Found> {
        let mut best: Option<Found> = None;
        for &chosen in candidates {
            let floor = best.map_or(-WIN, |best| best.score);
            let score = self.worth(view, &chosen, depth, floor)?;
            if best.is_none() || score > floor {
                best = Some(Found {
                    chosen,
                    score,
                    depth,
                    nodes: self.nodes,
                });
            }
        }
        best
    }

    /// The score of a move, exact if it is above `floor`. `None` if a limit cut the search short.
    pub fn worth(&mut self, view: &View, candidate: &Move, depth: u32, floor: i32) -> Option<i32> {
        let root = Node {
            position: view.fen,
            quiet: view.quiet,
            ply: 0,
        };
        Some(-self.negamax(&self.child(&root, candidate), depth - 1, -WIN, -floor)?)
    }

    #[inline]
    fn child(&self, node: &Node, played: &Move) -> Node {
        Node {
            position: self.arbiter.engine.after(&node.position, played),
            quiet: self.arbiter.quiet_after(&node.position, node.quiet, played),
            ply: node.ply + 1,
        }
    }

    fn negamax(&mut self, node: &Node, depth: u32, mut alpha: i32, beta: i32) -> Option<i32> {
        self.count_node()?;
        let (engine, position) = (self.arbiter.engine, &node.position);
        if !engine.can_move(position) {
            return Some(node.ply - WIN);
        }
        if self.arbiter.has_run_out(node.quiet) {
            return Some(0);
        }
        if depth == 0 {
            return Some(self.weights.weigh(position).sum() + self.noise.at(position));
        }
        let slack = if engine.planted.prunes_too_soon {
            2 * self.weights.men
        } else {
            0
        };
        let first = self.moves.len();
        engine.generate(position, &mut self.moves);
        let mut best = -WIN;
        for index in first..self.moves.len() {
            let child = self.child(node, &self.moves[index]);
            best = best.max(-self.negamax(&child, depth - 1, -beta, -alpha)?);
            alpha = alpha.max(best);
            if alpha + slack >= beta {
                break;
            }
        }
        self.moves.truncate(first);
        Some(best)
    }

    /// `None` if the limits allow no further node.
    #[inline]
    fn count_node(&mut self) -> Option<()> {
        if let Some(limits) = &mut self.limits {
            let looks = self.nodes.is_multiple_of(NODES_PER_LOOK);
            if self.nodes >= limits.nodes || (looks && (limits.time_is_up)()) {
                return None;
            }
        }
        self.nodes += 1;
        Some(())
    }
}

struct Node {
    position: Position,
    quiet: u32,
    ply: i32,
}
