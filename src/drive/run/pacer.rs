//! Lets out what clients send, each thing once the server has caught up with the one before.

use std::time::{Duration, Instant};

use super::super::Clock;
use super::super::outcome::Stop;
use super::super::transport::Outgoing;
use super::barrier::Barriers;
use super::client::Client;
use super::network::{Backlog, Network};
use super::order::Order;
use super::send::{self, Output};
use super::setting::Setting;

pub struct Pacer<'a> {
    barriers: Barriers<'a>,
    order: Order,
    keeps_order: bool,
    /// Inside `together`: what goes out at its end.
    held: Option<Vec<(usize, Output)>>,
}

impl<'a> Pacer<'a> {
    pub fn new(setting: Setting<'a>) -> Self {
        Self {
            barriers: Barriers::new(setting),
            order: Order::default(),
            keeps_order: true,
            held: None,
        }
    }

    pub fn barriers(&mut self) -> &mut Barriers<'a> {
        &mut self.barriers
    }

    pub fn order(&self) -> &Order {
        &self.order
    }

    pub fn order_mut(&mut self) -> &mut Order {
        &mut self.order
    }

    /// Under load, where the waits would be measured.
    pub fn ignore_order(&mut self) {
        self.keeps_order = false;
    }

    pub fn hold(&mut self) {
        self.held = Some(Vec::new());
    }

    pub fn release(&mut self, network: &mut Network) -> Result<(), Stop> {
        let held = self.held.take().unwrap_or_default();
        self.dispatch_in_order(network, held)
    }

    pub fn emit(
        &mut self,
        network: &mut Network,
        client: usize,
        output: Output,
    ) -> Result<(), Stop> {
        match &mut self.held {
            Some(held) => {
                held.push((client, output));
                Ok(())
            }
            None => self.dispatch_in_order(network, vec![(client, output)]),
        }
    }

    /// What steps send, which comes after what earlier steps sent.
    fn dispatch_in_order(
        &mut self,
        network: &mut Network,
        outputs: Vec<(usize, Output)>,
    ) -> Result<(), Stop> {
        let line_of = |(client, output): &(usize, Output)| {
            (!matches!(output, Output::Request(_))).then_some(*client)
        };
        let first = outputs.first().and_then(line_of);
        let line = first.filter(|_| outputs.iter().all(|it| line_of(it) == first));
        self.keep_order(network, line)?;
        if self.keeps_order && !network.is_backstage() {
            let mut senders = send::senders(&outputs);
            senders.retain(|&it| !self.barriers.exist() || network.clients()[it].is_control());
            self.order.note_senders(senders);
        }
        self.dispatch(network, outputs)
    }

    fn dispatch(
        &mut self,
        network: &mut Network,
        outputs: Vec<(usize, Output)>,
    ) -> Result<(), Stop> {
        let mut senders = send::senders(&outputs);
        send::write(network, outputs)?;
        senders.sort_unstable();
        senders.dedup();
        if matches!(senders[..], [one] if network.clients()[one].is_control()) {
            network.add_backlog(Backlog::Writes);
            return Ok(());
        }
        senders.retain(|&client| !network.clients()[client].is_control());
        self.barriers.after_writing(network, &senders)
    }

    /// Comes before anything that the server will notice. For `line`, see [`Order::take_wait`].
    pub fn keep_order(&mut self, network: &mut Network, line: Option<usize>) -> Result<(), Stop> {
        if !self.keeps_order || network.is_backstage() {
            return Ok(());
        }
        let Setting {
            protocol, clock, ..
        } = network.setting();
        if let Some(deadline) = self.order.take_wait(line, protocol.tolerance) {
            match clock {
                Clock::Real => self.listen_until(network, deadline, |_| false)?,
                Clock::Virtual => network.receive_until(deadline, |_| false)?,
            }
        }
        // What has come by now must not pass for an answer to the next send.
        match self.barriers.exist() {
            true => Ok(()),
            false => network.receive_for(Duration::ZERO),
        }
    }

    /// Returns once every frame that is due has arrived and has been answered.
    pub fn settle(&mut self, network: &mut Network) -> Result<(), Stop> {
        if !self.barriers.exist() {
            let tolerance_ms = network.time().tolerance_ms();
            return self.listen_for(network, tolerance_ms, |_| false);
        }
        if network.setting().clock == Clock::Real {
            network.add_backlog(Backlog::Frames);
        }
        while self.send_replies(network)? || network.backlog() != Backlog::None {
            self.barriers.pass(network)?;
        }
        Ok(())
    }

    /// As [`Self::settle`], but with no barrier it takes only what comes within `patience`.
    pub fn take_what_is_due(
        &mut self,
        network: &mut Network,
        patience: Duration,
    ) -> Result<(), Stop> {
        match self.barriers.exist() {
            true => self.settle(network),
            false => network.receive_for(patience),
        }
    }

    /// Reads and answers frames on the wall clock, until the deadline or `done`.
    pub fn listen_until(
        &mut self,
        network: &mut Network,
        deadline: Instant,
        done: impl Fn(&Network) -> bool,
    ) -> Result<(), Stop> {
        let owes_replies = |network: &Network| network.clients().iter().any(Client::owes_reply);
        loop {
            network.receive_until(deadline, |it| done(it) || owes_replies(it))?;
            if !self.send_replies(network)? {
                return Ok(());
            }
        }
    }

    pub fn listen_for(
        &mut self,
        network: &mut Network,
        ms: u64,
        done: impl Fn(&Network) -> bool,
    ) -> Result<(), Stop> {
        let time = network.time();
        self.listen_until(network, time.instant_of(time.now_ms() + ms), done)
    }

    /// Sends what `answers` have made ready, and says whether there was any.
    pub fn send_replies(&mut self, network: &mut Network) -> Result<bool, Stop> {
        let mut sent = false;
        for client in 0..network.clients().len() {
            if let Some(reply) = network.client_mut(client).next_reply() {
                let reply = Output::Message(Outgoing::Frame(reply));
                self.dispatch(network, vec![(client, reply)])?;
                sent = true;
            }
        }
        Ok(sent)
    }

    /// Answers are given before the next step, so that a run does not depend on when frames are read.
    pub fn let_clients_answer(&mut self, network: &mut Network) -> Result<(), Stop> {
        let is_answering = network.clients().iter().any(Client::is_answering);
        if is_answering && self.barriers.exist() && !network.is_backstage() && self.held.is_none() {
            self.settle(network)?;
        }
        Ok(())
    }
}
