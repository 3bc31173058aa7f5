//! What a session has seen: its timeline, the credentials in that, and what its guards make of it.

use std::cell::OnceCell;

use serde_json::{Value, json};

use super::super::outcome::{Entry, ScenarioFailure};
use super::super::script::{Breach, CONTROL, Sightings, Watcher};
use super::super::transport::{Received, aside};
use super::guards::Judged;
use super::invariants::{Invariants, Log};
use super::mask::Mask;
use super::setting::Setting;
use super::timeline::{Event, Timeline};
use crate::base::error::Error;
use crate::code::Machine;

pub struct Evidence<'a> {
    timeline: Timeline,
    mask: Mask,
    /// Each with its first breach, and the frames that led to that.
    watchers: Vec<(Watcher<'a>, Option<(Breach, Timeline)>)>,
    /// The log is kept only for the invariants.
    invariants: Option<(&'a Invariants, Log)>,
    machine: OnceCell<Machine>,
}

impl<'a> Evidence<'a> {
    pub fn new(setting: Setting<'a>) -> Self {
        let mut mask = setting.mask.clone();
        mask.add(setting.token(), "$token");
        let watches = setting.protocol.watches.iter();
        Self {
            timeline: Timeline::default(),
            mask,
            watchers: watches.map(|watch| (Watcher::new(watch), None)).collect(),
            invariants: setting.invariants.map(|it| (it, Log::default())),
            machine: OnceCell::new(),
        }
    }

    pub fn mask(&self) -> &Mask {
        &self.mask
    }

    pub fn mask_mut(&mut self) -> &mut Mask {
        &mut self.mask
    }

    pub fn note(&mut self, event: Event, is_barrier: bool) {
        event.frame.iter().for_each(|frame| self.mask.learn(frame));
        if let Some((_, log)) = &mut self.invariants
            && !(is_barrier || event.client == CONTROL)
        {
            log.add(&event);
        }
        self.timeline.note(event, is_barrier);
    }

    /// For a failure in which a barrier has a part.
    pub fn show_barriers(&mut self) {
        self.timeline.show_barriers();
    }

    pub fn timeline(&self) -> Vec<Entry> {
        self.timeline.entries(&self.mask, 0)
    }

    pub fn watch(&mut self, client: &str, frame: &Value, is_opaque: bool, is_barrier: bool) {
        for (watcher, breached) in &mut self.watchers {
            if client != CONTROL
                && breached.is_none()
                && let Err(breach) = watcher.inspect(client, frame, is_opaque)
            {
                let mut timeline = self.timeline.clone();
                if is_barrier {
                    timeline.show_barriers();
                }
                *breached = Some((breach, timeline));
            }
        }
    }

    pub fn watch_asides(&mut self, client: &str, asides: impl IntoIterator<Item = Value>) {
        for aside in asides {
            self.mask.learn(&aside);
            self.watch(client, &aside, false, false);
        }
    }

    /// One that is no frame of the client's is shown as `{NAME: response}`.
    pub fn watch_response(&mut self, client: &str, name: Option<&str>, response: Received) {
        let mut watched = response.value;
        self.mask.learn(&watched);
        watched["headers"] = aside::headers(&watched["headers"]).into();
        if let Some(name) = name {
            watched = json!({name: watched});
        }
        self.watch(client, &watched, response.is_opaque, false);
        self.watch_asides(client, response.asides);
    }

    /// The first breach of each watch, with its decision, and each invariant that does not hold.
    pub fn breaches(&self, is_at_rest: bool) -> Result<Vec<(String, ScenarioFailure)>, Error> {
        let breaches = self.watchers.iter().filter_map(|(watcher, breached)| {
            let (breach, timeline) = breached.as_ref()?;
            let failure = ScenarioFailure {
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
        if let Some((invariants, log)) = self.invariants_to_ask(is_at_rest) {
            let broken = log.breaks(self.machine(invariants)?);
            for (decision, mut failure) in broken.map_err(|it| self.mask.hide_error(it))? {
                failure.timeline = self.timeline();
                breaches.push((decision, failure));
            }
        }
        Ok(breaches)
    }

    pub fn judged(&self, is_at_rest: bool) -> Result<Judged, Error> {
        let watchers = self.watchers.iter().enumerate();
        let watches = watchers.filter(|(_, (watcher, _))| watcher.has_judged);
        let mut judged: Judged = watches.map(|(number, _)| number).collect();
        if let Some((invariants, log)) = self.invariants_to_ask(is_at_rest) {
            let rules = invariants.judged(log, self.machine(invariants)?);
            judged.extend(rules.map(|it| it + self.watchers.len()));
        }
        Ok(judged)
    }

    /// They are not asked about a session that stopped in the middle of a step.
    fn invariants_to_ask(&self, is_at_rest: bool) -> Option<&(&'a Invariants, Log)> {
        self.invariants.as_ref().filter(|_| is_at_rest)
    }

    fn machine(&self, invariants: &Invariants) -> Result<&Machine, Error> {
        match self.machine.get() {
            Some(machine) => Ok(machine),
            None => invariants
                .machine()
                .map(|machine| self.machine.get_or_init(|| machine)),
        }
    }

    /// For the invariants to be asked later.
    pub fn take_log(&mut self) -> Option<Log> {
        self.invariants.take().map(|(_, log)| log)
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
}
