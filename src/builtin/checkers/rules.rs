//! The values of the document's rules. The engine and the reference each interpret them.

use super::board::Side;
use super::decisions as id;
use crate::spec::{SpecError, Values};

/// Keeps the longest possible game within what a fuzz can play.
const MAX_DRAW_MOVES: u32 = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct RuleValues {
    pub first: Side,
    pub moves: MoveRules,
    pub draws: DrawRules,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MoveRules {
    pub men_capture_backward: bool,
    pub forced_capture: bool,
    pub longest_capture: bool,
    pub merge_routes: bool,
    pub crowning_ends_move: bool,
}

impl MoveRules {
    /// The combination for which perft has a faster count.
    pub const STANDARD: MoveRules = MoveRules {
        men_capture_backward: false,
        forced_capture: true,
        longest_capture: false,
        merge_routes: false,
        crowning_ends_move: true,
    };
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct DrawRules {
    /// Quiet moves by each player that draw the game.
    pub moves_each: u32,
    pub any_man_move_resets: bool,
    pub third_repetition: bool,
}

impl RuleValues {
    pub fn read(values: &Values) -> Result<RuleValues, SpecError> {
        let either = |id, no, yes| values.choice(id, &[(no, false), (yes, true)]);
        Ok(RuleValues {
            first: values.choice(id::FIRST_MOVE, &Side::BOTH.map(|side| (side.name(), side)))?,
            moves: MoveRules {
                men_capture_backward: either(id::MEN_CAPTURE, "forward", "both-ways")?,
                forced_capture: either(id::FORCED_CAPTURE, "optional", "forced")?,
                longest_capture: either(id::CAPTURE_CHOICE, "any", "longest")?,
                merge_routes: either(id::CAPTURE_ROUTES, "counted", "merged")?,
                crowning_ends_move: either(id::CROWNING_MID_CAPTURE, "jumps-on", "ends-move")?,
            },
            draws: DrawRules {
                moves_each: number_within(values, id::DRAW_MOVES, 1, MAX_DRAW_MOVES)?,
                any_man_move_resets: either(id::DRAW_RESET, "crowning", "any-man-move")?,
                third_repetition: either(id::REPETITION, "plays-on", "third-draws")?,
            },
        })
    }

    /// For each decision that has two options, these rules with the other option.
    pub fn neighbours(&self) -> [(&'static str, RuleValues); 8] {
        let flipped = |flag: fn(&mut RuleValues) -> &mut bool| {
            let mut rules = *self;
            *flag(&mut rules) ^= true;
            rules
        };
        [
            (
                id::FIRST_MOVE,
                RuleValues {
                    first: !self.first,
                    ..*self
                },
            ),
            (
                id::FORCED_CAPTURE,
                flipped(|rules| &mut rules.moves.forced_capture),
            ),
            (
                id::CROWNING_MID_CAPTURE,
                flipped(|rules| &mut rules.moves.crowning_ends_move),
            ),
            (
                id::MEN_CAPTURE,
                flipped(|rules| &mut rules.moves.men_capture_backward),
            ),
            (
                id::CAPTURE_CHOICE,
                flipped(|rules| &mut rules.moves.longest_capture),
            ),
            (
                id::CAPTURE_ROUTES,
                flipped(|rules| &mut rules.moves.merge_routes),
            ),
            (
                id::DRAW_RESET,
                flipped(|rules| &mut rules.draws.any_man_move_resets),
            ),
            (
                id::REPETITION,
                flipped(|rules| &mut rules.draws.third_repetition),
            ),
        ]
    }
}

pub fn number_within(values: &Values, id: &str, least: u32, most: u32) -> Result<u32, SpecError> {
    let number = values.number(id)?;
    if (least..=most).contains(&number) {
        Ok(number)
    } else {
        Err(values.error(id, format!("{number} is not between {least} and {most}")))
    }
}
