//! What a session that has ended says about the server.

use super::super::Clock;
use super::super::outcome::{Failure, STAYING_UP, Status, Stop};
use super::super::script::{Halt, Sightings};
use super::guards::Judged;
use super::session::Session;
use crate::base::error::Error;
use crate::base::interrupt;
use crate::code::Machine;

impl Session<'_> {
    /// Of a session that ended early. `file` and `line` are blamed if no step is.
    pub fn status_after(&self, halt: Halt, file: &str, line: usize) -> Result<Status, Error> {
        if !matches!(halt.stop, Stop::Skip(_)) {
            self.look_for_death();
        }
        let (expected, mut actual) = match halt.stop {
            // Ctrl-C also kills a child server, which is no fault of its own.
            _ if interrupt::requested() => {
                return Ok(Status::Skip(Stop::interrupted().to_string()));
            }
            Stop::Skip(reason) => return Ok(Status::Skip(reason)),
            Stop::NoVerdict(cause) if self.setting.server.death().is_none() => {
                return Err(Error::new(self.mask.hide(&cause)));
            }
            Stop::NoVerdict(_) => (STAYING_UP.into(), "it stopped".into()),
            Stop::Mismatch { expected, actual } => (expected, actual),
            Stop::Script(cause) => ("a step that can be taken".into(), cause),
        };
        self.require_clock_in_force()?;
        let server = self.setting.server;
        let near_timer = server.preload().and_then(|preload| preload.near_timer());
        let remarks = [near_timer, server.outside_the_clock(), self.order.remark()];
        for sentence in remarks
            .into_iter()
            .flatten()
            .filter(|_| server.death().is_none())
        {
            actual += &format!("; {sentence}");
        }
        let (file, line) =
            (halt.trail.first()).map_or((file, line), |step| (&step.file, step.line));
        let phrases: Vec<_> = halt.trail.iter().map(|step| step.phrase.as_str()).collect();
        Ok(Status::Fail(Box::new(Failure {
            file: file.to_owned(),
            line,
            step: phrases.join(" > "),
            expected: self.mask.hide(&expected),
            actual: self.mask.hide(&actual),
            timeline: self.timeline.entries(&self.mask, 0),
        })))
    }

    fn require_clock_in_force(&self) -> Result<(), Error> {
        let server = self.setting.server;
        match server.preload().map(|preload| preload.confirm()) {
            Some(Err(error)) if server.death().is_none() => Err(error),
            _ => Ok(()),
        }
    }

    /// The first breach of each watch, with its decision, and each invariant that does not hold.
    /// Those are not asked about a session that stopped in the middle of a step.
    pub fn breaches(&self, is_at_rest: bool) -> Result<Vec<(String, Failure)>, Error> {
        let breaches = self.watchers.iter().filter_map(|(watcher, breached)| {
            let (breach, timeline) = breached.as_ref()?;
            let failure = Failure {
                file: watcher.watch.file.clone(),
                line: watcher.watch.line,
                step: "watch".into(),
                expected: self.mask.hide(&breach.expected),
                actual: self.mask.hide(&breach.actual),
                timeline: timeline.entries(&self.mask, breach.focus),
            };
            Some((watcher.watch.decision.clone(), failure))
        });
        let mut breaches: Vec<_> = breaches.collect();
        if let Some(log) = self.log.as_ref().filter(|_| is_at_rest)
            && let Some(machine) = self.machine()?
        {
            for (decision, failure) in log.breaks(machine).map_err(|it| self.mask.hide_error(it))? {
                let timeline = self.timeline.entries(&self.mask, 0);
                breaches.push((
                    decision,
                    Failure {
                        timeline,
                        ..failure
                    },
                ));
            }
        }
        Ok(breaches)
    }

    fn machine(&self) -> Result<Option<&Machine>, Error> {
        if let (None, Some(invariants)) = (self.machine.get(), self.setting.invariants) {
            let _ = self.machine.set(invariants.machine()?);
        }
        Ok(self.machine.get())
    }

    /// What the next play starts from, if a watch put a secret down to chance in this one.
    pub fn doubts(&self) -> Option<Vec<Sightings>> {
        let sightings = self.watchers.iter().map(|(watcher, _)| &watcher.sightings);
        (sightings.clone().any(|it| it.has_doubt))
            .then(|| sightings.map(Sightings::for_next_play).collect())
    }

    pub fn carry_on(&mut self, doubts: Vec<Sightings>) {
        for ((watcher, _), sightings) in self.watchers.iter_mut().zip(doubts) {
            watcher.sightings = sightings;
        }
    }

    /// The invariants are not asked about a session that stopped in the middle of a step.
    pub fn judged(&self, is_at_rest: bool) -> Result<Judged, Error> {
        let watchers = self.watchers.iter().enumerate();
        let watches = watchers.filter(|(_, (watcher, _))| watcher.has_judged);
        let mut judged: Judged = watches.map(|(number, _)| number).collect();
        if let Some((log, invariants)) = self.log.as_ref().zip(self.setting.invariants)
            && is_at_rest
            && let Some(machine) = self.machine()?
        {
            judged.extend(
                invariants
                    .judged(log, machine)
                    .map(|it| it + self.watchers.len()),
            );
        }
        Ok(judged)
    }

    /// How far off a timer could have been, if a step timed one on the wall clock.
    pub fn tolerance_used_ms(&self) -> Option<u64> {
        (self.has_timed && self.setting.clock == Clock::Real).then(|| self.tolerance_ms())
    }
}
