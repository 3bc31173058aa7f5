//! Ends a call that spends too long in built-in functions, where steps are not counted.
//!
//! A call that is overdue is first asked to stop. One that is stuck within a single built-in
//! function cannot be, so the process ends, with the same message and exit code.

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError, Weak};
use std::time::Duration;

use rustix::time::{ClockId, clock_gettime};

use super::error::CodeError;
use super::limits::MAX_CALL_TIME;
use super::script::Script;
use crate::base::interrupt;
use crate::base::text::SpecError;

const ROUND: Duration = Duration::from_millis(250);
const TIME_TO_STOP: Duration = Duration::from_secs(2);

static WATCHED: Mutex<Vec<Watched>> = Mutex::new(Vec::new());

/// What one machine is doing.
pub struct Activity {
    script: Arc<Script>,
    /// Odd during a call.
    beat: AtomicU64,
    overdue: AtomicBool,
    whereabouts: Mutex<Whereabouts>,
}

/// Only a strict machine keeps the rule and the position up to date.
#[derive(Default)]
pub struct Whereabouts {
    /// Block and line.
    pub rule: Option<(usize, usize)>,
    pub position: String,
    pub seed: Option<u64>,
}

struct Watched {
    activity: Weak<Activity>,
    beat: u64,
    spent: Duration,
}

pub fn too_slow() -> String {
    let limit = MAX_CALL_TIME.as_secs();
    format!("the code ran for longer than the limit of {limit} seconds in one call")
}

impl Activity {
    pub fn watch(script: Arc<Script>) -> Arc<Self> {
        static STARTED: Once = Once::new();
        STARTED.call_once(|| drop(std::thread::spawn(patrol)));
        let activity = Arc::new(Self {
            script,
            beat: AtomicU64::new(0),
            overdue: AtomicBool::new(false),
            whereabouts: Mutex::default(),
        });
        lock(&WATCHED).push(Watched {
            activity: Arc::downgrade(&activity),
            beat: 0,
            spent: Duration::ZERO,
        });
        activity
    }

    pub fn during<T>(&self, call: impl FnOnce() -> T) -> T {
        self.overdue.store(false, Relaxed);
        self.advance(1);
        let value = call();
        self.advance(1);
        value
    }

    /// Gives the present call its full time again.
    pub fn renew(&self) {
        self.advance(2);
    }

    fn advance(&self, beats: u64) {
        self.beat.store(self.beat.load(Relaxed) + beats, Relaxed);
    }

    pub fn is_overdue(&self) -> bool {
        self.overdue.load(Relaxed)
    }

    pub fn whereabouts(&self) -> MutexGuard<'_, Whereabouts> {
        lock(&self.whereabouts)
    }

    fn error(&self) -> CodeError {
        let now = self.whereabouts();
        let (block, line) = now.rule.unwrap_or((0, 0));
        let file = &self.script.blocks[block].file;
        let mut error = CodeError::from(SpecError::new(file, line, too_slow()));
        if !now.position.is_empty() {
            error = error.with("Position", &now.position);
        }
        match now.seed {
            Some(seed) => error.with("Seed", seed),
            None => error,
        }
    }
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

fn patrol() {
    let processor_time =
        || Duration::try_from(clock_gettime(ClockId::ProcessCPUTime)).unwrap_or_default();
    let mut before = processor_time();
    loop {
        std::thread::sleep(ROUND);
        // Time in which the process was suspended, or waited for a busy machine, does not count.
        let now = processor_time();
        let passed = now.saturating_sub(before).min(ROUND);
        before = now;
        lock(&WATCHED).retain_mut(|watched| {
            let Some(activity) = watched.activity.upgrade() else {
                return false;
            };
            let beat = activity.beat.load(Relaxed);
            if beat % 2 == 0 || beat != watched.beat {
                (watched.beat, watched.spent) = (beat, Duration::ZERO);
                return true;
            }
            watched.spent += passed;
            if watched.spent > MAX_CALL_TIME + TIME_TO_STOP {
                interrupt::abandon(&activity.error().into());
            }
            let overdue = watched.spent > MAX_CALL_TIME;
            activity.overdue.store(overdue, Relaxed);
            true
        });
    }
}
