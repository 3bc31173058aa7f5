//! Which values each signal has been seen to take, alone and in the company of a rare event.

use crate::code::Reading;

/// Of the table in which each sight is marked. A collision only hides a sight.
const BITS: u32 = 22;

pub struct Sights(Vec<u64>);

impl Default for Sights {
    fn default() -> Self {
        Self(vec![0; 1 << (BITS - 6)])
    }
}

impl Sights {
    pub fn lacks(&self, event: Option<usize>, reading: Reading) -> bool {
        let (word, bit) = mark(event, reading);
        self.0[word] & bit == 0
    }

    /// Whether it is new.
    pub fn add(&mut self, event: Option<usize>, reading: Reading) -> bool {
        let (word, bit) = mark(event, reading);
        let is_new = self.0[word] & bit == 0;
        self.0[word] |= bit;
        is_new
    }
}

/// A word of the table, and a bit. Two values are one sight if they agree in their sign, their size
/// and a few more bits.
fn mark(event: Option<usize>, Reading { signal, value }: Reading) -> (usize, u64) {
    let bits = if event.is_some() { 1 } else { 7 };
    let rough = value.to_bits() >> (f64::MANTISSA_DIGITS - 1 - bits);
    let parts = [
        event.map_or(0, |event| event as u64 + 1),
        signal as u64,
        rough,
    ];
    let mix =
        |hash: u64, part: u64| (hash.rotate_left(23) ^ part).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let place = parts.into_iter().fold(1, mix) >> (64 - BITS);
    (place as usize / 64, 1 << (place % 64))
}
