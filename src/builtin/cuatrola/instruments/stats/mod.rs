//! Figures about Cuatrola itself, measured by letting bots play it.

mod daily;
mod matches;
mod shuffle;
mod uniformity;
mod weak_hands;

use crate::base::jobs::Trials;
pub use daily::DailyYear;
pub use matches::Matches;
pub use shuffle::Shuffle;
pub use weak_hands::WeakHands;

/// The sum of all tallies. `merge` must give the same wherever their batches end.
fn sum<Tally: Default + Send>(
    trials: Trials<'_>,
    trial: impl Fn(&mut Tally, u64) + Sync,
    merge: impl Fn(&mut Tally, Tally) + Sync,
) -> Tally {
    let mut total = Tally::default();
    let add = |tally| {
        merge(&mut total, tally);
        true
    };
    trials.run(|| (), |(), tally, seed| trial(tally, seed), add);
    total
}
