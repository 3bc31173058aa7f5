//! What a session has seen: its timeline, the credentials in that, and what its guards make of it.

use std::borrow::Cow;
use std::cell::OnceCell;

use super::super::outcome::{Entry, ScenarioFailure};
use super::super::script::{CONTROL, Sightings, Watcher};
use super::client::Client;
use super::guards::Judged;
use super::invariants::{Invariants, Log};
use super::lookout::{Lookout, Sight};
use super::mask::Mask;
use super::setting::Setting;
use super::timeline::{Event, Timeline};
use crate::base::error::Error;
use crate::code::Machine;
use crate::spec::pattern::Scope;

pub struct Evidence<'a> {
    timeline: Timeline,
    mask: Mask,
    lookouts: Vec<Lookout<'a>>,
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
            lookouts: watches.map(Watcher::new).map(Lookout::new).collect(),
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

    pub fn events(&self) -> usize {
        self.timeline.events()
    }

    pub fn timeline_since(&self, first: usize) -> Vec<Entry> {
        self.timeline.entries_since(first, &self.mask, 0)
    }

    pub fn watch(&mut self, sight: &Sight, is_barrier: bool, scope: &mut Scope) {
        let timeline = || {
            let mut timeline = self.timeline.clone();
            if is_barrier {
                timeline.show_barriers();
            }
            timeline
        };
        for lookout in self
            .lookouts
            .iter_mut()
            .filter(|_| !sight.client.is_control())
        {
            lookout.see(sight, scope, &timeline);
        }
    }

    pub fn renew_watches(&mut self, client: &Client, scope: &mut Scope) {
        (self.lookouts.iter_mut()).for_each(|lookout| lookout.renew(client, scope));
    }

    pub fn resume_watches(&mut self, clients: &[Client], scope: &mut Scope) {
        for lookout in self.lookouts.iter_mut().filter(|it| it.is_waiting()) {
            for client in clients {
                lookout.resume(client, scope, &|| self.timeline.clone());
            }
        }
    }

    /// For a play that has come to its end.
    pub fn finish_watches(&mut self) {
        self.lookouts = self.lookouts(true).map(Cow::into_owned).collect();
    }

    /// As they would be if play ended here.
    fn lookouts(&self, is_at_rest: bool) -> impl Iterator<Item = Cow<'_, Lookout<'a>>> {
        self.lookouts.iter().map(move |lookout| {
            let mut lookout = Cow::Borrowed(lookout);
            if lookout.is_waiting() {
                (lookout.to_mut()).finish(is_at_rest, &|| self.timeline.clone());
            }
            lookout
        })
    }

    /// The first breach of each watch, with its decision, and each invariant that does not hold.
    pub fn breaches(&self, is_at_rest: bool) -> Result<Vec<(String, ScenarioFailure)>, Error> {
        let breaches = self.lookouts(is_at_rest).filter_map(|lookout| {
            let (watcher, (breach, timeline)) = (&lookout.watcher, lookout.breached.as_ref()?);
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
        let lookouts = self.lookouts(is_at_rest).enumerate();
        let watches = lookouts.filter(|(_, lookout)| lookout.watcher.has_judged());
        let mut judged: Judged = watches.map(|(number, _)| number).collect();
        if let Some((invariants, log)) = self.invariants_to_ask(is_at_rest) {
            let rules = invariants.judged(log, self.machine(invariants)?);
            judged.extend(rules.map(|it| it + self.lookouts.len()));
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
        let lookouts = Vec::from_iter(self.lookouts(true));
        let sightings = lookouts.iter().map(|it| &it.watcher.sightings);
        (sightings.clone().any(|it| it.has_doubt))
            .then(|| sightings.map(Sightings::for_next_play).collect())
    }

    pub fn carry_on(&mut self, doubts: Vec<Sightings>) {
        for (lookout, sightings) in self.lookouts.iter_mut().zip(doubts) {
            lookout.watcher.sightings = sightings;
        }
    }
}
