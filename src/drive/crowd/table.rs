//! A session under load: its players think before they act, and its steps are timed.

use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use serde_json::Value;

use super::super::outcome::Stop;
use super::super::run::{Network, Session};
use super::super::script::{Act, Marks, Script, Span, Stage, Timing, Wait};
use super::simulate::ARRIVAL_WAIT;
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
    /// Spent on waiting for the frames of the last action, which counts as thought.
    looked: Duration,
    sent: Option<Instant>,
    /// The client that makes the legal move at hand.
    mover: Option<usize>,
    pub times: Times,
}

impl<'s, 'a> Table<'s, 'a> {
    pub fn new(session: &'s mut Session<'a>, entrance: &'s Entrance) -> Self {
        Self {
            session,
            entrance,
            alone: None,
            think: None,
            looked: Duration::ZERO,
            sent: None,
            mover: None,
            times: Times::default(),
        }
    }

    /// `think` passes before the action's first send.
    pub fn begin_action(&mut self, think: Duration) {
        let think = think.saturating_sub(std::mem::take(&mut self.looked));
        (self.think, self.sent) = (Some(think), None);
        self.session.pacer().order_mut().set_last_read(None);
    }

    pub fn think_now(&mut self) -> Result<(), Stop> {
        match self.think.take() {
            Some(think) => self.session.network_mut().receive_for(think),
            None => Ok(()),
        }
    }

    /// Follows the game through the frames that have come. Each player is told of a move apart, so
    /// it first waits for them all, lest a late telling pass for another move.
    pub fn look_on(&mut self) -> Result<(), Stop> {
        let began = Instant::now();
        let deadline = began + self.session.setting().protocol.tolerance;
        let network = self.session.network_mut();
        if network.has_heard() {
            let is_told = |network: &Network, client| {
                !network.is_open(client) || network.has_heard_from(client)
            };
            network.receive_until(deadline, |it| {
                (0..it.clients().len()).all(|client| is_told(it, client))
            })?;
            let mut frames = None;
            while frames.replace(network.intake().frames()) != Some(network.intake().frames())
                && Instant::now() < deadline
            {
                network.receive_for(ARRIVAL_WAIT)?;
            }
        }
        self.looked += began.elapsed();
        self.session.look_on().map(drop)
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

    fn choose_move(&mut self, name: Option<&str>) -> Result<Option<(Value, Value)>, Stop> {
        self.look_on()?;
        let chosen = self.session.choose_move(name)?;
        let name = chosen.as_ref().and_then(|(name, _)| name.as_str());
        self.mover = name.and_then(|name| self.session.network().number_of(name));
        Ok(chosen)
    }

    /// Unless the `move` sequence has timed it, a move is timed to the next frame of its player.
    fn await_move(&mut self) -> Result<(), Stop> {
        let protocol = self.session.setting().protocol;
        let network = self.session.network_mut();
        if let Some((sent, mover)) = self.sent.take().zip(self.mover) {
            let answered = |network: &Network| {
                let arrivals = network.clients()[mover]
                    .unread()
                    .iter()
                    .rev()
                    .map(|it| it.arrived);
                arrivals.take_while(|&arrived| arrived >= sent).last()
            };
            network.receive_until(sent + protocol.timeout, |it| {
                answered(it).is_some() || !it.is_open(mover)
            })?;
            (self.times.latencies_ms)
                .extend(answered(network).map(|arrived| ms_from(sent, arrived)));
        }
        let pause_ms = protocol.table.as_ref().map_or(0, |table| table.pause_ms);
        network.receive_for(Duration::from_millis(pause_ms))?;
        self.look_on()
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
