//! Lets time pass in a scenario: by asking the server to advance, or by listening.

use std::time::Duration;

use super::super::Clock;
use super::super::outcome::Stop;
use super::super::script::{Marks, Stage, Wait, walk};
use super::session::Session;

/// A server that does not stop at its timers is advanced in this many parts.
const SLICES: u64 = 50;

pub fn too_long() -> String {
    "it would take over two minutes on the wall clock".into()
}

impl Session<'_> {
    /// How far from its time a frame may come.
    pub fn tolerance_ms(&self) -> u64 {
        match self.setting.clock {
            Clock::Virtual => 0,
            Clock::Real => self.setting.protocol.tolerance.as_millis() as u64,
        }
    }

    pub fn wait_out(&mut self, wait: &Wait, marks: &Marks) -> Result<(), Stop> {
        let tolerance_ms = self.tolerance_ms();
        self.has_timed |= !matches!(wait, Wait::For(_));
        let until_ms = match wait {
            Wait::For(span) => self.now_ms() + span.millis(&self.scope)?,
            Wait::Until(moment) => marks.resolve(moment, &self.scope)? + tolerance_ms,
            Wait::UntilJustBefore(moment) => {
                let moment_ms = marks.resolve(moment, &self.scope)?;
                if self.now_ms() >= moment_ms {
                    let now_ms = self.now_ms();
                    return Err(
                        format!("it is {now_ms} ms, no longer before {moment_ms} ms").into(),
                    );
                }
                moment_ms.saturating_sub(tolerance_ms.max(1))
            }
        };
        self.pass_time(until_ms, |_| false)
    }

    /// Lets time pass until `until_ms`, or until `done`.
    pub fn pass_time(&mut self, until_ms: u64, done: impl Fn(&Self) -> bool) -> Result<(), Stop> {
        if self.setting.clock == Clock::Real {
            self.listen(
                until_ms.min(self.real_limit_ms + self.tolerance_ms()),
                &done,
            )?;
            if !done(self) && self.now_ms() < until_ms {
                return Err(Stop::Skip(too_long()));
            }
            return Ok(());
        }
        let slice_ms = until_ms.saturating_sub(self.virtual_ms).div_ceil(SLICES);
        self.settle()?;
        while self.virtual_ms < until_ms && !done(self) {
            // The last millisecond passes by itself, so that an early frame cannot bear the right time.
            let stride_ms = (until_ms - self.virtual_ms - 1).max(1);
            self.advance(if self.stops_at_timers {
                stride_ms
            } else {
                stride_ms.min(slice_ms)
            })?;
            self.settle()?;
        }
        Ok(())
    }

    /// Reads and answers frames on the wall clock, until `until_ms` or `done`.
    pub fn listen(&mut self, until_ms: u64, done: impl Fn(&Self) -> bool) -> Result<(), Stop> {
        let deadline = self.started + Duration::from_millis(until_ms);
        loop {
            self.receive_until(deadline, |session| done(session) || session.owes_replies())?;
            if !self.send_replies()? {
                return Ok(());
            }
        }
    }

    fn advance(&mut self, ms: u64) -> Result<(), Stop> {
        if let Some(preload) = self.setting.server.preload() {
            self.virtual_ms += preload.advance(ms)?;
            self.is_settled = false;
            return Ok(());
        }
        let protocol = self.setting.protocol;
        let steps = protocol
            .control()
            .map_or(&[][..], |control| &control.advance);
        // `$passed` is made a local, so that it cannot overwrite a value of the scenario's.
        let locals = [
            ("ms".to_owned(), ms.into()),
            ("passed".to_owned(), "all".into()),
        ];
        let outer = std::mem::replace(&mut self.scope.locals, locals.into());
        self.is_backstage = true;
        let walked = walk(steps, protocol, self);
        self.is_backstage = false;
        let locals = std::mem::replace(&mut self.scope.locals, outer);
        walked.map_err(|halt| halt.stop)?;
        let passed = &locals["passed"];
        self.stops_at_timers = passed != "all";
        self.virtual_ms += match passed.as_u64() {
            Some(passed_ms) if passed_ms <= ms => passed_ms,
            _ if !self.stops_at_timers => ms,
            _ => {
                return Err(Stop::mismatch(
                    format!("up to {ms} ms to pass"),
                    passed.to_string(),
                ));
            }
        };
        self.is_settled = false;
        Ok(())
    }
}
