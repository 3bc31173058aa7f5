//! Tells a waiting user how long a slow fuzz will take, and which flag shortens it.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::time::{Duration, Instant};

use crate::play::{Purpose, Sampling};
use crate::project::{Harness, Notify};

/// The pace is known well enough after this long.
const SETTLED: Duration = Duration::from_secs(3);
/// A shorter wait is not worth a word.
const LONG: Duration = Duration::from_secs(15);
/// About how many plain games each of the two playings of an inspected one costs.
const INSPECTION: u64 = 3;

pub struct Forecast<'a> {
    notify: Option<&'a Notify>,
    games: u64,
    /// In plain games.
    work: u64,
    done: AtomicU64,
    start: Instant,
    /// Time that went into other things than games.
    aside_ms: AtomicU64,
    jobs: u32,
    has_spoken: AtomicBool,
}

impl<'a> Forecast<'a> {
    pub fn new(harness: &'a Harness<'_>, sampling: &Sampling, games: u64) -> Self {
        let first = sampling.first.min(games);
        let inspected = first + (games - first) / sampling.one_in;
        Self {
            notify: harness
                .notify
                .as_ref()
                .filter(|_| harness.tests_outsiders()),
            games,
            work: games.saturating_add(inspected.saturating_mul(2 * INSPECTION - 1)),
            done: AtomicU64::new(0),
            start: Instant::now(),
            aside_ms: AtomicU64::new(0),
            jobs: harness.jobs.max(1) as u32,
            has_spoken: AtomicBool::new(false),
        }
    }

    /// Does some work of one job's that comes only once, and so says nothing of the pace.
    pub fn aside<T>(&self, work: impl FnOnce() -> T) -> T {
        let (began, value) = (Instant::now(), work());
        let share = began.elapsed() / self.jobs;
        self.aside_ms.fetch_add(share.as_millis() as u64, Relaxed);
        value
    }

    /// Counts a game that has been played.
    pub fn add(&self, purpose: Purpose) {
        let Some(notify) = self.notify else {
            return;
        };
        let more = if purpose == Purpose::Play {
            1
        } else {
            INSPECTION
        };
        let done = self.done.fetch_add(more, Relaxed) + more;
        let aside = Duration::from_millis(self.aside_ms.load(Relaxed));
        if let Some(words) = words(
            self.start.elapsed().saturating_sub(aside),
            done,
            self.work,
            self.games,
        ) && !self.has_spoken.swap(true, Relaxed)
        {
            notify(&words);
        }
    }
}

fn words(elapsed: Duration, done: u64, work: u64, games: u64) -> Option<String> {
    let seconds = elapsed.as_secs_f64() * work as f64 / done as f64;
    if elapsed < SETTLED || seconds < LONG.as_secs_f64() {
        return None;
    }
    let time = match seconds {
        ..100.0 => format!("{seconds:.0} seconds"),
        ..6000.0 => format!("{:.0} minutes", seconds / 60.0),
        _ => format!("{:.0} hours", seconds / 3600.0),
    };
    let fewer = (games / 10).max(1);
    Some(format!(
        "at this pace, the fuzz of {games} games takes about {time}; --hands {fewer} plays fewer"
    ))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_long_wait_is_announced() {
        let after = |seconds, done| words(Duration::from_secs(seconds), done, 400, 200);
        assert_eq!(after(1, 1), None);
        assert_eq!(after(4, 200), None);
        let words =
            "at this pace, the fuzz of 200 games takes about 4 minutes; --hands 20 plays fewer";
        assert_eq!(after(6, 10).as_deref(), Some(words));
    }
}
