//! The plain `gets no` steps that a scenario has ended with so far. They let no time pass, so a
//! server that sends on a tick would meet them whatever it did.

use serde_json::Value;

use super::super::outcome::{Stop, clip};
use super::client::Client;
use crate::spec::pattern::Pattern;

#[derive(Default)]
pub struct Silences {
    standing: Vec<(usize, Pattern<Value>)>,
    /// A scenario that waits may have stopped just short of a timer, on purpose.
    has_waited: bool,
    is_just_before: bool,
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

    pub fn note_wait(&mut self, is_just_before: bool) {
        self.standing.clear();
        (self.has_waited, self.is_just_before) = (true, is_just_before);
    }

    /// The last thing done was `wait until just before`.
    pub fn is_just_before(&self) -> bool {
        self.is_just_before
    }

    pub fn is_empty(&self) -> bool {
        self.standing.is_empty()
    }

    /// Fails if one was broken in the `more_ms` that have passed since the last step.
    pub fn require_kept(&self, clients: &[Client], more_ms: u64) -> Result<(), Stop> {
        for (client, unwanted) in &self.standing {
            let client = &clients[*client];
            let mut unread = client.unread().iter();
            if let Some(frame) = unread.find(|it| unwanted.matches(&it.value).is_some()) {
                let (name, unwanted) = (client.name(), clip(&unwanted.to_json().to_string()));
                let expected =
                    format!("{name} gets no {unwanted} in the {more_ms} ms after the last step");
                return Err(Stop::mismatch(expected, frame.to_string()));
            }
        }
        Ok(())
    }
}
