//! Keeps the steps of two clients in order where no barrier does.
//!
//! Frames on two connections may reach the server in either order. So after a send, another client
//! waits until a step has read a frame that came since, or else for one tolerance.

use std::time::{Duration, Instant};

#[derive(Default)]
pub struct Order {
    /// The clients that sent last with no barrier after, and when.
    unconfirmed: Option<(Vec<usize>, Instant)>,
    /// When the frame that a step last read had arrived.
    last_read: Option<Instant>,
    waited: Duration,
}

impl Order {
    pub fn note_senders(&mut self, senders: Vec<usize>) {
        if !senders.is_empty() {
            self.unconfirmed = Some((senders, Instant::now()));
        }
    }

    pub fn last_read(&self) -> Option<Instant> {
        self.last_read
    }

    pub fn set_last_read(&mut self, arrived: Option<Instant>) {
        self.last_read = arrived;
    }

    /// Until when the next thing must wait, if it must. `line` is the client on whose present
    /// connection it goes, and so behind what that client has sent.
    pub fn take_wait(&mut self, line: Option<usize>, tolerance: Duration) -> Option<Instant> {
        let (senders, sent) = self.unconfirmed.take()?;
        let is_behind = senders.iter().all(|&sender| Some(sender) == line);
        if is_behind || self.last_read >= Some(sent) {
            return None;
        }
        let deadline = sent + tolerance;
        self.waited += deadline.saturating_duration_since(Instant::now());
        Some(deadline)
    }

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
