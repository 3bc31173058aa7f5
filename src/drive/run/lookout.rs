//! One watch in one session, with the frames that it cannot judge yet.
//!
//! A watch may name `$me.seat`, which a step saves only after the frames of the deal have come. So
//! under such a watch a frame waits until the steps have read it and the value is there.

use std::collections::{BTreeMap, VecDeque};
use std::rc::Rc;

use serde_json::Value;

use super::super::script::{Breach, Filled, Watcher};
use super::client::Client;
use super::timeline::Timeline;
use crate::spec::pattern::Scope;

/// For each client, since a spectator may never get the value. Past this the oldest waits no longer.
const MAX_WAITING: usize = 200;

pub struct Sight<'a> {
    pub client: &'a Client,
    pub frame: Rc<Value>,
    pub is_opaque: bool,
}

#[derive(Clone)]
struct Waiting {
    frame: Rc<Value>,
    is_opaque: bool,
    /// How many frames the client had got with this one.
    number: usize,
    patterns: Filled,
}

#[derive(Clone)]
pub struct Lookout<'a> {
    pub watcher: Watcher<'a>,
    /// The first breach, and the frames that led to it.
    pub breached: Option<(Breach, Timeline)>,
    /// By client.
    waiting: BTreeMap<String, VecDeque<Waiting>>,
}

impl<'a> Lookout<'a> {
    pub fn new(watcher: Watcher<'a>) -> Self {
        Self {
            watcher,
            breached: None,
            waiting: BTreeMap::new(),
        }
    }

    pub fn is_waiting(&self) -> bool {
        self.waiting.values().any(|queue| !queue.is_empty())
    }

    /// `timeline` is asked for only if there is a breach.
    pub fn see(&mut self, sight: &Sight, scope: &mut Scope, timeline: &impl Fn() -> Timeline) {
        let (watch, name) = (self.watcher.watch, sight.client.name());
        let mut waiting = Waiting {
            frame: Rc::clone(&sight.frame),
            is_opaque: sight.is_opaque,
            number: sight.client.frames_got(),
            patterns: watch.unfilled(),
        };
        if !watch.has_values() {
            return self.judge(name, &waiting, timeline);
        }
        watch.fill(&mut waiting.patterns, name, scope);
        (self.waiting.entry(name.to_owned()).or_default()).push_back(waiting);
        self.resume(sight.client, scope, timeline);
    }

    /// A step has saved values from the frame that `client` read last. They hold from that frame on.
    pub fn renew(&mut self, client: &Client, scope: &mut Scope) {
        let watch = self.watcher.watch;
        let queue = self.waiting.get_mut(client.name()).into_iter().flatten();
        for waiting in queue.filter(|it| it.number >= client.frames_read()) {
            waiting.patterns = watch.unfilled();
            watch.fill(&mut waiting.patterns, client.name(), scope);
        }
    }

    pub fn resume(&mut self, client: &Client, scope: &mut Scope, timeline: &impl Fn() -> Timeline) {
        for waiting in self.waiting.get_mut(client.name()).into_iter().flatten() {
            (self.watcher.watch).fill(&mut waiting.patterns, client.name(), scope);
            if !waiting.patterns.is_whole() {
                break;
            }
        }
        self.judge_while(client.name(), timeline, |oldest, count| {
            count > MAX_WAITING
                || (oldest.patterns.is_whole() && oldest.number <= client.frames_read())
        });
    }

    /// A session that is not at rest may have been about to save the value that a frame lacks.
    pub fn finish(&mut self, is_at_rest: bool, timeline: &impl Fn() -> Timeline) {
        for name in Vec::from_iter(self.waiting.keys().cloned()) {
            self.judge_while(&name, timeline, |it, _| {
                is_at_rest || it.patterns.is_whole()
            });
        }
    }

    /// `is_due` is asked of the client's oldest frame, and of how many wait.
    fn judge_while(
        &mut self,
        client: &str,
        timeline: &impl Fn() -> Timeline,
        is_due: impl Fn(&Waiting, usize) -> bool,
    ) {
        while let Some(queue) = self.waiting.get_mut(client)
            && let count = queue.len()
            && let Some(oldest) = queue.pop_front_if(|oldest| is_due(oldest, count))
        {
            self.judge(client, &oldest, timeline);
        }
    }

    fn judge(&mut self, client: &str, it: &Waiting, timeline: &impl Fn() -> Timeline) {
        if self.breached.is_none() {
            let verdict = (self.watcher).inspect(client, &it.frame, it.is_opaque, &it.patterns);
            self.breached = verdict.err().map(|breach| (breach, timeline()));
        }
    }
}
