//! Figures about Cuatrola itself, measured by letting bots play it.

mod daily;
mod matches;
mod shuffle;
mod weak_hands;

pub use daily::DailyYear;
pub use matches::Matches;
pub use shuffle::Shuffle;
pub use weak_hands::WeakHands;
