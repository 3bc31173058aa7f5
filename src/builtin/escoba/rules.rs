//! The values of spec/escoba.md, read once for a table.

use super::decisions as id;
use super::position::MAX_SEATS;
use crate::builtin::parts;
use crate::spec::{SpecError, Values};

/// Past this sum, the captures on a crowded table are too many to list.
const LARGEST_SUM: u32 = 20;

#[derive(Clone, Debug)]
pub struct RuleValues {
    pub players: Vec<usize>,
    /// What the sota, the caballo and the rey count.
    pub figures: [u32; 3],
    pub hand_size: usize,
    pub table_size: usize,
    pub opening_counts_two_groups: bool,
    pub opening_goes_to_dealer: bool,
    pub sum: u32,
    pub capture_is_compulsory: bool,
    pub cards_score_modulo: bool,
    pub setenta: bool,
    pub ties_score: bool,
    /// From the dealer's right round to the dealer.
    pub moduli: [u32; MAX_SEATS],
    pub match_is_one_rotation: bool,
    pub target: u32,
}

impl RuleValues {
    pub fn read(values: &Values) -> Result<Self, SpecError> {
        let is = |id, yes, no| values.choice(id, &[(yes, true), (no, false)]);
        let within = |id, low, high| match values.number(id)? {
            number if (low..=high).contains(&number) => Ok(number),
            number => Err(values.error(
                id,
                format!("Escoba can be played with {low} to {high} here, not {number}"),
            )),
        };
        let players = values.numbers(id::PLAYERS)?;
        if players.is_empty() || players.iter().any(|count| !(2..=4).contains(count)) {
            return Err(values.error(id::PLAYERS, "list table sizes from 2 to 4"));
        }
        Ok(Self {
            players: players.into_iter().map(|count| count as usize).collect(),
            figures: small_numbers(values, id::FIGURES)?,
            hand_size: within(id::HAND_SIZE, 1, 8)? as usize,
            table_size: within(id::TABLE_SIZE, 0, 8)? as usize,
            opening_counts_two_groups: is(id::OPENING, "one-or-two", "one")?,
            opening_goes_to_dealer: is(id::OPENING_TAKER, "dealer", "mano")?,
            sum: within(id::SUM, 2, LARGEST_SUM)?,
            capture_is_compulsory: is(id::COMPULSORY, "compulsory", "optional")?,
            cards_score_modulo: is(id::CARDS, "modulo", "most")?,
            setenta: is(id::SEVENS, "setenta", "most")?,
            ties_score: is(id::TIES, "each", "nobody")?,
            moduli: small_numbers(values, id::MODULI)?,
            match_is_one_rotation: is(id::MATCH_LENGTH, "one-rotation", "to-target")?,
            target: within(id::TARGET, 1, 1000)?,
        })
    }

    pub fn check_players(&self, players: usize) -> Result<(), String> {
        parts::check_players(&self.players, players)
    }
}

fn small_numbers<const N: usize>(values: &Values, id: &str) -> Result<[u32; N], SpecError> {
    <[u32; N]>::try_from(values.numbers(id)?)
        .ok()
        .filter(|numbers| numbers.iter().all(|number| (1..=40).contains(number)))
        .ok_or_else(|| values.error(id, format!("list {N} numbers from 1 to 40")))
}
