//! Figures about Cuatrola itself, measured by letting bots play it.

mod daily;
mod matches;
mod shuffle;
mod weak_hands;

use rayon::prelude::*;

use crate::base::interrupt;
pub use daily::DailyYear;
pub use matches::Matches;
pub use shuffle::Shuffle;
pub use weak_hands::WeakHands;

/// How many trials are made between looks at Ctrl-C.
const CHUNK: u64 = 256;

/// Seeded trials, and whom to tell as they are made.
#[derive(Clone, Copy)]
pub struct Trials<'a> {
    pub first_seed: u64,
    pub count: u64,
    pub advance: &'a (dyn Fn(u64) + Sync),
}

impl Trials<'_> {
    /// Adds up one trial for each seed, on every core. `merge` must not depend on the order.
    fn tally<T: Default + Send>(
        self,
        trial: impl Fn(&mut T, u64) + Sync,
        merge: impl Fn(&mut T, T) + Sync,
    ) -> T {
        (0..self.count.div_ceil(CHUNK))
            .into_par_iter()
            .take_any_while(|_| !interrupt::requested())
            .fold(T::default, |mut tally, chunk| {
                let size = CHUNK.min(self.count - chunk * CHUNK);
                let first = self.first_seed.wrapping_add(chunk * CHUNK);
                (0..size).for_each(|index| trial(&mut tally, first.wrapping_add(index)));
                (self.advance)(size);
                tally
            })
            .reduce(T::default, |mut total, part| {
                merge(&mut total, part);
                total
            })
    }
}
