//! Whether the shuffle puts every card in every place equally often.

use serde::Serialize;

use super::sum;
use super::uniformity::ChiSquare;
use crate::base::jobs::Trials;
use crate::base::statistics::add_counts;
use crate::builtin::cuatrola::Deal;

const CARDS: usize = 20;
/// A fair shuffle fails this rarely.
const SIGNIFICANCE: f64 = 1e-6;
/// The test's approximation needs about five cards in each cell.
const FEWEST_DEALS: u64 = 5 * CARDS as u64;

#[derive(Serialize)]
pub struct Shuffle {
    pub deals: u64,
    #[serde(flatten)]
    pub test: ChiSquare,
    /// `None` if the deals are too few to tell.
    pub uniform: Option<bool>,
}

impl Shuffle {
    pub fn measure(trials: Trials<'_>) -> Self {
        Self::of(|seed| Deal::from_seed(seed, 0), trials)
    }

    fn of(deal: impl Fn(u64) -> Deal + Sync, trials: Trials<'_>) -> Self {
        let trial = |counts: &mut [[u64; CARDS]; CARDS], seed| {
            for (place, card) in deal(seed).hands.as_flattened().iter().enumerate() {
                counts[card.index()][place] += 1;
            }
        };
        let counts = sum(trials, trial, |total, part| {
            add_counts(total.as_flattened_mut(), part.as_flattened());
        });
        let deals = counts[0].iter().sum();
        let test = ChiSquare::permutations(counts.as_flattened(), CARDS);
        Self {
            deals,
            test,
            uniform: (deals >= FEWEST_DEALS).then_some(test.p_value >= SIGNIFICANCE),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::Dice;
    use crate::builtin::cuatrola::{Cards, Seat};

    fn trials(count: u64) -> Trials<'static> {
        Trials {
            first_seed: 0,
            count,
            jobs: 2,
            progress: &|_| {},
        }
    }

    #[test]
    fn swapping_each_card_with_any_other_is_caught_and_our_shuffle_is_not() {
        let naive = |seed| {
            let (mut deck, mut dice) = (Cards::DECK.to_vec(), Dice::for_play(seed, 0));
            (0..CARDS).for_each(|place| deck.swap(place, dice.below(CARDS)));
            Deal::from_deck(&deck.try_into().unwrap(), Seat::new(3))
        };
        assert_eq!(Shuffle::of(naive, trials(10_000)).uniform, Some(false));
        assert_eq!(Shuffle::measure(trials(10_000)).uniform, Some(true));
    }

    #[test]
    fn too_few_deals_give_no_verdict() {
        assert_eq!(Shuffle::measure(trials(99)).uniform, None);
    }
}
