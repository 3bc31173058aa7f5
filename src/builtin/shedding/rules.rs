//! The values of spec/shedding.md, read once for a table.

use super::decisions as id;
use super::faults::Planted;
use crate::spec::{SpecError, Values};

/// The longest bound on a hand's length that may be set.
const MOST_MOVES: u32 = 1_000_000;

/// What holds in every variant.
#[derive(Clone, Debug)]
pub struct RuleValues {
    pub wild_goes_on_anything: bool,
    pub reverse_of_two_plays_again: bool,
    pub next_player_takes_all: bool,
    pub take_all_cards_stay: bool,
    pub cleared_cards_return: bool,
    pub stacked_card_must_fit: bool,
    pub move_limit: u32,
    /// Only the engine, the bots and the validator look at these.
    pub planted: Planted,
}

impl RuleValues {
    pub fn read(values: &Values) -> Result<Self, SpecError> {
        let is = |id, yes, no| values.choice(id, &[(yes, true), (no, false)]);
        let move_limit = values.number(id::ENDLESS)?;
        if !(1..=MOST_MOVES).contains(&move_limit) {
            return Err(values.error(id::ENDLESS, format!("give 1 to {MOST_MOVES} moves")));
        }
        Ok(Self {
            wild_goes_on_anything: is(id::WILD, "any-card", "must-fit")?,
            reverse_of_two_plays_again: is(id::REVERSE, "plays-again", "no-effect")?,
            next_player_takes_all: is(id::TAKE_ALL, "next-player", "player")?,
            take_all_cards_stay: is(id::LEFT_BEHIND, "take-all-cards", "nothing")?,
            cleared_cards_return: is(id::CLEAR_TABLE, "under-stock", "out-of-play")?,
            stacked_card_must_fit: is(id::STACK_DRAWS, "must-fit", "any-draw-card")?,
            move_limit,
            planted: Planted::read(values),
        })
    }
}
