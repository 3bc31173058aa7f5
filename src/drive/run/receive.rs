//! Takes in what the server sends, and shows it to the watches.

use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::{Value, json};

use super::super::Clock;
use super::super::outcome::{Kind, Stop};
use super::super::script::{CONTROL, Stage};
use super::super::transport::{Arrival, Received, aside};
use super::session::{Awaited, Frame, Session};
use crate::base::interrupt;

const MAX_FRAMES: usize = 200_000;
const MAX_RECEIVED_BYTES: usize = 64 << 20;
/// How soon a wait notices Ctrl-C.
const LONGEST_NAP: Duration = Duration::from_millis(100);

impl Session<'_> {
    /// Takes in frames until `done` or the deadline.
    pub fn receive_until(
        &mut self,
        deadline: Instant,
        done: impl Fn(&Self) -> bool,
    ) -> Result<(), Stop> {
        // Frames that an advance brings are read after it, when their time is known.
        let only = self.number_of(CONTROL).filter(|_| self.is_backstage);
        while !done(self) {
            let left = deadline.saturating_duration_since(Instant::now());
            let arrival = self.wire.receive(only, left.min(LONGEST_NAP));
            if interrupt::requested() {
                return Err(Stop::interrupted());
            }
            match arrival {
                Some((client, arrival)) => self.take(client, arrival)?,
                None if left.is_zero() => break,
                None => {}
            }
        }
        Ok(())
    }

    fn take(&mut self, client: usize, arrival: Arrival) -> Result<(), Stop> {
        match arrival {
            Arrival::Frame(frame) => return self.take_frame(client, frame),
            Arrival::Broken(cause) => return Err(Stop::NoVerdict(cause)),
            Arrival::Accepted => self.stop_awaiting(client, Awaited::Handshake),
            Arrival::Pong => self.stop_awaiting(client, Awaited::Pong),
            Arrival::Aside(Value::Null) => {}
            Arrival::Aside(aside) => self.watch_aside(client, &aside),
            Arrival::Refused(why) => {
                self.watch_aside(client, &json!({"refused": why}));
                self.take_refusal(client, why);
            }
            Arrival::Closed(how) => self.take_closing(client, how),
            // The server must have read our answer before its clock moves on.
            Arrival::Heartbeat if self.setting.clock == Clock::Virtual => {
                (self.is_settled, self.has_written) = (false, true);
            }
            Arrival::Heartbeat => {}
        }
        Ok(())
    }

    fn stop_awaiting(&mut self, client: usize, what: Awaited) {
        self.clients[client]
            .awaits
            .take_if(|awaited| *awaited == what);
    }

    fn frame(&self, value: Value) -> Frame {
        Frame {
            at_ms: self.now_ms(),
            arrived: Instant::now(),
            value: Rc::new(value),
        }
    }

    pub fn take_refusal(&mut self, client: usize, why: Value) {
        let refusal = self.frame(why);
        self.note(client, Kind::Refused, "", Some(Rc::clone(&refusal.value)));
        self.clients[client].refusal = Some(refusal);
        self.clients[client].awaits = None;
    }

    fn take_closing(&mut self, client: usize, how: Value) {
        self.has_seen_close = true;
        (aside::of_closing(&how).iter()).for_each(|aside| self.watch_aside(client, aside));
        self.clients[client].replies_due.clear();
        // What the other clients are told of it is still to come.
        (self.is_settled, self.has_written) = (false, true);
        match self.clients[client].awaits.take() {
            Some(Awaited::Close) => {}
            Some(Awaited::Handshake) if how.get("error").is_none() => {
                self.take_refusal(client, how)
            }
            _ => {
                let closing = self.frame(how);
                self.note(client, Kind::Closed, "", Some(Rc::clone(&closing.value)));
                self.clients[client].closing = Some(closing);
                self.clients[client].is_missed = true;
            }
        }
    }

    fn count(&mut self, bytes: usize) -> Result<(), Stop> {
        self.frames += 1;
        self.received_bytes += bytes;
        if self.frames > MAX_FRAMES || self.received_bytes > MAX_RECEIVED_BYTES {
            return Err(Stop::mismatch(
                format!(
                    "at most {MAX_FRAMES} frames and {} MiB",
                    MAX_RECEIVED_BYTES >> 20
                ),
                "more than that in one scenario",
            ));
        }
        Ok(())
    }

    fn take_frame(&mut self, client: usize, received: Received) -> Result<(), Stop> {
        self.count(received.bytes)?;
        let frame = self.frame(received.value);
        let value = Rc::clone(&frame.value);
        let ends_barrier = self.clients[client].awaits == Some(Awaited::Barrier)
            && (self.barrier_reply.as_ref()).is_some_and(|reply| reply.matches(&value).is_some());
        if ends_barrier {
            self.clients[client].awaits = None;
            self.note_barrier(client, Kind::Got, Rc::clone(&value));
        } else {
            self.note(client, Kind::Got, "", Some(Rc::clone(&value)));
            self.has_last_frame |= self
                .last_frame
                .as_ref()
                .is_some_and(|last| last.matches(&value).is_some());
            for answer in 0..self.clients[client].answers.len() {
                self.prepare_reply(client, answer, &value)?;
            }
            self.clients[client].unread.push_back(frame);
        }
        self.show_to_watchers(client, &value, received.is_opaque, ends_barrier);
        (received.asides.iter()).for_each(|aside| self.watch_aside(client, aside));
        Ok(())
    }

    pub fn take_response(&mut self, client: usize, received: Received) -> Result<(), Stop> {
        self.count(received.bytes)?;
        let frame = self.frame(received.value.clone());
        self.note(client, Kind::Got, "", Some(Rc::clone(&frame.value)));
        self.clients[client].unread.push_back(frame);
        self.watch_response(client, None, received);
        Ok(())
    }

    /// One that is no frame of the client's is shown as `{NAME: response}`.
    pub fn watch_response(&mut self, client: usize, name: Option<&str>, response: Received) {
        let mut watched = response.value;
        self.mask.learn(&watched);
        watched["headers"] = aside::headers(&watched["headers"]).into();
        if let Some(name) = name {
            watched = json!({name: watched});
        }
        self.show_to_watchers(client, &watched, response.is_opaque, false);
        (response.asides.iter()).for_each(|aside| self.watch_aside(client, aside));
    }

    pub fn watch_aside(&mut self, client: usize, aside: &Value) {
        self.mask.learn(aside);
        self.show_to_watchers(client, aside, false, false);
    }

    fn show_to_watchers(
        &mut self,
        client: usize,
        frame: &Value,
        is_opaque: bool,
        is_barrier: bool,
    ) {
        let name = &self.clients[client].name;
        for (watcher, breached) in &mut self.watchers {
            if name != CONTROL
                && breached.is_none()
                && let Err(breach) = watcher.inspect(name, frame, is_opaque)
            {
                let timeline = self.timeline.clone();
                if is_barrier {
                    timeline.show_barriers();
                }
                *breached = Some((breach, timeline));
            }
        }
    }
}
