//! What follows a scenario's last step: a little more time, and a look at whether the server lives.

use serde_json::Value;

use super::super::Clock;
use super::super::outcome::{STAYING_UP, Stop, clip};
use super::super::script::Stage;
use super::session::Session;
use crate::spec::pattern::Pattern;

/// The plain `gets no` steps that a scenario has ended with so far. They let no time pass, so a
/// server that sends on a tick would meet them whatever it did.
#[derive(Default)]
pub struct Silences {
    standing: Vec<(usize, Pattern<Value>)>,
    /// A scenario that waits may have stopped just short of a timer, on purpose.
    has_waited: bool,
    /// The last thing done was `wait until just before`.
    pub is_just_before: bool,
}

impl Silences {
    pub fn add(&mut self, client: usize, unwanted: Option<Pattern<Value>>) {
        let unwanted = unwanted.filter(|_| !self.has_waited);
        self.standing.extend(unwanted.map(|it| (client, it)));
    }

    /// Something was done that may rightly bring such a frame.
    pub fn lift(&mut self) {
        self.standing.clear();
        self.is_just_before = false;
    }

    pub fn note_wait(&mut self) {
        self.has_waited = true;
        self.lift();
    }
}

impl Session<'_> {
    pub fn finish(&mut self) -> Result<(), Stop> {
        let standing = std::mem::take(&mut self.silences.standing);
        // The watches must also see the frames that no step asked for. With no barrier, this waits.
        self.settle()?;
        let more_ms = self.setting.protocol.tolerance.as_millis() as u64;
        let is_preloaded = self.setting.server.preload().is_some();
        if is_preloaded || (self.has_barrier() && !standing.is_empty()) {
            match self.setting.clock {
                Clock::Virtual => self.pass_time(self.now_ms() + more_ms, |_| false)?,
                Clock::Real => self.listen(self.now_ms() + more_ms, |_| false)?,
            }
        }
        for (client, unwanted) in standing {
            let client = &self.clients[client];
            let mut unread = client.unread.iter();
            if let Some(frame) = unread.find(|it| unwanted.matches(&it.value).is_some()) {
                let (name, unwanted) = (&client.name, clip(&unwanted.to_json().to_string()));
                let expected =
                    format!("{name} gets no {unwanted} in the {more_ms} ms after the last step");
                return Err(Stop::mismatch(expected, frame.to_string()));
            }
        }
        self.require_life()
    }

    pub fn require_life(&self) -> Result<(), Stop> {
        // The preload has just answered, which a dead server does not.
        if self.has_seen_close || self.setting.server.preload().is_none() {
            self.look_for_death();
        }
        match self.setting.server.death() {
            Some(_) => Err(Stop::mismatch(STAYING_UP, "it stopped")),
            None => Ok(()),
        }
    }

    pub fn look_for_death(&self) {
        let server = self.setting.server;
        if self.has_seen_close {
            server.let_it_end();
        }
        // A server for one game may stop listening once its table is full.
        if self.players().is_empty() {
            server.look_for_death();
        }
    }
}
