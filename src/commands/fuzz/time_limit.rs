//! How long `check` goes on after the hands that it is sure to play.

use std::sync::OnceLock;
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};
use std::time::{Duration, Instant};

/// While a decision is untested, a run goes on for so many times as long.
const PATIENCE: u32 = 6;

#[derive(Clone)]
pub struct TimeLimit {
    pub time: Duration,
    /// The decisions that are untested unless a game tests them.
    pub untested: Vec<String>,
    /// Some failures may be excused, so the first need not be the verdict.
    pub goes_past_failures: bool,
}

/// Shared by the jobs of one run.
pub struct Timer {
    /// When the first part was due that is not sure to be played.
    began: OnceLock<Instant>,
    time: Option<Duration>,
    has_untested: AtomicBool,
    has_run_out: AtomicBool,
    is_stopped: AtomicBool,
}

impl Timer {
    pub fn start(limit: Option<&TimeLimit>) -> Self {
        Self {
            began: OnceLock::new(),
            time: limit.map(|limit| limit.time),
            has_untested: AtomicBool::new(false),
            has_run_out: AtomicBool::new(false),
            is_stopped: AtomicBool::new(false),
        }
    }

    pub fn set_untested(&self, has_untested: bool) {
        self.has_untested.store(has_untested, Relaxed);
    }

    /// The time is up, and what has been played until now counts.
    pub fn run_out(&self) {
        self.has_run_out.store(true, Relaxed);
    }

    /// Nothing that is still being played will count.
    pub fn stop(&self) {
        self.is_stopped.store(true, Relaxed);
    }

    pub fn is_stopped(&self) -> bool {
        self.is_stopped.load(Relaxed)
    }

    /// The last eighth of the time is for plain games.
    pub fn is_search_over(&self) -> bool {
        self.began.get().is_some() && self.is_past(|time| time / 8 * 7)
    }

    /// A round that begins late gets nowhere, unless an untested decision keeps the run going.
    pub fn has_room_for_round(&self) -> bool {
        !self.is_search_over() || self.has_untested.load(Relaxed)
    }

    /// The time runs from when this is first asked.
    pub fn is_up(&self) -> bool {
        let times = if self.has_untested.load(Relaxed) {
            PATIENCE
        } else {
            1
        };
        self.is_past(|time| time.saturating_mul(times))
    }

    fn is_past(&self, part: impl FnOnce(Duration) -> Duration) -> bool {
        let is_past = |time| self.began.get_or_init(Instant::now).elapsed() >= part(time);
        self.is_stopped() || self.has_run_out.load(Relaxed) || self.time.is_some_and(is_past)
    }
}

#[cfg(test)]
mod tests {
    use std::time::{Duration, Instant};

    use super::{TimeLimit, Timer};

    /// Whether a run of ten minutes is over after so many, and whether it may begin a round.
    fn after(minutes: u64, has_untested: bool) -> (bool, bool) {
        let timer = Timer::start(Some(&TimeLimit {
            time: Duration::from_mins(10),
            untested: Vec::new(),
            goes_past_failures: false,
        }));
        let began = Instant::now() - Duration::from_mins(minutes);
        timer.began.set(began).unwrap();
        timer.set_untested(has_untested);
        (timer.is_up(), timer.has_room_for_round())
    }

    #[test]
    fn an_untested_decision_keeps_the_search_going_for_six_times_as_long() {
        assert_eq!(after(5, false), (false, true));
        assert_eq!(after(11, false), (true, false));
        assert_eq!(after(55, true), (false, true));
        assert!(after(61, true).0);
    }
}
