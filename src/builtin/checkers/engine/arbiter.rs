//! The engine's side of a whole game: the counts that a position does not hold, and the end.

use super::{Engine, Move};
use crate::builtin::checkers::board::Position;
use crate::builtin::checkers::faults::Planted;
use crate::builtin::checkers::outcome::Outcome;
use crate::builtin::checkers::rules::{DrawRules, RuleValues};

#[derive(Clone, Debug)]
pub struct Progress {
    pub position: Position,
    /// Single moves since the count toward a draw last restarted.
    pub quiet: u32,
    /// The earlier positions that could still come again. Empty unless repetition draws.
    earlier: Vec<Position>,
}

impl Progress {
    pub fn new(position: Position, quiet: u32) -> Progress {
        Progress {
            position,
            quiet,
            earlier: Vec::new(),
        }
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Arbiter {
    pub engine: Engine,
    draws: DrawRules,
}

impl Arbiter {
    pub fn new(rules: &RuleValues, planted: Planted) -> Arbiter {
        Arbiter {
            engine: Engine::new(rules.moves, planted),
            draws: rules.draws,
        }
    }

    pub fn play(&self, progress: &mut Progress, played: &Move) {
        let before = progress.position;
        if played.is_capture() || !before.kings.has(played.from) {
            progress.earlier.clear();
        } else if self.draws.third_repetition {
            progress.earlier.push(before);
        }
        progress.quiet = self.quiet_after(&before, progress.quiet, played);
        progress.position = self.engine.after(&before, played);
    }

    #[inline]
    pub fn quiet_after(&self, before: &Position, quiet: u32, played: &Move) -> u32 {
        let captures = played.is_capture() && !self.engine.planted.capture_keeps_count;
        let advances = self.draws.any_man_move_resets && !before.kings.has(played.from);
        if captures || advances || played.crowns {
            0
        } else {
            quiet.saturating_add(1)
        }
    }

    #[inline]
    pub fn has_run_out(&self, quiet: u32) -> bool {
        let players = if self.engine.planted.counts_single_moves {
            1
        } else {
            2
        };
        quiet >= players * self.draws.moves_each
    }

    /// `None` while the game goes on.
    pub fn outcome(&self, progress: &Progress) -> Option<Outcome> {
        let position = &progress.position;
        let run_out = self.has_run_out(progress.quiet);
        if run_out && self.engine.planted.draw_before_loss {
            Some(Outcome::QuietMoves)
        } else if position.own.is_empty() {
            Some(Outcome::TookAll(!position.turn))
        } else if !self.engine.can_move(position) {
            let draws = self.engine.planted.blocked_draws;
            Some(if draws {
                Outcome::Stalemate
            } else {
                Outcome::Blocked(!position.turn)
            })
        } else if run_out {
            Some(Outcome::QuietMoves)
        } else {
            let times_before = progress
                .earlier
                .iter()
                .filter(|seen| *seen == position)
                .count();
            (times_before >= 2).then_some(Outcome::Repetition)
        }
    }
}
