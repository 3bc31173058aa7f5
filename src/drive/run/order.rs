//! Keeps the steps of two clients in order where no barrier does.
//!
//! Frames on two connections may reach the server in either order. So after a send, another client
//! waits until a step has read a frame that came since, or else for one tolerance.

use std::time::{Duration, Instant};

use super::super::Clock;
use super::super::outcome::Stop;
use super::super::script::CONTROL;
use super::session::Session;

#[derive(Default)]
pub struct Order {
    /// Under load, where the waits would be measured.
    pub is_ignored: bool,
    /// The clients that sent last with no barrier after, and when.
    unconfirmed: Option<(Vec<usize>, Instant)>,
    waited: Duration,
}

impl Order {
    /// For a failure, which the waits may have caused.
    pub fn remark(&self) -> Option<String> {
        (!self.waited.is_zero()).then(|| {
            format!(
                "with no barrier, {} ms passed in keeping the clients' sends in order",
                self.waited.as_millis()
            )
        })
    }
}

impl Session<'_> {
    pub fn note_senders(&mut self, mut senders: Vec<usize>) {
        senders.retain(|&client| !self.has_barrier() || self.clients[client].name == CONTROL);
        if !(senders.is_empty() || self.order.is_ignored || self.is_backstage) {
            self.order.unconfirmed = Some((senders, Instant::now()));
        }
    }

    /// Comes before anything that the server will notice. `line` is the client on whose present
    /// connection it goes, and so behind what that client has sent.
    pub fn keep_order(&mut self, line: Option<usize>) -> Result<(), Stop> {
        if self.order.is_ignored || self.is_backstage {
            return Ok(());
        }
        if let Some((senders, sent)) = self.order.unconfirmed.take()
            && senders.iter().any(|&sender| Some(sender) != line)
            && self.last_read.is_none_or(|arrived| arrived < sent)
        {
            let deadline = sent + self.setting.protocol.tolerance;
            self.order.waited += deadline.saturating_duration_since(Instant::now());
            match self.setting.clock {
                Clock::Real => {
                    self.listen((deadline - self.started).as_millis() as u64, |_| false)?
                }
                Clock::Virtual => self.receive_until(deadline, |_| false)?,
            }
        }
        // What has come by now must not pass for an answer to the next send.
        match self.has_barrier() {
            true => Ok(()),
            false => self.receive_until(Instant::now(), |_| false),
        }
    }
}
