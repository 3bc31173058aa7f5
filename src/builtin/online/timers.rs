//! Every deadline of the server, in one table.

use std::collections::{BTreeSet, HashMap};

use super::protocol::{Millis, PlayerId, TableId};

/// Timers that fall on the same millisecond fire in this order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Timer {
    /// The person on turn has run out of time.
    Turn(TableId),
    /// A disconnected player's seat is held no longer.
    Hold(PlayerId),
    /// The time to answer a rematch offer is up.
    Rematch(TableId),
    /// The search that this player leads may now use "play now".
    PlayNow(PlayerId),
    /// The search that this player leads accepts a wider range of ratings.
    Widen(PlayerId),
    /// An unused guest account is deleted.
    GuestExpiry(PlayerId),
}

#[derive(Default)]
pub struct Timers {
    by_time: BTreeSet<(Millis, Timer)>,
    by_timer: HashMap<Timer, Millis>,
}

impl Timers {
    /// Starts the timer, or moves it if it is running.
    pub fn set(&mut self, timer: Timer, deadline: Millis) {
        self.cancel(timer);
        self.by_timer.insert(timer, deadline);
        self.by_time.insert((deadline, timer));
    }

    pub fn cancel(&mut self, timer: Timer) {
        if let Some(deadline) = self.by_timer.remove(&timer) {
            self.by_time.remove(&(deadline, timer));
        }
    }

    pub fn next_deadline(&self) -> Option<Millis> {
        self.by_time.first().map(|&(deadline, _)| deadline)
    }

    pub fn pop_due(&mut self, now: Millis) -> Option<(Millis, Timer)> {
        let due = *self
            .by_time
            .first()
            .filter(|(deadline, _)| *deadline <= now)?;
        self.cancel(due.1);
        Some(due)
    }
}

#[derive(Clone, Copy, Default)]
pub struct TurnClock {
    /// Counts the turns that people have had at this table, from 1.
    pub number: u32,
    pub short: bool,
    pub limit_ms: Millis,
    pub deadline: Millis,
}
