//! The barrier: how the driver knows, without sleeping, that the server has nothing more to say.

use std::rc::Rc;
use std::time::Instant;

use serde_json::Value;

use super::super::Clock;
use super::super::outcome::{Kind, Stop};
use super::super::script::{Barrier, Stage};
use super::super::transport::Outgoing;
use super::session::{Awaited, Session};
use crate::spec::pattern::Scope;

impl<'a> Session<'a> {
    /// Under the preload it is left out, since it could queue behind one of the server's timers.
    fn documents_barrier(&self) -> Option<&'a Barrier> {
        let barrier = self.setting.protocol.barrier.as_ref()?;
        (self.uses_barrier && self.setting.server.preload().is_none()).then_some(&barrier.it)
    }

    pub fn has_barrier(&self) -> bool {
        self.documents_barrier().is_some() || self.setting.server.preload().is_some()
    }

    /// Whether a frame counts as missing just because the document's barrier was answered.
    pub fn relies_on_barrier(&self) -> bool {
        self.setting.clock == Clock::Virtual && self.documents_barrier().is_some()
    }

    /// Waits until the server has dealt with what was just done, so that steps keep their order.
    pub fn after_writing(&mut self, senders: &[usize]) -> Result<(), Stop> {
        (self.is_settled, self.has_written) = (false, true);
        match self.setting.server.preload() {
            Some(_) => self.pass_barrier(),
            None => self.ask_barrier(senders),
        }
    }

    /// Returns once every frame that is due has arrived and has been answered.
    pub fn settle(&mut self) -> Result<(), Stop> {
        if !self.has_barrier() {
            return self.listen(self.now_ms() + self.tolerance_ms(), |_| false);
        }
        self.is_settled &= self.setting.clock == Clock::Virtual;
        while self.send_replies()? || !self.is_settled {
            self.pass_barrier()?;
        }
        Ok(())
    }

    /// As [`Self::settle`], but with no barrier it takes only what has already come.
    pub fn take_what_is_due(&mut self) -> Result<(), Stop> {
        match self.has_barrier() {
            true => self.settle(),
            false => self.receive_until(Instant::now(), |_| false),
        }
    }

    /// On every client. A heartbeat or a close that comes meanwhile calls for another.
    fn pass_barrier(&mut self) -> Result<(), Stop> {
        self.is_settled = true;
        let Some(preload) = self.setting.server.preload() else {
            return self.ask_barrier(&self.players());
        };
        if std::mem::take(&mut self.has_written) {
            self.ping()?;
        }
        preload.settle()?;
        self.ping()
    }

    fn ping(&mut self) -> Result<(), Stop> {
        self.round_trip(&self.players(), &Outgoing::Ping, Awaited::Pong, "ping")
    }

    fn ask_barrier(&mut self, clients: &[usize]) -> Result<(), Stop> {
        let Some(barrier) = self.documents_barrier().filter(|_| !clients.is_empty()) else {
            return Ok(());
        };
        self.barriers += 1;
        let mut scope = Scope::default();
        scope.set("n", self.barriers);
        let request = Rc::new(barrier.send.fill(&scope)?);
        self.barrier_reply = Some(barrier.get.fill(&scope)?);
        for &client in clients {
            self.note_barrier(client, Kind::Sent, Rc::clone(&request));
        }
        let message = match &*request {
            Value::String(text) => Outgoing::Text(text.clone()),
            frame => Outgoing::Frame(frame.clone()),
        };
        self.round_trip(
            clients,
            &message,
            Awaited::Barrier,
            format_args!("barrier {request}"),
        )
    }

    pub fn note_barrier(&mut self, client: usize, kind: Kind, frame: Rc<Value>) {
        let event = self.event(client, kind, "", Some(frame));
        self.timeline.note(event, true);
    }

    fn round_trip(
        &mut self,
        clients: &[usize],
        message: &Outgoing,
        answer: Awaited,
        name: impl std::fmt::Display,
    ) -> Result<(), Stop> {
        for &client in clients {
            self.clients[client].awaits = self.is_open(client).then_some(answer);
            self.wire.queue(client, message.clone())?;
            self.flush(client)?;
        }
        let late = |session: &Self| {
            session
                .clients
                .iter()
                .position(|c| c.awaits == Some(answer))
        };
        self.receive_until(self.timeout_from_now(), |session| late(session).is_none())?;
        let Some(client) = late(self) else {
            return Ok(());
        };
        self.timeline.show_barriers();
        Err(Stop::mismatch(
            format!("an answer to {}'s {name}", self.clients[client].name),
            format!("none in {:?}", self.setting.protocol.timeout),
        ))
    }
}
