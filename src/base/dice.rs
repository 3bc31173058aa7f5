//! Seeded chance.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::{Rng, SeedableRng};

/// Bots and the fuzzer draw from this stream up, so they never disturb a deal.
const FIRST_PLAY_STREAM: u64 = 1 << 63;

/// What SplitMix64 adds to its state on each roll.
const GOLDEN_GAMMA: u64 = 0x9e37_79b9_7f4a_7c15;

/// One ChaCha8 stream of a seed. It is a published contract: see docs/formats.md.
#[inline]
pub fn stream(seed: u64, number: u64) -> ChaCha8Rng {
    let mut key = [0; 32];
    key[..8].copy_from_slice(&seed.to_le_bytes());
    let mut generator = ChaCha8Rng::from_seed(key);
    generator.set_stream(number);
    generator
}

/// Cheap chance (SplitMix64) for line-ups and bots, which need a fresh generator for every move.
/// Unlike a deal, what it rolls may change between releases.
#[derive(Clone, Copy, Debug)]
pub struct Dice(u64);

impl Dice {
    /// The dice of a bot that was handed this seed.
    pub fn new(seed: u64) -> Self {
        Self(seed)
    }

    /// The dice for everything but the cards in hand `hand_index` of a seed.
    pub fn for_play(seed: u64, hand_index: u64) -> Self {
        Self(stream(seed, FIRST_PLAY_STREAM | hand_index).next_u64())
    }

    /// These dice as they would be after so many rolls.
    #[inline]
    #[must_use]
    pub fn skip(self, rolls: u64) -> Self {
        Self(self.0.wrapping_add(rolls.wrapping_mul(GOLDEN_GAMMA)))
    }

    #[inline]
    pub fn roll(&mut self) -> u64 {
        self.0 = self.0.wrapping_add(GOLDEN_GAMMA);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        mixed ^ (mixed >> 31)
    }

    /// A number below `bound`. The bias is under `bound` in 2^64.
    #[inline]
    pub fn below(&mut self, bound: usize) -> usize {
        ((u128::from(self.roll()) * bound as u128) >> 64) as usize
    }

    /// From 0 up to 1.
    pub fn fraction(&mut self) -> f64 {
        (self.roll() >> 11) as f64 / (1_u64 << 53) as f64
    }

    /// One of some choices, each as likely as its weight says. None if no weight is above zero.
    pub fn weighted<T>(&mut self, choices: Vec<(T, f64)>) -> Option<T> {
        let mut left = choices.iter().map(|(_, weight)| weight).sum::<f64>() * self.fraction();
        let chosen = choices.into_iter().find(|(_, weight)| {
            left -= weight;
            left < 0.0
        });
        chosen.map(|(choice, _)| choice)
    }

    pub fn shuffle<T>(&mut self, items: &mut [T]) {
        for i in (1..items.len()).rev() {
            items.swap(i, self.below(i + 1));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Dice;

    #[test]
    fn skipping_rolls_is_the_same_as_making_them() {
        let (start, mut rolled) = (Dice::new(7), Dice::new(7));
        for rolls in 0..5 {
            assert_eq!(start.skip(rolls).roll(), rolled.roll());
        }
    }
}
