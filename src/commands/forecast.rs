//! Tells a waiting user how long a slow fuzz will take, where the time goes, and what shortens it.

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

/// Rule code is slow if it takes longer than this for a move.
const SLOW_MOVE: Duration = Duration::from_millis(2);

pub struct Forecast<'a> {
    notify: Option<&'a Notify>,
    games: u64,
    /// In plain games.
    work: u64,
    done: AtomicU64,
    start: Instant,
    /// The time that the jobs together have spent on those games.
    busy_us: AtomicU64,
    jobs: u32,
    has_spoken: AtomicBool,
    /// It is told even of a document that is checked alone.
    notify_of_code: Option<&'a Notify>,
    has_named: AtomicBool,
}

impl<'a> Forecast<'a> {
    /// A search takes about as long again as the games.
    pub fn new(harness: &'a Harness<'_>, sampling: &Sampling, games: u64, searches: bool) -> Self {
        let first = sampling.first.min(games);
        let inspected = first + (games - first) / sampling.one_in;
        Self {
            notify: harness
                .notify
                .as_ref()
                .filter(|_| harness.tests_outsiders()),
            games,
            work: (games.saturating_mul(1 + u64::from(searches)))
                .saturating_add(inspected.saturating_mul(2 * INSPECTION - 1)),
            done: AtomicU64::new(0),
            start: Instant::now(),
            busy_us: AtomicU64::new(0),
            jobs: harness.jobs.max(1) as u32,
            has_spoken: AtomicBool::new(false),
            notify_of_code: harness.notify.as_ref(),
            has_named: AtomicBool::new(false),
        }
    }

    /// `spent` is the time of each decision's code, the longest first, in so many moves.
    pub fn name_slow_decisions(&self, spent: impl FnOnce() -> Vec<(String, Duration)>, moves: u64) {
        if let Some(notify) = self
            .notify_of_code
            .filter(|_| self.start.elapsed() >= SETTLED)
            && let Some(words) = slow_code(&spent(), moves)
            && !self.has_named.swap(true, Relaxed)
        {
            notify(&words);
        }
    }

    /// Counts a game that a job has played since `lap`, and starts that anew.
    pub fn add(&self, purpose: Purpose, lap: &mut Instant) {
        let Some(notify) = self.notify else {
            return;
        };
        let more = if purpose == Purpose::Play {
            1
        } else {
            INSPECTION
        };
        let done = self.done.fetch_add(more, Relaxed) + more;
        let took = std::mem::replace(lap, Instant::now()).elapsed().as_micros() as u64;
        let busy = Duration::from_micros(self.busy_us.fetch_add(took, Relaxed) + took);
        if done < self.work
            && let Some(words) = words(busy / self.jobs, done, self.work, self.games)
            && !self.has_spoken.swap(true, Relaxed)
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

fn slow_code(spent: &[(String, Duration)], moves: u64) -> Option<String> {
    let all: Duration = spent.iter().map(|(_, time)| *time).sum();
    let of_move = all.checked_div(u32::try_from(moves).ok()?)?;
    let share = |time: &Duration| 100.0 * time.div_duration_f64(all);
    let named = spent.iter().take_while(|(_, time)| share(time) >= 10.0);
    let named = Vec::from_iter(named.map(|(id, time)| format!("{:.0}% in {id}", share(time))));
    (of_move > SLOW_MOVE && !named.is_empty()).then(|| {
        format!(
            "the rule code takes {} ms a move, {}; `rule.memo` can keep what a costly function has worked out",
            of_move.as_millis(),
            named.join(" and ")
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_slow_code_is_named_and_only_its_costly_decisions() {
        let spent = [("melds", 800), ("knock", 150), ("deal", 50)];
        let spent = spent.map(|(id, ms)| (id.to_owned(), Duration::from_millis(ms)));
        assert_eq!(slow_code(&spent, 2000), None);
        assert_eq!(slow_code(&spent, 0), None);
        let words = slow_code(&spent, 250).unwrap();
        assert!(
            words.starts_with("the rule code takes 4 ms a move, 80% in melds and 15% in knock;")
        );
    }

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
