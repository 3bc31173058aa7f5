//! The time of one scenario, on the wall clock or on the server's virtual one.

use std::cell::Cell;
use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::super::Clock;
use super::super::outcome::Stop;
use super::super::script::{Marks, Wait};
use super::super::transport::http::Calendar;
use super::setting::Setting;
use crate::spec::pattern::Scope;

/// The longest that a scenario may wait on the wall clock.
pub const REAL_LIMIT_MS: u64 = 120_000;
/// A server that does not stop at its timers is advanced in this many parts.
const SLICES: u64 = 50;

pub fn too_long() -> String {
    "it would take over two minutes on the wall clock".into()
}

pub struct Time {
    clock: Clock,
    started: Instant,
    virtual_ms: u64,
    /// The date on the virtual clock, in milliseconds since 1970.
    date_ms: Rc<Cell<i64>>,
    real_tolerance_ms: u64,
    real_limit_ms: u64,
    /// Whether an advance of the clock ends at the server's next timer.
    stops_at_timers: bool,
    /// Whether a step has judged when something came.
    has_timed: bool,
}

impl Time {
    pub fn new(setting: Setting) -> Self {
        Self {
            clock: setting.clock,
            started: Instant::now(),
            virtual_ms: 0,
            date_ms: Rc::new(
                setting
                    .server
                    .preload()
                    .map_or_else(|| Calendar::Real.now_ms(), |it| it.date_ms())
                    .into(),
            ),
            real_tolerance_ms: setting.protocol.tolerance.as_millis() as u64,
            real_limit_ms: REAL_LIMIT_MS,
            stops_at_timers: setting.server.preload().is_some(),
            has_timed: false,
        }
    }

    pub fn now_ms(&self) -> u64 {
        match self.clock {
            Clock::Virtual => self.virtual_ms,
            Clock::Real => self.started.elapsed().as_millis() as u64,
        }
    }

    pub fn calendar(&self) -> Calendar {
        match self.clock {
            Clock::Virtual => Calendar::Virtual(Rc::clone(&self.date_ms)),
            Clock::Real => Calendar::Real,
        }
    }

    /// When the wall clock reads `ms`.
    pub fn instant_of(&self, ms: u64) -> Instant {
        self.started + Duration::from_millis(ms)
    }

    /// How far from its time a frame may come.
    pub fn tolerance_ms(&self) -> u64 {
        match self.clock {
            Clock::Virtual => 0,
            Clock::Real => self.real_tolerance_ms,
        }
    }

    pub fn note_timing(&mut self) {
        self.has_timed = true;
    }

    /// How far off a timer could have been, if a step timed one on the wall clock.
    pub fn tolerance_used_ms(&self) -> Option<u64> {
        (self.has_timed && self.clock == Clock::Real).then_some(self.real_tolerance_ms)
    }

    pub fn lift_limit(&mut self) {
        self.real_limit_ms = u64::MAX / 2;
    }

    /// The end of a wait on the wall clock for `until_ms`, which the limit may cut short.
    pub fn deadline(&self, until_ms: u64) -> Instant {
        self.instant_of(until_ms.min(self.real_limit_ms + self.real_tolerance_ms))
    }

    pub fn end_of(&self, wait: &Wait, marks: &Marks, scope: &Scope) -> Result<u64, String> {
        let now_ms = self.now_ms();
        match wait {
            Wait::For(span) => Ok(now_ms + span.millis(scope)?),
            Wait::Until(moment) => Ok(marks.resolve(moment, scope)? + self.tolerance_ms()),
            Wait::UntilJustBefore(moment) => match marks.resolve(moment, scope)? {
                ms if now_ms >= ms => Err(format!("it is {now_ms} ms, no longer before {ms} ms")),
                ms => Ok(ms.saturating_sub(self.tolerance_ms().max(1))),
            },
        }
    }

    /// The next advance of a virtual clock that is on its way between these two times.
    pub fn stride_ms(&self, from_ms: u64, until_ms: u64) -> u64 {
        // The last millisecond passes by itself, so that an early frame cannot bear the right time.
        let stride_ms = (until_ms - self.virtual_ms - 1).max(1);
        match self.stops_at_timers {
            true => stride_ms,
            false => stride_ms.min((until_ms - from_ms).div_ceil(SLICES)),
        }
    }

    pub fn pass(&mut self, ms: u64) {
        self.virtual_ms += ms;
        self.date_ms
            .update(|date_ms| date_ms.saturating_add_unsigned(ms));
    }

    /// `passed` is what test control made of an advance: a number of milliseconds, or `all`.
    pub fn pass_as_told(&mut self, asked_ms: u64, passed: &Value) -> Result<(), Stop> {
        self.stops_at_timers = passed != "all";
        let passed_ms = match passed.as_u64() {
            Some(passed_ms) if passed_ms <= asked_ms => passed_ms,
            _ if !self.stops_at_timers => asked_ms,
            _ => {
                let expected = format!("up to {asked_ms} ms to pass");
                return Err(Stop::mismatch(expected, passed.to_string()));
            }
        };
        self.pass(passed_ms);
        Ok(())
    }
}
