//! The players of one game at a live table, in a session of their own.

use std::rc::Rc;

use serde_json::Value;

use super::super::outcome::{Entry, Stop};
use super::super::run::{Network, Session, seating};
use super::super::script::{Act, Framing, Halt, Marks, Stage, TableSetting, walk_move, walk_on};
use crate::base::error::Error;
use crate::base::interrupt;
use crate::play::own::live::{Cut, Seats};
use crate::play::timeline::Kind;
use crate::spec::pattern::Template;

/// A failure shows so many of the lines since what led to it.
const SHOWN_ENTRIES: usize = 16;
/// It is no JSON, and no packet of Socket.IO's.
const GARBAGE: &str = "{\"";

pub struct Seated<'s, 'a> {
    session: &'s mut Session<'a>,
    table: &'a TableSetting,
    marks: Marks,
    /// By seat.
    clients: Vec<usize>,
    players: Vec<Value>,
    is_seeded: bool,
    /// The timeline's length at the last mark.
    marked: usize,
}

impl From<Stop> for Cut {
    fn from(stop: Stop) -> Self {
        match stop {
            _ if interrupt::requested() => Self::Interrupted,
            Stop::Mismatch { .. } => Self::Broken(stop.to_string()),
            other => Self::Error(Error::new(other.to_string())),
        }
    }
}

/// The step that failed, and how.
fn words(Halt { stop, trail }: &Halt) -> String {
    match trail.last() {
        Some(step) => format!(
            "`{}` ({}:{}) failed: {stop}",
            step.phrase, step.file, step.line
        ),
        None => stop.to_string(),
    }
}

impl<'s, 'a> Seated<'s, 'a> {
    pub fn start(
        session: &'s mut Session<'a>,
        table: &'a TableSetting,
        is_seeded: bool,
    ) -> Result<Self, Cut> {
        session.network_mut().time_mut().lift_limit();
        let (protocol, mut marks) = (session.setting().protocol, Marks::default());
        let started = (session.begin()).and_then(|()| {
            walk_on(
                std::slice::from_ref(&table.start),
                protocol,
                session,
                &mut marks,
            )
        });
        let seated = match started {
            Err(_) if interrupt::requested() => return Err(Cut::Interrupted),
            Err(halt) => Err(words(&halt)),
            Ok(()) => seating(session.network(), table),
        };
        let (clients, players) = seated.map_err(|cause| {
            session.network().look_for_death();
            let death = session
                .setting()
                .server
                .death()
                .map(|death| format!("; {death}"));
            let cause = cause + &death.unwrap_or_default();
            Cut::Unstarted(session.network().evidence().mask().hide(&cause))
        })?;
        Ok(Self {
            session,
            table,
            marks,
            clients,
            players,
            is_seeded,
            marked: 0,
        })
    }

    fn network(&self) -> &Network<'a> {
        self.session.network()
    }

    fn name(&self, seat: usize) -> String {
        self.network().clients()[self.clients[seat]]
            .name()
            .to_owned()
    }
}

impl Seats for Seated<'_, '_> {
    fn players(&self) -> Vec<Value> {
        self.players.clone()
    }

    fn is_seeded(&self) -> bool {
        self.is_seeded
    }

    fn take_frames(&mut self) -> Vec<(usize, Rc<Value>)> {
        let heard = self.session.network_mut().take_heard().into_iter();
        let seat = |client| self.clients.iter().position(|&own| own == client);
        heard
            .filter_map(|one| Some((seat(one.client)?, one.frame)))
            .collect()
    }

    fn send(&mut self, seat: usize, wire: &Value) -> Result<Result<(), String>, Cut> {
        let (name, protocol) = (self.name(seat), self.session.setting().protocol);
        // An old frame must not pass for the answer to this move.
        if !protocol.move_begins_by_reading() {
            self.session
                .network_mut()
                .client_mut(self.clients[seat])
                .catch_up();
        }
        let locals = self.session.scope().locals.clone();
        let sent = walk_move(
            protocol,
            self.session,
            &mut self.marks,
            name.into(),
            wire.clone(),
        );
        self.session.scope().locals = locals;
        match sent {
            Err(halt) if matches!(halt.stop, Stop::Script(_)) => Ok(Err(words(&halt))),
            other => Ok(Ok(other.map_err(|halt| halt.stop)?)),
        }
    }

    fn send_garbage(&mut self, seat: usize) -> Result<(), Cut> {
        if !self.network().is_open(self.clients[seat])
            || self.session.setting().transport.is_bridge()
        {
            return Ok(());
        }
        let (name, garbage) = (
            self.name(seat),
            Act::Send(Framing::Text, Template::Literal(GARBAGE.into())),
        );
        Ok(self.session.act(Some(&name), &garbage, &self.marks, 0)?)
    }

    fn come_back(&mut self, seat: usize) -> Result<Result<(), String>, Cut> {
        let name = self.name(seat);
        let place = self.table.players.iter().position(|player| *player == name);
        let (steps, protocol) = (
            &self.table.returns[place.unwrap_or(seat)],
            self.session.setting().protocol,
        );
        match walk_on(steps, protocol, self.session, &mut self.marks) {
            Ok(()) => Ok(Ok(())),
            Err(halt) if matches!(halt.stop, Stop::Mismatch { .. }) => {
                Ok(Err(self.hide(&words(&halt))))
            }
            Err(halt) => Err(halt.stop.into()),
        }
    }

    fn pause(&mut self, ms: u64) -> Result<(), Cut> {
        Ok(self.session.pause(ms)?)
    }

    fn listen(&mut self, until_ms: u64) -> Result<bool, Cut> {
        self.session
            .pass_time(until_ms, |network| network.has_heard())?;
        Ok(self.network().has_heard())
    }

    fn now_ms(&self) -> u64 {
        self.network().time().now_ms()
    }

    fn dropped(&self) -> Option<usize> {
        (self.clients.iter()).position(|&client| self.network().clients()[client].is_missed())
    }

    fn death(&self) -> Option<String> {
        if self.dropped().is_some() {
            self.network().look_for_death();
        }
        Some(self.hide(&self.session.setting().server.death()?))
    }

    fn mark(&mut self) {
        self.marked = self.network().evidence().events();
    }

    /// A frame that went to several players stands once.
    fn timeline(&self) -> Vec<Entry> {
        let mut entries: Vec<Entry> = Vec::new();
        let mut timeline = self.network().evidence().timeline_since(self.marked);
        // Which socket is read first is chance.
        let are_together = |one: &Entry, next: &Entry| {
            one.at_ms == next.at_ms && [one.kind, next.kind] == [Kind::Got; 2]
        };
        for together in timeline.chunk_by_mut(are_together) {
            together.sort_by(|one, other| one.client.cmp(&other.client));
        }
        for entry in timeline {
            let is_same = |other: &&mut Entry| {
                (other.at_ms, other.kind, &other.text) == (entry.at_ms, entry.kind, &entry.text)
            };
            match entries.iter_mut().find(is_same) {
                Some(earlier) if !earlier.client.split(", ").any(|name| name == entry.client) => {
                    earlier.client += &format!(", {}", entry.client);
                }
                _ => entries.push(entry),
            }
        }
        // The first is what was sent.
        if entries.len() > SHOWN_ENTRIES {
            entries.drain(1..=entries.len() - SHOWN_ENTRIES);
        }
        entries
    }

    fn hide(&self, text: &str) -> String {
        self.network().evidence().mask().hide(text)
    }
}
