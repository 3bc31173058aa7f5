//! The shuffle of the built-in games. It is a published contract: see docs/formats.md.

use rand_chacha::ChaCha8Rng;
use rand_chacha::rand_core::Rng;

use crate::base::stream;

/// One ChaCha8 stream of a seed.
#[derive(Clone, Debug)]
pub struct Chance(ChaCha8Rng);

impl Chance {
    /// The stream that shuffles hand `hand_index` of a match.
    #[inline]
    pub fn for_deal(seed: u64, hand_index: u64) -> Self {
        Self(stream(seed, hand_index))
    }

    /// A number below `bound`, with no bias.
    #[inline]
    pub fn below(&mut self, bound: u32) -> u32 {
        loop {
            let value = self.0.next_u32();
            let rest = value % bound;
            // Only the last run of `bound` values, which 2^32 cuts short, is drawn again.
            if (value - rest).checked_add(bound - 1).is_some() {
                return rest;
            }
        }
    }

    #[inline]
    pub fn shuffle<T>(&mut self, deck: &mut [T]) {
        for i in (1..deck.len()).rev() {
            deck.swap(i, self.below(i as u32 + 1) as usize);
        }
    }
}

#[cfg(test)]
mod tests {
    use rand_chacha::rand_core::SeedableRng;

    use super::*;

    /// The large bounds reject up to half of all values, which no deck would.
    #[test]
    fn draws_are_those_of_the_published_method_on_rand_chacha() {
        for (seed, stream) in [(0, 0), (42, 1), (u64::MAX, 1 << 63), (1 << 40, u64::MAX)] {
            let mut key = [0; 32];
            key[..8].copy_from_slice(&seed.to_le_bytes());
            let mut published = ChaCha8Rng::from_seed(key);
            published.set_stream(stream);
            let mut ours = Chance::for_deal(seed, stream);
            for bound in [1, 2, 19, 20, 1 << 31, (1 << 31) + 1, u32::MAX].repeat(40) {
                let limit = (1 << 32) - (1 << 32) % u64::from(bound);
                let mut values = std::iter::repeat_with(|| published.next_u32());
                let value = values.find(|&value| u64::from(value) < limit).unwrap();
                assert_eq!(ours.below(bound), value % bound);
            }
        }
    }
}
