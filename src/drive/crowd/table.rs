//! A session under load: its players think before they act, and its steps are timed.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::super::outcome::Stop;
use super::super::run::Session;
use super::super::script::{Act, Marks, Script, Span, Stage, Timing, Wait};
use crate::spec::pattern::Scope;

/// Lets one table at a time through a sequence that is marked `alone`.
#[derive(Default)]
pub struct Entrance(Mutex<()>);

#[derive(Default)]
pub struct Times {
    /// From each send to the frame that the sequence then expects.
    pub latencies_ms: Vec<f64>,
    /// From the time that an `at` or `after` step names to its frame. Early is negative.
    pub lateness_ms: Vec<f64>,
}

pub struct Table<'s, 'a> {
    pub session: &'s mut Session<'a>,
    entrance: &'s Entrance,
    /// Held inside a sequence that runs alone, with how many sequences deep the walk is there.
    alone: Option<(MutexGuard<'s, ()>, usize)>,
    /// Still to be spent on the action at hand.
    think: Option<Duration>,
    sent: Option<Instant>,
    pub times: Times,
}

impl<'s, 'a> Table<'s, 'a> {
    pub fn new(session: &'s mut Session<'a>, entrance: &'s Entrance) -> Self {
        Self {
            session,
            entrance,
            alone: None,
            think: None,
            sent: None,
            times: Times::default(),
        }
    }

    /// `think` passes before the action's first send.
    pub fn begin_action(&mut self, think: Duration) {
        (self.think, self.sent) = (Some(think), None);
        self.session.pacer().order_mut().set_last_read(None);
    }

    pub fn think_now(&mut self) -> Result<(), Stop> {
        match self.think.take() {
            Some(think) => self.session.network_mut().receive_for(think),
            None => Ok(()),
        }
    }

    /// When the frame of an `at` or `after` step is due. `after` counts from the send or frame before it.
    fn due(&self, timing: &Timing, marks: &Marks) -> Result<Option<Instant>, String> {
        let network = self.session.network();
        Ok(match timing {
            Timing::At(moment) => Some(
                network
                    .time()
                    .instant_of(marks.resolve(moment, network.scope())?),
            ),
            Timing::After(span) => {
                let from = self.sent.max(self.session.last_read());
                let span = Duration::from_millis(span.millis(network.scope())?);
                Some(from.unwrap_or_else(Instant::now) + span)
            }
            _ => None,
        })
    }

    /// A late timer is a figure, and only an early or missing one is a fault.
    fn time(
        &mut self,
        due: Instant,
        expect: impl FnOnce(&mut Session, Timing) -> Result<(), Stop>,
    ) -> Result<(), Stop> {
        let protocol = self.session.setting().protocol;
        let patience = due.saturating_duration_since(Instant::now()) + protocol.timeout;
        (self.think, self.sent) = (None, None);
        expect(self.session, Timing::Within(Span::of(patience)))?;
        let late_ms = ms_from(due, self.session.last_read().unwrap_or(due));
        if -late_ms > protocol.tolerance.as_millis() as f64 {
            return Err(Stop::mismatch(
                "a timer that runs its time",
                format!("one {:.0} ms early", -late_ms),
            ));
        }
        self.times.lateness_ms.push(late_ms);
        Ok(())
    }
}

fn ms_from(start: Instant, end: Instant) -> f64 {
    let micros = |from: Instant, to: Instant| to.saturating_duration_since(from).as_micros() as f64;
    (micros(start, end) - micros(end, start)) / 1e3
}

impl Stage for Table<'_, '_> {
    fn scope(&mut self) -> &mut Scope {
        self.session.scope()
    }

    fn everyone(&self) -> Vec<String> {
        self.session.everyone()
    }

    fn now_ms(&self) -> u64 {
        self.session.now_ms()
    }

    fn enter(&mut self, script: &Script) {
        match &mut self.alone {
            Some((_, depth)) => *depth += 1,
            None if script.alone => {
                let guard = self
                    .entrance
                    .0
                    .lock()
                    .unwrap_or_else(PoisonError::into_inner);
                self.alone = Some((guard, 1));
            }
            None => {}
        }
    }

    fn leave(&mut self) {
        self.alone.take_if(|(_, depth)| {
            *depth -= 1;
            *depth == 0
        });
    }

    fn wait(&mut self, wait: &Wait, marks: &Marks) -> Result<(), Stop> {
        self.sent = None;
        self.session.wait(wait, marks)
    }

    fn hold(&mut self) {
        self.session.hold();
    }

    fn release(&mut self) -> Result<(), Stop> {
        self.session.release()
    }

    fn restart(&mut self) -> Result<(), Stop> {
        Err(Stop::NoVerdict(
            "the server cannot be restarted under load".into(),
        ))
    }

    fn act(
        &mut self,
        name: Option<&str>,
        act: &Act,
        marks: &Marks,
        since_ms: u64,
    ) -> Result<(), Stop> {
        let Act::Expect(timing, what) = act else {
            self.think_now()?;
            let sends = matches!(act, Act::Send(..) | Act::Request(_));
            self.sent = sends.then(Instant::now);
            return self.session.act(name, act, marks, since_ms);
        };
        if let Some(due) = self.due(timing, marks)? {
            return self.time(due, |session, timing| {
                session.act(
                    name,
                    &Act::Expect(timing, what.clone()),
                    marks,
                    session.now_ms(),
                )
            });
        }
        self.session.act(name, act, marks, since_ms)?;
        let reply = self
            .session
            .last_read()
            .filter(|_| matches!(timing, Timing::Now | Timing::Within(_)));
        if let Some((sent, arrived)) = self
            .sent
            .zip(reply)
            .filter(|(sent, arrived)| arrived >= sent)
        {
            self.times.latencies_ms.push(ms_from(sent, arrived));
            self.sent = None;
        }
        Ok(())
    }
}
