//! The barrier: how the driver knows, without sleeping, that the server has nothing more to say.

use std::rc::Rc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::super::Clock;
use super::super::outcome::{Kind, Stop};
use super::super::script::Barrier;
use super::super::transport::Outgoing;
use super::client::Awaited;
use super::network::{Backlog, Network};
use super::setting::Setting;
use crate::spec::pattern::Scope;

const LONGEST_POLLING: Duration = Duration::from_secs(20);

/// The document's barrier, or under the preload what stands in for it.
pub struct Barriers<'a> {
    setting: Setting<'a>,
    is_suspended: bool,
    asked: u64,
}

impl<'a> Barriers<'a> {
    pub fn new(setting: Setting<'a>) -> Self {
        Self {
            setting,
            is_suspended: false,
            asked: 0,
        }
    }

    /// While a load is measured, which the barrier's frames would add to.
    pub fn set_suspended(&mut self, is_suspended: bool) {
        self.is_suspended = is_suspended;
    }

    /// Under the preload it is left out, since it could queue behind one of the server's timers.
    fn of_document(&self) -> Option<&'a Barrier> {
        let barrier = self.setting.protocol.barrier.as_ref()?;
        (!self.is_suspended && self.setting.server.preload().is_none()).then_some(&barrier.it)
    }

    pub fn exist(&self) -> bool {
        self.of_document().is_some() || self.setting.server.preload().is_some()
    }

    /// Whether a frame counts as missing just because the document's barrier was answered.
    pub fn are_relied_on(&self) -> bool {
        self.setting.clock == Clock::Virtual && self.of_document().is_some()
    }

    /// Waits until the server has dealt with what was just done, so that steps keep their order.
    pub fn after_writing(&mut self, network: &mut Network, senders: &[usize]) -> Result<(), Stop> {
        network.add_backlog(Backlog::Writes);
        match self.setting.server.preload() {
            Some(_) => self.pass(network),
            None => self.ask(network, senders),
        }
    }

    /// On every client. A heartbeat or a close that comes meanwhile calls for another.
    pub fn pass(&mut self, network: &mut Network) -> Result<(), Stop> {
        let backlog = network.take_backlog();
        let Some(preload) = self.setting.server.preload() else {
            return self.ask(network, &network.players());
        };
        if backlog == Backlog::Writes {
            ping(network)?;
        }
        // A server that is polled sends nothing more until it has read the next poll.
        let deadline = Instant::now() + LONGEST_POLLING;
        while Instant::now() < deadline {
            preload.settle()?;
            if !ping(network)? {
                return Ok(());
            }
        }
        Err(Stop::NoVerdict(format!(
            "the server answered every poll at once for {LONGEST_POLLING:?}, while its clock stood"
        )))
    }

    fn ask(&mut self, network: &mut Network, clients: &[usize]) -> Result<(), Stop> {
        let Some(barrier) = self.of_document().filter(|_| !clients.is_empty()) else {
            return Ok(());
        };
        self.asked += 1;
        let mut scope = Scope::default();
        scope.set("n", self.asked);
        let request = Rc::new(barrier.send.fill(&scope)?);
        network.expect_barrier(barrier.get.fill(&scope)?);
        for &client in clients {
            network.note_barrier(client, Kind::Sent, Rc::clone(&request));
        }
        let message = match &*request {
            Value::String(text) => Outgoing::Text(text.clone()),
            frame => Outgoing::Frame(frame.clone()),
        };
        let name = format_args!("barrier {request}");
        round_trip(network, clients, &message, Awaited::Barrier, name)
    }
}

/// Says whether a client has polled since the last ping.
fn ping(network: &mut Network) -> Result<bool, Stop> {
    let players = network.players();
    round_trip(network, &players, &Outgoing::Ping, Awaited::Pong, "ping")?;
    Ok(network.take_polled())
}

fn round_trip(
    network: &mut Network,
    clients: &[usize],
    message: &Outgoing,
    answer: Awaited,
    name: impl std::fmt::Display,
) -> Result<(), Stop> {
    for &client in clients {
        let awaited = network.is_open(client).then_some(answer);
        network.client_mut(client).set_awaited(awaited);
        network.wire().queue(client, message.clone())?;
        network.wire().flush(client)?;
    }
    let late = |network: &Network| {
        network
            .clients()
            .iter()
            .position(|it| it.awaits() == Some(answer))
    };
    network.wait_for(|network| late(network).is_none())?;
    let Some(client) = late(network) else {
        return Ok(());
    };
    network.evidence_mut().show_barriers();
    Err(Stop::mismatch(
        format!("an answer to {}'s {name}", network.clients()[client].name()),
        format!("none in {:?}", network.setting().protocol.timeout),
    ))
}
