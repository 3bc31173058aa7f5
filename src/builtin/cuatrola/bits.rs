//! Counting and choosing among ten bits, by table.
//!
//! A portable x86-64 build has no instruction for either, and a loop's length cannot be predicted.

/// Half of the deck.
pub const WIDTH: usize = 10;
/// No hand or turn has more of them set.
const LISTED: usize = 7;

/// The places of the set bits, from the lowest, and then how many there are.
pub struct Bits([u8; LISTED + 1]);

static TABLE: [Bits; 1 << WIDTH] = {
    let mut table = [const { Bits([0; LISTED + 1]) }; 1 << WIDTH];
    let mut bits = 0;
    while bits < table.len() {
        let (mut rest, mut found) = (bits, 0);
        while rest != 0 && found < LISTED {
            table[bits].0[found] = rest.trailing_zeros() as u8;
            (rest, found) = (rest & (rest - 1), found + 1);
        }
        table[bits].0[LISTED] = bits.count_ones() as u8;
        bits += 1;
    }
    table
};

impl Bits {
    /// The lowest [`WIDTH`] bits of a word.
    #[inline]
    pub fn of(word: u32) -> &'static Self {
        &TABLE[word as usize % TABLE.len()]
    }

    #[inline]
    pub fn count(&self) -> usize {
        self.0[LISTED].into()
    }

    #[inline]
    pub fn nth(&self, n: usize) -> usize {
        self.0[n % self.0.len()].into()
    }
}
