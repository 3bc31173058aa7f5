//! A plain reading of spec/cuatrola.md, which referees the engine.
//!
//! It shares notation with the engine (cards, seats, moves) and no rule code. Each function reads
//! like the decision that it is named after, and nothing is computed ahead.

mod cante;
mod order;
mod round;
mod score;
mod trick;

pub use cante::Singing;
pub use order::{Contract, first_leader, next_player};
pub use round::Round;
pub use score::Count;

use super::{Bid, Card, Cards};
use crate::spec::{SpecError, Values};

/// Indexed by a card's printed number.
type ByNumber = [u32; 13];

#[derive(Clone, Debug)]
pub struct Reference {
    /// The place in `deck.order`, so a lower number is a stronger card.
    place: ByNumber,
    worth: ByNumber,
    throw_in: Option<u32>,
    one_round: bool,
    capped: bool,
    must_beat: bool,
    beat_after_ruff: bool,
    undertrump: bool,
    partner_excuses: bool,
    cante_values: Vec<u32>,
    cante_contracts: Vec<Bid>,
    cantes_per_trick: u32,
    last_trick: u32,
    last_trick_breaks_tie: bool,
    match_points: Vec<u32>,
    cuatrola_tricks: u32,
    quintola_tricks: u32,
    pub targets: Vec<u32>,
}

impl Reference {
    /// The values must have passed [`Rules::read`](super::Rules::read), which names what is wrong.
    pub fn read(values: &Values) -> Result<Self, SpecError> {
        let is = |id: &str, word: &str| values.get(id).is_some_and(|value| value == word);
        let (mut place, mut worth) = ([0; 13], [0; 13]);
        for (position, number) in (0..).zip(values.numbers("deck.order")?) {
            place[number as usize] = position;
        }
        for (number, points) in [1, 3, 12, 11, 10]
            .into_iter()
            .zip(values.numbers("deck.points")?)
        {
            worth[number] = points;
        }
        let contracts = values.words("cante.contracts")?;
        Ok(Self {
            place,
            worth,
            throw_in: values.number("deal.throw-in").ok(),
            one_round: is("bid.round", "one-round"),
            capped: is("bid.cap", "within-target"),
            must_beat: is("play.must-beat", "required"),
            beat_after_ruff: is("play.after-ruff", "must-beat"),
            undertrump: is("play.cannot-overtrump", "must-trump"),
            partner_excuses: is("play.partner-winning", "follow-only"),
            cante_values: values.numbers("cante.values")?,
            cante_contracts: contracts
                .iter()
                .filter_map(|word| word.parse().ok())
                .collect(),
            cantes_per_trick: values.number("cante.per-trick")?,
            last_trick: values.number("score.last-trick")?,
            last_trick_breaks_tie: is("score.tie", "last-trick"),
            match_points: values.numbers("score.match-points")?,
            cuatrola_tricks: values.number("contract.cuatrola")?,
            quintola_tricks: values.number("contract.quintola")?,
            targets: values.numbers("match.targets")?,
        })
    }

    /// Whether `card` is the stronger of two cards of one suit.
    #[inline]
    pub fn outranks(&self, card: Card, other: Card) -> bool {
        self.place[usize::from(card.number())] < self.place[usize::from(other.number())]
    }

    #[inline]
    pub fn points(&self, cards: Cards) -> u32 {
        cards
            .iter()
            .map(|card| self.worth[usize::from(card.number())])
            .sum()
    }

    #[inline]
    pub fn throws_in(&self, hand: Cards) -> bool {
        self.throw_in
            .is_some_and(|limit| self.points(hand) <= limit)
    }
}
